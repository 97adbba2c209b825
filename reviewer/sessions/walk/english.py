"""The lists of English words and phrases that vocabulary.py works with."""

FILLER_WORDS = """
a an the my your our their his her its i me we you it this that these those to of for in on at by as
with from and or then is are be was were been some please s into so if has have do does which them they
about away there here can could would should want like just also again too any each how up out us one own
myself mine she him he but being am
"""
# Forms of words that no stemmer finds.
IRREGULAR = """
ate:eat bought:buy brought:bring built:build chose:choose chosen:choose drank:drink drew:draw fed:feed
gave:give given:give hid:hide hidden:hide kept:keep lent:lend met:meet paid:pay ran:run sent:send
slept:sleep sold:sell spent:spend taught:teach wrote:write written:write children:child
"""
# Phrases that mean one thing, and whose words would mislead apart.
PHRASES = (
    (r"\b(log|sign)[ _-]?(me )?(in|on)(to)?\b", "login"),
    (r"\b(log|sign)[ _-]?(me )?(out|off)\b", "logout"),
    (r"\bsign[ _-]?up\b|\bcreate (an |my |your )?account\b", "signup"),
    (r"\b(created|added|updated|edited|modified) (by|on|at)\b|\blast (updat|edit|modifi)\w+", "date"),
    (r"\bshut[ _-]?down\b", "shutdown"),
    (r"\bcheck[ _-]?out\b", "checkout"),
    (r"\b(save|submit|confirm|apply|discard) changes\b", r"\1"),
    (r"\bchanges\b|\bchange ?log\b", "history"),
    (r"\be-?mail( address)?\b", "email"),
    (r"\baddress ?book\b", "addressbook"),
    (r"\bweb ?address\b", "url"),
    (r"\b(my|your) (details|info|information)\b", "account"),
    (r"\btime[ _-]?zone\b", "timezone"),
    (r"\b(home|front|main|start)[ _-]?page\b", "home page"),
    (r"\bmove to (the )?(trash|bin)\b", "delete"),
    (r"\bto-do", "todo"),
    (r"\b(user|login)[ _-]?(name|id)\b", "username"),
    (r"\b(zip|post|postal)[ _-]?code\b", "postcode"),
    (r"\b(sur|family[ _-]?|last)name\b|\blname\b", "last name"),
    (r"\b(fore|given[ _-]?|first)name\b|\bfname\b", "first name"),
    (r"\bhow (much|many)\b", "amount"),
    (r"^\s*[×✕✖x]\s*$", "close"),
    (r"^\s*[+＋➕]\s*$", "increase add"),
    (r"^\s*[+＋➕]\s*(?=[^\W\d])", "add "),
    (r"^\s*[-−–]\s*$", "decrease"),
    (r"^\s*[›»→>]\s*$", "next"),
    (r"^\s*[‹«←<]\s*$", "previous"),
    (r"[☰⋮⋯]|^\s*(\.\.\.|…)\s*$|\b(hamburger|burger|ellipsis|kebab|more_\w+)\b", " menu "),
    (r"🗑|\b(trash|bin)\b", " delete "),
    (r"[✎✏]|\bpencil\b", " edit "),
    (r"⚙|\b(gear|cogs?)\b", " settings "),
    (r"[🔍🔎]|\bmagnif\w+", " search "),
    (r"🛒", " cart "),
)
# What the usual icons are called in markup, and what they stand for.
ICONS = (
    (r"\b(plus|add)\b", "add"),
    (r"\b(times|x|xmark|cross)\b", "close"),
    (r"\b(bars|dots|ellipsis|more|overflow|(caret|chevron|angle|triangle|arrow drop) down|caret)\b", "menu"),
    (r"\b(sliders|wrench|tools|tune)\b", "settings"),
    (r"\b(user|person|avatar)\b", "account"),
    (r"\b(power|exit|door)\b", "logout"),
    (r"\b(floppy|disk)\b", "save"),
    (r"\bcheck(mark)?\b", "ok"),
    (r"\b(paper plane|paperplane)\b", "send"),
    (r"\bpen\b", "edit"),
    (r"\bfunnel\b", "filter"),
    (r"\bhouse\b", "home"),
    (r"\bbell\b", "notification"),
    (r"\benvelope\b", "mail"),
    (r"\beye\b", "view"),
)
# How people say what they want to do, and the word that a button would have for it.
_THING = r"(?:[\w']+ ){0,4}?"
_PLAIN_VERB = (
    "(?:add|see|view|show|read|find|search|get|delete|remove|change|edit|rename|choose|pick|select|run"
    "|download|export|print|buy|play|watch|visit|cancel|close|move|copy|restore|use|take|try)"
)
INTENTS = (
    (rf"\bget rid of\b|\bdo away with\b|\b(?:throw|toss|clear) (?={_THING}(?:away|out)\b)", "delete "),
    (rf"\btake (?={_THING}(?:out|off|down)\b)|\bno longer (?:need|want)\b", " remove "),
    (r"\b(?:look(?:ing)? (?:for|up)|track down|locate)\b", "search"),
    (
        r"\b(?:find out|look (?:at|through|over|into)|(?:have|take) a look|check(?= wh| how| if))",
        "see",
    ),
    (r"\b(?:was|were|has|have|been|who|what)(?: last)? (?:changed|edited|modified|updated)\b", "history"),
    (r"\b(?:end|leave) (?:my|the|this) session\b", "logout"),
    (r"\b(?:get (?:into|access to)|authenticate)\b", "login"),
    (r"\b(?:turn|switch) on\b", "enable"),
    (r"\b(?:turn|switch) off\b", "disable"),
    (r"\b(?:tick|check|cross) off\b", "complete"),
    (r"\b(?:bring|get|put) back\b", "restore"),
    (rf"\b(?:order|arrange|rank) (?={_THING}(?:by|from)\b)|\balphabetical(?:ly)?\b", " sort "),
    (r"\bnarrow(?: down)?\b|^(?:limit|restrict) (?=.* to (?!\d))", "filter "),
    (r"\b(?:keep|get|save|take) a copy\b|^back ?up\b", "download"),
    (r"^(?:put|move|send|throw) (.*) (?:in|into|to) the (?:bin|trash)\b", r"delete \1"),
    (r"^(?:make|get|open|set up) (?:myself |me )?(?:an|my own) account(?: for (?:me|myself))?$", "signup"),
    (r"^read\b", "see"),
    (r"^make a copy\b", "copy"),
    (r"^(?:subscribe to|ask for|ask about|sign up for) (?=an? |help)", r"add \g<0>"),
    (r"^(?:wipe|scrap|forget|bin|ditch|purge|withdraw|retract)\b", "delete"),
    (r"^(?:stop|drop|end|close|cancel) (.*) (?:for good|permanently|altogether)\b", r"delete \1"),
    (r"^(?:mark|flag|note that|record that I)\b", r"change \g<0>"),
    (r"^(?:stop|halt|suspend) (.*) (?:for (?:a while|a bit|now)|temporarily)\b", r"pause \1"),
    (r"^stop (?=\w+ing\b)", "stop remove "),
    (r"^(?:choose|pick|set|use|get) a (?:new|different)\b", "change"),
    (r"^make (?!sure|me |myself |an? |another |new |some |one |my own )", "change "),
    (
        r"^(?:set up|make|start|begin|put|(?:jot|note|write) down|record|log|schedule|draft)\b"
        r"(?! (?:sure|in|on|out|off|me)\b)",
        "add",
    ),
    (r"^(?:report|file|raise|open) (?=an? |that )", "add "),
    # Most things that are done to "a" something make a new one.
    (rf"^(?!{_PLAIN_VERB}\b)(\w+) (?=(?:an?|another) )|^(?:keep|save|store)\b(?!.* change)", r"add \g<0> "),
    (r"^(?:correct|fix|amend|alter|adjust|reword|rewrite|replace|set|give (?=the|my))\b", "change "),
    (r"^(?:call|retitle|relabel)\b", "rename"),
    # A want may have no verb that a button would have, and still say what kind of thing is to be done.
    (rf"^(?!{_PLAIN_VERB}\b)(?=.*\ban? {_THING}(?:called|named|titled|saying)\b)", "add "),
    (
        rf"^(?!{_PLAIN_VERB}\b)(?=.*\b(?:instead|correct|should (?:be|say|read)|be called|its .* to)\b)",
        "change ",
    ),
    (r"^rename\b", "rename name"),
)
SYNONYMS = """
add new create insert compose; delete remove destroy discard erase drop; edit change modify update rename;
rename move; complete done finish tick check mark; resolve solve close done finish complete fix;
cart basket bag trolley; buy purchase order checkout pay;
settings preferences options configure configuration config customize control;
search find query q filter term keyword lookup; query sql; sort order; run execute; signup register join;
account profile details; help support faq; save keep bookmark favourite favorite star; contact message;
submit send; price cost pricing plan; username user email; username login; password pass pwd passphrase;
phone telephone tel mobile; postcode zip; quantity qty amount; todo task item; close dismiss;
active unfinished remaining; docs documentation guide manual; increase increment more plus;
reserve reservation booking; download export backup; upload attach import; city town; start begin;
comment note message reply remark answer respond; name title label subject summary;
text content body description;
copy duplicate clone; restore undo recover unarchive; enable activate; disable deactivate; share invite;
issue ticket bug problem fault; user member person people participant colleague teammate employee;
user account; contact friend people addressbook; old current existing; remove deactivate;
company organization organisation business; project workspace repository;
topic thread discussion conversation question; feed subscription channel; list collection playlist album;
article story news; email mail message letter; description bio about; status state;
priority urgent importance; private hidden visibility; public visibility; pin sticky;
interval frequency often period; site website homepage; location place address; start launch play;
stop halt abort; clear empty purge; token key; limit maximum max; history revision version log;
expense bill spend spent payment cost; note entry page post article; row record entry content data;
column field; link url bookmark address; tag label category keyword; folder directory; picture image photo;
statistics stats analytics; recent lately latest history activity timeline changelog; theme appearance dark;
language locale; home dashboard overview; cheap cheapest low lowest; expensive high highest;
release milestone version; approve accept; reject decline deny; assign allocate owner assignee; publish live;
archive hide; subscribe follow watch; unsubscribe unfollow unwatch; refresh reload sync; pause suspend stop;
resume continue; customer client; invoice bill receipt; print pdf; permission access privilege role;
group team; event appointment meeting; deadline due; notification alert reminder; inbox mail message;
product item goods article; delivery shipping; discount coupon voucher promo; review rating feedback;
file document attachment; chart graph plot; dark night; colour color; newest latest recent;
large big increase; small decrease
"""
# Where people look for a thing that no label names: the words of a want, and then those of a section.
WHEREABOUTS = """
change rename enable disable theme dark language timezone notification default unit : settings manage admin;
user member account colleague permission role group invite token key plugin backup
    : settings admin manage security;
column index schema : structure; buy pay purchase checkout : cart; restore : archive delete history;
history recent : menu more tools; add : edit menu; amount total spend : statistics report;
post article draft : content;
change delete rename copy export download print move share archive
    : edit menu more actions manage tools settings
"""
# Wants that concern one's own account, and where that is kept.
PERSONAL = "name email phone password avatar address language timezone theme bio signature token key"
ACCOUNT = "account profile settings avatar"
# Links that seldom lead to anything to do.
ASIDES = """
about help faq docs documentation manual privacy terms legal license licence imprint api rss atom credits
powered donate language english theme dark light shortcuts skip print permalink version feedback sitemap
"""

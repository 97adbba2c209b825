"""The English that personas know: how to split text into words, and which words mean much the same."""

import re
from functools import lru_cache

import snowballstemmer

_STEMMER = snowballstemmer.stemmer("english")
_FILLER_WORDS = """
a an the my your our their his her its i me we you it this that these those to of for in on at by as
with from and or then is are be was were been some please s into so if has have do does which them they
about away there here can could would should want like just also again too any each how up out us one own
"""
_FILLERS = frozenset(_FILLER_WORDS.split())
# Phrases that mean one thing, and whose words would mislead apart.
_PHRASES = (
    (r"\b(log|sign)[ _-]?(me )?(in|on)(to)?\b", "login"),
    (r"\b(log|sign)[ _-]?(me )?(out|off)\b", "logout"),
    (r"\bsign[ _-]?up\b|\bcreate (an |my |your )?account\b", "signup"),
    (r"\bcheck[ _-]?out\b", "checkout"),
    (r"\b(save|submit|confirm|apply|discard) changes\b", r"\1"),
    (r"\be-mail\b", "email"),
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
    (r"[☰⋮⋯]|^\s*(\.\.\.|…)\s*$|\b(hamburger|burger|ellipsis|kebab)\b", " menu "),
    (r"🗑|\b(trash|bin)\b", " delete "),
    (r"[✎✏]|\b(pencil|pen)\b", " edit "),
    (r"⚙|\b(gear|cogs?)\b", " settings "),
    (r"[🔍🔎]|\bmagnif\w+", " search "),
    (r"🛒", " cart "),
)
# How people say what they want to do, and the word that a button would have for it.
_THING = r"(?:[\w']+ ){0,4}?"
_INTENTS = (
    (rf"\bget rid of\b|\bdo away with\b|\b(?:throw|toss|clear) (?={_THING}(?:away|out)\b)", "delete "),
    (rf"\btake (?={_THING}(?:out|off|down)\b)|\bno longer (?:need|want)\b", " remove "),
    (r"\b(?:look(?:ing)? (?:for|up)|track down|locate)\b", "search"),
    (
        r"\b(?:find out|look (?:at|through|over|into)|(?:have|take) a look|check (?=wh|how))",
        "see",
    ),
    (r"\b(?:was|were|has|have|been) (?:changed|edited|modified|updated)\b", "history"),
    (r"\b(?:get (?:into|access to)|authenticate)\b", "login"),
    (r"\b(?:turn|switch) on\b", "enable"),
    (r"\b(?:turn|switch) off\b", "disable"),
    (r"\b(?:tick|check|cross) off\b", "complete"),
    (r"\b(?:bring|get|put) back\b", "restore"),
    (rf"\b(?:order|arrange|rank) (?={_THING}(?:by|from)\b)|\balphabetical(?:ly)?\b", " sort "),
    (r"\b(?:narrow|limit|restrict)(?: down)?\b", "filter"),
    (
        r"^(?:set up|make|start|begin|put|(?:jot|note|write) down|record|log|schedule|draft)\b(?! sure)",
        "add",
    ),
    (r"^(report|file|raise|open|write|post|register|enter|save|book|submit) (?=an? )", r"add \1 "),
    (r"^(?:correct|fix|amend|alter|adjust|reword|replace|set|give (?=the|my))\b", "change "),
    (r"^rename\b", "rename name"),
)
_SYNONYMS = """
add new create insert compose; delete remove destroy discard erase drop;
edit change modify update rename; complete done finish toggle tick check mark;
resolve close done finish complete fix;
cart basket bag trolley; buy purchase order checkout pay;
settings preferences options configure configuration config customize control;
search find query q filter term keyword lookup; query sql; sort order; run execute;
signup register join; account profile details; help support faq; save keep bookmark favourite favorite star;
contact message; submit send; price cost pricing plan; username user email; username login;
password pass pwd passphrase; phone telephone tel mobile; postcode zip; quantity qty amount; todo task item;
close dismiss; active unfinished remaining; docs documentation guide manual; increase increment more plus;
reserve reservation booking; download export backup; upload attach import; city town; start begin;
comment note message reply remark answer; name title label subject summary; text content body description;
copy duplicate clone; restore undo recover unarchive; enable activate; disable deactivate; share invite;
issue ticket bug problem; user member person people participant; expense bill spend spent payment cost;
note entry page post article; row record entry content data; column field; link url bookmark address;
tag label category keyword; folder directory; picture image photo;
statistics stats analytics;
recent lately latest history activity timeline changelog; theme appearance dark; language locale;
home dashboard overview; cheap cheapest low lowest; expensive high highest; release milestone version;
approve accept; reject decline deny; assign allocate owner assignee; publish live; archive hide;
subscribe follow watch; unsubscribe unfollow unwatch; refresh reload sync;
pause suspend stop; resume continue; customer client; invoice bill receipt;
print pdf; permission access privilege role; group team; event appointment meeting; deadline due;
notification alert reminder; inbox mail message; product item goods article;
delivery shipping; discount coupon voucher promo; review rating feedback; file document attachment;
chart graph plot; dark night; colour color; newest latest recent; large big increase; small decrease
"""
# Where people look for a thing that no label names: the words of a want, and then those of a section.
_WHEREABOUTS = """
change rename enable disable theme dark language timezone notification default unit : settings manage admin;
name email phone password avatar address logout : account settings user avatar menu;
user member permission role group invite token key plugin backup : settings manage admin security;
column index schema : structure; buy pay purchase checkout : cart; restore deleted : archive delete history;
delete rename copy export download print move share archive : edit menu more actions manage tools file
"""


@lru_cache(maxsize=50_000)
def words(text: str) -> frozenset[str]:
    """Return the stems of the words that carry meaning. `lastName` and `last-name` are two words each."""
    return frozenset(map(_stem, written_words(text)))


@lru_cache(maxsize=50_000)
def written_words(text: str) -> frozenset[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    for pattern, meaning in _PHRASES:
        text = re.sub(pattern, meaning, text)
    # Chinese and Japanese have no spaces, so each character stands for a word.
    return frozenset(re.findall(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|\d+", text)) - _FILLERS


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # The stemmer would make "settings" the verb "set".
    return "settings" if word in ("setting", "settings") else str(_STEMMER.stemWord(word))


@lru_cache(maxsize=1000)
def plainly(want: str) -> str:
    """Put a want into the words that buttons have."""
    plain = want.strip()
    for pattern, meaning in _INTENTS:
        plain = re.sub(pattern, meaning, plain, flags=re.IGNORECASE)
    return plain


_RELATED = [words(group) for group in _SYNONYMS.split(";")]


def _with_synonyms(text: str) -> frozenset[str]:
    """Return these words, with the rest of each group that one of them heads."""
    heads = {_stem(group.split()[0]): words(group) for group in reversed(_SYNONYMS.split(";"))}
    return frozenset().union(*(heads.get(word, {word}) for word in words(text)))


_PLACES = [
    (words(line.partition(":")[0]), _with_synonyms(line.partition(":")[2]))
    for line in _WHEREABOUTS.split(";")
]
VAGUE = words(
    "see show view open go get look visit read use make take only all page click press choose select list "
    "what who whom where when site app whole tell"
)
# What is wanted of a thing is seldom on the way to it.
PARTS = words("text content value wording")
ADDING = _with_synonyms("add")
EDITING = _with_synonyms("edit")
DELETING = _with_synonyms("delete")
SEARCHING = words("search find filter")
SAVING = words(
    "save submit apply update create add send post confirm done ok publish insert finish run execute"
)
CHANGING = (
    ADDING | EDITING | DELETING | words("save submit send clear reset archive buy pay like vote toggle")
)
ACTIONS = (
    CHANGING | SEARCHING | words("sort copy export import restore enable disable login logout run share move")
)
ONWARD = words("continue next finish proceed")
AGREEING = words("yes confirm ok okay sure proceed continue")
RISKY = DELETING | words("cancel logout reset clear unsubscribe deactivate back previous no revert")
DISMISSING = words("accept agree allow close dismiss ok okay got understand thanks later skip reject decline")
KNOWN = frozenset().union(*_RELATED, VAGUE, ACTIONS)


@lru_cache(maxsize=50_000)
def likeness(word: str, others: frozenset[str]) -> float:
    """Return 1 if the word is among the others, less if a synonym or a longer form is, and else 0."""
    if word in others:
        return 1
    if any(word in group and group & others for group in _RELATED):
        return 0.7
    for other in others:
        short, long = sorted((word, other), key=len)
        if len(short) >= 4 and (long.startswith(short) or long.endswith(short)):
            return 0.5
    return 0


def overlap(these: frozenset[str], those: frozenset[str]) -> float:
    """Return the share of these words that are found among those."""
    return sum(likeness(word, those) for word in sorted(these)) / len(these) if these else 0


def may_hold(section: frozenset[str], wanted: frozenset[str]) -> bool:
    """Tell whether people would look for what is wanted under a label such as "Settings"."""
    return any(wants & wanted and sections & section for wants, sections in _PLACES)


def asks_for_action(want: str) -> bool:
    """Tell whether a want begins with something to do, and not with something to see or to find."""
    return bool(words(plainly(want).strip().partition(" ")[0]) & (ACTIONS - SEARCHING))

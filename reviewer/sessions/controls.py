"""What an element's markup and name say about it: whether it is a control, and how it may answer a click."""

import re
from enum import Flag, auto
from functools import lru_cache
from urllib.parse import urldefrag, urljoin

from reviewer.sessions.event import Attributes, Target
from reviewer.sessions.signals.elements import implied_role


class Way(Flag):
    """A way in which a click may work, apart from changing the page's elements, which every source sees."""

    NONE = 0
    # A new tab, a download or a dialog.
    WINDOW = auto()
    # The clipboard, the printer, sound, the focus, or one of the system's own pickers.
    DEVICE = auto()
    CANVAS = auto()
    # Only a style, a picture or a single character changes.
    DETAIL = auto()
    # The browser refuses a form, and shows a bubble on a field.
    VALIDATION = auto()
    # A request goes out, and the page changes only when it is answered.
    SERVER = auto()


_CONTROL_TAGS = frozenset({"a", "button", "input", "select", "textarea", "label", "summary", "option"})
_FIELD_ROLES = frozenset({"textbox", "searchbox", "combobox", "slider", "spinbutton", "option"})
_CHOICE_ROLES = frozenset({"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio", "tab"})
_CONTROL_ROLES = _FIELD_ROLES | _CHOICE_ROLES | {"button", "link", "menuitem", "treeitem"}
_TEXT_TAG = re.compile("p|h[1-6]|pre|code|blockquote|em|strong|b|small|d[dt]|td|section|main|body|html")
_LOOKS_CLICKABLE = re.compile(
    r"(?i)(?:^|[\W_])(?:btn|button|chip|clickable|cursor-pointer)(?:$|[\W_])|cursor: ?pointer"
)
_IS_CURRENT = re.compile(r"(?:^|\s)(?:is-)?(?:active|selected|current)(?:$|\s)")
# Classes such as `focus:ring` and `btn-dark` say how an element looks, and nothing of what it does.
_ONLY_STYLES = re.compile(r"(?i)[:\[]|focus|theme|-(?:dark|warn|alert)$")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_OTHER_PROGRAM = re.compile(r"(?i)(?!https?:|file:|javascript:|blob:|data:)[a-z][a-z+.-]*:")
_FILE = re.compile(r"(?i)\.(?:pdf|zip|csv|xlsx?|docx?)$")


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?:btn|button|picker)?\b")


_DEVICE_WORDS = _any_word(
    "play|pause|listen|hear|audio|sound|speak|speaker|pronounce|pronunciation|mute|unmute|volume|aloud|beep"
    "|chime|music|voice|copy|clipboard|print|share|full ?screen|focus"
    "|upload|attach|browse|picker|chooser|files?|photo|picture|image|avatar"
)
_DEVICE_VERBS = _any_word("copy|print|share|play|listen|mute|unmute|sound|full ?screen")
_DEVICE_SIGN = re.compile(r"[▶🔊🔉🔈🔇📋📎⧉🎵♪♫]")
_DEVICE_HANDLER = re.compile(r"\b(?:play|pause|click|print|writeText|showPicker)\(")
_DETAIL_WORDS = _any_word(
    "download|export|next|prev|previous|slide|carousel|zoom|toggle|theme|dark"
    "|increase|decrease|increment|decrement|plus|minus|more|fewer|less|add one|stepper|counter|quantity|qty"
)
# With nothing to undo or to go back to, these rightly do nothing.
_IDLE_WORDS = _any_word(
    "all|clear|reset|cancel|close|undo|redo|prev|previous|back|first|top|less|decrease|refresh"
    "|reload|today|stop|pause|apply|update|save|default|home|collapse|expand|hide|show|sort|next|last|forward"
)
_TOP_WORDS = re.compile(r"\b(?:top|totop|(?<!sign )(?<!sign-)(?<!top )up)\b|[↑⬆▲^]")
_CLOCK_WORDS = _any_word("start|stop|pause|resume|reset|restart|refresh|reload|sync|lap")


def _words(target: Target) -> str:
    """Return what the element is called, by people and in the markup, as lower-case words."""
    get = target.attributes.get
    return _as_words(target.label, get("id", ""), get("class", ""), get("title", ""), get("data-testid", ""))


@lru_cache(maxsize=4096)
def _as_words(label: str, own_id: str, classes: str, title: str, test_id: str) -> str:
    naming = [name for name in classes.split() if not _ONLY_STYLES.search(name)]
    return _WORD_BREAK.sub(" ", " ".join([label, own_id, *naming, title, test_id])).lower()


def _role(target: Target) -> str:
    return implied_role(target.tag, target.attributes)


def is_control(tag: str, attributes: Attributes) -> bool:
    """Tell whether the markup says that an element is there to be used."""
    return (
        tag in _CONTROL_TAGS
        or attributes.get("role") in _CONTROL_ROLES
        or "onclick" in attributes
        or attributes.get("tabindex") == "0"
    )


def looks_clickable(attributes: Attributes) -> bool:
    """Tell whether an element's class or style is that of a button."""
    return _LOOKS_CLICKABLE.search(f"{attributes.get('class', '')} {attributes.get('style', '')}") is not None


def is_text(target: Target) -> bool:
    """Tell whether an element of this kind holds text that a person may select."""
    return _TEXT_TAG.fullmatch(target.tag) is not None


def is_field(target: Target) -> bool:
    """Tell whether a click only puts the focus in the element, or opens what the browser draws for it."""
    return target.editable or _role(target) in _FIELD_ROLES or target.tag in ("label", "audio", "video")


def is_chosen(target: Target) -> bool:
    """Tell whether the element is the current tab, page or choice."""
    attributes = target.attributes
    if _role(target) == "radio" and ("checked" in attributes or attributes.get("aria-checked") == "true"):
        return True
    if attributes.get("aria-selected") == "true" or attributes.get("aria-current", "false") != "false":
        return True
    return "aria-pressed" not in attributes and _IS_CURRENT.search(attributes.get("class", "")) is not None


def is_disabled(target: Target) -> bool:
    """Tell whether the element says that it can't be used."""
    return "disabled" in target.attributes or target.attributes.get("aria-disabled") == "true"


def is_worked_by_browser(target: Target) -> bool:
    """Tell whether the browser answers by itself, with a picker, a popover or another program."""
    attributes = target.attributes
    return (
        attributes.get("type") == "file"
        or "popovertarget" in attributes
        or "commandfor" in attributes
        or _OTHER_PROGRAM.match(link_address(target)) is not None
    )


def link_address(target: Target) -> str:
    """Return where a link says that it leads, or "" if it is no link or leaves that to a script."""
    address = target.attributes.get("href", "").strip() if target.tag == "a" else ""
    return "" if address.endswith(("#", "#!")) or address.startswith("javascript:") else address


def opens_elsewhere(target: Target) -> bool:
    """Tell whether the element is a link to a file or to another tab."""
    attributes = target.attributes
    in_other_tab = attributes.get("target", "") not in ("", "_self", "_top", "_parent")
    has_file = "download" in attributes or _FILE.search(link_address(target)) is not None
    return target.tag == "a" and (in_other_tab or has_file)


def destination(target: Target, page: str) -> str:
    """Return the whole address that a link on this page leads to, or "" if it has none."""
    try:
        return link_address(target) and urljoin(page, link_address(target))
    except ValueError:
        return ""


def leads_to(target: Target, page: str) -> bool:
    """Tell whether a link leads to this page, or to a part of it."""
    address = destination(target, page)
    if not address:
        return False
    (there, fragment), (here, own_fragment) = urldefrag(address), urldefrag(page)
    is_route = fragment.startswith(("/", "!"))
    is_other_route = is_route and fragment.strip("/!") != own_fragment.strip("/!")
    return there.rstrip("/") == here.rstrip("/") and not is_other_route


def may_be_idle(target: Target) -> bool:
    """Tell whether the element may have nothing to do at times, as "Undo" or a clickable row may."""
    role = _role(target)
    if role not in _CONTROL_ROLES:
        return target.tag != "summary"
    label = target.label.lower()
    is_button = role == "button" or (role == "link" and not link_address(target))
    return is_button and (not re.search(r"\w", label) or _IDLE_WORDS.search(label) is not None)


def leads_to_top(target: Target) -> bool:
    """Tell whether the element's name says that it scrolls to the top of the page."""
    return _TOP_WORDS.search(_words(target)) is not None


def works_a_clock(target: Target) -> bool:
    """Tell whether a change in a clock may be this element's doing."""
    return _CLOCK_WORDS.search(_words(target)) is not None


def _shows_its_state(target: Target) -> bool:
    is_toggle = "aria-expanded" in target.attributes or "aria-pressed" in target.attributes
    return is_toggle or target.tag == "summary" or _role(target) in _CHOICE_ROLES


def is_scripted(target: Target) -> bool:
    """Tell whether only a script knows what the element does, since it is no link, toggle or choice."""
    return not link_address(target) and not _shows_its_state(target)


def ways_to_work(target: Target) -> Way:
    """List the ways in which a click on the element may work, as far as its markup and name tell."""
    if target.tag in ("input", "summary") and _shows_its_state(target):
        return Way.SERVER
    words = _words(target)
    # A script may take over a link or a toggle, but then its name says for what.
    named = Way.DEVICE if _DEVICE_VERBS.search(words) else Way.NONE
    if _shows_its_state(target):
        return Way.SERVER | Way.CANVAS | named
    # Any link or button may open a tab or save a file, whatever it is called.
    ways = Way.SERVER | Way.WINDOW
    if link_address(target):
        return ways | named
    return ways | _ways_of_a_script(words, target.label, target.attributes.get("onclick", ""))


@lru_cache(maxsize=4096)
def _ways_of_a_script(words: str, label: str, handler: str) -> Way:
    ways = Way.CANVAS
    if _DEVICE_WORDS.search(words) or _DEVICE_SIGN.search(words) or _DEVICE_HANDLER.search(handler):
        ways |= Way.DEVICE
    # A stepper's or a carousel's button often has no word on it.
    is_wordless = 0 < len(label) < 3 and not label.isalpha()
    if is_wordless or _DETAIL_WORDS.search(words):
        ways |= Way.DETAIL
    return ways

"""Finds the control that a click landed on, and knows which controls answer without changing the page."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import urldefrag, urljoin

from reviewer.sessions.signals.elements import implied_role

# `answers` needs no change, `unsure` may have an effect that the trace misses, and `must_change` is the rest.
Expectation = Literal["answers", "unsure", "must_change"]
Attributes = Mapping[str, str]

_CONTROL_TAGS = frozenset({"a", "button", "input", "select", "textarea", "label", "summary", "option"})
_FIELD_ROLES = frozenset({"textbox", "searchbox", "combobox", "slider", "spinbutton", "option"})
_CHOICE_ROLES = frozenset({"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"})
_CONTROL_ROLES = _FIELD_ROLES | _CHOICE_ROLES | {"button", "link", "tab", "menuitem", "treeitem"}
_TEXT_TAG = re.compile("p|h[1-6]|pre|code|blockquote|em|strong|b|small|d[dt]|td|section|main|body|html")
# A click belongs to a control if that is among this many of the nearest elements around it.
NEAREST = 6
_LONGEST_TEXT = 200
_LOOKS_CLICKABLE = re.compile(
    r"(?:^|[\W_])(?:btn|button|chip|clickable|cursor-pointer)(?:$|[\W_])|cursor: ?pointer", re.I
)
_IS_CURRENT = re.compile(r"(?:^|\s)(?:is-)?(?:active|selected|current)(?:$|\s)")
_UNSEEN_HANDLER = re.compile(r"\b(?:open|play|pause|click|print|alert|confirm|prompt|writeText|showPicker)\(")
# Classes such as `focus:ring` and `btn-dark` say how an element looks, and nothing of what it does.
_ONLY_STYLES = re.compile(r"[:\[]|focus|theme|-(?:dark|warn|alert)$", re.IGNORECASE)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


def words_pattern(words: str) -> re.Pattern[str]:
    """Compile a pattern that finds any of these alternatives as whole words."""
    return re.compile(rf"\b(?:{words})(?:btn|button|picker)?\b|[▶🔊🔉🔈🔇📋📎↗⧉🎵♪♫]")


# Sound, the clipboard and the system's own dialogs leave no mark in any format.
UNSEEN_EVERYWHERE = (
    "play|pause|listen|hear|audio|sound|speak|speaker|pronounce|pronunciation|mute|unmute|volume|aloud|beep"
    "|chime|music|voice|copy|print|share|full ?screen|focus"
    "|upload|attach|browse|picker|chooser|files?|photo|picture|image|avatar"
)
UNSEEN_OUTSIDE_THE_PAGE = (
    "download|export|csv|pdf|new ?tab|new ?window|pop ?up|pop ?out|external|open|alert|warn"
)


class Markup(NamedTuple):
    """An element in a recorded page. `position` counts among its siblings with the same tag.

    On demand, `contents` lists the texts and elements inside it, and `neighbours` the element on each side.
    """

    tag: str
    attributes: Attributes
    position: int
    contents: Callable[[], Iterable[str | tuple[str, Attributes]]]
    neighbours: Callable[[], Iterable[tuple[str, Attributes]]]


class Target(NamedTuple):
    """The element that a step acted on. `identity` tells it from others that have the same name."""

    tag: str
    attributes: Attributes
    label: str
    identity: Hashable
    selectors: tuple[str, ...] = ()
    editable: bool = False
    form_incomplete: bool = False
    beside_hidden_control: bool = False

    def words(self) -> str:
        """Return what the element is called, by people and in the markup, as lower-case words."""
        get = self.attributes.get
        return _words(self.label, get("id", ""), get("class", ""), get("title", ""), get("data-testid", ""))


@lru_cache(maxsize=4096)
def _words(label: str, own_id: str, classes: str, title: str, test_id: str) -> str:
    naming = [name for name in classes.split() if not _ONLY_STYLES.search(name)]
    return _WORD_BREAK.sub(" ", " ".join([label, own_id, *naming, title, test_id])).lower()


def is_control(tag: str, attributes: Attributes) -> bool:
    """Tell whether the markup says that an element is there to be used."""
    return (
        tag in _CONTROL_TAGS
        or attributes.get("role") in _CONTROL_ROLES
        or "onclick" in attributes
        or attributes.get("tabindex") == "0"
    )


def _looks_clickable(attributes: Attributes) -> bool:
    return _LOOKS_CLICKABLE.search(f"{attributes.get('class', '')} {attributes.get('style', '')}") is not None


def target_of(lineage: Sequence[Markup], selectors: Sequence[str] = ()) -> Target:
    """Climb from the node that was hit, which comes first in `lineage`, to the control that holds it."""
    near = list(enumerate(lineage[:NEAREST]))
    controls = [height for height, node in near if is_control(node.tag, node.attributes)]
    height = next(iter(controls or [height for height, node in near if _looks_clickable(node.attributes)]), 0)
    control, ancestors = lineage[height], lineage[height + 1 :]
    path = " > ".join(
        node.tag if node.position == 1 else f"{node.tag}:nth-of-type({node.position})"
        for node in reversed(lineage[height:])
    )
    editable = any(node.attributes.get("contenteditable", "false") != "false" for node in lineage)
    return Target(
        control.tag,
        dict(control.attributes),
        _label(control, ancestors, editable),
        path,
        (*selectors, path),
        editable,
        _is_held_back(control, ancestors),
        any(_is_worked_by_script(*neighbour) for neighbour in control.neighbours()),
    )


def _is_worked_by_script(tag: str, attributes: Attributes) -> bool:
    """Tell whether an element is a sound or a file input that the button beside it is likely to work."""
    if tag == "input" and attributes.get("type") == "file":
        return any(name in attributes for name in ("hidden", "style", "class"))
    return tag == "audio" and "controls" not in attributes


def _label(control: Markup, ancestors: Sequence[Markup], editable: bool) -> str:
    attributes = control.attributes
    if label := attributes.get("aria-label"):
        return label
    if control.tag == "input" and attributes.get("type") in ("button", "submit", "reset"):
        return attributes.get("value", "")
    if control.tag in ("input", "select", "textarea") or editable:
        # What is inside a field was typed there, so it is never its name.
        wrapper = next((node for node in ancestors[:2] if node.tag == "label"), None)
        text = _text(wrapper) if wrapper and control.tag == "input" else ""
        return text or attributes.get("placeholder", "")
    return _text(control) or attributes.get("alt") or attributes.get("title", "")


def _text(node: Markup) -> str:
    text = ""
    for part in node.contents():
        text += part if isinstance(part, str) else part[1].get("alt", "")
        if len(text) > _LONGEST_TEXT:
            break
    return " ".join(text.split())


def _is_held_back(control: Markup, ancestors: Sequence[Markup]) -> bool:
    """Tell whether it submits a form with a required field left empty: the browser then shows a bubble."""
    if control.attributes.get("type", "submit" if control.tag == "button" else "") != "submit":
        return False
    form = next((node for node in ancestors if node.tag == "form"), None)
    if form is None or "novalidate" in form.attributes:
        return False
    fields = (
        part[1] for part in form.contents() if not isinstance(part, str) and part[0] in ("input", "textarea")
    )
    return any(
        "required" in field and not field.get("__playwright_value_", field.get("value")) for field in fields
    )


def expectation(
    target: Target, page: str | None, unseen: re.Pattern[str], known_control: bool = False
) -> Expectation:
    """Say what a click on the target should do.

    `unseen` finds the names of effects that the format misses. With `known_control`, the recorder itself
    found the element to be interactive.
    """
    if _needs_no_change(target, page):
        return "answers"
    attributes = target.attributes
    if not is_control(target.tag, attributes) and not _looks_clickable(attributes):
        if _TEXT_TAG.fullmatch(target.tag):
            return "answers"
        if not known_control:
            return "unsure"
    if (
        target.tag == "canvas"
        or target.beside_hidden_control
        or attributes.get("type") == "reset"
        or attributes.get("formtarget") == "_blank"
        or attributes.get("aria-disabled") == "true"
        or "disabled" in attributes
        or _UNSEEN_HANDLER.search(attributes.get("onclick", ""))
        or unseen.search(target.words())
    ):
        return "unsure"
    return "must_change"


def _needs_no_change(target: Target, page: str | None) -> bool:
    attributes = target.attributes
    role = implied_role(target.tag, attributes)
    is_field = target.editable or role in _FIELD_ROLES or target.tag in ("label", "audio", "video")
    is_showing = (
        attributes.get("aria-selected") == "true"
        or attributes.get("aria-current", "false") != "false"
        or (
            role == "radio"
            and "true" in (attributes.get("aria-checked"), attributes.get("__playwright_checked_"))
        )
        or (role == "radio" and "checked" in attributes)
        or ("aria-pressed" not in attributes and _IS_CURRENT.search(attributes.get("class", "")) is not None)
    )
    browser_answers = (
        attributes.get("type") == "file" or "popovertarget" in attributes or "commandfor" in attributes
    )
    is_link = target.tag == "a" and _leaves_page_alone(attributes, page or "")
    return is_field or is_showing or browser_answers or is_link or target.form_incomplete


def _leaves_page_alone(link: Attributes, page: str) -> bool:
    """Tell whether a link downloads, opens elsewhere, or leads to the page that is already showing."""
    address = link.get("href", "").strip()
    if "download" in link or link.get("target", "_self") not in ("", "_self", "_top", "_parent"):
        return True
    if not address or address.endswith("#") or address.startswith("javascript:"):
        return False
    if re.match(r"(?!https?:|file:)[a-z][a-z+.-]*:", address) or re.search(
        r"\.(?:pdf|zip|csv|xlsx?|docx?)$", address
    ):
        return True
    try:
        destination = urljoin(page, address)
        if "#/" in destination:
            return destination.rstrip("/") == page.rstrip("/")
        return urldefrag(destination).url.rstrip("/") == urldefrag(page).url.rstrip("/")
    except ValueError:
        return False

"""Finds, in a recorded page, the control that a click landed on, and what its surroundings say of it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from reviewer.sessions.controls import Way, is_control, looks_clickable
from reviewer.sessions.event import Attributes, Target
from reviewer.sessions.judging import Click
from reviewer.sessions.signals.elements import implied_role

_TAGS_WITHOUT_TEXT = ("script", "style", "link", "meta", "base", "noscript")
# A click belongs to a control if that is among this many of the nearest elements around it.
_NEAREST = 6
_LONGEST_TEXT = 200
_HIDING_STYLE = re.compile(
    r"(?i)display: ?none|visibility: ?hidden|opacity: ?0(?![.\d])|(?:left|top): ?-\d{3}"
    r"|(?<![\w-])(?:width|height): ?[01](?:px)?(?![\w.%])"
)
_EMAIL_ADDRESS = re.compile(r"[\w.+-]+@[a-z\d]+(?:[.-][a-z\d]+)*", re.ASCII | re.IGNORECASE)
_LIMITS = ("pattern", "min", "max", "step", "minlength")


class Node(ABC):
    """An element of a recorded page. `raw` is the element as its format has it."""

    __slots__ = ("raw", "tag")

    def __init__(self, raw: Any, tag: str) -> None:
        self.raw = raw
        self.tag = tag.lower()

    @property
    @abstractmethod
    def attributes(self) -> Attributes:
        """The attributes, in which a field's `value` and `checked` are those of the moment."""

    @abstractmethod
    def children(self) -> Iterator["str | Node"]:
        """Give the texts and elements that are directly inside."""

    def contents(self) -> Iterator["str | Node"]:
        """Give the texts and elements at any depth, apart from what was typed into a field."""
        for child in self.children():
            if isinstance(child, str):
                yield child
            elif child.tag not in _TAGS_WITHOUT_TEXT:
                yield child
                if child.tag != "textarea" and not child.is_editable():
                    yield from child.contents()

    def elements(self, through_hosts: bool = True) -> Iterator["Node"]:
        """Give the elements at any depth, or only those that aren't inside a custom element."""
        for child in self.children():
            if not isinstance(child, str):
                yield child
                if through_hosts or "-" not in child.tag:
                    yield from child.elements(through_hosts)

    def is_editable(self) -> bool:
        return self.attributes.get("contenteditable", "false") != "false"


def is_hidden(attributes: Attributes) -> bool:
    """Tell whether an element's own markup hides it, or leaves it no more than a pixel."""
    is_tiny = attributes.get("width") in ("0", "1") or attributes.get("height") in ("0", "1")
    return is_tiny or "hidden" in attributes or _HIDING_STYLE.search(str(attributes.get("style"))) is not None


def is_unshown(tag: str, attributes: Attributes) -> bool:
    """Tell whether an element makes no difference to what a person sees, as a tracking pixel makes none."""
    if tag in ("img", "iframe"):
        return is_hidden(attributes)
    if tag == "link":
        return attributes.get("rel") != "stylesheet"
    if tag == "input":
        return attributes.get("type") == "hidden"
    return tag in _TAGS_WITHOUT_TEXT and tag != "style"


def only_holds_a_pixel(node: Node) -> bool:
    """Tell whether an element is the hidden holder that some trackers put around their pixel."""
    if node.tag not in ("div", "span") or not is_hidden(node.attributes):
        return False
    inside = [child for child in node.children() if not isinstance(child, str) or child.strip()]
    return bool(inside) and all(isinstance(one, Node) and one.tag in ("img", "iframe") for one in inside)


def target_of(lineage: Sequence[Node], selectors: Sequence[str] = ()) -> Target:
    """Describe the first element of `lineage`, which is followed by its ancestors."""
    element, *ancestors = lineage
    path = " > ".join([lineage[-1].tag, *reversed([_place(*pair) for pair in pairwise(lineage)])])
    editable = any(node.is_editable() for node in lineage)
    attributes = dict(element.attributes)
    if inner := _control_inside(element):
        attributes.setdefault("role", implied_role(inner.tag, inner.attributes))
    return Target(
        element.tag, attributes, _label(element, ancestors, editable), path, (*selectors, path), editable
    )


def click_on(lineage: Sequence[Node], selectors: Sequence[str] = ()) -> Click:
    """Climb from the element that was hit, which comes first in `lineage`, to the control that holds it."""
    control, *ancestors = lineage = lineage[_height_of_control(lineage[:_NEAREST]) :]
    click = Click(target_of(lineage, selectors))
    _look_at_form(click, ancestors)
    if ancestors and any(map(_is_worked_by_script, _neighbours(control, ancestors[0]))):
        click.may_use |= Way.DEVICE
    return click


def _height_of_control(near: Sequence[Node]) -> int:
    for height, node in enumerate(near):
        if is_control(node.tag, node.attributes):
            # Whether its edge or its label is hit, a control in a shadow root goes by its host.
            hosts = (higher for higher, host in enumerate(near) if _is_host_of(host, node))
            return next(hosts, height)
        if _control_inside(node):
            return height
    return next((height for height, node in enumerate(near) if looks_clickable(node.attributes)), 0)


def _control_inside(host: Node) -> Node | None:
    """Return the control in a custom element's shadow root that shows the element's own content."""
    for node in host.elements(through_hosts=False) if "-" in host.tag else ():
        if is_control(node.tag, node.attributes):
            slots = (inner for inner in node.elements(through_hosts=False) if inner.tag == "slot")
            return node if any("name" not in slot.attributes for slot in slots) else None
    return None


def _is_host_of(host: Node, control: Node) -> bool:
    inner = _control_inside(host)
    return inner is not None and inner.raw is control.raw


def _place(node: Node, parent: Node) -> str:
    position = 0
    for sibling in parent.children():
        if not isinstance(sibling, str) and sibling.tag == node.tag:
            position += 1
            if sibling.raw is node.raw:
                return node.tag if position == 1 else f"{node.tag}:nth-of-type({position})"
    # It was removed before its click was recorded.
    return f"{node.tag}:nth-of-type({position + 1})" if position else node.tag


def _neighbours(node: Node, parent: Node) -> Iterator[Node]:
    for before, after in pairwise(child for child in parent.children() if not isinstance(child, str)):
        if before.raw is node.raw:
            yield after
            return
        elif after.raw is node.raw:
            yield before


def _is_worked_by_script(node: Node) -> bool:
    """Tell whether an element is a sound or a file input that the button beside it is likely to work."""
    if node.tag == "input" and node.attributes.get("type") == "file":
        return any(name in node.attributes for name in ("hidden", "style", "class"))
    return node.tag == "audio" and "controls" not in node.attributes


def _label(control: Node, ancestors: Sequence[Node], editable: bool) -> str:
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


def _text(node: Node) -> str:
    text = ""
    for part in node.contents():
        text += part if isinstance(part, str) else part.attributes.get("alt", "")
        if len(text) > _LONGEST_TEXT:
            break
    return "" if is_masked(text) else " ".join(text.split())


def texts_in(node: Node) -> Iterator[str]:
    """Give the texts in an element that no markup hides, with their spaces squeezed."""
    for child in node.children():
        if isinstance(child, str):
            if text := " ".join(child.split()):
                yield text
        elif child.tag not in (*_TAGS_WITHOUT_TEXT, "head", "textarea") and not is_hidden(child.attributes):
            yield from texts_in(child)


def row_text(lineage: Sequence[Node]) -> str:
    """Return the text of the nearest element around a control that says more than the control does."""
    own = list(texts_in(lineage[_height_of_control(lineage[:_NEAREST])]))
    for node in lineage[:_NEAREST]:
        others = [text for text in texts_in(node) if text not in own]
        # A price or a count alone names no row.
        if re.search(r"[^\W\d]{3}", " ".join(others)):
            return " ".join(others)[:_LONGEST_TEXT]
    return ""


def is_masked(text: str) -> bool:
    """Tell whether a recorder has put stars in place of a text's characters."""
    return "*" in text and not text.replace("*", "").strip()


def _look_at_form(click: Click, ancestors: Sequence[Node]) -> None:
    """Note what may keep a submit button's form from being sent."""
    attributes = click.target.attributes
    if attributes.get("type", "submit" if click.target.tag == "button" else "") not in ("submit", "image"):
        return
    form = next((node for node in ancestors if node.tag == "form"), None)
    if "form" in attributes:
        named = (node for node in ancestors[-1].elements() if node.tag == "form")
        form = next((node for node in named if node.attributes.get("id") == attributes["form"]), None)
    if form is None:
        return
    fields = [node for node in form.elements() if node.tag in ("input", "textarea", "select")]
    click.form_shows_error = any(field.attributes.get("aria-invalid") == "true" for field in fields)
    if "novalidate" not in form.attributes and "formnovalidate" not in attributes:
        validities = {_is_valid(field) for field in fields}
        click.form_refused = False in validities
        if None in validities:
            click.may_use |= Way.VALIDATION


def _is_valid(field: Node) -> bool | None:
    """Tell whether the browser accepts a field's value. None if its markup doesn't settle that."""
    attributes = field.attributes
    kind, value = attributes.get("type", "text"), attributes.get("value", "")
    if "disabled" in attributes or kind == "hidden":
        return True
    if field.tag == "select" or kind in ("checkbox", "radio", "file"):
        return None if "required" in attributes and "checked" not in attributes else True
    if not value:
        return "required" not in attributes
    if kind == "email" and "@" not in value and not is_masked(value):
        return False
    is_free = kind in ("text", "password", "search", "tel")
    is_plain = is_free or (kind == "email" and _EMAIL_ADDRESS.fullmatch(value))
    return True if is_plain and attributes.keys().isdisjoint(_LIMITS) else None

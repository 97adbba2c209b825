"""Finds, in a recorded page, the control that a click landed on, and what its surroundings say of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from reviewer.sessions.controls import Way, is_control, looks_clickable
from reviewer.sessions.event import Attributes, Target
from reviewer.sessions.judging import Click

UNSHOWN_TAGS = ("script", "style", "link", "meta", "base", "noscript")
# A click belongs to a control if that is among this many of the nearest elements around it.
_NEAREST = 6
_LONGEST_TEXT = 200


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
            elif child.tag not in UNSHOWN_TAGS:
                yield child
                if child.tag != "textarea" and not child.is_editable():
                    yield from child.contents()

    def elements(self) -> Iterator["Node"]:
        """Give the elements at any depth."""
        return (node for node in self.contents() if not isinstance(node, str))

    def is_editable(self) -> bool:
        return self.attributes.get("contenteditable", "false") != "false"


def click_on(lineage: Sequence[Node], selectors: Sequence[str] = ()) -> Click:
    """Climb from the element that was hit, which comes first in `lineage`, to the control that holds it."""
    control, *ancestors = lineage = lineage[_height_of_control(lineage[:_NEAREST]) :]
    path = " > ".join([lineage[-1].tag, *reversed([_place(*pair) for pair in pairwise(lineage)])])
    editable = any(node.is_editable() for node in lineage)
    label = _label(control, ancestors, editable)
    click = Click(Target(control.tag, dict(control.attributes), label, path, (*selectors, path), editable))
    click.form_refused = _is_held_back(control, ancestors)
    if ancestors and any(map(_is_worked_by_script, _neighbours(control, ancestors[0]))):
        click.may_use |= Way.DEVICE
    return click


def _height_of_control(near: Sequence[Node]) -> int:
    for height, node in enumerate(near):
        if is_control(node.tag, node.attributes):
            return height
    return next((height for height, node in enumerate(near) if looks_clickable(node.attributes)), 0)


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
    return " ".join(text.split())


def _is_held_back(control: Node, ancestors: Sequence[Node]) -> bool:
    """Tell whether it submits a form with a required field left empty: the browser then shows a bubble."""
    if control.attributes.get("type", "submit" if control.tag == "button" else "") != "submit":
        return False
    form = next((node for node in ancestors if node.tag == "form"), None)
    if form is None or "novalidate" in form.attributes:
        return False
    fields = (node.attributes for node in form.elements() if node.tag in ("input", "textarea"))
    return any("required" in field and not field.get("value") for field in fields)

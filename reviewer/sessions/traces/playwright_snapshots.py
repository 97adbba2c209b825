"""The DOM snapshots of a Playwright trace: resolving their references, and comparing one with the next.

An element is `[TAG, attributes, *children]`, a text is a string, and `[[n, i]]` stands for node `i`, counted
in post-order, of the same frame's snapshot `n` before this one.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from reviewer.sessions.event import Attributes
from reviewer.sessions.traces.effects import is_pointer_feedback, is_restyling, is_ripple, text_change
from reviewer.sessions.traces.markup import Node, is_unshown, only_holds_a_pixel, texts_in
from reviewer.sessions.traces.steps import PageChange

DomElement = list[Any]
VALUE = "__playwright_value_"
_CHECKED = "__playwright_checked_"
_TARGET = "__playwright_target__"
# These change as a picture loads or the page is laid out, with no script's doing.
_PASSIVE_ATTRIBUTES = {"__playwright_current_src__", "__playwright_bounding_rect__"}
_DRAWN_TAGS = {"CANVAS", "VIDEO", "EMBED", "OBJECT"}


class FrameSnapshots:
    """One frame's snapshots so far."""

    def __init__(self) -> None:
        self.latest: DomElement | None = None
        # Whether the document has had an element whose content no snapshot shows.
        self.has_canvas = False
        self._refers_back = False
        self._node_lists: list[list[Any]] = []
        self._marked: list[tuple[str, DomElement]] = []

    def add(self, html: DomElement) -> list[tuple[str, DomElement]]:
        """Make `html` the latest snapshot, with references resolved. Return its target marks, which go."""
        nodes: list[Any] = []
        self._node_lists.append(nodes)
        self._marked = []
        holder: DomElement = ["", {}, html]
        had_canvas, self.has_canvas, self._refers_back = self.has_canvas, False, False
        self._resolve(holder, nodes)
        # A snapshot that refers to no earlier one is of a new document.
        self.has_canvas |= had_canvas and self._refers_back
        self.latest = holder[2]
        return self._marked

    def _resolve(self, element: DomElement, nodes: list[Any]) -> None:
        if element[0] in _DRAWN_TAGS:
            self.has_canvas = True
        if len(element) == 1:
            element.append({})
        elif _TARGET in element[1]:
            self._marked.append((element[1].pop(_TARGET), element))
        earlier = self._node_lists
        for index, child in enumerate(element[2:], 2):
            if type(child) is str:
                nodes.append(child)
            elif type(start := child[0]) is str:
                # Most elements hold one text, and a call for each would cost more than all the rest.
                is_leaf = len(child) == 3 and type(child[2]) is str
                if is_leaf and start not in _DRAWN_TAGS and _TARGET not in child[1]:
                    nodes += child[2], child
                else:
                    self._resolve(child, nodes)
            else:
                self._refers_back = True
                try:
                    element[index] = earlier[~start[0]][start[1]]
                except IndexError:
                    # When tracing starts again on an open page, a style sheet may refer to the trace before.
                    element[index] = ""
        nodes.append(element)


def path_to(root: DomElement, wanted: DomElement) -> list[int] | None:
    """Return the child indexes that lead from the root to an element."""
    if root is wanted:
        return []
    for index in range(2, len(root)):
        child = root[index]
        if type(child) is list and (path := path_to(child, wanted)) is not None:
            return [index, *path]
    return None


class Element(Node):
    """An element of a snapshot."""

    __slots__ = ()

    @property
    def attributes(self) -> Attributes:
        attributes: dict[str, str] = self.raw[1]
        if VALUE in attributes:
            attributes = attributes | {"value": attributes[VALUE]}
        if _CHECKED in attributes:
            attributes = attributes | {"checked": ""}
            if attributes[_CHECKED] != "true":
                del attributes["checked"]
        return attributes

    def children(self) -> Iterator[str | Node]:
        return (child if type(child) is str else Element(child, child[0]) for child in self.raw[2:])


def lineage(root: DomElement, path: list[int]) -> list[Node]:
    """Return the element at a path, followed by its ancestors."""
    elements = accumulate(path, lambda parent, index: parent[index], initial=root)
    return [Element(element, element[0]) for element in reversed(list(elements))]


def element_at(root: DomElement, path: list[int]) -> DomElement | None:
    """Return the element at a path, if there is still one."""
    element = root
    for index in path:
        if index >= len(element) or type(element[index]) is not list:
            return None
        element = element[index]
    return element


def differences(
    before: DomElement, after: DomElement, place: tuple[Any, ...], time: float
) -> Iterator[PageChange]:
    """List where two snapshots of an element differ in a way that a person could see."""
    if before[0] != after[0]:
        yield PageChange(place, time)
        return
    if before[1] != after[1]:
        for name in (before[1].keys() | after[1].keys()) - _PASSIVE_ATTRIBUTES:
            old, new = before[1].get(name), after[1].get(name)
            if old != new and not is_pointer_feedback(name, old, new):
                yield text_change((*place, name), time, str(old), str(new), after[1])
    olds, news = before[2:], after[2:]
    if after[0] == "STYLE":
        if _restyles(olds, news):
            yield PageChange(place, time)
        return
    if len(olds) != len(news):
        olds, news = list(filter(_is_shown, olds)), list(filter(_is_shown, news))
    if len(olds) != len(news):
        yield PageChange(place, time)
        return
    for index, (old, new) in enumerate(zip(olds, news, strict=True)):
        if old is new or old == new:
            continue
        if type(old) is str and type(new) is str:
            yield text_change(place, time, old, new, after[1])
        elif type(old) is str or type(new) is str:
            yield PageChange(place, time)
        elif _is_shown(old) or _is_shown(new):
            yield from differences(old, new, (*place, index), time)


def _restyles(before: list[Any], after: list[Any]) -> bool:
    old, new = (set(str(texts[0]).splitlines() if texts else ()) for texts in (before, after))
    return is_restyling(" ".join(old ^ new))


def _is_shown(node: Any) -> bool:
    if type(node) is str:
        return True
    if node[0] in ("SPAN", "DIV"):
        return not is_ripple(node[1]) and not only_holds_a_pixel(Element(node, node[0]))
    return not is_unshown(node[0].lower(), node[1])


def new_texts(before: DomElement, after: DomElement) -> list[str]:
    """List in order the texts that a page has gained."""
    old, new = (dict.fromkeys(texts_in(Element(root, root[0]))) for root in (before, after))
    return [text for text in new if text not in old]


def shown_text(root: DomElement) -> str | None:
    """Return the text that a picture of the page may show, or None if it shows what was put into a field."""
    texts = []
    for part in Element(root, root[0]).contents():
        if isinstance(part, str):
            texts.append(part)
        elif part.is_editable():
            return None
        elif (value := part.raw[1].get(VALUE)) and part.raw[1].get("type") not in ("password", "hidden"):
            if value != part.raw[1].get("value") and _CHECKED not in part.raw[1]:
                return None
            texts.append(value)
    return " ".join(texts)

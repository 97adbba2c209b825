"""The page of an rrweb recording: a full snapshot, kept up to date by the mutations that follow it."""

from collections.abc import Iterator
from typing import Any

from reviewer.sessions.controls import Way, is_scripted, link_address
from reviewer.sessions.event import Attributes
from reviewer.sessions.judging import Click
from reviewer.sessions.traces.effects import is_pointer_feedback, is_ripple, text_change
from reviewer.sessions.traces.markup import Node, click_on, is_masked, is_unshown, only_holds_a_pixel
from reviewer.sessions.traces.steps import PageChange

# A node as rrweb writes it.
DomNode = dict[str, Any]
_TEXT = 3
_DEEPEST = 1000


class ReplayedPage:
    """The nodes of a page, by rrweb's ids."""

    def __init__(self) -> None:
        self._nodes: dict[Any, DomNode] = {}
        self._parents: dict[Any, Any] = {}

    def has(self, node_id: Any) -> bool:
        """Tell whether the page has, or once had, this node."""
        return node_id in self._nodes

    def index(self, root: DomNode) -> None:
        """Take in a node and all that is inside it, such as a full snapshot."""
        nodes, parents, waiting = self._nodes, self._parents, [root]
        nodes[root.get("id")] = root
        for node in waiting:
            own_id = node.get("id")
            for child in node.get("childNodes") or ():
                nodes[child_id := child.get("id")] = child
                parents[child_id] = own_id
                if "childNodes" in child:
                    waiting.append(child)

    def mutate(self, mutation: dict[str, Any], time: float) -> list[PageChange]:
        """Apply a mutation, and return the changes that a person could see."""
        changes = []
        # For each parent, the nodes that it lost and those that it gained.
        swapped: dict[Any, tuple[list[DomNode], list[DomNode]]] = {}
        for removal in mutation.get("removes") or ():
            node = self._nodes.get(removal.get("id"), {})
            self._detach(node)
            swapped.setdefault(removal.get("parentId"), ([], []))[0].append(node)
        added = set()
        for addition in mutation.get("adds") or ():
            node, parent_id = addition["node"], addition["parentId"]
            self._attach(node, parent_id, addition.get("nextId"))
            added.add(node["id"])
            if parent_id not in added:
                swapped.setdefault(parent_id, ([], []))[1].append(node)
        for parent_id, (lost, gained) in swapped.items():
            changes += self._swap(parent_id, lost, gained, time)
        for text in mutation.get("texts") or ():
            node = self._nodes.get(text.get("id"), {})
            before, node["textContent"] = node.get("textContent") or "", text.get("value") or ""
            changes += self._retext(self._parents.get(text.get("id")), before, node["textContent"], time)
        for update in mutation.get("attributes") or ():
            changes += self._set_attributes(update.get("id"), update.get("attributes") or {}, time)
        return changes

    def _attributes(self, node_id: Any) -> dict[str, Any]:
        attributes: dict[str, Any] = self._nodes.get(node_id, {}).setdefault("attributes", {})
        return attributes

    def _detach(self, node: DomNode) -> None:
        """A removed node keeps its parent, because a click on it may be recorded after its removal."""
        siblings = self._nodes.get(self._parents.get(node.get("id")), {}).get("childNodes", [])
        for index, sibling in enumerate(siblings):
            if sibling is node:
                del siblings[index]
                return

    def _attach(self, node: DomNode, parent_id: Any, next_id: Any) -> None:
        nodes = self._nodes
        if node["id"] in nodes:
            self._detach(nodes[node["id"]])
        nodes[node["id"]] = node
        self._parents[node["id"]] = parent_id
        if node.get("childNodes"):
            self.index(node)
        if parent_id not in nodes:
            return
        siblings = nodes[parent_id].setdefault("childNodes", [])
        if next_id:
            for index, sibling in enumerate(siblings):
                if sibling["id"] == next_id:
                    siblings.insert(index, node)
                    return
        siblings.append(node)

    def _swap(
        self, parent_id: Any, lost: list[DomNode], gained: list[DomNode], time: float
    ) -> list[PageChange]:
        if any(map(_shows, (*lost, *gained))):
            return [PageChange(parent_id, time, replaces=any(map(_shows, lost)) and any(map(_shows, gained)))]
        before, after = ("".join(node.get("textContent") or "" for node in nodes) for nodes in (lost, gained))
        return self._retext(parent_id, before, after, time)

    def _retext(self, holder_id: Any, before: str, after: str, time: float) -> list[PageChange]:
        # A masked text that is written again may be another, such as the next number.
        if before == after and not is_masked(after):
            return []
        return [text_change(holder_id, time, before, after, self._attributes(holder_id))]

    def _set_attributes(self, node_id: Any, updates: dict[str, Any], time: float) -> Iterator[PageChange]:
        attributes = self._attributes(node_id)
        tag = self._nodes.get(node_id, {}).get("tagName", "")
        after = {name: value for name, value in (attributes | updates).items() if value is not None}
        stays_unshown = is_unshown(tag, attributes) and is_unshown(tag, after) and not _restyles(updates)
        for name, value in updates.items():
            before = attributes.pop(name, None)
            if value is not None:
                attributes[name] = value
            if before == value or stays_unshown or is_pointer_feedback(name, before, value):
                continue
            if name == "class" or not is_ripple(attributes):
                yield text_change((node_id, name), time, str(before), str(value), attributes)

    def field_kind(self, node_id: Any) -> str | None:
        """Return "type", "select" or "check" for a field, by how it is used."""
        node = self._nodes.get(node_id, {})
        if node.get("tagName") == "select":
            return "select"
        kind = self._attributes(node_id).get("type")
        if kind in ("checkbox", "radio"):
            return "check"
        return "type" if node and kind not in ("hidden", "file") else None

    def set_value(self, node_id: Any, event: dict[str, Any]) -> tuple[str, str]:
        """Apply an input event, and return the field's value before and after it."""
        attributes = self._attributes(node_id)
        if self.field_kind(node_id) == "check":
            before = attributes.pop("checked", None) not in (None, False)
            if event.get("isChecked"):
                attributes["checked"] = ""
            return str(before), str(bool(event.get("isChecked")))
        earlier, attributes["value"] = str(attributes.get("value") or ""), str(event.get("text") or "")
        return earlier, attributes["value"]

    def click_on(self, node_id: Any) -> Click | None:
        """Describe a click on the control that holds a node. None if the recording never showed the node."""
        lineage = []
        node = self._nodes.get(node_id)
        for _ in range(_DEEPEST):
            if node is None:
                break
            if "tagName" in node:
                lineage.append(_Element(node, node["tagName"]))
            node = self._nodes.get(self._parents.get(node.get("id"), -1))
        if not lineage:
            return None
        click = click_on(lineage)
        # The path counts from the root, so its length says which of the elements the control is.
        control = lineage[-1 - click.target.selectors[-1].count(" > ")]
        click.target = click.target._replace(identity=control.raw.get("id"))
        # Only a control that shows its state can be certainly dead in a recording, so only there it matters.
        if not is_scripted(click.target) and not link_address(click.target) and self._has_canvas():
            click.blind_to |= Way.CANVAS
        return click

    def _has_canvas(self) -> bool:
        return any(node.get("tagName") == "canvas" for node in self._nodes.values())


def _shows(node: DomNode) -> bool:
    """Tell whether a node is an element that a person may see come or go."""
    tag, attributes = node.get("tagName", ""), node.get("attributes") or {}
    if node.get("type") == _TEXT or is_unshown(tag, attributes) or is_ripple(attributes):
        return False
    return not only_holds_a_pixel(_Element(node, tag))


def _restyles(updates: dict[str, Any]) -> bool:
    """rrweb gives a change of style as the properties that differ, which may be those that hid it."""
    return isinstance(updates.get("style"), dict)


class _Element(Node):
    __slots__ = ()

    @property
    def attributes(self) -> Attributes:
        written = self.raw.get("attributes") or {}
        return {name: value if isinstance(value, str) else "" for name, value in written.items()}

    def children(self) -> Iterator[str | Node]:
        for child in self.raw.get("childNodes") or ():
            if child.get("type") == _TEXT:
                yield child.get("textContent") or ""
            elif "tagName" in child:
                yield _Element(child, child["tagName"])

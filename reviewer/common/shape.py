"""Checking the shape of a tool's JSON as it is read, so that every fault has a place."""

from datetime import datetime
from typing import Any, TypeVar, cast

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.common.times import parse_iso

Value = TypeVar("Value")
_CONTAINERS: dict[type, str] = {dict: "an object", list: "a list"}
_KINDS = _CONTAINERS | {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


class Node:
    """A value in a document, which knows its place there.

    `Node(document, "report.json")["runs"].first["tool"].text` is the text at that place, or an error that
    names the file and `runs[0].tool`. An absent value and null are the same: an empty text, list or object.
    """

    __slots__ = ("_advice", "_key", "_parent", "value")

    def __init__(
        self, value: Any, key: str | int = "", parent: "Node | None" = None, *, advice: str = ""
    ) -> None:
        """At the top, `key` is the file's name, and `advice` ends each error about a value's kind."""
        self.value = value
        self._key = key
        self._parent = parent
        self._advice: str = advice if parent is None else parent._advice

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Node":
        return Node(self._object.get(key), key, self)

    def has(self, *keys: str) -> bool:
        """Tell whether this is an object with all of these keys. It is never an error."""
        return isinstance(self.value, dict) and all(key in self.value for key in keys)

    def optional(self, kind: type[Value]) -> Value | None:
        """Return the value, which must be absent or of this kind. A whole number will do for `float`."""
        found = type(self.value)
        if self.value is None or found is kind or (kind is float and found is int):
            return cast(Value | None, self.value)
        shown = _CONTAINERS.get(found) or quoted(self.value)
        raise self.error(f"expected {_KINDS[kind]}, but found {shown}. {self._advice}".rstrip())

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def text(self) -> str:
        return self.optional(str) or ""

    @property
    def number(self) -> float | None:
        return self.optional(float)

    @property
    def moment(self) -> datetime | None:
        """An ISO 8601 date or time, in UTC."""
        if self.value is None:
            return None
        moment = parse_iso(self.text)
        if moment is None:
            raise self.error(f"{quoted(self.value)} is not an ISO 8601 date. {self._advice}".rstrip())
        return moment

    @property
    def items(self) -> list["Node"]:
        return [Node(value, index, self) for index, value in enumerate(self._list)]

    @property
    def members(self) -> dict[str, "Node"]:
        return {key: self[key] for key in self._object}

    @property
    def first(self) -> "Node":
        return self.at(0)

    def at(self, index: object) -> "Node":
        """Return an item of a list, which is absent if there is none with that index."""
        values = self._list
        if type(index) is int and 0 <= index < len(values):
            return Node(values[index], index, self)
        return Node(None, 0, self)

    def required_text(self) -> str:
        """Return text that is not blank."""
        if not self.text.strip():
            raise self.error("this is missing.")
        return self.text

    def one_of(self, *words: str) -> str:
        """Return the text, which must be one of `words`. Pass "" among them if it may be absent."""
        if self.text not in words:
            raise self.error(f"{quoted(self.text)} is not one of {', '.join(filter(None, words))}.")
        return self.text

    def error(self, problem: str) -> ReviewerError:
        """Make an error that names the file and this place in it."""
        node, path = self, ""
        while node._parent is not None:
            step = f"[{node._key}]" if isinstance(node._key, int) else f".{one_line(node._key)}"
            node, path = node._parent, step + path
        place = f"{node._key}, at {path.removeprefix('.')}" if path else node._key
        return ReviewerError(f"{place}: {problem}" if place else problem)

    @property
    def _object(self) -> dict[str, Any]:
        return self.optional(dict) or {}

    @property
    def _list(self) -> list[Any]:
        return self.optional(list) or []

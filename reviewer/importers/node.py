"""A value in a JSON report that knows its place, so that a wrong shape is an error that names it."""

from typing import Any, TypeVar, cast

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted

Value = TypeVar("Value")
_CONTAINERS: dict[type, str] = {dict: "an object", list: "a list"}


class Node:
    """Absent and null are the same: an empty text, list or object."""

    __slots__ = ("_key", "_parent", "value")

    def __init__(self, value: Any, key: str | int = "", parent: "Node | None" = None) -> None:
        """At the top, `key` is the file's name."""
        self.value = value
        self._key = key
        self._parent = parent

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Node":
        return Node(self._object.get(key), key, self)

    def has(self, *keys: str) -> bool:
        """Whether this is an object with all of these keys. Never an error."""
        return isinstance(self.value, dict) and all(key in self.value for key in keys)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def text(self) -> str:
        return self._checked(str, "text", "")

    @property
    def number(self) -> float | None:
        return self.value if isinstance(self.value, float) else self._checked(int, "a number", None)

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
        """An item of a list; absent if there is none with that index."""
        values = self._list
        if type(index) is int and 0 <= index < len(values):
            return Node(values[index], index, self)
        return Node(None, 0, self)

    def required_text(self) -> str:
        if not self.text.strip():
            raise self.error("this is missing.")
        return self.text

    def one_of(self, *words: str) -> str:
        """Guessing at an unknown word could drop a failure, and so make a miss."""
        if self.text not in words:
            raise self.error(f"{quoted(self.text)} is not one of {', '.join(filter(None, words))}.")
        return self.text

    def error(self, problem: str) -> ReviewerError:
        node, path = self, ""
        while node._parent is not None:
            path = (f"[{node._key}]" if isinstance(node._key, int) else f".{one_line(node._key)}") + path
            node = node._parent
        place = f"{node._key}, at {path.removeprefix('.')}" if path else node._key
        return ReviewerError(f"{place}: {problem}")

    @property
    def _object(self) -> dict[str, Any]:
        return self._checked(dict, "an object", {})

    @property
    def _list(self) -> list[Any]:
        return self._checked(list, "a list", [])

    def _checked(self, kind: type, wanted: str, empty: Value) -> Value:
        if self.value is None:
            return empty
        if not isinstance(self.value, kind):
            found = _CONTAINERS.get(type(self.value)) or quoted(self.value)
            raise self.error(f"expected {wanted}, but found {found}. Is this the scanner's unedited output?")
        return cast(Value, self.value)

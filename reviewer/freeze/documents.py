"""The JSON files under freeze/: read within limits, and checked so that every fault has a place."""

import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.text import quoted

FORMAT = 1
MAX_DEPTH = 32
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}

Value = TypeVar("Value")


class Node:
    """An object in a document, which knows where it is."""

    def __init__(self, file: str, values: dict[str, Any], place: str = "") -> None:
        self.file = file
        self.values = values
        self._place = place

    def refuse(self, key: str, fault: str) -> NoReturn:
        raise ReviewerError(f"{self.file}, {self._place}{key}: {fault}. Restore the file from git.")

    def optional(self, key: str, kind: type[Value]) -> Value | None:
        value = self.values.get(key)
        if value is not None and type(value) is not kind:
            self.refuse(key, f"{quoted(value)} must be {_KINDS[kind]}")
        return value

    def required(self, key: str, kind: type[Value]) -> Value:
        value = self.optional(key, kind)
        if value is None:
            self.refuse(key, f"it is missing, and must be {_KINDS[kind]}")
        return value

    def child(self, key: str) -> "Node":
        return Node(self.file, self.required(key, dict), f"{self._place}{key}.")

    def children(self, key: str, required: bool = True) -> list["Node"]:
        values = self.required(key, list) if required else self.optional(key, list) or []
        for index, value in enumerate(values):
            if not isinstance(value, dict):
                self.refuse(f"{key}[{index}]", f"{quoted(value)} must be an object")
        return [Node(self.file, value, f"{self._place}{key}[{index}].") for index, value in enumerate(values)]

    def day(self, key: str) -> str:
        """The UTC day of a date or a time."""
        text = self.required(key, str)
        try:
            moment = datetime.fromisoformat(text)
            return utc_day(moment.replace(tzinfo=moment.tzinfo or UTC))
        except (ValueError, OverflowError):
            self.refuse(key, f"{quoted(text)} is not an ISO 8601 date")


def utc_day(moment: datetime) -> str:
    return moment.astimezone(UTC).date().isoformat()


def present_moment(now: datetime | None) -> datetime:
    return (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)


def read_limited(path: Path, name: str, most_mib: int) -> bytes:
    try:
        if not path.is_file():
            raise ReviewerError(f"{name} is not a plain file. Restore it from git.")
        _check_size(name, path.stat().st_size, most_mib)
        return path.read_bytes()
    except OSError as error:
        raise ReviewerError(f"Can't read {name}: {error.strerror}.") from error


def parse_document(name: str, content: bytes) -> Node:
    too_deep = f"{name} is nested more than {MAX_DEPTH} deep. Restore it from git."
    try:
        values = json.loads(content, object_pairs_hook=_without_repeats, parse_constant=_no_constant)
    except RecursionError as error:
        raise ReviewerError(too_deep) from error
    except json.JSONDecodeError as error:
        place = f"{name}, line {error.lineno}, column {error.colno}"
        raise ReviewerError(f"{place}: not valid JSON ({error.msg}). Restore the file from git.") from error
    except ValueError as error:
        raise ReviewerError(f"{name} is not valid JSON: {error}. Restore the file from git.") from error
    if not isinstance(values, dict):
        raise ReviewerError(f"{name}, line 1: it must hold one JSON object. Restore the file from git.")
    if _is_too_deep(values):
        raise ReviewerError(too_deep)
    document = Node(name, values)
    version = document.required("format", int)
    if version > FORMAT:
        raise ReviewerError(
            f"{name} has format {quoted(version)}, newer than this version's {FORMAT}. Upgrade reviewer."
        )
    if version < 1:
        document.refuse("format", f"there is no format {quoted(version)}")
    return document


def render_document(values: dict[str, Any]) -> bytes:
    return (json.dumps(values, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")


def write_document(path: Path, name: str, content: bytes, most_mib: int) -> None:
    """Nothing is written that would be refused when read."""
    _check_size(name, len(content), most_mib)
    write_atomically(path, content)


def _check_size(name: str, size: int, most_mib: int) -> None:
    if size > most_mib * 2**20:
        raise ReviewerError(f"{name} takes {size / 2**20:,.0f} MiB, and the limit is {most_mib} MiB.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # A repeated key would show a person one value and a program another.
    values = dict(pairs)
    if len(values) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(key)} is given twice")
    return values


def _no_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a JSON number")


def _is_too_deep(document: dict[str, Any]) -> bool:
    level: list[Any] = [document]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)

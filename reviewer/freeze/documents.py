"""The JSON files under freeze/: read within limits, and checked so that every fault has a place."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.formats import check_format
from reviewer.common.json_files import parse_json
from reviewer.common.limits import megabytes
from reviewer.common.shape import Node
from reviewer.common.times import in_utc

MAX_DEPTH = 32
MEBIBYTE = 2**20
_RESTORE = "Restore the file from git."


class _RecordNode(Node):
    """A value in a file of the record. Scripts read these errors from `verify`, so their wording is fixed."""

    __slots__ = ()

    PLACE = "{file}, {path}"
    WRONG_KIND = "{found} must be {kind}"
    MISSING = "it is missing, and must be {kind}"


def present_moment(now: datetime | None) -> datetime:
    """Return the time to put on record: `now` if it is given, in UTC and to the second."""
    return in_utc(now or datetime.now(UTC)).replace(microsecond=0)


def read_recorded(folder: Path, path: str, most: int) -> bytes:
    """Read a file of the record, which has at most `most` bytes."""
    file = safe_path(folder, path)
    # If the file can't be looked at, reading it says why.
    with suppress(OSError):
        _check_size(path, file.stat().st_size, most)
    return read_bytes(file, path, most)


def _check_size(path: str, size: int, most: int) -> None:
    if size > most:
        raise ReviewerError(f"{path} takes {size / MEBIBYTE:,.0f} MiB, and the limit is {megabytes(most)}.")


def parse_document(name: str, content: bytes, newest_format: int) -> Node:
    """Parse a JSON object, and refuse one of a later format."""
    values = parse_json(content, name, _RESTORE, max_depth=MAX_DEPTH, exact=True)
    if not isinstance(values, dict):
        raise ReviewerError(f"{name}, line 1: it must hold one JSON object. {_RESTORE}")
    document = _RecordNode(values, name, advice=_RESTORE)
    check_format(name, document["format"].required(int), newest_format)
    return document


def required_items(node: Node) -> list[Node]:
    """Return the items of a list that must be there. Its absence never reads as an empty list."""
    node.required(list)
    return node.items


def refusal(node: Node, fault: str) -> ReviewerError:
    """Make the error for a value that the record can't hold."""
    return node.error(f"{fault}. {_RESTORE}")


def render_document(values: dict[str, Any]) -> bytes:
    """Write a document as indented JSON."""
    return (json.dumps(values, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")


def write_document(folder: Path, path: str, content: bytes, most: int) -> None:
    """Write a file of the record, unless it is so large that it would be refused when read."""
    _check_size(path, len(content), most)
    write_atomically(safe_path(folder, path), content)

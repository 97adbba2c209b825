"""The JSON files under freeze/: read within limits, and checked so that every fault has a place."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reviewer.common.bounded import check_size, read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.formats import check_format
from reviewer.common.json_files import parse_json
from reviewer.common.shape import Node
from reviewer.common.times import in_utc

MAX_DEPTH = 32
MEBIBYTE = 2**20
_RESTORE = "Restore the file from git."


def present_moment(now: datetime | None) -> datetime:
    """Return the time to put on record: `now` if it is given, in UTC and to the second."""
    return in_utc(now or datetime.now(UTC)).replace(microsecond=0)


def read_recorded(folder: Path, path: str, most: int) -> bytes:
    """Read a file of the record, which has at most `most` bytes."""
    return read_bytes(safe_path(folder, path), path, most)


def parse_document(name: str, content: bytes, newest_format: int) -> Node:
    """Parse a JSON object, and refuse one of a later format."""
    values = parse_json(content, name, _RESTORE, max_depth=MAX_DEPTH, exact=True)
    if not isinstance(values, dict):
        raise ReviewerError(f"{name}, line 1: it must hold one JSON object. {_RESTORE}")
    document = Node(values, name, advice=_RESTORE)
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
    check_size(path, len(content), most)
    write_atomically(safe_path(folder, path), content)

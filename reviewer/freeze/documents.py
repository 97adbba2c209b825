"""The JSON files under freeze/: read within limits, and checked so that every fault has a place."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from reviewer.common.bounded import check_size, read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.formats import check_format
from reviewer.common.json_files import parse_json
from reviewer.common.times import in_utc

MAX_DEPTH = 32
MEBIBYTE = 2**20
_RESTORE = "Restore the file from git."

Declared = TypeVar("Declared")


def present_moment(now: datetime | None) -> datetime:
    """Return the time to put on record: `now` if it is given, in UTC and to the second."""
    return in_utc(now or datetime.now(UTC)).replace(microsecond=0)


def read_recorded(folder: Path, path: str, most: int) -> bytes:
    """Read a file of the record, which has at most `most` bytes."""
    return read_bytes(safe_path(folder, path), path, most)


def parse_document(name: str, content: bytes, newest_format: int) -> dict[str, Any]:
    """Parse a JSON object, and refuse one of a later format."""
    values = parse_json(content, name, _RESTORE, max_depth=MAX_DEPTH, exact=True)
    if not isinstance(values, dict):
        raise refusal(name, "it must hold one JSON object")
    check_format(name, values.get("format"), newest_format)
    return values


def checked(name: str, values: dict[str, Any], kind: type[Declared]) -> Declared:
    """Check a document against its declared type."""
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        fault, _, place = str(error).partition(" - at `$.")
        raise refusal(f"{name}, {place[:-1]}" if place else name, fault) from error
    except UnicodeError as error:
        raise refusal(name, "a key holds half of a character") from error


def refusal(place: str, fault: str) -> ReviewerError:
    """Make the error for a value that the record can't hold."""
    return ReviewerError(f"{place}: {fault}. {_RESTORE}")


def render_document(values: dict[str, Any]) -> bytes:
    """Write a document as indented JSON."""
    text = json.dumps(values, indent=2, ensure_ascii=False, default=msgspec.to_builtins)
    return f"{text}\n".encode("utf-8", "backslashreplace")


def write_document(folder: Path, path: str, content: bytes, most: int) -> None:
    """Write a file of the record, unless it is so large that it would be refused when read."""
    check_size(path, len(content), most)
    write_atomically(safe_path(folder, path), content)

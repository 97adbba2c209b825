"""The JSON files under freeze/: read within limits, checked so that every fault has a place, and hashed."""

import hashlib
import json
from datetime import UTC, datetime
from functools import lru_cache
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


def canonical(value: Any) -> bytes:
    """Write a value as canonical JSON (RFC 8785), which has the same bytes and hash in any program."""
    import rfc8785

    try:
        return rfc8785.dumps(value)
    except ValueError as error:
        raise ReviewerError(f"A file in freeze/ holds a value that can't be hashed: {error}.") from error


def canonical_hash(value: Any) -> str:
    """Return the SHA-256 of a value's canonical JSON."""
    return _hash_of_json(json.dumps(value))


@lru_cache(maxsize=512)
def _hash_of_json(text: str) -> str:
    # Every committed version of a manifest repeats the amendments before it, and canonical JSON is slow.
    return hashlib.sha256(canonical(json.loads(text))).hexdigest()

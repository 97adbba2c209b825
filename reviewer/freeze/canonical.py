"""Canonical JSON (RFC 8785), which gives a value the same bytes and so the same hash in any program."""

import hashlib
import json
from functools import lru_cache
from typing import Any

from reviewer.common.errors import ReviewerError


def canonical(value: Any) -> bytes:
    """Write a value as canonical JSON."""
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

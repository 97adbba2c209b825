"""Bytes to text: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and otherwise Windows-1252."""

import math

WINDOWS_1252 = "cp1252"
# Latin-1 stands in for Windows-1252, since it accepts the five bytes that the latter leaves undefined.
_CANDIDATES = ["utf_8", "latin_1", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# The byte-order mark, and what Windows-1252 makes of UTF-8's.
_MARKS = ("\ufeff", "ï»¿")


def decode(content: bytes, encoding: str | None = None) -> str:
    """Turn bytes into text, without the byte-order mark. Line endings are kept."""
    text = content.decode(encoding or encoding_of(content), "replace")
    return text[mark_length(text) :]


def encoding_of(content: bytes) -> str:
    """Name the encoding that the bytes are in."""
    from charset_normalizer import from_bytes

    matches = from_bytes(content, threshold=math.inf, cp_isolation=_CANDIDATES, preemptive_behaviour=False)

    def rank(candidate: tuple[bool, str]) -> tuple[bool, bool, int, int]:
        # The library's own ranking is by likeness to prose, and takes a short table of ids for Chinese.
        # Our files start in ASCII, with a header, a key or a brace.
        has_mark, name = candidate
        start = content[:400].decode(name, "replace")
        return has_mark, "\0" not in start[:4], sum(map(str.isascii, start)), -_CANDIDATES.index(name)

    _, best = max(((match.bom, name) for match in matches for name in match.could_be_from_charset), key=rank)
    return WINDOWS_1252 if best == "latin_1" else best


def mark_length(text: str) -> int:
    """Count the characters that a byte-order mark takes at the start of the text."""
    return next((len(mark) for mark in _MARKS if text.startswith(mark)), 0)

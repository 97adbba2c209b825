"""Bytes to text: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and otherwise Windows-1252."""

import codecs
from collections.abc import Iterator
from itertools import chain
from json import detect_encoding


def encoding_of(blocks: Iterator[bytes]) -> str:
    """The encoding of a whole file, given in consecutive blocks."""
    first = next(blocks, b"")
    encoding = detect_encoding(first)
    try:
        if encoding == "utf-8":
            for _ in codecs.iterdecode(chain([first], blocks), encoding):
                pass
    except UnicodeDecodeError:
        return "cp1252"
    return encoding


def decode(content: bytes, encoding: str | None = None) -> str:
    """The text without its byte-order mark. Line endings are kept."""
    return content.decode(encoding or encoding_of(iter([content])), "replace")

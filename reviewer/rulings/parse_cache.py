"""Parsed rulings, remembered in the cache folder so that opening a study parses no YAML.

An entry counts only while its file is the same. The cache only saves time, so it can be
deleted, cut short or left unwritten without loss.
"""

import io
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.version import __version__
from reviewer.rulings.ruling import Ruling

# Raised with every change to the lines below, or to how an anchor is followed.
_LAYOUT = 3


class Entry(NamedTuple):
    """A file's state, and its ruling or why it can't be read."""

    state: int
    ruling: Ruling | str
    # The results against which all of its subjects were found just as they were written.
    in_place_for: str = ""


Entries = dict[str, Entry]


class ParseCache:
    """A line of JSON for each ruling, so that adding one costs the same however many there are."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self) -> Entries:
        damaged = (OSError, ValueError, TypeError, RecursionError, ReviewerError)
        with suppress(*damaged), self._path().open("rb") as file:
            return dict(map(_entry, file))
        return {}

    def write(self, entries: Entries) -> None:
        with suppress(ReviewerError):
            write_atomically(self._path(), _lines(entries))

    def append(self, entries: Entries) -> None:
        with suppress(OSError, ReviewerError):
            if not (path := self._path()).is_symlink():
                with path.open("ab") as file:
                    file.write(_lines(entries))

    def size(self) -> int:
        with suppress(OSError, ReviewerError):
            return self._path().stat().st_size
        return 0

    def _path(self) -> Path:
        return cache_folder(self._folder) / f"rulings-{__version__}-{_LAYOUT}.jsonl"


def _entry(line: bytes) -> tuple[str, Entry]:
    state, in_place_for, parts = json.loads(line)
    # Thousands of rulings share a kind, a date, an author and a call.
    ruling = Ruling._make([*parts[:-4], *map(sys.intern, parts[-4:])])
    return ruling.path, Entry(state, ruling, sys.intern(in_place_for))


def _lines(entries: Entries) -> bytes:
    lines = io.BytesIO()
    for state, ruling, in_place_for in entries.values():
        if isinstance(ruling, Ruling):
            lines.write(json.dumps((state, in_place_for, ruling.packed())).encode() + b"\n")
    return lines.getvalue()

"""Parsed rulings, remembered in the cache folder so that opening a study parses no YAML.

An entry counts only while its file's signature is the same. The index only saves time, so it can be
deleted, cut short or left unwritten without loss.
"""

import json
from contextlib import suppress
from pathlib import Path

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.version import __version__
from reviewer.rulings.ruling import Ruling
from reviewer.store.inputs import Signature

# For each file: its signature, and its ruling or why it can't be read.
Entries = dict[str, tuple[Signature, Ruling | str]]


class ParseCache:
    """A line of JSON for each ruling, so that adding one costs the same however many there are."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self) -> Entries:
        with suppress(OSError, ValueError, TypeError, RecursionError, ReviewerError):
            rows = json.loads(b"[%s]" % b",".join(self._path().read_bytes().splitlines()))
            return {path: (tuple(status), Ruling(path, *ruling)) for path, status, ruling in rows}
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
        return cache_folder(self._folder) / f"rulings-{__version__}.jsonl"


def _lines(entries: Entries) -> bytes:
    return "".join(
        json.dumps((path, status, ruling[1:])) + "\n"
        for path, (status, ruling) in entries.items()
        if isinstance(ruling, Ruling)
    ).encode()

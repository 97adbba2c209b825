"""The ruling files of a study.

Files are only ever added. One that can't be read is reported and hides no other. One of a newer format
is refused, since it is sound and the figures would be wrong without it. Links are never followed: a ruling
kept elsewhere would be missing from every clone.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.formats import FormatTooNew
from reviewer.rulings.parse_cache import Entries, Entry, ParseCache
from reviewer.rulings.ruling import Ruling
from reviewer.store.inputs import signature

MAX_RULING_BYTES = 128 * 2**20
_FOLDERS = ("rulings", "rulings/triage")


class RulingFiles:
    """`results` names the state of the study's results, and changes whenever they do."""

    def __init__(self, folder: Path, results: str = "") -> None:
        self.folder = folder
        self._results = results
        self._index = ParseCache(folder)
        self._files: Entries = self._index.read()
        self._folder_times: list[int] | None = None
        self._index_size = 0
        self.rulings: list[Ruling] = []
        self.unreadable: list[str] = []

    def refresh(self) -> bool:
        """Read what is new or changed on disk, and say whether anything was."""
        is_first, times = self._folder_times is None, self._times()
        known, found = self._states(), dict(self._scan())
        if found != known:
            self._files = {
                path: self._files[path] if known.get(path) == state else Entry(state, self._read(path))
                for path, state in found.items()
            }
            self._index.write(self._files)
        self._folder_times, self._index_size = times, self._index.size()
        if found == known and not is_first:
            return False
        self._collect()
        return True

    def is_in_place(self, ruling: Ruling) -> bool:
        """Tell whether each of a ruling's subjects is known to be just as it was when it was written."""
        return self._files[ruling.path].in_place_for == self._results

    def remember_in_place(self, rulings: Collection[Ruling]) -> None:
        """Spare the next reader of the same results from following these rulings to their subjects."""
        for ruling in rulings:
            self._files[ruling.path] = self._files[ruling.path]._replace(in_place_for=self._results)
        if rulings:
            self._index.write(self._files)
            self._index_size = self._index.size()

    def is_unchanged(self) -> bool:
        """Whether every file is as it was last read. Safe to ask while another thread adds one."""
        return dict(self._scan()) == self._states()

    def _states(self) -> dict[str, int]:
        return {path: entry.state for path, entry in self._files.copy().items()}

    def may_have_grown(self) -> bool:
        """A check cheap enough for every key press: whether a file came or went since the last look."""
        # Some file systems keep a folder's time only to the second, but every writer adds to the index.
        return self._folder_times != self._times() or self._index_size != self._index.size()

    def add(self, fields: dict[str, Any], why: str, topic: str) -> Ruling:
        """Write a new ruling. It is on disk when this returns."""
        from reviewer.common import front_matter
        from reviewer.rulings.ruling_file import file_name, parse_ruling

        path = file_name(fields, topic)
        for name in _FOLDERS:
            if path.startswith(f"{name}/") and (self.folder / name).is_symlink():
                raise ReviewerError(
                    f"{name} is a link. Rulings are kept in the study: make it a plain folder."
                )
        content = front_matter.render(fields, why).encode("utf-8", "backslashreplace")
        if len(content) > MAX_RULING_BYTES:
            raise ReviewerError("That is too much for one ruling. Rule on fewer subjects at a time.")
        # Parsing first means that nothing is written which couldn't be read back.
        ruling = parse_ruling(path, content)
        write_atomically(safe_path(self.folder, path), content)
        self._files[path] = Entry(_state((self.folder / path).stat()), ruling, self._results)
        self._index.append({path: self._files[path]})
        self._folder_times, self._index_size = self._times(), self._index.size()
        self.rulings.append(ruling)
        return ruling

    def _times(self) -> list[int]:
        times = []
        for name in _FOLDERS:
            with suppress(OSError):
                times.append((self.folder / name).stat().st_mtime_ns)
        return times

    def _scan(self) -> Iterator[tuple[str, int]]:
        """Give the state of each file that should be a ruling, and of what can't be looked into."""
        folders = ["rulings"]
        for relative in folders:
            entries = _listing(self.folder / relative)
            if entries is None:
                with suppress(OSError):
                    yield relative, _state((self.folder / relative).lstat())
            for entry in entries or ():
                name = entry.name.lower()
                if name.startswith((".", "~$")) or name == "readme.md":
                    continue
                if name.endswith(".md") and not entry.is_dir(follow_symlinks=False):
                    with suppress(OSError):
                        yield f"{relative}/{entry.name}", _state(os.lstat(entry.path))
                elif entry.is_symlink() or entry.is_dir():
                    folders.append(f"{relative}/{entry.name}")

    def _read(self, path: str) -> Ruling | str:
        from reviewer.rulings.ruling_file import parse_ruling

        file = self.folder / path
        try:
            if file.is_symlink():
                return "it is a link; put the real thing in its place"
            if file.is_dir():
                return "the folder can't be opened"
            if not file.is_file() or not path.lower().endswith(".md"):
                return "it is not a Markdown file"
            return parse_ruling(path, read_bytes(file, "it", MAX_RULING_BYTES)).packed()
        except OSError as error:
            return str(error.strerror)
        except FormatTooNew as error:
            raise FormatTooNew(f"{path} can't be read: {error}") from None
        except ReviewerError as error:
            return str(error).rstrip(".")

    def _collect(self) -> None:
        by_id: dict[str, Ruling] = {}
        unreadable = []
        for path, entry in sorted(self._files.items()):
            ruling = entry.ruling
            if isinstance(ruling, str):
                unreadable.append(f"{path} can't be read: {ruling}.")
                continue
            first = by_id.setdefault(ruling.id, ruling)
            if first is not ruling and (first.fields, first.why) != (ruling.fields, ruling.why):
                unreadable.append(f"{path} has the same id as {first.path}. Give one of them another id.")
        self.rulings = sorted(by_id.values(), key=lambda ruling: ruling.order)
        self.unreadable = unreadable


def _state(status: os.stat_result) -> int:
    """Reduce a file's signature to one number, since there is one for every ruling."""
    return hash(signature(status))


def _listing(folder: Path) -> Iterator[os.DirEntry[str]] | None:
    with suppress(OSError):
        if not folder.is_symlink():
            return os.scandir(folder)
    return None

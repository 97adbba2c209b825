"""The ruling files of a study.

Files are only ever added. One that can't be read is reported and hides no other. Links are never
followed: a ruling kept elsewhere would be missing from every clone.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.rulings.parse_cache import Entries, ParseCache
from reviewer.rulings.ruling import Ruling
from reviewer.store.inputs import Signature, signature

MAX_RULING_BYTES = 128 * 2**20
_FOLDERS = ("rulings", "rulings/triage")


class RulingFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._index = ParseCache(folder)
        self._files: Entries = self._index.read()
        self._folder_times: list[int] | None = None
        self._index_size = 0
        self.rulings: list[Ruling] = []
        self.unreadable: list[str] = []

    def refresh(self) -> bool:
        """Read what is new or changed on disk, and say whether anything was."""
        first = self._folder_times is None
        self._folder_times = self._times()
        found = self._scan()
        changed = [
            path for path, now in found.items() if path not in self._files or self._files[path][0] != now
        ]
        gone = self._files.keys() - found.keys()
        for path in gone:
            del self._files[path]
        for path in changed:
            self._files[path] = (found[path], self._read(path, found[path]))
        if changed or gone:
            self._index.write(self._files)
        self._index_size = self._index.size()
        if not (first or changed or gone):
            return False
        self._collect()
        return True

    def is_unchanged(self) -> bool:
        """Whether every file is as it was last read. Safe to ask while another thread adds one."""
        known = {path: status for path, (status, _) in self._files.copy().items()}
        return self._scan() == known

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
        self._files[path] = (signature((self.folder / path).stat()), ruling)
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

    def _scan(self) -> dict[str, Signature]:
        """The files that should be rulings, and the links and folders that can't be looked into."""
        found: dict[str, Signature] = {}
        folders = ["rulings"]
        for relative in folders:
            entries = _listing(self.folder / relative)
            if entries is None:
                with suppress(OSError):
                    found[relative] = signature((self.folder / relative).lstat())
            for entry in entries or ():
                name = entry.name.lower()
                if name.startswith((".", "~$")) or name == "readme.md":
                    continue
                if name.endswith(".md") and not entry.is_dir(follow_symlinks=False):
                    with suppress(OSError):
                        found[f"{relative}/{entry.name}"] = signature(os.lstat(entry.path))
                elif entry.is_symlink() or entry.is_dir():
                    folders.append(f"{relative}/{entry.name}")
        return found

    def _read(self, path: str, status: Signature) -> Ruling | str:
        from reviewer.rulings.ruling_file import parse_ruling

        file = self.folder / path
        try:
            if file.is_symlink():
                return "it is a link; put the real thing in its place"
            if file.is_dir():
                return "the folder can't be opened"
            if not file.is_file() or not path.lower().endswith(".md"):
                return "it is not a Markdown file"
            if status[0] > MAX_RULING_BYTES:
                return f"it is larger than {MAX_RULING_BYTES // 2**20} MiB"
            return parse_ruling(path, file.read_bytes())
        except OSError as error:
            return str(error.strerror)
        except ReviewerError as error:
            return str(error).rstrip(".")

    def _collect(self) -> None:
        by_id: dict[str, Ruling] = {}
        unreadable = []
        for path, (_, ruling) in sorted(self._files.items()):
            if isinstance(ruling, str):
                unreadable.append(f"{path} can't be read: {ruling}.")
            elif (first := by_id.setdefault(ruling.id, ruling))[1:] != ruling[1:]:
                unreadable.append(f"{path} has the same id as {first.path}. Give one of them another id.")
        self.rulings = sorted(by_id.values(), key=lambda ruling: ruling.order)
        self.unreadable = unreadable


def _listing(folder: Path) -> list[os.DirEntry[str]] | None:
    with suppress(OSError):
        if not folder.is_symlink():
            return list(os.scandir(folder))
    return None

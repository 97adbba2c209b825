"""The SHA-256 of files as git stores them, which may not be as it checked them out.

Git is only asked about line endings. Its filters are never run: they are programs that a copied
repository's configuration could name.
"""

import hashlib
import os
import re
import stat
import time
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.freeze.manifest import repository_root
from reviewer.store.inputs import Signature, signature

if TYPE_CHECKING:
    from reviewer.common.git import Repository, Revision

_CHUNK = 2**20
# A file's times are coarse, so a second edit straight after the first may leave them as they were.
_SETTLED_NS = 2 * 10**9
_LONGEST_POINTER = 1024
_LFS_POINTER = re.compile(rb"version \S+/spec/v1\noid sha256:([0-9a-f]{64})\nsize \d+\n")


class FileHashes(NamedTuple):
    """Of the bytes on disk, and of the same with CRLF turned into LF if the file is text."""

    exact: str
    with_lf: str


def content_hash(content: bytes) -> str:
    """Return a content's SHA-256. A Git LFS pointer stands for the file that it points to."""
    return lfs_object(content) or hashlib.sha256(content).hexdigest()


def lfs_object(content: bytes) -> str | None:
    """Return the hash of the file that a Git LFS pointer points to, or None for any other content."""
    pointer = _LFS_POINTER.fullmatch(content)
    return pointer[1].decode() if pointer else None


class WorkingFiles:
    """A study's files on disk. Nothing outside its repository is ever opened."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._root = repository_root(folder)
        self._parents: dict[str, str] = {}

    @cached_property
    def repository(self) -> "Repository | None":
        from reviewer.common.git import Repository

        return Repository.find(self.folder)

    @cached_property
    def history(self) -> "list[Revision]":
        """Each committed change under freeze/, oldest first."""
        return self.repository.revisions("freeze") if self.repository else []

    def _safe(self, path: str) -> Path:
        """A frozen item may be named beside the study, but no link in the study leads there."""
        return safe_path(self.folder, path, self._root if path.split("/")[0] == ".." else None)

    def _locate(self, path: str) -> tuple[str, os.stat_result] | None:
        parent, _, name = path.rpartition("/")
        if parent not in self._parents:
            self._parents[parent] = str(self._safe(parent or "."))
        location = f"{self._parents[parent]}/{name}"
        try:
            status = os.lstat(location)
            if stat.S_ISLNK(status.st_mode):
                status = self._safe(path).stat()
        except OSError:
            return None
        return (location, status) if stat.S_ISREG(status.st_mode) else None

    def hashes(self, path: str) -> FileHashes | None:
        """Hash a file, or give None if there is no such file."""
        if not (found := self._locate(path)):
            return None
        location, status = found
        try:
            if time.time_ns() - max(status.st_ctime_ns, status.st_mtime_ns) < _SETTLED_NS:
                return _hash_file(location)
            return _remembered_hashes(location, signature(status))
        except OSError as error:
            raise ReviewerError(f"Can't read {path}: {error.strerror}.") from error

    def content(self, path: str, sha256: str | None = None) -> bytes | None:
        """Read a file's bytes. Given a hash, give the form of them that has it, or None if neither does."""
        if not (found := self._locate(path)):
            return None
        content = Path(found[0]).read_bytes()
        if sha256 is None or content_hash(content) == sha256:
            return content
        content = content.replace(b"\r\n", b"\n")
        return content if content_hash(content) == sha256 else None

    def stored_hashes(self, paths: Iterable[str], pinned: Mapping[str, str]) -> dict[str, str]:
        """Hash each existing file as git stores it, or will. `pinned` has the hashes on record.

        Without git, a file that differs from its record only in line endings has the hash on record.
        """
        found = {path: hashes for path in paths if (hashes := self.hashes(path))}
        stored = {path: hashes.exact for path, hashes in found.items()}
        doubtful = [
            path for path, both in found.items() if both.exact not in (both.with_lf, pinned.get(path))
        ]
        if not doubtful or not (repository := self.repository):
            return stored | {path: pinned[path] for path in doubtful if pinned.get(path) in found[path]}
        autocrlf = repository.attempt("config", "--type=bool-or-str", "--get", "core.autocrlf") or "false"
        endings = _line_endings(repository, doubtful)
        for path in doubtful:
            in_index, attribute = endings.get(path, ("", ""))
            if attribute.startswith("text") and not attribute.startswith("text=auto"):
                converted = True
            elif in_index in ("crlf", "mixed"):
                converted = False
            else:
                # The setting that converted a checkout may since have been turned off.
                is_automatic = attribute.startswith("text=auto") or (not attribute and autocrlf != "false")
                converted = is_automatic or found[path].with_lf == pinned.get(path)
            if converted:
                stored[path] = found[path].with_lf
        return stored


def _line_endings(repository: "Repository", paths: list[str]) -> dict[str, tuple[str, str]]:
    """For each file: the endings that it has in git's index, and its text attribute."""
    endings = {}
    # In batches that fit a command line on Windows.
    for start in range(0, len(paths), 200):
        batch = paths[start : start + 200]
        for line in repository.listing("ls-files", "--eol", "--cached", "--others", "-z", "--", *batch):
            facts, _, path = line.partition("\t")
            endings[path] = (facts.split()[0].removeprefix("i/"), facts.partition("attr/")[2].strip())
    return endings


@lru_cache(maxsize=2**16)
def _remembered_hashes(location: str, _unchanged: Signature) -> FileHashes:
    return _hash_file(location)


def _hash_file(location: str) -> FileHashes:
    exact, with_lf, is_binary = hashlib.sha256(), None, False
    with Path(location).open("rb") as file:
        if pointed_to := lfs_object(file.read(_LONGEST_POINTER)):
            return FileHashes(pointed_to, pointed_to)
        file.seek(0)
        while chunk := file.read(_CHUNK):
            if chunk.endswith(b"\r"):
                chunk += file.readline(_CHUNK)
            is_binary = is_binary or b"\0" in chunk
            if with_lf is None and not is_binary and b"\r" in chunk:
                with_lf = exact.copy()
            if with_lf:
                with_lf.update(chunk.replace(b"\r\n", b"\n"))
            exact.update(chunk)
    return FileHashes(exact.hexdigest(), (exact if is_binary or not with_lf else with_lf).hexdigest())

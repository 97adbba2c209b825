"""Finds the folder in which a study keeps what may be deleted at any time: its cache, locks and drafts.

A `.reviewer/` that came with a study, by a copy, an archive or a clone, could hold anything. So its
`.gitignore` is stamped with what the file system says of that very file, which no copy has. Without the
right stamp nothing in the folder is read.
"""

import errno
import hashlib
import os
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.sql_quoting import is_addressable

_STAMPED = ".gitignore"
# Writing the stamp changes the file's time again, though not by this much.
_STAMPING_NS = 10 * 10**9


def cache_places(folder: Path) -> Iterator[Path]:
    """Give the folders in which the study has a cache that can be trusted."""
    return filter(_was_made_here, _candidates(folder))


def _candidates(folder: Path) -> Iterator[Path]:
    """Where the study's cache may be: its own .reviewer/, or else a folder in the user's cache."""
    own = folder / ".reviewer"
    if not own.is_symlink() and is_addressable(own):
        yield own
    from platformdirs import user_cache_path

    yield user_cache_path("reviewer") / hashlib.sha256(os.fsencode(folder)).hexdigest()[:20]


def in_first_that_works(folder: Path, work: Callable[[Path], Path]) -> Path:
    failures = []
    for place in _candidates(folder):
        try:
            return work(place)
        except OSError as error:
            failures.append(f"{place}: {error.strerror or error}")
    raise ReviewerError(
        f"Can't write the study's cache ({'; '.join(failures)}). Free some space, or allow writing there."
    )


def cache_folder(folder: Path) -> Path:
    """The first of the study's places for a cache that can be written."""
    return in_first_that_works(folder, prepared)


def prepared(cache: Path) -> Path:
    """Make a cache folder ready for use. What came with it is set aside, since it may hold a typed draft."""
    cache.mkdir(parents=cache.name != ".reviewer", exist_ok=True)
    if not os.access(cache, os.W_OK):
        raise PermissionError(errno.EACCES, "Permission denied")
    # Listed before the check, so that nothing is taken from a process that has just stamped the folder.
    found = [path for path in cache.iterdir() if not path.name.startswith(".")]
    if _was_made_here(cache):
        return cache
    aside = None
    for path in found:
        with suppress(FileNotFoundError):
            if path.suffix == ".duckdb" and path.is_file():
                path.unlink()
            else:
                aside = aside or Path(tempfile.mkdtemp(prefix="set-aside-", dir=cache))
                path.rename(aside / path.name)
    _stamp(cache)
    return cache


def _stamp(cache: Path) -> None:
    draft = cache / f".{os.urandom(6).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            status = os.fstat(file.fileno())
            file.write(b"*\n# %d %d\n" % (status.st_ino, status.st_ctime_ns))
        draft.replace(cache / _STAMPED)
    finally:
        draft.unlink(missing_ok=True)
    if not _was_made_here(cache):
        raise OSError("its file system doesn't tell one file from a copy of it")


def _was_made_here(cache: Path) -> bool:
    if cache.name != ".reviewer":  # The user's own cache doesn't travel with a study.
        return True
    try:
        # A pull can bring a link into a folder that was made here.
        with os.scandir(cache) as entries:
            if any(entry.is_symlink() and entry.name[0] != "." for entry in entries):
                return False
        status = (cache / _STAMPED).lstat()
        if not stat.S_ISREG(status.st_mode) or status.st_size > 100:
            return False
        inode, made = map(int, (cache / _STAMPED).read_bytes().split()[2:])
    except (OSError, ValueError):
        return False
    return inode == status.st_ino and abs(status.st_ctime_ns - made) < _STAMPING_NS

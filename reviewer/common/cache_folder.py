"""Finds the folder in which a study keeps what may be deleted at any time: its cache, locks and drafts."""

import errno
import hashlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from reviewer.common.connection import is_addressable
from reviewer.common.errors import ReviewerError


def cache_places(folder: Path) -> Iterator[Path]:
    """Where the study's cache may be: its own .reviewer/, or else a folder in the user's cache."""
    own = folder / ".reviewer"
    if not own.is_symlink() and is_addressable(own):
        yield own
    from platformdirs import user_cache_path

    yield user_cache_path("reviewer") / hashlib.sha256(os.fsencode(folder)).hexdigest()[:20]


def in_first_that_works(folder: Path, work: Callable[[Path], Path]) -> Path:
    failures = []
    for place in cache_places(folder):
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
    cache.mkdir(parents=cache.name != ".reviewer", exist_ok=True)
    if not os.access(cache, os.W_OK):
        raise PermissionError(errno.EACCES, "Permission denied")
    ignore = cache / ".gitignore"
    if not os.path.lexists(ignore) or ignore.lstat().st_size == 0:
        ignore.write_bytes(b"*\n")
    return cache

"""Filling a folder so that it is whole or untouched, wherever the work stops."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewer.common.errors import ReviewerError


@contextmanager
def made_aside(folder: Path) -> Iterator[Path]:
    """A temporary folder to fill, which then becomes `folder`. That must be new or empty."""
    try:
        _require_empty(folder)
        with TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as temporary:
            draft = Path(temporary).resolve() / "study"
            draft.mkdir()
            yield draft
            _require_empty(folder)
            _move(draft, folder.resolve())
    except OSError as error:
        raise ReviewerError(f"Can't write {folder}: {error.strerror or error}.") from error


def _require_empty(folder: Path) -> None:
    with suppress(FileNotFoundError):
        if any(folder.iterdir()):
            raise ReviewerError(f"{folder} is not empty. Name a new or empty folder.")


def _move(draft: Path, folder: Path) -> None:
    # A folder that exists is filled, not replaced: a shell may be standing in it.
    exists = folder.exists()
    # A rename is atomic only within one file system, so the draft comes close first.
    near = (folder if exists else folder.parent) / f".{os.urandom(6).hex()}.tmp"
    try:
        near.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, near)
        if exists:
            for entry in sorted(near.iterdir()):
                entry.rename(folder / entry.name)
        else:
            near.rename(folder)
    finally:
        shutil.rmtree(near, ignore_errors=True)

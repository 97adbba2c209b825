"""Changes several files of a study as one step, so that a kill or a full disk never leaves half a run.

The new files, and a list of those to delete, are gathered in one folder. Renaming that folder to `.saving`
is the step. From then on the change has happened: whoever next lists the study's files first finishes it.
It is not in the cache, which may be deleted at any time.
"""

import errno
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.files import sync_folder
from reviewer.common.locks import record_lock
from reviewer.common.text import quoted
from reviewer.study.schema import TABLES

_SAVING = ".saving"
_GATHERING = ".saving-next"
_GONE = "gone.txt"
# A study may come from a stranger, with a `.saving` of their making. It can reach only these folders.
_FOLDERS = (*TABLES, "screenshots", "detected")


def save_together(study: Path, new: Path, gone: Collection[str]) -> None:
    """Move the files under `new` to the same paths in the study, and delete those that are `gone`.

    The caller keeps other writers out. If this raises OSError, no file of the study has changed.
    """
    names = list(_files_under(new))
    for name in (*names, *gone):
        _check_path(study, name)
    gathering = study / _GATHERING
    _remove(gathering)
    try:
        (new / _GONE).write_text("".join(f"{name}\n" for name in gone), encoding="utf-8")
        try:
            shutil.move(new, gathering)
        except shutil.Error as error:
            # A copy from another disk lists each file that failed, with its reason.
            raise OSError(error.args[0][0][2]) from error
        for name in (*names, _GONE):
            with (gathering / name).open("rb+") as file:
                os.fsync(file.fileno())
        # Whatever can fail for want of space or of permission comes before the step.
        for parent in {(study / name).parent for name in (*names, *gone)}:
            parent.mkdir(parents=True, exist_ok=True)
            if not os.access(parent, os.W_OK):
                raise PermissionError(errno.EACCES, f"{parent.name}/ is read-only")
        gathering.rename(study / _SAVING)
    finally:
        _remove(gathering)
    finish_saving(study)


def finish_saving(study: Path) -> None:
    """Finish a change that was cut short, or wait for one that is under way. Every step can be repeated."""
    saving = study / _SAVING
    if not os.path.lexists(saving):
        return
    with record_lock(study, "saving"):
        try:
            if os.path.lexists(saving):
                _finish(study, saving)
        except OSError as error:
            raise ReviewerError(
                f"A run is still being saved in {study}, and that can't be finished: "
                f"{error.strerror or error}. Nothing is lost. Mend that, keep {_SAVING}/, and try again."
            ) from error


def _finish(study: Path, saving: Path) -> None:
    _refuse_links(study, f"{_SAVING}/{_GONE}")
    new = [name for name in _files_under(saving) if name != _GONE]
    gone = []
    if (saving / _GONE).is_file():
        gone = (saving / _GONE).read_text("utf-8", "replace").splitlines()
    for name in (*new, *gone):
        _check_path(study, name)
    sync_folder(study)
    for name in new:
        (study / name).parent.mkdir(parents=True, exist_ok=True)
        (saving / name).replace(study / name)
    for name in gone:
        (study / name).unlink(missing_ok=True)
    for parent in {(study / name).parent for name in (*new, *gone)}:
        sync_folder(parent)
        with suppress(OSError):
            parent.rmdir()
    shutil.rmtree(saving)


def _check_path(study: Path, name: str) -> None:
    folder, *rest = name.split("/")
    is_plain = all(part and part[0] != "." and not set(part) & set("\\:\0") for part in rest)
    if folder not in _FOLDERS or not rest or not is_plain:
        raise ReviewerError(f"{quoted(name)} is no file of a run, so it can't be saved in {study}.")
    _refuse_links(study, name)
    if (study / name).is_dir():
        raise ReviewerError(f"{quoted(name)} in {study} is a folder, where a run's file belongs. Move it.")


def _refuse_links(study: Path, name: str) -> None:
    for part in (Path(name), *Path(name).parents[:-1]):
        if (study / part).is_symlink():
            raise ReviewerError(
                f"{quoted(part.as_posix())} in {study} is a link, and nothing is written or deleted through "
                "one. Put the files themselves there."
            )


def _files_under(folder: Path) -> Iterator[str]:
    for parent, _, names in os.walk(folder):
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in sorted(names))


def _remove(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    shutil.rmtree(folder, ignore_errors=True)

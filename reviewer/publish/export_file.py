"""Saving an export where it can't harm the study."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.freeze.manifest import read_manifest
from reviewer.study.folder import SETTINGS_FILE, table_of
from reviewer.study.follow_up_files import LEDGER_FOLDER, audited_files
from reviewer.workspace import Workspace

_RECORD_FOLDERS = ("rulings", "freeze", LEDGER_FOLDER)


def write_export(workspace: Workspace, path: Path, text: str) -> None:
    """A relative path starts at the study. An earlier export, or any file not the study's, is replaced."""
    named = workspace.folder / path
    if named.exists() and not named.is_file():
        raise ReviewerError(f"{named} is not a plain file. Choose another name for the export.")
    real = Path(os.path.realpath(named))
    if role := _role(workspace.folder, real) or _role_as_input(workspace, real):
        raise ReviewerError(f"{named} {role}. Choose another name or folder for the export.")
    write_atomically(real, text)


def _role(folder: Path, path: Path) -> str | None:
    """What the study would take a file of this name for."""
    if not path.is_relative_to(folder):
        return None
    # Windows and macOS don't tell Findings.csv from findings.csv.
    name = path.relative_to(folder).as_posix().lower()
    top = name.partition("/")[0]
    if table := table_of(name):
        return f"would be read as the study's {table} table"
    if top in _RECORD_FOLDERS:
        return "would be read as part of the study's record"
    if top in (SETTINGS_FILE, ".git", ".reviewer"):
        return "belongs to the study"
    return None


def _role_as_input(workspace: Workspace, path: Path) -> str | None:
    for name in _input_files(workspace) if path.exists() else ():
        with suppress(OSError, ValueError):
            if path.samefile(workspace.folder / name):
                return f"is the study's file {name}"
    return None


def _input_files(workspace: Workspace) -> Iterator[str]:
    """They may be links, or have any name."""
    yield from (SETTINGS_FILE, *workspace.inputs.signatures, *audited_files(workspace.folder))
    yield from (row["patch"] for row in workspace.store.query("frozen_patches"))
    if manifest := read_manifest(workspace.folder):
        yield from manifest.latest

"""Which files of a study folder hold which table."""

import os
import re
from contextlib import suppress
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.text import quoted
from reviewer.study.saving import finish_saving
from reviewer.study.schema import TABLES

SETTINGS_FILE = "study.toml"
_TEXT_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
SUFFIXES = (*_TEXT_SUFFIXES, *(f"{suffix}.gz" for suffix in _TEXT_SUFFIXES), ".parquet", ".xlsx")
FORMS = ", ".join(suffix for suffix in SUFFIXES if not suffix.endswith(".gz"))
# Ten digits are more likely a time in a user's own file name than a hash of ours.
_RUN_FILE = re.compile(r"[a-z]+/[a-z0-9_-]+-(?![0-9]{10})[0-9a-f]{10}(\.detected)?\.csv")


def is_run_file(name: str) -> bool:
    """Tell whether a table's file is plainly one that we wrote, which holds a single run."""
    return _RUN_FILE.fullmatch(name) is not None


def is_hidden(relative_path: str) -> bool:
    """Tell whether a path is a draft, such as a dot file or the "~$name" beside an open workbook."""
    path = f"/{relative_path}"
    return "/." in path or "/~$" in path


def table_of(relative_path: str) -> str | None:
    """Name the table that a path belongs to, if any. The path is from the study, with forward slashes."""
    if not relative_path.lower().endswith(SUFFIXES) or is_hidden(relative_path):
        return None
    top, is_in_folder, _ = relative_path.lower().partition("/")
    table = top if is_in_folder else top.removesuffix(".gz").rpartition(".")[0]
    return table if table in TABLES else None


def table_files(folder: Path) -> dict[str, list[str]]:
    """List each table's files in reading order: NAME.* first, then NAME/ by name, and .ndjson files last."""
    files: dict[str, list[str]] = {table: [] for table in TABLES}
    for name in sorted(names_in(folder), key=lambda name: name.lower().endswith((".ndjson", ".ndjson.gz"))):
        if table := table_of(name):
            files[table].append(name)
    return files


def names_in(folder: Path) -> list[str]:
    """List the files at the top of a study, and then all those under its tables' folders.

    A link by which a table would lead out of the study is refused.
    """
    finish_saving(folder)
    try:
        names, children = _entries(folder, "")
        waiting = [child for child in children if child.lower() in TABLES]
        under = {}
        while waiting:
            child = waiting.pop()
            with suppress(FileNotFoundError):
                under[child], deeper = _entries(folder, f"{child}/")
                waiting += deeper
    except OSError as error:
        raise ReviewerError(f"Can't open {error.filename}: {error.strerror}.") from error
    return names + [name for child in sorted(under) for name in under[child]]


def _entries(folder: Path, prefix: str) -> tuple[list[str], list[str]]:
    """List the files and the folders that are directly under `prefix`, as paths in the study."""
    files, folders = [], []
    with os.scandir(folder / prefix) as entries:
        for entry in entries:
            name = prefix + entry.name
            if entry.is_symlink() and (table_of(name) or name.lower() in TABLES):
                safe_path(folder, name)
            if not entry.is_dir():
                files.append(name)
            elif not (prefix and entry.is_symlink()):  # Following it could go round for ever.
                folders.append(name)
    return sorted(files), folders


def missing_table(folder: Path, table: str) -> str:
    """Say what to do about a required table that has no file."""
    problem = f"{folder} has no {table} table: add {table}.csv."
    near = sorted(
        path.name for path in folder.iterdir() if table[:-1] in path.name.lower() and path.is_file()
    )
    if not near:
        return problem
    return f"{problem} {quoted(near[0])} is not read: a table's file is named {table} and one of {FORMS}."


def is_study(folder: Path) -> bool:
    """Tell whether the folder means to be a study, even a broken one."""
    if not folder.is_dir():
        return False
    files = table_files(folder)
    return (folder / SETTINGS_FILE).is_file() or bool(
        files["defects"] or (files["runs"] and files["findings"])
    )

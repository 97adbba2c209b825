"""Which files of a study folder hold which table."""

import os
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.study.schema import TABLES

SETTINGS_FILE = "study.toml"
_TEXT_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl")
SUFFIXES = (*_TEXT_SUFFIXES, *(f"{suffix}.gz" for suffix in _TEXT_SUFFIXES), ".parquet", ".xlsx")


def table_of(relative_path: str) -> str | None:
    """The table that a path (relative to the study, with forward slashes) belongs to, if any."""
    *folders, name = relative_path.split("/")
    # Dot files are drafts, and a spreadsheet keeps "~$name" beside an open workbook.
    if any(part.startswith((".", "~$")) for part in (*folders, name)):
        return None
    suffix = next((suffix for suffix in SUFFIXES if name.lower().endswith(suffix)), None)
    if suffix is None:
        return None
    table = (folders[0] if folders else name[: -len(suffix)]).lower()
    return table if table in TABLES else None


def table_files(folder: Path) -> dict[str, list[str]]:
    """Each table's files, relative to the study, in reading order: NAME.* first, then NAME/ by name."""
    try:
        entries = sorted((entry.name, entry.is_dir()) for entry in os.scandir(folder))
        names = [name for name, is_folder in entries if not is_folder]
        for table in (name for name, is_folder in entries if is_folder and name.lower() in TABLES):
            for parent, _, children in sorted(os.walk(folder / table, onerror=_raise_unless_gone)):
                prefix = Path(parent).relative_to(folder).as_posix()
                names.extend(f"{prefix}/{child}" for child in sorted(children))
    except OSError as error:
        raise ReviewerError(f"Can't open {error.filename}: {error.strerror}.") from error
    files: dict[str, list[str]] = {table: [] for table in TABLES}
    for name in names:
        if owner := table_of(name):
            files[owner].append(name)
    return files


def _raise_unless_gone(error: OSError) -> None:
    # Skipping a folder that can't be read would score the study without its rows.
    if not isinstance(error, FileNotFoundError):
        raise error


def missing_table(folder: Path, table: str) -> str:
    """What to say of a required table that has no file."""
    problem = f"{folder} has no {table} table: add {table}.csv."
    near = sorted(
        path.name for path in folder.iterdir() if table[:-1] in path.name.lower() and path.is_file()
    )
    if not near:
        return problem
    forms = ", ".join(suffix for suffix in SUFFIXES if not suffix.endswith(".gz"))
    return f"{problem} {quoted(near[0])} is not read: a table's file is named {table} and one of {forms}."


def is_study(folder: Path) -> bool:
    """Whether the folder means to be a study, even a broken one."""
    if not folder.is_dir():
        return False
    files = table_files(folder)
    return (folder / SETTINGS_FILE).is_file() or bool(
        files["defects"] or (files["runs"] and files["findings"])
    )

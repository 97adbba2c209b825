"""Which files of a study folder hold which table."""

import os
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.study.schema import TABLES

SETTINGS_FILE = "study.toml"
_TEXT_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
SUFFIXES = (*_TEXT_SUFFIXES, *(f"{suffix}.gz" for suffix in _TEXT_SUFFIXES), ".parquet", ".xlsx")
FORMS = ", ".join(suffix for suffix in SUFFIXES if not suffix.endswith(".gz"))


def is_hidden(relative_path: str) -> bool:
    """Tell whether a path is a draft, such as a dot file or the "~$name" beside an open workbook."""
    return any(part.startswith((".", "~$")) for part in relative_path.split("/"))


def has_added_form(name: str) -> bool:
    """Tell whether a file is in a form that the first release ignored, and so may hold anything."""
    return name.lower().removesuffix(".gz").endswith(".ndjson")


def table_of(relative_path: str) -> str | None:
    """Name the table that a path belongs to, if any. The path is from the study, with forward slashes."""
    *folders, name = relative_path.split("/")
    if is_hidden(relative_path):
        return None
    suffix = next((suffix for suffix in SUFFIXES if name.lower().endswith(suffix)), None)
    if suffix is None:
        return None
    table = (folders[0] if folders else name[: -len(suffix)]).lower()
    return table if table in TABLES else None


def table_files(folder: Path) -> dict[str, list[str]]:
    """List each table's files in reading order: NAME.* first, then NAME/ by name, and .ndjson files last."""
    files: dict[str, list[str]] = {table: [] for table in TABLES}
    for name in sorted(names_in(folder), key=has_added_form):
        table = table_of(name)
        if table is None:
            continue
        # Under a name that an older study was free to use, a broken link must not stop it from opening.
        if (TABLES[table].added or has_added_form(name)) and not os.path.isfile(folder / name):  # noqa: PTH113
            continue
        files[table].append(name)
    return files


def names_in(folder: Path) -> list[str]:
    """List the files at the top of a study, and then all those under its tables' folders."""
    try:
        entries = sorted((entry.name, entry.is_dir()) for entry in os.scandir(folder))
        names = [name for name, is_folder in entries if not is_folder]
        for table in (name for name, is_folder in entries if is_folder and name.lower() in TABLES):
            on_error = None if TABLES[table.lower()].added else _raise_unless_gone
            for parent, _, children in sorted(os.walk(folder / table, onerror=on_error)):
                prefix = Path(parent).relative_to(folder).as_posix()
                names.extend(f"{prefix}/{child}" for child in sorted(children))
    except OSError as error:
        raise ReviewerError(f"Can't open {error.filename}: {error.strerror}.") from error
    return names


def _raise_unless_gone(error: OSError) -> None:
    # Skipping a folder that can't be read would score the study without its rows.
    if not isinstance(error, FileNotFoundError):
        raise error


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

"""Finds the files in a study that look like a table, but are not read as one."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from reviewer.common.text import one_line, pluralise
from reviewer.common.words import fold_title
from reviewer.study.folder import FORMS, SUFFIXES, is_hidden, names_in, table_of
from reviewer.study.schema import TABLES

_OTHER_FORMS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".feather", ".arrow", ".pq", ".sarif")
_PLAIN_TEXT = ("", ".txt", ".tab", ".psv", ".dat")
_PACKED = (".gz", ".zip", ".bz2", ".xz", ".zst", ".7z")
# The study's own exports name runs and findings too.
_EXPORTED = {"call", "verdict", "class"}
_MOST_NOTICES = 10


def ignored_files(folder: Path) -> list[str]:
    """Return a notice for each file or folder that looks like a table, but that the study doesn't read."""
    names = names_in(folder)
    notices = [notice for name in names if (notice := _about_file(folder, name))]
    notices += _about_folders(folder, {table for name in names if (table := table_of(name))})
    if len(notices) > _MOST_NOTICES:
        more = pluralise(len(notices) - _MOST_NOTICES, "more file")
        return [*notices[:_MOST_NOTICES], f"The study ignores {more} that may be meant as tables."]
    return notices


def _about_file(folder: Path, name: str) -> str | None:
    if table_of(name) or is_hidden(name) or not _has_table_form(folder / name):
        return None
    parent, _, base = name.rpartition("/")
    if parent:
        table = name.partition("/")[0].lower()
    else:
        table = _table_named_like(base.partition(".")[0]) or _table_with_header(folder / name) or ""
    if not table:
        return None
    if base.lower().endswith(".sarif"):
        mend = "Bring it in with `reviewer import`"
    elif base.lower().endswith(SUFFIXES):
        mend = f"To have it read, move it into a folder named {table}/"
    else:
        mend = f"To have it read, save it as one of {FORMS}" + ("" if parent else f", named {table}")
    return f"{one_line(name)} looks like a {table} table, but is ignored. {mend}."


def _about_folders(folder: Path, present: set[str]) -> Iterator[str]:
    """Look for a misnamed folder of tables, and for a table that is only in some other folder."""
    with suppress(OSError), os.scandir(folder) as entries:
        for name in sorted(entry.name for entry in entries if entry.is_dir()):
            if is_hidden(name) or name.lower() in TABLES:
                continue
            table = _table_named_like(name)
            if table and _holds_table(folder / name, table):
                yield (
                    f"{one_line(name)}/ looks like a folder of {table} tables, but is ignored."
                    f" To have it read, name it {table}/."
                )
            for absent in (table for table in TABLES if table not in present):
                if _table_with_header(folder / name / f"{absent}.csv") == absent:
                    yield (
                        f"{one_line(name)}/{absent}.csv looks like the {absent} table, but is ignored."
                        " To have it read, move it up into the study's own folder."
                    )


def _holds_table(path: Path, table: str) -> bool:
    with suppress(OSError):
        first = min((file for file in path.iterdir() if file.name.lower().endswith(SUFFIXES)), default=None)
        # A folder such as run-1/ often holds a scanner's reports, which are not tables.
        return first is not None and _required(table) <= _titles(first)
    return False


def _has_table_form(path: Path) -> bool:
    name = path.name.lower()
    if name.endswith((*SUFFIXES, *_OTHER_FORMS, *_PACKED)):
        return True
    return path.suffix.lower() in _PLAIN_TEXT and bool(_titles(path) & {"runid", "defectid"})


def _table_named_like(stem: str) -> str | None:
    """Find the table that a name such as "finding", "Findings (1)", "my_findings" or "findngs" suggests."""
    words = re.findall("[a-z]+", stem.lower())
    named = [word for word in words if word in TABLES]
    near = get_close_matches("".join(words), list(TABLES), n=1, cutoff=0.85)
    return next(iter(named + near), None)


def _table_with_header(path: Path) -> str | None:
    if path.suffix.lower() not in (".csv", ".tsv", ".jsonl", ".ndjson", *_PLAIN_TEXT):
        return None
    titles = _titles(path)
    # One id alone says too little: many tables have a run_id.
    fitting = [name for name in TABLES if len(_required(name)) > 1 and _required(name) <= titles]
    if titles & _EXPORTED or not fitting:
        return None
    return max(fitting, key=lambda name: len(_required(name)))


def _required(table: str) -> set[str]:
    return {fold_title(column.name) for column in TABLES[table].columns if column.required}


def _titles(path: Path) -> set[str]:
    """Return the folded words between separators in a file's first line. Titles are ASCII in any encoding."""
    with suppress(OSError):
        if path.is_file() and not (path.is_symlink() or path.parent.is_symlink()):
            with path.open("rb") as file:
                line = file.readline(4096).decode("ascii", "ignore")
            return {fold_title(title) for title in re.split("[,;:|\t]", line)}
    return set()

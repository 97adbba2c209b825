"""Writes a study's tables as CSV: with the schema's columns, and with no cell that a spreadsheet runs."""

import csv
import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal, TextIO

from reviewer.common.files import write_atomically
from reviewer.common.spreadsheet import MARK, guarded
from reviewer.common.times import format_iso
from reviewer.common.words import fold_title
from reviewer.runs.tables import Cells
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings

_JSON = json.JSONEncoder(ensure_ascii=False)


def write_table(path: Path, table: str, rows: Iterable[Cells], settings: Settings) -> None:
    """Write a whole file of a table, or leave the old one. A run's own files are for `save_run` to write."""
    with tempfile.TemporaryDirectory(prefix="reviewer-") as scratch:
        draft = Path(scratch, "table.csv")
        with closing(TableFile(draft, table, settings)) as file:
            for row in rows:
                file.write(row)
        write_atomically(path, draft.read_bytes())


class TableFile:
    """A file that is written a row at a time. It has the table's columns, the `others`, and any that come."""

    def __init__(self, path: Path, table: str, settings: Settings, others: Iterable[str] = ()) -> None:
        self._path = path
        self._mapping = settings.columns.get(table, {})
        always = [column.name for column in TABLES[table].columns if not column.detail]
        self._columns = dict.fromkeys([*always, *others])
        self._has_guarded_cells = False
        self._first_header = _titles(list(self._columns), self._mapping)
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = _open(path, "w")
        self._writer = csv.writer(self._file, lineterminator="\n")
        self._writer.writerow(self._first_header)

    def write(self, row: Cells) -> None:
        cells = self._columns.copy()
        for name, value in row.items():
            if value is not None and (text := spelled(value)):
                # Only a sign or a space can start a formula.
                cells[name] = cell = text if text[0].isalnum() else guarded(text)
                self._has_guarded_cells |= cell != text
        if len(cells) > len(self._columns):
            self._columns = dict.fromkeys(cells)
        self._writer.writerow(cells.values())

    def close(self) -> None:
        """Finish the file. If its header has changed meanwhile, it is written again."""
        self._file.close()
        header = self._header()
        if header == self._first_header:
            return
        narrow = self._path.replace(self._path.with_name(".narrow"))
        with _open(narrow, "r") as source, _open(self._path, "w") as target:
            rows, writer = csv.reader(source), csv.writer(target, lineterminator="\n")
            next(rows)
            writer.writerow(header)
            writer.writerows(row + [""] * (len(header) - len(row)) for row in rows)
        narrow.unlink()

    def _header(self) -> list[str]:
        titles = _titles(list(self._columns), self._mapping)
        safe = list(map(guarded, titles))
        return [*safe, MARK] if self._has_guarded_cells or safe != titles else titles


def _titles(names: list[str], mapping: Mapping[str, str]) -> list[str]:
    """Return our own column names, unless the study's [columns] would read one of them as another."""
    claimed = {
        fold_title(theirs) for name, theirs in mapping.items() if fold_title(theirs) != fold_title(name)
    }
    if claimed.isdisjoint(map(fold_title, names)):
        return names
    titles = []
    for name in names:
        fallback = f"{name} as imported" if fold_title(name) in claimed else name
        titles.append(mapping.get(name) or fallback)
    return titles


def spelled(value: Any) -> str:
    """Spell a value as a table's cell. A time without a zone is taken as UTC."""
    if value is None:
        return ""
    if isinstance(value, str):
        if value.isprintable():
            return value
        return value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime):
        return format_iso(value)
    if isinstance(value, (list, tuple)):
        return _JSON.encode(value) if value else ""
    return str(value)


def same_rows(first: Path, second: Path) -> bool:
    """Tell whether two files say the same, whichever empty columns and line endings each has."""
    with _open(first, "r") as ones, _open(second, "r") as others:
        try:
            return all(one == other for one, other in zip_longest(_filled(ones), _filled(others)))
        except csv.Error:
            return False


def _filled(file: TextIO) -> Iterator[dict[str, str]]:
    rows = csv.DictReader(line.replace("\r\n", "\n") for line in file)
    return ({title: cell for title, cell in row.items() if title and cell} for row in rows)


def _open(path: Path, mode: Literal["r", "w"]) -> TextIO:
    return path.open(mode, encoding="utf-8", errors="backslashreplace", newline="")

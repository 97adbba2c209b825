"""The tolerant way in: rows are read and checked in Python, and reach DuckDB through one plain file."""

import csv
import json
import tempfile
from collections.abc import Callable, Sequence
from itertools import repeat
from pathlib import Path
from typing import TextIO

import duckdb

from reviewer.common import limits
from reviewer.common.connection import exact_path
from reviewer.common.sql_quoting import literal
from reviewer.study.schema import Column
from reviewer.tables.cell_notices import CellsOfColumn
from reviewer.tables.cells import Bad, has_rule, plain_values
from reviewer.tables.column_matching import Naming, Positions
from reviewer.tables.formats import read_batches
from reviewer.tables.problems import Problems
from reviewer.tables.read_duckdb import composed_columns, csv_scan, trimmed
from reviewer.tables.source import BLANKS, Batch, Source

# Told which files are being read, and what share of them is done.
Announce = Callable[[Sequence[Source], float], None]
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class _NotOurs(Exception):
    """A cell doesn't fit a column that an older study was free to use for something else."""

    def __init__(self, column: str, fault: str) -> None:
        self.column = column
        self.fault = fault


def stage(
    connection: duckdb.DuckDBPyConnection,
    naming: Naming,
    sources: Sequence[Source],
    problems: Problems,
    announce: Announce,
    leave_out: Callable[[Source, str], None] | None = None,
) -> None:
    """Add the files' rows to `raw_NAME`. A bad cell is noted in `problems`, and stored as empty.

    With `leave_out`, a file that has a problem adds no rows, and is passed to it with the first problem.
    """
    with tempfile.TemporaryDirectory(prefix="reviewer-") as scratch:
        path = Path(scratch) / "rows.csv"
        longest = 0
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            for source in sources:
                start = file.tell()
                reading = _FileReading(naming, source, Problems(problems.notices))
                longest = max(longest, reading.write(file, announce))
                if leave_out and reading.problems:
                    _cut_back(file, start)
                    leave_out(source, reading.problems.messages()[0])
                else:
                    problems.extend(reading.problems)
                if problems.full:
                    return
        if path.stat().st_size:
            connection.execute(_insert_statement(naming, path, longest))


def _cut_back(file: TextIO, position: int) -> None:
    file.seek(position)
    file.truncate()


class _FileReading:
    """Reads one file's rows, and spells each cell plainly."""

    def __init__(self, naming: Naming, source: Source, problems: Problems) -> None:
        self.problems = problems
        self._naming = naming
        self._source = source
        self._users_own: dict[str, str] = {}  # for each column that is not ours in this file, the reason
        self._longest = 0

    def write(self, file: TextIO, announce: Announce) -> int:
        """Write the rows as CSV, and return the length of the longest."""
        start, notices = file.tell(), self.problems.notices
        while True:
            try:
                with self.problems.gathering(self._source.name):
                    self._write_batches(file, announce)
                break
            except _NotOurs as misfit:
                self._users_own[misfit.column] = misfit.fault
                _cut_back(file, start)
                notices.forget(self._source.name)
                self.problems = Problems(notices)
        for name, fault in self._users_own.items():
            notices.add(
                f"with a {name} column of your own",
                self._source.name,
                f"{fault} So in this file {name} is kept as your own column, and plays no part in scoring."
                f' If that is what you mean, put {name} = "" under [columns.{self._naming.table.name}]'
                " in study.toml.",
            )
        return self._longest

    def _write_batches(self, file: TextIO, announce: Announce) -> None:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        columns = self._naming.table.columns
        # One date or number can say how to read all the others in its file, so such a file is one batch.
        size = limits.ROWS if any(column.kind in ("moment", "number") for column in columns) else 5000
        announce([self._source], 0)
        for batch in read_batches(self._source, self._naming.recognise, self.problems, size):
            announce([self._source], 0)
            rows = zip(*self._plain_columns(batch), strict=True)
            self._longest = max(self._longest, max(map(writer.writerow, rows), default=0))

    def _plain_columns(self, batch: Batch) -> list[Sequence[str]]:
        positions = self._naming.positions(self._source.name, batch.header, self._users_own)
        for name in positions.repeated:
            self._users_own.setdefault(name, f"{self._source.name} has several columns named {name}.")
        if not batch.rows:
            return []
        cells = list(zip(*batch.rows, strict=True))
        plain: list[Sequence[str]] = []
        for column in self._naming.table.columns:
            index = positions.own.get(column.name)
            if index is None:
                plain.append([""] * len(batch.rows))
            else:
                plain.append(self._plain_column(column, index, batch, cells[index]))
        return [*plain, _extras(batch, positions)]

    def _plain_column(self, column: Column, index: int, batch: Batch, cells: Sequence[str]) -> Sequence[str]:
        table, notices = self._naming.table, self.problems.notices
        if not column.required and not has_rule(table, column):
            CellsOfColumn(self._source, column.name, index, batch.places, cells).note_errors(notices)
            return cells
        texts = list(map(str.strip, cells, repeat(BLANKS)))
        placed = CellsOfColumn(self._source, column.name, index, batch.places, texts)
        values = dict(zip(texts, texts, strict=True))
        if has_rule(table, column):
            values = plain_values(table, column, values)
        if column.required and "" in values:
            values[""] = Bad(f"{column.name} is empty, but every row needs one.")
        if bad := {text: value for text, value in values.items() if isinstance(value, Bad)}:
            if column.name in self._naming.yielding:
                text, fault = next(iter(bad.items()))
                raise _NotOurs(column.name, f"{placed.first(text)}: {fault}")
            for place, text in zip(batch.places, texts, strict=True):
                if text in bad:
                    self.problems.add(self._source.name, place, bad[text])
            values |= dict.fromkeys(bad, "")
        placed.note_errors(notices, "that text" if column.kind == "text" and not column.choices else "empty")
        if column.kind == "moment" and not bad:
            placed.note_years(notices, values)
        return [values[text] for text in texts]


def _extras(batch: Batch, positions: Positions) -> list[str]:
    """Each row's other columns as a JSON object. One without a title counts only where it has a value."""
    if not positions.extra:
        return [""] * len(batch.rows)
    others = [(title, at, batch.header.titles[at].strip(BLANKS)) for title, at in positions.extra.items()]
    maps = (
        {
            title: text or None
            for title, at, is_titled in others
            if (text := row[at].strip(BLANKS)) or is_titled
        }
        for row in batch.rows
    )
    return [_as_json(cells) if cells else "" for cells in maps]


def _insert_statement(naming: Naming, path: Path, longest: int) -> str:
    columns = naming.table.columns
    composed = composed_columns({column.name: index for index, column in enumerate(columns)})
    values = []
    for index, column in enumerate(columns):
        cell = trimmed(f"c{index}", index in composed)
        values.append(cell if column.default is None else f"coalesce({cell}, {literal(str(column.default))})")
    line_bytes = max(4 * longest + 1, 1 << 21)
    options = (
        f"header = false, new_line = '\\n', max_line_size = {line_bytes}, buffer_size = {2 * line_bytes}"
    )
    values.append(f"c{len(columns)}::JSON::MAP(VARCHAR, VARCHAR)")
    scan = csv_scan([exact_path(path)], len(values), options)
    return f"INSERT INTO raw_{naming.table.name} SELECT {', '.join(values)} FROM {scan}"

"""The tolerant way in: rows are read and checked in Python, and reach DuckDB through one plain file."""

import csv
import json
import tempfile
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import TextIO

import duckdb

from reviewer.common import limits
from reviewer.common.connection import exact_path
from reviewer.common.sql_quoting import literal
from reviewer.study import format1
from reviewer.study.schema import Column
from reviewer.tables.cell_notices import CellsOfColumn, cell_name
from reviewer.tables.cells import Bad, has_rule, plain_values
from reviewer.tables.column_matching import Naming, Positions
from reviewer.tables.formats import read_batches
from reviewer.tables.notices import Notices
from reviewer.tables.problems import Problems
from reviewer.tables.read_duckdb import composed_columns, csv_scan, trimmed
from reviewer.tables.source import BLANKS, Batch, Source

# Told which files are being read, and what share of them is done.
Announce = Callable[[Sequence[Source], float], None]
# Here a spreadsheet's error value would move verdicts. Elsewhere it may be text that a detector saw.
_NAMING_COLUMNS = (
    *("run_id", "defect_id", "finding_id", "session_id", "type", "page"),
    *("population", "pairing", "replicate", "target", "expects", "dose"),
)
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def stage(
    connection: duckdb.DuckDBPyConnection,
    naming: Naming,
    sources: Sequence[Source],
    problems: Problems,
    announce: Announce,
    may_leave_out: Collection[str] = (),
) -> dict[str, str]:
    """Add the files' rows to `raw_NAME`. A bad cell is noted in `problems`, and stored as empty.

    A file named in `may_leave_out` adds no rows if it holds something else. Return the first problem of each.
    """
    left_out = {}
    with tempfile.TemporaryDirectory(prefix="reviewer-") as scratch:
        path = Path(scratch) / "rows.csv"
        longest = 0
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            for source in sources:
                reading = _FileReading(naming, source, file, announce)
                found = reading.write(problems.notices)
                if found and naming.is_format_1:
                    found = reading.write_without_own_columns(found)
                if found and source.name in may_leave_out and reading.is_unrelated():
                    reading.take_back(problems.notices)
                    left_out[source.name] = found.messages()[0]
                    continue
                problems.extend(found)
                longest = max(longest, reading.longest)
                if problems.full:
                    return left_out
        if path.stat().st_size:
            connection.execute(_insert_statement(naming, path, longest))
    return left_out


class _FileReading:
    """Reads one file's rows, spells each cell plainly, and writes them at the end of a CSV file."""

    def __init__(self, naming: Naming, source: Source, file: TextIO, announce: Announce) -> None:
        self.longest = 0
        self._naming = naming
        self._source = source
        self._file = file
        self._start = file.tell()
        self._announce = announce
        self._users_own: list[str] = []

    def write(self, notices: Notices) -> Problems:
        problems = Problems(notices)
        writer = csv.writer(self._file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        columns = self._naming.table.columns
        # One date or number can say how to read all the others in its file, so such a file is one batch.
        size = limits.ROWS if any(column.kind in ("moment", "number") for column in columns) else 5000
        self._announce([self._source], 0)
        with problems.gathering(self._source.name):
            for batch in read_batches(self._source, self._naming.recognise, problems, size):
                self._announce([self._source], 0)
                rows = zip(*self._plain_columns(batch, problems), strict=True)
                self.longest = max(self.longest, max(map(writer.writerow, rows), default=0))
        return problems

    def take_back(self, notices: Notices) -> None:
        self._file.seek(self._start)
        self._file.truncate()
        notices.forget(self._source.name)

    def write_without_own_columns(self, problems: Problems) -> Problems:
        """Read the file again, if its problems may come from columns that are the user's own."""
        found = self._cells
        self._users_own = [
            name for name in found if name in self._naming.may_be_own and format1.is_own_column(found[name])
        ]
        if not self._users_own:
            return problems
        self.take_back(problems.notices)
        for name in self._users_own:
            notice = format1.own_column_notice(self._naming.table.name, self._source.name, found.pop(name))
            problems.notices.add(f"with a {name} column of your own", self._source.name, notice)
        return self.write(problems.notices)

    def is_unrelated(self) -> bool:
        return format1.is_unrelated_file(self._source.name, self._cells)

    @cached_property
    def _cells(self) -> dict[str, format1.Cells]:
        """What the whole file has under each of our names. It is empty if the file is no such table."""
        table = self._naming.table
        found: dict[str, format1.Cells] = {}
        with (ignored := Problems()).gathering():
            for batch in read_batches(self._source, self._naming.recognise, ignored):
                titles = batch.header.titles
                matches = self._naming.matches(titles) if self._naming.recognise(titles) else {}
                for column in (column for column in table.columns if column.name in matches):
                    index, *others = matches[column.name]
                    cells = found.setdefault(column.name, format1.Cells(column, set(), {}, bool(others)))
                    if has_rule(table, column):
                        self._sort_cells(cells, index, batch)
        return found

    def _sort_cells(self, cells: format1.Cells, index: int, batch: Batch) -> None:
        places = {
            row[index].strip(BLANKS): place for row, place in zip(batch.rows, batch.places, strict=True)
        }
        for text, value in plain_values(self._naming.table, cells.column, places).items():
            if isinstance(value, Bad):
                cells.misfits[text] = f"{cell_name(self._source, places[text], index)}: {value}"
            else:
                cells.values.add(value)

    def _plain_columns(self, batch: Batch, problems: Problems) -> list[Sequence[str]]:
        positions = self._naming.positions(self._source.name, batch.header, self._users_own)
        plain: list[Sequence[str]] = []
        for column in self._naming.table.columns:
            if column.name in positions.own:
                plain.append(self._plain_column(column, positions.own[column.name], batch, problems))
            else:
                plain.append([""] * len(batch.rows))
        return [*plain, _extras(batch, positions)]

    def _plain_column(self, column: Column, index: int, batch: Batch, problems: Problems) -> Sequence[str]:
        table, notices = self._naming.table, problems.notices
        cells = [row[index] for row in batch.rows]
        refuses_errors = self._source.is_strict and column.name in _NAMING_COLUMNS
        if not (column.required or refuses_errors or has_rule(table, column)):
            CellsOfColumn(self._source, column.name, index, batch.places, cells).note_errors(notices)
            return cells
        texts = list(map(str.strip, cells, repeat(BLANKS)))
        placed = CellsOfColumn(self._source, column.name, index, batch.places, texts)
        values = dict(zip(texts, texts, strict=True))
        if has_rule(table, column):
            values = plain_values(table, column, values)
        if refuses_errors:
            values |= {text: Bad(fault) for text, fault in placed.errors().items()}
        if column.required and "" in values:
            values[""] = Bad(f"{column.name} is empty, but every row needs one.")
        if bad := {text: value for text, value in values.items() if isinstance(value, Bad)}:
            may_be_own = column.name in self._naming.may_be_own
            advice = f" {format1.how_to_keep(table.name, column.name)}" if may_be_own else ""
            for place, text in zip(batch.places, texts, strict=True):
                if text in bad:
                    problems.add(self._source.name, place, bad[text] + advice)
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

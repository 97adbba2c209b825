"""The tolerant way in: rows are read and checked in Python, and reach DuckDB through one plain file."""

import csv
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

from reviewer.common import limits
from reviewer.common.connection import exact_path
from reviewer.common.sql_quoting import literal
from reviewer.study.schema import Column
from reviewer.tables.cell_notices import CellsOfColumn
from reviewer.tables.cells import Bad, has_rule, plain_values
from reviewer.tables.column_matching import Naming, Positions
from reviewer.tables.formats import read_batches
from reviewer.tables.problems import Problems
from reviewer.tables.read_duckdb import csv_scan, is_composed, trimmed
from reviewer.tables.source import BLANKS, Batch, Source

# Told which files are being read, and what share of them is done.
Announce = Callable[[Sequence[Source], float], None]
# Here a spreadsheet's error value would move verdicts. Elsewhere it may be text that a detector saw.
_NAMING_COLUMNS = (
    *("run_id", "defect_id", "finding_id", "session_id", "type", "page"),
    *("population", "pairing", "replicate", "target", "expects", "dose"),
)
_as_json = json.JSONEncoder(ensure_ascii=False).encode


@contextmanager
def staged(
    naming: Naming, sources: Sequence[Source], problems: Problems, announce: Announce
) -> Iterator[str]:
    """Read the files, and give SQL that adds their rows to `raw_NAME`.

    A bad cell is noted in `problems`, and stored as empty.
    """
    # One date or number can say how to read all the others in its file, so such a file is one batch.
    size = (
        limits.ROWS if any(column.kind in ("moment", "number") for column in naming.table.columns) else 5000
    )
    with tempfile.TemporaryDirectory(prefix="reviewer-") as scratch:
        path = Path(scratch) / "rows.csv"
        longest = 0
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
            for source in sources:
                if problems.full:
                    break
                announce([source], 0)
                with problems.gathering(source.name):
                    for batch in read_batches(source, naming.recognise, problems, size):
                        announce([source], 0)
                        rows = zip(*_plain_columns(naming, source, batch, problems), strict=True)
                        longest = max(longest, max(map(writer.writerow, rows), default=0))
        yield _insert_statement(naming, path, longest) if longest else ""


def _plain_columns(naming: Naming, source: Source, batch: Batch, problems: Problems) -> list[Sequence[str]]:
    positions = naming.positions(source.name, batch.header)
    plain: list[Sequence[str]] = []
    for column in naming.table.columns:
        if (index := positions.own.get(column.name)) is None:
            plain.append([""] * len(batch.rows))
        else:
            cells = CellsOfColumn(
                source, column.name, index, batch.places, [row[index] for row in batch.rows]
            )
            plain.append(_plain_cells(naming, column, cells, problems))
    return [*plain, _extras(batch, positions)]


def _plain_cells(naming: Naming, column: Column, cells: CellsOfColumn, problems: Problems) -> Sequence[str]:
    table, notices = naming.table, problems.notices
    refuses_errors = cells.source.is_strict and column.name in _NAMING_COLUMNS
    if not (column.required or refuses_errors or has_rule(table, column)):
        cells.note_errors(notices)
        return cells.texts
    texts = list(map(str.strip, cells.texts, repeat(BLANKS)))
    cells = cells._replace(texts=texts)
    values = dict(zip(texts, texts, strict=True))
    if has_rule(table, column):
        values = plain_values(table, column, values)
    if refuses_errors:
        values |= {text: Bad(fault) for text, fault in cells.errors().items()}
    if column.required and "" in values:
        values[""] = Bad(f"{column.name} is empty, but every row needs one.")
    if bad := {text: value for text, value in values.items() if isinstance(value, Bad)}:
        for place, text in zip(cells.places, texts, strict=True):
            if text in bad:
                problems.add(cells.source.name, place, f"{bad[text]} {naming.advice(column.name)}".rstrip())
        values |= dict.fromkeys(bad, "")
    cells.note_errors(notices, "that text" if column.kind == "text" and not column.choices else "empty")
    if column.kind == "moment" and not bad:
        cells.note_years(notices, values)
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
    values = []
    for index, column in enumerate(columns):
        cell = trimmed(f"c{index}", is_composed(column))
        values.append(cell if column.default is None else f"coalesce({cell}, {literal(str(column.default))})")
    line_bytes = max(4 * longest + 1, 1 << 21)
    options = (
        f"header = false, new_line = '\\n', max_line_size = {line_bytes}, buffer_size = {2 * line_bytes}"
    )
    values.append(f"c{len(columns)}::JSON::MAP(VARCHAR, VARCHAR)")
    scan = csv_scan([exact_path(path)], len(values), options)
    return f"INSERT INTO raw_{naming.table.name} SELECT {', '.join(values)} FROM {scan}"

"""The tolerant way in: rows are read and checked in Python, and reach DuckDB through one plain file."""

import csv
import json
import tempfile
from collections.abc import Callable, Sequence
from itertools import repeat
from pathlib import Path

import duckdb

from reviewer.common import limits
from reviewer.common.connection import exact_path
from reviewer.common.sql_quoting import literal
from reviewer.study.schema import Column
from reviewer.tables.cells import Bad, has_rule, plain_values
from reviewer.tables.column_matching import Naming, Positions
from reviewer.tables.formats import read_batches
from reviewer.tables.problems import Problems
from reviewer.tables.read_duckdb import composed_columns, csv_scan, trimmed
from reviewer.tables.source import BLANKS, Batch, Source

# Told which files are being read, and what share of them is done.
Announce = Callable[[Sequence[Source], float], None]
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def stage(
    connection: duckdb.DuckDBPyConnection,
    naming: Naming,
    sources: Sequence[Source],
    problems: Problems,
    announce: Announce,
) -> None:
    """Add the files' rows to `raw_NAME`. A bad cell is noted in `problems`, and stored as empty."""
    table = naming.table
    # One date or number can say how to read all the others in its file, so such a file is one batch.
    size = limits.ROWS if any(column.kind in ("moment", "number") for column in table.columns) else 5000
    with tempfile.TemporaryDirectory(prefix="reviewer-") as scratch:
        path = Path(scratch) / "rows.csv"
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
            longest = 0
            for source in sources:
                announce([source], 0)
                with problems.gathering(source.name):
                    for batch in read_batches(source, naming.recognise, problems, size):
                        announce([source], 0)
                        rows = zip(*_plain_columns(naming, source, batch, problems), strict=True)
                        longest = max(longest, max(map(writer.writerow, rows), default=0))
                if problems.full:
                    return
        if longest:
            connection.execute(_insert_statement(naming, path, longest))


def _plain_columns(naming: Naming, source: Source, batch: Batch, problems: Problems) -> list[Sequence[str]]:
    positions = naming.positions(source.name, batch.header)
    if not batch.rows:
        return []
    columns = list(zip(*batch.rows, strict=True))

    def plain(column: Column) -> Sequence[str]:
        if column.name not in positions.own:
            return [""] * len(batch.rows)
        cells = columns[positions.own[column.name]]
        if not column.required and not has_rule(naming.table, column):
            return cells
        texts = list(map(str.strip, cells, repeat(BLANKS)))
        values = dict(zip(texts, texts, strict=True))
        if has_rule(naming.table, column):
            values = plain_values(naming.table, column, values)
        if column.required and "" in values:
            values[""] = Bad(f"{column.name} is empty, but every row needs one.")
        if bad := {text: value for text, value in values.items() if isinstance(value, Bad)}:
            for place, text in zip(batch.places, texts, strict=True):
                if text in bad:
                    problems.add(source.name, place, bad[text])
            values |= dict.fromkeys(bad, "")
        return [values[text] for text in texts]

    return [*map(plain, naming.table.columns), _extras(batch, positions)]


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

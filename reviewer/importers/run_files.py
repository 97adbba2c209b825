"""The files that hold a run which we added: one in each table's folder, beside the user's own.

A run is marked failed until all of its files are written. So a kill at any point leaves a study
that opens, and in which no half-written run counts as a miss.
"""

import csv
import hashlib
import io
import re
import tempfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb

from reviewer.common.connection import connect
from reviewer.common.files import write_atomically
from reviewer.common.words import fold_title, slug
from reviewer.store.checks import faults_within
from reviewer.store.load import Loader
from reviewer.study.schema import TABLES, Table
from reviewer.study.settings import Settings

Row = dict[str, Any]
# What a run shares with its controls: its population and pairing.
Setting = tuple[str, str]
UNFINISHED = "it was interrupted while being saved"
# Each may point only at those before it.
RESULT_TABLES = ("sessions", "findings", "evidence", "events")
_RUN_FILE = re.compile(r"[a-z]+/[a-z0-9_-]+-[0-9a-f]{10}(\.detected)?\.csv")


def read_rows(
    folder: Path, settings: Settings, table: Table, files: Sequence[str], run_ids: Sequence[str] = ()
) -> list[Row]:
    """The rows of some files, other columns included. It works where the study as a whole doesn't open."""
    if not files:
        return []
    with connect() as connection:
        # Appended, because these may be only some of the table's files, and so lack a mapped column.
        loader = Loader(connection, table, folder, settings)
        loader.create([])
        loader.append(files)
        loader.report(faults_within(connection, table))
        loader.problems.raise_any()
        relation = connection.table(f"raw_{table.name}")
        if run_ids:
            wanted = map(duckdb.ConstantExpression, run_ids)
            relation = relation.filter(duckdb.ColumnExpression("run_id").isin(*wanted))
        return rows_of(relation)


def rows_of(table: duckdb.DuckDBPyRelation) -> list[Row]:
    names = table.columns
    rows = [dict(zip(names, values, strict=True)) for values in table.fetchall()]
    return [(row.pop("extra") or {}) | row for row in rows]


def defects_in(cell: str | None) -> tuple[str, ...]:
    """The ids in a `defect_id` cell, each once."""
    return tuple(dict.fromkeys(filter(None, (part.strip() for part in (cell or "").split(";")))))


def is_run_file(name: str) -> bool:
    """Tell whether a table's file is one that we wrote, which holds a single run."""
    return _RUN_FILE.fullmatch(name) is not None


def is_control(run: Row) -> bool:
    return not defects_in(run.get("defect_id"))


def setting_of(run: Row) -> Setting:
    return (run.get("population") or "", run.get("pairing") or "")


def finding_rows(findings: Mapping[str, Mapping[str, Any]]) -> list[Row]:
    return [dict(finding) for finding in findings.values()]


class RunFiles:
    def __init__(self, folder: Path, settings: Settings, run_id: str) -> None:
        self.folder = folder
        self.run_id = run_id
        self.settings = settings
        # The hash keeps ids apart that differ only in case, or in characters that a name can't have.
        words = slug(run_id, 60, underscores=True) or "run"
        self.stem = f"{words}-{hashlib.sha256(run_id.encode()).hexdigest()[:10]}"
        self.screenshots = f"screenshots/{self.stem}"

    def name(self, table: str, detected: bool = False) -> str:
        """Return the run's file of a table. What the signals found has files of its own."""
        return f"{table}/{self.stem}.detected.csv" if detected else f"{table}/{self.stem}.csv"

    def names(self) -> list[str]:
        """List every file that the run can have. Each may point only at those before it."""
        return [
            *map(self.name, ("runs", "sessions", "findings")),
            self.name("findings", detected=True),
            self.name("evidence"),
            self.name("evidence", detected=True),
            *map(self.name, ("events", "scanned")),
        ]

    def has(self, table: str) -> bool:
        return (self.folder / self.name(table)).is_file()

    def rows(self, table: str) -> list[Row]:
        return read_rows(
            self.folder, self.settings, TABLES[table], [self.name(table)] if self.has(table) else []
        )

    def holds(self, table: str, text: str) -> bool:
        """Whether the file already says this, whichever line endings git gave it."""
        path = self.folder / self.name(table)
        return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == text.encode()

    def text(self, table: str, rows: Sequence[Row]) -> str:
        """The rows as CSV: the table's own columns, then any others that aren't empty."""
        known = [column.name for column in TABLES[table].columns]
        names = known + sorted({name for row in rows for name, value in row.items() if value} - set(known))
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(header_of(self.settings, table, names))
        writer.writerows([self.run_id, *(_spelled(row.get(name)) for name in names[1:])] for row in rows)
        return text.getvalue()

    def check_run(self, run: Row) -> None:
        """Raises if the study would refuse this row."""
        with tempfile.TemporaryDirectory(prefix="reviewer-") as name:
            write_atomically(Path(name, self.name("runs")), self.text("runs", [run]))
            read_rows(Path(name), self.settings, TABLES["runs"], [self.name("runs")])

    def write(self, run: Row | None, tables: Mapping[str, str | None]) -> None:
        """Without `run`, its row is in the user's own table. A table that is None has its file removed."""
        if run is not None:
            self._write("runs", self.text("runs", [run | {"status": "failed", "failure": UNFINISHED}]))
        for table in reversed(RESULT_TABLES):
            if table in tables and tables[table] is None:
                (self.folder / self.name(table)).unlink(missing_ok=True)
        for table in RESULT_TABLES:
            if (text := tables.get(table)) is not None:
                self._write(table, text)
        if run is not None:
            self._write("runs", self.text("runs", [run]))

    def _write(self, table: str, text: str) -> None:
        write_atomically(self.folder / self.name(table), text)


def header_of(settings: Settings, table: str, names: list[str]) -> list[str]:
    """Return our own column names, unless the study's [columns] would read one of them as another."""
    mapping = settings.columns.get(table, {})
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


def _spelled(value: object) -> str:
    """Times are in UTC, whether or not they say so."""
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value).replace("\r\n", "\n").replace("\r", "\n")

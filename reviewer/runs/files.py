"""The files that hold a run which we added: one in each table's folder, beside the user's own."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb

from reviewer.common.bounded import read_bytes
from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.files import list_files
from reviewer.common.limits import MEGABYTE
from reviewer.common.words import slug
from reviewer.runs.tables import Cells
from reviewer.store.load import load_table
from reviewer.study.folder import table_files
from reviewer.study.schema import RESULT_TABLES, TABLES, Table
from reviewer.study.settings import Settings

# What a run shares with its controls: its population and pairing.
Setting = tuple[str, str]
# An id that every encoding and form of text spells alike.
_PLAIN_ID = re.compile(r"[\w .:-]+", re.ASCII)
_FEW_RUNS = 20
_MOST_BYTES_SEARCHED = 50 * MEGABYTE


def read_rows(
    folder: Path, settings: Settings, table: Table, files: Sequence[str], run_ids: Sequence[str] = ()
) -> list[dict[str, Any]]:
    """Read the rows of some files, other columns included. It works where the whole study doesn't open."""
    if 0 < len(run_ids) <= _FEW_RUNS and all(map(_PLAIN_ID.fullmatch, run_ids)):
        files = [name for name in files if _may_name(folder, name, run_ids)]
    if not files:
        return []
    with connect() as connection:
        load_table(connection, table, folder, files, settings, is_whole=False)
        relation = connection.table(f"raw_{table.name}")
        if run_ids:
            wanted = map(duckdb.ConstantExpression, run_ids)
            relation = relation.filter(duckdb.ColumnExpression("run_id").isin(*wanted))
        return rows_of(relation)


def read_defects(folder: Path, settings: Settings) -> list[dict[str, Any]]:
    return read_rows(folder, settings, TABLES["defects"], table_files(folder)["defects"])


def _may_name(folder: Path, name: str, run_ids: Sequence[str]) -> bool:
    """Tell whether a file may have rows of these runs. A search costs far less than reading its rows."""
    if not name.lower().endswith((".csv", ".tsv", ".json", ".jsonl")):
        return True
    try:
        # The ids are ASCII, so dropping the zero bytes reads UTF-16 too.
        content = read_bytes(folder / name, name, _MOST_BYTES_SEARCHED).replace(b"\0", b"")
    except ReviewerError:
        return True
    present = [id.encode() for id in run_ids if id.encode() in content]
    return any(re.search(rb"(?<![\w-])%b(?![\w-])" % re.escape(id), content) for id in present)


def rows_of(table: duckdb.DuckDBPyRelation) -> list[dict[str, Any]]:
    """Return a loaded table's rows, with its extra columns beside its own."""
    names = table.columns
    rows = [dict(zip(names, values, strict=True)) for values in table.fetchall()]
    return [(row.pop("extra") or {}) | row for row in rows]


def defects_in(cell: str | None) -> tuple[str, ...]:
    """Return the ids in a `defect_id` cell, each once."""
    return tuple(dict.fromkeys(filter(None, (part.strip() for part in (cell or "").split(";")))))


def is_control(run: Cells) -> bool:
    return not defects_in(run.get("defect_id"))


def setting_of(run: Cells) -> Setting:
    return (run.get("population") or "", run.get("pairing") or "")


class RunFiles:
    """The names of one run's files."""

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
        """List every file of a table that the run can have."""
        return [*(self.name(table) for table in RESULT_TABLES), *self.detected_names()]

    def detected_names(self) -> list[str]:
        return [self.name(table, detected=True) for table in ("findings", "evidence")]

    def pictures(self) -> list[str]:
        """List the screenshots that the study has of the run."""
        return list_files(self.folder, self.screenshots, "")

"""Which columns a seal, or a manifest's hash of a run, covers.

Each stored record says what it covers, and is checked under that alone. So a column that is added to the
schema is in every new seal, and never breaks an old one.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from reviewer.common.formats import FormatTooNew
from reviewer.common.sql_quoting import identifier, literal
from reviewer.common.text import quoted
from reviewer.freeze.documents import refusal
from reviewer.study.schema import RESULT_TABLES, TABLES, Column


class Cover(NamedTuple):
    """The columns of each table, in the order in which they are hashed, and whether pictures count too."""

    tables: tuple[tuple[str, tuple[Column, ...]], ...]
    pictures: bool

    @property
    def size(self) -> int:
        return sum(len(columns) for _, columns in self.tables)

    def columns(self, table: str) -> tuple[Column, ...]:
        return dict(self.tables).get(table, ())

    def as_json(self) -> dict[str, str]:
        return {table: " ".join(column.name for column in columns) for table, columns in self.tables}


def _sealed_columns(table: str) -> tuple[Column, ...]:
    # These ids say which run, finding or event log a row is in, and a finding may be renumbered.
    ids = ("run_id", "finding_id", "session_id") if table == "events" else ("run_id", "finding_id")
    return tuple(column for column in TABLES[table].columns if column.sealed and column.name not in ids)


def _cover_of(names: Mapping[str, str], pictures: bool) -> Cover:
    """Raises KeyError with a table or column that isn't in the schema."""
    tables = []
    for table, listed in names.items():
        known = {column.name: column for column in TABLES[table].columns}
        tables.append((table, tuple(known[name] for name in listed.split())))
    return Cover(tuple(tables), pictures)


WHOLE = Cover(tuple((table, _sealed_columns(table)) for table in RESULT_TABLES), pictures=True)


@cache
def earlier_cover(seal_format: int) -> Cover:
    """Return what a seal of format 1 or 2 covers. Those don't say."""
    from reviewer.store import format1

    return _cover_of(format1.SEAL_COVERS[seal_format], pictures=False)


def cover_in(name: str, listed: Mapping[str, str]) -> Cover:
    """Read what `as_json` wrote into the file of this name."""
    try:
        cover = _cover_of(listed, pictures=True)
    except KeyError as error:
        fault = f"it covers {quoted(error.args[0])}, which this version doesn't know. Upgrade reviewer."
        raise FormatTooNew(f"{name}: {fault}") from None
    is_sound = all(
        table in RESULT_TABLES and len(set(columns)) == len(columns) > 0 for table, columns in cover.tables
    )
    if not (is_sound and all(map(cover.columns, ("runs", "findings", "evidence")))):
        raise refusal(f"{name}, covers", "it must list columns of the runs and of their results, each once")
    return cover


def left_out(tables: DuckDBPyConnection, cover: Cover) -> dict[str, set[str]]:
    """Name, for each run that has any, the things which the cover leaves out."""
    rows_with = {} if cover.pictures else {"pictures": "raw_events WHERE screenshot IS NOT NULL"}
    for table, columns in WHOLE.tables:
        filled = [
            f"{identifier(column.name)} IS DISTINCT FROM {literal(column.default)}"
            for column in columns
            if column not in cover.columns(table)
        ]
        if filled:
            name = f"columns of {table}" if cover.columns(table) else table
            rows_with[name] = f"raw_{table} WHERE {' OR '.join(filled)}"
    names = defaultdict(set)
    for name, rows in rows_with.items():
        for (run_id,) in tables.execute(f"SELECT DISTINCT run_id FROM {rows}").fetchall():
            names[run_id].add(name)
    return names

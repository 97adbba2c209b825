"""Starts a build from a copy of an earlier cache, keeping the tables whose files are as they were."""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from reviewer.common.connection import connect
from reviewer.common.sql_quoting import identifier, literal
from reviewer.common.version import __version__
from reviewer.store import format1
from reviewer.store.inputs import Inputs
from reviewer.store.sql import model_sources
from reviewer.study.schema import TABLES

# Events are ordered by their seq. In every other table a row's position counts, so new files must come last.
_IN_ANY_ORDER = ("events",)
_LARGE_TABLES = ("findings", "evidence", "events")
# Costly models in which a run's rows depend on no other run, so that new runs only add rows.
PER_RUN_MODELS = ("arrivals", "evidence", "pointers")


class ReusableTables(NamedTuple):
    """What an earlier cache spares a build."""

    to_add: Mapping[str, list[str]] = {}  # for each table that can stay, the files that it lacks
    only_grew: bool = False  # every table stays, and is scored as it was


def _provenance(inputs: Inputs) -> dict[str, list[str]]:
    """For each table: how it was read, then each file that it was read from. And how they were scored."""
    scoring = hashlib.sha256(ascii((model_sources(), inputs.settings)).encode()).hexdigest()
    reading = (__version__, duckdb.__version__, inputs.settings.format, inputs.settings.encoding)
    return {"scoring": [scoring]} | {
        table: [
            ascii((*reading, TABLES[table], inputs.settings.columns.get(table))),
            *(ascii((name, inputs.signatures[name])) for name in names),
        ]
        for table, names in inputs.files.items()
    }


def record_provenance(connection: duckdb.DuckDBPyConnection, inputs: Inputs) -> None:
    recorded = literal(json.dumps(_provenance(inputs)))
    connection.execute(f"CREATE TABLE provenance AS SELECT {recorded} AS recorded")


def start_from(earlier: Sequence[Path], inputs: Inputs, database: Path) -> ReusableTables | None:
    """Copy the first cache that is worth it to `database`."""
    for path in earlier:
        with suppress(duckdb.Error, FileNotFoundError), connect() as connection:
            head = attach_earlier(connection, path, inputs)
            if any(len(files) < len(inputs.files[table]) for table, files in head.to_add.items()):
                shutil.copyfile(path, database)
                return head
    return None


def attach_earlier(connection: duckdb.DuckDBPyConnection, path: Path, inputs: Inputs) -> ReusableTables:
    """Attach a cache as `earlier`. Say which of its tables can be kept, and which files each one lacks."""
    connection.execute(f"ATTACH OR REPLACE {literal(str(path))} AS earlier (READ_ONLY)")
    [(text,)] = connection.execute("SELECT recorded FROM earlier.provenance").fetchall()
    recorded, provenance = json.loads(text), _provenance(inputs)
    to_add = {}
    for table, names in inputs.files.items():
        if format1.depends_on_other_tables(inputs.settings, names):
            continue
        before, now = set(recorded.get(table, ())), provenance[table]
        in_order = table in _IN_ANY_ORDER or before == set(now[: len(before)])
        if before and before <= set(now) and in_order:
            to_add[table] = [name for name, entry in zip(names, now[1:], strict=True) if entry not in before]
    return ReusableTables(
        to_add, to_add.keys() == inputs.files.keys() and recorded["scoring"] == provenance["scoring"]
    )


def drop_all_but(connection: duckdb.DuckDBPyConnection, tables: Collection[str]) -> None:
    objects = connection.execute(
        "SELECT 'VIEW', view_name FROM duckdb_views() WHERE NOT internal"
        " UNION SELECT 'TABLE', table_name FROM duckdb_tables()"
        " UNION SELECT if(function_type = 'macro', 'MACRO', 'MACRO TABLE'), function_name"
        " FROM duckdb_functions() WHERE NOT internal"
    ).fetchall()
    drops = (f"DROP {kind} {identifier(name)};" for kind, name in objects if name not in tables)
    connection.execute("".join(drops))


class Growth:
    """Tells the rows that a table had when this was made from those added since."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._database = identifier(self._value("SELECT current_database()"))
        self._counts = {
            table: self._value(f"SELECT count(*) FROM raw_{table}")
            for table in ("runs", "sessions", *_LARGE_TABLES)
        }

    def _value(self, sql: str) -> Any:
        return self._connection.execute(sql).fetchall()[0][0]

    def _added(self, table: str) -> str:
        return f"(SELECT rowid, * FROM {self._database}.raw_{table} WHERE rowid >= {self._counts[table]})"

    def is_only_new_runs(self) -> bool:
        """Whether the earlier runs are just as they were. A first sessions table changes them all."""
        if self._counts["sessions"] == 0 and self._value("SELECT count(*) FROM raw_sessions"):
            return False
        touched = " UNION ".join(f"SELECT run_id FROM {self._added(table)}" for table in self._counts)
        return not self._value(
            f"SELECT count(*) FROM raw_runs WHERE rowid < {self._counts['runs']} AND run_id IN ({touched})"
        )

    @contextmanager
    def only_new_rows(self) -> Iterator[None]:
        """Within this, the large tables seem to hold only their new rows."""
        for table in _LARGE_TABLES:
            self._connection.execute(f"CREATE TEMP VIEW raw_{table} AS {self._added(table)}")
        yield
        self._connection.execute("".join(f"DROP VIEW temp.raw_{table};" for table in _LARGE_TABLES))

    def run_model(self, name: str, sql: str) -> None:
        if name not in PER_RUN_MODELS:
            self._connection.execute(sql)
            return
        with self.only_new_rows():
            self._connection.execute(sql.replace(f"CREATE TABLE {name} AS", f"INSERT INTO {name}"))

"""Runs the rules of queries/signals/ over sessions and events.

The rules see no defects and no runs, so they can't tell a seeded run from a control.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from reviewer.common.connection import connect
from reviewer.common.sql_quoting import literal
from reviewer.store.load import Loader, load_table
from reviewer.store.scoring import store_settings
from reviewer.store.sql import model_sources
from reviewer.store.store import Row
from reviewer.study.detections import SIGNAL_TYPES, limits_of
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings

READ_TABLES = ("sessions", "events")
_FINDING_COLUMNS = "finding_id, type, page, element, summary, affected, certainty, spellings"
FINDING_ORDER = "type, page, element"
EVIDENCE_COLUMNS = (
    "finding_id, session_id, page, element, seq, if(certain, 'certain', 'possible') AS certainty"
)
EVIDENCE_ORDER = "finding_id, session_id, seq"


class Signals(NamedTuple):
    """The rows of one run's findings and evidence, without `run_id`."""

    findings: list[Row]
    evidence: list[Row]


def detect(
    sessions: Iterable[Mapping[str, Any]], events: Iterable[Mapping[str, Any]], settings: Settings
) -> Signals:
    """Detect the signals in one run's sessions and events, which need no `run_id` and no study.

    A row may leave out any optional column. `spellings` is a list, or the JSON text of one.
    """
    with empty_tables(settings) as connection:
        _insert(connection, "sessions", sessions)
        _insert(connection, "events", events)
        run_rules(connection, settings)
        return _detected(connection)


def detect_in_files(folder: Path, settings: Settings) -> Signals:
    """Detect the signals in a folder whose sessions and events tables hold one run."""
    files = table_files(folder)
    with empty_tables(settings) as connection:
        for table in READ_TABLES:
            if files[table]:
                load_table(connection, TABLES[table], folder, files[table], settings)
        run_rules(connection, settings)
        return _detected(connection)


@contextmanager
def empty_tables(settings: Settings) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a database in which each table of a study is there, as `raw_NAME`, and has no rows."""
    with connect() as connection:
        for table in TABLES.values():
            Loader(connection, table, Path(), Settings()).create([])
        yield connection


def run_rules(connection: duckdb.DuckDBPyConnection, settings: Settings) -> None:
    """Create the tables `findings` and `evidence` from `raw_sessions` and `raw_events`."""
    store_settings(connection, settings)
    scoring, shared, rules = model_sources(), model_sources("signals/shared"), model_sources("signals")
    for name, limit in limits_of(settings).items():
        connection.execute(f"SET VARIABLE {name} = {limit}")
    connection.execute("CREATE TABLE ignored (type VARCHAR, name VARCHAR)")
    for signal_type, signal in settings.signals.items():
        for name in signal.ignore:
            connection.execute(f"INSERT INTO ignored VALUES ({literal(signal_type)}, {literal(name)})")
    for sql in (scoring["macros"], shared["usable_events"], shared["steps"]):
        connection.execute(sql)
    if not connection.execute(shared["in_order"]).fetchall()[0][0]:
        connection.execute("CREATE OR REPLACE TABLE raw_events AS FROM raw_events ORDER BY run_id, session_id, seq")
        connection.execute(shared["steps"])
    # Every page is in some step, and those are far fewer than the events.
    pages = scoring["pages"].replace("FROM raw_events", "FROM stored_steps")
    for sql in (pages, shared["arrivals"], shared["incidents"]):
        connection.execute(sql)
    for signal_type in SIGNAL_TYPES:
        rule = rules[signal_type].rstrip().removesuffix(";")
        connection.execute(f"INSERT INTO incidents BY NAME SELECT '{signal_type}' AS type, * FROM ({rule})")
    connection.execute(shared["evidence"])
    connection.execute(shared["findings"])


def _insert(connection: duckdb.DuckDBPyConnection, table: str, rows: Iterable[Mapping[str, Any]]) -> None:
    """Add rows to a raw table. They travel as one JSON text, which is far quicker than a row at a time."""
    columns = [column for column in TABLES[table].columns if column.name != "run_id"]
    records = [
        {column.name: _cell(row.get(column.name), column.default) for column in columns} for row in rows
    ]
    shape = json.dumps([{column.name: "VARCHAR" for column in columns}])
    connection.execute(
        f"INSERT INTO raw_{table} BY NAME "
        f"SELECT '' AS run_id, unnest(from_json($rows, '{shape}'), recursive := true)",
        {"rows": json.dumps(records, default=str, ensure_ascii=False).encode(errors="replace").decode()},
    )


def _cell(value: Any, default: Any) -> Any:
    if isinstance(value, list | tuple):
        return json.dumps(value, ensure_ascii=False) if value else None
    return default if value is None or value == "" else value


def _detected(connection: duckdb.DuckDBPyConnection) -> Signals:
    def rows(sql: str) -> list[Row]:
        result = connection.sql(sql)
        names = result.columns
        return [dict(zip(names, values, strict=True)) for values in result.fetchall()]

    return Signals(
        rows(f"SELECT {_FINDING_COLUMNS} FROM findings ORDER BY {FINDING_ORDER}"),
        rows(f"SELECT {EVIDENCE_COLUMNS} FROM evidence ORDER BY {EVIDENCE_ORDER}"),
    )

"""Runs the rules of queries/signals/ over sessions and events.

The rules see no defects and no runs, so they can't tell a seeded run from a control.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from reviewer.common.cache_folder import cache_places
from reviewer.common.connection import connect
from reviewer.common.job import Job
from reviewer.common.sql_quoting import literal
from reviewer.runs.draft import scratch_draft
from reviewer.runs.tables import Cells, Detected, RecordedSession
from reviewer.store.incremental import attach_earlier
from reviewer.store.inputs import read_inputs
from reviewer.store.load import load_table
from reviewer.store.raw_table import RawTable
from reviewer.store.scoring import store_settings
from reviewer.store.sql import model_sources
from reviewer.study.detections import SIGNAL_TYPES, limits_of
from reviewer.study.folder import is_study, table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings
from reviewer.tables.source import Source

# Ten million events about fit in this. More go to disk, and the process stays under 2 GB.
_MEMORY_LIMIT = "1700MB"
_FINDINGS = "FROM findings ORDER BY run_id, type, page, element, finding_id"
_EVIDENCE = """
SELECT run_id, finding_id, session_id, page, element, seq, if(certain, 'certain', 'possible') AS certainty
FROM evidence ORDER BY run_id, finding_id, session_id, seq"""


class Coverage(NamedTuple):
    """How many of a run's events are clicks, and how many cells of `changed` and `state` are filled."""

    clicks: int
    effects: int


class StudySignals(NamedTuple):
    """What was found in each run that has events, and the notices from reading them."""

    signals: dict[str, Detected]
    coverage: dict[str, Coverage]
    notices: list[str]


def detect(sessions: Iterable[Cells], events: Iterable[Cells], settings: Settings) -> Detected:
    """Detect the signals in one run's sessions and events, which need no `run_id` and no study."""
    with scratch_draft() as draft:
        draft.write_sessions([*map(RecordedSession, sessions), RecordedSession(None, events)])
        return detect_in(draft.folder, settings)


def detect_in(folder: Path, settings: Settings) -> Detected:
    """Detect the signals in a folder whose sessions and events tables hold one run."""
    return next(iter(detect_in_study(folder, settings, (), Job()).signals.values()), Detected([]))


def detect_in_study(folder: Path, settings: Settings, run_ids: Sequence[str], job: Job) -> StudySignals:
    """Detect the signals in some runs, or in all if none is named. Only sessions and events are read."""
    with connect(memory_limit=_MEMORY_LIMIT) as connection, job.watching(connection):
        for table in TABLES.values():
            RawTable(connection, table).create()
        if is_study(folder) and attach_cached_events(connection, folder):
            events, notices = "earlier.raw_events", []
            connection.execute("INSERT INTO raw_sessions FROM earlier.raw_sessions")
        else:
            events, notices = "loaded_events", _load(connection, folder, settings, job)
        # The rules read `raw_events`, which becomes a view of the chosen runs.
        chosen = f"run_id IN ({', '.join(map(literal, run_ids))})" if run_ids else "true"
        connection.execute("ALTER TABLE raw_events RENAME TO loaded_events")
        connection.execute(f"CREATE VIEW raw_events AS FROM {events} WHERE {chosen}")
        job.step("Detecting", 0.7)
        counts = connection.execute(model_sources("signals/shared")["coverage"]).fetchall()
        signals = _run_rules(connection, settings)
    return StudySignals(signals, {run_id: Coverage(*rest) for run_id, *rest in counts}, notices)


def attach_cached_events(connection: duckdb.DuckDBPyConnection, folder: Path) -> bool:
    """Attach a cache that has the sessions and events as they are now, which is quicker than the files."""
    inputs = read_inputs(folder)
    for path in (path for place in cache_places(folder) for path in place.glob("store-*.duckdb")):
        with suppress(duckdb.Error):
            lacking = attach_earlier(connection, path, inputs).to_add
            if lacking.get("sessions") == lacking.get("events") == []:
                return True
    return False


def _load(connection: duckdb.DuckDBPyConnection, folder: Path, settings: Settings, job: Job) -> list[str]:
    """Read a folder's sessions and events into their raw tables, and return the notices from reading them."""

    def announce(sources: Sequence[Source], share: float) -> None:
        job.step(f"Reading {sources[0].name}", 0.7 * share)

    files, notices = table_files(folder), []
    for table in (TABLES["sessions"], TABLES["events"]):
        notices += load_table(connection, table, folder, files[table.name], settings, announce, False)
    return notices


def _run_rules(connection: duckdb.DuckDBPyConnection, settings: Settings) -> dict[str, Detected]:
    """Return the signals of `raw_sessions` and `raw_events` by run, for the runs that have any."""
    scoring, shared, rules = model_sources(), model_sources("signals/shared"), model_sources("signals")
    _store_thresholds(connection, settings)
    for sql in (scoring["macros"], shared["usable_events"], shared["steps"]):
        connection.execute(sql)
    if not connection.execute(shared["in_order"]).fetchall()[0][0]:
        connection.execute(shared["sorted_events"])
        connection.execute(shared["steps"])
    # Every page is in one of the steps, which are far fewer than the events.
    pages = scoring["pages"].replace("FROM raw_events", "FROM stored_steps")
    for sql in (pages, shared["arrivals"], shared["incidents"]):
        connection.execute(sql)
    for signal_type in SIGNAL_TYPES:
        rule = rules[signal_type].rstrip().removesuffix(";")
        connection.execute(f"INSERT INTO incidents BY NAME SELECT '{signal_type}' AS type, * FROM ({rule})")
    connection.execute("DROP TABLE loaded_events; DROP TABLE IF EXISTS sorted_events")
    connection.execute(shared["evidence"])
    connection.execute(shared["findings"])

    findings, evidence = _by_run(connection.sql(_FINDINGS)), _by_run(connection.sql(_EVIDENCE))
    return {run_id: Detected(rows, evidence[run_id]) for run_id, rows in findings.items()}


def _by_run(result: duckdb.DuckDBPyRelation) -> dict[str, list[dict[str, Any]]]:
    """Sort the rows of a result by its first column, `run_id`, which they lose."""
    rows, names = defaultdict(list), result.columns[1:]
    for run_id, *values in result.fetchall():
        rows[run_id].append(dict(zip(names, values, strict=True)))
    return rows


def _store_thresholds(connection: duckdb.DuckDBPyConnection, settings: Settings) -> None:
    store_settings(connection, settings)
    for name, limit in limits_of(settings).items():
        connection.execute(f"SET VARIABLE {name} = {limit}")
    connection.execute("CREATE TABLE ignored (type VARCHAR, name VARCHAR)")
    if ignored := [(kind, name) for kind, signal in settings.signals.items() for name in signal.ignore]:
        connection.executemany("INSERT INTO ignored VALUES (?, ?)", ignored)

"""A scored study to ask questions of. Safe to use from several threads.

The cache is attached read-only. Whatever changes (calls, filtered lists, scoring under other
settings) goes in a memory database that comes first in the search path.
"""

import itertools
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import duckdb

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.sql_quoting import literal
from reviewer.store.cache import cache_file
from reviewer.store.inputs import Inputs
from reviewer.store.small import tune_if_small
from reviewer.store.sql import lookup, models
from reviewer.study.domain import Defect, Finding, Run, Session
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings

Row = dict[str, Any]
_numbers = itertools.count()
# An app that stays open shouldn't keep its largest query's memory. In a small study this only costs time.
_HAND_MEMORY_BACK = (
    "SET allocator_flush_threshold = '1MB'; SET allocator_bulk_deallocation_flush_threshold = '1MB'"
)


class Store:
    def __init__(
        self, root: duckdb.DuckDBPyConnection, path: Path, settings: Settings, database: str = "memory"
    ) -> None:
        self._root = root
        self.path = path
        self.settings = settings
        self._database = database
        self._per_thread = threading.local()
        self._lock = threading.Lock()
        self._has_calls = False
        self._other_columns: dict[str, dict[str, str]] = {}
        self._unused_tables: list[str] = []

    @classmethod
    def open(cls, inputs: Inputs, job: Job) -> "Store":
        root = connect()
        # Another process may clear the file away between the two steps, or a crash may have damaged it.
        for _ in range(3):
            path = cache_file(inputs, job)
            try:
                root.execute(f"ATTACH OR REPLACE {literal(str(path))} AS store (READ_ONLY)")
                store = cls(root, path, inputs.settings)
                if not tune_if_small(store.cursor):
                    root.execute(_HAND_MEMORY_BACK)
                return store
            except duckdb.Error as error:
                failure = error
                path.unlink(missing_ok=True)
        raise ReviewerError(f"Can't open the cache {path}: {failure}")

    def new_cursor(self) -> duckdb.DuckDBPyConnection:
        with self._lock:
            cursor = self._root.cursor()
        cursor.execute(
            f"SET search_path = '{self._database}.main,store.main'; SET enable_progress_bar = false"
        )
        return cursor

    @property
    def cursor(self) -> duckdb.DuckDBPyConnection:
        """This thread's own cursor."""
        if not hasattr(self._per_thread, "cursor"):
            self._per_thread.cursor = self.new_cursor()
        cursor: duckdb.DuckDBPyConnection = self._per_thread.cursor
        return cursor

    def rows(self, sql: str, parameters: Mapping[str, Any] | Sequence[Any] | None = None) -> list[Row]:
        try:
            result = self.cursor.execute(sql, parameters)
            names = [column[0] for column in result.description]
            return [dict(zip(names, values, strict=True)) for values in result.fetchall()]
        except (duckdb.OutOfMemoryException, duckdb.IOException) as error:
            cause = str(error).partition("\n")[0]
            raise ReviewerError(f"The store can't answer: {cause} Deleting .reviewer/ is safe.") from error

    def json_rows(self, name: str) -> Iterator[list[str]]:
        """A lookup's rows as JSON objects, a batch at a time, so that a million need little memory."""
        result = self.cursor.execute(
            f"SELECT to_json(row)::VARCHAR FROM ({lookup(name).rstrip().rstrip(';')}) AS row"
        )
        while batch := result.fetchmany(10_000):
            yield [text for (text,) in batch]

    def value(self, sql: str, parameters: Mapping[str, Any] | Sequence[Any] | None = None) -> Any:
        """The first cell of the result, or None."""
        rows = self.cursor.execute(sql, parameters).fetchall()
        return rows[0][0] if rows else None

    def query(self, name: str, /, **parameters: Any) -> list[Row]:
        """The rows of the query queries/lookups/NAME.sql."""
        return self.rows(lookup(name), parameters)

    def runs(self) -> list[Run]:
        """List every run, in the order of the runs table."""
        return cast("list[Run]", self.rows("FROM runs ORDER BY run"))

    def defects(self) -> list[Defect]:
        """List every defect, in the order of the defects table."""
        return cast("list[Defect]", self.rows("FROM defects ORDER BY position"))

    def finding(self, run_id: str, finding_id: str) -> Finding | None:
        run = self.run_numbers.get(run_id)
        return cast("Finding | None", self._one("findings", run=run, finding_id=finding_id))

    def run(self, run_id: str) -> Run | None:
        return cast("Run | None", self._one("runs", run_id=run_id))

    def defect(self, defect_id: str) -> Defect | None:
        return cast("Defect | None", self._one("defects", defect_id=defect_id))

    def session(self, run_id: str, session_id: str) -> Session | None:
        return cast("Session | None", self._one("sessions", run_id=run_id, session_id=session_id))

    def _one(self, table: str, **key: str | int | None) -> Row | None:
        condition = " AND ".join(f"{column} = ${column}" for column in key)
        rows = self.rows(f"FROM {table} WHERE {condition}", key)
        return rows[0] if rows else None

    @cached_property
    def run_numbers(self) -> dict[str, int]:
        """Each run id's `run`, the number that tables are stored and searched by."""
        return dict(self.cursor.execute(lookup("run_numbers")).fetchall())

    def other_columns(self, table: str) -> dict[str, str]:
        """SQL for the user's own columns in a table, and for the details that some row has, by title."""
        if table not in self._other_columns:
            details = TABLES[table].details
            columns = {name: name for name in details if self.value(f"SELECT count({name}) FROM {table}")}
            own = f"SELECT DISTINCT unnest(map_keys(extra)) FROM {table} WHERE extra IS NOT NULL"
            for (title,) in self.cursor.execute(own).fetchall():
                columns.setdefault(title, f"extra[{literal(title)}]")
            self._other_columns[table] = dict(sorted(columns.items()))
        return self._other_columns[table]

    def scratch_table(self, owner: object, query: str) -> str:
        """The name of a new table in memory, which lasts as long as its owner."""
        with self._lock:
            # Dropped here and not by the finalizer, which may run in the middle of another query.
            unused = [self._unused_tables.pop() for _ in range(len(self._unused_tables))]
        name = f"scratch_{next(_numbers)}"
        weakref.finalize(owner, self._unused_tables.append, name)
        self.cursor.execute(
            "".join(f"DROP TABLE IF EXISTS {old};" for old in unused) + f"CREATE TABLE {name} AS {query}"
        )
        return name

    def prepare_calls(self) -> None:
        """Create the empty `calls` table, and the views of queries/ruled/ over it."""
        cursor = self.cursor
        with self._lock:
            if not self._has_calls:
                cursor.execute("\n".join(models("ruled").values()))
                self._has_calls = True

    @contextmanager
    def rescored(
        self,
        settings: Settings,
        job: Job | None = None,
        defects: tuple[Path, Sequence[str]] | None = None,
        prepare: Callable[[duckdb.DuckDBPyConnection], None] | None = None,
    ) -> Iterator["Store"]:
        """Score the same results under other settings, and perhaps other defects (a folder, and files in it).

        `prepare` may first create raw_ tables that stand in for the study's own.
        """
        from reviewer.store.load import load_table
        from reviewer.store.scoring import score

        job = job or Job()
        database = f"trial_{next(_numbers)}"
        self.cursor.execute(f"ATTACH ':memory:' AS {database}")
        try:
            trial = Store(self.new_cursor(), self.path, settings, database)
            with job.watching(trial.cursor):
                if defects:
                    load_table(trial.cursor, TABLES["defects"], *defects, settings)
                if prepare:
                    prepare(trial.cursor)
                score(trial.cursor, settings, job, with_notices=False)
            yield trial
        finally:
            self.cursor.execute(f"DETACH {database}")

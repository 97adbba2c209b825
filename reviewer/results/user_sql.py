"""Users' own SQL, over the views of queries/public/.

It runs on a connection of its own, which can reach no file but the cache and whose settings are
locked, inside a read-only transaction that is always rolled back.
"""

import json
import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from reviewer.common.bounded import read_text
from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.job import Job
from reviewer.common.sql_quoting import literal
from reviewer.common.text import printable
from reviewer.store.cache import cache_file
from reviewer.store.sql import lookup, model_sources, models
from reviewer.workspace import Workspace

VIEWS = {name: sql.partition("\n")[0].removeprefix("-- ") for name, sql in model_sources("public").items()}

_READING = {"SELECT", "WITH", "FROM", "VALUES", "DESCRIBE", "SHOW", "SUMMARIZE", "PIVOT", "UNPIVOT"}
_READ_ONLY = "SQL here only reads: start with SELECT, WITH, FROM, DESCRIBE, SUMMARIZE, PIVOT or EXPLAIN."
_WORD = re.compile(rb"\w+|[(]")
_NUMBERS = {"tinyint", "smallint", "integer", "bigint", "hugeint"}
_NATIVE = {"boolean", "varchar", "double", *_NUMBERS, *(f"u{name}" for name in _NUMBERS)}
_NESTED = {"list", "array", "struct", "map"}
_LARGEST_QUERY_FILE = 1_000_000


class Result(NamedTuple):
    """Cells are what JSON can hold. Times, NaN and other such values are text, as DuckDB writes them."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool


class UserSql:
    """Queries take turns, from any thread, and each sees the rulings as they are then."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._connection: duckdb.DuckDBPyConnection | None = None
        self._record_version = -1

    def run(self, sql: str, job: Job | None = None, limit: int | None = None) -> Result:
        with self.relation(sql, job) as relation:
            kinds = [column.id for column in relation.types]
            plain = relation.project(
                ", ".join(_as_plain(number, kind) for number, kind in enumerate(kinds, 1))
            )
            rows = (plain if limit is None else plain.limit(limit + 1)).fetchall()
            columns = relation.columns
        cleaned = [tuple(map(_cleaned, row, kinds)) for row in rows[:limit]]
        return Result(columns, cleaned, len(rows) > len(cleaned))

    @contextmanager
    def relation(self, sql: str, job: Job | None = None) -> Iterator[duckdb.DuckDBPyRelation]:
        """The query's result, to be fetched before leaving. A name that comes again gets a number: a, a_1."""
        job = job or Job()
        with self._lock:
            connection = self._ready(job)
            connection.execute("BEGIN TRANSACTION READ ONLY")
            try:
                with job.watching(connection):
                    relation = connection.sql(_checked(connection, sql))
                    if relation is None:
                        raise ReviewerError(_READ_ONLY)
                    yield relation.project("*")
            except duckdb.Error as error:
                raise ReviewerError(_explained(error)) from error
            finally:
                with suppress(duckdb.Error):
                    connection.execute("ROLLBACK")

    def _ready(self, job: Job) -> duckdb.DuckDBPyConnection:
        first_use = self._connection is None
        connection = self._connection or self._locked_connection(job)
        version = self._workspace.record.version
        if version != self._record_version:
            self._copy_record(connection)
        if first_use:
            connection.execute("\n".join(models("public").values()))
        self._connection, self._record_version = connection, version
        return connection

    def _locked_connection(self, job: Job) -> duckdb.DuckDBPyConnection:
        path = self._workspace.store.path
        if not path.is_file():
            if self._workspace.is_outdated():
                raise ReviewerError("The study's files have changed since it was opened. Open it again.")
            path = cache_file(self._workspace.inputs, job)
        connection = connect()
        connection.execute(
            f"ATTACH {literal(str(path))} AS store (READ_ONLY); CREATE SCHEMA record; SET TimeZone = 'UTC';"
            " SET python_enable_replacements = false; SET allow_persistent_secrets = false;"
            " SET enable_external_access = false; SET lock_configuration = true"
        )
        return connection

    def _copy_record(self, connection: duckdb.DuckDBPyConnection) -> None:
        record = self._workspace.record
        (lists,) = record.ruled().query("sql_standing")
        entries = [
            {key: ruling.text(key) or None for key in ("id", "kind", "date", "recorded_at", "author", "call")}
            | {"subjects": record.standing.current_subjects(ruling), "supersedes": ruling.supersedes}
            | {"front_matter": ruling.fields}
            | {"status": record.standing.status(ruling), "why": ruling.why, "file": ruling.path}
            for ruling in record.rulings
        ]
        lists["entries"] = (
            json.dumps(entries, default=str, ensure_ascii=False).encode(errors="replace").decode()
        )
        for statement in connection.extract_statements(lookup("sql_record")):
            connection.execute(statement, {name: lists[name] for name in statement.named_parameters})


def _checked(connection: duckdb.DuckDBPyConnection, sql: str) -> str:
    encoded = sql.encode(errors="replace")
    sql = encoded.decode()
    statements = connection.extract_statements(sql)
    if len(statements) != 1:
        raise ReviewerError(f"Give one query, such as: SELECT * FROM verdicts. This has {len(statements)}.")
    words = [
        word[0].decode().upper()
        for start, kind in duckdb.tokenize(sql)
        if kind != duckdb.token_type.comment and (word := _WORD.match(encoded, start))
    ]
    # EXPLAIN ANALYZE runs what follows it, even a SET. A COPY can sit inside WITH, and DuckDB lets it
    # write where the connection spills.
    verb = next((word for word in words if word not in ("EXPLAIN", "ANALYZE", "(")), None)
    if verb not in _READING or ("(", "COPY") in pairwise(words):
        raise ReviewerError(_READ_ONLY)
    return sql


def _explained(error: duckdb.Error) -> str:
    message = printable(str(error), 2000)
    if isinstance(error, duckdb.PermissionException):
        return "SQL here can't read or write files: it sees only the study's views."
    if isinstance(error, duckdb.TransactionException):
        return _READ_ONLY
    if isinstance(error, duckdb.CatalogException) and "Table with name" in message:
        return f"{message.splitlines()[0]}\nThe views are {', '.join(VIEWS)}."
    return message


def _as_plain(number: int, kind: str) -> str:
    """A column by its position, in a type that reaches Python without other libraries or lost range."""
    if kind in _NATIVE:
        return f"#{number}"
    if kind in _NESTED:
        return f"to_json(#{number})::VARCHAR"
    if kind in ("float", "decimal"):
        return f"#{number}::VARCHAR::DOUBLE"
    return f"#{number}::VARCHAR"


def _cleaned(value: Any, kind: str) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return json.loads(value, parse_constant=str) if value is not None and kind in _NESTED else value


def saved_queries(folder: Path) -> dict[str, Path]:
    """The study's own queries/*.sql by name. A link that leads out of the study isn't one."""
    queries = {}
    with suppress(ReviewerError):
        for path in sorted(safe_path(folder, "queries").glob("[!.]*.[sS][qQ][lL]")):
            with suppress(ReviewerError):
                if safe_path(folder, f"queries/{path.name}").is_file():
                    queries[path.stem] = path
    return queries


def read_query(path: Path) -> str:
    """Read a saved query's text, in whatever encoding an editor gave it."""
    return read_text(path, str(path), _LARGEST_QUERY_FILE, "That is too large for a query.")

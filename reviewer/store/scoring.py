"""Runs the scoring queries over loaded tables, under given settings."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

import duckdb

from reviewer.common.job import Job
from reviewer.common.sql_quoting import literal
from reviewer.store.sql import models
from reviewer.study.settings import Settings


def score(
    connection: duckdb.DuckDBPyConnection,
    settings: Settings,
    job: Job,
    done: float = 0.0,
    run_model: Callable[[str, str], None] | None = None,
    with_notices: bool = True,
) -> None:
    """Create every table and view of queries/scoring/ in the connection's default database.

    `run_model` is given each one's name and SQL, in place of running that as it is.
    """
    store_settings(connection, settings)
    for number, (name, sql) in enumerate(models().items()):
        if name.startswith("notices") and not with_notices:
            continue
        job.step(f"Scoring: {name}", done + (1 - done) * number / len(models()))
        if run_model:
            run_model(name, sql)
        else:
            connection.execute(sql)


def store_settings(connection: duckdb.DuckDBPyConnection, settings: Settings) -> None:
    """Create the small tables through which the queries read study.toml."""
    routes = [unquote(route).rstrip("/") or "/" for route in settings.pages.routes]
    kept_keys = ", ".join(map(literal, settings.pages.keep_query))
    statements = [
        _one_row("criterion", settings.criterion._asdict()),
        _one_row("analysis", settings.analysis._asdict()),
        _table(
            "signals",
            "type VARCHAR, level VARCHAR, streak INTEGER, needs_arrival BOOL",
            [(name, one.level, one.streak, one.needs_arrival) for name, one in settings.signals.items()],
        ),
        _table("ceilings", "defect_id VARCHAR", [(ceiling.defect_id,) for ceiling in settings.ceilings]),
        _table("page_aliases", "alias VARCHAR, page VARCHAR", settings.pages.aliases.items()),
        _table(
            "page_routes",
            "position INTEGER, route VARCHAR, pattern VARCHAR, sketch VARCHAR",
            [(at, route, route_pattern(route), _route_sketch(route)) for at, route in enumerate(routes)],
        ),
        f"CREATE TABLE page_settings AS SELECT [{kept_keys}]::VARCHAR[] AS keep_query",
    ]
    connection.execute(";".join(statements))


def _one_row(name: str, values: Mapping[str, Any]) -> str:
    """Only a text setting can be unset."""
    cells = (
        f"{'NULL::VARCHAR' if value is None else literal(value)} AS {key}" for key, value in values.items()
    )
    return f"CREATE TABLE {name} AS SELECT {', '.join(cells)}"


def _table(name: str, columns: str, rows: Iterable[Sequence[Any]]) -> str:
    create = f"CREATE TABLE {name} ({columns})"
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
    return f"{create}; INSERT INTO {name} VALUES {values}" if values else create


def route_pattern(route: str) -> str:
    """Write a route as a regular expression that means the same to DuckDB, Python and JavaScript.

    `:name`, `{name}` and `*` stand for one segment of a path; `**` for any number.
    """

    def segment_pattern(segment: str) -> str:
        if segment == "**":
            return ".+"
        if re.fullmatch(r":\w+|\{\w+\}", segment):
            return "[^/]+"
        return "[^/]+".join(re.sub(r"([\\.+?()|\[\]{}^$])", r"\\\1", part) for part in segment.split("*"))

    return "/".join(map(segment_pattern, route.split("/")))


def _route_sketch(route: str) -> str:
    """A LIKE pattern that fits every path of the route, and few others.

    It keeps the literal text at each end and the longest piece between, since LIKE slows with each %.
    """
    pieces = re.split(r"[*%]+|(?<![^/])(?::\w+|\{\w+\})(?![^/])", route)
    if len(pieces) > 3:
        pieces = [pieces[0], max(pieces[1:-1], key=len), pieces[-1]]
    return "%".join(pieces)

"""Runs the scoring queries over loaded tables, under given settings."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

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
) -> None:
    """Create every table and view of queries/ in the connection's default database.

    `run_model` is given each one's name and SQL, in place of running that as it is.
    """
    _store_settings(connection, settings)
    for number, (name, sql) in enumerate(models().items()):
        job.step(f"Scoring: {name}", done + (1 - done) * number / len(models()))
        if run_model:
            run_model(name, sql)
        else:
            connection.execute(sql)


def _store_settings(connection: duckdb.DuckDBPyConnection, settings: Settings) -> None:
    def create(name: str, columns: str, rows: Iterable[Sequence[Any]]) -> None:
        connection.execute(f"CREATE TABLE {name} ({columns})")
        if values := ", ".join(f"({', '.join(map(literal, row))})" for row in rows):
            connection.execute(f"INSERT INTO {name} VALUES {values}")

    create(
        "criterion",
        "min_support INTEGER, margin INTEGER, min_sessions INTEGER, page_signals BOOL, arrival_required BOOL,"
        " count_possible BOOL",
        [settings.criterion],
    )
    create(
        "analysis",
        "reference_population VARCHAR, populations VARCHAR, bootstrap_seed BIGINT, resamples INTEGER,"
        " independent_sessions BOOL",
        [settings.analysis],
    )
    create(
        "signals",
        "type VARCHAR, level VARCHAR, streak INTEGER, needs_arrival BOOL",
        [(name, one.level, one.streak, one.needs_arrival) for name, one in settings.signals.items()],
    )
    create("ceilings", "defect_id VARCHAR", [(ceiling.defect_id,) for ceiling in settings.ceilings])
    create("page_aliases", "alias VARCHAR, page VARCHAR", settings.pages.aliases.items())
    routes = [route.rstrip("/") or "/" for route in settings.pages.routes]
    create(
        "page_routes",
        "position INTEGER, route VARCHAR, pattern VARCHAR",
        [(position, route, _route_pattern(route)) for position, route in enumerate(routes)],
    )


def _route_pattern(route: str) -> str:
    """`:name`, `{name}` and `*` stand for one segment of a path; `**` for any number."""

    def segment_pattern(segment: str) -> str:
        if segment == "**":
            return ".+"
        if re.fullmatch(r":\w+|\{\w+\}", segment):
            return "[^/]+"
        return "[^/]+".join(re.sub(r"([\\.+?()|\[\]{}^$])", r"\\\1", part) for part in segment.split("*"))

    return "/".join(map(segment_pattern, route.split("/")))

"""Connections to DuckDB that print nothing, fetch nothing, and keep within a fixed amount of memory."""

import os
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import duckdb

from reviewer.common.sql_quoting import literal

# Each thread needs its own share of the memory limit.
_MOST_THREADS = 8

Done = TypeVar("Done")


def connect(
    database: Path | str = ":memory:", memory_limit: str = "1GB", spill: Path | None = None
) -> duckdb.DuckDBPyConnection:
    """What doesn't fit in memory goes to `spill`, by default in the system's temporary folder."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": memory_limit,
        "temp_directory": str(spill or _temporary_folder()),
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    if (os.cpu_count() or 1) > _MOST_THREADS:
        config["threads"] = _MOST_THREADS
    connection = duckdb.connect(str(database), config=config)
    connection.execute("SET enable_progress_bar = false")
    return connection


def _temporary_folder() -> str:
    """On a full disk there is none, and a study that is already built should still open."""
    with suppress(OSError):
        return str(Path(tempfile.gettempdir()) / f"reviewer-{os.urandom(6).hex()}")
    return ""


def interruptibly(work: Callable[[], Done], stop: Callable[[], None], tick: Callable[[], None]) -> Done:
    """Do DuckDB's work on another thread, so that Ctrl+C reaches this one at once on every system.

    Meanwhile this calls `tick`. After any exception here, it calls `stop` until the work has ended.
    """
    from concurrent.futures import ThreadPoolExecutor, wait

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        try:
            while wait([running], timeout=0.1).not_done:
                tick()
        finally:
            while not running.done():
                stop()
                wait([running], timeout=0.05)
    return running.result()


def execute_with_progress(
    connection: duckdb.DuckDBPyConnection, sql: str, report: Callable[[float], None]
) -> None:
    """Run a long statement, reporting the share done from this thread. An exception there interrupts it."""
    connection.execute("SET enable_progress_bar_print = false; SET enable_progress_bar = true")

    def tick() -> None:
        if (percent := connection.query_progress()) > 0:
            report(percent / 100)

    interruptibly(lambda: connection.execute(sql), connection.interrupt, tick)


def exact_path(path: Path) -> str:
    """A file to read, as SQL. DuckDB takes every such path as a pattern, which could match other files."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute())))

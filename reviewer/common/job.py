"""Long work that reports its progress, and that another thread can cancel."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import duckdb

from reviewer.common.errors import ReviewerError


class Cancelled(Exception):
    """The job was stopped on purpose."""


class Job:
    def __init__(self, on_progress: Callable[[str, float], None] | None = None) -> None:
        self._on_progress = on_progress
        self._connections: list[duckdb.DuckDBPyConnection] = []
        # Once a connection is no longer watched it may be running another job's query.
        self._lock = threading.Lock()
        self.cancelled = False

    def step(self, label: str, fraction: float) -> None:
        """Say what starts now and how much of the whole is done. Raises once cancelled."""
        if self.cancelled:
            raise Cancelled
        if self._on_progress:
            self._on_progress(label, fraction)

    @contextmanager
    def watching(self, connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
        """Within this, cancelling also interrupts the connection's running query."""
        self._connections.append(connection)
        try:
            if self.cancelled:
                raise Cancelled
            yield
        except duckdb.Error:
            if self.cancelled:
                raise Cancelled from None
            raise
        finally:
            with self._lock:
                self._connections.remove(connection)

    @contextmanager
    def time_limit(self, seconds: float, what: str) -> Iterator[None]:
        """Cancel the job after `seconds`, with an error that starts with `what`. Nothing else may stop it."""
        timer = threading.Timer(seconds, self.cancel)
        timer.daemon = True
        timer.start()
        try:
            yield
        except Cancelled:
            raise ReviewerError(f"{what} ran past the limit of {seconds:g} seconds.") from None
        finally:
            timer.cancel()

    def cancel(self) -> None:
        self.cancelled = True
        with self._lock:
            for connection in self._connections:
                connection.interrupt()

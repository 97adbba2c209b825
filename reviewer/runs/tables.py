"""A run's tables: the one value that importers, signals, the walker and the harness all end in.

A row is a mapping from column names to plain values: text, numbers, true and false, times, or a list
(stored as JSON). It needs no `run_id`. A column that the table doesn't have is kept as an extra one.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

Cells = Mapping[str, Any]


class RecordedSession(NamedTuple):
    """One session's row and its events, which need no `session_id` of their own.

    An event's `screenshot` may be the picture itself, as bytes or as the Path of a file to copy.
    Without a `session` row, only the events are written, and each names its own session.
    """

    session: Cells | None
    events: Iterable[Cells] = ()


class Detected(NamedTuple):
    """What the signals found in one run. The finding ids only join the evidence, and are given anew."""

    findings: Sequence[Cells]
    evidence: Sequence[Cells] = ()


@dataclass
class RunTables:
    """Everything that one run holds.

    `sessions` is read once, as a stream, and before anything else. A finding with a `finding_id` keeps
    it, and the others are numbered. `detect` is called once the sessions are written, with a folder that
    holds only this run's `sessions/` and `events/` files.
    """

    sessions: Iterable[RecordedSession] = ()
    findings: Sequence[Cells] = ()
    evidence: Sequence[Cells] = ()
    scanned: Sequence[Cells] = ()
    tested: Sequence[Cells] = ()
    detect: Callable[[Path], Detected] | None = None

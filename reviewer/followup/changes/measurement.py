"""A log once it has been read and judged: small enough to keep, and all that is needed to show it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from reviewer.followup.attribution.log import Log
from reviewer.followup.attribution.result import LEVEL, Attribution
from reviewer.followup.attribution.verdict import attribute
from reviewer.followup.changes.drift import largest_drift
from reviewer.followup.changes.logs import read_log
from reviewer.followup.changes.source import LogSource
from reviewer.followup.changes.states import Versions

_POINTS = 600
_RATE_POINTS = 60


@dataclass(frozen=True)
class Measurement:
    """`points` is a sample of the log for the plot; for a rate, each is the mean of a stretch of rows.

    `drift` is the largest ratio between two stretches of time with the same state, in a log of few blocks.
    """

    found: Attribution
    rows: int
    points: Log
    label: str
    threshold: float
    drift: float | None = None

    def as_json(self) -> dict[str, Any]:
        found, centre = self.found, "rate" if self.points.is_rate else "median"
        return {
            "verdict": found.verdict,
            "ratio": found.ratio,
            "interval": found.interval and list(found.interval),
            "level": LEVEL,
            "design": found.design,
            "controls_drift": found.controls_drift,
            "rows": self.rows,
            "blocks": [
                {
                    "state": "on" if block.on else "off",
                    "start": moment(block.start).isoformat(),
                    "end": moment(block.end).isoformat(),
                    "rows": block.rows,
                    centre: block.centre,
                }
                for block in found.blocks
            ],
            "confounders": [confounder._asdict() for confounder in found.confounders],
            "needed": found.need and found.need.text,
            "needed_seconds": found.need and found.need.seconds,
            "notes": list(found.notes),
        }


def measure(
    source: LogSource, versions: Versions, threshold: float, changes: Mapping[str, float] | None = None
) -> Measurement:
    log, notes = read_log(source, versions)
    # The matrices are small: more threads only wait on each other, and for long on a busy machine.
    with threadpool_limits(1, "blas"):
        found = attribute(log, threshold, changes)
    found = replace(found, notes=(*notes, *found.notes))
    drift = None if found.controls_drift else largest_drift(log)
    return Measurement(found, len(log), points_of(log), label_of(source), threshold, drift)


def label_of(source: LogSource) -> str:
    if not source.is_rate:
        return source.value or ""
    counted = source.value if source.event is None else f"{source.value} = {source.event}"
    return f"{counted or 'events'} per row"


def points_of(log: Log) -> Log:
    order = np.argsort(log.times, kind="stable")
    if not log.is_rate or not len(log):
        if len(log) > _POINTS:
            order = order[np.sort(np.random.default_rng(0).choice(len(log), _POINTS, replace=False))]
        return Log(log.times[order], log.on[order], log.values[order])
    stretch = np.arange(len(log)) * min(_RATE_POINTS, 1 + len(log) // 20) // len(log)
    keys, group, sizes = np.unique(2 * stretch + log.on[order], return_inverse=True, return_counts=True)
    times, values = (np.bincount(group, column[order]) / sizes for column in (log.times, log.values))
    return Log(times, keys % 2 == 1, values, is_rate=True)


def moment(seconds: float) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)

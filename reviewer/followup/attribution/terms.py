"""Everything besides the switch that might explain the measure, each in a few possible shapes.

A shape's `doubt` is the extra evidence that it needs, in units of deviance: more for one that was
searched for, or that the log is too short to have seen repeat.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from reviewer.followup.attribution.design import MIN_BLOCKS, Design
from reviewer.followup.attribution.log import DAY, HOUR, Covariate, Floats, Ints, Log, run_numbers
from reviewer.followup.attribution.result import DRIFT, TIME_OF_DAY

SWITCH = "switch"
# A log must be this long to show the same hours twice.
REPEATS_DAILY = 1.4 * DAY
_GLANCE = 5000


@dataclass(frozen=True, eq=False)
class Term:
    """`build` gives its columns for some rows. If it `picks`, only the best of those is used."""

    name: str
    shape: str
    build: Callable[[Ints], Floats]
    doubt: float = 0.0
    picks: bool = False
    column: Covariate | None = None

    def picked(self, index: int) -> "Term":
        def build(rows: Ints) -> Floats:
            parts = np.array_split(rows, 1 + len(rows) // _GLANCE)
            return np.concatenate([self.build(part)[:, [index]] for part in parts])

        return replace(self, build=build, picks=False)


def switch_term(log: Log) -> Term:
    return _of_values(SWITCH, SWITCH, log.on.astype(float))


def candidates(log: Log, design: Design, changes: Mapping[str, float]) -> list[Term]:
    """Within each name, the shapes go from the plainest to the most flexible."""
    terms = [term for column in log.columns for term in _column_terms(log, design, column)]
    terms += [_of_values(name, "step", (log.times >= at).astype(float)) for name, at in changes.items()]
    # Between the two sides of a pair, drift is much the same for every pair, so no fit can measure it.
    if log.span > 0 and design.name != "paired":
        terms += _drift_terms(log, design)
    if np.ptp(log.times % DAY) > 5 * HOUR:
        terms += _daily_terms(log, design)
    return terms


def _of_values(name: str, shape: str, values: Floats, doubt: float = 0.0) -> Term:
    return Term(name, shape, lambda rows: values[rows, None], doubt)


def _steps(name: str, times: Floats, moments: Floats, doubt: float) -> Term:
    return Term(name, "step", lambda rows: (times[rows, None] >= moments).astype(float), doubt, picks=True)


def _curve(name: str, values: Floats, pieces: int, doubt: float) -> Term:
    knots = np.unique(np.quantile(values, np.linspace(0, 1, pieces + 1)))
    return Term(
        name, "curve", lambda rows: np.clip((values[rows, None] - knots[:-1]) / np.diff(knots), 0, 1), doubt
    )


def _drift_terms(log: Log, design: Design) -> Iterator[Term]:
    elapsed = (log.times - log.times[0]) / log.span
    yield _of_values(DRIFT, "trend", elapsed)
    if design.name == "off_on_off":
        yield _steps(DRIFT, log.times, np.array([block.start for block in design.blocks[1:]]), 3)
    yield _steps(DRIFT, log.times, np.unique(np.quantile(log.times, np.linspace(0.04, 0.96, 47))), 11)
    if not design.controls_drift:
        # One hump is also what a daily cycle looks like, and that is the commoner cause.
        doubt = 12 if design.name == "off_on_off" else 7
        yield Term(DRIFT, "curve", lambda rows: elapsed[rows, None] ** np.array([1, 2]), doubt)
        yield _curve(DRIFT, elapsed, 5, 8)


def _daily_terms(log: Log, design: Design) -> Iterator[Term]:
    clock = log.times % DAY / DAY
    doubt = 0.0 if log.span >= REPEATS_DAILY else 4.0
    if doubt and design.baseline_moved:
        doubt += 6

    def waves(count: int) -> Term:
        def build(rows: Ints) -> Floats:
            angles = 2 * np.pi * clock[rows, None] * np.arange(1, count + 1)
            return np.hstack([np.sin(angles), np.cos(angles)])

        return Term(TIME_OF_DAY, "cycle", build, doubt * min(count, 2))

    def windows(shape: str, bounds: Floats, extra: float) -> Term:
        def build(rows: Ints) -> Floats:
            return ((clock[rows, None] >= bounds[:, 0]) & (clock[rows, None] < bounds[:, 1])).astype(float)

        return Term(TIME_OF_DAY, shape, build, doubt + extra, picks=len(bounds) > 1)

    yield waves(1)
    yield windows("schedule", _schedule(clock, log.on - log.on.mean()), 4)
    yield windows("hours", np.array(list(combinations(np.arange(24) / 24, 2))), 10)
    if log.span >= REPEATS_DAILY:
        yield waves(2)
        yield waves(4)


def _schedule(clock: Floats, surplus: Floats) -> Floats:
    """The stretch of the day that best tells on from off, to the minute."""
    minutes = 24 * 60
    running = np.cumsum(np.bincount((clock * minutes).astype(np.intp) + 1, surplus, minutes + 1))
    return np.asarray(np.sort([[running.argmin(), running.argmax()]]) / minutes)


def _column_terms(log: Log, design: Design, column: Covariate) -> Iterator[Term]:
    if _says_nothing_new(log, column):
        return
    name = f"column:{column.name}"
    shapes = _number_terms(name, column) if column.labels is None else _label_terms(name, log, design, column)
    yield from (replace(term, column=column) for term in shapes)


def _number_terms(name: str, column: Covariate) -> Iterator[Term]:
    values = np.where(np.isnan(column.values), np.nanmedian(column.values), column.values)
    low, high = np.quantile(values, [0.002, 0.998])
    if high > low:
        values = np.clip(values, low, high)
        if low > 0:
            yield _of_values(name, "slope", np.log(values / low) / np.log(high / low), 1)
        yield _of_values(name, "slope", (values - low) / (high - low), 1)
        yield _curve(name, values, 6, 1)


def _label_terms(name: str, log: Log, design: Design, column: Covariate) -> Iterator[Term]:
    levels = np.unique(column.values)
    edges = np.flatnonzero(np.diff(column.values)) + 1
    if len(edges) == len(levels) - 1 > 1:
        # Each value has one spell, as versions do, unless it only numbers the blocks.
        switches = np.flatnonzero(np.diff(log.on)) + 1
        if len(switches) > 1 and np.isin(switches, edges).all():
            return
        yield _steps(name, log.times, log.times[edges], 2 * float(np.log(len(edges))) - 2)
        if len(levels) >= MIN_BLOCKS:
            return
    # That something else changed just once, in this window, is itself a reason to suspect it.
    doubt = -3 if len(levels) == 2 and _changes_once(column) and not design.controls_drift else 0
    yield Term(name, "levels", lambda rows: (column.values[rows, None] == levels[1:]).astype(float), doubt)


def _changes_once(column: Covariate) -> bool:
    """Allows for a roll-out, during which the two values mix."""
    later = column.values != column.values[0]
    return bool(later[-later.sum() :].mean() > 0.9)


def _says_nothing_new(log: Log, column: Covariate) -> bool:
    """A constant, a counter, the hour, the measure in other units, or something that only one state has."""
    missing = np.isnan(column.values)
    if column.labels is not None and "" in column.labels:
        missing = column.values == column.labels.index("")
    if (
        missing[log.on].all()
        or missing[~log.on].all()
        or np.nanmin(column.values) == np.nanmax(column.values)
    ):
        return True
    if column.labels is not None:
        return False
    rows = np.flatnonzero(~missing)
    rows = rows[:: 1 + len(rows) // _GLANCE]
    values = column.values[rows]
    if len(np.unique((values - log.times[rows] // HOUR) % 24)) == 1:
        return True
    return any(_agree_in_order(values, other[rows]) for other in (log.times, log.values))


def _agree_in_order(first: Floats, second: Floats) -> bool:
    ranks = [run_numbers(np.sort(values))[np.argsort(np.argsort(values))] for values in (first, second)]
    return all(rank.any() for rank in ranks) and bool(abs(np.corrcoef(ranks[0], ranks[1])[0, 1]) > 0.99)

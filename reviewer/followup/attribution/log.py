"""A log as arrays: when each row happened, the switch's state, the measure, and everything else."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

HOUR = 3600.0
DAY = 24 * HOUR
# No ratio is reported beyond this, or its inverse, so that every figure is finite.
_LARGEST_RATIO = 1e6


@dataclass(frozen=True)
class Covariate:
    """With `labels`, the values are positions in it. Without, they are numbers, NaN where missing."""

    name: str
    values: Floats
    labels: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Log:
    """Times are seconds since 1970. Values are positive, or for a rate, each row's number of events."""

    times: Floats
    on: Flags
    values: Floats
    columns: tuple[Covariate, ...] = ()
    # Rows with one number are the same input; -1 is none.
    pairs: Ints | None = None
    is_rate: bool = False

    def __len__(self) -> int:
        return len(self.times)

    @property
    def span(self) -> float:
        return float(np.ptp(self.times)) if len(self) else 0.0

    @cached_property
    def scaled(self) -> Floats:
        """The measure on a scale where effects add up."""
        return self.values / (self.values.mean() or 1.0) if self.is_rate else np.log(self.values)

    def ratio_of(self, difference: float) -> float:
        """On ÷ off, from on − off in `scaled`."""
        if not self.is_rate:
            return float(np.exp(np.clip(difference, -np.log(_LARGEST_RATIO), np.log(_LARGEST_RATIO))))
        share = float(self.on.mean())
        return bounded_ratio(1 + (1 - share) * difference, 1 - share * difference)

    def centre(self, rows: Flags | Ints | slice) -> float:
        """The rows' median, or their rate."""
        return float(self.values[rows].mean() if self.is_rate else np.median(self.values[rows]))

    def in_time_order(self) -> "Log":
        """The same whatever the file's order. Of rows at one instant, the state before goes first."""
        log = self.taken(np.lexsort((self.values, self.times)))
        instant, is_mixed = log.instants()
        if not is_mixed.any():
            return log
        last_pure = np.maximum.accumulate(np.where(is_mixed, 0, np.arange(len(log))))
        return log.taken(np.lexsort((log.on != log.on[last_pure], instant)))

    def instants(self) -> tuple[Ints, Flags]:
        """For each row in time order: its instant's number, and whether both states occur at it."""
        instant = run_numbers(self.times)
        ons = np.bincount(instant, self.on)
        return instant, ((ons > 0) & (ons < np.bincount(instant)))[instant]

    def taken(self, rows: Ints) -> "Log":
        return replace(
            self,
            times=self.times[rows],
            on=self.on[rows],
            values=self.values[rows],
            columns=tuple(replace(column, values=column.values[rows]) for column in self.columns),
            pairs=None if self.pairs is None else self.pairs[rows],
        )


def run_numbers(values: Floats | Flags | Ints) -> Ints:
    """0 for the first run of equal values, 1 for the next, and so on."""
    numbers = np.zeros(len(values), np.intp)
    np.cumsum(values[1:] != values[:-1], out=numbers[1:])
    return numbers


def bounded_ratio(top: float, bottom: float) -> float:
    least = max(top, bottom) / _LARGEST_RATIO
    return max(top, least) / max(bottom, least) if least > 0 else 1.0

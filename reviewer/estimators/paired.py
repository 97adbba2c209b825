"""Comparing two rates that were measured on the same units.

Each unit gives one difference from -1 to 1. A unit that was tried once gives -1, 0 or 1, and then
the test is McNemar's exact test and the interval is Bonett and Price's.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, lcm, log2, sqrt
from operator import itemgetter
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.estimators.intervals import TAIL, Interval
from reviewer.estimators.power import POWER

Floats = NDArray[np.float64]
LEVEL = 2 * TAIL
# Bounds on the number of sums that the exact test lists, and on its units times those sums.
_MOST_SUMS = 1 << 18
_MOST_WORK = 10**8
_LEAST_STEPS = 60
_NORMAL = NormalDist()


class PairedDifference(NamedTuple):
    """The mean of the units' differences, its 95% interval, and the exact two-sided p."""

    mean: float
    interval: Interval
    p: float


def paired_difference(differences: Floats) -> PairedDifference:
    """Estimate and test the mean of one or more differences."""
    # Rounded, so that differences which cancel give exactly 0.
    mean = round(float(differences.mean()), 14) + 0.0
    p = sign_flip_p(differences)
    low, high = difference_interval(mean, float((differences**2).mean()), len(differences))
    # The interval is approximate, so it may not leave out 0 where the exact test can't.
    if p >= LEVEL:
        low, high = min(low, 0.0), max(high, 0.0)
    return PairedDifference(mean, Interval(low, high), p)


def difference_interval(mean: float, mean_square: float, units: float) -> Interval:
    """Give the normal interval after adding two imagined units, one at -1 and one at 1.

    They stand for the rare unit on which the two sides disagree wholly, and that a small sample lacks.
    """
    padded = units + 2
    centre = mean * units / padded
    variance = (mean_square * units + 2) / padded - centre**2
    reach = _NORMAL.inv_cdf(1 - TAIL) * sqrt(variance / padded)
    return Interval(max(-1.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach)))


def sign_flip_p(differences: Floats) -> float:
    """Find the share of all ways to sign the differences whose sum is at least as far from 0 as theirs."""
    from scipy.special import bdtr

    steps = _in_whole_steps(differences)
    smaller_side = int(min(steps[steps > 0].sum(), -steps[steps < 0].sum()))
    sizes, counts = np.unique(np.abs(steps[steps != 0]), return_counts=True)
    if not len(sizes):
        return 1.0
    *others, (last_size, last_count) = sorted(
        zip(sizes.tolist(), counts.tolist(), strict=True), key=itemgetter(1)
    )
    # chances[s] is the chance that the units which fall on one side add up to s steps.
    chances = np.zeros(smaller_side + 1)
    chances[0] = 1
    for size, count in others:
        chances = _with_units(chances, size, count)
    sums = np.flatnonzero(chances)
    room_left = np.minimum((smaller_side - sums) // last_size, last_count)
    return min(1.0, 2 * float((chances[sums] * bdtr(room_left, last_count, 0.5)).sum()))


def _in_whole_steps(differences: Floats) -> NDArray[np.int64]:
    """Scale the differences by their common denominator, or round them where that would be too large."""
    sizes = np.unique(np.abs(differences)).tolist()
    exact = lcm(*map(_denominator, sizes))
    most_sums = min(_MOST_SUMS, _MOST_WORK // len(differences))
    affordable = max(_LEAST_STEPS, int(most_sums / max(1.0, float(np.abs(differences).sum()))))
    if exact > affordable:
        # A multiple of 60 keeps the ties among halves, thirds, quarters, fifths and sixths.
        exact = affordable - affordable % _LEAST_STEPS
    steps: NDArray[np.int64] = np.rint(differences * exact).astype(np.int64)
    return steps


@lru_cache(maxsize=4096)
def _denominator(size: float) -> int:
    return Fraction(size).limit_denominator(10_000).denominator


def _with_units(chances: Floats, size: int, count: int) -> Floats:
    """Add `count` units, each of which adds `size` to the sum half of the time."""
    for _ in range(count):
        shifted = np.zeros_like(chances)
        shifted[size:] = chances[: max(0, len(chances) - size)]
        chances = (chances + shifted) / 2
    return chances


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for how many there are, by Holm's method. They keep their order."""
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        corrected[index] = highest
    return corrected


def units_needed(differences: Floats, gap: float, level: float) -> int:
    """Estimate how many units like these give an 80% chance of showing a true mean of `gap`.

    This is Connor's formula with a continuity correction.
    """
    mean_size, mean_square = float(np.abs(differences).mean()), float((differences**2).mean())
    # How large a difference is, where there is one.
    step = mean_square / mean_size if mean_size else 1.0
    mean_square = max(mean_square, gap * step, gap**2)
    if_alike = _NORMAL.inv_cdf(1 - level / 2) * sqrt(mean_square)
    as_seen = _NORMAL.inv_cdf(POWER) * sqrt(mean_square - gap**2)
    plain = ((if_alike + as_seen) / gap) ** 2
    corrected = plain / 4 * (1 + sqrt(1 + 4 * step / (plain * gap))) ** 2
    # Even if every unit agrees, p is 2 / 2^units.
    units = max(ceil(corrected), ceil(log2(2 / level)))
    # With small differences, the interval's imagined units are what takes longest to outweigh.
    while difference_interval(gap, mean_square, units).low < as_seen / sqrt(units):
        units = ceil(units * 1.05)
    return units

"""How far raters agree on nominal categories, beyond what chance would give.

A unit is one thing rated: a tuple of the categories that it was given. Units that were rated alike
are counted together, so a resample costs the same for a thousand of them as for a million.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Unit = tuple[str, ...]
_Floats = NDArray[np.float64]
_RESAMPLES_AT_ONCE = 1000


class Estimate(NamedTuple):
    """`value` is None if only one category was used; `interval` also if every resample gives the same."""

    value: float | None
    interval: tuple[float, float] | None


def raw_agreement(units: Iterable[Unit]) -> int:
    """How many units were given only one category."""
    return sum(len(set(unit)) == 1 for unit in units)


def cohens_kappa(units: Iterable[Unit], seed: int, resamples: int) -> Estimate:
    """Each unit is (the first rater's category, the second's)."""
    patterns, weights = _patterns(units)
    first = _category_counts([pattern[:1] for pattern in patterns], patterns)
    second = _category_counts([pattern[1:] for pattern in patterns], patterns)
    differs = 1 - (first * second).sum(axis=1)

    def kappa(samples: _Floats) -> _Floats:
        n = samples.sum(axis=1)
        expected = n**2 - ((samples @ first) * (samples @ second)).sum(axis=1)
        return _beyond_chance(n * (samples @ differs), expected)

    return _bootstrapped(kappa, weights, seed, resamples)


def krippendorffs_alpha(units: Iterable[Unit], seed: int, resamples: int) -> Estimate:
    """A unit may have any number of ratings; one with fewer than two says nothing, and is left out."""
    patterns, weights = _patterns(tuple(sorted(unit)) for unit in units if len(unit) > 1)
    counts = _category_counts(patterns, patterns)
    sizes = counts.sum(axis=1)
    differing_pairs = (sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1)

    def alpha(samples: _Floats) -> _Floats:
        n = samples @ sizes
        expected = n**2 - ((samples @ counts) ** 2).sum(axis=1)
        return _beyond_chance((n - 1) * (samples @ differing_pairs), expected)

    return _bootstrapped(alpha, weights, seed, resamples)


def _patterns(units: Iterable[Unit]) -> tuple[list[Unit], _Floats]:
    counts = Counter(units)
    patterns = sorted(counts)
    return patterns, np.array([counts[pattern] for pattern in patterns], dtype=float)


def _category_counts(rows: list[Unit], patterns: list[Unit]) -> _Floats:
    categories = sorted({category for pattern in patterns for category in pattern})
    counts = [[row.count(category) for category in categories] for row in rows]
    return np.array(counts, dtype=float).reshape(len(rows), len(categories))


def _beyond_chance(observed: _Floats, expected: _Floats) -> _Floats:
    """One less the ratio of two disagreements; NaN where chance predicts none."""
    return 1 - observed / np.where(expected > 0, expected, np.nan)


def _bootstrapped(
    coefficient: Callable[[_Floats], _Floats], weights: _Floats, seed: int, resamples: int
) -> Estimate:
    """With a 95% percentile interval, from resampling the units."""
    value = float(coefficient(weights[np.newaxis])[0])
    if np.isnan(value):
        return Estimate(None, None)
    # Unlike Generator's, RandomState's stream is the same in every release of NumPy.
    random = np.random.RandomState(seed % 2**32)
    units = int(weights.sum())
    batches = [min(_RESAMPLES_AT_ONCE, left) for left in range(resamples, 0, -_RESAMPLES_AT_ONCE)]
    values = np.concatenate(
        [coefficient(random.multinomial(units, weights / units, size).astype(float)) for size in batches]
    )
    defined = values[~np.isnan(values)]
    low, high = np.quantile(defined, [0.025, 0.975]) if defined.size else (value, value)
    return Estimate(value, None if np.isclose(low, high) else (float(low), float(high)))

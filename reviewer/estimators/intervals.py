"""95% intervals for a proportion."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

TAIL = 0.025
_DRAWS_AT_ONCE = 1 << 20


class Share(NamedTuple):
    """`caught` of `n` sessions."""

    caught: int
    n: int

    @classmethod
    def pooled(cls, shares: Iterable["Share"]) -> "Share":
        listed = list(shares)
        return cls(sum(share.caught for share in listed), sum(share.n for share in listed))

    @property
    def rate(self) -> float:
        return self.caught / self.n

    def __str__(self) -> str:
        return f"{self.caught:,} of {self.n:,}"


class Interval(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:.1%}–{self.high:.1%}"

    @property
    def leaves_out_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def in_whole_percent(self) -> str:
        return f"{self.low * 100:.0f}–{self.high:.0%}"

    def widened_to(self, other: "Interval") -> "Interval":
        return Interval(min(self.low, other.low), max(self.high, other.high))


@lru_cache(maxsize=4096)
def t_quantile(freedom: float) -> float:
    """Return how many standard errors a 95% t interval reaches on each side."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - TAIL))


@lru_cache(maxsize=4096)
def clopper_pearson(caught: float, n: float) -> Interval:
    """Give the exact interval. The counts needn't be whole."""
    from scipy.special import betaincinv

    return Interval(
        float(betaincinv(caught, n - caught + 1, TAIL)) if caught > 0 else 0.0,
        float(betaincinv(caught + 1, n - caught, 1 - TAIL)) if caught < n else 1.0,
    )


def bootstrap_interval(units: Iterable[Share], seed: int, resamples: int) -> Interval:
    """Give the percentile bootstrap over whole units. Neither their order nor the machine changes it."""
    return _bootstrap(tuple(sorted(units)), seed, resamples)


@lru_cache(maxsize=4096)
def _bootstrap(units: tuple[Share, ...], seed: int, resamples: int) -> Interval:
    if all(unit.rate == units[0].rate for unit in units):
        return Interval(units[0].rate, units[0].rate)
    import numpy as np

    caught, sizes = np.array(units, dtype=np.int64).T
    # NumPy promises a bit generator's raw stream for every release, but not what Generator makes of it.
    bits = np.random.PCG64(seed)
    batch = max(1, _DRAWS_AT_ONCE // len(units))
    rates = []
    for done in range(0, resamples, batch):
        raw = bits.random_raw((min(batch, resamples - done), len(units)))
        drawn = ((raw >> 32) * len(units) >> 32).view(np.int64)
        rates.append(caught[drawn].sum(axis=1) / sizes[drawn].sum(axis=1))
    ordered = np.sort(np.concatenate(rates))
    outside = int(TAIL * resamples)
    return Interval(float(ordered[outside]), float(ordered[-1 - outside]))

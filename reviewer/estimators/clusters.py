"""A proportion whose sessions come in clusters, and so say less than their number suggests."""

from collections.abc import Iterable
from math import fsum
from typing import NamedTuple

from reviewer.estimators.intervals import TAIL, Interval, Share, clopper_pearson


class Clustering(NamedTuple):
    """`design_effect` and `icc` are None where the data can't give them."""

    design_effect: float | None
    icc: float | None
    effective_n: float
    interval: Interval


def clustering(clusters: Iterable[Share]) -> Clustering:
    """Rao and Scott's design effect and Korn and Graubard's interval, for two or more clusters."""
    from scipy.special import stdtrit

    shares = list(clusters)
    whole = Share.pooled(shares)
    k, n, p = len(shares), whole.n, whole.rate
    # In whole numbers, so that clusters with one rate give a variance of exactly 0.
    scatter = sum((x * n - whole.caught * m) ** 2 for x, m in shares)
    variance = k / (k - 1) * scatter / n**4
    design_effect = variance / (p * (1 - p) / n) if 0 < whole.caught < n else None

    # What the sessions would be worth if those of a cluster always agreed.
    floor = n**2 / sum(m**2 for _, m in shares)

    def bounded(size: float) -> float:
        return float(min(n, max(floor, size)))

    adjusted = floor if design_effect is None else bounded(n / design_effect) if design_effect else n
    effective_n = bounded(adjusted * (stdtrit(n - 1, 1 - TAIL) / stdtrit(k - 1, 1 - TAIL)) ** 2)
    return Clustering(design_effect, _icc(shares), effective_n, clopper_pearson(p * effective_n, effective_n))


def _icc(shares: list[Share]) -> float | None:
    """The one-way analysis-of-variance estimate. It can be negative."""
    whole = Share.pooled(shares)
    k, n = len(shares), whole.n
    if n == k or whole.caught in (0, n):
        return None
    between = fsum(m * (x / m - whole.rate) ** 2 for x, m in shares) / (k - 1)
    within = fsum(x * (m - x) / m for x, m in shares) / (n - k)
    typical_size = (n - sum(m**2 for _, m in shares) / n) / (k - 1)
    return (between - within) / (between + (typical_size - 1) * within)

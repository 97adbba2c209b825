"""A proportion whose sessions come in clusters, and so say less than their number suggests."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import fsum
from typing import NamedTuple

from reviewer.estimators.intervals import TAIL, Interval, Share, clopper_pearson, t_quantile

_ROUNDING = 1e-9


class Clustering(NamedTuple):
    """`design_effect` and `icc` are None where the data can't give them."""

    design_effect: float | None
    icc: float | None
    effective_n: float
    interval: Interval


def clustering(clusters: Iterable[Share]) -> Clustering:
    """Work out Rao and Scott's design effect and Korn and Graubard's interval, for two or more clusters."""
    shares = list(clusters)
    whole = Share.pooled(shares)
    k, n, p = len(shares), whole.n, whole.rate
    # In whole numbers, so that clusters with one rate give a variance of exactly 0.
    scatter = sum((x * n - whole.caught * m) ** 2 for x, m in shares)
    variance = k / (k - 1) * scatter / n**4
    design_effect = variance / (p * (1 - p) / n) if 0 < whole.caught < n else None

    effective_n = effective_size(n, k, worth_if_alike(shares), design_effect)
    icc = correlation_within([Cluster(m, x, x) for x, m in shares])
    return Clustering(design_effect, icc, effective_n, clopper_pearson(p * effective_n, effective_n))


def interval_over_units(units: Sequence[Share]) -> Interval | None:
    """Give Clopper and Pearson's interval, counting all the trials of one unit as a single trial."""
    if not units:
        return None
    whole = Share.pooled(units)
    worth = worth_if_alike(units)
    return clopper_pearson(whole.rate * worth, worth)


def worth_if_alike(clusters: Sequence[Share]) -> float:
    """Find what the trials would be worth if those of a cluster always agreed."""
    return sum(share.n for share in clusters) ** 2 / sum(share.n**2 for share in clusters)


def effective_size(n: int, clusters: int, floor: float, design_effect: float | None) -> float:
    """Find how many independent trials `n` are worth: from `floor` to `n`, and less with few clusters."""

    def bounded(size: float) -> float:
        return float(min(n, max(floor, size)))

    if design_effect is None:
        adjusted = floor
    elif design_effect == 0:
        adjusted = n
    else:
        adjusted = bounded(n / design_effect)
    return bounded(adjusted * (t_quantile(n - 1) / t_quantile(clusters - 1)) ** 2)


class Cluster(NamedTuple):
    """Some values that belong together: how many there are, their sum and the sum of their squares."""

    size: int
    total: float
    squares: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Cluster":
        return cls(len(values), fsum(values), fsum(value**2 for value in values))


class Variances(NamedTuple):
    """A variance, split into the part within clusters and the part between them, which can be negative."""

    within: float
    between: float


def variances(clusters: Collection[Cluster]) -> Variances | None:
    """Split a variance by one-way analysis of variance. None without two clusters and a repeat in one."""
    k, n = len(clusters), sum(cluster.size for cluster in clusters)
    if k < 2 or n == k:
        return None
    mean = fsum(cluster.total for cluster in clusters) / n
    between = fsum(size * (total / size - mean) ** 2 for size, total, _ in clusters) / (k - 1)
    within = max(0.0, fsum((squares * size - total**2) / size for size, total, squares in clusters) / (n - k))
    return Variances(within, (between - within) / _typical_size(clusters))


def _typical_size(clusters: Collection[Cluster]) -> float:
    n = sum(cluster.size for cluster in clusters)
    return (n - sum(cluster.size**2 for cluster in clusters) / n) / (len(clusters) - 1)


def correlation_within(clusters: Collection[Cluster]) -> float | None:
    """Estimate the correlation of two values in one cluster. It can be negative, and None if none differ."""
    parts = variances(clusters)
    if parts is None or parts.within + parts.between <= 0:
        return None
    return parts.between / (parts.within + parts.between)


def clusters_differ(clusters: Collection[Cluster]) -> bool:
    """Tell whether the clusters' means differ by more than chance, by the F test at 5%."""
    parts = variances(clusters)
    if parts is None or parts.between <= _ROUNDING:
        return False
    if parts.within <= _ROUNDING:
        return True
    from scipy.special import fdtrc

    k, n = len(clusters), sum(cluster.size for cluster in clusters)
    ratio = 1 + _typical_size(clusters) * parts.between / parts.within
    return bool(fdtrc(k - 1, n - k, ratio) < 2 * TAIL)


def are_coupled(archetypes: Mapping[str | None, Cluster], declared_independent: bool) -> bool:
    """Tell whether an interval must allow for archetypes. The data can overrule a claim of independence.

    Sessions with no archetype may be coupled too, so beside two named archetypes they are a third.
    """
    if len(archetypes.keys() - {None}) < 2:
        return False
    return not declared_independent or clusters_differ(archetypes.values())


def planned_design_effect(chances: Collection[Cluster]) -> float:
    """Find the design effect, at least 1, of trials that succeed independently, each with its own chance.

    It is 1 + (m - 1) × ICC, where m is the size of the cluster that a typical trial is in.
    """
    parts = variances(chances)
    n = sum(cluster.size for cluster in chances)
    rate = fsum(cluster.total for cluster in chances) / n
    if parts is None or parts.between <= 0 or not 0 < rate < 1:
        return 1.0
    # The draw adds variance of its own, which no two trials share.
    from_the_draw = fsum(cluster.total - cluster.squares for cluster in chances) / n
    correlation = parts.between / (parts.between + parts.within + from_the_draw)
    return 1 + (sum(cluster.size**2 for cluster in chances) / n - 1) * correlation

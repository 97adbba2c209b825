"""95% intervals for the mean change in the same people, who may come in clusters that change alike."""

from math import sqrt
from typing import NamedTuple

from reviewer.estimators.clusters import effective_size
from reviewer.estimators.intervals import Interval, t_quantile
from reviewer.estimators.paired import difference_interval

_ROUNDING = 1e-9


class Changes(NamedTuple):
    """The sums of `n` people's changes. With fewer than two `clusters`, the people are independent."""

    n: int
    mean: float
    mean_square: float
    clusters: int = 0
    # The sum of the clusters' squared sizes, and of (a cluster's total - mean × its size)².
    squared_sizes: int = 0
    scatter: float = 0.0

    @property
    def variance(self) -> float:
        variance = self.mean_square - self.mean**2
        return variance if variance > _ROUNDING * max(1.0, self.mean_square) else 0.0

    @property
    def clustered_variance_of_mean(self) -> float:
        return self.clusters / (self.clusters - 1) * max(0.0, self.scatter) / self.n**2


def share_change_interval(changes: Changes) -> Interval:
    """Give the interval for a change in a share, at the number of people that the clusters are worth."""
    worth = float(changes.n)
    if changes.clusters > 1:
        design_effect = None
        if changes.variance:
            design_effect = changes.clustered_variance_of_mean / (changes.variance / changes.n)
        worth = effective_size(
            changes.n, changes.clusters, changes.n**2 / changes.squared_sizes, design_effect
        )
    return difference_interval(changes.mean, changes.mean_square, worth)


def mean_change_interval(changes: Changes) -> Interval | None:
    """Give the paired t interval, widened for clusters. None if everyone changed by the same amount."""
    if not changes.variance:
        return None
    variance, freedom = changes.variance / (changes.n - 1), changes.n - 1
    if changes.clusters > 1:
        variance, freedom = max(variance, changes.clustered_variance_of_mean), changes.clusters - 1
    reach = t_quantile(freedom) * sqrt(variance)
    return Interval(changes.mean - reach, changes.mean + reach)

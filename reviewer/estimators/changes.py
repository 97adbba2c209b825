"""95% intervals for the mean change in the same people, who may come in clusters that change alike."""

from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

from reviewer.estimators.clusters import Cluster, effective_size
from reviewer.estimators.intervals import Interval, t_quantile
from reviewer.estimators.paired import difference_interval

_ROUNDING = 1e-9
# A person who gets lost adds about this many times the usual steps.
_DETOUR = 3


class Changes(NamedTuple):
    """The changes of `n` people, who tell as much as `worth` independent people would."""

    n: int
    mean: float
    mean_square: float
    worth: float

    @classmethod
    def of(cls, clusters: Sequence[Cluster], coupled: bool) -> "Changes":
        """Add up the clusters' changes. Unless they are `coupled`, each person counts in full."""
        k, n = len(clusters), sum(cluster.size for cluster in clusters)
        # Rounded, so that changes which cancel give exactly 0.
        mean = round(fsum(cluster.total for cluster in clusters) / n, 12) + 0.0
        mean_square = fsum(cluster.squares for cluster in clusters) / n
        if not coupled:
            return cls(n, mean, mean_square, n)
        design_effect = None
        variance = mean_square - mean**2
        if variance > _ROUNDING * max(1.0, mean_square):
            scatter = fsum((total - mean * size) ** 2 for size, total, _ in clusters)
            design_effect = k / (k - 1) * scatter / n / variance
        floor = n**2 / sum(cluster.size**2 for cluster in clusters)
        # A few clusters often agree by chance, so the size is drawn halfway to its floor, on a log scale.
        return cls(n, mean, mean_square, sqrt(floor * effective_size(n, k, floor, design_effect)))


def share_change_interval(changes: Changes) -> Interval:
    """Give the interval for a change in a share."""
    return difference_interval(changes.mean, changes.mean_square, changes.worth)


def steps_change_interval(changes: Changes, control: float, least: float, longest: float) -> Interval | None:
    """Give a t interval, each of whose ends imagines one more person: one who gives up, and one who is lost.

    A few people who get lost make most of a change in steps. A small sample often has none of them, and
    a plain t interval is then both too low and too narrow. `control` is the mean steps without the defect,
    `least` the smallest change, and `longest` the longest walk. One person gives no interval.
    """
    if changes.n < 2:
        return None

    def end(imagined: float, side: int) -> float:
        centre = (changes.mean * changes.n + imagined) / (changes.n + 1)
        variance = (changes.mean_square * changes.n + imagined**2) / (changes.n + 1) - centre**2
        return centre + side * t_quantile(changes.worth) * sqrt(max(0.0, variance) / changes.worth)

    low, high = end(min(least, -control), -1), end(max(longest, _DETOUR * control), 1)
    return Interval(min(changes.mean, low), max(changes.mean, high))

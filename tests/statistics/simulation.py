"""Made-up comparisons whose truth is known. `python -m tests.statistics.simulation` runs them all."""

from itertools import product
from typing import NamedTuple

import numpy as np

from reviewer.estimators.clusters import interval_over_units
from reviewer.estimators.intervals import Share
from reviewer.estimators.paired import paired_difference

DEFECTS = (5, 10, 25, 100)
# The true rates of the two detectors.
RATES = ((0.05, 0.05), (0.5, 0.5), (0.95, 0.95), (0.15, 0.05), (0.6, 0.4), (0.95, 0.8), (0.9, 0.2))
# The fewest and the most sites of a defect.
SITES = ((1, 1), (5, 5), (1, 12))
# How alike one detector's verdicts on one defect are, from site to site.
CORRELATIONS = (0.2, 0.8)
STUDIES = 2000


class Outcome(NamedTuple):
    covered: float
    called_different: float
    rate_covered: float


def simulate(defects, rates, sites, correlation, studies):
    """Each detector has its own chance on each defect, from a beta distribution around its true rate."""
    chance = np.random.default_rng(1)
    tried = chance.integers(sites[0], sites[1] + 1, (studies, defects))
    spread = 1 / correlation - 1
    a, b = (chance.binomial(tried, chance.beta(r * spread, (1 - r) * spread, tried.shape)) for r in rates)
    results = [paired_difference(differences) for differences in (a - b) / tried]
    intervals = [
        interval_over_units(list(map(Share, *study)))
        for study in zip(a.tolist(), tried.tolist(), strict=True)
    ]
    return Outcome(
        np.mean([found.interval.low <= rates[0] - rates[1] <= found.interval.high for found in results]),
        np.mean([found.interval.leaves_out_zero for found in results]),
        np.mean([low <= rates[0] <= high for low, high in intervals]),
    )


if __name__ == "__main__":
    print("defects  least coverage of a difference  most false differences  least coverage of a rate")
    for defects in DEFECTS:
        settings = product(RATES, SITES, CORRELATIONS)
        outcomes = [(rates, simulate(defects, rates, *rest, STUDIES)) for rates, *rest in settings]
        covered = min(outcome.covered for _, outcome in outcomes)
        false = max(outcome.called_different for (a, b), outcome in outcomes if a == b)
        rate_covered = min(outcome.rate_covered for _, outcome in outcomes)
        print(f"{defects:7}  {covered:30.1%}  {false:22.1%}  {rate_covered:24.1%}", flush=True)

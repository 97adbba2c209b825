"""Made-up contrasts whose true change is known. `python -m tests.statistics.contrast_simulation` runs all."""

from itertools import product

import numpy as np

from reviewer.estimators.changes import Changes, share_change_interval, steps_change_interval
from reviewer.estimators.clusters import Cluster, are_coupled

PERSONAS = (6, 12, 36)
# How many archetypes the personas come in, and how alike those of one are.
COUPLINGS = ((1, 0), (3, 0), (3, 0.2), (3, 0.5), (6, 0.2), (6, 0.5))
TIGHT_COUPLINGS = ((3, 0.9), (6, 0.9))
# The true shares in the control and with the defect. Completion and reach are both such shares.
SHARES = ((1, 1), (1, 0.92), (1, 0.75), (1, 0.5), (1, 0.05), (0.8, 0.8), (0.8, 0.5), (0.5, 0.45), (0.3, 0.6))
# Each gives the control's mean steps, and turns a draw from 0 to 1 into one persona's change.
STEPS = {
    "even": (6, lambda draw: np.round(10 * draw)),
    "exponential": (6, lambda draw: np.round(-8 * np.log(1 - draw))),
    "long tail": (6, lambda draw: np.round(3 * (1 - draw).clip(0.01) ** -0.6) - 3),
    "a tenth get lost": (8, lambda draw: np.where(draw > 0.9, 20, np.round(2 * draw))),
    "a third get lost": (8, lambda draw: np.where(draw > 0.67, 25, 0)),
    "some give up early": (25, lambda draw: np.where(draw < 0.12, -15, 0)),
}
STUDIES = 2000


def _draws(dice, studies, personas, archetypes, alike):
    """Even draws from 0 to 1. Each persona takes its archetype's with the chance that makes them so alike."""
    shared = dice.random((studies, archetypes))[:, np.arange(personas) % archetypes]
    return np.where(dice.random(shared.shape) < alike**0.5, shared, dice.random(shared.shape))


def _changes(values, archetypes):
    clusters = {str(kind): Cluster.of(values[kind::archetypes]) for kind in range(archetypes)}
    return Changes.of(list(clusters.values()), are_coupled(clusters, False))


def share_coverage(personas, coupling, shares, studies):
    dice = np.random.default_rng(1)
    control, seeded = (_draws(dice, studies, personas, *coupling) < share for share in shares)
    changes = (_changes(row, coupling[0]) for row in (seeded.astype(int) - control).tolist())
    return np.mean(
        [low <= shares[1] - shares[0] <= high for low, high in map(share_change_interval, changes)]
    )


def steps_coverage(personas, coupling, kind, studies):
    dice, (mean, change_of) = np.random.default_rng(1), STEPS[kind]
    truth = change_of((np.arange(100_000) + 0.5) / 100_000).mean()
    changes = change_of(_draws(dice, studies, personas, *coupling))
    controls = 1 + dice.poisson(mean - 1, changes.shape)
    intervals = [
        steps_change_interval(
            _changes(change.tolist(), coupling[0]),
            control.mean(),
            change.min(),
            max(control.max(), (control + change).max()),
        )
        for control, change in zip(controls, changes, strict=True)
    ]
    return np.mean([low <= truth <= high for low, high in intervals])


if __name__ == "__main__":
    print("correlation  personas  least coverage of a share  least coverage of steps")
    for (name, couplings), personas in product([("0 to 0.5", COUPLINGS), ("0.9", TIGHT_COUPLINGS)], PERSONAS):
        shares = min(share_coverage(personas, *case, STUDIES) for case in product(couplings, SHARES))
        steps = min(steps_coverage(personas, *case, STUDIES) for case in product(couplings, STEPS))
        print(f"{name:11}  {personas:8}  {shares:25.1%}  {steps:23.1%}", flush=True)

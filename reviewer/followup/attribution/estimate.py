"""The switch's effect and its uncertainty, with units and not rows as the evidence.

This is a mixed model fitted by restricted maximum likelihood: rows scatter around their unit, and
units around a level that may itself take a random walk.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewer.followup.attribution.design import Units
from reviewer.followup.attribution.log import Floats, Log
from reviewer.followup.attribution.result import LEVEL
from reviewer.followup.attribution.terms import Term, switch_term

TINY = 1e-12
_HUBER = 1.5
_UNIT_VARIANCES = np.concatenate([[0], np.geomspace(0.01, 1e4, 50)])
# The shares of the units' variance that are a walk, and the evidence that each needs.
_WALKS = {0.0: 0.0, 0.5: 1.5, 0.95: 1.5}


class Estimate(NamedTuple):
    """On the log's `scaled` scale. `unit_variance` is a multiple of `row_variance`."""

    effect: float
    error: float
    freedom: float
    row_variance: float
    unit_variance: float

    @property
    def margin(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(max(self.freedom, 1), (1 + LEVEL) / 2)) * self.error

    def widened(self, variance: float) -> "Estimate":
        return self._replace(error=float(np.sqrt(self.error**2 + variance)))


def huber_values(observed: Floats, fitted: Floats) -> Floats:
    """Huber's pseudo-values: least squares on them follows the typical row, whatever the tails do."""
    residual = observed - fitted
    limit = _HUBER * max(1.4826 * float(np.median(np.abs(residual))), 0.25 * float(residual.std()))
    share_within = max(float(np.mean(np.abs(residual) <= limit)), 0.5)
    return fitted + np.clip(residual, -limit, limit) / share_within


def estimate(log: Log, units: Units, terms: Sequence[Term], *, may_walk: bool = False) -> Estimate:
    """The switch's effect with these terms held equal."""
    columns = units.observe(np.hstack([term.build(units.rows) for term in (switch_term(log), *terms)]))
    observed = units.observe(log.scaled[units.rows, None])[:, 0]
    if units.stratum is not None:
        columns, observed = columns - columns.mean(axis=0), observed - observed.mean()
    model = _Model(units, columns)
    response = observed
    for _ in range(0 if log.is_rate else 4):
        response = huber_values(observed, model.least_squares(response))
    return model.fit(response, may_walk)


class _Model:
    def __init__(self, units: Units, columns: Floats) -> None:
        self._units = units
        self._columns = columns
        means = units.means(columns)
        self._between = np.hstack([means, units.strata])
        self._deviations = columns - means[units.unit]
        self._width = columns.shape[1]
        self._within = np.zeros((self._between.shape[1],) * 2)
        self._within[: self._width, : self._width] = self._deviations.T @ self._deviations
        # Terms may repeat each other. If they repeat the switch, its error becomes huge, as it should.
        self._within += np.eye(len(self._within)) * 1e-9

    def least_squares(self, response: Floats) -> Floats:
        units = self._units
        gram = self._within + self._between.T @ (self._between * units.sizes[:, None])
        moments = np.concatenate([response @ self._columns, np.bincount(units.unit, response) @ units.strata])
        slopes = np.linalg.lstsq(gram, moments, rcond=1e-11)[0]
        levels = units.strata @ slopes[self._width :]
        return np.asarray(self._columns @ slopes[: self._width] + levels[units.unit])

    def fit(self, response: Floats, may_walk: bool) -> Estimate:
        sizes = self._units.sizes
        means = np.bincount(self._units.unit, response) / sizes
        deviations = response - means[self._units.unit]
        moments = np.zeros(len(self._within))
        moments[: self._width] = deviations @ self._deviations
        scatter = float(deviations @ deviations)
        spare = max(len(response) - len(self._within), 1)
        root, variances = np.sqrt(sizes), _UNIT_VARIANCES / sizes.mean()
        fits = []
        for walk, doubt in _WALKS.items() if may_walk else [(0.0, 0.0)]:
            spectrum, between, target = sizes, self._between * root[:, None], means * root
            if walk:
                order = np.arange(len(sizes))
                kernel = (1 - walk) * np.eye(len(sizes)) + walk * np.minimum.outer(order, order)
                spectrum, axes = np.linalg.eigh(kernel * np.outer(root, root))
                between, target = axes.T @ between, axes.T @ target
            # From here on, the first axis has one fit for each of the variances.
            weights = 1 / (1 + np.outer(variances, spectrum))
            from_units = between.T @ (between * weights[:, :, None])
            gram = self._within + from_units
            inverse = np.linalg.inv(gram)
            total = moments + (weights * target) @ between
            slopes = np.einsum("vij,vj->vi", inverse, total)
            left = np.maximum(scatter + weights @ target**2 - np.sum(slopes * total, axis=1), TINY) / spare
            deviance = spare * np.log(left) - np.log(weights).sum(axis=1) + np.linalg.slogdet(gram)[1]
            best = deviance.argmin()
            error = np.sqrt(left[best] * abs(inverse[best, 0, 0]))
            freedom = len(sizes) - np.sum(inverse[best] * from_units[best])
            found = Estimate(*map(float, (slopes[best, 0], error, freedom, left[best], variances[best])))
            fits.append((deviance[best] + doubt, found))
        return min(fits)[1]

"""Whether an array's sum or mean is an effect's value, as an analysis would report it."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import permutations

import numpy as np

from reviewer.followup.attribution.log import Floats

# With fewer digits than this, two different quantities too often round to the same number.
_TELLING_DIGITS = 3
_CLOSE = 1e-6


def is_among(value: float, totals: Iterable[float]) -> bool:
    """Say whether one of the totals is the value: exactly, or rounded to enough digits to be sure."""
    totals = list(totals)
    if any(math.isclose(value, form, rel_tol=_CLOSE, abs_tol=1e-12) for form in _forms(totals)):
        return True
    return len(_written(value).as_tuple().digits) >= _TELLING_DIGITS and _rounds_to(value, totals)


def may_be_among(value: float, totals: Iterable[float]) -> bool:
    """Say whether one of the totals could be the value, however few digits that has."""
    totals = list(totals)
    return is_among(value, totals) or _rounds_to(value, totals)


def usual_effects(tested: Floats, arrays: Sequence[Floats]) -> list[float]:
    """List what an effect may be reported as, if a test of these values or of these two arrays is right."""
    with np.errstate(all="ignore"):
        mean = np.nanmean(tested)
        effects = [np.nansum(tested), mean, np.nanmedian(tested), np.exp(mean), np.expm1(mean)]
        effects.append(mean / np.nanstd(tested, ddof=1))
        for first, second in permutations(arrays, 2) if len(arrays) == 2 else ():
            (variance, shared), (_, other_variance) = np.cov(first, second)
            effects += [shared / variance, shared / np.sqrt(variance * other_variance)]
            effects.append(mean / np.sqrt((variance + other_variance) / 2))
            for centre in (np.nanmean, np.nanmedian):
                ratio = centre(second) / centre(first)
                effects += [centre(second) - centre(first), ratio, ratio - 1]
    return [float(effect) for effect in effects]


def _rounds_to(value: float, totals: list[float]) -> bool:
    last_place = 10.0 ** min(int(_written(value).as_tuple().exponent), 0)
    return any(abs(value - form) <= last_place / 2 for form in _forms(totals))


def _forms(totals: list[float]) -> list[float]:
    """A two-sided test is the same for either sign, for a percentage, and for a ratio less one."""
    signed = [sign * total for total in totals for sign in (1, -1)]
    return [form for total in signed for form in (total, 100 * total, 1 + total)]


def _written(value: float) -> Decimal:
    return Decimal(repr(value)).normalize()

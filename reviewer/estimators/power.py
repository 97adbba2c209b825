"""Planning an arm: the rate that a defect can reach, and the sessions that tell it from a control's.

Both tests are two-sided at 5%. Fisher's exact test sizes the arms. The z-test's formula is the one that
papers quote, and it asks for too few sessions where the numbers are small.
"""

from functools import lru_cache
from math import ceil, erfc, sqrt

from reviewer.estimators.intervals import TAIL

POWER = 0.8
_Z_LEVEL = 1.96
_Z_POWER = 0.8416
# Past this variance of the total caught, the corrected z-test is within 0.005 of the exact test.
_LARGEST_EXACT_VARIANCE = 1000
# Counts further than this many standard deviations from their mean have no weight.
_REACH = 6


def sessions_for_power(rate: float, control: float) -> int | None:
    """Size an arm by the z-test's formula. None unless the rate is above the control's."""
    if rate <= control:
        return None
    if_alike, as_seen = _spreads(rate, control)
    return ceil((_Z_LEVEL * if_alike + _Z_POWER * as_seen) ** 2 / (rate - control) ** 2)


@lru_cache(maxsize=4096)
def sessions_for_exact_power(rate: float, control: float) -> int | None:
    """Find the fewest sessions an arm that give the exact test 80% power. Above 200 it is to within 1%."""
    sessions = sessions_for_power(rate, control)
    while sessions and exact_power(rate, control, sessions) < POWER:
        sessions += max(1, sessions // 100)
    return sessions


def exact_power(rate: float, control: float, sessions: int) -> float:
    """Find the chance that Fisher's test shows the rate to be above the control's, with arms of this size."""
    import numpy as np
    from scipy.special import gammaln, xlog1py, xlogy

    if_alike, as_seen = _spreads(rate, control)
    if sessions * if_alike**2 > _LARGEST_EXACT_VARIANCE:
        excess = (rate - control - 1 / sessions) * sqrt(sessions) - _Z_LEVEL * if_alike
        return erfc(-excess / as_seen / sqrt(2)) / 2 if as_seen else 1.0

    reach = _REACH * (sqrt(sessions) * if_alike + 1)
    counts = np.arange(
        max(0, int(sessions * control - reach)), min(sessions, int(sessions * rate + reach)) + 1
    )
    ways = gammaln(sessions + 1) - gammaln(counts + 1) - gammaln(sessions - counts + 1)
    seeded, clean, alike = (
        np.exp(ways + xlogy(counts, chance) + xlog1py(sessions - counts, -chance))
        for chance in (rate, control, (rate + control) / 2)
    )
    power = 0.0
    for total in range(2 * len(counts) - 1):
        # The ways to split one total between the arms, with the most in the seeded arm first.
        in_seeded = np.arange(min(total, len(counts) - 1), max(0, total - len(counts) + 1) - 1, -1)
        tail = np.cumsum(alike[in_seeded] * alike[total - in_seeded])
        shown = in_seeded[tail < TAIL * tail[-1]]
        power += float(seeded[shown] @ clean[total - shown])
    return min(1.0, power)


def _spreads(rate: float, control: float) -> tuple[float, float]:
    mean = (rate + control) / 2
    return sqrt(2 * mean * (1 - mean)), sqrt(rate * (1 - rate) + control * (1 - control))


def streak_chances(failure: float, streak: int, most_clicks: int) -> list[float]:
    """List the chance of `streak` failures in a row within 0, 1, 2 … `most_clicks` independent clicks."""
    chances = [0.0] * min(streak, most_clicks + 1)
    all_fail = failure**streak
    for clicks in range(streak, most_clicks + 1):
        if clicks == streak:
            chances.append(all_fail)
        else:
            # The first streak ends on this click: no streak before, then a success, then the failures.
            chances.append(chances[-1] + (1 - chances[clicks - streak - 1]) * (1 - failure) * all_fail)
    return [min(chance, 1.0) for chance in chances]

"""Planning an arm: the rate that a defect can reach, and the sessions that tell it from a control's.

Power is that of the two-proportion z-test, two-sided at 5%.
"""

from math import ceil, erfc, sqrt

POWER = 0.8
_Z_LEVEL = 1.96
_Z_POWER = 0.8416


def sessions_for_power(rate: float, control: float) -> int | None:
    """Find the sessions that each arm needs for 80% power. None unless the rate is above the control's."""
    if rate <= control:
        return None
    if_alike, as_seen = _spreads(rate, control)
    return ceil((_Z_LEVEL * if_alike + _Z_POWER * as_seen) ** 2 / (rate - control) ** 2)


def power(rate: float, control: float, sessions: float) -> float:
    """Find the chance of showing that the rate is above the control's, with this many sessions an arm."""
    if_alike, as_seen = _spreads(rate, control)
    excess = (rate - control) * sqrt(sessions) - _Z_LEVEL * if_alike
    if as_seen == 0:
        return float(excess > 0)
    return erfc(-excess / as_seen / sqrt(2)) / 2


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

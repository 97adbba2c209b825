"""Telling a rate from a control's: the two-proportion z-test, two-sided at 5%."""

from math import ceil, erfc, sqrt

_Z_LEVEL = 1.96
_Z_POWER = 0.8416


def sessions_for_power(rate: float, control: float) -> int | None:
    """Sessions an arm for 80% power. None unless the rate is above the control's."""
    if rate <= control:
        return None
    if_alike, as_seen = _spreads(rate, control)
    return ceil((_Z_LEVEL * if_alike + _Z_POWER * as_seen) ** 2 / (rate - control) ** 2)


def power(rate: float, control: float, sessions: int) -> float:
    """The chance of finding the rate above the control's, with this many sessions an arm."""
    if_alike, as_seen = _spreads(rate, control)
    excess = (rate - control) * sqrt(sessions) - _Z_LEVEL * if_alike
    if as_seen == 0:
        return float(excess > 0)
    return erfc(-excess / as_seen / sqrt(2)) / 2


def _spreads(rate: float, control: float) -> tuple[float, float]:
    mean = (rate + control) / 2
    return sqrt(2 * mean * (1 - mean)), sqrt(rate * (1 - rate) + control * (1 - control))

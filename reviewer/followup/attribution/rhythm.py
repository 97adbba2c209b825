"""How much of an effect may be a rhythm of the measure's own, with which the switch keeps time.

A job that runs every ten minutes always meets the same state of a switch that is flipped every five, and more
rows don't average that out. A rhythm of exactly the switch's beat can't be seen. But a job seldom keeps one
beat alone, so the strongest rhythm that can be seen in on − off stands in for it.
"""

import numpy as np

from reviewer.followup.attribution.estimate import huber_values
from reviewer.followup.attribution.log import Floats, Ints, Log, run_numbers

_FEWEST_CYCLES = 12
_BY_CHANCE = 0.01
# Under strict alternation, this share of the scatter is taken to be rhythm even if none is seen.
_UNSEEN_SHARE = 0.25
_MOST_UNSEEN = 0.025


def alternates_strictly(log: Log) -> bool:
    """Tell whether the switch is flipped every row, or every two or three, like clockwork."""
    lengths = np.bincount(run_numbers(log.on))
    usual = np.median(lengths)
    return bool(usual <= 3 and np.mean(lengths == usual) > 0.9)


def rhythm_variance(log: Log) -> float:
    """Give the variance that rhythms add to the effect. A cycle is two blocks."""
    run = run_numbers(log.on)
    cycles = (run[-1] + 1) // 2
    starts = np.flatnonzero(np.diff(run, prepend=-1))[::2]
    if cycles < _FEWEST_CYCLES or not (_is_regular(starts) or _is_regular(log.times[starts])):
        return 0.0
    lengths = np.bincount(run)
    means = (np.bincount(run, log.scaled) / lengths)[: 2 * cycles]
    gaps = means[1::2] - means[::2]
    if not log.is_rate:
        gaps = huber_values(gaps, np.full(cycles, np.median(gaps)))
    # The square of each wave's amplitude. In plain noise they are spread exponentially.
    waves = np.abs(np.fft.rfft(gaps)[1:] * 2 / cycles) ** 2
    by_chance = np.median(waves) / np.log(2) * np.log(len(waves) / _BY_CHANCE)
    seen = float(waves.max()) if waves.max() > by_chance else 0.0
    unseen = min(_UNSEEN_SHARE * float(gaps.std()), _MOST_UNSEEN) if alternates_strictly(log) else 0.0
    return seen + unseen**2 + _variance_by_position(log, run)


def _variance_by_position(log: Log, run: Ints) -> float:
    """An hourly job falls on the same row of every other half-hour block, so on − off differs by position.

    A switch moves all positions alike, so their scatter says how far their mean may be from its effect.
    """
    lengths = np.bincount(run)
    length = int(np.median(lengths))
    cycles = np.flatnonzero((lengths[:-1:2] == length) & (lengths[1::2] == length))
    if length < 2 or len(cycles) < _FEWEST_CYCLES // 2:
        return 0.0
    rows = (np.cumsum(lengths) - lengths)[2 * cycles, None] + np.arange(length)
    gaps = log.scaled[rows + length] - log.scaled[rows]
    gaps -= gaps.mean(axis=1, keepdims=True)
    by_chance = gaps.var(axis=0, ddof=1).mean() / len(cycles)
    return max(float(np.mean(gaps.mean(axis=0) ** 2) - by_chance), 0.0) / (length - 1)


def _is_regular(starts: Floats | Ints) -> bool:
    """A switch that is flipped at random keeps time with nothing."""
    lengths = np.diff(starts)
    return bool(np.mean(np.isclose(lengths, np.median(lengths), rtol=0.1)) > 0.7)

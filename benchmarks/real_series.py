"""Attribution on real series, over which a made-up switch is laid: as a placebo, and with a planted effect.

A series is a CSV file with the columns `timestamp` and `value`, as in the Numenta Anomaly Benchmark.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from reviewer.followup.attribution.log import Log
from reviewer.followup.attribution.verdict import attribute

_FEWEST_ROWS, _MOST_ROWS = 200, 4000

Array = NDArray[Any]


class Series(NamedTuple):
    times: Array
    values: Array


class Rates(NamedTuple):
    """Shares of a design's logs: placebos called `caused`, intervals that hold the truth, effects found."""

    false_causes: float
    coverage: float
    power: float


def read_series(folder: Path) -> list[Series]:
    found = []
    for path in sorted(folder.glob("*.csv")):
        frame = pl.read_csv(path, schema={"timestamp": pl.Datetime, "value": pl.Float64})
        frame = frame.filter(pl.col("value") > 0)
        found.append(Series(frame["timestamp"].dt.epoch("s").to_numpy() * 1.0, frame["value"].to_numpy()))
    return [series for series in found if len(series.times) >= _FEWEST_ROWS]


def made_up_series(seed: int) -> list[Series]:
    """Make series with a row every five minutes. Each has one habit that can pass for an effect."""
    rng, row = np.random.default_rng(seed), np.arange(4 * _MOST_ROWS)

    def with_memory(slope: float) -> Array:
        """Give noise whose power falls at this slope: 1 is long memory, and 2 a random walk."""
        waves = np.fft.rfft(rng.normal(size=len(row)))
        noise = np.fft.irfft(waves / np.arange(1, len(waves) + 1) ** (slope / 2))
        return np.asarray(noise / noise.std())

    spell = np.cumsum(rng.random(len(row)) < 1 / 30)
    era = np.cumsum(rng.random(len(row)) < 1 / 500)
    levels = {
        "a trend": row / 3000,
        "days and weeks": 0.5 * np.sin(2 * np.pi * row / 288) - 0.4 * (row // 288 % 7 > 4),
        "an hourly job": 0.8 * (row % 12 == 0),
        "bursts": (rng.exponential(1.5, len(row)) * (rng.random(len(row)) < 0.15))[spell],
        "steps": rng.normal(0, 0.4, len(row))[era],
        "long memory": 0.4 * with_memory(1),
        "a random walk": with_memory(2),
        "long tails": 0.2 * np.clip(rng.standard_t(2, len(row)), -30, 30),
    }
    return [Series(300.0 * row, np.exp(level + rng.normal(0, 0.1, len(row)))) for level in levels.values()]


def _blocks(rows: int, count: int) -> Array:
    return np.asarray(np.arange(rows) * count // rows % 2 == 1)


def _equal_blocks(rng: Generator, rows: int) -> Array:
    return _blocks(rows, 2 * int(rng.integers(3, 21)))


def _hourly_blocks(rng: Generator, rows: int) -> Array:
    """Most series have a row every five minutes, so these keep time with whatever cron does."""
    lengths = [length for length in (3, 6, 12, 24, 48, 72, 144, 288) if 6 * length <= rows]
    return np.asarray(np.arange(rows) // rng.choice(lengths) % 2 == 1)


def _uneven_blocks(rng: Generator, rows: int) -> Array:
    switches = rng.choice(rows, rng.integers(7, 40), replace=False)
    return np.asarray(np.searchsorted(np.sort(switches), np.arange(rows)) % 2 == 1)


def _false_starts(rng: Generator, rows: int) -> Array:
    """A roll-out that was taken back a few times: many blocks, yet nearly all that is on comes later."""
    length = int(rng.integers(4, 12))
    return np.asarray(
        np.clip((np.arange(rows) - rows // 2) // length, 0, 2 * rng.integers(2, 5) + 1) % 2 == 1
    )


def _in_turn(rng: Generator, rows: int) -> Array:
    return np.asarray(np.arange(rows) % 2 == 1)


def _at_random(rng: Generator, rows: int) -> Array:
    return np.asarray(rng.permutation(rows) % 2 == 1)


def _halves(rng: Generator, rows: int) -> Array:
    return _blocks(rows, 2)


class Layout(NamedTuple):
    """With `inputs`, the rows of each state are numbered alike: in order, shuffled or recurring."""

    states: Callable[[Generator, int], Array]
    inputs: str = ""


LAYOUTS = {
    "before and after": Layout(_halves),
    "off, on, off": Layout(lambda rng, rows: _blocks(rows, 3)),
    "a roll-out with false starts": Layout(_false_starts),
    "6 to 40 equal blocks": Layout(_equal_blocks),
    "blocks that keep time with the clock": Layout(_hourly_blocks),
    "blocks of random length": Layout(_uneven_blocks),
    "strict alternation": Layout(_in_turn),
    "each row at random": Layout(_at_random),
    "pairs, one half after the other": Layout(_halves, "in order"),
    "pairs, in blocks": Layout(_equal_blocks, "in order"),
    "pairs, shuffled among blocks": Layout(_equal_blocks, "shuffled"),
    "pairs, recurring in each block": Layout(_equal_blocks, "recurring"),
    "pairs, in strict alternation": Layout(_in_turn, "in order"),
    "pairs, at random": Layout(_at_random, "shuffled"),
}


def laid_over(series: Series, layout: Layout, rng: Generator, effect: float) -> Log:
    """Take a stretch of the series at random, and multiply the rows that are on by the effect."""
    rows = min(int(np.exp(rng.uniform(np.log(_FEWEST_ROWS), np.log(_MOST_ROWS)))), len(series.times))
    start = int(rng.integers(len(series.times) - rows + 1))
    on = layout.states(rng, rows) ^ (rng.random() < 0.5)
    pairs = np.where(on, np.cumsum(on), np.cumsum(~on)) if layout.inputs else None
    if pairs is not None and layout.inputs == "shuffled":
        pairs[on] = rng.permutation(pairs[on])
    if pairs is not None and layout.inputs == "recurring":
        pairs %= 5
    stretch = slice(start, start + rows)
    return Log(series.times[stretch], on, series.values[stretch] * np.where(on, effect, 1), pairs=pairs)


def rates(series: Sequence[Series], name: str, seeds: range) -> Rates:
    """Each seed gives one placebo, and one log with an effect of 1.3× to 1.8× either way."""
    caused, covered, found = [], [], []
    with threadpool_limits(1, "blas"):
        for seed in seeds:
            rng = np.random.default_rng([seed, *name.encode()])
            for effect in (1.0, rng.uniform(1.3, 1.8) ** rng.choice([-1, 1])):
                result = attribute(laid_over(series[seed % len(series)], LAYOUTS[name], rng, effect))
                if result.interval:
                    covered.append(result.interval[0] <= effect <= result.interval[1])
                if effect == 1:
                    caused.append(result.verdict == "caused")
                else:
                    found.append(result.verdict == "caused" and ((result.ratio or 1) > 1) == (effect > 1))
    return Rates(*(float(np.mean(outcomes)) for outcomes in (caused, covered, found)))

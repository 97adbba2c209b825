"""Made-up logs whose truth is known: each kind is one way for a change to work, or to seem to."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

HOUR = 3600
DAY = 24 * HOUR
_START = datetime(2026, 3, 1, tzinfo=UTC).timestamp()
_SPELLINGS = (("off", "on"), ("false", "true"), ("0", "1"), ("OFF", "ON"), ("control", "treatment"))

Array = NDArray[Any]


@dataclass
class SeededLog:
    """`shift` is the log of the measure before noise. `effect` is the true on ÷ off."""

    times: Array
    on: Array
    shift: Array
    effect: float = 1.0
    confounder: str | None = None
    columns: dict[str, Array] = field(default_factory=dict)
    noise: float | None = None


def _size(rng: Generator) -> float:
    """A move of 1.3× to 1.8× either way, as a log, with small ones the most common."""
    return float(np.log(1.3 + 0.5 * rng.random() ** 2) * rng.choice([-1, 1]))


def _times(rng: Generator, rows: int, span: float) -> Array:
    spacing = np.linspace(0, 1, rows) if rng.random() < 0.5 else np.sort(rng.random(rows))
    return _START + rng.uniform(0, 30 * DAY) + spacing * span


def _alternating(rng: Generator) -> SeededLog:
    blocks, rows = int(rng.integers(12, 41)), int(rng.integers(10, 41))
    lengths = rng.integers(rows // 2, rows * 3 // 2 + 1, blocks) if rng.random() < 0.5 else [rows] * blocks
    block = np.repeat(np.arange(blocks), lengths)
    shared = rng.normal(0, rng.uniform(0.02, 0.1), blocks)
    if rng.random() < 0.4:
        shared = np.cumsum(shared) * 0.7
    times = _times(rng, len(block), blocks * HOUR * rng.choice([0.25, 1, 2, 3, 4, 6]))
    shift = shared[block] + rng.choice([0, rng.uniform(-0.4, 0.4)]) * block / blocks
    shift += rng.choice([0, 0, 0.15]) * np.sin(2 * np.pi * (times / DAY + rng.random()))
    return SeededLog(times, (block + rng.integers(2)) % 2 == 1, shift)


def _before_after(rng: Generator, span: float | None = None) -> SeededLog:
    rows = int(rng.integers(200, 801))
    span = span or HOUR * float(rng.choice([6, 20, 48, 100, 240]))
    return SeededLog(
        _times(rng, rows, span), np.arange(rows) >= rows * rng.uniform(0.35, 0.65), np.zeros(rows)
    )


def _with_effect(rng: Generator, log: SeededLog) -> SeededLog:
    size = _size(rng)
    log.shift, log.effect = log.shift + size * log.on, float(np.exp(size))
    return log


def _side_by_side(rng: Generator) -> SeededLog:
    log = _before_after(rng)
    log.on = rng.random(len(log.on)) < rng.uniform(0.25, 0.5)
    log.shift = np.cumsum(rng.normal(0, 0.01, len(log.on)))
    return log


def _paired(rng: Generator) -> SeededLog:
    inputs = int(rng.integers(25, 150))
    order = np.arange(2 * inputs) if rng.random() < 0.5 else rng.permutation(2 * inputs)
    pair, on = order // 2, order % 2 == 1
    times = _times(rng, 2 * inputs, HOUR * rng.uniform(1, 30))
    shift = rng.normal(0, rng.uniform(0.3, 1), inputs)[pair]
    return SeededLog(times, on, shift, columns={"input": pair}, noise=rng.uniform(0.05, 0.18))


def _trend(rng: Generator) -> SeededLog:
    log = _before_after(rng)
    log.shift, log.confounder = 2 * _size(rng) * (log.times - log.times[0]) / np.ptp(log.times), "drift"
    return log


def _daily(rng: Generator, hours: Array, peak: float) -> Array:
    distance = (hours - peak + 12) % 24 - 12
    if rng.random() < 0.3:
        return _size(rng) * (np.abs(distance) < 5)
    return 0.75 * _size(rng) * np.cos(2 * np.pi * distance / 24)


def _time_of_day(rng: Generator) -> SeededLog:
    """Before and after, measured at different hours: over several days each, or within one."""
    log, peak = _before_after(rng), rng.uniform(0, 24)
    rows, days = len(log.on), int(rng.integers(1, 6))
    hours = peak - 12 * ~log.on + rng.uniform(-4, 4, rows)
    day = rng.integers(0, days, rows) + (days - 1) * log.on + (days > 1) * log.on
    log.times = _START + day * DAY + hours * HOUR
    log.shift, log.confounder = _daily(rng, hours, peak), "time_of_day"
    return log


def _daily_schedule(rng: Generator) -> SeededLog:
    """Many blocks, but on at the same hours each day."""
    log, peak = _before_after(rng, DAY * rng.uniform(3, 10)), rng.uniform(0, 24)
    hours = log.times / HOUR % 24
    log.on = np.abs((hours - peak + 12) % 24 - 12) < rng.choice([4, 5, 6])
    log.shift, log.confounder = _daily(rng, hours, peak), "time_of_day"
    return log


def _version_bump(rng: Generator) -> SeededLog:
    log = _before_after(rng)
    rows = len(log.on)
    bumped = np.arange(rows) >= log.on.argmax() + rng.choice([0, 1, 1, 1]) * rng.uniform(-0.08, 0.08) * rows
    log.columns["version"] = np.where(
        bumped, *[("2.4.0", "2.3.1"), ("1.5", "1.4"), ("18", "17")][rng.integers(3)]
    )
    log.shift, log.confounder = _size(rng) * bumped, "column:version"
    return log


def _mix_shift(rng: Generator, log: SeededLog) -> SeededLog:
    rows, way = len(log.on), rng.choice([-1, 1]) * (2 * log.on - 1)
    if rng.random() < 0.6:
        heavy = rng.random(rows) < 0.5 + way * rng.uniform(0.2, 0.4)
        log.columns["work"] = np.where(heavy, "report", rng.choice(["search", "view"], rows))
        log.shift = log.shift + np.log(rng.uniform(1.6, 3)) * heavy
    else:
        size = rng.normal(0.3 * way, 0.5)
        log.columns["work"] = np.round(400 * np.exp(size)).astype(int) + 1
        log.shift = log.shift + rng.uniform(0.5, 1) * size
    log.confounder = "column:work"
    return log


def _host_follows_switch(rng: Generator) -> SeededLog:
    log = _alternating(rng)
    slow = log.on ^ (rng.random(len(log.on)) < rng.choice([0, 0.02, 0.1]))
    log.columns["pool"] = np.where(slow, "east", "west")
    log.shift, log.confounder = log.shift + _size(rng) * slow, "column:pool"
    return log


def _never_came_back(rng: Generator) -> SeededLog:
    log, size = _before_after(rng), _size(rng)
    block = np.searchsorted([rng.uniform(0.2, 0.35), rng.uniform(0.6, 0.75)], np.linspace(0, 1, len(log.on)))
    log.on, log.confounder = block == 1, "drift"
    log.shift = np.array([0, size, size * rng.uniform(0.6, 1.1)])[block]
    return log


KINDS: dict[str, Callable[[Generator], SeededLog]] = {
    "real, switch-back": lambda rng: _with_effect(rng, _alternating(rng)),
    "real, side by side": lambda rng: _with_effect(rng, _side_by_side(rng)),
    "real, paired": lambda rng: _with_effect(rng, _paired(rng)),
    "none, switch-back": _alternating,
    "none, side by side": _side_by_side,
    "none, paired": _paired,
    "steady trend": _trend,
    "time of day": _time_of_day,
    "time of day, switch-back": _daily_schedule,
    "version bump": _version_bump,
    "mix of work": lambda rng: _mix_shift(rng, _before_after(rng)),
    "mix of work, switch-back": lambda rng: _mix_shift(rng, _alternating(rng)),
    "host pool, switch-back": _host_follows_switch,
    "baseline never came back": _never_came_back,
}


def write_log(folder: Path, kind: str, seed: int) -> tuple[SeededLog, dict[str, Any]]:
    """Writes folder/log.csv. Returns its truth, and how to read it as `LogSource`'s arguments."""
    rng = np.random.default_rng([seed, *kind.encode()])
    log = KINDS[kind](rng)
    rows, stamp = len(log.on), _time_format(rng)
    scatter = rng.standard_t(4, rows) / 1.15 if rng.random() < 0.3 else rng.normal(size=rows)
    stalls = (rng.random(rows) < rng.choice([0, 0, 0.03])) * rng.uniform(1, 3, rows)
    values = rng.uniform(1, 900) * np.exp(
        log.shift + (log.noise or rng.uniform(0.12, 0.35)) * scatter + stalls
    )
    spelling = _SPELLINGS[rng.integers(len(_SPELLINGS))]
    columns = {
        "request": [f"{n:08x}" for n in rng.permutation(rows)] if rng.random() < 0.5 else np.arange(rows),
        "time": [stamp(seconds) for seconds in log.times],
        "latency": np.round(values, 4),
        "host": rng.choice([f"web-{n}" for n in range(rng.integers(2, 12))], rows),
        "bytes": rng.integers(100, 90_000, rows),
        "retries": rng.poisson(0.4, rows),
        **log.columns,
    }
    source: dict[str, Any] = {"log": str(folder / "log.csv"), "time": "time", "value": "latency"}
    source["pair"] = "input" if "input" in columns else None
    order = np.argsort(log.times, kind="stable")
    switches = order[np.flatnonzero(np.diff(log.on[order], prepend=~log.on[order[0]]))]
    if len(switches) < 50 and rng.random() < 0.3:
        source["switches"] = str(folder / "switches.csv")
        history = [(stamp(log.times[row]), "on" if log.on[row] else "off") for row in switches]
        _write(folder / "switches.csv", ["time", "state"], history)
    else:
        columns["flag"], source["state"] = [spelling[int(on)] for on in log.on], "flag"
    lines = list(zip(*columns.values(), strict=True))
    _write(
        folder / "log.csv",
        list(columns),
        [lines[n] for n in (rng.permutation(rows) if seed % 3 == 0 else order)],
    )
    return log, source


def _time_format(rng: Generator) -> Callable[[float], str]:
    zone = timezone(timedelta(hours=int(rng.integers(-8, 9))))
    formats: list[Callable[[float], str]] = [
        lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}",
        lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}",
        lambda seconds: datetime.fromtimestamp(seconds, zone).isoformat(),
        lambda seconds: f"{seconds:.3f}",
        lambda seconds: f"{seconds * 1000:.0f}",
    ]
    return formats[rng.integers(len(formats))]


def _write(path: Path, header: list[str], rows: list[Any]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])

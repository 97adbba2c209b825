"""How long `reviewer score` takes to build its cache, in real processes.

It is measured cold, after one more run, with many routes, and with many defects on few pages.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.studies import add_run, make_crowded_study, make_routed_study, make_study

FINDINGS, RUNS, EVENTS = 1_000_000, 10_000, 10_000_000
MEMORY_BYTES = 2 * 10**9
ADDRESSES, DEFECTS = 3_000, 10_000
ROUNDS = 3

_BARE_LOAD = """
import pathlib, sys, duckdb
with duckdb.connect(sys.argv[2]) as connection:
    for path in pathlib.Path(sys.argv[1]).glob("*.csv"):
        connection.execute(f"CREATE TABLE {path.stem} AS FROM read_csv(?)", [str(path)])
"""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int | None  # Windows doesn't say


def cost_of(*arguments: str | Path) -> Cost:
    """Run Python to its end with these arguments, and return its time and peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    peak = None
    if sys.platform != "win32":
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(time.perf_counter() - start, peak)


def _score(study: Path) -> Cost:
    return cost_of("-m", "reviewer", "score", "-C", study)


def _fresh_study(folder: Path, scale: float) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return make_study(
        folder,
        findings=round(FINDINGS * scale),
        runs=max(1, round(RUNS * scale)),
        events=round(EVENTS * scale),
    )


def _round(workdir: Path, scale: float) -> tuple[Cost, ...]:
    study = _fresh_study(workdir / "build-whole", scale)
    tenth = _score(_fresh_study(workdir / "build-tenth", scale / 10))
    bare = cost_of("-c", _BARE_LOAD, study, study / "bare.duckdb")
    cold = _score(study)
    add_run(study, round(RUNS * scale) + 1, findings=FINDINGS // RUNS, events=EVENTS // RUNS)
    return tenth, bare, cold, _score(study)


def typical(costs: Sequence[Cost]) -> Cost:
    """Return the median time, and the highest peak."""
    peaks = [cost.peak_bytes for cost in costs if cost.peak_bytes]
    return Cost(statistics.median(cost.seconds for cost in costs), max(peaks, default=None))


def _cold_ratio(larger: Path, smaller: Path) -> float:
    """Score two studies from nothing, by turns, and divide their median times."""
    costs: dict[Path, list[Cost]] = {larger: [], smaller: []}
    for _ in range(ROUNDS):
        for study, measured in costs.items():
            shutil.rmtree(study / ".reviewer", ignore_errors=True)
            measured.append(_score(study))
    return typical(costs[larger]).seconds / typical(costs[smaller]).seconds


def measure_shapes(workdir: Path, scale: float) -> list[tuple[str, str, float, str]]:
    """Measure the two shapes of study in which work could grow as a product."""
    addresses, defects = max(1, round(ADDRESSES * scale)), max(4, round(DEFECTS * scale))
    routes = _cold_ratio(
        make_routed_study(workdir / "routes-300", routes=300, addresses=addresses),
        make_routed_study(workdir / "routes-30", routes=30, addresses=addresses),
    )
    crowded = _cold_ratio(
        make_crowded_study(workdir / "crowded-whole", defects=defects),
        make_crowded_study(workdir / "crowded-quarter", defects=defects // 4),
    )
    return [
        (f"cold `score`: 300 `[pages]` routes, {addresses:,} addresses", "30 routes", routes, "≤ 1.5×"),
        (
            f"cold `score`: `*` runs with page-level findings, {defects:,} defects on 20 pages",
            f"{defects // 4:,} defects",
            crowded,
            "≤ 5×",
        ),
    ]


def measure(workdir: Path, scale: float = 1.0) -> list[tuple[str, str, float, str]]:
    """Rows of (what, beside, ratio, target). `scale` shrinks the study, for a quick try."""
    rounds = [_round(workdir, scale) for _ in range(ROUNDS)]
    tenth, bare, cold, added = map(typical, zip(*rounds, strict=True))
    print(f"  cold build: {cold.seconds:.1f} s; adding a run: {added.seconds:.1f} s", file=sys.stderr)

    sizes = f"{EVENTS * scale:,.0f} events, {FINDINGS * scale:,.0f} findings, {RUNS * scale:,.0f} runs"
    rows = [
        (f"cold `score`: {sizes}", "DuckDB's `read_csv` loading them", cold.seconds / bare.seconds, "≤ 1.6×"),
        ("the same", "a tenth of it", cold.seconds / tenth.seconds, "≤ 12×"),
    ]
    if cold.peak_bytes is not None:
        rows.append(("its peak memory", "2 GB", cold.peak_bytes / MEMORY_BYTES, "≤ 1×"))
    return [
        *rows,
        ("adding one run, as new files", "the cold build", added.seconds / cold.seconds, "≤ 0.25×"),
        *measure_shapes(workdir, scale),
    ]

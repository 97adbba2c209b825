"""How often attribution is right on logs with known truth, and how its time grows with a log's length."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import polars as pl

from benchmarks.real_series import LAYOUTS, Rates, Series, made_up_series, rates, read_series
from benchmarks.seeded_logs import KINDS, SeededLog, write_log
from reviewer.cli.output import print_table, warn
from reviewer.followup.attribution.result import Attribution
from reviewer.followup.changes import measurement
from reviewer.followup.changes.source import LogSource
from reviewer.followup.changes.states import Versions

LOGS_OF_A_KIND = 100
SERIES = Path(__file__).resolve().parents[2] / "shared" / "data" / "series"


class Tally(NamedTuple):
    """`credit` and `caused` are shares of the kind's logs."""

    is_real: bool
    credit: float
    caused: float


def credit(truth: SeededLog, found: Attribution) -> float:
    if truth.effect != 1:
        is_right = found.verdict == "caused" and ((found.ratio or 1) > 1) == (truth.effect > 1)
        return 1.0 if is_right else 0.25 if found.verdict == "cannot_tell" else 0.0
    if found.verdict == "caused":
        return 0.0
    first = found.confounders[0].name if found.confounders else None
    return 0.5 if truth.confounder and first != truth.confounder else 1.0


def tally(workdir: Path, kind: str, seeds: Iterable[int]) -> Tally:
    results = []
    for seed in seeds:
        truth, source = write_log(workdir, kind, seed)
        found = measurement.measure(LogSource(**source), Versions(), 1.1).found
        results.append((credit(truth, found), found.verdict == "caused"))
    return Tally(truth.effect != 1, *map(float, np.mean(results, axis=0)))


def seconds_for(workdir: Path, rows: int) -> float:
    """The whole command, in a process of its own: the quicker of two runs."""
    rng, path = np.random.default_rng(1), workdir / "long.csv"
    on = np.arange(rows) * 40 // rows % 2
    frame = {
        "request": np.arange(rows),
        "time": (1_772_000_000_000 + np.arange(rows) * (864_000_000 // rows)).astype("datetime64[ms]"),
        "flag": on,
        "latency": np.round(np.exp(0.3 * on + rng.normal(5, 0.3, rows)), 2),
        "host": rng.choice(["web-1", "web-2", "web-3"], rows),
        "bytes": rng.integers(100, 90_000, rows),
    }
    pl.DataFrame(frame).write_csv(path)
    command = [sys.executable, "-m", "reviewer", "attribute", str(path), "--json"]
    timings = []
    for _ in range(2):
        start = time.perf_counter()
        subprocess.run(
            [*command, "--value=latency", "--time=time", "--state=flag"], check=True, capture_output=True
        )
        timings.append(time.perf_counter() - start)
    return min(timings)


def measure(workdir: Path, scale: float = 1.0) -> list[tuple[str, str, float, str]]:
    """Rows of what, beside, figure and target."""
    real = _by_design(read_series(SERIES), scale, 0)
    return _figures(workdir, scale, _tallies(workdir, scale, 0)) + _real_figures(real)


def _seeds(scale: float, first: int) -> range:
    return range(first, first + max(1, round(LOGS_OF_A_KIND * scale)))


def _by_design(series: list[Series], scale: float, first_seed: int) -> dict[str, Rates]:
    if not series:
        warn("There are no real series, so only made-up logs are measured. --series names a folder of them.")
        return {}
    return {name: rates(series, name, _seeds(scale, first_seed)) for name in LAYOUTS}


def _real_figures(real: dict[str, Rates]) -> list[tuple[str, str, float, str]]:
    if not real:
        return []
    false_causes = 100 * max(each.false_causes for each in real.values())
    coverage = 100 * min(each.coverage for each in real.values())
    return [
        ("placebos on real series `caused`, in the worst design", "100 placebos", false_causes, "≤ 5"),
        ("intervals that hold the truth, in the worst design", "100 intervals", coverage, "≥ 93"),
    ]


def _tallies(workdir: Path, scale: float, first_seed: int) -> dict[str, Tally]:
    workdir.mkdir(parents=True, exist_ok=True)
    return {kind: tally(workdir, kind, _seeds(scale, first_seed)) for kind in KINDS}


def _figures(workdir: Path, scale: float, tallies: dict[str, Tally]) -> list[tuple[str, str, float, str]]:
    rows = max(1000, round(1_000_000 * scale))
    score = 100 * float(np.mean([each.credit for each in tallies.values()]))
    worst = 100 * max(each.caused for each in tallies.values() if not each.is_real)
    growth = seconds_for(workdir, rows) / seconds_for(workdir, rows // 10)
    return [
        ("attribution's credit on seeded logs", "100 for the truth", score, "≥ 97"),
        ("`caused` with no effect, in the worst kind", "100 logs of that kind", worst, "≤ 5"),
        (f"`attribute` on {rows:,} rows", "a tenth of them", growth, "≤ 12×"),
    ]


@click.command()
@click.option("--scale", default=1.0, help="A multiple of the usual number of logs and rows.")
@click.option("--seed", default=0, help="The first seed.")
@click.option("--series", default=SERIES, type=Path, help="A folder of real series, as CSV files.")
def main(scale: float, seed: int, series: Path) -> None:
    real = _by_design(read_series(series), scale, seed)
    for kind, found in (("real", real), ("made-up", _by_design(made_up_series(seed), scale, seed))):
        designs = [(name, *(f"{share:.1%}" for share in each)) for name, each in found.items()]
        print_table([f"design, on {kind} series", "placebos caused", "coverage", "effects found"], designs)
    with tempfile.TemporaryDirectory() as name:
        tallies = _tallies(Path(name), scale, seed)
        kinds = [(kind, f"{100 * each.credit:.1f}", f"{each.caused:.0%}") for kind, each in tallies.items()]
        print_table(["kind of log", "credit", "caused"], kinds)
        figures = _figures(Path(name), scale, tallies) + _real_figures(real)
        print_table(["what", "beside", "figure", "target"], [(a, b, f"{c:.1f}", d) for a, b, c, d in figures])


if __name__ == "__main__":
    main()

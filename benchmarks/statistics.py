"""How long `reviewer stats --json` takes on the large study, beside a cold `score` of it."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.build import EVENTS, FINDINGS, RUNS
from benchmarks.studies import make_study

ROUNDS = 3


def _seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "reviewer", *arguments]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def measure(workdir: Path, scale: float = 1.0) -> list[tuple[str, str, float, str]]:
    """Return rows of (what, beside, ratio, target). `scale` shrinks the study, for a quick try."""
    study, events = workdir / "statistics", round(EVENTS * scale)
    make_study(study, findings=round(FINDINGS * scale), runs=max(1, round(RUNS * scale)), events=events)
    scores, statistics = [], []
    for _ in range(ROUNDS):
        shutil.rmtree(study / ".reviewer", ignore_errors=True)
        scores.append(_seconds("score", "-C", study))
        statistics.append(_seconds("stats", "--json", "-C", study))
    print(f"  cold score: {median(scores):.1f} s; stats --json: {median(statistics):.1f} s", file=sys.stderr)
    what = f"`stats --json` on {events:,} events, with the contrasts"
    return [(what, "a cold `score`", median(statistics) / median(scores), "≤ 0.5×")]

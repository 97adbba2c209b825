"""Whether one `reviewer import` slows down as a study gathers runs, in real processes.

Each study is made of imported runs, with files of their own, and has been scored once. The time is that
of the whole command, which also scores the new run to say whether it meets the defects.
"""

import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from reviewer.importing.files import import_scans
from reviewer.runs.files import RunFiles
from reviewer.scanners.reports import read_report
from reviewer.study.settings import Settings

RUNS = 2000
FINDINGS_A_RUN = 30
ROUNDS = 5


def _report(path: Path) -> Path:
    nodes = [{"target": [f"#item-{n}"], "html": f'<img id="item-{n}">'} for n in range(FINDINGS_A_RUN)]
    report = {
        "url": "http://localhost/",
        "violations": [{"id": "image-alt", "help": "No text", "nodes": nodes}],
    }
    path.write_text(json.dumps(report), encoding="utf-8")
    return path


def _study(folder: Path, report: Path, runs: int) -> Path:
    """Import a control and one seeded run, then copy that run's files under other ids."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "defects.csv").write_text("defect_id,page,element\nd,/,#item-0\n", encoding="utf-8")
    import_scans(folder, [read_report(report)], "control", {})
    first = import_scans(folder, [read_report(report)], "first", {"defect_id": "d"}).saved
    for name in first.files:
        text = (folder / name).read_text("utf-8")
        for number in range(runs - 2):
            copy = RunFiles(folder, Settings(), f"run-{number}").name(name.partition("/")[0])
            (folder / copy).write_text(text.replace("\nfirst,", f"\nrun-{number},"), encoding="utf-8")
    _seconds("score", "-C", folder)
    return folder


def _seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "reviewer", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def measure(workdir: Path, scale: float = 1.0) -> list[tuple[str, str, float, str]]:
    """Return rows of (what, beside, ratio, target). `scale` shrinks the studies, for a quick try."""
    workdir.mkdir(parents=True, exist_ok=True)
    report = _report(workdir / "import-report.json")
    sizes = (max(2, round(RUNS * scale)), max(2, round(RUNS * scale / 10)))
    studies = [_study(workdir / f"import-{n}", report, runs) for n, runs in enumerate(sizes)]
    rounds = [
        [_seconds("import", report, "--run", f"added-{n}", "--defect", "d", "-C", study) for study in studies]
        for n in range(ROUNDS)
    ]
    large, small = map(statistics.median, zip(*rounds, strict=True))
    print(f"  one import: {large:.2f} s, and {small:.2f} s in the smaller study", file=sys.stderr)
    return [(f"one `import` into {sizes[0]:,} runs", f"into {sizes[1]:,}", large / small, "≤ 1.5×")]

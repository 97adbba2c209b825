"""Whether one `reviewer import` slows down as a study gathers runs, in real processes.

A study is made in three ways: of imported runs, scored once; and by a script, with a file for each run or
one for each table, and never scored. The figure is the CPU time of the whole command, which also scores the
new run to say whether it meets the defects.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from reviewer.importing.files import import_scans
from reviewer.runs.files import RunFiles
from reviewer.scanners.reports import read_report
from reviewer.study.settings import Settings

RUNS = 2000
FINDINGS_A_RUN = 30
ROUNDS = 5
_RUNS_HEADER = "run_id,defect_id\n"
_FINDINGS_HEADER = "run_id,finding_id,type,page,element\n"


def _report(path: Path) -> Path:
    nodes = [{"target": [f"#item-{n}"], "html": f'<img id="item-{n}">'} for n in range(FINDINGS_A_RUN)]
    report = {
        "url": "http://localhost/",
        "violations": [{"id": "image-alt", "help": "No text", "nodes": nodes}],
    }
    path.write_text(json.dumps(report), encoding="utf-8")
    return path


def _imported(folder: Path, report: Path, runs: int) -> None:
    """Import a control and one seeded run, then copy that run's files under other ids."""
    import_scans(folder, [read_report(report)], "control", {})
    first = import_scans(folder, [read_report(report)], "first", {"defect_id": "d"})[0]
    for name in first.files:
        text = (folder / name).read_text("utf-8")
        for number in range(runs - 2):
            copy = RunFiles(folder, Settings(), f"run-{number}").name(name.partition("/")[0])
            (folder / copy).write_text(text.replace("\nfirst,", f"\nrun-{number},"), encoding="utf-8")
    _seconds("score", "-C", folder)


def _rows(number: int) -> tuple[str, str]:
    """Return a run's line of the runs table, and its lines of findings."""
    findings = "".join(f"run-{number},{n},image-alt,/,#item-{n}\n" for n in range(FINDINGS_A_RUN))
    return f"run-{number},{'d' if number else ''}\n", findings


def _a_file_for_each_run(folder: Path, report: Path, runs: int) -> None:
    for table, header, part in (("runs", _RUNS_HEADER, 0), ("findings", _FINDINGS_HEADER, 1)):
        (folder / table).mkdir()
        for number in range(runs):
            (folder / table / f"run-{number}.csv").write_text(header + _rows(number)[part], encoding="utf-8")


def _a_file_for_each_table(folder: Path, report: Path, runs: int) -> None:
    for table, header, part in (("runs", _RUNS_HEADER, 0), ("findings", _FINDINGS_HEADER, 1)):
        lines = "".join(_rows(number)[part] for number in range(runs))
        (folder / f"{table}.csv").write_text(header + lines, encoding="utf-8")


_KINDS: dict[str, Callable[[Path, Path, int], None]] = {
    "imported runs": _imported,
    "unscored runs, a file each": _a_file_for_each_run,
    "unscored runs in one file": _a_file_for_each_table,
}


def _seconds(*arguments: str | Path) -> float:
    before = os.times()
    subprocess.run([sys.executable, "-m", "reviewer", *arguments], check=True, capture_output=True)
    after = os.times()
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    # Windows doesn't count the time of children.
    return spent or after.elapsed - before.elapsed


def measure(workdir: Path, scale: float = 1.0) -> list[tuple[str, str, float, str]]:
    """Return rows of (what, beside, ratio, target). `scale` shrinks the studies, for a quick try."""
    workdir.mkdir(parents=True, exist_ok=True)
    report = _report(workdir / "import-report.json")
    sizes = (max(2, round(RUNS * scale)), max(2, round(RUNS * scale / 10)))
    studies = [workdir / f"import-{number}" for number in range(len(sizes))]
    results = []
    for kind, fill in _KINDS.items():
        for study, runs in zip(studies, sizes, strict=True):
            shutil.rmtree(study, ignore_errors=True)
            study.mkdir()
            (study / "defects.csv").write_text("defect_id,page,element\nd,/,#item-0\n", encoding="utf-8")
            fill(study, report, runs)
        rounds = [
            [_seconds("import", report, "--run", f"added-{n}", "--defect", "d", "-C", one) for one in studies]
            for n in range(ROUNDS)
        ]
        large, small = map(statistics.median, zip(*rounds, strict=True))
        print(f"  one import among {kind}: {large:.2f} s, and {small:.2f} s with a tenth", file=sys.stderr)
        results.append(
            (f"one `import` into {sizes[0]:,} {kind}", f"into {sizes[1]:,}", large / small, "≤ 1.5×")
        )
    return results

"""Detects signals in the runs that a study has, and saves them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.job import Job
from reviewer.common.text import pluralise, quoted
from reviewer.runs.files import read_rows
from reviewer.runs.tables import Detected
from reviewer.runs.writer import Saved, save_detected
from reviewer.sessions.signals.detection import Coverage, detect_in_study
from reviewer.study.folder import is_run_file, missing_table, table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings, read_settings


class Detection(NamedTuple):
    """What became of each run that has events, and what the user should know."""

    runs: list[Saved]
    notes: list[str]


def detect_runs(
    folder: Path, run_ids: Sequence[str], replace: bool = False, job: Job | None = None
) -> Detection:
    """Detect the signals in some runs of a study, or in all if none is named, and save them."""
    job = job or Job()
    settings, files = read_settings(folder), table_files(folder)
    if not files["runs"]:
        raise ReviewerError(missing_table(folder, "runs"))
    known = dict.fromkeys(row["run_id"] for row in read_rows(folder, settings, TABLES["runs"], files["runs"]))
    for run_id in run_ids:
        if run_id not in known:
            raise ReviewerError(f"The study has no run {quoted(run_id)}. {suggestion(run_id, known)}")
    found = detect_in_study(folder, settings, run_ids, job)
    if strays := sorted(found.coverage.keys() - known.keys()):
        raise ReviewerError(
            f"The events table has the run {quoted(strays[0])}, which is not in the runs table."
        )
    eventless = [run_id for run_id in run_ids or known if run_id not in found.coverage]
    if run_ids and eventless:
        raise ReviewerError(
            f"The run {quoted(eventless[0])} has no events, so there is nothing to detect in it."
        )
    if not found.coverage:
        raise ReviewerError("The study has no events. Add events.csv, or traces with `reviewer import`.")
    job.step("Saving the findings", 0.9)
    detected = {
        run_id: found.signals.get(run_id, Detected([])) for run_id in known if run_id in found.coverage
    }
    saved = save_detected(folder, detected, replace)
    notes = [*found.notices, *_coverage_notes(found.coverage)]
    if eventless:
        notes.append(f"{_some(eventless)} no events, and nothing was detected there.")
    own_files = [name for name in files["findings"] if not is_run_file(name)]
    if doubled := _doubled(folder, settings, own_files, detected):
        notes.append(f"{_some(doubled)} findings of the same types in your own table too. Both are scored.")
    return Detection(saved, notes)


def _some(run_ids: Sequence[str]) -> str:
    """Begin a sentence about what some runs have."""
    verb = "has" if len(run_ids) == 1 else "have"
    return f"{pluralise(len(run_ids), 'run')} ({quoted(', '.join(run_ids))}) {verb}"


def _coverage_notes(coverage: dict[str, Coverage]) -> list[str]:
    """Say where a rule could not have fired, so that its silence is not taken for a clean result."""
    notes = []
    if clickless := [run_id for run_id, run in coverage.items() if not run.clicks]:
        notes.append(f"{_some(clickless)} no event whose action is click. That word is in lower case.")
    if blind := [run_id for run_id, run in coverage.items() if run.clicks and not run.effects]:
        notes.append(f"{_some(blind)} neither `changed` nor `state`, so no dead click can be found there.")
    return notes


def _doubled(folder: Path, settings: Settings, files: list[str], detected: dict[str, Detected]) -> list[str]:
    ours = {(run_id, finding["type"]) for run_id, found in detected.items() for finding in found.findings}
    theirs = {(row["run_id"], row["type"]) for row in read_rows(folder, settings, TABLES["findings"], files)}
    return sorted({run_id for run_id, _ in ours & theirs})

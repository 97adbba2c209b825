"""Scores what was just imported, to say at once what is probably a mistake."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from reviewer.common.job import Job
from reviewer.common.text import pluralise, quoted
from reviewer.runs.files import RunFiles
from reviewer.runs.writer import Saved
from reviewer.study.folder import SETTINGS_FILE, table_files
from reviewer.study.settings import read_settings
from reviewer.tables.ignored import ignored_files
from reviewer.workspace import Workspace

# Past either size, scoring the whole study would take longer than the import.
_MOST_RUNS = 100
_MOST_BYTES = 50_000_000


def notices_after_import(folder: Path, runs: Sequence[Saved], job: Job, expect_controls: bool) -> list[str]:
    """List the study's notices, what its runs' controls lack, and the calls that are now stale.

    In a large study only the imported runs are scored, so that an import costs the same at any size.
    """
    files = table_files(folder)
    replaced = {saved.run_id for saved in runs if saved.action == "replaced"}
    may_have_stale_calls = bool(replaced) and (folder / "rulings").is_dir()
    if _is_large(folder, files) and not may_have_stale_calls:
        return _notices_of_runs_alone(folder, files["defects"], runs) + ignored_files(folder)
    workspace = Workspace(folder, job)
    notices = workspace.notices(routine=False)
    if expect_controls:
        notices += _about_controls(workspace, runs)
    return notices + _about_stale_calls(workspace, replaced)


def _is_large(folder: Path, files: dict[str, list[str]]) -> bool:
    if len(files["runs"]) > _MOST_RUNS:
        return True
    if sum((folder / name).stat().st_size for names in files.values() for name in names) > _MOST_BYTES:
        return True
    lines = sum((folder / name).read_bytes().count(b"\n") for name in files["runs"])
    return lines - len(files["runs"]) > _MOST_RUNS


def _notices_of_runs_alone(folder: Path, defect_files: list[str], runs: Sequence[Saved]) -> list[str]:
    settings = read_settings(folder)
    names = [SETTINGS_FILE, *defect_files]
    for saved in runs:
        ours = RunFiles(folder, settings, saved.run_id)
        if not (folder / ours.name("runs")).is_file() or saved.events:
            return [
                "The study is large, so this import wasn't checked against it. `reviewer score` does that."
            ]
        names += ours.names()
    with tempfile.TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as scratch:
        for name in names:
            if (folder / name).is_file():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / name, Path(scratch, name))
        rows = Workspace(Path(scratch)).store.query("imported_notices")
    return [f"Of this import alone: {row['notice']}" for row in rows]


def _about_controls(workspace: Workspace, runs: Sequence[Saved]) -> list[str]:
    notices = []
    for run in workspace.store.query("imported_runs", run_ids=json.dumps([saved.run_id for saved in runs])):
        if run["lacks_control"]:
            notices.append(
                "This run has no control yet. Import a scan of the clean target with the same "
                "--population and --pairing, and no --defect."
            )
        elif control := run["control_without_fingerprints"]:
            notices.append(
                f"The control {quoted(control)} has no fingerprints, so a finding that has only moved counts "
                "as new. Import the control again, with --replace."
            )
    return notices


def _about_stale_calls(workspace: Workspace, run_ids: set[str]) -> list[str]:
    standing = workspace.record.standing
    subjects = [subject for subject in standing.subjects() if subject.scope in run_ids]
    statuses = [standing.claim_status(claim) for subject in subjects for claim in standing.history(subject)]
    if "stale" not in statuses:
        return []
    calls = pluralise(statuses.count("stale"), "call")
    return [f"Stale on this run, and kept for another look: {calls}. See `reviewer rulings`."]

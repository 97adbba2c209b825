"""What `verify` points out about results, without failing."""

from reviewer.common.text import pluralise
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.items import changed_tables
from reviewer.freeze.manifest import Manifest
from reviewer.freeze.problems import some_of
from reviewer.freeze.run_changes import RunChanges
from reviewer.store.store import Row, Store


def plan_notes(store: Store) -> list[str]:
    """Say where the runs differ from the plan."""
    gaps = store.query("plan_gaps")
    missing = [_arm(row) for row in gaps if row["gap"] == "missing"]
    short = [f"{row['run_id']} ({row['has']} of {row['planned']})" for row in gaps if row["gap"] == "short"]
    unplanned = [row["run_id"] for row in gaps if row["gap"] == "unplanned"]
    sentences = [
        (missing, "planned run", "missing or failed"),
        (short, "run", "with too few usable sessions for the plan"),
        (unplanned, "run", "not planned"),
    ]
    return [
        f"{pluralise(len(runs), noun)} {what}: {some_of(runs, 20)}." for runs, noun, what in sentences if runs
    ]


def _arm(row: Row) -> str:
    parts = (row["defect_id"] or "control", row["population"], row["pairing"], row["replicate"])
    return " · ".join(part for part in parts if part)


def results_notes(files: WorkingFiles, manifest: Manifest, pending: RunChanges) -> list[str]:
    """Say which results were edited: those that amendments record, for good, and those `pending` one."""
    notes = []
    for amendment in manifest.amendments:
        if runs := amendment.altered_runs:
            notes.append(
                f"Results were edited: amendment {amendment.number} records {pluralise(len(runs), 'run')} "
                f"as edited or removed ({some_of(runs)}). {_moved(amendment.runs.verdicts_moved)}"
            )
    if manifest.amendments and (tables := changed_tables(files, manifest)):
        notes.append(f"Results changed since the last amendment: {some_of(tables)}.")
    for runs, what in ((pending.edited, "edited"), (pending.removed, "removed")):
        if runs:
            notes.append(
                f"Results were {what} since {manifest.last_link_name}, in {pluralise(len(runs), 'run')}: "
                f"{some_of(runs)}. The next amendment will list the verdicts that this moved."
            )
    return notes


def _moved(count: int | None) -> str:
    if count is None:
        return "It can't be told which verdicts that moved."
    return f"That moved {pluralise(count, 'verdict') if count else 'no verdict'}."

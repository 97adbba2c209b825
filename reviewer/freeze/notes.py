"""What `verify` points out about results, without failing."""

from reviewer.common.text import pluralise
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.items import results_hashes
from reviewer.freeze.manifest import Manifest
from reviewer.freeze.problems import some_of
from reviewer.store.store import Row, Store


def plan_notes(store: Store) -> list[str]:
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


def results_notes(files: WorkingFiles, manifest: Manifest) -> list[str]:
    if not manifest.amendments or (then := manifest.amendments[-1].results) is None:
        return []
    now = results_hashes(files)
    changed = [table for table in sorted({*then, *now}) if then.get(table) != now.get(table)]
    return [f"Results changed since the last amendment: {some_of(changed)}."] if changed else []

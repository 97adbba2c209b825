"""Checks what is said of a run against the study's own tables, before the run is written."""

from pathlib import Path

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import quoted
from reviewer.runs.csv_files import spelled
from reviewer.runs.files import defects_in, read_defects
from reviewer.runs.tables import Cells
from reviewer.study.settings import Settings

_ARM_FLAGS = {
    "defect_id": "--defect",
    "population": "--population",
    "pairing": "--pairing",
    "replicate": "--replicate",
}


def check_defects(folder: Path, settings: Settings, cell: str | None) -> None:
    """Raise unless the defects table has each defect that a `defect_id` cell names."""
    wanted = [defect_id for defect_id in defects_in(cell) if defect_id != "*"]
    if not wanted:
        return
    known = [defect["defect_id"] for defect in read_defects(folder, settings)]
    for defect_id in wanted:
        if defect_id not in known:
            raise ReviewerError(
                f"--defect {quoted(defect_id)} is not in the defects table. {suggestion(defect_id, known)}"
            )


def check_agrees(run_id: str, own: Cells, given: Cells) -> None:
    """Raise unless what is given agrees with the run's row in the user's own table, which stays."""
    start = f"Your runs table has the run {quoted(run_id)}"
    for column, flag in _ARM_FLAGS.items():
        if column in given and set(defects_in(spelled(given[column]))) != set(defects_in(own[column])):
            raise ReviewerError(
                f"{start} with the {column} {quoted(own[column])}, not {quoted(given[column])}. "
                f"Leave out {flag}, or change the table."
            )
    if given.get("status") == "failed" and own["status"] != "failed":
        raise ReviewerError(
            f"The scan didn't finish: {given.get('failure')}.",
            f"{start} as ok. Set its status to failed, so that it is no miss, or scan again.",
        )

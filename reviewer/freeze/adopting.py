"""Adopting another criterion, on the record."""

from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.results.settings_editing import edited_settings
from reviewer.results.what_if import Trial
from reviewer.rulings.calls import MAX_SUBJECTS
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.subjects import Subject
from reviewer.rulings.writer import RulingWriter
from reviewer.study.folder import SETTINGS_FILE
from reviewer.study.settings import read_settings


def adopt(
    writer: RulingWriter, trial: Trial, planned: str, did: str, why: str, seen: str, direction: str
) -> Ruling:
    """Edit study.toml, keeping its comments, and record the deviation."""
    folder = writer.record.folder
    if read_settings(folder).criterion != trial.before:
        raise ReviewerError(
            f"The criterion in {SETTINGS_FILE} changed while you were trying another. Try it again."
        )
    edited = edited_settings(
        folder, lambda document: document.setdefault("criterion", {}).update(trial.changes)
    )
    moved = [Subject("verdict", before["run_id"], before["defect_id"]) for before, _ in trial.moves]
    subjects = [Subject("item", "", SETTINGS_FILE), *moved][:MAX_SUBJECTS]
    # The deviation goes first: a crash between the two must not leave a change that nothing explains.
    deviation = writer.deviation(planned, did, why, seen, direction, subjects)
    try:
        write_atomically(folder / SETTINGS_FILE, edited)
    except ReviewerError:
        writer.withdraw(
            deviation.id, f"{SETTINGS_FILE} could not be written, so the criterion did not change."
        )
        raise
    return deviation

"""Trying another criterion, and adopting it on the record."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.job import Job
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.subjects import Subject
from reviewer.rulings.writer import RulingWriter
from reviewer.store.store import Row
from reviewer.study.folder import SETTINGS_FILE
from reviewer.study.settings import Criterion, read_settings, with_criterion
from reviewer.workspace import Workspace


class Trial(NamedTuple):
    """What another criterion would do. `moves` has each verdict that differs, as it is and as it would be."""

    before: Criterion
    after: Criterion
    moves: list[tuple[Row, Row]]
    verdicts_before: list[Row]
    verdicts_after: list[Row]

    @property
    def changes(self) -> dict[str, Any]:
        return {
            key: value for key, value in self.after._asdict().items() if value != getattr(self.before, key)
        }

    def wording(self, criterion: Criterion) -> str:
        return ", ".join(f"{key} = {str(getattr(criterion, key)).lower()}" for key in self.changes)

    @property
    def direction(self) -> str:
        """Say whom the change would favour, in the words of a deviation."""
        were_hits = [(before["verdict"] == "hit", after["verdict"] == "hit") for before, after in self.moves]
        gained, lost = (False, True) in were_hits, (True, False) in were_hits
        if gained != lost:
            return "favourable" if gained else "conservative"
        return "unknown" if self.moves else "neutral"


def try_criterion(workspace: Workspace, values: Mapping[str, Any], job: Job | None = None) -> Trial:
    """Score the study with some of its criterion changed. This writes nothing."""
    settings = with_criterion(workspace.settings, values, "The criterion")
    before = after = workspace.store.query("compared_verdicts")
    if settings != workspace.settings:
        with workspace.store.rescored(settings, job) as trial:
            after = trial.query("compared_verdicts")
    moves = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    return Trial(workspace.settings.criterion, settings.criterion, moves, before, after)


def adopt(
    writer: RulingWriter, trial: Trial, planned: str, did: str, why: str, seen: str, direction: str
) -> Ruling:
    """Edit study.toml, keeping its comments, and record the deviation."""
    from reviewer.results.settings_editing import edited_settings
    from reviewer.rulings.calls import MAX_SUBJECTS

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

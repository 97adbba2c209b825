"""One call on all the runs in which a detector was shown a defect. It is one ruling, so it has one undo."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reviewer.rulings.record import Record
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.subjects import Subject
from reviewer.rulings.writer import RulingWriter

Stance = Literal["accept", "qualify", "reject"]


class CellCall(NamedTuple):
    subjects: list[Subject]
    call: str
    to: str | None = None


def cell_call(record: Record, defect_id: str, run_ids: Sequence[str], stance: Stance) -> CellCall:
    """Say which call a stance on a cell comes to.

    Rejecting takes away the credit of the runs that have any. Where none has, it makes them hits.
    """
    subjects = [Subject("verdict", run_id, defect_id) for run_id in run_ids]
    if stance != "reject":
        return CellCall(subjects, "upheld" if stance == "accept" else "qualified")
    anchors = record.anchors.make(subjects)
    if credited := [one for one, now in anchors.items() if now["verdict"] == "hit" or now.get("noticed")]:
        return CellCall(credited, "overturned", "miss")
    tried = [one for one, now in anchors.items() if now["verdict"] != "short"]
    return CellCall(tried or subjects, "overturned", "hit")


def rule_on_cell(
    writer: RulingWriter,
    defect_id: str,
    run_ids: Sequence[str],
    stance: Stance,
    why: str = "",
    settle: bool = False,
) -> Ruling:
    """Record that call."""
    subjects, call, to = cell_call(writer.record, defect_id, run_ids, stance)
    return writer.rule(subjects, call, why, to=to, settle=settle)

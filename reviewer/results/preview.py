"""What a call would do to the tallies and the answer, before it is made."""

from collections.abc import Sequence

from reviewer.results.tally import Tallies
from reviewer.rulings.calls import check_call, check_overturning
from reviewer.rulings.calls_table import call_row
from reviewer.rulings.record import Record
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Claim
from reviewer.rulings.subjects import Subject


def tallies_after(
    record: Record,
    subjects: Sequence[Subject],
    call: str,
    to: str | None,
    author: str,
    settle: bool = False,
) -> Tallies:
    """Work out the tallies as if that call were made. This refuses what ruling would refuse."""
    subjects = list(dict.fromkeys(subjects))
    check_call(subjects, call, to)
    verdicts = record.anchors.make([subject for subject in subjects if subject.kind == "verdict"])
    if call == "overturned":
        check_overturning(verdicts, to)
    anchors = {subject: verdicts.get(subject, {}) for subject in subjects}
    draft = Ruling.of("", {"kind": "triage", "author": author, "call": call, "to": to}, "", "")
    standing: dict[Subject, list[Claim]] = {
        subject: [*record.standing.current(subject), Claim(draft, str(subject), subject, anchor, subject, "")]
        for subject, anchor in anchors.items()
    }
    for claims in record.replaced(anchors, call, author, settle).values():
        for claim in claims:
            if claim.target:
                kept = standing.get(claim.target, record.standing.current(claim.target))
                standing[claim.target] = [other for other in kept if other is not claim]
    with record.trying([call_row(subject, claims) for subject, claims in standing.items()]) as store:
        return Tallies.of(store)

"""What a call would do to the tally, before it is made."""

from collections.abc import Sequence

from reviewer.results.tally import Tally
from reviewer.rulings.calls import check_call, check_overturning, replaced_claims
from reviewer.rulings.calls_table import call_row
from reviewer.rulings.record import Record
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Claim
from reviewer.rulings.subjects import Subject


def tally_after(
    record: Record,
    subjects: Sequence[Subject],
    call: str,
    to: str | None = None,
    author: str | None = None,
    settle: bool = False,
) -> Tally:
    """Work out the whole tally as if that call were made. This refuses what ruling would refuse."""
    subjects = list(dict.fromkeys(subjects))
    check_call(subjects, call, to)
    verdicts = record.anchors.make([subject for subject in subjects if subject.kind == "verdict"])
    if call == "overturned":
        check_overturning(verdicts, to)
    if author is None:
        from reviewer.common.git import identity

        author = identity(record.folder)
    draft = Ruling("", {"kind": "triage", "author": author, "call": call, "to": to}, "", "")
    standing = record.standing
    rows = []
    for subject in subjects:
        anchor = verdicts.get(subject, {})
        replaced = replaced_claims(standing, subject, anchor, author, settle)
        kept = [claim for claim in standing.current(subject) if claim not in replaced]
        rows.append(call_row(subject, [*kept, Claim(draft, str(subject), subject, anchor, subject, "")]))
    with record.trying(rows) as store:
        return Tally.of(store.query("tally"))

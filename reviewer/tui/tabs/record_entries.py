"""The rows of the Record tab."""

from typing import TYPE_CHECKING, NamedTuple

from reviewer.common.text import pluralise
from reviewer.freeze.health import Health
from reviewer.rulings.listing import about
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.subjects import Subject
from reviewer.tui import symbols
from reviewer.tui.pages import links
from reviewer.tui.state.open_study import Review

if TYPE_CHECKING:
    from reviewer.rulings.status import Standing


class Entry(NamedTuple):
    """One row. `subject` is what a key pressed on it acts on."""

    id: str
    address: links.Address
    kind: str
    says: str
    date: str = ""
    status: str = ""
    author: str = ""
    why: str = ""
    subject: Subject | None = None

    @property
    def cells(self) -> dict[str, str]:
        """What a filter can ask about, and the list can be sorted by."""
        texts = (self.date, self.kind, self.status, self.says, self.author, self.why, self.id)
        return dict(zip(COLUMN_NAMES, texts, strict=True))


COLUMN_NAMES = ("date", "kind", "status", "says", "author", "why", "id")


def record_entries(review: Review, health: Health) -> list[Entry]:
    """List the record, oldest first, and then how it stands today: its assertions and what fails a check."""
    entries = _history(review, health)
    for assertion in health.assertions:
        says = f"{assertion.id}: {assertion.says}"
        subject = Subject("assertion", "", assertion.id)
        address = links.ToRecordEntry(assertion)
        entries.append(
            Entry(str(subject), address, "assertion", says, status=assertion.result, subject=subject)
        )
    checks = links.ToChecks(health)
    if edited := health.edited_runs:
        says = f"{pluralise(len(edited), 'run')} changed on the record: {', '.join(edited[:20])}"
        entries.append(Entry("edited runs", checks, "results", says, status="edited"))
    for fault in [*health.faults, *review.record.unreadable]:
        entries.append(Entry(fault, checks, "check", fault, status="failed"))
    return entries


def _history(review: Review, health: Health) -> list[Entry]:
    """Put the freeze, the amendments and the rulings in order. An amendment follows the rulings it holds."""
    record, manifest = review.record, health.manifest
    amendments = manifest.amendments if manifest else ()
    holder = {held.id: amendment.number for amendment in amendments for held in amendment.rulings}
    dated: list[tuple[tuple[str, int, int], Entry]] = []
    if manifest:
        says = f"{pluralise(len(manifest.items), 'item')} pinned"
        entry = Entry("freeze", links.ToRecordEntry(manifest), "freeze", says, manifest.frozen_on)
        dated.append(((entry.date, 0, 0), entry))
    for amendment in amendments:
        says = f"{amendment.number}: {amendment.why}"
        entry = Entry(
            str(amendment.number), links.ToRecordEntry(amendment), "amendment", says, amendment.date
        )
        dated.append(((entry.date, amendment.number, 1), entry))
    for ruling in record.rulings:
        entry = Entry(
            ruling.id,
            links.ToRuling(ruling.id),
            "call" if ruling.kind == "triage" else ruling.kind,
            symbols.dotted(ruling.headline, about(ruling, record.standing)),
            ruling.date,
            _status(record.standing, ruling, is_pending=manifest is not None and ruling.id not in holder),
            ruling.author_name,
            ruling.why,
            Subject("ruling", "", ruling.id),
        )
        dated.append(((entry.date, holder.get(ruling.id, len(amendments) + 1), 0), entry))
    return [entry for _, entry in sorted(dated, key=lambda pair: pair[0])]


def _status(standing: "Standing", ruling: Ruling, is_pending: bool) -> str:
    status = standing.status(ruling)
    if status != "current":
        return status
    if any(standing.claim_status(claim) == "stale" for claim in standing.claims_of(ruling)):
        return "partly stale"
    return "pending" if is_pending else ""

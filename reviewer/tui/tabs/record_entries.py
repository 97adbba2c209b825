"""The rows of the Record tab."""

from typing import NamedTuple

from reviewer.common.text import pluralise
from reviewer.freeze.health import Health, pending_rulings
from reviewer.freeze.problems import some_of
from reviewer.rulings.listing import about
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Standing
from reviewer.rulings.subjects import Subject, ruling_subject
from reviewer.tui import symbols
from reviewer.tui.pages import links
from reviewer.tui.state.open_study import Review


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
        return {name: getattr(self, name) for name in COLUMN_NAMES}


COLUMN_NAMES = ("date", "kind", "status", "says", "author", "why", "id")


def record_entries(review: Review, health: Health) -> list[Entry]:
    """List the record, oldest first, and then how it stands today: its assertions and what fails a check."""
    entries = _history(review, health)
    for assertion in health.assertions:
        says = f"{assertion.id}: {assertion.says}"
        subject = Subject("assertion", "", assertion.id)
        entries.append(
            Entry(str(subject), assertion, "assertion", says, status=assertion.result, subject=subject)
        )
    if edited := health.edited_runs:
        says = f"{pluralise(len(edited), 'run')} changed on the record: {some_of(edited, 20)}"
        entries.append(Entry("edited runs", health, "results", says, status="edited"))
    for fault in [*health.faults, *review.record.unreadable]:
        entries.append(Entry(fault, health, "check", fault, status="failed"))
    return entries


def _history(review: Review, health: Health) -> list[Entry]:
    """Put the freeze, the amendments and the rulings in order. An amendment follows the rulings it holds."""
    record, manifest = review.record, health.manifest
    amendments = manifest.amendments if manifest else ()
    holder = {held.id: amendment.number for amendment in amendments for held in amendment.rulings}
    pending = pending_rulings(record.standing, manifest)
    dated: list[tuple[tuple[str, int, int], Entry]] = []
    if manifest:
        says = f"{pluralise(len(manifest.items), 'item')} pinned"
        entry = Entry("freeze", manifest, "freeze", says, manifest.frozen_on)
        dated.append(((entry.date, 0, 0), entry))
    for amendment in amendments:
        says = f"{amendment.number}: {amendment.why}"
        entry = Entry(str(amendment.number), amendment, "amendment", says, amendment.date)
        dated.append(((entry.date, amendment.number, 1), entry))
    for ruling in record.rulings:
        entry = Entry(
            ruling.id,
            ruling_subject(ruling.id),
            "call" if ruling.kind == "triage" else ruling.kind,
            symbols.dotted(ruling.headline, about(ruling, record.standing)),
            ruling.date,
            _status(record.standing, ruling, is_pending=ruling.id in pending),
            ruling.author_name,
            ruling.why,
            ruling_subject(ruling.id),
        )
        dated.append(((entry.date, holder.get(ruling.id, len(amendments) + 1), 0), entry))
    return [entry for _, entry in sorted(dated, key=lambda pair: pair[0])]


def _status(standing: Standing, ruling: Ruling, is_pending: bool) -> str:
    status = standing.status(ruling)
    if status != "current":
        return status
    if any(standing.claim_status(claim) == "stale" for claim in standing.claims_of(ruling)):
        return "partly stale"
    return "pending" if is_pending else ""

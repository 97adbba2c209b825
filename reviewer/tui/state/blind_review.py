"""The open study as a blind reviewer has it.

Its store has only the blind views, and its subjects are places in the shuffled queue. They become real
findings only inside this class, when a ruling is written.
"""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.rulings.subjects import Subject
from reviewer.store.blind import BlindStore, findings_at, places_of
from reviewer.store.store import Store
from reviewer.tui.state.any_review import AnyReview
from reviewer.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.rulings.ruling import Ruling


class OwnCall(NamedTuple):
    """A call that this reviewer made blind."""

    call: str
    date: str
    why: str


class BlindReview(AnyReview):
    """Findings without their run, class or verdict, and no calls but the reviewer's own blind ones."""

    blind = True
    store: BlindStore

    def __init__(self, workspace: Workspace, author: str | None) -> None:
        super().__init__(workspace, author)
        self.store = BlindStore(workspace.store)
        self._places: dict[tuple[str, str], int] = {}
        self._calls: dict[int, OwnCall] = {}
        self._stored_calls = self._calls
        self._version_seen: int | None = None
        self._updating = threading.Lock()

    def reloaded(self, job: Job) -> "BlindReview":
        try:
            return BlindReview(Workspace(self.folder, job), self._named_author)
        except ReviewerError:
            # The cause may quote a run or a defect.
            raise ReviewerError("The study's newest files can't be read. Tell whoever keeps it.") from None

    def call(self, subject: Subject) -> str | None:
        own = self.own_call(subject)
        return own.call if own else None

    def own_call(self, subject: Subject) -> OwnCall | None:
        """Return the reviewer's standing call on a finding of the queue."""
        return self._calls.get(int(subject.id))

    def ruled(self) -> Store:
        self.wait_for_record()
        with self._updating:
            if self._stored_calls is not self._calls:
                self.store.set_calls({place: own.call for place, own in self._calls.items()})
                self._stored_calls = self._calls
        return self.store

    def name(self, subject: Subject) -> str:
        return f"finding {self.store.query('app/blind_finding', place=int(subject.id))[0]['label']}"

    def export(self) -> str:
        """Return the reviewer's blind calls as Markdown."""
        from reviewer.publish.export_blind import export_blind

        self.refresh()
        return export_blind(self._workspace, self.author)

    def unblind(self, why: str) -> None:
        """Record that the reviewer is no longer blind."""
        from reviewer.rulings.blinding import unblind

        unblind(self._writer, why)

    def _as_recorded(self, subjects: Sequence[Subject]) -> Sequence[Subject]:
        found = findings_at(self.store, [int(subject.id) for subject in subjects])
        self._places |= {key: place for place, key in found.items()}
        return [Subject("finding", *found[int(subject.id)]) for subject in subjects]

    def _as_shown(self, subject: Subject) -> Subject | None:
        places = places_of(self.store, [(subject.scope, subject.id)]).values()
        return next((Subject("finding", "", str(place)) for place in places), None)

    def _may_see(self, ruling: "Ruling") -> bool:
        return ruling.is_blind

    def _record_changed(self) -> None:
        with self._updating:
            if self._version_seen == self._record.version:
                return
            self._version_seen, standing = self._record.version, self._record.standing
            calls = {}
            for ruling in self._own_rulings():
                for claim in standing.claims_of(ruling):
                    target = claim.target
                    if target and target.kind == "finding" and standing.claim_status(claim) == "current":
                        calls[target.scope, target.id] = OwnCall(ruling.call, ruling.date, ruling.why)
            self._places |= places_of(self.store, calls.keys() - self._places.keys())
            self._calls = {self._places[key]: own for key, own in calls.items()}

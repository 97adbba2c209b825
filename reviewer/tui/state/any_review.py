"""What every screen may ask of the open study, whether its reviewer is blind or not.

Nothing public here gives away a finding's arm. `Review` adds the whole study, and `BlindReview` adds
only the blind views. The rulings are loaded on first use, which is after the first frame.
"""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from reviewer.common.job import Job
from reviewer.common.text import pluralise
from reviewer.freeze.health import Backlog, Health
from reviewer.rulings.subjects import Subject, parse_subject, spoken_call
from reviewer.store.store import Store
from reviewer.tui.state.blinded import blinded_authors
from reviewer.tui.state.drafts import Draft, Drafts
from reviewer.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.rulings.record import Record
    from reviewer.rulings.ruling import Ruling
    from reviewer.rulings.writer import RulingWriter

# So many of a selection's findings, with their number, are enough to know it again.
_ANCHORS_IN_A_DRAFT = 20


class Undoable(NamedTuple):
    """A ruling that can be withdrawn. `subject` is the first thing that it rules on."""

    id: str
    date: str
    description: str
    subject: Subject | None


class AnyReview(ABC):
    """One loading of a study, and one author's work on it."""

    blind: bool
    # What lists and pages read. For a blind reviewer it has only the blind views.
    store: Store

    def __init__(self, workspace: Workspace, author: str | None) -> None:
        self._workspace = workspace
        self._named_author = author
        self._loading = threading.RLock()
        self._loaded_record: Record | None = None
        self.folder = workspace.folder
        self.title = workspace.title
        self.inputs = workspace.inputs
        # The calls that a hit and the findings behind it give each other, as `ruled` last found them.
        self.passed_on: dict[Subject, str] = {}

    @abstractmethod
    def reloaded(self, job: Job) -> Self:
        """Open the study again, as its files are now."""

    @abstractmethod
    def call(self, subject: Subject) -> str | None:
        """Return what stands beside a subject: its call, `disputed`, `agreed` or `stale`. It never waits."""

    @abstractmethod
    def ruled(self) -> Store:
        """Return the store, with its calls brought up to date."""

    @abstractmethod
    def name(self, subject: Subject) -> str:
        """Name a subject for a message."""

    def check(self) -> Health:
        """Check the record, as far as this reviewer may know of it."""
        return Health()

    def count_backlog(self, health: Health) -> Backlog:
        """Count what is pending, disputed and stale, as far as this reviewer may know of it."""
        return Backlog()

    def _as_recorded(self, subjects: Sequence[Subject]) -> Sequence[Subject]:
        """Translate subjects as the screens know them into subjects as rulings name them."""
        return subjects

    def _as_shown(self, subject: Subject) -> Subject | None:
        return subject

    def _may_see(self, ruling: "Ruling") -> bool:
        return True

    def _record_changed(self) -> None:  # noqa: B027 (only a blind review keeps anything of its own)
        """Catch up with the rulings, which may have changed."""

    @property
    def _record(self) -> "Record":
        with self._loading:
            if self._loaded_record is None:
                self._loaded_record = self._workspace.record
        return self._loaded_record

    @cached_property
    def _writer(self) -> "RulingWriter":
        from reviewer.followup.changes.subjects import check_subject
        from reviewer.rulings.writer import RulingWriter

        return RulingWriter(self._record, self._named_author, check_follow_up=check_subject)

    @property
    def author(self) -> str:
        """Who is ruling."""
        return self._writer.author

    @property
    def record_version(self) -> int | None:
        """A number that changes with the rulings, or None until they are loaded."""
        return self._loaded_record.version if self._loaded_record else None

    def wait_for_record(self) -> None:
        """Load the rulings, unless they are loaded."""
        _ = self._record
        self._record_changed()

    def refresh(self) -> bool:
        """Take in the rulings that changed on disk, and say whether any did."""
        # Imported here so that the first call doesn't wait for them.
        import filelock  # noqa: F401

        import reviewer.rulings.ruling_file  # noqa: F401

        changed = self._writer.record.refresh()
        self._record_changed()
        return changed

    def must_be_blind(self) -> bool:
        """Say whether the author has made blind calls, and has not unblinded since."""
        authors = blinded_authors(self._workspace)
        return bool(authors) and self.author in authors

    def names(self, subjects: Sequence[Subject]) -> str:
        """Name one subject, or count several."""
        if len(subjects) > 1:
            is_one_defect = subjects[0].kind == "verdict" and len({each.id for each in subjects}) == 1
            return pluralise(len(subjects), subjects[0].kind) + (f" on {subjects[0].id}" * is_one_defect)
        return self.name(subjects[0])

    def rule(
        self, subjects: Sequence[Subject], call: str, why: str, to: str | None = None, settle: bool = False
    ) -> str:
        """Write a call, and return its ruling's id."""
        recorded = self._as_recorded(subjects)
        ruling = self._writer.rule(recorded, call, why, to=to, settle=settle, blind=self.blind)
        self._record_changed()
        return ruling.id

    def withdraw(self, ruling_id: str, why: str = "") -> None:
        """Withdraw a ruling."""
        self._writer.withdraw(ruling_id, why)
        self._record_changed()

    def last_ruling(self, preferred: Collection[str]) -> Undoable | None:
        """Find the author's latest ruling that stands, looking first among the `preferred` ids."""
        standing = self._record.standing
        own = sorted(self._own_rulings(), key=lambda ruling: (ruling.id in preferred, ruling.moment))
        for ruling in reversed(own):
            if ruling.kind not in ("withdrawal", "unblinding") and not standing.is_withdrawn(ruling.id):
                return self._undoable(ruling)
        return None

    def _own_rulings(self) -> Iterator["Ruling"]:
        for ruling in list(self._record.standing.by_id.values()):
            if ruling.author == self.author and self._may_see(ruling):
                yield ruling

    def _undoable(self, ruling: "Ruling") -> Undoable:
        claims = self._record.standing.claims_of(ruling)
        if not claims:
            return Undoable(ruling.id, ruling.date, f"{ruling.kind} “{ruling.headline}”", None)
        subject = self._as_shown(claims[0].target) if claims[0].target else None
        about = pluralise(len(claims), claims[0].subject.kind)
        if subject and len(claims) == 1:
            about = self.name(subject)
        return Undoable(ruling.id, ruling.date, f"call “{spoken_call(ruling.call)}” on {about}", subject)

    def write_export(self, path: Path, content: str) -> None:
        """Write an export to a file."""
        from reviewer.publish.export_file import write_export

        write_export(self._workspace, path, content)

    def earlier_reasons(self, drafts: Drafts) -> list[str]:
        """List the reasons that the author gave for calls, newest first, and then those never saved."""
        calls = [ruling for ruling in self._own_rulings() if ruling.kind == "triage"]
        reasons = [ruling.why for ruling in sorted(calls, key=lambda ruling: ruling.moment, reverse=True)]
        reasons += [draft.values.get("why", "") for draft in drafts.of(self.author) if draft.about]
        return [reason for reason in dict.fromkeys(reasons) if reason]

    def call_draft(self, drafts: Drafts, subjects: Sequence[Subject]) -> Draft:
        """Return the author's draft of a call on these subjects. It follows a finding as a call does."""
        recorded = sorted(self._as_recorded(subjects))
        if recorded[0].kind != "finding":
            return drafts.named(self.author, "call " + " ".join(map(str, recorded)))
        wanted = set(recorded)
        found = [draft for draft in drafts.of(self.author) if self._is_about(draft.about, wanted)]
        draft = found[0] if found else drafts.named(self.author, f"call {os.urandom(8).hex()}")
        anchors = self._record.anchors.make(recorded[:_ANCHORS_IN_A_DRAFT])
        draft.about = {"count": len(wanted), "anchors": {str(key): value for key, value in anchors.items()}}
        return draft

    def _is_about(self, about: dict[str, Any], subjects: set[Subject]) -> bool:
        if about.get("count") != len(subjects) or not about.get("anchors"):
            return False
        anchored = [(parse_subject(name), anchor) for name, anchor in about["anchors"].items()]
        return all(match.target in subjects for match in self._record.anchors.follow(anchored))

    def follow(self, subject: Subject, before: Self) -> Subject | None:
        """Return what a subject of an earlier loading is called in this one, if it is still there."""
        if before is self or subject.kind != "finding":
            return subject
        from reviewer.rulings.anchors import Anchors

        (recorded,) = before._as_recorded([subject])
        anchor = Anchors(before._workspace.store).make([recorded]).get(recorded)
        target = Anchors(self._workspace.store).follow([(recorded, anchor)])[0].target if anchor else None
        return self._as_shown(target) if target else None


SomeReview = TypeVar("SomeReview", bound=AnyReview)

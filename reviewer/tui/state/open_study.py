"""The whole of the open study, for a reviewer who is not blind."""

from typing import TYPE_CHECKING

from reviewer.common.job import Job
from reviewer.rulings.subjects import Subject
from reviewer.store.store import Store
from reviewer.tui.state.any_review import AnyReview, Undoable
from reviewer.tui.state.first_look import FirstLook, first_look
from reviewer.tui.state.health import Backlog, Health, check_health, count_backlog
from reviewer.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.rulings.record import Record
    from reviewer.rulings.writer import RulingWriter


class Review(AnyReview):
    """A study with its arms, verdicts and everyone's rulings in view."""

    blind = False

    def __init__(self, workspace: Workspace, author: str | None, look: FirstLook | None = None) -> None:
        super().__init__(workspace, author)
        self.workspace = workspace
        self.store = workspace.store
        self.first_look = look or first_look(workspace)

    @property
    def record(self) -> "Record":
        """The rulings. The first use waits for them to load."""
        return self._record

    @property
    def writer(self) -> "RulingWriter":
        """What writes this author's rulings."""
        return self._writer

    @property
    def compares_detectors(self) -> bool:
        """Whether the populations are different detectors, and not samples of one."""
        return self.store.settings.analysis.populations == "detectors"

    @property
    def population_word(self) -> str:
        """What this study calls a population."""
        return "detector" if self.compares_detectors else "population"

    def reloaded(self, job: Job) -> "Review":
        return Review(Workspace(self.folder, job), self._named_author)

    def ruled(self) -> Store:
        return self.record.ruled()

    def call(self, subject: Subject) -> str | None:
        if self._loaded_record is None:
            return None
        standing = self._loaded_record.standing
        if call := standing.call(subject):
            return call
        if standing.agreed(subject):
            return "agreed"
        return "stale" if standing.stale(subject) else None

    def name(self, subject: Subject) -> str:
        name = f"{subject.kind} {subject.id}"
        return f"{name} in {subject.scope}" if subject.scope else name

    def undoable(self, ruling_id: str) -> Undoable:
        """Describe anyone's ruling, so that it can be withdrawn."""
        return self._undoable(self.record.find(ruling_id))

    def check(self) -> Health:
        self.wait_for_record()
        return check_health(self.workspace)

    def count_backlog(self, health: Health) -> Backlog:
        return count_backlog(self.record, health)

"""The whole of the open study, for a reviewer who is not blind."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from reviewer.common.job import Job
from reviewer.freeze.health import Backlog, Health, check_health, count_backlog
from reviewer.results.cells import Cell
from reviewer.rulings.subjects import DISPUTED, Subject
from reviewer.store.caveats import CAVEATS
from reviewer.store.store import Row, Store
from reviewer.tui.state.any_review import AnyReview, Undoable
from reviewer.tui.state.first_look import FirstLook, first_look
from reviewer.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.render.timeline import Timeline
    from reviewer.rulings.record import Record
    from reviewer.rulings.writer import RulingWriter

_CASES_KEPT = 32


class Review(AnyReview):
    """A study with its arms, verdicts and everyone's rulings in view."""

    blind = False

    def __init__(self, workspace: Workspace, author: str | None, look: FirstLook | None = None) -> None:
        super().__init__(workspace, author)
        self.workspace = workspace
        self.store = workspace.store
        self.first_look = look or first_look(workspace)
        self._passed_on_at: int | None = None
        # A page is written again after every call, and what its sessions did is slow to read.
        self.sessions_of = lru_cache(_CASES_KEPT)(self._sessions_of)
        self.beside_control = lru_cache(_CASES_KEPT)(self._beside_control)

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
        return self.first_look.tallies.answer.rivals

    @property
    def population_word(self) -> str:
        """What this study calls a population."""
        return "detector" if self.compares_detectors else "population"

    def _sessions_of(self, run_id: str, defect_id: str) -> list[Row]:
        return self.store.query("verdict_sessions", run_id=run_id, defect_id=defect_id)

    def _beside_control(
        self, session: tuple[str, str, str, str | None]
    ) -> "tuple[Timeline, Timeline | None]":
        from reviewer.render.timeline import control_timeline, timeline

        own = timeline(self.store, *session, with_streaks=False)
        return own, control_timeline(self.store, own)

    def reloaded(self, job: Job) -> "Review":
        return Review(Workspace(self.folder, job), self._named_author)

    def ruled(self) -> Store:
        version, store = self.record.version, self.record.ruled()
        if version != self._passed_on_at:
            rows = store.query("app/joint_calls")
            self.passed_on = {Subject(row["kind"], row["run_id"], row["id"]): row["call"] for row in rows}
            self._passed_on_at = version
        return store

    def doubts_on(self, verdicts: Iterable[Sequence[str]] | None) -> list[str]:
        """List the doubts on some verdicts, the gravest first. Each is given as its run and its defect."""
        found = {doubt for verdict in verdicts or () for doubt in self._doubts.get(tuple(verdict), ())}
        return [caveat for caveat in CAVEATS if caveat in found]

    @cached_property
    def _doubts(self) -> dict[tuple[str, ...], list[str]]:
        rows = self.store.query("app/doubted_hits")
        return {(row["run_id"], row["defect_id"]): row["shown_caveats"] for row in rows}

    def call(self, subject: Subject) -> str | None:
        if self._loaded_record is None:
            return None
        standing = self._loaded_record.standing
        own, passed_on = standing.call(subject), self.passed_on.get(subject)
        if own or passed_on:
            return passed_on if passed_on == DISPUTED else own or passed_on
        if standing.agreed(subject):
            return "agreed"
        return "stale" if standing.stale(subject) else None

    def cell_call(self, cell: Cell) -> str | None:
        """Return the call on all of a cell. Taking its credit away leaves nothing to say of its misses."""
        calls = {run_id: self.call(Subject("verdict", run_id, cell.defect_id)) for run_id in cell.run_ids}
        made = set(calls.values())
        if {calls[run_id] for run_id in cell.credited} == {"overturned"} and DISPUTED not in made:
            return "overturned"
        for call in (DISPUTED, "stale"):
            if call in made:
                return call
        if None in made:
            return "in part" if len(made) > 1 else None
        return made.pop() if len(made) == 1 else "differing"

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
        self.ruled()
        return count_backlog(self.record, health, self.passed_on)

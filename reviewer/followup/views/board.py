"""The ledger and the audit of a study, read and resolved, as one list. Reading it writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import ClassVar

from rich.text import Text

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise
from reviewer.followup.audit.checks import UNTRACED, Audit, audit_study
from reviewer.followup.audit.effects import AuditProblem
from reviewer.followup.changes import paths
from reviewer.followup.changes.entry import Entry
from reviewer.followup.changes.ledger import Ledger
from reviewer.followup.changes.outcomes import outcome_text, outcomes_of
from reviewer.followup.changes.resolve import Reading, read_entry, utc_today
from reviewer.followup.views import change_views
from reviewer.rulings.record import Record
from reviewer.rulings.subjects import Subject
from reviewer.store.inputs import signature_of
from reviewer.workspace import Workspace

# Each entry's last reading, with everything that it depends on: a long log is read once, not at every visit.
_readings: dict[tuple[Path, str], tuple[object, Reading]] = {}


@dataclass(frozen=True)
class ChangeItem:
    reading: Reading
    record: Record

    @property
    def subject(self) -> Subject:
        return self.reading.entry.subject

    @property
    def title(self) -> str:
        return one_line(self.reading.entry.what)

    @property
    def state(self) -> str:
        """`resolved`, `wrong`, `held`, `waiting` or `overdue`."""
        if self.reading.is_settled:
            return self.reading.result
        if self.reading.held_uncontrolled:
            return "held"
        return "overdue" if self.reading.is_overdue else "waiting"

    @property
    def date(self) -> str:
        return self.reading.entry.date

    @property
    def summary(self) -> str:
        return one_line(self.reading.headline, 400)

    def lines(self, width: int) -> list[Text]:
        entry = self.reading.entry
        decision = self.record.standing.by_id.get(entry.text("decision"))
        return change_views.entry_lines(self.reading, self._outcome(), decision, width)

    def _outcome(self) -> str:
        recorded = outcomes_of(self.record, self.reading.entry)
        if not recorded:
            return "not yet recorded"
        latest = recorded[-1]
        if latest.why == outcome_text(self.reading):
            return f"this reading, recorded {latest.date} as {latest.id}"
        return f"an earlier reading, recorded {latest.date}. {latest.why}"


@dataclass(frozen=True)
class AuditItem:
    """`audits` are those of the files that have this problem."""

    problem: AuditProblem
    audits: Sequence[Audit]
    date: ClassVar[str] = ""

    @property
    def subject(self) -> Subject:
        return Subject("audit", self.problem.effect, self.problem.code)

    @property
    def title(self) -> str:
        return one_line(f"{self.problem.effect}: {self.problem.code.replace('_', ' ')}")

    @property
    def state(self) -> str:
        return "unknown" if self.problem.code == UNTRACED else "flagged"

    @property
    def summary(self) -> str:
        return one_line(self.problem.detail, 400)

    def lines(self, width: int) -> list[Text]:
        return change_views.problem_lines(self.problem, self.audits, width)


Item = ChangeItem | AuditItem


@dataclass(frozen=True)
class Board:
    items: list[Item]
    headline: str
    problems: list[str]


def read_board(workspace: Workspace, job: Job | None = None, today: date | None = None) -> Board:
    """Read the ledger and the audit. `today` fixes the day, for replaying a sample's history."""
    ledger = Ledger(workspace.folder)
    changes = read_changes(ledger, ledger.entries, workspace.record, job or Job(), today or utc_today())
    audits, unreadable = audit_study(workspace.folder)
    found: dict[tuple[str, str], tuple[AuditProblem, list[Audit]]] = {}
    for audit in audits:
        for problem in audit.problems:
            found.setdefault((problem.effect, problem.code), (problem, []))[1].append(audit)
    parts = [ledger_headline([item.reading for item in changes])] if changes else []
    if audits:
        effects = len({name for audit in audits for name in audit.reported})
        parts.append(f"{pluralise(len(found), 'audit item')} in {pluralise(effects, 'effect')}")
    items: list[Item] = [*changes, *(AuditItem(*pair) for pair in found.values())]
    return Board(items, " · ".join(parts) or "No changes or results yet", ledger.problems + unreadable)


def read_changes(
    ledger: Ledger, entries: Sequence[Entry], record: Record, job: Job, today: date
) -> list[ChangeItem]:
    paths.watch(ledger.folder, frozenset(log for entry in ledger.entries for log in _logs(ledger, entry)))
    moments = [(entry.id, entry.made_at) for entry in ledger.entries]
    items = []
    for done, entry in enumerate(entries):
        job.step(f"Reading {entry.prediction.log}", done / len(entries))
        is_overdue, key = today > entry.resolve_by, (ledger.folder, entry.id)
        inputs = (entry, moments, is_overdue, [signature_of(log) for log in _logs(ledger, entry)])
        if key not in _readings or _readings[key][0] != inputs:
            _readings[key] = (inputs, read_entry(ledger, entry, today))
        items.append(ChangeItem(_readings[key][1], record))
    return items


def ledger_headline(readings: Sequence[Reading]) -> str:
    settled = [reading for reading in readings if reading.is_settled]
    text = f"{len(settled):,} of {pluralise(len(readings), 'change')} settled"
    if settled:
        sound = sum(reading.controls_drift for reading in settled)
        text += f", {sound:,} ({sound / len(settled):.0%}) by a design that controls drift"
    if held := sum(reading.held_uncontrolled for reading in readings):
        text += f"; {held:,} held without a control"
    if overdue := sum(reading.is_overdue for reading in readings):
        text += f"; {overdue:,} overdue"
    return text


def _logs(ledger: Ledger, entry: Entry) -> list[Path]:
    try:
        return [ledger.located(name) for name in (entry.prediction.log, entry.prediction.switches) if name]
    except ReviewerError:
        return []

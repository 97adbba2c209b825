"""Runs one defect's arm: as few tests as could notice it, and again whatever went red."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from reviewer.common.processes import Tick
from reviewer.freeze.problems import some_of
from reviewer.harness.halt import BrokenArm
from reviewer.harness.plant.locating import located
from reviewer.harness.plant.selecting import Selector
from reviewer.harness.plant.trials import Trial, Trier, alarm_of
from reviewer.harness.proxy.operators import RequestOperator
from reviewer.harness.proxy.places import Stage
from reviewer.harness.proxy.planter import ProxyPlanter
from reviewer.harness.proxy.sightings import Sightings
from reviewer.importing.output import EXIT_STATUS_TEST, Output
from reviewer.results.pilots import Pilot
from reviewer.runs.tables import Cells, RecordedSession, RunTables
from reviewer.scanners.cases import FAILED, FLAKY, SKIPPED
from reviewer.store.store import Row

# Some tests by name, or None for the detector just as the user gave it.
Batch = Sequence[str] | None


class Made(NamedTuple):
    """An arm's run, ready to be saved. `pictured` has the snapshot of the defect, if there is one."""

    facts: Row
    output: Output
    pictured: Sightings | None
    # It holds the files that the output names.
    scratch: Path


@dataclass
class Ground:
    """What all the arms of one detector and pairing share."""

    planter: ProxyPlanter
    pilot: Pilot
    whole_suite: bool
    # The sets of tests that have passed by themselves, with nothing planted.
    proven: set[frozenset[str]] = field(default_factory=set)


class _NeedsWholeSuite(Exception):
    """Some tests fail without the others, so choosing among them would mislead."""


class ArmRun:
    def __init__(self, ground: Ground, trier: Trier, row: Row) -> None:
        self.arm = trier.arm
        self._ground = ground
        self._trier = trier
        self._row = row
        self._defect = ground.planter.defects[row["defect_id"]]
        self._selector = Selector(ground.pilot, self._defect)
        self._known = set(ground.pilot.known_alarms)
        self._sound = {test.name for test in ground.pilot.tests}
        self._trials: list[Trial] = []
        self._repeat: Trial | None = None
        self._cost: float | None = None

    def make(self, tick: Tick) -> Made:
        """Raises BrokenArm."""
        scratch = Path(tempfile.mkdtemp(dir=self._trier.scratch))
        self._trier = replace(self._trier, scratch=scratch, tick=tick)
        if self._selector.can_choose and not self._ground.whole_suite:
            try:
                return self._made(self._with_chosen_tests())
            except _NeedsWholeSuite:
                self._trials, self._repeat = [], None
        self._learn_answers(None)
        return self._made(self._confirmed(self._try(None), None))

    def _with_chosen_tests(self) -> set[str]:
        selector, met = self._selector, set()
        for batch in selector.batches():
            met.update(batch)
            if alarms := self._until_red(selector.with_their_pages(batch)):
                return alarms
        return self._until_red(selector.relying_on(met)) if self._was_met() else set()

    def _until_red(self, batch: Sequence[str]) -> set[str]:
        """A runner stops at the first red test. If that is only flaky, the others still get their turn."""
        while batch:
            self._learn_answers(batch)
            trial = self._try(batch)
            if alarms := self._confirmed(trial, batch):
                return alarms
            left = [name for name in batch if trial.outcomes.get(name, SKIPPED) == SKIPPED]
            if left and (left == batch or not trial.failed):
                raise _NeedsWholeSuite
            batch = left
        return set()

    def _confirmed(self, trial: Trial, batch: Batch) -> set[str]:
        """Keep the new alarms that are gone without the defect, and that come back with it."""
        alarms = trial.alarms - self._known
        if not alarms or _has_sessions(trial):
            return alarms
        if batch is not None and alarms <= self._sound:
            batch = self._selector.with_their_pages(alarms)
        alarms -= self._without_the_defect(alarms, batch)
        if not alarms:
            return set()
        self._repeat = self._run(self.arm.defects, batch, in_order=batch is not None)
        return alarms & self._repeat.alarms

    def _without_the_defect(self, alarms: set[str], batch: Batch) -> set[str]:
        """Find which alarms ring with nothing planted, for want of other tests or from an arm's leavings."""
        ground = self._ground
        is_proven = batch is None or frozenset(batch) in ground.proven
        if is_proven and (ground.planter.reset or not ground.pilot.has_writes):
            return set()
        clean = self._run((), batch)
        if batch is not None and not clean.failed:
            ground.proven.add(frozenset(batch))
        red = clean.failed - self._known
        if lasting := red and red & self._run((), batch).failed:
            if batch is not None:
                raise _NeedsWholeSuite
            raise BrokenArm(
                f"what passed in the controls now fails with nothing planted: {some_of(sorted(lasting))}",
                "An earlier arm may have changed the app's data. Restore it, and give --reset.",
            )
        return alarms if batch is not None and red else alarms & clean.alarms

    def _learn_answers(self, batch: Batch) -> None:
        """The pilot's answers to writes are not stored, so after a resumption they are learnt again."""
        operator, saved = self._defect.operator, self._ground.planter.saved_answers
        is_needed = isinstance(operator, RequestOperator) and operator.needs_saved_answers
        if is_needed and not any(self._defect.is_asked_by(*name.split(" ", 1)) for name in saved.names()):
            self._run((), batch)

    def _try(self, batch: Batch) -> Trial:
        self._trials.append(self._run(self.arm.defects, batch))
        return self._trials[-1]

    def _run(self, defects: Sequence[str], batch: Batch, in_order: bool = False) -> Trial:
        trier = self._trier if defects else replace(self._trier, kept=self._trier.kept / "without-the-defect")
        planted = self._ground.planter.planted(defects, trier.scratch, trier.tick)
        trial = trier.run(planted, None if batch is None else self._selector.handles(batch), in_order)
        if trial.facts["cost"] is not None:
            self._cost = (self._cost or 0) + trial.facts["cost"]
        if trial.is_status_only and not trial.failed and EXIT_STATUS_TEST not in self._sound:
            raise BrokenArm("the command wrote no report, though it did in the controls", *trial.last_lines)
        return trial

    def _stage(self) -> Stage:
        return max((trial.sightings.stage for trial in self._trials), default=Stage.NONE)

    def _was_met(self) -> bool:
        operator = self._defect.operator
        if operator.can_deter and self._defect.place in self._ground.pilot.used_places:
            return self._stage() >= Stage.SHOWN
        return self._stage() >= operator.needs

    def _made(self, alarms: set[str]) -> Made:
        # A test may check a link's address, and so notice a defect that it never triggers.
        exposed = self._was_met() or (bool(alarms) and self._stage() >= Stage.APPLIED)
        red = sorted(alarms & self._sound - {EXIT_STATUS_TEST})
        facts = (
            self._trials[0].facts
            if self._trials
            else {"started_at": datetime.now(UTC), "detector_version": None}
        )
        closest = red[0] if red else self._selector.closest(self._row["description"] or "")
        facts = facts | {"cost": self._cost, "exposed": exposed, "closest_test": closest}
        facts["defect_digest"] = self._defect.digest
        pictured = next((one.sightings for one in reversed(self._trials) if one.sightings.snapshot), None)
        if not self._trials:
            return Made(facts, Output(RunTables()), None, self._trier.scratch)
        last = self._trials[-1].output
        findings = [
            self._settled(row, alarms, pictured)
            for trial in self._trials
            for row in trial.output.tables.findings
        ]
        tested = {
            row["test"]: row
            for trial in self._trials
            for row in trial.output.tables.tested
            if row["outcome"] != SKIPPED
        }
        for name, row in tested.items():
            if row["outcome"] == FAILED and name not in alarms | self._known:
                tested[name] = {**row, "outcome": FLAKY}
        # Signals are looked for later, and take their element's spellings from the events.
        snapshot = pictured.snapshot if pictured else None
        sessions = [
            RecordedSession(
                session, [located(event, self._defect, self._row, None, snapshot) for event in events]
            )
            for session, events in last.tables.sessions
        ]
        tables = replace(last.tables, sessions=sessions, findings=findings, tested=list(tested.values()))
        return Made(facts, replace(last, tables=tables), pictured, self._trier.scratch)

    def _settled(self, finding: Cells, alarms: set[str], pictured: Sightings | None) -> Cells:
        alarm = alarm_of(finding)
        if alarm in alarms:
            return located(
                finding, self._defect, self._row, self._repeat, pictured.snapshot if pictured else None
            )
        if alarm in self._known or finding.get("certainty") == "possible":
            return finding
        summary = f"It did not hold when tried again. {finding.get('summary') or ''}".strip()
        return {**finding, "certainty": "possible", "summary": summary}


def _has_sessions(trial: Trial) -> bool:
    """Sessions are each other's reruns, and scoring weighs how many back a finding."""
    return any(session or events for session, events in trial.output.tables.sessions) and not trial.outcomes

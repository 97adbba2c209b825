"""Works through the plan, one arm at a time.

All of its state is in the runs table, so starting it again resumes. An arm is either saved whole or
recorded as failed, and after a failure nothing else runs.
"""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import one_line, quoted
from reviewer.freeze.manifest import read_manifest
from reviewer.freeze.problems import Problem, some_of
from reviewer.freeze.seals import seal, sealed_runs
from reviewer.harness import guards, override
from reviewer.harness.attempt import CHECK_FAILED, Attempt, Detector
from reviewer.harness.briefing import Briefing
from reviewer.harness.checkpoints import record_problems, require_assertions, require_intact
from reviewer.harness.halt import BrokenArm, Halt
from reviewer.harness.plan import Arm, pending_arms, selected
from reviewer.harness.planter import Planter
from reviewer.harness.scratch import scratch_folder
from reviewer.importing.output import Output
from reviewer.results.assertions import CheckedAssertion
from reviewer.runs.files import RunFiles, is_control, rows_of, setting_of
from reviewer.runs.tables import RunTables
from reviewer.runs.writer import Saved, save_run
from reviewer.store.store import Row
from reviewer.study.settings import Settings
from reviewer.workspace import Workspace


class Finished(NamedTuple):
    run_id: str
    findings: int
    seconds: float
    cost: float | None


class Harness:
    """Use it under the study's `harness` lock. `note` hears what the user should know but need not act on."""

    def __init__(
        self, workspace: Workspace, planter: Planter, detector: Detector, note: Callable[[str], None]
    ) -> None:
        self.workspace = workspace
        self._folder = workspace.folder
        self._planter = planter
        self._detector = detector
        self._tell = note
        self._told: set[str] = set()
        self.runs = self.rows("runs")
        self._deviation: str | None = None
        self._tolerated: set[Problem] = set()
        # The runs that go ahead only because of the deviation, and so name it.
        self._excused: set[str] = set()
        self._accepted_version: str | None = None
        self._assertions: list[CheckedAssertion] = []

    def note(self, text: str) -> None:
        """Tell the user something once, however many arms it is true of."""
        if text not in self._told:
            self._told.add(text)
            self._tell(text)

    def rows(self, table: str) -> list[Row]:
        return rows_of(self.workspace.store.cursor.table(f"raw_{table}"))

    def prepare(self, only: dict[str, Sequence[str]], deviation: str | None) -> list[Arm]:
        """List the arms left to run, among those with the `only` populations and pairings."""
        if read_manifest(self._folder) is None:
            self.note("The study isn't frozen. `reviewer freeze` before the first run pins its rules.")
        self.begin(deviation)
        return self.due(selected(self.workspace.store.query("frozen_plan_rows"), only))

    def begin(self, deviation: str | None) -> None:
        """Take up the deviation of `--override`, and check the study."""
        self._deviation = deviation and override.checked_deviation(self.workspace, deviation)
        if self._deviation:
            self._tolerated = record_problems(self.workspace)
        # A kill may have come between an arm and its seal.
        self._seal([run for run in self.runs if run["attempts"]])
        self.check()

    def due(self, plan: Sequence[Row]) -> list[Arm]:
        """List the arms that are left to run for these rows of the plan."""
        arms = pending_arms(plan, self.runs, lambda run: override.is_settled(self.workspace, run))
        departs = bool(arms) and self._planter.prepare(arms, self.runs, bool(self._deviation))
        if departs or self._tolerated:
            self._excused.update(arm.run_id for arm in arms)
        return self._past_halt(arms)

    def _past_halt(self, arms: list[Arm]) -> list[Arm]:
        """A failed arm is tried again. With a new deviation it stays failed, or its new version is taken."""
        halted = next((arm for arm in arms if arm.earlier.get("failure")), None)
        if halted is None:
            return arms
        failure = halted.earlier["failure"]
        # A deviation answers only one halt, however often it is given.
        if not self._deviation or any(run.get("deviation") == self._deviation for run in self.runs):
            if failure.startswith(CHECK_FAILED) and not self._detector.check:
                raise Halt(
                    f"The run {quoted(halted.run_id)} halted because {one_line(failure)}.",
                    f"Give --check again. To leave the run failed and go on, {override.HOW}",
                )
            if self._deviation:
                self.note(f"The deviation {self._deviation} answered an earlier halt, so not this one.")
            return arms
        if failure.startswith(guards.VERSION_CHANGED):
            self._accepted_version = halted.earlier["detector_version"]
            self._excused.add(halted.run_id)
            return arms
        self._save(halted, halted.earlier | {"deviation": self._deviation}, RunTables())
        self.note(f"The run {one_line(halted.run_id)} stays failed, under the deviation {self._deviation}.")
        return [arm for arm in arms if arm is not halted]

    def check(self) -> None:
        """Halt if the study fails `verify`, or one of its assertions."""
        if self.workspace.is_outdated():
            self.reopen()
        require_intact(self.workspace, self._tolerated)
        self._assertions = require_assertions(self.workspace)
        for assertion in self._assertions:
            if assertion.result == "overridden":
                self.note(
                    f"The assertion {quoted(assertion.id)} fails, and the deviation {assertion.deviation} "
                    "overrides it."
                )

    def note_pending_assertions(self) -> None:
        """Name the assertions that have no answer although the plan is done, as a misspelt id leaves one."""
        pending = [assertion.id for assertion in self._assertions if assertion.result == "pending"]
        if pending and all(row["run_id"] for row in self.workspace.store.query("frozen_plan_rows")):
            self.note(f"The plan is done, but these assertions still give no answer: {some_of(pending)}.")

    def run(self, arm: Arm, job: Job, done: float) -> Finished:
        """Make one run, and seal it. Raises Halt once a broken arm is on record."""
        started = time.monotonic()
        controls = self.controls_of(arm)
        self._seal(controls)
        reports_in_control = guards.latest(controls, "reports") or 0

        def tick(_: float) -> None:
            job.step(f"{arm.run_id}, {time.monotonic() - started:.0f} s", done)

        with scratch_folder(self._folder) as scratch:
            attempt = Attempt(arm, Briefing.of(self.workspace), scratch)
            try:
                with self._planter.planted(arm.defects, scratch, tick) as site:
                    output = attempt.run(self._detector, site, reports_in_control, tick)
            except BrokenArm as broken:
                raise self.halt_for(arm, attempt.facts, broken) from broken
            finally:
                attempt.keep_output(self.kept_folder(arm))
            findings = self.record(arm, attempt.facts, output)
        return Finished(arm.run_id, findings, time.monotonic() - started, attempt.facts["cost"])

    def controls_of(self, arm: Arm) -> list[Row]:
        return [run for run in self.runs if is_control(run) and setting_of(run) == arm.setting]

    def kept_folder(self, arm: Arm) -> Path:
        """Give the folder for the log and the reports of an arm's last attempt."""
        return cache_folder(self._folder) / "arms" / RunFiles(self._folder, Settings(), arm.run_id).stem

    def record(self, arm: Arm, facts: Row, output: Output) -> int:
        """Save a run and seal it, and count its findings. Raises Halt if the study can't take it."""
        if change := self._version_change(arm, facts["detector_version"]):
            raise self.halt_for(arm, facts, BrokenArm(change))
        worked = {"status": "ok", "deviation": self._deviation if arm.run_id in self._excused else None}
        try:
            saved = self._save(arm, self._row(arm, facts) | worked, output.tables)
        except ReviewerError as error:
            broken = BrokenArm("the study can't take its output", *error.problems)
            raise self.halt_for(arm, facts, broken) from error
        for note in (*output.notes, *saved.notes):
            self.note(note)
        if seal(self.workspace, [arm.run_id]).differing:
            self.note(
                f"The run {quoted(arm.run_id)} was made before, and differs from the seal that it got then."
            )
        return len(saved.numbered.findings)

    def halt_for(self, arm: Arm, facts: Row, broken: BrokenArm) -> Halt:
        """Record a broken arm as failed, and make the halt that says so."""
        failure, *details = broken.problems
        failed = {"status": "failed", "failure": failure, "deviation": None}
        self._save(arm, self._row(arm, facts) | failed, RunTables())
        how = "with the new version" if failure.startswith(guards.VERSION_CHANGED) else "without it"
        return Halt(
            f"The run {quoted(arm.run_id)} is recorded as failed: {failure}.",
            *details,
            f"Its log and its reports are in {self.kept_folder(arm)}.",
            f"Put it right and run again, to retry it. To go on {how}, {override.HOW}",
        )

    def _version_change(self, arm: Arm, version: str | None) -> str | None:
        if not version or version == self._accepted_version:
            return None
        are_samples = self.workspace.settings.analysis.populations == "samples"
        return guards.version_change(self.runs, arm.population, version, are_samples)

    def _row(self, arm: Arm, facts: Row) -> Row:
        """A run's cost is that of all its attempts."""
        costs = [cost for cost in (arm.earlier.get("cost"), facts.get("cost")) if cost is not None]
        own = {
            "defect_id": ";".join(arm.defects),
            "population": arm.population,
            "pairing": arm.pairing,
            "replicate": arm.replicate,
            "target": arm.target,
            "cost": round(sum(costs), 12) if costs else None,
            "attempts": guards.attempts(arm.earlier) + 1 if arm.earlier else 1,
        }
        return facts | self._planter.facts | own

    def _save(self, arm: Arm, run: Row, tables: RunTables) -> Saved:
        saved = save_run(self._folder, arm.run_id, run, tables, replace=True)
        self.reopen()
        return saved

    def reopen(self) -> None:
        self.workspace = Workspace(self._folder)
        self.runs = self.rows("runs")

    def _seal(self, runs: Sequence[Row]) -> None:
        """Seal those of these runs that worked and have no seal."""
        worked = {run["run_id"] for run in runs if run["status"] == "ok"}
        if unsealed := worked - sealed_runs(self._folder):
            seal(self.workspace, sorted(unsealed))

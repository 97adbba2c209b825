"""Runs a detector with nothing planted. That is its control, the check for flaky tests, and the pilot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reviewer.common.text import one_line, pluralise
from reviewer.freeze.problems import some_of
from reviewer.harness import override
from reviewer.harness.halt import BrokenArm, Halt
from reviewer.harness.plant.trials import Trial, Trier, alarm_of
from reviewer.harness.proxy.defects import Defect
from reviewer.harness.proxy.places import Place, Stage
from reviewer.harness.proxy.planter import ProxyPlanter
from reviewer.harness.proxy.sightings import Sightings
from reviewer.redaction import Redactor
from reviewer.results.pilots import Control, Pilot, PilotPlace, PilotTest
from reviewer.scanners.cases import SKIPPED


class Controls:
    """The first control surveys the app. The second runs its tests in order, and watches some places."""

    def __init__(self, planter: ProxyPlanter, triers: tuple[Trier, Trier]) -> None:
        self._planter = planter
        self.triers = triers
        self.trials: list[Trial] = []

    def run_next(self, watch: Sequence[Defect] = ()) -> Trial:
        trier, sightings = self.triers[len(self.trials)], Sightings(survey=True, watch=watch)
        try:
            trial = trier.run(self._planter.observed(sightings, trier.tick), in_order=bool(self.trials))
        except BrokenArm as broken:
            failure, *details = broken.problems
            if not sightings.outage and (direct := self._directly()) and not direct.failed:
                raise _blaming_the_proxy(f"through it {failure}", sightings, details) from broken
            raise Halt(f"With nothing planted, {failure}.", *details, _where_kept(trier)) from broken
        self.trials.append(trial)
        if not sightings.answered and not trial.failed:
            raise Halt(
                "The detector never reached the app through the proxy, so nothing can be planted.",
                "Have it take the address from $REVIEWER_URL, or name its own variable with --url-env.",
                *_refusals(sightings),
            )
        return trial

    def check(self, is_overridden: bool) -> None:
        """Halt if the proxy is what makes a test fail, or if no test is left that could notice anything."""
        red = set.intersection(*(trial.failed for trial in self.trials))
        last = self.trials[-1]
        direct = self._directly() if red and not is_overridden else None
        if direct and last.is_status_only and not direct.failed:
            raise _blaming_the_proxy("fails through it", last.sightings, last.last_lines)
        if direct and (broken := red & direct.passed):
            errors = [
                f"| {one_line(row['summary'], 300)}"
                for row in last.output.tables.findings
                if alarm_of(row) in broken
            ]
            way_out = f"Leave those tests out of the command. To go on without them, {override.HOW}"
            raise _blaming_the_proxy(
                f"through it {pluralise(len(broken), 'test fails', 'tests fail')}",
                last.sightings,
                [*errors[:5], way_out],
            )
        if last.outcomes and not self.sound:
            raise Halt(
                "With nothing planted, no test passes twice, so the detector can prove nothing.",
                *last.last_lines,
                _where_kept(self.triers[-1]) + self._reset_hint(),
            )

    @property
    def sound(self) -> set[str]:
        """The tests that passed in every control."""
        return set.intersection(*(trial.passed for trial in self.trials))

    def notes(self) -> list[str]:
        ran = {
            name for trial in self.trials for name, outcome in trial.outcomes.items() if outcome != SKIPPED
        }
        notes = _refusals(self.trials[-1].sightings)
        if unsound := sorted(ran - self.sound):
            notes.append(
                f"{pluralise(len(unsound), 'test')} failed with nothing planted, and so can prove nothing: "
                f"{some_of(unsound)}.{self._reset_hint()}"
            )
        if not any(trial.sightings.loads for trial in self.trials):
            notes.append(
                "The detector loaded no page in a browser, so only defects in requests can reach it."
            )
        return notes

    def is_met(self, defect: Defect) -> bool:
        """Tell whether the second control gave a defect in this place its chance, in a test that counts."""
        trial, sound = self.trials[-1], self.sound
        starts = (
            trial.start_before(meeting.time)
            for meeting in trial.sightings.meetings
            if meeting.place == defect.place and meeting.stage >= defect.needs_in_pilot
        )
        return any(not start or start.is_shared or start.name in sound for start in starts)

    def pilot(self, defects: Iterable[Defect], command: str, redactor: Redactor) -> Pilot:
        """Sum up both controls for the arms, which may run on another day or machine."""
        arm, last = self.triers[0].arm, self.trials[-1]
        tests = self._tests(redactor)
        known = {alarm_of(row) for trial in self.trials for row in trial.output.tables.findings}
        known |= {name for trial in self.trials for name in trial.outcomes} - self.sound
        touched, untouched = _controls_in(self.trials, redactor)
        places = {defect.place for defect in defects}
        can_choose = bool(tests) and all(test.handle for test in tests)
        return Pilot(
            arm.population,
            arm.pairing,
            command,
            control_ids=[trier.arm.run_id for trier in self.triers],
            seconds=round(min(trial.seconds for trial in self.trials), 1),
            tests=tests,
            places=_places(last, tests, places) if can_choose else [],
            known_alarms=sorted(known),
            has_writes=bool(last.sightings.write_times),
            touched=touched,
            untouched=untouched,
            used_places=sorted(
                places & {one.place for one in last.sightings.meetings if one.stage == Stage.TRIGGERED}
            ),
        )

    def _tests(self, redactor: Redactor) -> list[PilotTest]:
        trial, sound = self.trials[-1], self.sound
        arrives: dict[str | None, bool] = {}
        for visit in trial.sightings.visits:
            arrives.setdefault(trial.test_at(visit.time), visit.is_arrival)
        saving = set(map(trial.test_at, trial.sightings.write_times))
        tests, last_file = [], None
        for start in {start.name: start for start in trial.starts}.values():
            if start.name in sound:
                handle = start.handle if redactor.text(start.handle) == start.handle else ""
                continues = start.file == last_file and not arrives.get(start.name)
                tests.append(PilotTest(start.name, handle, continues, start.name in saving))
            last_file = start.file
        return tests + [PilotTest(name) for name in sorted(sound - {test.name for test in tests})]

    def _directly(self) -> Trial | None:
        trier = self.triers[0]
        try:
            return replace(trier, kept=trier.scratch / "direct").run(self._planter.bypassed(trier.tick))
        except BrokenArm:
            return None

    def _reset_hint(self) -> str:
        return "" if self._planter.reset else " If tests need the app as it was at the start, give --reset."


def _where_kept(trier: Trier) -> str:
    return f"Its log is in {trier.kept}."


def _blaming_the_proxy(what: str, sightings: Sightings, details: Sequence[str]) -> Halt:
    return Halt(
        f"The proxy alone breaks the detector: it works on the app itself, but {what}, with nothing planted.",
        *_refusals(sightings),
        *details,
    )


def _refusals(sightings: Sightings) -> list[str]:
    if not sightings.refused:
        return []
    hosts = [host for host, _ in sightings.refused.most_common()]
    return [
        f"The proxy refused requests to {some_of(hosts)}. If the app needs one, add --allow-host HOST:PORT."
    ]


def _places(trial: Trial, tests: Sequence[PilotTest], wanted: set[Place]) -> list[PilotPlace]:
    positions = {test.name: position for position, test in enumerate(tests)}
    reached: dict[Place, dict[int, Stage]] = defaultdict(dict)
    for meeting in trial.sightings.meetings:
        start = trial.start_before(meeting.time)
        # What prepares for the tests, such as a global login, is part of every test.
        for position in positions.values() if not start or start.is_shared else [positions.get(start.name)]:
            if position is not None:
                stages = reached[meeting.place]
                stages[position] = max(meeting.stage, stages.get(position, Stage.NONE))

    def at(place: Place, stage: Stage) -> list[int]:
        return sorted(position for position, best in reached[place].items() if best == stage)

    return [
        PilotPlace(*place, at(place, Stage.APPLIED), at(place, Stage.SHOWN), at(place, Stage.TRIGGERED))
        for place in sorted(wanted)
    ]


def _controls_in(trials: Sequence[Trial], redactor: Redactor) -> tuple[list[Control], list[Control]]:
    """List the controls that were used, and those that weren't. One that is on many pages counts once."""
    used: dict[str, Control] = {}
    seen: dict[str, Control] = {}
    for trial in trials:
        for place, element in trial.sightings.elements.items():
            if element.is_interactive:
                control = Control(
                    place.page, redactor.selector(place.element), one_line(redactor.label(element.name), 60)
                )
                seen.setdefault(place.element, control)
                if element.is_used:
                    used[place.element] = control
    return list(used.values()), [control for selector, control in seen.items() if selector not in used]

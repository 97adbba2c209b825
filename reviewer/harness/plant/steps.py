"""The whole of `reviewer plant`: the controls, the choice of defects, the freeze, and the arms.

All of its state is in the study, so the same request resumes.
"""

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial

from yarl import URL

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.job import Job
from reviewer.common.locks import harness_lock
from reviewer.common.processes import is_listening, serving
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.freeze.items import WALK_FILE
from reviewer.freeze.manifest import read_manifest
from reviewer.harness import guards
from reviewer.harness.attempt import Detector
from reviewer.harness.briefing import Briefing
from reviewer.harness.halt import Halt
from reviewer.harness.plan import Arm, free_id
from reviewer.harness.plant import study_files
from reviewer.harness.plant.arms import ArmRun, Ground
from reviewer.harness.plant.choosing import candidates_in, defect_rows, spread
from reviewer.harness.plant.pictures import Pictures
from reviewer.harness.plant.piloting import Controls
from reviewer.harness.plant.request import PlantRequest
from reviewer.harness.plant.schedule import run_arms
from reviewer.harness.plant.suites import Personas, PlaywrightTest, suite_for
from reviewer.harness.plant.trials import Trier
from reviewer.harness.proxy.defects import read_defect
from reviewer.harness.proxy.operators import OPERATORS
from reviewer.harness.proxy.planter import ProxyPlanter
from reviewer.harness.proxy.server import App
from reviewer.harness.runner import Harness
from reviewer.harness.scratch import scratch_folder
from reviewer.redaction import Redactor
from reviewer.results.pilots import Pilot, read_pilots
from reviewer.runs.files import is_control, setting_of
from reviewer.sessions.walk.hosts import allowed_origins
from reviewer.sessions.walk.walk_file import read_walk_file
from reviewer.store.store import Row
from reviewer.workspace import Workspace

# The second control watches this many places for each defect, since some won't be there again.
_SPARES = 3

Say = Callable[[str], None]


def plant(request: PlantRequest, job: Job, note: Say, tell: Say) -> str:
    """Carry out a request, and give its population. `tell` hears a line for each step. Raises Halt."""
    with ExitStack() as stack:
        planting = _Planting(request, stack, job, note, tell)
        planting.prepare()
        if not request.freeze_only:
            planting.run_arms()
        return planting.population


class _Planting:
    def __init__(self, request: PlantRequest, stack: ExitStack, job: Job, note: Say, tell: Say) -> None:
        allowed = allowed_origins(request.url, request.other_hosts, request.has_permission)
        for name in request.operators:
            if name not in OPERATORS:
                raise ReviewerError(f"There is no operator {quoted(name)}. {suggestion(name, OPERATORS)}")
        self._request, self._stack, self._job, self._tell = request, stack, job, tell
        self._url = URL(request.url)
        self._folder = request.folder.resolve()
        self._suite = suite_for(request.command) if request.command else Personas(request.walk_flags)
        self._detector = Detector(
            (),
            request.timeout,
            None,
            request.allowed_exits,
            request.output,
            counts_exit_status=bool(request.command),
        )
        self._planter = ProxyPlanter(App(self._url, allowed), request.url_variables, request.reset)
        self._redactor = Redactor(request.secrets())
        self._command = self._redactor.text(
            shlex.join(request.command) or " ".join(["the personas", *request.walk_flags[:2]])
        )
        self._is_app_ready = False
        self._pilots: dict[str, Pilot] = {}
        if not request.serve and not request.reset and not self._folder.exists():
            self._start_app()
        self._folder.mkdir(parents=True, exist_ok=True)
        stack.enter_context(harness_lock(self._folder))
        study_files.start_study(self._folder)
        self._scratch = stack.enter_context(scratch_folder(self._folder))
        self._harness = Harness(Workspace(self._folder), self._planter, self._detector, note)
        self.population = request.population or self._default_population()

    def _default_population(self) -> str:
        """A plan that was written by hand may already name the detector."""
        planned = {row["population"] for row in self._harness.rows("plan")} - {None}
        made_by_others = {run["population"] for run in self._harness.runs}
        for pilot in read_pilots(self._folder):
            if pilot.command == self._command:
                return pilot.population
            made_by_others.add(pilot.population)
        if len(planned) == 1 and not planned & made_by_others:
            return str(planned.pop())
        return self._suite.name

    def _pairings(self) -> list[str]:
        """Each of the study's goals is a pairing for the personas."""
        planned = [
            row["pairing"]
            for row in self._harness.rows("plan")
            if row["population"] in (self.population, None) and row["pairing"]
        ]
        has_goals = not self._request.command and "--want" not in self._request.walk_flags
        if not planned and has_goals and (self._folder / WALK_FILE).is_file():
            planned = list(read_walk_file(self._folder / WALK_FILE).goals)
        return list(dict.fromkeys(planned)) or [""]

    def _start_app(self) -> None:
        if self._is_app_ready:
            return
        request, url = self._request, self._url
        host, port = url.host or "", url.port or 80
        is_up = is_listening(host, port)
        if request.serve and is_up:
            raise ReviewerError(
                f"Something already listens at {url.origin()}. Stop it, or leave --serve out."
            )
        if request.serve:
            self._tell("Starting the app.")
            tick = partial(self._tick, "Starting the app")
            self._stack.enter_context(serving(request.serve, host, port, tick=tick))
        # A reset may start the app, and so may Playwright's own webServer.
        elif not is_up and not request.reset and not isinstance(self._suite, PlaywrightTest):
            raise ReviewerError(f"Nothing answers at {url.origin()}. Start the app, or let --serve start it.")
        self._is_app_ready = True

    def _tick(self, label: str, seconds: float) -> None:
        self._job.step(f"{label}, {seconds:.0f} s", 0)

    def prepare(self) -> None:
        """Make whatever the study lacks of the controls, the defects, the plan and the freeze."""
        harness = self._harness
        harness.begin(self._request.override)
        self._read_defects()
        self._find_pilots()
        controls = {
            pairing: self._controls(pairing) for pairing in self._pairings() if pairing not in self._pilots
        }
        if controls:
            self._start_app()
            self._run_controls(list(controls.values()))
        self._plan(controls)
        for pairing, pair in controls.items():
            self._pilots[pairing] = pilot = pair.pilot(
                self._planter.defects.values(), self._command, self._redactor
            )
            for trier, trial in zip(pair.triers, pair.trials, strict=True):
                harness.record(trier.arm, trial.facts, trial.output)
            study_files.write_pilot(self._folder, pilot)

    def _read_defects(self) -> None:
        rows = self._harness.rows("defects")
        ours = [row for row in rows if row["operator"] or not row["patch"]] or rows
        self._planter.defects = {row["defect_id"]: read_defect(row) for row in ours}
        if not rows and read_manifest(self._folder):
            raise ReviewerError(
                f"The study in {self._folder} was frozen with no defects. Name a new folder with -C."
            )
        for run in self._harness.runs:
            defect = self._planter.defects.get(run["defect_id"])
            if defect and run.get("defect_digest") not in (None, defect.digest):
                raise ReviewerError(
                    f"The defect {quoted(defect.defect_id)} was changed after its arm ran, so that run would "
                    "answer for another defect. Restore its row, and give the new one an id of its own."
                )

    def _find_pilots(self) -> None:
        worked = {run["run_id"] for run in self._harness.runs if run["status"] == "ok"}
        for pilot in read_pilots(self._folder):
            if pilot.population == self.population and worked.issuperset(pilot.control_ids):
                self._pilots.setdefault(pilot.pairing, pilot)
        for pilot in self._pilots.values():
            if pilot.command != self._command:
                said = f"{quoted(self.population)} was run with another command: {one_line(pilot.command)}."
                if not self._request.population and not self._request.shard:
                    raise ReviewerError(
                        said, "Name this detector with --population. If it is the same one, give that name."
                    )
                self._harness.note(f"{said} Its runs stay, and count with the new ones.")

    def _controls(self, pairing: str) -> Controls:
        shard = self._request.shard
        taken = {run["run_id"] for run in self._harness.runs}
        triers = []
        for number in ("1", "2"):
            # Jobs that each make their own controls must not make files of one name.
            replicate = f"{number}-shard-{shard[0]}" if shard else number
            run_id = free_id([self.population, pairing, "control", replicate], taken)
            arm = Arm(run_id, (), self.population, pairing, replicate, None, "", {})
            # The detector mustn't know a control. The personas' second makes the same draws as their arms.
            told = arm._replace(replicate="2" if number == "1" and not self._request.command else "")
            triers.append(self._trier(arm, told))
        return Controls(self._planter, (triers[0], triers[1]))

    def _trier(self, arm: Arm, told: Arm) -> Trier:
        harness = self._harness
        reports = guards.latest(harness.controls_of(arm), "reports") or 0
        briefing, kept = Briefing.of(harness.workspace), harness.kept_folder(arm)
        tick = partial(self._tick, "With nothing planted")
        return Trier(arm, told, self._suite, self._detector, briefing, self._scratch, kept, tick, reports)

    def _run_controls(self, pairs: Sequence[Controls]) -> None:
        request, watched = self._request, list(self._planter.defects.values())
        self._tell("Control 1 of 2: running the detector with nothing planted.")
        surveys = [pair.run_next().sightings for pair in pairs]
        shortlist = []
        if not watched:
            found = [
                one for survey in surveys for one in candidates_in(survey, request.operators, self._redactor)
            ]
            shortlist = spread(found, request.max_defects * _SPARES, request.seed)
        self._tell("Control 2 of 2: running it again, to find flaky tests.")
        for pair in pairs:
            pair.run_next(watched or [candidate.defect for candidate in shortlist])
            pair.check(is_overridden=bool(request.override))
            for text in pair.notes():
                self._harness.note(text)
        if watched:
            return
        steady = [one for one in shortlist if any(pair.is_met(one.defect) for pair in pairs)]
        rows = defect_rows(spread(steady, request.max_defects, request.seed))
        if not rows:
            which = " for these operators" if request.operators else ""
            raise Halt(f"The detector met no place{which} in both controls, so there is nothing to plant.")
        pages = [place.page for survey in surveys for place in survey.elements]
        study_files.add_routes(self._harness.workspace, [row["page"] for row in rows], pages)
        study_files.add_rows(self._folder, self._harness.workspace.settings, "defects", rows, "planted")
        self._harness.reopen()
        self._read_defects()

    def _plan_rows(self) -> list[Row]:
        """List the seeded rows of the plan that are this detector's, each with the run that fills it."""
        populations = {run["run_id"]: run["population"] for run in self._harness.runs}
        return [
            row | {"population": self.population, "pairing": row["pairing"] or self._pairings()[0]}
            for row in self._harness.workspace.store.query("frozen_plan_rows")
            if not is_control(row)
            if (row["population"] or populations.get(row["run_id"]) or self.population) == self.population
        ]

    def _unplanned(self, controls: Mapping[str, Controls]) -> list[Row]:
        """Give each defect that has no row one for every pairing that met it, or else for the first."""
        planned, pairings = {row["defect_id"] for row in self._plan_rows()}, self._pairings()
        rows = []
        for defect_id, defect in self._planter.defects.items():
            if defect_id not in planned:
                meeting = [pairing for pairing, pair in controls.items() if pair.is_met(defect)]
                rows += [
                    {"defect_id": defect_id, "population": self.population, "pairing": pairing}
                    for pairing in meeting or pairings[:1]
                ]
        return rows

    def _plan(self, controls: Mapping[str, Controls]) -> None:
        harness, is_frozen = self._harness, read_manifest(self._folder) is not None
        if self._request.shard and is_frozen:
            # Several jobs' amendments wouldn't merge.
            return
        if self._request.shard:
            harness.note(
                "The study is frozen only now. Start the other shards from a copy of it, or they won't merge."
            )
        if rows := self._unplanned(controls):
            study_files.add_rows(self._folder, harness.workspace.settings, "plan", rows, self.population)
        why = f"Planned {pluralise(len(rows), 'more arm')} for {self.population}" if rows else None
        if where := study_files.freeze_study(self._folder, why):
            harness.note(where)
        harness.reopen()

    def _due_arms(self) -> list[Arm]:
        request, defects = self._request, self._planter.defects
        made = {(run["defect_id"], *setting_of(run)): run["run_id"] for run in self._harness.runs}
        blank = dict.fromkeys(("replicate", "sessions", "target"))
        unplanned = [
            blank | row | {"run_id": made.get((row["defect_id"], *setting_of(row)))}
            for row in self._unplanned({})
        ]
        rows = [*self._plan_rows(), *unplanned]
        if request.operators:
            if not {defect.operator.name for defect in defects.values()} & set(request.operators):
                raise ReviewerError(
                    "The study's defects are frozen, and none has such an --operator. "
                    "To plant others, name a new folder with -C."
                )
            others = {id for id, defect in defects.items() if defect.operator.name not in request.operators}
            rows = [row for row in rows if row["defect_id"] not in others]
        if request.shard:
            rows = rows[request.shard[0] - 1 :: request.shard[1]]
        return self._harness.due(rows)

    def _jobs(self) -> int:
        request, url = self._request, self._url
        if request.jobs == 1:
            return 1
        if request.reset:
            self._harness.note("Arms that share a --reset take turns, so --jobs is not used.")
            return 1
        if not is_listening(url.host or "", url.port or 80):
            self._harness.note("The suite starts the app itself, so --jobs is not used. Give --serve too.")
            return 1
        return request.jobs

    def run_arms(self) -> None:
        request, harness = self._request, self._harness
        arms = self._due_arms()
        if not arms:
            harness.note(
                "No arm is left to run. To try a suite that has changed, give it a new --population. "
                "To plant other defects, name a new folder with -C."
            )
            return
        self._start_app()
        jobs = self._jobs()
        self._tell(f"Running {pluralise(len(arms), 'arm')}, each with one defect planted.")
        grounds = {
            pairing: Ground(self._planter, pilot, request.whole_suite)
            for pairing, pilot in self._pilots.items()
        }
        rows = {row["defect_id"]: row for row in self._harness.rows("defects")}
        due = [ArmRun(grounds[arm.pairing], self._trier(arm, arm), rows[arm.defects[0]]) for arm in arms]
        run_arms(
            harness, due, jobs, Pictures(self._stack, self._redactor, harness.note), self._job, self._tell
        )
        harness.note_pending_assertions()

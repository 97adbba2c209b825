"""What a pilot's sessions say about a study that hasn't been run: where people go, and what each arm needs.

The pilot is every usable session of a control run that has events.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil, fsum
from typing import Any, NamedTuple

from reviewer.common.job import Job
from reviewer.common.sequences import group_by
from reviewer.estimators.clusters import Cluster, are_coupled, correlation_within, planned_design_effect
from reviewer.estimators.power import sessions_for_exact_power, streak_chances
from reviewer.results.design_warnings import DesignWarning, design_warnings
from reviewer.results.prospects import Coverage, PlannedDefect, Prospect
from reviewer.store.store import Store
from reviewer.study.settings import Settings

NO_PILOT = (
    "There is no pilot to plan from. A pilot is a control run (one with no defect) that has events:"
    " make one with `reviewer walk`, or import its traces."
)


class _Session(NamedTuple):
    session: int
    run: int
    pairing: str | None
    population: str | None
    replicate: str | None
    persona: str | None
    archetype: str | None
    steps: int


class Pilot:
    """The pilot's sessions in one pairing."""

    def __init__(self, pairing: str | None, sessions: list[_Session]) -> None:
        self.pairing = pairing
        self.sessions = sessions
        self.populations = list(dict.fromkeys(session.population for session in sessions))
        self.largest_run = max(Counter(session.run for session in sessions).values())
        # A session without a persona is one of its own, but those without an archetype may act alike.
        self.persona_of = {session.session: session.persona or session.session for session in sessions}
        self.archetype_of = {session.session: session.archetype for session in sessions}
        self.personas = set(self.persona_of.values())
        steps = {session.session: session.steps for session in sessions}
        self.steps_correlation = correlation_within(_clusters(steps, self.persona_of).values())

    @property
    def repeats_personas(self) -> bool:
        return len(self.personas) < len(self.sessions)

    def as_json(self) -> dict[str, Any]:
        return {
            "pairing": self.pairing,
            "sessions": len(self.sessions),
            "personas": len(self.personas),
            "archetypes": len(set(self.archetype_of.values()) - {None}),
            "persona_icc": self.steps_correlation,
        }


@dataclass
class Design:
    """A coverage map, each defect's prospect in each pairing, and warnings. `clicks` is a fixed budget."""

    clicks: int | None = None
    pilots: list[Pilot] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    prospects: list[Prospect] = field(default_factory=list)
    warnings: list[DesignWarning] = field(default_factory=list)

    @classmethod
    def of(cls, store: Store, clicks: int | None = None, job: Job | None = None) -> "Design":
        """Work out the design from a store's control runs."""
        job = job or Job()
        design = cls(clicks)
        with job.watching(store.cursor):
            job.step("Reading the pilot", 0)
            store.query("design_pilot")
            sessions = [_Session(**row) for row in store.query("design_sessions")]
            by_pairing = group_by(sessions, lambda session: session.pairing)
            if not by_pairing:
                return design
            design.pilots = [Pilot(pairing, its) for pairing, its in by_pairing.items()]
            design.coverage = [Coverage(**row) for row in store.query("design_coverage")]
            job.step("Finding who reaches each defect", 0.5)
            defects = [PlannedDefect(**row) for row in store.query("design_defects")]
            design.prospects = _prospects(store, defects, design.pilots, clicks)
            plan = store.query("design_plan")
        design.warnings = design_warnings(design.prospects, design.coverage, plan, store.settings)
        return design

    @property
    def why_none(self) -> str | None:
        return None if self.pilots else NO_PILOT

    def as_json(self) -> dict[str, Any]:
        return {
            "clicks": self.clicks,
            "pairings": [pilot.as_json() for pilot in self.pilots],
            "coverage": [place._asdict() for place in self.coverage],
            "defects": [prospect.as_json() for prospect in self.prospects],
            "warnings": [warning._asdict() for warning in self.warnings],
        }


def _prospects(
    store: Store, defects: list[PlannedDefect], pilots: list[Pilot], clicks: int | None
) -> list[Prospect]:
    pairing_of = {session.session: pilot.pairing for pilot in pilots for session in pilot.sessions}
    arrived: Counter[tuple[str, str | None]] = Counter()
    budgets: dict[tuple[str, str | None], dict[int, int]] = defaultdict(dict)
    for row in store.query("design_reach"):
        key = row["defect_id"], pairing_of[row["session"]]
        arrived[key] += 1
        if row["reached"]:
            budgets[key][row["session"]] = row["budget"]
    fired = {(row["defect_id"], row["pairing"]): row["fired"] for row in store.query("design_noise")}
    prospects = []
    for defect in defects:
        for pilot in pilots:
            key, sessions = (defect.defect_id, pilot.pairing), len(pilot.sessions)
            counts = arrived[key], len(budgets[key]), min(fired.get(key, 0), sessions)
            prospect = Prospect(defect, pilot.pairing, sessions, *counts)
            chances = _add_ceiling(prospect, budgets[key], clicks, store.settings)
            _add_power(prospect, chances, pilot, store.settings)
            prospects.append(prospect)
    return prospects


def _add_ceiling(
    prospect: Prospect, budgets: Mapping[int, int], clicks: int | None, settings: Settings
) -> dict[int, float]:
    """Set the ceiling, and return the chance that each session which reached the defect would catch it."""
    failure, streak = prospect.defect.failure, prospect.defect.streak_length
    if failure is None or streak is None:
        prospect.predicted = settings.ceiling(prospect.defect.defect_id, prospect.pairing or "")
        return dict.fromkeys(budgets, 1.0 if prospect.predicted is None else prospect.predicted)
    if clicks is not None:
        prospect.ceiling = streak_chances(failure, streak, clicks)[clicks]
        return dict.fromkeys(budgets, prospect.ceiling)
    within = streak_chances(failure, streak, max(budgets.values(), default=0))
    chances = {session: within[budget] for session, budget in budgets.items()}
    if chances:
        prospect.ceiling = fsum(chances.values()) / len(chances)
    return chances


def _add_power(prospect: Prospect, chances: Mapping[int, float], pilot: Pilot, settings: Settings) -> None:
    prospect.rate = fsum(chances.values()) / prospect.sessions
    if not chances:
        return
    reached = dict.fromkeys(chances, 1.0)
    prospect.persona_icc = correlation_within(_clusters(reached, pilot.persona_of).values())
    effects = [planned_design_effect(_clusters(chances, pilot.persona_of).values())]
    archetypes = _clusters(chances, pilot.archetype_of)
    if are_coupled(archetypes, settings.analysis.independent_sessions):
        effects.append(planned_design_effect(archetypes.values()))
    prospect.design_effect = max(effects)
    if prospect.defect.can_be_hit(settings.criterion):
        prospect.sessions_if_independent = sessions_for_exact_power(prospect.rate, prospect.control_rate)
    if prospect.sessions_if_independent is not None:
        prospect.sessions_for_power = ceil(
            round(prospect.sessions_if_independent * prospect.design_effect, 9)
        )


def _clusters(values: Mapping[int, float], cluster_of: Mapping[int, Any]) -> dict[Any, Cluster]:
    """Gather the sessions' values into their clusters. A session with no value counts as 0."""
    members = group_by(values, cluster_of.get)
    return {
        name: Cluster.of([values[session] for session in members.get(name, ())])._replace(size=size)
        for name, size in Counter(cluster_of.values()).items()
    }

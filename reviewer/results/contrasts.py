"""What a defect cost the people who met it, whether or not any signal fired."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import sqrt
from operator import itemgetter
from typing import Any, NamedTuple

from reviewer.common.job import Job
from reviewer.common.sequences import group_by
from reviewer.estimators.changes import Changes, share_change_interval, steps_change_interval
from reviewer.estimators.clusters import Cluster, are_coupled, variances
from reviewer.estimators.intervals import Interval, Share
from reviewer.results.gathering import gathered
from reviewer.results.rates import PooledRate, Rate, gathered_rates, pooled_rates
from reviewer.store.store import Row, Store

# A defect in a pairing.
Case = tuple[str, str | None]


class Change(NamedTuple):
    """A measure's mean over the same personas, in the control and in the seeded arm."""

    control: float
    seeded: float
    change: float
    # None for the steps of a single persona.
    interval: Interval | None
    personas: int

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out no change."""
        return self.interval is not None and self.interval.leaves_out_zero


@dataclass
class Contrast:
    """One defect in one pairing. `arm` names all that was planted with it, which shares the blame."""

    defect_id: str
    arm: str
    pairing: str | None
    population: str | None
    # By the name of the measure: completion, steps or reach. One that can't be measured is missing.
    measures: dict[str, Change]
    by_population: "list[Contrast]" = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        populations = [{"population": one.population} | one._figures() for one in self.by_population]
        names = {"defect_id": self.defect_id, "arm": self.arm, "pairing": self.pairing}
        return names | self._figures() | {"by_population": populations}

    def _figures(self) -> dict[str, Any]:
        measures = {name: self.measures.get(name) for name in ("completion", "steps", "reach")}
        personas = max(change.personas for change in self.measures.values())
        return {"personas": personas} | {name: one and one._asdict() for name, one in measures.items()}


class Spread(NamedTuple):
    """Two standard deviations: of one persona from run to run, and of personas from one another."""

    between_reruns: float
    between_personas: float


class ArmSpread(NamedTuple):
    """All the runs of one arm in one pairing. The control's `arm` is None."""

    arm: str | None
    pairing: str | None
    runs: int
    sessions: int
    # Of the sessions with a known outcome.
    at_limit: Share | None
    steps: Spread | None
    completion: Spread | None
    catch: Spread | None

    def as_json(self) -> dict[str, Any]:
        spreads = {"steps": self.steps, "completion": self.completion, "catch": self.catch}
        ended = self.at_limit
        limits = {"at_limit": ended and ended.caught, "share_at_limit": ended and ended.rate}
        counts = {name: value for name, value in self._asdict().items() if name not in spreads}
        return counts | limits | {name: spread and spread._asdict() for name, spread in spreads.items()}


@dataclass
class Contrasts:
    """Each defect's paired changes, each arm's endings and spreads, and rates pooled over populations."""

    changes: list[Contrast]
    arms: list[ArmSpread]
    pooled: list[PooledRate]

    @classmethod
    def of(cls, store: Store, job: Job | None = None) -> "Contrasts":
        """Work out the contrasts of the whole study."""
        with (job or Job()).watching(store.cursor), gathered(store, walks=True):
            return cls.of_gathered(store, gathered_rates(store, store.query("rate_verdicts"), job))

    @classmethod
    def of_gathered(cls, store: Store, rates: Sequence[Rate]) -> "Contrasts":
        """Work them out from the gathered runs, whose rates these are."""
        independent = store.settings.analysis.independent_sessions
        return cls(
            _contrasts(store.query("stats_changes"), independent),
            [_arm(row) for row in store.query("stats_arms")],
            pooled_rates(rates, independent),
        )

    def within(self, cases: Collection[Case]) -> "Contrasts":
        """Keep what concerns these cases. It is for when only their runs were gathered whole."""
        changes = [one for one in self.changes if (one.defect_id, one.pairing) in cases]
        pairings = {pairing for _, pairing in cases}

        def is_whole(arm: ArmSpread) -> bool:
            if arm.arm is None or arm.arm == "*":
                return arm.pairing in pairings
            return any((defect_id, arm.pairing) in cases for defect_id in arm.arm.split("; "))

        pooled = [one for one in self.pooled if (one.defect_id, one.pairing) in cases]
        return Contrasts(changes, list(filter(is_whole, self.arms)), pooled)


def _contrasts(rows: list[Row], independent: bool) -> list[Contrast]:
    def measures(its: list[Row]) -> dict[str, Change]:
        return {row["measure"]: _change(row, independent) for row in its}

    contrasts = []
    for key, its in group_by(rows, lambda row: (row["defect_id"], row["arm"], row["pairing"])).items():
        parts = group_by((row for row in its if not row["pooled"]), itemgetter("population"))
        populations = [Contrast(*key, name, measures(own)) for name, own in parts.items()]
        contrasts.append(Contrast(*key, None, measures([row for row in its if row["pooled"]]), populations))
    return contrasts


def _change(row: Row, independent: bool) -> Change:
    archetypes = {name: Cluster(*sums) for name, *sums in row["archetypes"]}
    changes = Changes.of(list(archetypes.values()), are_coupled(archetypes, independent))
    if row["measure"] == "steps":
        interval = steps_change_interval(changes, row["control"], row["least"], row["longest"])
    else:
        interval = share_change_interval(changes)
    return Change(row["control"], round(row["control"] + changes.mean, 11), changes.mean, interval, changes.n)


def _arm(row: Row) -> ArmSpread:
    at_limit = Share(row["at_limit"], row["ended"]) if row["ended"] else None
    spreads = (_spread(row[measure] or ()) for measure in ("steps", "completion", "catch"))
    return ArmSpread(row["arm"], row["pairing"], row["runs"], row["sessions"], at_limit, *spreads)


def _spread(personas: Sequence[tuple[int, float, float]]) -> Spread | None:
    parts = variances([Cluster(*sums) for sums in personas if sums[0]])
    if parts is None:
        return None
    return Spread(sqrt(round(parts.within, 12)), sqrt(max(0.0, round(parts.between, 12))))

"""The study's answer: how many of the planted defects each detector noticed, and how closely.

The defect is the unit. Its reruns are averaged first, then its pairings, so each defect adds up to one.
Every screen and document shows these figures, and none works them out again.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from reviewer.common.text import one_line
from reviewer.estimators.intervals import Interval, clopper_pearson
from reviewer.store.store import Row, Store

# The keys of a detector's answer in JSON, CSV and frames, with their types. A list is an interval.
ANSWER_COLUMNS: dict[str, type] = {
    "planted": int,
    "noticed": float,
    "located": float,
    "noticed_interval": list,
    **dict.fromkeys(("located_on_element", "located_on_page", "noticed_elsewhere"), float),
    **dict.fromkeys(("missed", "missed_no_effect"), float),
    **dict.fromkeys(("untried", "not_exposed", "planted_as_frozen"), int),
    **dict.fromkeys(("noticed_as_frozen", "located_as_frozen"), float),
    **dict.fromkeys(("needs_second_control", "compared_controls", "stray_controls"), int),
}
# Sums of shares are rounded, so that equal ones are equal.
_PLACES = 9


class Figures(NamedTuple):
    """What became of some defects. `on_element`, `on_page`, `elsewhere` and `missed` add up to `planted`."""

    # The defects on which the detector had a fair try.
    planted: int = 0
    on_element: float = 0
    on_page: float = 0
    elsewhere: float = 0
    missed: float = 0
    # The part of `missed` that troubled no session.
    no_effect: float = 0
    # The defects on which it had no fair try, and those of them that it never met.
    untried: int = 0
    not_exposed: int = 0
    # The defects with an alarm that might count, if there were a second control.
    unsettled: int = 0

    @classmethod
    def of(cls, row: Row) -> "Figures":
        return cls(*(row[name] for name in cls._fields))

    @classmethod
    def total(cls, parts: Iterable["Figures"]) -> "Figures":
        return cls(*(round(sum(column), _PLACES) for column in zip(*parts, strict=True)))

    @property
    def located(self) -> float:
        return round(self.on_element + self.on_page, _PLACES)

    @property
    def noticed(self) -> float:
        return round(self.planted - self.missed, _PLACES)

    @property
    def rate(self) -> float | None:
        """The share of the planted defects that were noticed."""
        return self.noticed / self.planted if self.planted else None

    @property
    def interval(self) -> Interval | None:
        """The 95% interval of `rate`."""
        return clopper_pearson(self.noticed, self.planted) if self.planted else None

    @property
    def coverage(self) -> float | None:
        """The share of the defects that the detector met, of those where that is known."""
        known = self.planted + self.not_exposed
        return self.planted / known if known else None


@dataclass(frozen=True)
class DetectorAnswer:
    """The figures of one population, or of several `pooled`."""

    population: str | None
    ruled: Figures
    frozen: Figures
    # Its controls in the pairings that have several, and those with an alarm that not all the others have.
    controls: int = 0
    stray_controls: int = 0
    # Its false positives, without those that a reviewer has called real.
    unexplained: int = 0
    pooled: bool = False

    @property
    def name(self) -> str:
        return "all" if self.pooled else one_line(self.population, 80) or "(unnamed)"

    @property
    def is_moved(self) -> bool:
        """Whether rulings changed what was planted, noticed or located."""
        ruled, frozen = ((one.planted, one.noticed, one.located) for one in (self.ruled, self.frozen))
        return ruled != frozen

    def as_json(self) -> dict[str, object]:
        ruled, frozen = self.ruled, self.frozen
        return {
            "planted": ruled.planted,
            "noticed": ruled.noticed,
            "located": ruled.located,
            "noticed_interval": ruled.interval,
            "located_on_element": ruled.on_element,
            "located_on_page": ruled.on_page,
            "noticed_elsewhere": ruled.elsewhere,
            "missed": ruled.missed,
            "missed_no_effect": ruled.no_effect,
            "untried": ruled.untried,
            "not_exposed": ruled.not_exposed,
            "planted_as_frozen": frozen.planted,
            "noticed_as_frozen": frozen.noticed,
            "located_as_frozen": frozen.located,
            "needs_second_control": ruled.unsettled,
            "compared_controls": self.controls,
            "stray_controls": self.stray_controls,
        }


class DefectAnswer(NamedTuple):
    """One defect's part in a detector's figures. `run_ids` has every run that holds it, copies too."""

    defect_id: str
    population: str | None
    ruled: Figures
    frozen: Figures
    run_ids: list[str]


@dataclass(frozen=True)
class Answer:
    """`populations` are in the order of the runs. They are `rivals`, or samples of one detector."""

    populations: list[DetectorAnswer]
    whole: DetectorAnswer
    rivals: bool
    # The runs that are left out for being the same as another.
    copies: int = 0

    @classmethod
    def of(cls, ruled: Store) -> "Answer":
        """Work out the answer of a store that has its calls."""
        ruled.prepare_calls()
        totals = {
            (row["pooled"], row["population"], row["ruled"]): Figures.of(row)
            for row in ruled.query("answer_totals")
        }
        runs = {row["population"]: row for row in ruled.query("answer_runs")}

        def detector(pooled: bool, name: str | None, rows: Collection[Row]) -> DetectorAnswer:
            ruled, frozen = (totals.get((pooled, name, is_ruled), Figures()) for is_ruled in (True, False))
            counts = {
                key: sum(row[key] for row in rows) for key in ("controls", "stray_controls", "unexplained")
            }
            return DetectorAnswer(name, ruled, frozen, **counts, pooled=pooled)

        names = [name for pooled, name, is_ruled in totals if is_ruled and not pooled]
        return cls(
            [detector(False, name, [runs[name]]) for name in names],
            detector(True, None, runs.values()),
            are_rivals(ruled),
            sum(row["copies"] for row in runs.values()),
        )

    @property
    def is_pooled(self) -> bool:
        """Whether there are several populations, which count as one detector."""
        return len(self.populations) > 1 and not self.rivals

    @property
    def detectors(self) -> list[DetectorAnswer]:
        """The detectors, by what they noticed and then by what they located. Samples of one are one entry.

        Where they had different numbers of tries, 1 of 1 must not beat 9 of 10, so each is ranked by the
        low end of its interval. That keeps any order on which the counts and the shares agree.
        A tie goes to the one with fewer false positives.
        """
        if self.is_pooled:
            return [self.whole]
        are_even = len({one.ruled.planted for one in self.populations}) == 1

        def standing(one: DetectorAnswer) -> list[float]:
            counts, planted = [one.ruled.noticed, one.ruled.located], one.ruled.planted
            if are_even:
                return [*counts, -one.unexplained]
            return [*(clopper_pearson(count, planted).low for count in counts), planted, -one.unexplained]

        return sorted(self.populations, key=standing, reverse=True)


def defect_answers(ruled: Store, pooled: bool) -> list[DefectAnswer]:
    """List each defect for each population, or for all of them `pooled`."""
    figures, run_ids = {}, {}
    for row in ruled.query("answer_defects", pooled=pooled):
        key = row["defect_id"], row["population"]
        figures[key, row["ruled"]], run_ids[key] = Figures.of(row), row["run_ids"]
    return [DefectAnswer(*key, figures[key, True], figures[key, False], ids) for key, ids in run_ids.items()]


def are_rivals(store: Store) -> bool:
    """Tell whether the populations are different detectors, and not samples of one."""
    return bool(store.value("FROM rivalry"))

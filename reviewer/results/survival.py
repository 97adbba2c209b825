"""Whether hits come back: in other populations (survival), and in reruns (stability)."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from reviewer.common.text import one_line, pluralise
from reviewer.estimators.intervals import Share
from reviewer.store.store import Store

_MOST_ROWS = 60
_MOST_POPULATIONS = 12
# Past this many, a defect's pairings share one row of the grid.
_MOST_SINGLE_ROWS = 40
STABILITY_RESULTS = ("detector_changed", "harness_changed", "found_every_time", "same")

Results = Counter[str]


def named(value: str | None) -> str:
    """A population or a pairing as a label."""
    return one_line(value, 80) or "(none)"


def passed(results: Results) -> Share:
    """Survival tests are the hits of the reference that another population had the chance to repeat."""
    return Share(results["survived"], results["survived"] + results["lost"])


class GridRow(NamedTuple):
    label: str
    cells: dict[str | None, Results]


@dataclass
class Survival:
    reference: str | None
    # Different tools, which aren't expected to agree.
    detectors: bool
    tests: Share
    # Of the defects with a test, those that passed all of theirs.
    by_defect: Share
    # The grid's columns with their totals, and its rows. A row that is `pooled` counts a defect's pairings.
    populations: dict[str | None, Results]
    rows: list[GridRow]
    pooled: bool
    # The personas of each other population that the reference has too.
    shared_personas: dict[str | None, Share]
    left_out: str | None
    why_none: str | None

    @classmethod
    def of(cls, store: Store, reference: str | None) -> "Survival":
        compared = store.query("stats_survival")
        others = [row for row in store.query("stats_populations") if row["population"] != reference]
        cases = {(row["defect_id"], row["pairing"]) for row in compared}
        by_pairing = len({pairing for _, pairing in cases}) > 1
        pooled = by_pairing and len(cases) > _MOST_SINGLE_ROWS

        totals: dict[str | None, Results] = defaultdict(Counter)
        defects: dict[str, Results] = defaultdict(Counter)
        grid: dict[tuple[str, ...], dict[str | None, Results]] = defaultdict(lambda: defaultdict(Counter))
        for row in compared:
            key = (row["defect_id"], *([named(row["pairing"])] if by_pairing and not pooled else []))
            for results in (totals[row["population"]], defects[key[0]], grid[key][row["population"]]):
                results[row["result"]] += 1

        rows = [GridRow(" · ".join(map(one_line, key)), dict(cells)) for key, cells in grid.items()]
        if len(rows) > _MOST_ROWS:
            rows.sort(key=lambda row: -sum(results["lost"] for results in row.cells.values()))
        columns = [row for row in others if row["population"] in totals]
        shown = columns[:_MOST_POPULATIONS]
        tested = [share for results in defects.values() if (share := passed(results)).n]
        return cls(
            reference,
            store.settings.analysis.populations == "detectors",
            Share.pooled(tested),
            Share(sum(share.caught == share.n for share in tested), len(tested)),
            {row["population"]: totals[row["population"]] for row in shown},
            rows[:_MOST_ROWS],
            pooled,
            {row["population"]: Share(row["shared"], row["personas"]) for row in shown if row["personas"]},
            left_out({"row": len(rows) - _MOST_ROWS, "population": len(columns) - len(shown)}),
            None if compared else _why_no_survival(reference, len(others)),
        )

    @property
    def headline(self) -> str:
        if self.why_none:
            return self.why_none
        reference = named(self.reference)
        if not self.tests.n:
            return f"There is no survival test: {reference} has no hit that another population was scored on."
        if self.detectors:
            return (
                f"Other detectors repeat the hits of {reference} in {self.tests} comparisons; by defect,"
                f" {self.by_defect} in all of theirs. They are different tools, not expected to agree."
            )
        return f"{self.tests} survival tests pass; by defect, {self.by_defect}. The reference is {reference}."

    @property
    def meanings(self) -> dict[str, str]:
        """What each result says, for a legend."""
        only_first = f"only in {named(self.reference)}"
        return {"survived": "hit in both", "lost": only_first, "gained": "only here", "absent": "in neither"}

    @property
    def overlaps(self) -> list[str]:
        return [
            f"{share} personas of {named(population)} are also in {named(self.reference)},"
            " which weakens that test."
            for population, share in self.shared_personas.items()
            if share.caught
        ]


def _why_no_survival(reference: str | None, others: int) -> str:
    if not others:
        return "There is only one population, so no hit has been tested in another."
    return f"No defect and pairing is scored both in {named(reference)} and in another population."


class Rerun(NamedTuple):
    """The runs of one defect, population and pairing. The label has the parts that tell it from others."""

    label: str
    result: str
    verdicts: list[str]


@dataclass
class Stability:
    results: Results
    # The cases that moved come first.
    cases: list[Rerun]
    # Hits among the scoreable, in every case's first run, its second, and so on.
    hits_by_turn: list[Share]
    left_out: str | None
    why_none: str | None

    @classmethod
    def of(cls, store: Store) -> "Stability":
        rows = sorted(store.query("stats_stability"), key=lambda row: STABILITY_RESULTS.index(row["result"]))
        varying = [key for key in ("pairing", "population") if len({row[key] for row in rows}) > 1]
        turns: dict[int, Results] = defaultdict(Counter)
        for row in rows:
            for turn, verdict in enumerate(row["verdicts"]):
                turns[turn][verdict] += 1
        return cls(
            Counter(row["result"] for row in rows),
            [
                Rerun(
                    " · ".join(named(row[key]) for key in ("defect_id", *varying)),
                    row["result"],
                    row["verdicts"],
                )
                for row in rows[:_MOST_ROWS]
            ],
            [Share(turn["hit"], turn["hit"] + turn["miss"]) for turn in turns.values()],
            left_out({"case": len(rows) - _MOST_ROWS}),
            None if rows else "No defect was run twice with the same population and pairing.",
        )

    @property
    def moved(self) -> Share:
        return Share(self.results["detector_changed"] + self.results["harness_changed"], self.results.total())

    @property
    def headline(self) -> str:
        if self.why_none:
            return self.why_none
        if not self.moved.caught:
            return f"No verdict moved between reruns, in {pluralise(self.moved.n, 'case')}."
        detector, harness = self.results["detector_changed"], self.results["harness_changed"]
        return (
            f"{self.moved} cases moved between reruns: {detector:,} because the detector changed,"
            f" {harness:,} because the harness did."
        )


def left_out(counts: dict[str, int]) -> str | None:
    """A sentence for what a bounded drawing omits, given how many there are of each thing."""
    parts = [pluralise(count, f"more {noun}") for noun, count in counts.items() if count > 0]
    return f"Not drawn: {' and '.join(parts)}." if parts else None

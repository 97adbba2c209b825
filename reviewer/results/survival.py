"""Whether hits come back: in other populations (survival), and in reruns (stability)."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import itemgetter
from string import ascii_lowercase
from typing import NamedTuple

from reviewer.common.sequences import group_by
from reviewer.common.text import one_line, pluralise
from reviewer.estimators.intervals import Share
from reviewer.results.answer import are_rivals
from reviewer.store.store import Row, Store
from reviewer.study.domain import Basis, Caveat, VerdictName

_MOST_ROWS = 60
_MOST_POPULATIONS = 12
# Past this many, a defect's pairings share one row of the grid.
_MOST_SINGLE_ROWS = 40
STABILITY_RESULTS = {
    "detector_changed": "Reached a different verdict",
    "harness_changed": "Differed because a run was short",
    "found_every_time": "Found every time",
    "same": "The same every time",
}

Results = Counter[str]


def named(value: str | None) -> str:
    """Write a population or a pairing as a label."""
    return one_line(value, 80) or "(unnamed)"


def _passed(rows: Iterable[Row]) -> Share:
    """Count the tests passed, among rows of `survival`. Each run that could repeat a hit is one."""
    return Share.pooled(
        Share(row["hits"], row["runs"]) for row in rows if row["result"] in ("survived", "lost")
    )


class VerdictCell(NamedTuple):
    """One run's verdict, with the caveats to show. `doubts` counts those that cast doubt on it."""

    verdict: VerdictName
    basis: Basis | None
    caveats: list[Caveat]
    doubts: int

    @property
    def outcome(self) -> str:
        return self.basis or self.verdict


class VerdictRow(NamedTuple):
    """A row of the grid, with each population's scored verdicts in the order of their runs."""

    label: str
    cells: dict[str | None, list[VerdictCell]]


@dataclass
class Survival:
    """Whether the reference population's hits come back in the other populations."""

    reference: str | None
    # Different tools, which aren't expected to agree.
    detectors: bool
    tests: Share
    # Of the defects with a test, those that passed all of theirs.
    by_defect: Share
    # The other populations with their totals, and the rows. A `pooled` row has all of a defect's pairings.
    populations: dict[str | None, Share]
    grid: list[VerdictRow]
    pooled: bool
    # The personas of each other population that the reference has too.
    shared_personas: dict[str | None, Share]
    left_out: str | None
    why_none: str | None

    @classmethod
    def of(
        cls, store: Store, reference: str | None, choose: Callable[[list[Row]], list[Row]] = list
    ) -> "Survival":
        """Work it out for the rows of `survival` that `choose` keeps."""
        compared = choose(store.query("stats_survival"))
        others = [row for row in store.query("stats_populations") if row["population"] != reference]
        cases = {(row["defect_id"], row["pairing"]) for row in compared}
        by_pairing = len({pairing for _, pairing in cases}) > 1
        pooled = by_pairing and len(cases) > _MOST_SINGLE_ROWS

        def key_of(row: Row) -> tuple[str, ...]:
            if by_pairing and not pooled:
                return row["defect_id"], named(row["pairing"])
            return (row["defect_id"],)

        totals, grid = group_by(compared, itemgetter("population")), group_by(compared, key_of)
        keys = list(grid)
        if len(keys) > _MOST_ROWS:
            keys.sort(key=lambda key: -sum(row["result"] == "lost" for row in grid[key]))
        drawn = {key: VerdictRow(" · ".join(map(one_line, key)), {}) for key in keys[:_MOST_ROWS]}
        columns = [row for row in others if row["population"] in totals]
        shown = columns[:_MOST_POPULATIONS]
        populations = {reference, *(row["population"] for row in shown)}
        for row in store.query("stats_survival_verdicts", defect_ids=json.dumps([key[0] for key in drawn])):
            if key_of(row) in drawn and row["population"] in populations:
                cell = VerdictCell(row["verdict"], row["basis"], row["caveats"], row["doubts"])
                drawn[key_of(row)].cells.setdefault(row["population"], []).append(cell)
        defects = group_by(compared, itemgetter("defect_id"))
        tested = [share for rows in defects.values() if (share := _passed(rows)).n]
        return cls(
            reference,
            are_rivals(store),
            Share.pooled(tested),
            Share(sum(share.caught == share.n for share in tested), len(tested)),
            {row["population"]: _passed(totals[row["population"]]) for row in shown},
            list(drawn.values()),
            pooled,
            {row["population"]: Share(row["shared"], row["personas"]) for row in shown if row["personas"]},
            left_out({"row": len(keys) - _MOST_ROWS, "population": len(columns) - len(shown)}),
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
                f"Where {reference} found a defect, another detector found it too {self.tests} times. Of the"
                f" {pluralise(self.by_defect.n, 'defect')} that {reference} found, every other detector"
                f" always found {self.by_defect.caught:,}. They are different tools, not expected to agree."
            )
        return (
            f"{self.tests} survival tests pass; by defect, {self.by_defect}. A test asks whether a hit of"
            f" {reference}, the reference population, comes back in one run of another population. A defect"
            " passes if all its tests do."
        )

    @property
    def verdicts(self) -> list[VerdictCell]:
        return [verdict for row in self.grid for cell in row.cells.values() for verdict in cell]

    @property
    def letters(self) -> dict[Caveat, str]:
        """A letter for each caveat in the grid, the commonest first."""
        caveats = Counter(caveat for verdict in self.verdicts for caveat in verdict.caveats)
        return dict(zip((caveat for caveat, _ in caveats.most_common()), ascii_lowercase, strict=False))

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
    """Whether reruns of a defect, in one population and pairing, reach the same verdict."""

    results: Results
    # The cases that moved come first.
    cases: list[Rerun]
    # Hits among the scoreable, in every case's first run, its second, and so on.
    hits_by_turn: list[Share]
    left_out: str | None
    why_none: str | None

    @classmethod
    def of(cls, store: Store, has_copies: bool) -> "Stability":
        order = list(STABILITY_RESULTS)
        rows = sorted(store.query("stats_stability"), key=lambda row: order.index(row["result"]))
        varying = [key for key in ("pairing", "population") if len({row[key] for row in rows}) > 1]
        turns: dict[int, Results] = defaultdict(Counter)
        for row in rows:
            for turn, verdict in enumerate(row["verdicts"]):
                turns[turn][verdict] += 1
        why_none = "No defect was run twice with the same population and pairing."
        if has_copies:
            why_none = "Every rerun is a copy of another run, so none shows whether a verdict would repeat."
        labels = [" · ".join(named(row[key]) for key in ("defect_id", *varying)) for row in rows[:_MOST_ROWS]]
        return cls(
            Counter(row["result"] for row in rows),
            [Rerun(label, row["result"], row["verdicts"]) for label, row in zip(labels, rows, strict=False)],
            [Share(turn["hit"], turn["hit"] + turn["miss"]) for turn in turns.values()],
            left_out({"case": len(rows) - _MOST_ROWS}),
            None if rows else why_none,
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
        causes = []
        if different := self.results["detector_changed"]:
            causes.append(f"{different:,} reached a different verdict")
        if short := self.results["harness_changed"]:
            causes.append(f"{short:,} had a run that was short")
        return f"{self.moved} cases moved between reruns: {', and '.join(causes)}."


def left_out(counts: dict[str, int]) -> str | None:
    """Say what a bounded drawing omits, given how many there are of each thing."""
    parts = [pluralise(count, f"more {noun}") for noun, count in counts.items() if count > 0]
    return f"Not drawn: {' and '.join(parts)}." if parts else None

"""The rows, columns and cells of the Overview's grid, under a filter, an order and a choice of columns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from reviewer.common.text import pluralise
from reviewer.rulings.subjects import Subject
from reviewer.store.list_columns import Sorting
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages.ranking import ranked
from reviewer.tui.state.open_study import Review

# Like verdicts, each row of them with its `count`.
GridCell = list[Row]
BY_DEFECT, BY_HITS = "defect", "hits"


class GridColumn(NamedTuple):
    """`pairings` is more than 1 where a population's pairings are gathered in one column."""

    population: str | None
    pairing: str | None
    pairings: int

    @property
    def name(self) -> str:
        """What stands under the population's name."""
        return pluralise(self.pairings, "pairing") if self.pairings > 1 else self.pairing or ""

    @property
    def title(self) -> str:
        """The column's whole name."""
        return symbols.dotted(self.population, self.pairing) or "verdict"

    @property
    def key(self) -> str:
        """The name under which a choice of this column is remembered."""
        return repr((self.population, self.pairing))


class GridData:
    """Only the defects and columns that have a verdict among `cells` are there, unless it has them all."""

    def __init__(
        self, review: Review, cells: Sequence[Row], sorting: Sorting, chosen_columns: Collection[str]
    ) -> None:
        look = review.first_look
        self.cells: dict[tuple[str, GridColumn], GridCell] = defaultdict(list)
        for row in cells:
            pairings = 1 if look.by_pairing else look.pairings[row["population"]]
            self.cells[row["defect_id"], GridColumn(row["population"], row["pairing"], pairings)].append(row)
        self.cells = dict(self.cells)

        populations = (
            [name for name, _ in ranked(look.tallies)] if review.compares_detectors else look.pairings
        )
        turn = {population: number for number, population in enumerate(populations)}
        columns = dict.fromkeys(column for _, column in self.cells)
        self.all_columns = sorted(columns, key=lambda column: turn[column.population])
        self.columns = [
            column for column in self.all_columns if column.key in chosen_columns
        ] or self.all_columns

        self.defects = look.defects
        if cells is not look.cells:
            shown = {defect_id for defect_id, _ in self.cells}
            self.defects = [defect for defect in look.defects if defect["defect_id"] in shown]
        self._sort(sorting)
        self.has_counts = any(only_verdict(cell) is None for cell in self.cells.values())

    def _sort(self, sorting: Sorting) -> None:
        counted = [column for column in self.all_columns if column.key == sorting.column]
        if sorting.column == BY_HITS:
            counted = self.columns

        def strength(defect: Row) -> tuple[int, int, int]:
            counts = outcomes([row for column in counted for row in self.cell(defect["defect_id"], column)])
            return counts["element"] + counts["page"], counts["element"], counts["miss"]

        if sorting.column == BY_DEFECT:
            self.defects = sorted(
                self.defects, key=lambda defect: defect["defect_id"], reverse=sorting.descending
            )
        elif counted:
            self.defects = sorted(self.defects, key=strength, reverse=sorting.descending)

    def cell(self, defect_id: str, column: GridColumn) -> GridCell:
        """Return a cell, which is empty if the defect was not run there."""
        return self.cells.get((defect_id, column), [])

    @cached_property
    def totals(self) -> dict[str | None, tuple[int, int]]:
        """The hits and the scoreable verdicts in view, for each population."""
        rows: dict[str | None, GridCell] = {column.population: [] for column in self.columns}
        for (_, column), cell in self.cells.items():
            if column in self.columns:
                rows[column.population] += cell
        return {population: hits_in(cell) for population, cell in rows.items()}


def outcomes(cell: GridCell) -> Counter[str]:
    """Count a cell's verdicts, with hits counted by their basis."""
    counts = Counter[str]()
    for row in cell:
        counts[row["basis"] or row["verdict"]] += row["count"]
    return counts


def hits_in(cell: GridCell) -> tuple[int, int]:
    """Count a cell's hits, and its scoreable verdicts."""
    hits = sum(row["count"] for row in cell if row["verdict"] == "hit")
    return hits, sum(row["count"] for row in cell if row["scoreable"])


def only_verdict(cell: GridCell) -> Subject | None:
    """Return a cell's verdict, if it has just one."""
    if len(cell) == 1 and cell[0]["count"] == 1:
        return Subject("verdict", cell[0]["run_id"], cell[0]["defect_id"])
    return None

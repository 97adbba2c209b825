"""What each detector made of each defect, over all the runs in which it was shown that defect."""

from typing import NamedTuple

from reviewer.store.sql import lookup
from reviewer.store.store import Store

CellKey = tuple[str, str | None]


class Cell(NamedTuple):
    """One defect and one detector. `detector` is None where the populations are pooled."""

    defect_id: str
    detector: str | None
    # Those that noticed the defect come first, and are `credited`. Among them, the most doubtful leads.
    run_ids: list[str]
    credited: list[str]
    # How many of the runs had each outcome, or each reason for having none. Copies aren't counted.
    results: dict[str, int]
    doubts: list[str]
    # The higher it is, the sooner a person should look.
    weight: int

    @property
    def key(self) -> CellKey:
        """What names the cell in any loading of the study."""
        return self.defect_id, self.detector


def cells(store: Store, pooled: bool, condition: str = "") -> list[Cell]:
    """Gather the verdicts that meet a filter's condition."""
    sql = lookup("cells").replace("FROM shown", f"FROM verdicts WHERE {condition or 'true'}")
    return [Cell(**row) for row in store.rows(sql, {"pooled": pooled})]

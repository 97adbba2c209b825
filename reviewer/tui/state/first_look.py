"""All that the Overview's first frame needs. It is read while Textual is still being imported."""

from typing import NamedTuple

from reviewer.results.tally import Tallies
from reviewer.store.sql import lookup
from reviewer.store.store import Row, Store
from reviewer.workspace import Workspace

# Beyond this many columns, the grid gathers each population's pairings into one.
MOST_COLUMNS = 8


class StudySize(NamedTuple):
    """How many the study has of each."""

    defects: int
    runs: int
    findings: int
    populations: int
    pairings: int


class FirstLook(NamedTuple):
    """`pairings` counts each population's. The tallies are as scored: the rulings aren't read yet."""

    size: StudySize
    pairings: dict[str | None, int]
    by_pairing: bool
    cells: list[Row]
    defects: list[Row]
    tallies: Tallies
    is_frozen: bool


def first_look(workspace: Workspace) -> FirstLook:
    """Read what the Overview shows."""
    store = workspace.store
    pairings = {row["population"]: row["pairings"] for row in store.query("app/grid_columns")}
    by_pairing = sum(pairings.values()) <= MOST_COLUMNS
    store.prepare_calls()
    return FirstLook(
        StudySize(**store.query("app/size")[0]),
        pairings,
        by_pairing,
        grid_cells(store, by_pairing),
        store.query("app/defects") if pairings else [],
        Tallies.of(store),
        has_manifest(workspace),
    )


def grid_cells(store: Store, by_pairing: bool, condition: str = "") -> list[Row]:
    """Count like verdicts for each cell of the grid, among those that meet a condition."""
    pairing = "pairing" if by_pairing else "NULL"
    shown = f"SELECT * REPLACE ({pairing} AS pairing) FROM verdicts WHERE {condition or 'true'}"
    return store.rows(f"WITH shown AS ({shown})\n{lookup('app/grid')}")


def has_manifest(workspace: Workspace) -> bool:
    """Say whether the study was ever frozen, without loading the code that reads a manifest."""
    return (workspace.folder / "freeze" / "MANIFEST.json").exists()

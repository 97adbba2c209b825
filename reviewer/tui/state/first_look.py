"""All that the Overview's first frame needs. It is read while Textual is still being imported."""

from typing import NamedTuple

from reviewer.freeze.health import has_manifest
from reviewer.results.cells import Cell, cells
from reviewer.results.tally import Tallies
from reviewer.store.store import Row
from reviewer.workspace import Workspace


class StudySize(NamedTuple):
    """How many the study has of each."""

    defects: int
    runs: int
    findings: int
    populations: int
    pairings: int


class FirstLook(NamedTuple):
    """The tallies are as scored: the rulings aren't read yet, though `has_calls` says if there may be any."""

    size: StudySize
    cells: list[Cell]
    defects: list[Row]
    tallies: Tallies
    is_frozen: bool
    has_calls: bool


def first_look(workspace: Workspace) -> FirstLook:
    """Read what the Overview shows."""
    store = workspace.store
    store.prepare_calls()
    tallies = Tallies.of(store)
    return FirstLook(
        StudySize(**store.query("app/size")[0]),
        cells(store, tallies.answer.is_pooled),
        store.query("app/defects"),
        tallies,
        has_manifest(workspace),
        (workspace.folder / "rulings" / "triage").exists(),
    )

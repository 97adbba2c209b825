"""All that the Overview's first frame needs. It is read while Textual is still being imported."""

from typing import NamedTuple

from reviewer.results.tally import Tallies
from reviewer.store.store import Row, Store

MOST_COLUMNS = 8


class FirstLook(NamedTuple):
    """`pairings` counts each population's. The tallies are as frozen: the rulings aren't read yet."""

    size: Row
    pairings: dict[str | None, int]
    by_pairing: bool
    cells: list[Row]
    defects: list[Row]
    tallies: Tallies


def first_look(store: Store) -> FirstLook:
    pairings = {row["population"]: row["pairings"] for row in store.query("app/grid_columns")}
    by_pairing = sum(pairings.values()) <= MOST_COLUMNS
    store.prepare_calls()
    return FirstLook(
        store.query("app/size")[0],
        pairings,
        by_pairing,
        store.query("app/grid", by_pairing=by_pairing),
        store.query("app/defects") if pairings else [],
        Tallies.of(store),
    )

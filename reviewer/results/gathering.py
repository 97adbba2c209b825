"""Reading a study's events once, for all the statistics that need them."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from reviewer.store.store import Store

# Past this many, looking for each event's run in the list costs more than reading every run.
_MOST_LISTED_RUNS = 400


@contextmanager
def gathered(store: Store, run_ids: Collection[str] | None = None, walks: bool = False) -> Iterator[None]:
    """Make the temporary table `gathered_encounters`, and with `walks` also `gathered_walks`.

    They hold at least these runs and their controls, or all runs. Only this thread sees them.
    """
    listed = None
    if run_ids is not None and len(run_ids) <= _MOST_LISTED_RUNS:
        with_controls = store.query("stats_runs", run_ids=json.dumps(sorted(run_ids)))
        listed = json.dumps([row["run_id"] for row in with_controls])
    try:
        store.query("stats_gather", run_ids=listed)
        if walks:
            store.query("stats_gather_walks", run_ids=listed)
        yield
    finally:
        store.cursor.execute("DROP TABLE IF EXISTS gathered_encounters; DROP TABLE IF EXISTS gathered_walks")

"""Copies standing calls into a store, where tallies and filters join them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from reviewer.rulings.status import Claim, Standing, agreed_call
from reviewer.rulings.subjects import Subject
from reviewer.store.sql import lookup
from reviewer.store.store import Store

_REASON_EXCERPT = 2000
# DuckDB needs a couple of kilobytes for each row that it merges at once.
_BATCH = 500

# In the order of the columns in queries/ruled/own_calls.sql.
CallRow = tuple[str, str, str, str | None, str | None, bool, str | None, str | None, bool]


def call_row(subject: Subject, claims: Sequence[Claim], is_stale: bool = False) -> CallRow:
    """Make a subject's row from the calls that stand on it."""
    call = agreed_call(claims)
    reasons = dict.fromkeys(claim.ruling.why for claim in claims if claim.ruling.why)
    authors = dict.fromkeys(claim.ruling.author_name for claim in claims)
    return (
        *subject,
        call,
        claims[0].overturned_to if call == "overturned" else None,
        call == "overturned" and all(claim.ruling.text("to") == "miss" for claim in claims),
        # A ruling on many subjects would otherwise be held in memory once for each.
        "\n".join(reason[:_REASON_EXCERPT] for reason in reasons) or None,
        ", ".join(authors) or None,
        is_stale and not claims,
    )


def call_rows(standing: Standing, subjects: Iterable[Subject]) -> Iterator[CallRow]:
    """Give the row of each subject, as the calls on it now stand."""
    for subject in subjects:
        yield call_row(subject, standing.current(subject), bool(standing.stale(subject)))


def store_calls(store: Store, rows: Iterable[CallRow]) -> None:
    """Replace the rows of these subjects, a batch at a time, and work out what that does to their runs."""
    store.prepare_calls()
    waiting, run_ids = iter(rows), set[str]()
    while batch := list(islice(waiting, _BATCH)):
        store.cursor.execute(lookup("merge_calls"), {"rows": json.dumps(batch)})
        run_ids.update(row[1] for row in batch)
    if run_ids:
        store.cursor.execute(lookup("join_calls"), {"run_ids": json.dumps(sorted(run_ids))})


@contextmanager
def in_one_step(store: Store, keep: bool = True) -> Iterator[None]:
    """Let other readers see all that is stored within this, or none of it. Without `keep`, they see none."""
    store.prepare_calls()
    store.cursor.begin()
    try:
        yield
    except BaseException:
        store.cursor.rollback()
        raise
    store.cursor.execute("COMMIT" if keep else "ROLLBACK")

"""Copies standing calls into a store's `calls` table, where tallies and filters join them."""

import json
from collections.abc import Collection, Sequence

from reviewer.rulings.status import Claim, Standing, agreed_call
from reviewer.rulings.subjects import Subject
from reviewer.store.sql import lookup
from reviewer.store.store import Store

_REASON_EXCERPT = 2000

# In the order of the columns in queries/ruled/calls.sql.
CallRow = tuple[str, str, str, str | None, str | None, str | None, str | None, bool]


def call_row(subject: Subject, claims: Sequence[Claim], is_stale: bool = False) -> CallRow:
    call = agreed_call(claims)
    reasons = dict.fromkeys(claim.ruling.why for claim in claims if claim.ruling.why)
    authors = dict.fromkeys(claim.ruling.author_name for claim in claims)
    return (
        *subject,
        call,
        claims[0].overturned_to if call == "overturned" else None,
        # A ruling on many subjects would otherwise be held in memory once for each.
        "\n".join(reason[:_REASON_EXCERPT] for reason in reasons) or None,
        ", ".join(authors) or None,
        is_stale and not claims,
    )


def call_rows(standing: Standing, subjects: Collection[Subject]) -> list[CallRow]:
    return [
        call_row(subject, standing.current(subject), bool(standing.stale(subject))) for subject in subjects
    ]


def store_calls(store: Store, rows: Sequence[CallRow]) -> None:
    """Replace the rows of these subjects, in one step for any reader."""
    store.prepare_calls()
    if rows:
        store.cursor.execute(lookup("merge_calls"), {"rows": json.dumps(rows)})

"""Finds the rows of a queue, and counts their calls. These run off the main thread."""

from collections.abc import Sequence

from reviewer.common.job import Job
from reviewer.store.filters import Filters, parse_filter
from reviewer.store.groups import Groups
from reviewer.store.list_columns import OWN_PREFIX, Sorting, order_by, own_columns
from reviewer.store.listing import Listing, ListKind
from reviewer.tui.pages.links import Queue
from reviewer.tui.state.any_review import AnyReview

# For each group with calls in it: how many, and which.
GroupCalls = dict[int, tuple[int, list[str]]]


def list_queue(
    review: AnyReview, kind: ListKind, queue: Queue, sorting: Sorting, chosen: Sequence[str], job: Job
) -> Listing | Groups:
    """List a queue in an order, with those of the `chosen` columns that are the user's own."""
    store = review.store
    if sorting.column == "call" or any(
        term.column for term in parse_filter(queue.filter, ("call", "as_ruled"))
    ):
        review.ruled()
    with job.watching(store.cursor):
        condition = Filters(store, kind).condition(queue.filter) if queue.filter else ""
        if queue.grouped:
            return Groups(store, kind, condition, job, sorting)
        wanted = [name for name in (*chosen, sorting.column) if name.startswith(OWN_PREFIX)]
        own = own_columns(store, kind) if wanted else {}
        more_columns = {name: own[name] for name in wanted if name in own}
        return Listing(store, kind, condition, order_by(store, kind, sorting), more_columns)


def rows_left(review: AnyReview, rows: Listing | Groups) -> tuple[int, GroupCalls]:
    """Count the findings or verdicts of the list that have no call, and the calls in each group."""
    review.ruled()
    if isinstance(rows, Groups):
        return rows.total - rows.count_ruled(), rows.calls()
    return len(rows) - rows.count_ruled(), {}

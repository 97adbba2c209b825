"""Finding the rows of a triage queue. These run off the main thread."""

from reviewer.common.job import Job
from reviewer.rulings.subjects import DISPUTED, Subject
from reviewer.store.filters import Filters, parse_filter
from reviewer.store.groups import Groups
from reviewer.store.listing import Listing, among
from reviewer.tui.pages.page import Queue
from reviewer.tui.state.open_study import Review

DISPUTES = f"call:{DISPUTED}"


def list_queue(review: Review, queue: Queue, job: Job) -> Listing | Groups:
    store = review.store
    if any(term.column for term in parse_filter(queue.filter, ("call", "as_ruled"))):
        review.ruled()
    with job.watching(store.cursor):
        if review.blind:
            filters = Filters(store, "finding", blind=True)
            condition = filters.condition(queue.filter, lambda value: _with_own_call(review, value))
            return Listing(store, "finding", condition, store.settings.analysis.bootstrap_seed)
        condition = queue.filter and Filters(store, queue.kind).condition(queue.filter)
        return (
            Groups(store, queue.kind, condition, job)
            if queue.grouped
            else Listing(store, queue.kind, condition)
        )


def _own_calls(review: Review) -> dict[tuple[str, str], str]:
    subjects = [subject for subject in review.record.standing.subjects() if subject.kind == "finding"]
    return {(subject.scope, subject.id): call for subject in subjects if (call := review.call(subject))}


def _with_own_call(review: Review, value: str) -> str:
    wanted = "" if value in ("none", "any") else value
    found = among("finding_id", [key for key, call in _own_calls(review).items() if call.startswith(wanted)])
    return f"NOT ({found})" if value == "none" else found


def rows_left(review: Review, rows: Listing | Groups) -> tuple[int, dict[int, tuple[int, list[str]]]]:
    """How many findings or verdicts of the list have no call, and the calls in each group."""
    if review.blind:
        return len(rows) - rows.count_among(_own_calls(review)), {}
    review.ruled()
    if isinstance(rows, Groups):
        return rows.total - rows.count_ruled(), rows.calls()
    return len(rows) - rows.count_ruled(), {}


def follow(subject: Subject, before: Review, now: Review) -> Subject | None:
    """What a finding is called after the results were loaded again."""
    if before is now or subject.kind != "finding":
        return subject
    from reviewer.rulings.anchors import Anchors

    anchor = Anchors(before.store).make([subject]).get(subject)
    return Anchors(now.store).follow([(subject, anchor)])[0].target if anchor else None

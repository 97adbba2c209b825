"""Pages that are short lists of verdicts or findings."""

from typing import TYPE_CHECKING

from reviewer.common.text import one_line
from reviewer.store.caveats import CAVEATS
from reviewer.store.filters import Filters
from reviewer.store.groups import GROUPED_BY, Groups
from reviewer.store.listing import Listing, ListKind
from reviewer.tui import symbols
from reviewer.tui.pages import parts
from reviewer.tui.pages.page import StudyPage

if TYPE_CHECKING:
    from reviewer.followup.views.board import AuditItem, ChangeItem


def filtered(page: StudyPage, kind: ListKind, filter_text: str) -> Listing:
    """List all the rows that a filter lets through."""
    condition = Filters(page.review.ruled(), kind).condition(filter_text)
    return Listing(page.store, kind, condition).finish(page.job)


def group_page(page: StudyPage, groups: Groups, index: int) -> None:
    """Write the rows of one group."""
    group, rows = groups[index], groups.rows_in(index)
    page.title = symbols.dotted(*(group[key] for key in GROUPED_BY[groups.kind]))
    counts = [symbols.count_of(count, label, groups.kind) for label, count in group["labels"].items()]
    page.say((f"{', '.join(counts)}.", "bold"), "" if page.full else " A call rules them all.")
    for doubt in page.review.doubts_on(group["verdicts"]):
        page.say(f"{CAVEATS[doubt]}.", lead=("! ", "bold yellow"))
    if groups.kind == "finding":
        parts.finding_table(page, rows, with_run=True)
    else:
        parts.verdict_table(page, rows, without=("defect", "population"))
    page.more(group["count"] - len(rows))


def board_item_page(page: StudyPage, item: "ChangeItem | AuditItem") -> None:
    """Write a change of the ledger, or something that the audit found."""
    page.title, page.subjects = one_line(item.subject), [item.subject]
    parts.calls(page, page.subjects)
    page.lines += item.lines(page.width)

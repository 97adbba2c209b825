"""Pages that are short lists of verdicts or findings."""

from collections import Counter
from typing import TYPE_CHECKING

from reviewer.common.text import one_line, pluralise
from reviewer.store.filters import Filters
from reviewer.store.groups import GROUPED_BY, Groups
from reviewer.store.listing import PAGE, Listing, ListKind
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages import parts
from reviewer.tui.pages.links import Queue
from reviewer.tui.pages.page import StudyPage

if TYPE_CHECKING:
    from reviewer.followup.views.board import AuditItem, ChangeItem


def filtered(page: StudyPage, kind: ListKind, filter_text: str) -> list[Row]:
    """Return the first rows that a filter lets through."""
    return list(Listing(page.store, kind, Filters(page.review.ruled(), kind).condition(filter_text)))


def verdicts_page(page: StudyPage, title: str, filter_text: str) -> None:
    """Write the verdicts that a filter lets through."""
    page.title = title
    rows = filtered(page, "verdict", filter_text)
    if len(rows) < PAGE:
        counts = Counter(symbols.verdict_mark(row) for row in rows)
        page.say(
            *(part for (text, style), count in counts.items() for part in ((text, style), f" {count}   "))
        )
    parts.verdict_table(page, rows, without=GROUPED_BY["verdict"])
    page.gap()
    more = f"These are the first {PAGE}. " if len(rows) == PAGE else ""
    page.say(page.link(Queue("verdict", filter_text), (f"{more}Open them all in Triage ›", "blue")))


def group_page(page: StudyPage, groups: Groups, index: int) -> None:
    """Write the rows of one group."""
    group, rows = groups[index], groups.rows_in(index)
    page.title = symbols.dotted(*(group[key] for key in GROUPED_BY[groups.kind]))
    page.say(
        (pluralise(group["count"], groups.kind), "bold"),
        " alike.",
        "" if page.full else " A call rules them all.",
    )
    if groups.kind == "finding":
        parts.finding_table(page, rows, with_run=True)
    else:
        parts.verdict_table(page, rows, without=GROUPED_BY["verdict"])
    if len(rows) < group["count"]:
        page.say((f"and {group['count'] - len(rows):,} more", "dim"))


def board_item_page(page: StudyPage, item: "ChangeItem | AuditItem") -> None:
    """Write a change of the ledger, or something that the audit found."""
    page.title, page.subject = one_line(item.subject), item.subject
    parts.calls(page, item.subject)
    page.lines += item.lines(page.width)

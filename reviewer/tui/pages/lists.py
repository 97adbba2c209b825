"""Pages that are short lists of verdicts or findings."""

from collections import Counter

from reviewer.common.text import pluralise
from reviewer.store.filters import Filters
from reviewer.store.groups import GROUPED_BY, Groups
from reviewer.store.listing import PAGE, Listing
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages import parts
from reviewer.tui.pages.page import Page, Queue


def filtered(page: Page, kind: str, filter_text: str) -> list[Row]:
    """The first rows that a filter lets through. It may not ask about calls."""
    return list(Listing(page.store, kind, Filters(page.store, kind).condition(filter_text)))


def verdicts_page(page: Page, title: str, filter_text: str) -> None:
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


def group_page(page: Page, groups: Groups, index: int) -> None:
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

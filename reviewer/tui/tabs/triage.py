"""The queue of findings or verdicts."""

import asyncio
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise
from reviewer.rulings.subjects import Subject
from reviewer.store.filters import Filters, parse_filter
from reviewer.store.groups import Groups
from reviewer.store.listing import Listing
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages import links
from reviewer.tui.pages.page import Page, Queue, Source
from reviewer.tui.queueing import DISPUTES, follow, list_queue, rows_left
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.subject_list import SubjectList, has_no_call, next_open
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, Tab
from reviewer.tui.tabs.triage_columns import columns_for
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.row_list import RowList
from reviewer.tui.worker import FRAME_SECONDS, Latest


class TriageTab(Tab):
    NAME = "triage"
    ABOUT = (
        "Findings or verdicts, with what most needs a person first. A call saves at once and moves on. "
        "Select rows, or group like ones, to rule on many with one reason."
    )

    def compose(self) -> ComposeResult:
        state = self.host.state
        self._state_key = "blind" if self.review.blind else "triage"
        kind = "verdict" if state.get(f"{self._state_key}.kind", "") == "verdict" else "finding"
        self.queue = Queue(
            kind, state.get(f"{self._state_key}.filter", ""), state.get(f"{self._state_key}.grouped", False)
        )
        self._other_filter = ""
        self._lister, self._counter = Latest(self), Latest(self)
        self._left: int | None = None
        self._group_calls: dict[int, tuple[int, list[str]]] = {}
        self.list = SubjectList(classes="panel main")
        self.list.on_open = lambda: None if self.review.blind else self.host.open(self._source())
        yield Container(self.list, self.detail, classes="split")

    def take_focus(self) -> None:
        self.screen.set_focus(self.list)

    def load(self, before: Review | None) -> None:
        if before and self.list.rows and not self.queue.grouped:
            self.show(self.queue, links.subject_of(self.list.current), before)
        else:
            self.show(
                self.queue,
                cursor=self.list.cursor if before else self.host.state.get(f"{self._state_key}.row", 0),
            )

    def show(
        self, queue: Queue, keep: Subject | None = None, before: Review | None = None, cursor: int = 0
    ) -> None:
        """List a queue: its first page as soon as there is one, then all of it."""
        self.queue, review = queue, self.review
        self._counter.cancel()

        def find(job: Job) -> tuple[Listing | Groups, int]:
            rows = list_queue(review, queue, job)
            if isinstance(rows, Listing) and (keep or cursor):
                rows.finish(job)
            kept = keep and follow(keep, before or review, review)
            index = rows.index_of(kept.scope, kept.id) if kept else None
            return rows, cursor if index is None else index

        def found(result: tuple[Listing | Groups, int]) -> None:
            rows, index = result
            self._left, self._group_calls = None, {}
            self.list.columns = columns_for(review, queue, self._group_call)
            self.list.empty_text = self._why_empty()
            self.list.show(rows, index)
            if isinstance(rows, Listing) and not rows.complete:
                self._lister.run(rows.finish, finished, delay=FRAME_SECONDS)
            else:
                self._count_calls()

        def finished(_: object) -> None:
            self.list.resize_to_rows()
            self.list.refresh()
            self._count_calls()

        self._lister.run(find, found)

    def row_finders(self) -> Sequence[Latest]:
        return [self._lister]

    def _why_empty(self) -> str:
        if self.queue.filter == DISPUTES:
            return f"No {self.queue.kind} is disputed. v switches between findings and verdicts."
        if self.queue.filter:
            return "Nothing matches. / changes the filter, and esc clears it."
        return f"No {self.queue.kind}s yet. Add them with `reviewer import` or `reviewer run`."

    def record_changed(self) -> None:
        self.list.refresh()
        self.detail.rebuild()
        self._count_calls()

    def _count_calls(self) -> None:
        rows, review = self.list.rows, self.review

        def counted_up(result: tuple[int, dict[int, tuple[int, list[str]]]]) -> None:
            self._left, self._group_calls = result
            self.list.refresh()
            self._show_title()

        if isinstance(rows, Listing | Groups) and rows.complete and rows.store is review.store:
            self._counter.run_in_a_pause(lambda job: rows_left(review, rows), counted_up)
        self._show_title()

    def _group_call(self, group: Row) -> symbols.Mark:
        count, calls = self._group_calls.get(group["index"], (0, []))
        if count == group["count"] and len(calls) == 1:
            return symbols.call_mark(calls[0])
        return (f"{count:,} ruled" if count else "", "dim")

    def _show_title(self) -> None:
        rows = self.list.rows
        size = pluralise(len(rows), self.queue.kind)
        if isinstance(rows, Groups):
            size = f"{pluralise(rows.total, rows.kind)} in {pluralise(len(rows), 'group')}"
        elif isinstance(rows, Listing) and not rows.complete:
            size = f"{len(rows)}+ {rows.kind}s"
        left = (
            self._left is not None and len(rows) and (f"{self._left:,} left" if self._left else "all ruled")
        )
        selected = self.list.selected_count and f"{self.list.selected_count:,} selected"
        title = Text(symbols.dotted(size, left, selected))
        if self.queue.filter:
            title.append(f" · / {one_line(self.queue.filter)}", "yellow")
        self.list.border_title = title

    def on_row_list_moved(self, _: RowList.Moved) -> None:
        self._show_title()
        self.detail.show(self.review, self._source())

    def _source(self) -> Source:
        rows, index = self.list.rows, self.list.cursor
        if not rows:
            return lambda page: None
        if not isinstance(rows, Groups):
            return links.subject(links.subject_of(rows[index]))

        def group(page: Page) -> None:
            from reviewer.tui.pages.lists import group_page

            group_page(page, rows, index)

        return group

    def chosen(self) -> Chosen | None:
        chosen = self.list.chosen()
        return chosen and chosen._replace(settles=self._settling)

    @property
    def _settling(self) -> bool:
        terms = parse_filter(self.queue.filter, ["call"])
        return not self.review.blind and parse_filter(DISPUTES, ["call"])[0] in terms

    def called(self) -> None:
        self.list.move_on()

    def return_to(self, subject: Subject) -> None:
        self.list.return_to(subject)

    def hints(self) -> list[Hint]:
        calls = [
            (key, f"settle: {label}" if self._settling and key == "c" else label)
            for key, label in CALL_HINTS[self.queue.kind]
        ]
        if self.review.blind:
            return [
                *calls,
                ("u", "undo"),
                ("/", "filter"),
                ("U", "unblind"),
                ("r", "reason"),
                ("n", "next open"),
            ]
        other = "verdicts" if self.queue.kind == "finding" else "findings"
        more = [
            ("enter", "open"),
            ("b", "ungroup" if self.queue.grouped else "group"),
            ("space", "select"),
            ("*", "all"),
        ]
        return [
            *calls,
            ("v", other),
            ("/", "filter"),
            ("u", "undo"),
            *more,
            ("r", "reason"),
            ("n", "next open"),
        ]

    def remember(self) -> None:
        for name, value in {**self.queue._asdict(), "row": self.list.cursor}.items():
            self.host.state.set(f"{self._state_key}.{name}", value)

    async def press_filter(self) -> None:
        review, kind = self.review, self.queue.kind
        columns = await asyncio.to_thread(lambda: Filters(review.store, kind, review.blind).columns)
        await self.host.status.begin_filter(
            self.queue.filter, columns, lambda text: self.show(self.queue._replace(filter=text))
        )

    def press_back(self) -> None:
        if self.list.selected_count:
            self.list.clear_selection()
            self._show_title()
        elif self.queue.filter:
            keep = links.subject_of(self.list.current) if self.list.rows and not self.queue.grouped else None
            self.show(self.queue._replace(filter=""), keep)

    def press_switch_queue(self) -> None:
        # Each kind has its own columns, so each keeps its own filter.
        kind = "verdict" if self.queue.kind == "finding" else "finding"
        filter_text = DISPUTES if self.queue.filter == DISPUTES else self._other_filter
        self._other_filter = "" if self.queue.filter == DISPUTES else self.queue.filter
        self.show(Queue(kind, filter_text, self.queue.grouped))

    def press_group(self) -> None:
        keep = links.subject_of(self.list.current) if self.list.rows and not self.queue.grouped else None
        self.show(self.queue._replace(grouped=not self.queue.grouped), keep)

    def press_select(self) -> None:
        self.list.toggle_selected()

    def press_select_all(self) -> None:
        self.list.toggle_all()
        self._show_title()

    def press_next_open(self, step: int = 1) -> None:
        rows, cursor, review = self.list.rows, self.list.cursor, self.review

        def find(job: Job) -> int | None:
            if isinstance(rows, Groups):
                calls = rows_left(review, rows)[1]
                return next_open(
                    rows, cursor, step, lambda row: calls.get(row["index"], [0])[0] < row["count"]
                )
            review.wait_for_record()
            return next_open(rows, cursor, step, lambda row: job.cancelled or has_no_call(review, row))

        if self._lister.idle.is_set():
            self._lister.run(
                find,
                lambda index: (
                    self.host.say("Every row has a call.") if index is None else self.list.move_to(index)
                ),
            )

    def press_previous_open(self) -> None:
        self.press_next_open(-1)

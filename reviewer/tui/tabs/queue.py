"""A queue of rows to rule on: what the Triage tab and blind triage share."""

import asyncio
from collections.abc import Collection
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise
from reviewer.rulings.subjects import Subject
from reviewer.store.filters import Filters, misspelling
from reviewer.store.groups import Groups
from reviewer.store.list_columns import OWN_PREFIX, own_columns
from reviewer.store.listing import Listing, ListKind
from reviewer.tui import symbols
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages.columns import Columns, own_column
from reviewer.tui.pages.links import Queue, subject_of
from reviewer.tui.state.any_review import SomeReview
from reviewer.tui.tabs.queue_rows import GroupCalls, list_queue, rows_left
from reviewer.tui.tabs.subject_list import SubjectList, has_no_call, next_open
from reviewer.tui.tabs.tab import Chosen, Tab
from reviewer.tui.worker import FRAME_SECONDS, Latest


class QueueTab(Tab[SomeReview]):
    """A list that can be filtered, sorted and ruled on, beside the detail of one row."""

    NAME = "triage"
    # What its place is remembered under.
    STATE_KEY = ""

    @property
    def list_kind(self) -> ListKind:
        """What the store lists for the queue in view."""
        return "blind" if self.review.blind else self.queue.kind

    @property
    def starts_grouped(self) -> bool:
        """Whether like rows are grouped until the person says otherwise."""
        return False

    def offered(self) -> tuple[Columns, Collection[str]]:
        """Return the columns that the queue in view can show, and the names of those that it usually does."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        state, key = self.host.state, self.STATE_KEY
        is_of_verdicts = state.get(f"{key}.kind", "") == "verdict"
        self.queue = Queue(
            "verdict" if is_of_verdicts else "finding",
            state.get(f"{key}.filter", ""),
            state.get(f"{key}.grouped", self.starts_grouped),
        )
        self._counter = Latest(self)
        self._left: int | None = None
        self.group_calls: GroupCalls = {}
        self.list = SubjectList(classes="panel main")
        yield Container(self.list, self.detail, classes="split")

    def load(self, before: SomeReview | None) -> None:
        row = self.list.cursor if before else self.host.state.get(f"{self.STATE_KEY}.row", 0)
        self.show(self.queue, self.subject_at_cursor, before, row)

    @property
    def subject_at_cursor(self) -> Subject | None:
        """The finding or verdict under the cursor, or the first of the group there."""
        rows = self.list.rows
        if isinstance(rows, Groups) and rows:
            return subject_of(rows.rows_in(self.list.cursor)[0])
        return subject_of(self.list.current) if rows else None

    @property
    def sorting_key(self) -> str:
        """Each kind of queue, grouped or not, remembers its own order and columns."""
        return f"{self.list_kind}{'.groups' if self.queue.grouped else ''}"

    @property
    def _chosen_columns(self) -> list[str]:
        return [str(name) for name in self.host.state.get(f"{self.sorting_key}.columns", list[str]())]

    def show(
        self, queue: Queue, keep: Subject | None = None, before: SomeReview | None = None, cursor: int = 0
    ) -> None:
        """List a queue: its first page as soon as there is one, then all of it.

        The cursor goes to `keep`, which is a subject of the loading `before`, or else to row `cursor`.
        """
        self.queue, review = queue, self.review
        kind, sorting, chosen = self.list_kind, self.sorting, self._chosen_columns
        self._counter.cancel()

        def find(job: Job) -> tuple[Listing | Groups, int, str]:
            rows = list_queue(review, kind, queue, sorting, chosen, job)
            if isinstance(rows, Listing) and (keep or cursor):
                rows.finish(job)
            kept = keep and review.follow(keep, before or review)
            index = rows.index_of(kept.scope, kept.id) if kept else None
            advice = "" if rows else misspelling(queue.filter, Filters(review.store, kind).columns)
            return rows, cursor if index is None else index, advice

        def found(result: tuple[Listing | Groups, int, str]) -> None:
            rows, index, advice = result
            self._left, self.group_calls = None, {}
            self._set_columns()
            self.list.empty_text = advice or self.why_empty()
            self.list.show(rows, index)
            if isinstance(rows, Listing) and not rows.complete:
                self.finder.run(rows.finish, finished, delay=FRAME_SECONDS)
            else:
                self._count_calls()

        def finished(_: object) -> None:
            self.list.resize_to_rows()
            self.list.refresh()
            self._count_calls()

        self.finder.run(find, found)

    def _set_columns(self) -> None:
        columns, usual = self.offered()
        chosen, sorting = self._chosen_columns, self.sorting
        own = [name for name in dict.fromkeys([*chosen, sorting.column]) if name.startswith(OWN_PREFIX)]
        columns |= {name: own_column(name) for name in own}
        # What the user asked for, to see or to sort by, is shown at any width.
        asked = {*chosen, sorting.column} & columns.keys()
        self.list.columns = [
            column._replace(shown_from=0) if name in asked else column
            for name, column in columns.items()
            if name in asked or (not chosen and name in usual)
        ]
        self.list.sorted_by = (
            (columns[sorting.column].title, sorting.arrow) if sorting.column in columns else ("", "")
        )

    def why_empty(self) -> str:
        """Say why the list has no rows."""
        if self.queue.filter:
            return "Nothing matches. / changes the filter, and esc clears it."
        return f"No {self.queue.kind}s yet. Add them with `reviewer import`, `walk` or `run`."

    def record_changed(self) -> None:
        self.list.refresh()
        self.detail.rebuild()
        self._count_calls()

    def _count_calls(self) -> None:
        rows, review = self.list.rows, self.review

        def counted(result: tuple[int, GroupCalls]) -> None:
            self._left, self.group_calls = result
            self.list.refresh()
            self.show_title()

        if isinstance(rows, Listing | Groups) and rows.complete and rows.store is review.store:
            self._counter.run_in_a_pause(lambda job: rows_left(review, rows), counted)
        self.show_title()

    def show_title(self) -> None:
        """Say how long the list is, how much of it is left to rule, and what filters it."""
        rows, noun = self.list.rows, self.queue.kind
        parts = [pluralise(len(rows), noun)]
        if isinstance(rows, Groups):
            parts = [f"{pluralise(rows.total, noun)} in {pluralise(len(rows), 'group')}"]
        elif isinstance(rows, Listing) and not rows.complete:
            parts = [f"{len(rows)}+ {noun}s"]
        if self._left is not None and rows:
            parts.append(f"{self._left:,} left" if self._left else "all ruled")
        if self.list.selected_count:
            parts.append(f"{self.list.selected_count:,} selected")
        title = Text(symbols.dotted(*parts))
        if self.queue.filter:
            title.append(f" · / {one_line(self.queue.filter)}", "yellow")
        self.list.border_title = title

    def chosen(self) -> Chosen | None:
        return self.list.chosen()

    def called(self) -> None:
        self.list.move_on()

    def return_to(self, subject: Subject) -> None:
        self.list.return_to(subject)

    def remember(self) -> None:
        for name, value in {**self.queue._asdict(), "row": self.list.cursor}.items():
            self.host.state.set(f"{self.STATE_KEY}.{name}", value)

    def handlers(self) -> Handlers:
        return {
            Action.FILTER: lambda: self.begin_filter(self.list_kind, self.queue.filter, self._set_filter),
            Action.SORT: self._pick_sorting,
            Action.COLUMNS: self._pick_columns,
            Action.SELECT: self.list.toggle_selected,
            Action.SELECT_ALL: self._select_all,
            Action.NEXT_OPEN: partial(self._next_open, 1),
            Action.PREVIOUS_OPEN: partial(self._next_open, -1),
        }

    def _set_filter(self, text: str) -> None:
        self.show(self.queue._replace(filter=text))

    async def _column_titles(self) -> dict[str, str]:
        titles = {name: column.title for name, column in self.offered()[0].items()}
        if not self.queue.grouped:
            own = await asyncio.to_thread(own_columns, self.review.store, self.list_kind)
            titles |= {name: own_column(name).title for name in own}
        return titles

    async def _pick_sorting(self) -> None:
        unsorted = ("call", "mix", "doubts") if self.queue.grouped else ("doubts",)
        titles = {
            name: title for name, title in (await self._column_titles()).items() if name not in unsorted
        }
        await self.pick_sorting(titles, lambda: self.show(self.queue))

    async def _pick_columns(self) -> None:
        from reviewer.tui.dialogs.picker import ColumnPicker

        def choose(names: list[str] | None) -> None:
            self.host.state.set(f"{self.sorting_key}.columns", names)
            self.show(self.queue, cursor=self.list.cursor)

        columns, usual = self.offered()
        in_view = [name for name in usual if columns[name].shown_from <= self.list.size.width]
        await self.host.show_dialog(
            ColumnPicker(await self._column_titles(), self._chosen_columns or in_view, choose)
        )

    def back(self) -> None:
        if self.list.selected_count:
            self.list.clear_selection()
            self.show_title()
        elif self.queue.filter:
            self.show(self.queue._replace(filter=""), self.subject_at_cursor)
        self.take_focus()

    def _select_all(self) -> None:
        self.list.toggle_all()
        self.show_title()

    def _next_open(self, step: int) -> None:
        rows, cursor, review = self.list.rows, self.list.cursor, self.review

        def find(job: Job) -> int | None:
            if isinstance(rows, Groups):
                calls = rows_left(review, rows)[1]
                return next_open(
                    rows, cursor, step, lambda row: calls.get(row["index"], [0])[0] < row["count"]
                )
            review.wait_for_record()
            return next_open(rows, cursor, step, lambda row: job.cancelled or has_no_call(review, row))

        def found(index: int | None) -> None:
            if index is None:
                self.host.say("Every row has a call.")
            else:
                self.list.move_to(index)

        if self.finder.idle.is_set():
            self.finder.run(find, found)

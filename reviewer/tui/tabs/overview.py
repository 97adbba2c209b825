"""The first screen: which of these hits can I believe?"""

import asyncio
from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise
from reviewer.results.tally import Tallies
from reviewer.store.filters import Filters, exactly, misspelling
from reviewer.store.list_columns import Sorting
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages import links
from reviewer.tui.pages.headline import headline_page
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.state.first_look import grid_cells
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.grid import HEADER_LINES, Grid
from reviewer.tui.tabs.grid_data import BY_DEFECT, BY_HITS, GridData, only_verdict
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, Tab, show_page
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.worker import Latest

# The lines that the frame takes, and the fewest that make a grid or a detail pane worth showing.
_FRAME_LINES, _LEAST_GRID_LINES, _LEAST_DETAIL_LINES = 4, 10, 5


class OverviewTab(Tab[Review]):
    """The tallies, over a grid of verdicts and the detail of one cell."""

    NAME = "overview"
    ABOUT = (
        "Each defect's verdict in each population and pairing. ● is a hit on the element, ○ a hit on the "
        "page only, and ! a caveat. * marks a defect that is not blind, or is expected to be missed. Tab "
        "reaches the tallies, where every number opens the rows behind it."
    )

    def compose(self) -> ComposeResult:
        self._counter, self._filterer = Latest(self), Latest(self)
        self._filter = ""
        self._cells: Sequence[Row] = ()
        self.headline = PageView(quick=True, id="headline", classes="")
        self.breakdown = PageView(id="breakdown")
        self.headline.on_open = self.breakdown.on_open = self.detail.on_open
        self.grid = Grid()
        self.grid.on_open = lambda: self.host.open(self._address())
        yield self.headline
        yield Container(Vertical(self.grid, self.breakdown, id="grid-side"), self.detail, classes="split")

    @property
    def _has_grid(self) -> bool:
        return bool(self.review.first_look.defects)

    def take_focus(self) -> None:
        self.screen.set_focus(self.grid if self._has_grid else self.detail)

    def load(self, before: Review | None) -> None:
        look, state = self.review.first_look, self.host.state
        row, column = state.get("grid.row", 0), state.get("grid.column", 0)
        if before:
            row, column = self.grid.row, self.grid.column
        self._show_grid(look.cells, row, column)
        if self._filter:
            self._set_filter(self._filter)
        self.grid.display = self._has_grid
        self.detail.display = bool(look.size.runs)
        self.set_class(not self._has_grid, "-no-grid")
        self._show_tallies(look.tallies, with_calls=False)
        if self.review.record_version is not None:
            self.record_changed()
        if before and self._has_grid != bool(before.first_look.defects):
            self.take_focus()

    @property
    def _sorting(self) -> Sorting:
        return Sorting(self.host.state.get("grid.sort", ""), self.host.state.get("grid.descending", False))

    def _show_grid(self, cells: Sequence[Row], row: int, column: int) -> None:
        self._cells = cells
        data = GridData(self.review, cells, self._sorting, self.host.state.get("grid.columns", list[str]()))
        self.grid.show(self.review, data)
        self.grid.move_to(row, column)
        title = Text(pluralise(len(data.defects), "defect"))
        if sorted_by := self._sort_titles().get(self._sorting.column):
            title.append(f" · by {sorted_by} {self._sorting.arrow}")
        if hidden := len(data.all_columns) - len(data.columns):
            title.append(f" · {pluralise(hidden, 'column')} hidden", "yellow")
        if self._filter:
            title.append(f" · / {one_line(self._filter)}", "yellow")
        if any(defect["marked"] for defect in data.defects):
            title.append(" · * not blind, or expected to be missed")
        self.grid.border_title = title

    def record_changed(self) -> None:
        review = self.review
        self.grid.refresh()
        self.detail.rebuild()
        self._counter.run(lambda job: Tallies.of(review.ruled()), self._show_tallies)

    def _show_tallies(self, tallies: Tallies, with_calls: bool = True) -> None:
        health = self.host.health
        write = partial(headline_page, tallies=tallies, with_calls=with_calls, health=health)
        self.headline.show(self.review, write, self.headline.position, self.app.size.width)
        self.on_resize()

        def write_breakdown(page: StudyPage) -> None:
            from reviewer.tui.pages.breakdown import breakdown_page

            breakdown_page(page, tallies, health)

        if with_calls:
            self.breakdown.show(self.review, write_breakdown, self.breakdown.position)

    def on_resize(self) -> None:
        """Share the height: the grid leaves the detail a few lines, unless it would have too few itself."""
        headline = len(self.headline.page.lines) if self.headline.page else 0
        room = self.app.size.height - _FRAME_LINES - max(1, headline)
        needed = len(self.review.first_look.defects) + HEADER_LINES + 2
        is_cramped = room - _LEAST_DETAIL_LINES < min(needed, _LEAST_GRID_LINES)
        self.set_class(is_cramped and self._has_grid, "-cramped")
        share = max(min(room - _LEAST_DETAIL_LINES, _LEAST_GRID_LINES), room * 2 // 3)
        is_beside_detail = self.screen.has_class("-wide") and not self.screen.has_class("-high")
        self.grid.styles.max_height = max(3, room if is_cramped or is_beside_detail else share)

    def on_grid_moved(self) -> None:
        if self._has_grid:
            show_page(self.detail, self.review, self._address())
        else:
            from reviewer.tui.pages.breakdown import survey_page

            self.detail.show(self.review, survey_page)
        self.host.show_hints()

    def _address(self) -> links.Address:
        grid = self.grid
        if subject := only_verdict(grid.cell):
            return links.to_subject(subject)
        if not grid.cell:
            return links.ToRemark(
                "No verdict here matches." if self._filter else "This defect was not run here."
            )
        defect_id, column = grid.defects[grid.row]["defect_id"], grid.columns[grid.column]
        terms = [exactly("defect", defect_id), exactly("population", column.population)]
        if self.review.first_look.by_pairing:
            terms.append(exactly("pairing", column.pairing))
        title = symbols.dotted(defect_id, column.population, column.name)
        return links.ToVerdicts(title, " ".join([*terms, self._filter]).strip())

    def row_finders(self) -> Sequence[Latest]:
        return [self._filterer]

    def chosen(self) -> Chosen | None:
        subject = only_verdict(self.grid.cell)
        return Chosen([subject]) if subject and self.screen.focused in (self.grid, self.detail) else None

    def called(self) -> None:
        self.grid.move_on()

    def hints(self) -> list[Hint]:
        record = [("a", self.host.health.next_step), ("d", "deviation"), ("e", "export")]
        if not self._has_grid:
            return [("enter", "open"), ("3", "triage"), *record] if self.detail.display else record
        calls = CALL_HINTS["verdict"] if only_verdict(self.grid.cell) else []
        explore = [("w", "what if"), ("C", "columns"), ("u", "undo")]
        return [("enter", "open"), *calls, ("/", "filter"), ("s", "sort"), *record, *explore]

    def remember(self) -> None:
        if not self._filter:
            self.host.state.set("grid.row", self.grid.row)
            self.host.state.set("grid.column", self.grid.column)

    def handlers(self) -> Handlers:
        return {
            Action.FILTER: self._begin_filter,
            Action.SORT: self._pick_sorting,
            Action.COLUMNS: self._pick_columns,
            Action.BACK: self._back,
            Action.SWITCH_QUEUE: lambda: self.host.open(links.Queue("verdict", self._filter)),
        }

    async def _begin_filter(self) -> None:
        filters = await asyncio.to_thread(Filters, self.review.store, "verdict")
        await self.host.begin_filter(self._filter, filters.columns, self._set_filter)

    def _set_filter(self, text: str) -> None:
        self._filter, review = text, self.review

        def find(job: Job) -> tuple[Sequence[Row], str]:
            if not text:
                return review.first_look.cells, ""
            store = review.ruled()
            with job.watching(store.cursor):
                filters = Filters(store, "verdict")
                cells = grid_cells(store, review.first_look.by_pairing, filters.condition(text))
            return cells, misspelling(text, filters.columns)

        def found(result: tuple[Sequence[Row], str]) -> None:
            cells, advice = result
            self.grid.empty_text = advice or "Nothing matches. / changes the filter, and esc clears it."
            self._show_grid(cells, 0, 0)

        self._filterer.run(find, found)

    def _back(self) -> None:
        if self._filter:
            self._set_filter("")
        self.take_focus()

    def _sort_titles(self) -> dict[str, str]:
        columns = {column.key: column.title for column in self.grid.data.all_columns}
        return {BY_DEFECT: "defect", BY_HITS: "hits in all columns", **columns}

    async def _pick_sorting(self) -> None:
        from reviewer.tui.dialogs.picker import SortPicker

        def sort(sorting: Sorting) -> None:
            self.host.state.set("grid.sort", sorting.column)
            self.host.state.set("grid.descending", sorting.descending)
            self._show_grid(self._cells, 0, self.grid.column)

        titles = self._sort_titles()
        await self.host.show_dialog(SortPicker(titles, self._sorting, sort, titles.keys() - {BY_DEFECT}))

    async def _pick_columns(self) -> None:
        from reviewer.tui.dialogs.picker import ColumnPicker

        titles = {column.key: column.title for column in self.grid.data.all_columns}

        def choose(keys: list[str] | None) -> None:
            # With all of them chosen, a detector that is added later shows too.
            self.host.state.set("grid.columns", None if keys == list(titles) else keys)
            self._show_grid(self._cells, self.grid.row, self.grid.column)

        if titles:
            await self.host.show_dialog(
                ColumnPicker(titles, [column.key for column in self.grid.columns], choose)
            )

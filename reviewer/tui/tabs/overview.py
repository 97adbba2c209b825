"""The first screen: can I believe this result?"""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise
from reviewer.results.cells import Cell, CellKey, cells
from reviewer.results.tally import Tallies
from reviewer.rulings.subjects import DISPUTED, Subject
from reviewer.store.filters import Filters, exactly, misspelling
from reviewer.tui import symbols
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages import links
from reviewer.tui.pages.headline import headline_page
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.defect_list import DefectList, DefectRow
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, Tab, show_page
from reviewer.tui.widgets.bar import Bar, Hint
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.widgets.picture import Picture
from reviewer.tui.worker import Latest

_ORDERS = {"defect": "defect", "position": "the defects table", "noticed": "how often it was noticed"}
_OPEN = (None, "stale", "in part", DISPUTED)
# The intervals need SciPy, whose loading would hold up the first keys.
_INTERVALS_AFTER_SECONDS = 0.3


class OverviewTab(Tab[Review]):
    """The answer, over a row for each defect and all that is known of one cell."""

    NAME = "overview"
    ABOUT = (
        "The answer, and then each defect, the most doubtful first. A cell holds all the runs in which one"
        " detector was shown that defect, and a call rules on them all. Tab reaches the case below and the"
        " numbers above, where enter opens what is behind each."
    )

    def compose(self) -> ComposeResult:
        self._counter, self._estimator = Latest(self), Latest(self)
        self._filter, self._has_intervals = "", False
        self._cells: Sequence[Cell] = ()
        self._tallies = self.review.first_look.tallies
        self.headline = PageView(quick=True, id="headline", classes="")
        self.headline.on_open = self.detail.on_open
        self.legend, self.list, self.picture = Bar("legend"), DefectList(), Picture()
        self.list.on_open = lambda: self.host.open(self._address())
        yield from (self.headline, self.list, self.legend, Horizontal(self.detail, self.picture, id="case"))

    def take_focus(self) -> None:
        self.screen.set_focus(self.list if self.list.display else self.detail)

    def load(self, before: Review | None) -> None:
        look, had_rows = self.review.first_look, self.list.display
        self.list.display = bool(look.cells)
        self.set_class(not look.cells, "-empty")
        keep = self.list.cell if before else None
        self._show_cells(look.cells, keep.key if keep else tuple(self.host.state.get("cell", [""])))
        if self._filter or self._populations:
            self._set_filter(self._filter)
        if self.review.record_version is not None:
            self.record_changed()
        if before and had_rows != self.list.display:
            self.take_focus()

    @property
    def _populations(self) -> list[str]:
        """The populations that were chosen, unless all are shown."""
        chosen = self.host.state.get("cell.populations", list[str]())
        return [name for name in self.review.first_look.tallies.by_population if name and name in chosen]

    def _show_cells(self, shown: Sequence[Cell], keep: Sequence[object] = ()) -> None:
        look, sorting = self.review.first_look, self.sorting
        self._cells = shown
        rows = {defect["defect_id"]: DefectRow(defect, n, {}) for n, defect in enumerate(look.defects)}
        for cell in shown:
            rows[cell.defect_id].cells[cell.detector] = cell
        listed = [row for row in rows.values() if row.cells or shown is look.cells]
        listed.sort(key=partial(_turn, sorting.column), reverse=sorting.descending)
        in_view = {cell.detector for cell in shown}
        names = [one.population for one in look.tallies.answer.detectors if one.population in in_view]
        row = next((n for n, row in enumerate(listed) if row.defect["defect_id"] in keep[:1]), 0)
        self.list.detectors = names
        self.list.show(listed)
        self.list.move_to_cell(row, next((n for n, name in enumerate(names) if name in keep[1:]), 0))
        self.on_resize()

    def record_changed(self) -> None:
        review = self.review

        def count(job: Job) -> tuple[Tallies, dict[CellKey, str]]:
            tallies = Tallies.of(review.ruled())
            return tallies, {cell.key: call for cell in self._cells if (call := review.cell_call(cell))}

        def counted(result: tuple[Tallies, dict[CellKey, str]]) -> None:
            self._tallies, self.list.calls = result
            self.list.refresh()
            self.on_resize()
            if not self._has_intervals:
                whole = self._tallies.answer.whole.ruled
                self._estimator.run(lambda job: whole.interval, estimated, delay=_INTERVALS_AFTER_SECONDS)

        def estimated(_: object) -> None:
            self._has_intervals = True
            self.on_resize()

        self.detail.rebuild()
        self._counter.run(count, counted)

    def on_resize(self) -> None:
        """Write the answer and the legend for the room that there is. The case gets most of the height."""
        width, height = self.app.size
        write = partial(
            headline_page,
            tallies=self._tallies,
            health=self.host.health,
            intervals=self._has_intervals,
            is_roomy=height >= 32,
        )
        self.headline.show(self.review, write, self.headline.position, width)
        lines = min(len(self.headline.page.lines) if self.headline.page else 1, max(4, height // 3 - 3))
        self.headline.styles.height = lines
        self.list.styles.height = 1 + max(1, min(len(self.list.rows), max(3, (height - lines - 9) // 3)))
        self._show_progress_and_legend()

    def _show_progress_and_legend(self) -> None:
        calls = [self.list.calls.get(cell.key) for cell in self._cells]
        left = sum(call in _OPEN for call in calls)
        progress = f"{left:,} left" if left else "all ruled"
        narrowed = [*self._populations, self._filter and f"/ {self._filter}"]
        self.list.title = symbols.dotted(pluralise(len(self.list.rows), "defect"), progress, *narrowed)
        self.list.on_resize()
        results = {name for cell in self.review.first_look.cells for name in cell.results}
        marks = [mark for name, mark in symbols.VERDICTS.items() if name in results]
        marks += [("! doubt", "yellow")] * any(cell.doubts for cell in self._cells)
        marks += [symbols.call_mark(call) for call in dict.fromkeys(calls) if call]
        self.legend.set_legend(marks)

    def on_row_list_moved(self) -> None:
        self.remove_class("-zoomed")
        show_page(self.detail, self.review, self._address())
        self.host.show_hints()

    def on_page_view_shown(self) -> None:
        page, (width, height) = self.detail.page, self.app.size
        has_room = self.has_class("-zoomed") or (width >= 120 and height >= 32)
        self.picture.show(self.review.folder, page.picture if page and has_room else None)

    def _address(self) -> links.Address:
        if cell := self.list.cell:
            return links.ToCase(cell.defect_id, cell.run_ids)
        if not self.list.display:
            return links.ToSurvey()
        return "No run of this is in view." if self.list.rows else ""

    def chosen(self) -> Chosen | None:
        cell = self.list.cell
        if cell is None or self.screen.focused is self.headline:
            return None
        return Chosen([Subject("verdict", run_id, cell.defect_id) for run_id in cell.run_ids])

    def called(self) -> None:
        here = self.list.cursor, self.list.column
        row, column, _ = next(self.list.onward(1), (*here, None))
        self.list.move_to_cell(*max(here, (row, column)))
        self.take_focus()

    def return_to(self, subject: Subject) -> None:
        for row, column, cell in self.list.onward(-1):
            if cell.defect_id == subject.id and subject.scope in cell.run_ids:
                self.list.move_to_cell(row, column)

    def hints(self) -> list[Hint]:
        record = [("a", self.host.health.next_step), ("e", "export"), ("d", "deviation")]
        if not self.list.display:
            return [("enter", "open"), ("ctrl+p", "commands"), *record]
        looking = [("i", "picture"), ("/", "filter"), ("w", "what if"), ("ctrl+p", "commands")]
        return [*CALL_HINTS["verdict"], ("u", "undo"), ("enter", "open"), *looking, *record]

    def remember(self) -> None:
        if cell := self.list.cell:
            self.host.state.set("cell", list(cell.key))

    def handlers(self) -> Handlers:
        return {
            Action.FILTER: lambda: self.begin_filter("verdict", self._filter, self._set_filter),
            Action.SORT: lambda: self.pick_sorting(_ORDERS, lambda: self._show_cells(self._cells)),
            Action.COLUMNS: self._pick_populations,
            Action.PICTURE: self._show_picture,
            Action.NEXT_OPEN: partial(self._next_open, 1),
            Action.PREVIOUS_OPEN: partial(self._next_open, -1),
            Action.SWITCH_QUEUE: lambda: self.host.open(links.Queue("verdict", self._filter)),
        }

    def _next_open(self, step: int) -> None:
        for row, column, cell in self.list.onward(step):
            if self.review.cell_call(cell) in _OPEN:
                self.list.move_to_cell(row, column)
                return
        self.host.say("Every other cell has a call.")

    async def _show_picture(self) -> None:
        if self.detail.page and self.detail.page.picture and await self.picture.is_sharp():
            self._zoom(not self.has_class("-zoomed"))
        else:
            self.open_picture()

    def _zoom(self, is_zoomed: bool) -> None:
        self.set_class(is_zoomed, "-zoomed")
        self.on_page_view_shown()

    def _set_filter(self, text: str) -> None:
        self._filter, review, chosen = text, self.review, self._populations
        look, keep = review.first_look, self.list.cell
        hidden = [name for name in look.tallies.by_population if chosen and name not in chosen]
        terms = " ".join([*(f"-{exactly('population', name)}" for name in hidden), text]).strip()

        def find(job: Job) -> tuple[Sequence[Cell], str]:
            if not terms:
                return look.cells, ""
            store = review.ruled()
            with job.watching(store.cursor):
                filters = Filters(store, "verdict")
                matching = cells(store, look.tallies.answer.is_pooled, filters.condition(terms))
            return matching, misspelling(text, filters.columns)

        def found(result: tuple[Sequence[Cell], str]) -> None:
            self.list.empty_text = result[1] or "Nothing matches. / changes the filter, and esc clears it."
            self._show_cells(result[0], keep.key if keep else ())
            self.record_changed()

        self.finder.run(find, found)

    def back(self) -> None:
        if self.has_class("-zoomed"):
            self._zoom(False)
        elif self._filter:
            self._set_filter("")
        self.take_focus()

    async def _pick_populations(self) -> None:
        from reviewer.tui.dialogs.picker import ColumnPicker

        titles = {name: one_line(name) for name in self.review.first_look.tallies.by_population if name}

        def choose(names: list[str] | None) -> None:
            # With all of them chosen, a detector that is added later shows too.
            self.host.state.set("cell.populations", None if names == list(titles) else names)
            self._set_filter(self._filter)

        if titles:
            await self.host.show_dialog(ColumnPicker(titles, self._populations or titles, choose))


def _turn(order: str, row: DefectRow) -> tuple[float | str, ...]:
    """Say where a row goes in an order. Rows that tie stay as the defects table has them."""
    own = row.cells.values()
    if order == "defect":
        return (row.defect["defect_id"],)
    if order == "noticed":
        return (sum(len(cell.credited) / len(cell.run_ids) for cell in own),)
    if order == "position":
        return (row.position,)
    return -max((cell.weight for cell in own), default=-1), -sum(cell.weight for cell in own)

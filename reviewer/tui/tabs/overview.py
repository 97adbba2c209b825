"""The first screen: which of these hits can I believe?"""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from reviewer.results.tally import Tallies
from reviewer.tui import symbols
from reviewer.tui.pages import links
from reviewer.tui.pages.headline import breakdown_page, headline_page
from reviewer.tui.pages.page import Queue, Source
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.grid import Grid
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, Tab
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.worker import Latest


class OverviewTab(Tab):
    NAME = "overview"
    ABOUT = (
        "Each defect's verdict in each population and pairing. ● is a hit on the element, ○ a hit on the "
        "page only, and ! a caveat. * marks a defect that is not blind, or is expected to be missed. Tab "
        "reaches the tallies, where every number opens the rows behind it."
    )

    def compose(self) -> ComposeResult:
        self._counter = Latest(self)
        self.headline = PageView(quick=True, id="headline", classes="")
        self.headline.on_open = self.detail.on_open
        self.grid = Grid()
        self.grid.on_open = lambda: self.host.open(self._source())
        yield self.headline
        self.breakdown = PageView(id="breakdown")
        self.breakdown.on_open = self.detail.on_open
        yield Container(Vertical(self.grid, self.breakdown, id="grid-side"), self.detail, classes="split")

    def take_focus(self) -> None:
        self.screen.set_focus(self.grid)

    def load(self, before: Review | None) -> None:
        self.grid.load(self.review)
        state = self.host.state
        row, column = (
            (self.grid.row, self.grid.column)
            if before
            else (state.get("grid.row", 0), state.get("grid.column", 0))
        )
        self.grid.move_to(row, column)
        marked = any(defect["marked"] for defect in self.grid.defects)
        self.grid.border_title = Text(
            "Verdicts" + (" · * not blind, or expected to be missed" if marked else "")
        )
        self.query_one(".split").display = bool(self.grid.defects)
        self._show_tallies(self.review.first_look.tallies, with_calls=False)
        if self.review.loaded_record:
            self.record_changed()

    def record_changed(self) -> None:
        review = self.review
        self.grid.refresh()
        self.detail.rebuild()
        self._counter.run(lambda job: Tallies.of(review.ruled()), self._show_tallies)

    def _show_tallies(self, tallies: Tallies, with_calls: bool = True) -> None:
        source = partial(headline_page, tallies=tallies, with_calls=with_calls, health=self.host.health)
        self.headline.show(self.review, source, self.headline.position, self.app.size.width)
        if with_calls:
            self.breakdown.show(
                self.review,
                partial(breakdown_page, tallies=tallies, health=self.host.health),
                self.breakdown.position,
            )

    def on_grid_moved(self) -> None:
        if self.grid.defects:
            self.detail.show(self.review, self._source())
        self.host.show_hints()

    def _source(self) -> Source:
        if subject := self.grid.subject:
            return links.subject(subject)
        if not self.grid.cell:
            return lambda page: page.say(("This defect was not run here.", "dim"))
        column = self.grid.columns[self.grid.column]
        title = symbols.dotted(self.grid.defects[self.grid.row]["defect_id"], column.population, column.name)
        return links.verdicts(title, self.grid.cell_filter)

    def chosen(self) -> Chosen | None:
        return (
            Chosen([self.grid.subject])
            if self.grid.subject and self.screen.focused in (self.grid, self.detail)
            else None
        )

    def called(self) -> None:
        self.grid.move_on()

    def hints(self) -> list[Hint]:
        calls = CALL_HINTS["verdict"] if self.grid.subject else []
        return [
            ("enter", "open"),
            *calls,
            ("d", "deviation"),
            ("a", self.host.health.next_step),
            ("e", "export"),
            ("w", "what if"),
            ("u", "undo"),
        ]

    def remember(self) -> None:
        self.host.state.set("grid.row", self.grid.row)
        self.host.state.set("grid.column", self.grid.column)

    async def press_filter(self) -> None:
        await self.host.open_queue(Queue("verdict"))
        await self.host.action_press("filter")

    async def press_switch_queue(self) -> None:
        await self.host.open_queue(Queue("verdict"))

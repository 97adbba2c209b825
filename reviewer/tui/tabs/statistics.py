"""The study's statistics, one figure at a time."""

import threading
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal

from reviewer.common.job import Job
from reviewer.render.panels import PANELS
from reviewer.tui.pages.page import Page
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import Tab
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.widgets.row_list import Column, RowList

if TYPE_CHECKING:
    from reviewer.results.statistics import Statistics

_TITLES = [*PANELS, "Agreement"]


class _Figures(PageView):
    """Left and right go to the next figure."""

    def action_sideways(self, step: int) -> None:
        self.query_ancestor(StatisticsTab).press_step_forward(step)


class StatisticsTab(Tab):
    NAME = "statistics"
    ABOUT = (
        "Rates with their intervals, and how little coupled sessions say; survival, replicates, signals, "
        "and agreement between reviewers."
    )

    def compose(self) -> ComposeResult:
        self._computed: tuple[Review, Statistics] | None = None
        self._computing = threading.Lock()
        self._job = Job()
        self.contents = RowList([Column("figure", 10, str, grows=1)], id="figure-list")
        self.contents.can_focus = False
        self.detail = _Figures(full=True)
        yield Horizontal(self.contents, self.detail)

    def take_focus(self) -> None:
        self.screen.set_focus(self.detail)

    def load(self, before: Review | None) -> None:
        self._job.cancel()
        self._job = Job(self.host.status.show_progress)
        self.detail.clear()
        self.contents.show(
            _TITLES, self.contents.cursor if before else self.host.state.get("statistics.figure", 0)
        )

    def on_unmount(self) -> None:
        self._job.cancel()

    def on_row_list_moved(self) -> None:
        number, job = self.contents.cursor, self._job

        def source(page: Page) -> None:
            title = _TITLES[number]
            page.title = f"{title} · {number + 1} of {len(_TITLES)}"
            if title in PANELS:
                page.lines = PANELS[title](self._statistics(page.review, job), page.width)
            else:
                from reviewer.render.agreement_text import agreement_lines
                from reviewer.results.agreement import agreement

                page.review.wait_for_record()
                page.lines = agreement_lines(agreement(page.review.workspace), page.width)

        self.detail.show(self.review, source)
        self.host.show_hints()

    def _statistics(self, review: Review, job: Job) -> "Statistics":
        """Computed once for all the figures, so stepping on doesn't cancel it."""
        from reviewer.results.statistics import Statistics

        with self._computing:
            if not self._computed or self._computed[0] is not review:
                self._computed = review, Statistics.of(review.store, job)
            return self._computed[1]

    def on_page_view_shown(self) -> None:
        self.host.status.hide_progress()

    def hints(self) -> list[Hint]:
        before, after = (_TITLES[(self.contents.cursor + step) % len(_TITLES)].lower() for step in (-1, 1))
        return [("]", after), ("[", before), ("j k", "scroll"), ("w", "what if"), (":", "SQL")]

    def remember(self) -> None:
        self.host.state.set("statistics.figure", self.contents.cursor)

    def press_step_forward(self, step: int = 1) -> None:
        self.contents.move_to((self.contents.cursor + step) % len(_TITLES))

    def press_step_back(self) -> None:
        self.press_step_forward(-1)

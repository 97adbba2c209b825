"""The study's statistics, one figure at a time."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from reviewer.common.job import Job
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import ListColumn
from reviewer.tui.tabs.tab import Tab
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.widgets.row_list import RowList

# What draws each figure at a width, by its title.
Figures = dict[str, Callable[[int], list[Text]]]
_NOTHING_YET = (
    "There are no statistics yet. They appear once the study has verdicts, or sessions to plan from."
)


def _figures(review: Review, job: Job) -> Figures:
    """Compute the statistics, and keep the figures that have something to show."""
    from reviewer.render.agreement_text import agreement_lines
    from reviewer.render.panels import shown_panels
    from reviewer.results.agreement import agreement
    from reviewer.results.statistics import Statistics

    statistics = Statistics.of(review.ruled(), job)
    figures: Figures = {title: partial(draw, statistics) for title, draw in shown_panels(statistics).items()}
    if len({ruling.author for ruling in review.record.rulings if ruling.kind == "triage"}) > 1:
        figures["Agreement"] = partial(agreement_lines, agreement(review.workspace))
    return figures


class _FigureView(PageView):
    """Left and right go to the next figure."""

    def action_sideways(self, step: int) -> None:
        self.query_ancestor(StatisticsTab).step(step)


class StatisticsTab(Tab[Review]):
    """One figure, beside the list of them all where there is room."""

    NAME = "statistics"
    ABOUT = (
        "Which detector is better and how sure that is; rates with their intervals; what a defect costs its"
        " personas; what a pilot says of the design; agreement between reviewers. Only the figures that this"
        " study has data for are here."
    )

    def compose(self) -> ComposeResult:
        self._figures: Figures = {}
        self._title = self.host.state.get("statistics.title", "")
        self._calls_seen: int | None = None
        self.contents = RowList([ListColumn("figure", str)], id="figure-list")
        self.contents.can_focus = False
        self.detail = _FigureView(full=True)
        yield Horizontal(self.contents, self.detail)

    def load(self, before: Review | None) -> None:
        self._figures = {}
        self.detail.clear()
        self._compute()

    def record_changed(self) -> None:
        if self._calls_seen != self.review.record_version:
            self._compute()

    def _compute(self) -> None:
        def computed(figures: Figures) -> None:
            self._figures, titles = figures, list(figures)
            self.contents.show(titles, titles.index(self._title) if self._title in titles else 0)
            self.host.say("")

        self._calls_seen = self.review.record_version
        self.finder.run(partial(_figures, self.review), computed, self.host.new_job())

    def on_row_list_moved(self) -> None:
        figures, number = self._figures, self.contents.cursor
        self._title = title = self.contents.current or ""

        def write(page: StudyPage) -> None:
            if title not in figures:
                page.say((_NOTHING_YET, "dim"))
                return
            page.title = f"{title} · {number + 1} of {len(figures)}"
            page.lines = figures[title](page.width)

        self.detail.show(self.review, write)
        self.host.show_hints()

    def hints(self) -> list[Hint]:
        titles, hints = list(self._figures), []
        for key, step in [("]", 1), ("[", -1)][: max(0, len(titles) - 1)]:
            hints.append((key, titles[(self.contents.cursor + step) % len(titles)].lower()))
        return [*hints, ("j k", "scroll"), ("w", "what if"), (":", "SQL")]

    def remember(self) -> None:
        self.host.state.set("statistics.title", self._title)

    def handlers(self) -> Handlers:
        return {Action.STEP_FORWARD: partial(self.step, 1), Action.STEP_BACK: partial(self.step, -1)}

    def step(self, step: int) -> None:
        """Go to the next or the previous figure, round the ends."""
        if self._figures:
            self.contents.move_to((self.contents.cursor + step) % len(self._figures))

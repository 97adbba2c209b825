"""What a screen asks of a tab. What a tab may ask of its screen is in host.py."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple

from textual.containers import Vertical

from reviewer.common.errors import ReviewerError
from reviewer.rulings.subjects import Subject
from reviewer.store.filters import Filters
from reviewer.store.list_columns import Sorting
from reviewer.store.listing import ListKind
from reviewer.tui.host import Host
from reviewer.tui.keys import Handlers
from reviewer.tui.pages.links import Address
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.state.any_review import SomeReview
from reviewer.tui.state.open_study import Review
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.line_view import LineView
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.worker import Latest

CALL_HINTS: dict[str, list[Hint]] = {
    "finding": [("c", "confirm"), ("f", "false alarm"), ("p", "pre-existing")],
    "verdict": [("c", "uphold"), ("f", "overturn"), ("p", "qualify")],
}
CALL_HINTS |= {"audit": CALL_HINTS["finding"], "change": CALL_HINTS["verdict"]}


class Chosen(NamedTuple):
    """What a call would rule. `labels` counts the classes or verdicts in a selection, which asks first."""

    subjects: Sequence[Subject]
    labels: Counter[str] | None = None
    settles: bool = False


class Tab(Vertical, Generic[SomeReview]):
    """A tab, with a `detail` pane for what is under its cursor.

    A `Tab[Review]` sees the whole study. It can't be put on a blind reviewer's screen, which has no Review.
    """

    NAME = ""
    # What the help screen says of it.
    ABOUT = ""

    def __init__(self, host: Host[SomeReview]) -> None:
        super().__init__(id=self.NAME)
        self.host = host
        self.detail = PageView(classes="panel detail")
        self.detail.on_open = lambda link: host.open(link.opens)
        # It runs the work that decides which row is under the cursor. No call is made meanwhile.
        self.finder = Latest(self)
        self._review_seen: SomeReview | None = None
        self._version_seen: object = None

    @property
    def review(self) -> SomeReview:
        """The study, as it was last loaded."""
        return self.host.review

    def catch_up(self, record_version: object) -> None:
        """Show what changed. The screen calls this while the tab is in view, whenever anything may have."""
        before, version_before = self._review_seen, self._version_seen
        self._review_seen, self._version_seen = self.review, record_version
        if before is not self.review:
            self.load(before)
        elif version_before != record_version:
            self.record_changed()

    def load(self, before: SomeReview | None) -> None:
        """Show the study, for the first time or after its files changed."""
        self.record_changed()

    def take_focus(self) -> None:
        """Give the focus to the tab's main pane, which is the first that takes it."""
        self.screen.set_focus(next(pane for pane in self.query(LineView) if pane.can_focus))

    @property
    def sorting_key(self) -> str:
        """What the order of the list in view is remembered under."""
        return self.NAME

    @property
    def sorting(self) -> Sorting:
        """The order that the person chose."""
        state, key = self.host.state, self.sorting_key
        return Sorting(state.get(f"{key}.sort", ""), state.get(f"{key}.descending", False))

    async def pick_sorting(self, titles: Mapping[str, str], then: Callable[[], object]) -> None:
        """Let the person choose among some columns to sort by."""
        from reviewer.tui.dialogs.picker import SortPicker

        def sort(sorting: Sorting) -> None:
            self.host.state.set(f"{self.sorting_key}.sort", sorting.column)
            self.host.state.set(f"{self.sorting_key}.descending", sorting.descending)
            then()

        await self.host.show_dialog(SortPicker(titles, self.sorting, sort))

    async def begin_filter(self, kind: ListKind, text: str, apply: Callable[[str], object]) -> None:
        """Let the person type a filter on a list of the store's."""
        filters = await asyncio.to_thread(Filters, self.review.store, kind)
        self.run_worker(filters.index_words, thread=True)
        await self.host.begin_filter(text, filters.columns, apply)

    def record_changed(self) -> None:
        """Show the rulings or the checks again."""
        self.detail.rebuild()

    def handlers(self) -> Handlers:
        """Return what the tab does for each action. These come before the screen's own."""
        return {}

    def hints(self) -> list[Hint]:
        """Return the keys to show at the bottom, the most useful first."""
        return []

    def back(self) -> None:
        """Answer esc."""
        self.take_focus()

    def chosen(self) -> Chosen | None:
        """Return what a call would rule now."""
        return None

    def called(self) -> None:
        """Move on, because a call on what was chosen is on disk."""

    def open_picture(self) -> None:
        """Open the picture of the page in view."""
        if not (self.detail.page and self.detail.page.picture):
            raise ReviewerError("This has no picture.")
        self.host.open(self.detail.page.picture)

    def return_to(self, subject: Subject) -> None:
        """Put the cursor back on a subject whose call was undone, if it is close by."""

    def remember(self) -> None:
        """Put where the tab is into the view state."""


def show_page(
    view: PageView, review: Review, address: Address, position: tuple[int, int] | None = None, width: int = 0
) -> None:
    """Show the page at an address in a pane."""

    def write(page: StudyPage) -> None:
        # The pages are imported on the thread that writes the first of them, after the first frame.
        from reviewer.tui.pages.directory import write_page

        write_page(page, address)

    view.show(review, write, position, width)

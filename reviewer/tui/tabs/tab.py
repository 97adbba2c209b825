"""What the main screen asks of a tab."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from textual.containers import Vertical

from reviewer.rulings.subjects import Subject
from reviewer.tui.state.open_study import Review
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.worker import Latest

if TYPE_CHECKING:
    from reviewer.tui.main_screen import MainScreen

CALL_HINTS: dict[str, list[Hint]] = {
    "finding": [("c", "confirm"), ("f", "false alarm"), ("p", "pre-existing")],
    "verdict": [("c", "uphold"), ("f", "overturn"), ("p", "qualify")],
}
CALL_HINTS |= {"audit": CALL_HINTS["finding"], "change": CALL_HINTS["verdict"]}


class Chosen(NamedTuple):
    """What a call would rule. `labels` counts the classes or verdicts in a selection."""

    subjects: Sequence[Subject]
    labels: Counter[str] | None = None
    settles: bool = False


class Tab(Vertical):
    """A tab answers a key by having a method `press_ACTION`, for an action in keys.py."""

    NAME = ""
    ABOUT = ""

    def __init__(self, host: "MainScreen") -> None:
        super().__init__(id=self.NAME)
        self.host = host
        self.detail = PageView(classes="panel detail")
        self.detail.on_open = lambda link: host.open(link.opens)
        self._review_seen: Review | None = None
        self._record_seen: object = None

    @property
    def review(self) -> Review:
        return self.host.review

    def catch_up(self) -> None:
        """Called while the tab is in view, whenever the study or the record may have changed."""
        before, record_before = self._review_seen, self._record_seen
        self._review_seen, self._record_seen = self.review, self.host.record_version
        if before is not self.review:
            self.load(before)
        elif record_before != self._record_seen:
            self.record_changed()

    def load(self, before: Review | None) -> None:
        """Show the study, for the first time or after its files changed."""
        raise NotImplementedError

    def record_changed(self) -> None:
        self.detail.rebuild()

    def row_finders(self) -> Sequence[Latest]:
        """Work that decides which row is under the cursor. No call is made while it runs."""
        return ()

    def take_focus(self) -> None:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        return []

    def chosen(self) -> Chosen | None:
        return None

    def called(self) -> None:
        """A call on what was chosen is on disk."""

    def return_to(self, subject: Subject) -> None:
        """Its call was undone: if it is close by, put the cursor back on it."""

    def remember(self) -> None:
        """Put where the tab is into the view state."""

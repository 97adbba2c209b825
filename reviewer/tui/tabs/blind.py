"""Blind triage: the one tab that a blind reviewer has."""

from reviewer.tui.pages.blind import blind_finding_page
from reviewer.tui.pages.columns import Columns, blind_columns
from reviewer.tui.state.blind_review import BlindReview
from reviewer.tui.tabs.queue import QueueTab
from reviewer.tui.tabs.tab import CALL_HINTS
from reviewer.tui.widgets.bar import Hint


class BlindTab(QueueTab[BlindReview]):
    """The findings of the blind views."""

    STATE_KEY = "blind"
    ABOUT = (
        "Findings in a shuffled order, without their run, class or verdict, or anyone else's calls. Yours"
        " are marked as made blind."
    )

    def offered(self) -> tuple[Columns, list[str]]:
        return blind_columns(self.review), ["call", "finding", "type", "place", "summary"]

    def on_row_list_moved(self) -> None:
        self.show_title()
        subject = self.subject_at_cursor
        self.detail.show(self.review, lambda page: blind_finding_page(page, subject) if subject else None)

    def hints(self) -> list[Hint]:
        more = [("u", "undo"), ("/", "filter"), ("U", "unblind"), ("r", "reason"), ("n", "next open")]
        return [*CALL_HINTS["finding"], *more]

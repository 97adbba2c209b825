"""The ledger of changes, and the estimand audit."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from reviewer.common.job import Job
from reviewer.tui import symbols
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages.links import Address
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import ListColumn
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, Tab, show_page
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.widgets.row_list import RowList
from reviewer.tui.worker import Latest

if TYPE_CHECKING:
    from reviewer.followup.views.board import Board

_STATE_STYLES = {"resolved": "green", "wrong": "red"}


def _state_mark(state: str) -> symbols.Mark:
    return symbols.words(state), _STATE_STYLES.get(state, "yellow")


class ChangesTab(Tab[Review]):
    """The board of changes and audit items, beside the reading of one."""

    NAME = "changes"
    ABOUT = (
        "Each change in the ledger, read against its log, and what the audit found. Reading writes nothing:"
        " o records a change's reading as its outcome."
    )

    def compose(self) -> ComposeResult:
        self._reader = Latest(self)
        self.headline = PageView(quick=True, id="headline", classes="")
        self.headline.can_focus = False
        self.list = RowList(
            [
                ListColumn(
                    "call", lambda item: symbols.call_mark(self.review.call(item.subject)), whole=True
                ),
                ListColumn("kind", lambda item: (item.subject.kind, "dim"), whole=True),
                ListColumn("state", lambda item: _state_mark(item.state), whole=True),
                ListColumn("what", lambda item: item.title),
                ListColumn("date", lambda item: (item.date, "dim"), whole=True, shown_from=90),
            ],
            id="changes-list",
            classes="panel main",
        )
        self.list.empty_text = "Reading the logs…"
        self.list.on_open = lambda: self.host.open(self._address())
        yield self.headline
        yield Container(self.list, self.detail, classes="split fitted")

    def record_changed(self) -> None:
        review = self.review
        self.list.refresh()

        def read(job: Job) -> "Board":
            from reviewer.followup.views.board import read_board

            review.wait_for_record()
            return read_board(review.workspace, job)

        # Once there are rows, a call needn't wait for the logs to be read again.
        (self._reader if self.list.rows else self.finder).run(read, self._show)

    def _show(self, board: "Board") -> None:
        def headline(page: StudyPage) -> None:
            page.prose(board.headline)
            for problem in board.problems[:5]:
                page.prose(problem, lead=("✗ ", "bold red"))
            page.more(len(board.problems) - 5)

        self.headline.show(self.review, headline)
        keep = self.list.current.subject if self.list.rows else None
        self.list.empty_text = "Nothing to follow up."
        self.list.border_title = Text("Ledger and audit")
        self.list.show(
            board.items, next((n for n, item in enumerate(board.items) if item.subject == keep), 0)
        )

    def on_row_list_moved(self) -> None:
        show_page(self.detail, self.review, self._address())
        self.host.show_hints()

    def _address(self) -> Address:
        return self.list.current or ""

    def chosen(self) -> Chosen | None:
        return Chosen([self.list.current.subject]) if self.list.rows else None

    def called(self) -> None:
        self.list.action_move(1)

    def hints(self) -> list[Hint]:
        if not self.list.rows:
            return []
        kind = self.list.current.subject.kind
        return [
            ("enter", "open"),
            *CALL_HINTS[kind],
            *([("o", "record outcome")] if kind == "change" else []),
            ("u", "undo"),
        ]

    def handlers(self) -> Handlers:
        return {Action.ACCEPT: self._record_outcome}

    def _record_outcome(self) -> None:
        from reviewer.followup.changes.outcomes import record_outcome

        if not self.list.rows or self.list.current.subject.kind != "change":
            self.host.say("o records the outcome of a change in the ledger.")
        elif ruling := record_outcome(self.review.writer, self.list.current.reading):
            self.host.recorded(self.review, ruling.id, "Recorded the outcome")
        else:
            self.host.say("There is no new outcome to record for this change.")

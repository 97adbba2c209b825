"""The drill-down: a stack of pages over a tab, each of which esc leaves as it was."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult

from reviewer.tui.pages.page import Source
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, Tab
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.page_view import PageView
from reviewer.tui.worker import Latest


class _Left(NamedTuple):
    source: Source
    position: tuple[int, int]


class DrillTab(Tab):
    NAME = "drill"
    ABOUT = (
        "Enter opens the highlighted line, and esc comes back to it. On a verdict's or a finding's page a"
        " call rules that verdict or finding; in a list, the highlighted row."
    )

    def compose(self) -> ComposeResult:
        self.detail = PageView(full=True)
        self.detail.on_open = lambda link: self.host.open(link.opens)
        self._stack: list[_Left] = []
        self._source: Source | None = None
        yield self.detail

    def push(self, source: Source, from_top: bool) -> None:
        if from_top:
            self._stack.clear()
            self.detail.clear()
        elif self._source:
            self._stack.append(_Left(self._source, self.detail.position))
        self._show(source, None)

    def pop(self) -> bool:
        """False if there was no page to go back to."""
        if not self._stack:
            return False
        self._show(*self._stack.pop())
        return True

    def _show(self, source: Source, position: tuple[int, int] | None) -> None:
        self._source = source
        self.detail.title_prefix = "› " * (len(self._stack) + 1)
        self.detail.show(self.review, source, position, self.host.content_width)

    def load(self, before: Review | None) -> None:
        self.detail.rebuild(self.review)

    def row_finders(self) -> Sequence[Latest]:
        return [self.detail.loader]

    def take_focus(self) -> None:
        self.screen.set_focus(self.detail)

    def on_page_view_shown(self) -> None:
        self.host.show_hints()

    def chosen(self) -> Chosen | None:
        page, link = self.detail.page, self.detail.link
        subject = page and (page.subject or (link and link.subject))
        return Chosen([subject]) if subject else None

    def called(self) -> None:
        if self.detail.page and not self.detail.page.subject:
            self.detail.action_move(1)

    def hints(self) -> list[Hint]:
        chosen = self.chosen()
        calls = CALL_HINTS.get(chosen.subjects[0].kind, []) if chosen else []
        return [*([("enter", "open")] if self.detail.link else []), ("esc", "back"), *calls, ("u", "undo")]

    async def press_back(self) -> None:
        if not self.pop():
            await self.host.show_tab(self.host.tab_name)

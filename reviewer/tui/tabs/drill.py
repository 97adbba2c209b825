"""The drill-down: a stack of pages over a tab, each of which esc leaves as it was."""

import re
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult

from reviewer.common.text import one_line
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages.links import Address, Screenshot, ToSession
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, Tab, show_page
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.page_view import PageView


class _Left(NamedTuple):
    address: Address
    position: tuple[int, int]
    title: str


class DrillTab(Tab[Review]):
    """Pages that fill the screen."""

    NAME = "drill"
    ABOUT = (
        "Enter opens the highlighted line, and esc comes back to it. A call rules on what the end of the"
        " header names."
    )

    def compose(self) -> ComposeResult:
        self.detail = PageView(full=True)
        self.detail.on_open = lambda link: self.host.open(link.opens)
        self.finder = self.detail.loader
        self._stack: list[_Left] = []
        self._address: Address | None = None
        yield self.detail

    def push(self, address: Address, from_top: bool) -> None:
        """Open a page over the one in view, or as the first of a new stack."""
        if from_top:
            self._stack.clear()
            self.detail.clear()
        elif self._address is not None:
            title = self.detail.page.title if self.detail.page else ""
            self._stack.append(_Left(self._address, self.detail.position, title))
        self._show(address, None)

    def pop(self) -> bool:
        """Go back a page, and say whether there was one to go back to."""
        if not self._stack:
            return False
        self._show(*self._stack.pop()[:2])
        return True

    def _show(self, address: Address, position: tuple[int, int] | None) -> None:
        self._address = address
        show_page(self.detail, self.review, address, position, self.app.size.width - 2)

    def load(self, before: Review | None) -> None:
        if self._address is not None:
            self._show(self._address, self.detail.position)

    def on_page_view_shown(self) -> None:
        """Name the way here, as far as it fits, and last what a call would rule."""
        page, chosen = self.detail.page, self.chosen()
        crumbs = [re.split(" · |: ", left.title)[0] for left in self._stack] + [page.title if page else "…"]
        if page and chosen and not page.subjects:
            crumbs.append(one_line(self.review.names(chosen.subjects)))
        while len(crumbs) > 1 and cell_len(" › ".join(crumbs)) > self.size.width - 8:
            crumbs.pop(0)
        self.detail.border_title = Text(" › ".join(crumbs))
        self.host.show_hints()

    def chosen(self) -> Chosen | None:
        page, link = self.detail.page, self.detail.link
        if page and page.subjects:
            return Chosen(page.subjects)
        return Chosen([link.subject]) if link and link.subject else None

    def called(self) -> None:
        if self.detail.page and not self.detail.page.subjects:
            self.detail.action_move(1)

    def handlers(self) -> Handlers:
        handlers: Handlers = {Action.BESIDE_CONTROL: self._switch_control}
        if isinstance(self._address, ToSession):
            handlers[Action.OPEN_OUTSIDE] = handlers[Action.PICTURE] = self._open_screenshot
        return handlers

    def _switch_control(self) -> None:
        if isinstance(self._address, ToSession):
            self._show(self._address._replace(beside_control=not self._address.beside_control), None)
        else:
            self.host.say("= works on a session's timeline. Enter opens one from a finding or a verdict.")

    def _open_screenshot(self) -> None:
        if self.detail.link and isinstance(self.detail.link.opens, Screenshot):
            self.host.open(self.detail.link.opens)
        else:
            self.host.say("No step here has a screenshot.")

    def hints(self) -> list[Hint]:
        kind = chosen.subjects[0].kind if (chosen := self.chosen()) else ""
        calls = [*CALL_HINTS.get(kind, []), ("u", "undo")]
        if isinstance(self._address, ToSession):
            screenshot = [("O", "screenshot")] if self.detail.link else []
            beside = "alone" if self._address.beside_control else "beside the control"
            return [("esc", "back"), ("=", beside), *screenshot, *calls]
        hints = [("enter", "open"), ("esc", "back")] if self.detail.link else [("esc", "back")]
        outside = [("O", "open page"), ("y", "copy selector")] if kind in ("finding", "verdict") else []
        return [*hints, *calls, *outside]

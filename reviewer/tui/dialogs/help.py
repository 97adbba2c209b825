"""Help for the tab in view."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from reviewer.tui import symbols
from reviewer.tui.keys import MOVING, SECTIONS, in_order, keys_for
from reviewer.tui.pages.page import Page
from reviewer.tui.widgets.bar import Bar
from reviewer.tui.widgets.page_view import PageView

if TYPE_CHECKING:
    from reviewer.tui.main_screen import MainScreen

_FILTERS = {
    "chip click": "rows that have both words",
    "basis:page": "a column's value, or part of it; basis=page is exact",
    "call:none": "also any, stale, disputed, or a call",
    "-type:region": "the opposite; quotes hold spaces",
}
_MEANINGS = {
    "element": "a hit that names the broken element",
    "page": "a hit that names only its page",
    "miss": "the detector could have found it, and did not",
    "no_effect": "nobody struggled: the fixture's fault",
    "short": "the run failed or had too few sessions: the harness's fault",
    "not_scoreable": "the rules can't score it",
    "near_miss": "a finding that lands on a defect without passing",
    "false_positive": "a finding on no defect, that the control doesn't have",
    "baseline": "a finding that the control has too",
    "unchecked": "a finding with no control to compare with",
}


class HelpScreen(ModalScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS = in_order([("escape,q,question_mark", "app.pop_screen")])

    def __init__(self, host: "MainScreen") -> None:
        super().__init__(classes="-tall")
        self._host = host

    def compose(self) -> ComposeResult:
        self._view = PageView(full=True, quick=True, id="help", classes="")
        hints = Bar("form-hints")
        hints.set_hints([("j k", "scroll")], [("esc", "close")])
        dialog = Vertical(self._view, hints, classes="dialog")
        dialog.border_title = f"Help · {self._host.tab_name.title()}"
        yield dialog

    def on_mount(self) -> None:
        self.set_focus(self._view)
        self._view.show(self._host.review, self._write)

    def _write(self, page: Page) -> None:
        def listed(heading: str, entries: dict[str, str], width: int = 9) -> None:
            if entries:
                page.heading(heading)
            for shown, does in entries.items():
                page.say(does, lead=(shown.ljust(width), "bold cyan"))

        tab, blind = self._host.tab, page.review.blind
        page.say(_BLIND if blind else tab.ABOUT)
        usable = keys_for(tab.NAME, blind)
        for heading, keys in SECTIONS.items():
            listed(heading, {key.shown: key.does for key in keys if key in usable})
        listed("Move", MOVING)
        if any(key.action == "filter" for key in usable) and not blind:
            listed("Filters", _FILTERS, 14)
        if not blind:
            page.heading("Signs")
            for name, meaning in _MEANINGS.items():
                text, style = (symbols.VERDICTS | symbols.CLASSES)[name]
                page.say(meaning, lead=(text.ljust(14), style))
            page.say(
                "a caveat: a reason why the verdict may not bear weight", lead=("!".ljust(14), "bold yellow")
            )


_BLIND = (
    "Findings in a shuffled order, without their run, class or verdict, or anyone else's calls. Yours"
    " are marked as made blind."
)

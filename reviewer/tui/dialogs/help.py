"""Help for the tab in view."""

from collections.abc import Collection
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from reviewer.store.caveats import CAVEATS
from reviewer.tui import symbols
from reviewer.tui.keys import MOVING, Action, in_order
from reviewer.tui.pages.page import AnyPage
from reviewer.tui.state.any_review import AnyReview
from reviewer.tui.widgets.bar import Bar
from reviewer.tui.widgets.page_view import PageView

_FILTERS = {
    "chip click": "rows that have both words",
    "basis:page": "a column's value, or part of it; basis=page is exact",
    "call:none": "also any, stale, disputed, or a call",
    "-type:region": "the opposite; quotes hold spaces",
}
_MEANINGS = {
    "element": "a hit that names the broken element",
    "page": "a hit that names only its page",
    "elsewhere": "no hit, but an alarm that the controls don't raise, so the defect was noticed",
    "missed": "the detector could have found it, and did not",
    "no_effect": "missed, and no session even struggled",
    "not_exposed": "the detector never met the defect, so it is no miss",
    "short": "not a fair try: the run failed, had too few sessions, or never scanned the page",
    "not_scoreable": "the rules can't score it",
    "side_effect": "the finding by which a defect was noticed elsewhere",
    "near_miss": "a finding that lands on a defect without passing",
    "false_positive": "a finding on no defect, that the control doesn't have",
    "baseline": "a finding that the control has too",
    "unchecked": "a finding with no control to compare with",
    "possible": "a finding that the detector is not sure of: no hit, and no false positive",
}


class HelpScreen(ModalScreen[None]):
    """What a tab is for and its keys. Unless the reviewer is blind, also the filters, signs and caveats."""

    AUTO_FOCUS = ""
    BINDINGS = in_order([("escape,q,question_mark", "app.pop_screen")])

    def __init__(self, review: AnyReview, title: str, about: str, actions: Collection[Action]) -> None:
        super().__init__(classes="-tall")
        self._review, self._title, self._about, self._actions = review, title, about, actions

    def compose(self) -> ComposeResult:
        self._view = PageView(full=True, quick=True, id="help", classes="")
        hints = Bar("form-hints")
        hints.set_hints([("j k", "scroll")], [("esc", "close")])
        dialog = Vertical(self._view, hints, classes="dialog")
        dialog.border_title = f"Help · {self._title}"
        yield dialog

    def on_mount(self) -> None:
        self.set_focus(self._view)
        self._view.show(self._review, self._write)

    def _write(self, page: AnyPage) -> None:
        page.say(self._about)
        for section, actions in groupby(self._actions, lambda action: action.section):
            _listed(page, section, {action.key: action.does for action in actions})
        _listed(page, "Move", MOVING)
        if self._review.blind:
            return
        if Action.FILTER in self._actions:
            _listed(page, "Filters", _FILTERS, 14)
        page.heading("Signs")
        for name, meaning in _MEANINGS.items():
            text, style = (symbols.VERDICTS | symbols.CLASSES)[name]
            page.say(meaning, lead=(text.ljust(15), style))
        page.heading("Caveats", "! marks a verdict that has one, and so may not bear weight")
        for caveat, meaning in CAVEATS.items():
            page.say(meaning, lead=(caveat.ljust(22), "yellow"))


def _listed(page: AnyPage, heading: str, entries: dict[str, str], width: int = 9) -> None:
    page.heading(heading)
    for shown, does in entries.items():
        page.say(does, lead=(shown.ljust(width), "bold cyan"))

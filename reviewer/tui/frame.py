"""The frame around the tabs: the header, the status line, the hints, and where each key goes."""

import asyncio
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message
from textual.screen import Screen

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import printable
from reviewer.freeze.health import Health
from reviewer.store.filters import misspelling
from reviewer.tui.header import ROOMY, tab_line, title_line
from reviewer.tui.keys import TABS, Action, Handlers, TabName, in_order
from reviewer.tui.pages.links import Destination
from reviewer.tui.state.any_review import AnyReview, SomeReview
from reviewer.tui.state.view_state import ViewState
from reviewer.tui.state.watcher import News, Watcher
from reviewer.tui.tabs.tab import Tab
from reviewer.tui.theme import DARK, LIGHT
from reviewer.tui.widgets.bar import Bar
from reviewer.tui.widgets.status_line import StatusLine

# A key typed ahead waits this long for the rows that it was meant for.
_PATIENCE_SECONDS = 0.6


class Frame(Screen[None], Generic[SomeReview]):
    """The screen that is the Host of its tabs. There is one for the whole study and one for blind triage."""

    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (ROOMY, "-roomy"), (150, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (40, "-high")]
    BINDINGS = in_order(
        [
            *((action.key, f"press({action.name!r})") for action in Action),
            *((str(number), f"tab({name!r})") for number, name in enumerate(TABS, 1)),
            ("escape", "back"),
            ("tab", "next_pane(1)"),
            ("shift+tab", "next_pane(-1)"),
        ]
    )

    tab: Tab[SomeReview]
    tab_name: TabName

    @dataclass
    class Reopen(Message):
        """Blindness began or ended, so nothing on this screen may be used again."""

        blind: bool

    def __init__(self, review: SomeReview, state: ViewState, greeting: str) -> None:
        super().__init__()
        self.state = state
        self.watcher = Watcher(self, review, self.take_news, self._before_looking)
        self.status = StatusLine(self._filter_ended)
        self.status.say(greeting, "dim")
        # The rulings made since the app opened, which undo takes back without asking.
        self.made: set[str] = set()
        self._filter_advice = ""

    @property
    def review(self) -> SomeReview:
        return self.watcher.review

    @property
    def health(self) -> Health:
        return self.watcher.health

    @property
    def tab_names(self) -> Sequence[TabName]:
        """The tabs that can be switched to."""
        raise NotImplementedError

    def state_of_study(self) -> list[Text]:
        """Return what the top line says of the study, on its right."""
        raise NotImplementedError

    def handlers(self) -> Handlers:
        """Return what the screen does for the actions that the tab in view leaves to it."""
        return {
            Action.HELP: self._show_help,
            Action.THEME: self._switch_theme,
            Action.QUIT: self.app.action_quit,
        }

    def why_unanswered(self, action: Action) -> str:
        """Say why a key does nothing here."""
        raise NotImplementedError

    async def action_tab(self, name: TabName) -> None:
        """Show a tab, or say why not."""
        raise NotImplementedError

    def open(self, destination: Destination) -> None:
        raise NotImplementedError

    def usable_actions(self) -> list[Action]:
        """List the actions that have a use in the tab in view."""
        answered = self.handlers() | self.tab.handlers()
        return [one for one in Action if one in answered and (not one.tabs or self.tab.NAME in one.tabs)]

    def compose(self) -> ComposeResult:
        self._title_bar, self._tab_bar, self._hint_bar = map(Bar, ("title", "tabs", "hints"))
        self.body = Container(self.tab, id="body")
        yield from (self._title_bar, self._tab_bar, self.body, self.status, self._hint_bar)

    def on_mount(self) -> None:
        self.catch_up()
        self.tab.take_focus()
        self.call_after_refresh(self.watcher.start)

    def on_resize(self) -> None:
        self._show_header()

    def _show_header(self) -> None:
        self._title_bar.set_text(*title_line(self.review, self.state_of_study()))
        tabs = tab_line(self.tab_names, self.tab_name, self.health, self.watcher.backlog, self.app.size.width)
        self._tab_bar.set_text(*tabs)

    def show_hints(self) -> None:
        if not (columns := self.status.filter_columns):
            self._hint_bar.set_hints(self.tab.hints(), [("?", "help")])
        elif self._filter_advice:
            self._hint_bar.set_text(Text(self._filter_advice, "yellow"))
        else:
            hints = [(f"{name}:", "") for name in columns if not name.endswith("_id")]
            self._hint_bar.set_hints(hints, [("enter", "done")])

    def say(self, message: str, style: str = "") -> None:
        self.status.say(message, style)

    def new_job(self) -> Job:
        return Job(self.status.show_progress)

    async def show_dialog(self, dialog: Screen[None]) -> None:
        await self.app.push_screen(dialog)

    def catch_up(self) -> None:
        """Bring the tab in view, the header and the hints up to date."""
        self.tab.catch_up(self.watcher.version)
        self._show_header()
        self.show_hints()

    def take_news(self, news: News) -> None:
        """Show what the watcher found."""
        if news.reloaded and not self.status.said:
            self.say("The files changed, and are loaded again.")
        self.status.hide_progress()
        self.catch_up()

    def _before_looking(self) -> Job:
        self.remember()
        return self.new_job()

    def look_again(self) -> None:
        self.watcher.look()

    def recorded(self, review: AnyReview, ruling_id: str | None, what: str) -> None:
        if review is not self.review:
            self.review.refresh()
        if ruling_id:
            self.made.add(ruling_id)
        self.say(f"✓ {what}. u undoes it." if ruling_id else f"✓ {what}.", "green")
        self.tab.catch_up(self.watcher.version)
        self.watcher.count()
        if self.health.assertions:
            self.watcher.check()

    def remember(self) -> None:
        """Save where the screen is."""
        for tab in self.body.query_children(Tab):
            if tab.is_mounted:
                tab.remember()
        self.state.save()

    async def begin_filter(self, text: str, columns: Sequence[str], apply: Callable[[str], object]) -> None:
        def apply_and_advise(typed: str) -> None:
            apply(typed)
            self._filter_advice = misspelling(typed, columns)
            self.show_hints()

        self._filter_advice = misspelling(text, columns)
        await self.status.begin_filter(text, columns, apply_and_advise)

    def _filter_ended(self) -> None:
        self.say(self._filter_advice, "yellow")
        self.tab.take_focus()
        self.show_hints()

    async def settle(self) -> bool:
        """Give the tab a moment to find its rows, and say whether it has."""
        found = self.tab.finder.idle
        with suppress(TimeoutError):
            async with asyncio.timeout(0 if self.status.filter_columns else _PATIENCE_SECONDS):
                await found.wait()
        return found.is_set()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While a filter is typed, every printable key is text."""
        return not (self.status.filter_columns and action in ("press", "tab"))

    def action_next_pane(self, step: int) -> None:
        if self.status.filter_columns:
            self.status.end_filter()
        elif step > 0:
            self.focus_next()
        else:
            self.focus_previous()

    async def action_back(self) -> None:
        if self.status.filter_columns:
            self.status.end_filter()
        else:
            self.tab.back()
            self.show_hints()

    async def action_press(self, name: str) -> None:
        await self.answer(Action[name])

    async def answer(self, action: Action) -> None:
        """Do what an action means in the tab in view."""
        handler = self.tab.handlers().get(action) or self.handlers().get(action)
        try:
            if handler is None:
                self.say(self.why_unanswered(action))
            elif inspect.isawaitable(result := handler()):
                await result
        except ReviewerError as error:
            self.show_error(error)
        if self.is_attached:
            self.show_hints()

    def show_error(self, error: ReviewerError) -> None:
        """Show a refusal in the status line, or if that would cut it, in a note that goes by itself."""
        if len(str(error)) + 4 > self.size.width:
            self.notify(printable(str(error), 600), severity="error", markup=False, timeout=15)
        else:
            self.say(f"✗ {error}", "bold red")

    async def _show_help(self) -> None:
        from reviewer.tui.dialogs.help import HelpScreen

        title, actions = self.tab_name.title(), self.usable_actions()
        await self.show_dialog(HelpScreen(self.review, title, self.tab.ABOUT, actions))

    def copy(self, selector: str | None) -> None:
        """Put an element's selector, or the page that stands in for it, on the clipboard."""
        if selector:
            self.app.copy_to_clipboard(selector)
        self.say(f"Copied {selector}" if selector else "This names no element and no page.")

    def _switch_theme(self) -> None:
        self.app.theme = (LIGHT if self.app.current_theme.dark else DARK).name
        self.state.set("theme", self.app.theme)

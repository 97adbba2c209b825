"""The frame around the tabs: the header, the status line, the hints, and where each key goes."""

import asyncio
import inspect
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.message import Message
from textual.screen import Screen

from reviewer.changes.paths import has_follow_up
from reviewer.common.errors import ReviewerError
from reviewer.common.text import printable
from reviewer.tui.header import tab_line, title_line
from reviewer.tui.keys import KEYS, TABS
from reviewer.tui.pages.page import Queue, Source
from reviewer.tui.state.health import Health
from reviewer.tui.state.open_study import Review
from reviewer.tui.state.view_state import ViewState
from reviewer.tui.state.watcher import Watcher
from reviewer.tui.tabs.tab import Tab
from reviewer.tui.widgets.bar import Bar
from reviewer.tui.widgets.status_line import StatusLine

if TYPE_CHECKING:
    from reviewer.rulings.ruling import Ruling
    from reviewer.tui.commands import Commands
    from reviewer.tui.tabs.drill import DrillTab
    from reviewer.tui.tabs.triage import TriageTab

# A key typed ahead waits this long for the rows that it was meant for.
_PATIENCE_SECONDS = 0.6
_ROOMY = 110


def _palette_commands() -> type:
    from reviewer.tui.palette import PaletteCommands

    return PaletteCommands


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    COMMANDS = {_palette_commands}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_ROOMY, "-roomy"), (150, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (40, "-high")]
    BINDINGS = [
        *(Binding(key.keys, f"press('{action}')", priority=True) for action, key in KEYS.items()),
        *(Binding(str(number), f"tab('{name}')", priority=True) for number, name in enumerate(TABS, 1)),
        Binding("escape", "press('back')", priority=True),
        Binding("tab", "next_pane(1)", priority=True),
        Binding("shift+tab", "next_pane(-1)", priority=True),
    ]

    class Reopen(Message):
        """Blindness began or ended, so nothing on this screen may be used again."""

        def __init__(self, blind: bool) -> None:
            super().__init__()
            self.blind = blind

    def __init__(self, review: Review, state: ViewState, greeting: str, asked_blind: bool) -> None:
        super().__init__()
        self.asked_blind = asked_blind
        self.review = review
        self.state = state
        self.watcher = Watcher(self)
        self.status = StatusLine(self._filter_ended)
        self.status.say(greeting, "dim")
        self._tabs: dict[str, Tab] = {}
        self._commands: Commands | None = None
        self._health_version = 0
        wanted = state.get("tab", "overview")
        self.tab_name = wanted if wanted in self.tab_names else self.tab_names[0]
        self.tab = self._new_tab(self.tab_name)

    @property
    def tab_names(self) -> Sequence[str]:
        if self.review.blind:
            return ["triage"]
        return TABS if has_follow_up(self.review.folder) else TABS[:-1]

    @property
    def health(self) -> Health:
        return self.watcher.health

    @property
    def record_version(self) -> object:
        record = self.review.loaded_record
        return record and record.version, self._health_version, self.watcher.follow_up

    @property
    def content_width(self) -> int:
        return self.size.width - 2

    @property
    def commands(self) -> "Commands":
        if self._commands is None:
            from reviewer.tui.commands import Commands

            self._commands = Commands(self)
        return self._commands

    def _new_tab(self, name: str) -> Tab:
        self._tabs[name] = getattr(import_module(f"reviewer.tui.tabs.{name}"), f"{name.title()}Tab")(self)
        return self._tabs[name]

    def compose(self) -> ComposeResult:
        self._title_bar, self._tab_bar, self._hint_bar = map(Bar, ("title", "tabs", "hints"))
        self._body = Container(self.tab, id="body")
        yield from (self._title_bar, self._tab_bar, self._body, self.status, self._hint_bar)

    def on_mount(self) -> None:
        self.tab.catch_up()
        self.tab.take_focus()
        self.show_header()
        self.show_hints()
        self.call_after_refresh(self.watcher.start)

    def on_resize(self) -> None:
        self.show_header()

    def show_header(self) -> None:
        health, backlog, width = self.health, self.watcher.backlog, self.app.size.width
        self._title_bar.set_text(*title_line(self.review, health, backlog, width >= _ROOMY))
        self._tab_bar.set_text(*tab_line(self.tab_names, self.tab_name, health, backlog, width))

    def show_hints(self) -> None:
        if columns := self.status.filter_columns:
            hints = [(f"{name}:", "") for name in columns if not name.endswith("_id")]
            self._hint_bar.set_hints(hints, [("enter", "done")])
        else:
            self._hint_bar.set_hints(self.tab.hints(), [("?", "help")])

    def say(self, message: str, style: str = "") -> None:
        self.status.say(message, style)

    def catch_up(self) -> None:
        self.tab.catch_up()
        self.show_header()

    def health_changed(self) -> None:
        self._health_version += 1
        self.catch_up()
        self.show_hints()

    def record_loaded(self) -> None:
        self.catch_up()
        if self.review.blind or any(ruling.is_blind for ruling in self.review.record.standing.by_id.values()):
            self.commands.keep_blind()

    def reopen(self, blind: bool) -> None:
        self.state.set(f"blind.{self.review.named_author}", blind or None)
        self.post_message(self.Reopen(blind))

    def retire(self) -> None:
        self.remember()
        self.watcher.stop()

    def recorded(self, review: Review, ruling: "Ruling", what: str) -> None:
        """A ruling is on disk. `review` is the state of the study that it was made on."""
        if review is not self.review:
            self.review.record.refresh()
        self.commands.made.add(ruling.id)
        if ruling.is_blind:
            self.state.set(f"blind.{review.named_author}", True)
        self.say(f"✓ {what}." + ("" if ruling.kind == "withdrawal" else " u undoes it."), "green")
        self.tab.catch_up()
        self.watcher.count()

    def remember(self) -> None:
        if not self.review.blind:
            self.state.set("tab", self.tab_name)
        for tab in self._tabs.values():
            if tab.is_mounted:
                tab.remember()

    async def _switch_to(self, name: str) -> Tab:
        self.status.end_filter()
        if name not in self._tabs:
            await self._body.mount(self._new_tab(name))
        self.tab = self._tabs[name]
        for tab in self._tabs.values():
            tab.display = tab is self.tab
        self.tab.take_focus()
        self.catch_up()
        self.show_hints()
        return self.tab

    async def show_tab(self, name: str) -> Tab:
        self.tab_name = name
        return await self._switch_to(name)

    async def action_tab(self, name: str) -> None:
        if name in self.tab_names:
            self.say("")
            await self.show_tab(name)
        elif self.review.blind:
            self.say("That tab is closed while you are blind. U unblinds you, on the record.")
        else:
            self.say("This study has no ledger and nothing to audit. `reviewer change` starts a ledger.")

    def open(self, target: Source | Queue) -> None:
        """Follow a link, before the next key is handled."""
        self.app.call_next(self.open_queue if isinstance(target, Queue) else self.open_page, target)

    async def open_page(self, source: Source) -> None:
        from_top = self.tab.NAME != "drill"
        cast("DrillTab", await self._switch_to("drill")).push(source, from_top)

    async def open_queue(self, queue: Queue) -> None:
        cast("TriageTab", await self.show_tab("triage")).show(queue)
        self.show_hints()

    def _filter_ended(self) -> None:
        self.tab.take_focus()
        self.show_hints()

    async def settle(self) -> bool:
        """Give the tab a moment to find its rows, and say whether it has."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0 if self.status.filter_columns else _PATIENCE_SECONDS):
                for work in self.tab.row_finders():
                    await work.idle.wait()
        return all(work.idle.is_set() for work in self.tab.row_finders())

    def action_next_pane(self, step: int) -> None:
        if self.status.filter_columns:
            self.status.end_filter()
        elif step > 0:
            self.focus_next()
        else:
            self.focus_previous()

    async def action_press(self, action: str) -> None:
        if action == "back" and self.status.filter_columns:
            self.status.end_filter()
            return
        if self.review.blind and action in KEYS and not KEYS[action].blind:
            self.say("That is off while you are blind. U unblinds you, on the record.")
            return
        handler = getattr(self.tab, f"press_{action}", None) or getattr(
            self.commands, f"press_{action}", None
        )
        try:
            if handler is None:
                tabs = " or ".join(name.title() for name in KEYS[action].tabs)
                self.say(f"{KEYS[action].shown} works in {tabs}: {KEYS[action].does.lower()}.")
            elif inspect.isawaitable(result := handler()):
                await result
        except ReviewerError as error:
            self.say(f"✗ {error}", "bold red")
            self.notify(printable(str(error), 600), severity="error", markup=False, timeout=10)
        if self.is_attached:
            self.show_hints()

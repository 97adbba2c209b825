"""The app: opens the study, and sees that keys take effect in the order they were pressed."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.screen import Screen

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.tui.frame import Frame
from reviewer.tui.keys import in_order
from reviewer.tui.main_screen import MainScreen
from reviewer.tui.state.open_study import Review
from reviewer.tui.state.opening import Opened, Opening
from reviewer.tui.state.view_state import ViewState
from reviewer.tui.theme import DARK, LIGHT, terminal_colours
from reviewer.tui.widgets.bar import Bar, progress_track

_STILL_BLIND = "You have made blind calls, so you stay blind until you unblind (U)."
# A study that opens within this goes straight to its first screen.
_WARM_SECONDS = 0.25


class LoadingScreen(Screen[None]):
    """The progress of a first build."""

    BINDINGS = in_order([("q,escape,ctrl+c", "app.quit")])

    def compose(self) -> ComposeResult:
        self._label, self._track, hints = Bar("step"), Bar("track"), Bar("stop")
        hints.set_hints([("q", "stop; nothing is lost")])
        yield from (self._label, self._track, hints)

    def show(self, label: str, fraction: float) -> None:
        self._label.set_text(Text(one_line(label)), Text(f"{fraction:.0%}", "dim"))
        self._track.set_text(progress_track(fraction, 48))


def _palette_commands() -> type:
    from reviewer.tui.palette import PaletteCommands

    return PaletteCommands


class ReviewerApp(App[ReviewerError]):
    """Shows a study. If that can't be opened, it exits with the error."""

    TITLE = "reviewer"
    CSS_PATH = "styles.tcss"
    COMMANDS = {_palette_commands}

    def __init__(
        self,
        opening: Opening,
        author: str | None = None,
        blind: bool = False,
        greeting: str = "",
        target: str | None = None,
    ) -> None:
        super().__init__()
        self._opening, self._author, self._blind, self._greeting = opening, author, blind, greeting
        self._target = target
        self.main: Frame[Any] | None = None
        self.has_crashed = False
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        # Set quietly: each change that Textual notices makes it parse every style again.
        self.set_reactive(App.ansi_theme_dark, terminal_colours(DARK))
        self.set_reactive(App.ansi_theme_light, terminal_colours(LIGHT))
        self.set_reactive(App.theme, DARK.name)
        self.stylesheet.set_variables(self.get_css_variables())
        self._refresh_truecolor_filter(self.ansi_theme)

    def get_default_screen(self) -> Screen[None]:
        with suppress(ReviewerError, TimeoutError):
            self._opening.opened.result(_WARM_SECONDS)
            return self._main_screen()
        return LoadingScreen()

    def _main_screen(self) -> Frame[Any]:
        opened = self._opening.opened.result()
        state = ViewState(opened.workspace.folder)
        self.theme = LIGHT.name if state.get("theme", "") == LIGHT.name else DARK.name
        if self._blind:
            return self._new_screen(opened, state, self._greeting, blind=True)
        if opened.blinded_authors and Review(opened.workspace, self._author, opened.look).must_be_blind():
            return self._new_screen(opened, state, _STILL_BLIND, blind=True)
        return self._new_screen(opened, state, self._greeting, blind=False)

    def _new_screen(self, opened: Opened, state: ViewState, greeting: str, blind: bool) -> Frame[Any]:
        if blind:
            from reviewer.tui.blind_screen import BlindScreen
            from reviewer.tui.state.blind_review import BlindReview

            self.main = BlindScreen(BlindReview(opened.workspace, self._author), state, greeting, self._blind)
        else:
            review = Review(opened.workspace, self._author, opened.look)
            self.main = MainScreen(review, state, greeting, self._target)
        return self.main

    def on_mount(self) -> None:
        if self.main is None:
            self.run_worker(self._wait_for_study)  # type: ignore[arg-type]

    async def _wait_for_study(self) -> None:
        loading = self.screen
        assert isinstance(loading, LoadingScreen)
        while not self._opening.opened.done():
            loading.show(*self._opening.progress)
            await asyncio.sleep(0.05)
        try:
            await self.push_screen(self._main_screen())
        except ReviewerError as error:
            self.exit(error)

    async def on_frame_reopen(self, event: Frame.Reopen) -> None:
        old = self.main
        if old is None or old.review.blind == event.blind:
            return
        old.remember()
        old.watcher.stop()
        self._blind = False
        said = _STILL_BLIND if event.blind else "You are not blind now."
        await self.push_screen(self._new_screen(self._opening.opened.result(), old.state, said, event.blind))

    async def on_main_screen_open_study(self, event: MainScreen.OpenStudy) -> None:
        assert self.main
        self.main.remember()
        self.main.watcher.stop()
        self._opening, self._greeting, self._target, self._blind = event.opening, "", None, False
        await self.push_screen(self._main_screen())

    def panic(self, *renderables: RenderableType) -> None:
        # Textual itself would end with status 0 when its input thread breaks.
        self.has_crashed = True
        super().panic(*renderables)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        # Textual's palette crashes if it is paged before its list has been laid out.
        is_paging = isinstance(event, events.Key) and event.key in ("pageup", "pagedown")
        if is_paging and any(not listed.size.height for listed in self.screen.query("CommandList")):
            return
        if main := self.main:
            main.watcher.last_key = time.monotonic()
            is_leaving = isinstance(event, events.Key) and event.key in ("q", "escape", "ctrl+q")
            if self.screen is main and not is_leaving:
                await main.settle()
            if self.screen is main:
                # A message is about the key before, and would mislead if it stayed.
                main.say("")
                self.clear_notifications()
        focused = self.focused
        await super().on_event(event)
        # Typed text reaches its box by a queue of its own, and the next key's action must not overtake it.
        if focused and (event.is_forwarded or isinstance(event, events.Paste)):
            handled = asyncio.Event()
            if focused.call_later(handled.set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(handled.wait(), 1)

    def on_unmount(self) -> None:
        self._opening.job.cancel()
        if self.main:
            self.main.state.save()

    async def action_quit(self) -> None:
        if self.main:
            self.main.remember()
        self.exit()

    def action_command_palette(self) -> None:
        if self.screen is self.main:
            super().action_command_palette()

"""The app: opens the study, and sees that keys take effect in the order they were pressed."""

import asyncio
import time
from contextlib import suppress

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.screen import Screen

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.tui.keys import in_order
from reviewer.tui.main_screen import MainScreen
from reviewer.tui.state.open_study import Review
from reviewer.tui.state.opening import Opening
from reviewer.tui.state.view_state import ViewState
from reviewer.tui.theme import DARK, LIGHT, terminal_colours
from reviewer.tui.widgets.bar import Bar, progress_track

# A study that opens within this goes straight to its first screen.
_WARM_SECONDS = 0.25


class LoadingScreen(Screen[None]):
    BINDINGS = in_order([("q,escape,ctrl+c", "app.quit")])

    def compose(self) -> ComposeResult:
        self._label, self._track, hints = Bar("step"), Bar("track"), Bar("stop")
        hints.set_hints([("q", "stop; nothing is lost")])
        yield from (self._label, self._track, hints)

    def show(self, label: str, fraction: float) -> None:
        self._label.set_text(Text(one_line(label)), Text(f"{fraction:.0%}", "dim"))
        self._track.set_text(progress_track(fraction, 48))


class ReviewerApp(App[ReviewerError]):
    """It exits with the error if the study can't be opened."""

    TITLE = "reviewer"
    CSS_PATH = "styles.tcss"
    COMMANDS = set()

    def __init__(
        self, opening: Opening, author: str | None = None, blind: bool = False, greeting: str = ""
    ) -> None:
        super().__init__()
        self._opening, self._author, self._blind, self._greeting = opening, author, blind, greeting
        self.main: MainScreen | None = None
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
        if self._opening.done.wait(_WARM_SECONDS):
            with suppress(ReviewerError):
                return self._main_screen()
        return LoadingScreen()

    def _main_screen(self) -> MainScreen:
        workspace, look = self._opening.result()
        state = ViewState(workspace.folder)
        # Known before the rulings are read, so that a blind reviewer isn't shown a frame of the Overview.
        blind = self._blind or state.get(f"blind.{self._author}", False)
        self.theme = LIGHT.name if state.get("theme", "") == LIGHT.name else DARK.name
        self.main = MainScreen(
            Review(workspace, look, self._author, blind), state, self._greeting, self._blind
        )
        return self.main

    def on_mount(self) -> None:
        if self.main is None:
            self.run_worker(self._wait_for_study)  # type: ignore[arg-type]

    async def _wait_for_study(self) -> None:
        loading = self.screen
        assert isinstance(loading, LoadingScreen)
        while not self._opening.done.is_set():
            loading.show(*self._opening.progress)
            await asyncio.sleep(0.05)
        try:
            await self.push_screen(self._main_screen())
        except ReviewerError as error:
            self.exit(error)

    async def on_main_screen_reopen(self, event: MainScreen.Reopen) -> None:
        assert self.main
        old = self.main
        old.retire()
        review = Review(old.review.workspace, old.review.first_look, self._author, event.blind)
        said = (
            "You have made blind calls, so you stay blind until you unblind (U)."
            if event.blind
            else "You are not blind now."
        )
        self.main = MainScreen(review, old.state, said, False)
        await self.push_screen(self.main)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        if main := self.main:
            main.watcher.last_key = time.monotonic()
            if self.screen is main and getattr(event, "key", "") not in ("q", "escape", "ctrl+q"):
                await main.settle()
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

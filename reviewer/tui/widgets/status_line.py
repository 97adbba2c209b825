"""The line above the hints: the last message, the progress of long work, or the filter being typed."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.text import Text
from textual.containers import Horizontal

from reviewer.common.text import one_line
from reviewer.tui.widgets.bar import Bar, progress_track

if TYPE_CHECKING:
    from reviewer.tui.widgets.filter_box import FilterBox


class StatusLine(Horizontal):
    def __init__(self, on_filter_done: Callable[[], object]) -> None:
        self._bar = Bar("status")
        super().__init__(self._bar)
        self._on_filter_done = on_filter_done
        self.said = Text()
        self._filter_box: FilterBox | None = None
        # While a filter is being typed, the columns that it knows.
        self.filter_columns: Sequence[str] = ()

    def say(self, message: str, style: str = "") -> None:
        self.said = Text(one_line(message, 400), style)
        self._show()

    def show_progress(self, label: str, fraction: float) -> None:
        """Show the progress of long work. It may be called from any thread."""
        self.call_later(self._show, Text.assemble(progress_track(fraction, 20), f" {one_line(label)}"))

    def hide_progress(self) -> None:
        self.call_later(self._show)

    def _show(self, progress: Text | None = None) -> None:
        if not self.filter_columns:
            self._bar.set_text(progress or self.said)

    async def begin_filter(self, text: str, columns: Sequence[str], apply: Callable[[str], object]) -> None:
        if self._filter_box is None:
            from reviewer.tui.widgets.filter_box import FilterBox

            self._filter_box = FilterBox(self.end_filter)
            await self.mount(self._filter_box)
        self.say("")
        self._bar.set_text(Text("/", "bold yellow"))
        self.filter_columns = columns
        self._filter_box.begin(text, columns, apply)
        self.add_class("-filtering")
        self.screen.set_focus(self._filter_box)

    def end_filter(self) -> None:
        if self._filter_box and self.filter_columns:
            self.filter_columns = ()
            self._filter_box.apply()
            self.remove_class("-filtering")
            self._bar.set_text(self.said)
            self._on_filter_done()

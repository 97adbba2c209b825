"""The line in which a filter is typed."""

from collections.abc import Callable, Sequence

from textual import events
from textual.binding import Binding
from textual.suggester import Suggester
from textual.widgets import Input

from reviewer.common.text import one_line
from reviewer.tui.keys import in_order


class _ColumnSuggester(Suggester):
    def __init__(self, columns: Sequence[str]) -> None:
        super().__init__(case_sensitive=True)
        self._columns = columns

    async def get_suggestion(self, value: str) -> str | None:
        word = value.rpartition(" ")[2].lstrip("-")
        names = (name for name in self._columns if len(word) > 1 and name.startswith(word))
        return next((f"{value}{name[len(word) :]}:" for name in names), None)


class FilterBox(Input):
    BINDINGS = in_order([*Input.BINDINGS, Binding("down,up", "submit")])

    def __init__(self, on_done: Callable[[], object]) -> None:
        super().__init__(compact=True, select_on_focus=False, placeholder="words, or column:value")
        self.cursor_blink = False
        self._done = on_done
        self._apply: Callable[[str], object] = lambda text: None
        self._applied = ""

    def begin(self, text: str, columns: Sequence[str], apply: Callable[[str], object]) -> None:
        self._apply, self._applied = apply, text.strip()
        self.suggester = _ColumnSuggester(columns)
        self.value = f"{one_line(text, 2000).strip()} ".lstrip()
        self.cursor_position = len(self.value)

    def apply(self) -> None:
        if self.value.strip() != self._applied:
            self._applied = self.value.strip()
            self._apply(self._applied)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.apply()

    def _on_paste(self, event: events.Paste) -> None:
        # The parent's handler then inserts this text.
        event.text = one_line(" ".join(event.text.split()), 2000)

    async def action_submit(self) -> None:
        self._done()

    def on_blur(self) -> None:
        if not self.has_focus and self.screen.focused is not self:
            self._done()

"""Things to type in or choose from, whose keys take effect in the order they were pressed."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import TextArea

from reviewer.common.text import printable
from reviewer.tui.keys import in_order
from reviewer.tui.symbols import words


class TextBox(TextArea):
    """A box for text of one line or several."""

    BINDINGS = in_order([*TextArea.BINDINGS, Binding("ctrl+j,shift+enter,alt+enter", "break_line")])

    def __init__(self, text: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(id=id, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False
        self.placeholder = Content(placeholder)
        self.value = text

    @property
    def value(self) -> str:
        return self.text

    @value.setter
    def value(self, text: str) -> None:
        self.load_text(printable(text))
        self.move_cursor(self.document.end)

    def action_break_line(self) -> None:
        self.insert("\n")

    async def _on_paste(self, event: events.Paste) -> None:
        # Terminals paste line breaks as carriage returns. The parent's handler then inserts this text.
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))


class Choice(Widget, can_focus=True):
    """One of a few words: ← → or space step through them, and a first letter picks one."""

    BINDINGS = in_order([("right,space", "step(1)"), ("left", "step(-1)")])

    class Changed(Message):
        pass

    def __init__(self, options: Sequence[str], value: str, id: str) -> None:
        super().__init__(id=id)
        self.options = options
        self.value = value if value in options else options[0]

    def _pick(self, value: str) -> None:
        self.value = value
        self.refresh()
        self.post_message(self.Changed())

    def action_step(self, step: int) -> None:
        self._pick(self.options[(self.options.index(self.value) + step) % len(self.options)])

    def on_key(self, event: events.Key) -> None:
        after = self.options.index(self.value) + 1
        for option in (*self.options[after:], *self.options[:after]):
            if event.is_printable and option.lower().startswith(str(event.character)):
                self._pick(option)
                return

    def on_click(self, event: events.Click) -> None:
        if option := event.style.meta.get("option"):
            self._pick(option)

    def render(self) -> Text:
        line = Text(no_wrap=True)
        for option in self.options:
            part = (
                Text(f"[{words(option)}]", "bold cyan")
                if option == self.value
                else Text(f" {words(option)} ", "dim")
            )
            part.apply_meta({"option": option})
            line.append_text(part)
        return line

"""One line of text with a left and a right part, whose parts can be clicked."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

Hint = tuple[str, str]


def clickable(text: Text, key: str) -> Text:
    """Make a click on the text press the key."""
    text.stylize(Style(meta={"key": key}))
    return text


def progress_track(fraction: float, width: int) -> Text:
    """Draw a progress bar."""
    done = round(width * fraction)
    return Text.assemble(("━" * done, "cyan"), ("─" * (width - done), "dim"))


class Bar(Widget):
    """A line in two parts. Where there isn't room for both, the left one is cut."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._parts: Callable[[int], tuple[Text, Text]] = lambda width: (Text(), Text())
        self._shown: object = None
        self._second_line = Text()

    def set_text(self, left: Text, right: Text | None = None) -> None:
        """Show text on the left, and perhaps on the right."""
        self._update((left, right), lambda width: (left, right or Text()))

    def set_hints(self, hints: Sequence[Hint], last: Sequence[Hint] = ()) -> None:
        """Show as many whole hints as fit, and always the `last`."""

        def parts(width: int) -> tuple[Text, Text]:
            left, right = Text(), Text("  ").join(map(_hint, last))
            for hint in map(_hint, hints):
                if left.cell_len + hint.cell_len <= _room_beside(right, width):
                    left = Text.assemble(left, hint, "  ")
            left.rstrip()
            return left, right

        self._update((list(hints), list(last)), parts)

    def set_legend(self, marks: Sequence[tuple[str, str]]) -> None:
        """Explain signs, on a second line too if one is too short for them."""
        entries = [
            Text.assemble((words[0], style.replace("dim", "")), (words[1:], "dim")) for words, style in marks
        ]
        fitting = sum(end <= self.app.size.width for end in accumulate(each.cell_len + 2 for each in entries))
        self._second_line = Text("  ").join(entries[fitting:])
        self.styles.height = 2 if self._second_line else 1
        self.set_text(Text("  ").join(entries[:fitting]))
        self.refresh()

    def _update(self, shown: object, parts: Callable[[int], tuple[Text, Text]]) -> None:
        if shown != self._shown:
            self._shown, self._parts = shown, parts
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        left, right = (self._second_line, Text()) if y else self._parts(width)
        left = left.copy()
        left.truncate(max(1, _room_beside(right, width)), overflow="ellipsis")
        line = Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)
        return Strip(line.render(self.app.console)).apply_style(self.rich_style).adjust_cell_length(width)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)


def _room_beside(right: Text, width: int) -> int:
    return width - right.cell_len - 2 if right else width


def _hint(hint: Hint) -> Text:
    key, label = hint
    text = Text.assemble((key, "bold cyan"), f" {label}".rstrip())
    return clickable(text, {"esc": "escape"}.get(key, key)) if label and " " not in key else text

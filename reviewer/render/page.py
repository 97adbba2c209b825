"""The page kit: paragraphs, headings, labelled facts and tables, as lines that fit a width."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from reviewer.common.text import one_line, printable
from reviewer.render.cutting import cut

# Plain text, text with its style, or styled text.
Part = str | tuple[str, str] | Text
# Longer lines of prose are hard to read.
LONGEST_LINE = 110
_NARROWEST_PAGE = 20
_NARROWEST_PARAGRAPH = 8
_LONGEST_LABEL = 20
_CONSOLE = Console(width=1000, color_system=None)


class TextPage:
    """Collects the `lines` of a page from top to bottom.

    Paragraphs wrap at `width`, or at `longest_line` if that is less. A user's own words are cut off
    after `longest_prose` characters.
    """

    heading_style = "bold"

    def __init__(self, width: int, longest_line: int = LONGEST_LINE, longest_prose: int = 4000) -> None:
        self.width = max(width, _NARROWEST_PAGE)
        self.lines: list[Text] = []
        self._longest_line = longest_line
        self._longest_prose = longest_prose

    def say(self, *parts: Part, lead: Part = "") -> None:
        """Add a paragraph, indented to clear its `lead`. Users' text in it must already be printable."""
        first = Text.assemble(lead)
        room = max(min(self.width, self._longest_line) - first.cell_len, _NARROWEST_PARAGRAPH)
        for line in wrapped(Text.assemble(*parts), room):
            self.lines.append(Text.assemble(first, line))
            first = Text(" " * first.cell_len)

    def prose(self, text: str, style: str = "", lead: Part = "") -> None:
        """Add a paragraph that may hold a user's own words, of any length."""
        self.say((printable(text, self._longest_prose), style), lead=lead)

    def gap(self) -> None:
        """Add an empty line, unless the page is empty or already ends with one."""
        if self.lines and self.lines[-1].plain:
            self.lines.append(Text())

    def heading(self, text: str, note: str = "") -> None:
        """Start a section."""
        self.gap()
        self.say((one_line(text), self.heading_style), (f"  {note}" if note else "", "dim"))

    def facts(self, facts: Iterable[tuple[str, object]], indent: int = 0) -> None:
        """Add labelled values, leaving out the empty ones. `indent` lines up several sets of facts."""
        shown = [
            (one_line(label, _LONGEST_LABEL), value) for label, value in facts if value not in (None, "", [])
        ]
        indent = max([indent, *(cell_len(label) + 2 for label, _ in shown)])
        for label, value in shown:
            lead = (set_cell_size(label, indent), "dim")
            if isinstance(value, Text):
                self.say(value, lead=lead)
            else:
                self.prose(str(value), lead=lead)

    def block(self, lines: Sequence[Text]) -> None:
        """Add lines that are already laid out, such as a table or a plot, after a gap."""
        if lines:
            self.gap()
            self.lines += lines


def wrapped(text: Text, width: int) -> list[Text]:
    """Break text into lines of at most `width` cells."""
    if text.cell_len <= width and "\n" not in text.plain:
        return [text]
    lines = list(text.wrap(_CONSOLE, width, overflow="fold"))
    for line in lines:
        line.rstrip()
    return lines


def paragraph(text: str | Text | None, width: int, style: str = "dim") -> list[Text]:
    """Lay out one paragraph. No text gives no lines."""
    if not text:
        return []
    whole = Text(printable(text), style) if isinstance(text, str) else text
    return wrapped(whole, min(width, LONGEST_LINE))


def legend(entries: Iterable[tuple[Text, str]], width: int) -> list[Text]:
    """Lay out marks with their meanings, as many to a line as fit."""
    lines: list[Text] = []
    for mark, meaning in entries:
        entry = Text.assemble(mark, (f" {meaning}", "dim"))
        if lines and lines[-1].cell_len + 3 + entry.cell_len <= width:
            lines[-1].append("   ").append(entry)
        else:
            lines.append(cut(entry, width))
    return lines


def spaced(*blocks: list[Text]) -> list[Text]:
    """Join the blocks that have lines, with an empty line between them."""
    lines: list[Text] = []
    for block in blocks:
        if lines and block:
            lines.append(Text())
        lines += block
    return lines

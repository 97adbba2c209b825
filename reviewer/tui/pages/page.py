"""A page: lines of text, some parts of which open something else."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from reviewer.common.job import Job
from reviewer.common.text import one_line, printable
from reviewer.rulings.subjects import Subject
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import Mark, as_mark, fitted

Source = Callable[["Page"], None]
Part = str | Mark | Text
_CONSOLE = Console(width=1000, color_system=None)
_PREVIEW_CHARACTERS = 1_500
_FULL_CHARACTERS = 20_000


class Queue(NamedTuple):
    """A view of the Triage tab."""

    kind: str = "finding"
    filter: str = ""
    grouped: bool = False


class Link(NamedTuple):
    opens: Source | Queue
    subject: Subject | None
    line: int


class Overturning(NamedTuple):
    """A miss that one key can overturn, and the reason that it would give."""

    verdict: Subject
    why: str


class Page:
    """`full` pages have the whole screen; the others are previews beside a list."""

    def __init__(self, review: Review, width: int, full: bool, job: Job) -> None:
        self.review = review
        self.store = review.store
        self.width = max(width, 20)
        self.full = full
        self.job = job
        self.title = ""
        self.subject: Subject | None = None
        self.overturning: Overturning | None = None
        self.lines: list[Text] = []
        self.links: list[Link] = []
        self.first_link = 0

    def link(self, opens: Source | Queue, *parts: Part, subject: Subject | None = None) -> Text:
        """Text that opens something, to be put in the next line."""
        text = Text.assemble(*parts)
        text.stylize(Style(meta={"link": len(self.links)}))
        self.links.append(Link(opens, subject, len(self.lines)))
        return text

    def start_on_next_link(self) -> None:
        self.first_link = len(self.links)

    def say(self, *parts: Part, lead: Part = "") -> None:
        """A paragraph, wrapped, and indented to clear its `lead`."""
        first, text = Text.assemble(lead), Text.assemble(*parts)
        room = self.width - first.cell_len
        fits = text.cell_len <= room and "\n" not in text.plain
        for number, line in enumerate([text] if fits else text.wrap(_CONSOLE, max(room, 8))):
            self.lines.append(Text.assemble(" " * first.cell_len if number else first, line))

    def prose(self, text: str, style: str = "", lead: Part = "") -> None:
        """A user's own words, of any length."""
        self.say((printable(text, _FULL_CHARACTERS if self.full else _PREVIEW_CHARACTERS), style), lead=lead)

    def gap(self) -> None:
        if self.lines and self.lines[-1].plain:
            self.lines.append(Text())

    def heading(self, text: str, note: str = "") -> None:
        self.gap()
        self.say((one_line(text), "bold blue"), (f"  {note}" if note else "", "dim"))

    def facts(self, facts: Iterable[tuple[str, object]]) -> None:
        """Labelled values, leaving out the empty ones."""
        shown = [(one_line(label, 20), value) for label, value in facts if value not in (None, "", [])]
        width = max((cell_len(label) for label, _ in shown), default=0) + 2
        for label, value in shown:
            lead = (fitted(label, width), "dim")
            if isinstance(value, Text):
                self.say(value, lead=lead)
            else:
                self.prose(str(value), lead=lead)

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[object]],
        opens: Sequence[tuple[Source | Queue, Subject | None]] = (),
        start_on: int | None = None,
    ) -> None:
        """Cells are values or marks. Empty columns are left out, and the widest are cut to fit."""
        cells = [[as_mark(cell) for cell in row] for row in rows]
        widths = {
            column: max(cell_len(title), widest)
            for column, title in enumerate(header)
            if (widest := max((cell_len(row[column][0]) for row in cells), default=0))
        }
        while (
            widths and sum(widths.values()) + 2 * (len(widths) - 1) > self.width and max(widths.values()) > 4
        ):
            widths[max(widths, key=widths.__getitem__)] -= 1

        def laid_out(row: Sequence[Mark]) -> Text:
            return Text("  ").join(
                Text.assemble((fitted(row[c][0], size), row[c][1])) for c, size in widths.items()
            )

        if widths and any(header):
            self.lines.append(laid_out([(title, "dim") for title in header]))
        for number, row in enumerate(cells):
            if number == start_on:
                self.start_on_next_link()
            line = laid_out(row)
            self.lines.append(self.link(opens[number][0], line, subject=opens[number][1]) if opens else line)

    def diff(self, text: str) -> None:
        for line in printable(text, 200_000).split("\n"):
            self.say((line, {"+": "green", "-": "red", "@": "cyan"}.get(line[:1], "")))

"""A page: lines of text, some parts of which open something else."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from rich.style import Style
from rich.text import Text

from reviewer.common.job import Job
from reviewer.common.text import printable
from reviewer.render.page import Part, TextPage
from reviewer.render.table import TableColumn, TableRow, table
from reviewer.rulings.subjects import Subject
from reviewer.tui.pages.links import Destination, Screenshot
from reviewer.tui.state.any_review import AnyReview
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import as_mark

SomeReview_co = TypeVar("SomeReview_co", bound=AnyReview, covariant=True)
# A longer table would make its page slow to write.
MOST_ROWS = 500
_PREVIEW_CHARACTERS = 1_500
_FULL_CHARACTERS = 20_000
_LOW_PANE = 16
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class Link(NamedTuple):
    """What a part of a page opens, and what a call made on it rules."""

    opens: Destination
    subject: Subject | None
    line: int


class Page(TextPage, Generic[SomeReview_co]):
    """A page about a study. A `full` one has the whole screen; the others are previews beside a list."""

    heading_style = "bold blue"

    def __init__(self, review: SomeReview_co, width: int, height: int, full: bool, job: Job) -> None:
        super().__init__(width, width, _FULL_CHARACTERS if full else _PREVIEW_CHARACTERS)
        self.review = review
        self.store = review.store
        self.height = height
        self.full = full
        # In a low pane, only what matters most is written.
        self.is_low = not full and height < _LOW_PANE
        self.job = job
        self.title = ""
        # What the title names, which a call made on the page rules.
        self.subjects: Sequence[Subject] = ()
        self.picture: Screenshot | None = None
        # A miss that one key can overturn, and the reason that it would give.
        self.overturning: tuple[Subject, str] | None = None
        self.links: list[Link] = []
        self.first_link = 0
        # The line that must be in view when the page opens, if not that of the first link.
        self.first_line: int | None = None

    def link(self, opens: Destination, *parts: Part, subject: Subject | None = None) -> Text:
        """Make text that opens something, to be put in the next line."""
        text = Text.assemble(*parts)
        text.stylize(Style(meta={"link": len(self.links)}))
        self.links.append(Link(opens, opens if isinstance(opens, Subject) else subject, len(self.lines)))
        return text

    def offer(self, opens: Destination, words: str, lead: Part = "") -> None:
        """Add a line that is only a link."""
        self.say(self.link(opens, (f"{words} ›", "blue")), lead=lead)

    def start_on_next_link(self) -> None:
        """Put the cursor on the link that is made next."""
        self.first_link = len(self.links)

    def start_here(self) -> None:
        """Open the page with the next line in view, and the cursor on the next link."""
        self.first_line = len(self.lines)
        self.start_on_next_link()

    def table(
        self,
        header: Sequence[str | TableColumn],
        rows: Sequence[Sequence[object]],
        opens: Sequence[Destination] = (),
        start_on: int | None = None,
    ) -> None:
        """Add a table whose cells are values or marks. With `opens`, each row is a link."""
        columns = [TableColumn(title) if isinstance(title, str) else title for title in header]
        cells = [TableRow([Text(*as_mark(cell)) for cell in row]) for row in rows]
        lines = table(columns, cells, self.width)
        header_lines = max(0, len(lines) - len(rows))
        self.lines += lines[:header_lines]
        for number, line in enumerate(lines[header_lines:]):
            if number == start_on:
                self.start_on_next_link()
            self.lines.append(self.link(opens[number], line) if opens else line)

    def more(self, count: int) -> None:
        """Say how many rows the list above leaves out, if it leaves out any."""
        if count > 0:
            self.say((f"and {count:,} more", "dim"))

    def diff(self, text: str) -> None:
        """Add a unified diff, in colour."""
        for line in printable(text, 200_000).split("\n"):
            self.say((line, _DIFF_STYLES.get(line[:1], "")))


AnyPage = Page[AnyReview]
# A page that may show arms and verdicts. None can be made for a blind reviewer.
StudyPage = Page[Review]


def whole(title: str = "") -> TableColumn:
    """Make a table's column whose cells are never cut, as suits counts and signs."""
    return TableColumn(title, whole=True)

"""The freeze, amendments, deviations, decisions and calls, in time order, and then the assertions."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise
from reviewer.store.filters import matches, misspelling, parse_filter
from reviewer.tui import symbols
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import ListColumn
from reviewer.tui.tabs.record_entries import COLUMN_NAMES, Entry, record_entries
from reviewer.tui.tabs.tab import Chosen, Tab, show_page
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.row_list import RowList

_KIND_STYLES = {
    "deviation": "yellow",
    "decision": "cyan",
    "outcome": "cyan",
    "freeze": "blue",
    "amendment": "blue",
    "assertion": "magenta",
    "results": "yellow",
    "check": "bold red",
}
_STATUS_STYLES = {
    "pending": "yellow",
    "stale": "bold magenta",
    "partly stale": "bold magenta",
    "agreed": "green",
    "edited": "yellow",
    "failed": "bold red",
}


def _status_mark(entry: Entry) -> symbols.Mark:
    if entry.kind == "assertion":
        return symbols.ASSERTIONS[entry.status]
    return entry.status, _STATUS_STYLES.get(entry.status, "dim")


_COLUMNS = [
    ListColumn("date", lambda entry: (entry.date, "dim"), whole=True),
    ListColumn("kind", lambda entry: (entry.kind, _KIND_STYLES.get(entry.kind, "")), whole=True),
    ListColumn("status", _status_mark, whole=True),
    ListColumn(
        "says", lambda entry: (entry.says, "dim" if entry.status in ("withdrawn", "superseded") else "")
    ),
    ListColumn("author", lambda entry: (entry.author, "dim"), shown_from=100),
]


class RecordTab(Tab[Review]):
    """The record as a list, beside the whole of one entry."""

    NAME = "record"
    ABOUT = (
        "The freeze, amendments, deviations, decisions and calls, oldest first, and then the study's"
        " assertions. A pending ruling is in no amendment yet. A stale one lost its finding or verdict, and"
        " needs another look: filter by status:stale. An agreed one needs nothing: the scoring now says the"
        " same."
    )

    def compose(self) -> ComposeResult:
        self._filter = ""
        self.list = RowList(_COLUMNS, classes="panel main")
        self.list.on_open = lambda: self.host.open(self.list.current.address)
        yield Container(self.list, self.detail, classes="split")

    def record_changed(self) -> None:
        self._list(self._filter)

    def _list(self, filter_text: str) -> None:
        self._filter, review, health, sorting = filter_text, self.review, self.host.health, self.sorting
        rows, cursor = self.list.rows, self.list.cursor
        # The cursor follows the newest entry until it is moved off it.
        keep = rows[cursor].id if cursor < len(rows) - 1 else None

        def find(job: Job) -> list[Entry]:
            entries = record_entries(review, health)
            if terms := parse_filter(filter_text, COLUMN_NAMES):
                entries = [entry for entry in entries if matches(terms, entry.cells)]
            if sorting.column in COLUMN_NAMES:
                entries.sort(
                    key=lambda entry: entry.cells[sorting.column].lower(), reverse=sorting.descending
                )
            return entries

        def found(entries: list[Entry]) -> None:
            title = Text(pluralise(len(entries), "entry", "entries"))
            self.list.empty_text = (
                "Nothing yet. Calls, deviations (d), decisions (D) and the freeze (a) appear here."
            )
            if filter_text:
                title.append(f" · / {one_line(filter_text)}", "yellow")
                self.list.empty_text = misspelling(filter_text, COLUMN_NAMES) or "Nothing matches."
            self.list.border_title = title
            self.list.sorted_by = (sorting.column, sorting.arrow)
            self.list.show(
                entries, next((n for n, entry in enumerate(entries) if entry.id == keep), len(entries))
            )

        self.finder.run(find, found)

    def on_row_list_moved(self) -> None:
        show_page(self.detail, self.review, self.list.current.address if self.list.rows else "")
        self.host.show_hints()

    def chosen(self) -> Chosen | None:
        subject = self.list.current.subject if self.list.rows else None
        return Chosen([subject]) if subject else None

    def hints(self) -> list[Hint]:
        entry: Entry | None = self.list.current
        return [
            ("enter", "open"),
            ("d", "override" if entry and entry.status == "fails" else "deviation"),
            ("D", "outcome" if entry and entry.kind == "decision" else "decision"),
            ("a", self.host.health.next_step),
            ("e", "export"),
            ("W", "withdraw"),
            ("/", "filter"),
            ("!", "checks"),
        ]

    def handlers(self) -> Handlers:
        return {
            Action.FILTER: lambda: self.host.begin_filter(self._filter, COLUMN_NAMES, self._list),
            Action.SORT: lambda: self.pick_sorting(
                {each.title: each.title for each in _COLUMNS}, self.record_changed
            ),
        }

    def back(self) -> None:
        if self._filter:
            self._list("")
        self.take_focus()

"""The freeze, amendments, deviations, decisions and calls, in time order."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise
from reviewer.rulings.listing import about
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.subjects import Subject
from reviewer.store.filters import matches, parse_filter
from reviewer.tui import symbols
from reviewer.tui.pages import checks, links
from reviewer.tui.pages.page import Source
from reviewer.tui.state.health import Health
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import Chosen, Tab
from reviewer.tui.widgets.bar import Hint
from reviewer.tui.widgets.row_list import Column, RowList
from reviewer.tui.worker import Latest

_FILTER_COLUMNS = ("date", "kind", "status", "says", "author", "why", "id")
_KIND_STYLES = {
    "deviation": "yellow",
    "decision": "cyan",
    "outcome": "cyan",
    "freeze": "blue",
    "amendment": "blue",
    "check": "bold red",
}
_STATUS_STYLES = {"pending": "yellow", "stale": "bold magenta", "failed": "bold red"}


class Entry(NamedTuple):
    date: str
    kind: str
    status: str
    says: str
    author: str
    why: str
    id: str
    source: Source
    ruling: Ruling | None = None


def _entries(review: Review, health: Health) -> list[Entry]:
    """Oldest first. An amendment follows the rulings that it holds; what fails a check comes last."""
    record, manifest = review.record, health.manifest
    amendments = manifest.amendments if manifest else ()
    holder = {held.id: amendment.number for amendment in amendments for held in amendment.rulings}
    dated: list[tuple[tuple[str, int, int], Entry]] = []
    if manifest:
        says = f"{pluralise(len(manifest.items), 'item')} pinned"
        entry = Entry(
            manifest.frozen_on,
            "freeze",
            "",
            says,
            "",
            "",
            "freeze",
            partial(checks.freeze_page, manifest=manifest),
        )
        dated.append(((entry.date, 0, 0), entry))
    for amendment in amendments:
        source = partial(checks.amendment_page, amendment=amendment)
        entry = Entry(
            amendment.date,
            "amendment",
            "",
            f"{amendment.number}: {amendment.why}",
            "",
            "",
            str(amendment.number),
            source,
        )
        dated.append(((entry.date, amendment.number, 1), entry))
    for ruling in record.rulings:
        status = record.standing.status(ruling)
        if status == "current":
            partly_stale = any(
                record.standing.claim_status(c) == "stale" for c in record.standing.claims_of(ruling)
            )
            status = (
                "partly stale" if partly_stale else "pending" if manifest and ruling.id not in holder else ""
            )
        says = symbols.dotted(ruling.headline, about(ruling, record.standing))
        kind = "call" if ruling.kind == "triage" else ruling.kind
        entry = Entry(
            ruling.date,
            kind,
            status,
            says,
            ruling.author_name,
            ruling.why,
            ruling.id,
            links.ruling(ruling.id),
            ruling,
        )
        dated.append(((entry.date, holder.get(ruling.id, len(amendments) + 1), 0), entry))
    source = partial(checks.checks_page, health=health)
    troubles = [
        Entry("", "check", "failed", fault, "", "", fault, source)
        for fault in [*health.faults, *record.unreadable]
    ]
    return [entry for _, entry in sorted(dated, key=lambda pair: pair[0])] + troubles


def _columns(entries: Sequence[Entry]) -> list[Column]:
    """Kind and status take only the room that they need, which leaves the most for what an entry says."""
    kinds, statuses = {entry.kind for entry in entries}, {entry.status for entry in entries}
    status = Column(
        "status",
        max(map(len, {"status", *statuses})),
        lambda entry: (entry.status, _STATUS_STYLES.get(entry.status.split(" ")[-1], "dim")),
    )
    return [
        Column("date", 10, lambda entry: (entry.date, "dim")),
        Column(
            "kind",
            max(map(len, {"kind", *kinds})),
            lambda entry: (entry.kind, _KIND_STYLES.get(entry.kind, "")),
        ),
        *([status] if any(statuses) else []),
        Column(
            "says",
            20,
            lambda entry: (entry.says, "dim" if entry.status in ("withdrawn", "superseded") else ""),
            grows=1,
        ),
        Column("by", 16, lambda entry: (entry.author, "dim"), shown_from=100),
    ]


class RecordTab(Tab):
    NAME = "record"
    ABOUT = (
        "The freeze, amendments, deviations, decisions and calls, oldest first. A pending ruling is in no"
        " amendment yet. A stale one lost its finding or verdict, and needs another look: filter by "
        "status:stale."
    )

    def compose(self) -> ComposeResult:
        self._filter = ""
        self._lister = Latest(self)
        self.list = RowList(classes="panel main")
        self.list.on_open = lambda: self.host.open(self.list.current.source)
        yield Container(self.list, self.detail, classes="split")

    def take_focus(self) -> None:
        self.screen.set_focus(self.list)

    def load(self, before: Review | None) -> None:
        self.record_changed()

    def record_changed(self) -> None:
        self._list(self._filter)

    def _list(self, filter_text: str) -> None:
        self._filter, review, health = filter_text, self.review, self.host.health
        rows, cursor = self.list.rows, self.list.cursor
        # The cursor follows the newest entry until it is moved off it.
        keep = rows[cursor].id if cursor < len(rows) - 1 else None

        def find(job: Job) -> list[Entry]:
            terms = parse_filter(filter_text, _FILTER_COLUMNS)
            entries = _entries(review, health)
            return (
                [e for e in entries if matches(terms, {name: getattr(e, name) for name in _FILTER_COLUMNS})]
                if terms
                else entries
            )

        def found(entries: list[Entry]) -> None:
            self.list.empty_text = (
                "Nothing matches."
                if filter_text
                else "Nothing yet. Calls, deviations (d), decisions (D) and the freeze (a) appear here."
            )
            self.list.columns = _columns(entries)
            self.list.show(
                entries, next((n for n, entry in enumerate(entries) if entry.id == keep), len(entries))
            )
            title = Text(pluralise(len(entries), "entry", "entries"))
            self.list.border_title = title.append(
                f" · / {one_line(filter_text)}" if filter_text else "", "yellow"
            )

        self._lister.run(find, found)

    def row_finders(self) -> Sequence[Latest]:
        return [self._lister]

    def on_row_list_moved(self) -> None:
        self.detail.show(self.review, self.list.current.source if self.list.rows else lambda page: None)
        self.host.show_hints()

    def chosen(self) -> Chosen | None:
        ruling = self.list.rows and self.list.current.ruling
        return Chosen([Subject("ruling", "", ruling.id)]) if ruling else None

    def hints(self) -> list[Hint]:
        is_decision = self.list.rows and self.list.current.kind == "decision"
        decision = ("D", "outcome" if is_decision else "decision")
        return [
            ("enter", "open"),
            ("d", "deviation"),
            decision,
            ("a", self.host.health.next_step),
            ("e", "export"),
            ("W", "withdraw"),
            ("/", "filter"),
            ("!", "checks"),
        ]

    async def press_filter(self) -> None:
        await self.host.status.begin_filter(self._filter, _FILTER_COLUMNS, self._list)

    def press_back(self) -> None:
        if self._filter:
            self._list("")

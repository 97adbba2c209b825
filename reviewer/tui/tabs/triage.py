"""The queue of findings or verdicts."""

from reviewer.rulings.subjects import DISPUTED, Subject
from reviewer.store.filters import parse_filter
from reviewer.store.groups import Groups
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages import links
from reviewer.tui.pages.columns import Columns, columns
from reviewer.tui.pages.links import DISPUTES, Queue
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.queue import QueueTab
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, show_page
from reviewer.tui.widgets.bar import Hint

# Grouping reads every row, which in a larger study would hold up the first page.
_MOST_GROUPED_AT_FIRST = 50_000
_OF_FINDINGS = [
    "call",
    "class",
    "certainty",
    "population",
    "pairing",
    "type",
    "place",
    "page",
    "element",
    "defect",
    "run",
    "doubts",
    "summary",
]
_OF_VERDICTS = ("call", "verdict", "defect", "population", "pairing", "run", "support", "caveats")


class TriageTab(QueueTab[Review]):
    """All findings or all verdicts, singly or in groups."""

    STATE_KEY = "triage"
    ABOUT = (
        "Findings or verdicts, with what most needs a person first. A call saves at once and moves on. "
        "Repeats are grouped, and b parts them. A call on a group or a selection is one ruling."
    )
    # Each kind has its own columns, so the kind out of view keeps its own filter.
    _other_filter = ""
    # The row that the cursor was on before its list was grouped.
    _grouped_from: Subject | None = None

    def on_mount(self) -> None:
        self.list.on_open = lambda: self.host.open(self._address())

    @property
    def starts_grouped(self) -> bool:
        return self.review.first_look.size.findings <= _MOST_GROUPED_AT_FIRST

    def offered(self) -> tuple[Columns, set[str]]:
        """The usual columns are those that tell the rows apart."""
        review, size, is_of_findings = self.review, self.review.first_look.size, self.queue.kind == "finding"
        if self.queue.grouped:
            key = ("type", "place") if is_of_findings else ("defect", "population")
            shown = columns(review, "call", "rows", "mix", *key, "doubts")
            return shown | {"call": shown["call"]._replace(cell=self._group_call)}, set(shown)
        shown = columns(review, *(_OF_FINDINGS if is_of_findings else _OF_VERDICTS))
        by_detector = review.compares_detectors
        is_usual = {
            # Where nothing is planted every finding has the same class, and its certainty matters more.
            "class": size.defects,
            "certainty": not size.defects,
            "population": by_detector,
            "pairing": by_detector and size.pairings > 1,
            "run": size.runs > 1 and not by_detector,
            "defect": not is_of_findings,
        } | dict.fromkeys(("page", "element", "support"), False)
        return shown, {name for name in shown if is_usual.get(name, True)}

    def _group_call(self, group: Row) -> symbols.Mark:
        count, calls = self.group_calls.get(group["index"], (0, []))
        if count == group["count"] and len(calls) == 1:
            return symbols.call_mark(calls[0])
        return (f"{count:,} ruled" if count else "", "dim")

    def why_empty(self) -> str:
        if self.queue.filter == DISPUTES:
            return f"No {self.queue.kind} is disputed. v switches between findings and verdicts."
        return super().why_empty()

    def on_row_list_moved(self) -> None:
        self.show_title()
        show_page(self.detail, self.review, self._address())

    def _address(self) -> links.Address:
        rows = self.list.rows
        if isinstance(rows, Groups) and rows and self.list.current["count"] > 1:
            return links.ToGroup(rows, self.list.cursor)
        return self.subject_at_cursor or ""

    def chosen(self) -> Chosen | None:
        chosen = super().chosen()
        return chosen and chosen._replace(settles=self._is_settling)

    @property
    def _is_settling(self) -> bool:
        terms = parse_filter(self.queue.filter, ["call"])
        return any(term.column and term.value == DISPUTED and not term.negated for term in terms)

    def hints(self) -> list[Hint]:
        (key, first_call), *other_calls = CALL_HINTS[self.queue.kind]
        return [
            (key, f"settle: {first_call}" if self._is_settling else first_call),
            *other_calls,
            ("v", "verdicts" if self.queue.kind == "finding" else "findings"),
            ("/", "filter"),
            ("s", "sort"),
            ("u", "undo"),
            ("enter", "open"),
            ("b", "ungroup" if self.queue.grouped else "group"),
            ("C", "columns"),
            ("space", "select"),
            ("*", "all"),
            ("r", "reason"),
            ("O", "open page"),
            ("n", "next open"),
        ]

    def handlers(self) -> Handlers:
        return super().handlers() | {Action.SWITCH_QUEUE: self._switch_queue, Action.GROUP: self._group}

    def _switch_queue(self) -> None:
        filter_text = DISPUTES
        if self.queue.filter != DISPUTES:
            filter_text, self._other_filter = self._other_filter, self.queue.filter
        self.show(
            Queue("verdict" if self.queue.kind == "finding" else "finding", filter_text, self.queue.grouped)
        )

    def _group(self) -> None:
        rows, keep, before = self.list.rows, self.subject_at_cursor, self._grouped_from
        if isinstance(rows, Groups) and before and rows.index_of(before.scope, before.id) == self.list.cursor:
            keep = before
        self._grouped_from = keep
        self.show(self.queue._replace(grouped=not self.queue.grouped), keep)

"""One run at a time: its verdicts, and its findings beside its control's."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical

from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise
from reviewer.rulings.subjects import Subject
from reviewer.store.filters import Filters
from reviewer.store.listing import Listing
from reviewer.store.store import Row
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.columns import columns
from reviewer.tui.pages.run import run_summary
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import ListColumn
from reviewer.tui.tabs.subject_list import SubjectList, has_no_call, next_open
from reviewer.tui.tabs.tab import CALL_HINTS, Chosen, Tab, show_page
from reviewer.tui.widgets.bar import Bar, Hint
from reviewer.tui.widgets.row_list import RowList

_MOST_VERDICT_LINES = 4


class _RunList(SubjectList):
    """Moving past an edge goes on in the list that lies that way."""

    neighbours: dict[str, RowList] = {}

    def _cross(self, side: str) -> bool:
        neighbour = self.neighbours.get(side)
        if neighbour is not None and (neighbour.rows or side == "right"):
            self.screen.set_focus(neighbour)
        return neighbour is not None

    def action_move(self, step: int) -> None:
        if 0 <= self.cursor + step < len(self.rows) or not self._cross("below" if step > 0 else "above"):
            super().action_move(step)

    def action_sideways(self, step: int) -> None:
        self._cross("right" if step > 0 else "left")


class RunsTab(Tab[Review]):
    """A list of runs to step through, and the lists of the one in view."""

    NAME = "runs"
    ABOUT = (
        "The runs, and for one at a time its verdicts, then its findings beside its control's. [ and ] step"
        " through the runs, h reaches their list, and / narrows it."
    )

    def compose(self) -> ComposeResult:
        self._filter = self.host.state.get("runs.filter", "")
        self._heading = Bar("run-heading")
        self.runs = _RunList(id="run-list", classes="")
        self.runs.columns = [
            ListColumn("run", lambda row: row["run_id"]),
            ListColumn("planted", lambda row: row["defect_id"] or ("nothing: a control", "dim")),
            ListColumn("by", lambda row: (row["population"], "dim"), shown_from=70),
            ListColumn("findings", lambda row: f"{row['findings']:,}", whole=True),
            ListColumn("", lambda row: ("failed" * (row["status"] == "failed"), "bold red"), whole=True),
        ]
        self.runs.on_open = lambda: self.host.open(links.ToRun(self.runs.current["run_id"]))
        self.verdicts, self.findings, self.control = (
            _RunList(id=f"run-{name}") for name in ("verdicts", "findings", "control")
        )
        self.runs.neighbours = {"right": self.verdicts}
        self.verdicts.neighbours = {"below": self.findings, "right": self.control, "left": self.runs}
        self.findings.neighbours = {"above": self.verdicts, "right": self.control, "left": self.runs}
        self.control.neighbours = {"above": self.verdicts, "left": self.findings}
        self._lists = (self.verdicts, self.findings, self.control)
        self._active = self.verdicts
        self._shown_run: int | None = None
        for rows in self._lists:
            rows.on_open = lambda: self.host.open(links.subject_of(self._active.current))
        with Container(id="runs-body"):
            yield self.runs
            with Container(classes="split"):
                lists = Horizontal(self.findings, self.control)
                yield Vertical(self._heading, self.verdicts, lists, classes="main")
                yield self.detail

    def take_focus(self) -> None:
        self.screen.set_focus(self._active)

    def load(self, before: Review | None) -> None:
        self.verdicts.columns = list(columns(self.review, "call", "verdict", "defect", "caveats").values())
        call, its_class, *said = columns(self.review, "call", "class", "type", "place", "summary").values()
        self.findings.columns = self.control.columns = [_as_sign(call), _as_sign(its_class), *said]
        self._list_runs(self._filter)

    def _list_runs(self, filter_text: str) -> None:
        self._filter, store = filter_text, self.review.store
        keep = self.runs.current["run_id"] if self.runs.rows else self.host.state.get("runs.run", "")

        def find(job: Job) -> tuple[Listing, int]:
            condition = filter_text and Filters(store, "run").condition(filter_text)
            runs = Listing(store, "run", condition).finish(job)
            return runs, runs.index_of(keep, keep) or 0

        def found(result: tuple[Listing, int]) -> None:
            self.runs.show(*result)
            self._show_run()

        self.finder.run(find, found)

    def _show_run(self) -> None:
        store, filtered = self.review.store, self._filter and f"/ {one_line(self._filter)}  "
        if not self.runs.rows:
            self._heading.set_text(
                Text("No run matches; esc clears the filter." if filtered else "No runs yet."),
                Text(filtered, "yellow"),
            )
            for rows in self._lists:
                rows.empty_text, self._shown_run = "", None
                rows.show(())
            return
        self._shown_run = self.runs.current["run"]
        run = parts.run_named(store, self.runs.current["run_id"])
        position = f"{self.runs.cursor + 1:,} of {len(self.runs.rows):,}"
        self._heading.set_text(
            Text.assemble((one_line(run["run_id"]), "bold"), "  ", run_summary(run)),
            Text.assemble((filtered, "yellow"), (position, "dim")),
        )
        # The cursor stays among the findings only if it was put there, and not for want of a verdict.
        on_findings = self.active is self.findings and bool(self.verdicts.rows)
        self.verdicts.empty_text = "A control: nothing is planted."
        self.verdicts.show(Listing.of_runs(store, "verdict", [run["run"]]).finish())
        self.verdicts.styles.height = 1 + max(1, min(len(self.verdicts.rows), _MOST_VERDICT_LINES))
        self.findings.empty_text = "It found nothing."
        self.findings.show(Listing.of_runs(store, "finding", [run["run"]]).finish())
        self.findings.border_title = pluralise(len(self.findings.rows), "finding")
        self._show_controls(parts.controls_of(store, run))
        stay = (on_findings and self.findings.rows) or not self.verdicts.rows
        self._active = self.findings if stay else self.verdicts
        if self.screen.focused in self._lists:
            self.take_focus()

    def _show_controls(self, controls: Sequence[Row]) -> None:
        self.control.display = bool(controls)
        if not controls:
            self.control.show(())
            return
        numbers = [control["run"] for control in controls]
        self.control.empty_text = "It found nothing."
        self.control.show(Listing.of_runs(self.review.store, "finding", numbers).finish())
        names = one_line(controls[0]["run_id"]) if len(controls) == 1 else pluralise(len(controls), "control")
        self.control.border_title = Text(f"Control: {len(self.control.rows):,} in {names}")

    def on_row_list_moved(self, _: RowList.Moved) -> None:
        if self.runs.rows and self.runs.current["run"] != self._shown_run and self.finder.idle.is_set():
            self._show_run()
        self._show_detail()

    def on_descendant_focus(self) -> None:
        self._show_detail()

    @property
    def active(self) -> SubjectList:
        """The list that has the cursor, or had it last."""
        if isinstance(focused := self.screen.focused, _RunList) and focused is not self.runs:
            self._active = focused
        return self._active

    def _show_detail(self) -> None:
        if self.screen.focused is self.detail:
            return
        address: links.Address = ""
        if self.active.rows:
            address = links.subject_of(self.active.current)
        elif self.runs.rows:
            address = links.ToRun(self.runs.current["run_id"])
        show_page(self.detail, self.review, address)
        self.host.show_hints()

    def record_changed(self) -> None:
        for rows in self._lists:
            rows.refresh()
        self.detail.rebuild()

    def chosen(self) -> Chosen | None:
        return self.active.chosen()

    def called(self) -> None:
        if self.active.selected_count or self.active is not self.verdicts:
            self.active.move_on()
        else:
            self.verdicts.action_move(1)

    def return_to(self, subject: Subject) -> None:
        for rows in self._lists:
            if rows.return_to(subject):
                self.screen.set_focus(rows)

    def hints(self) -> list[Hint]:
        calls = (
            CALL_HINTS["verdict" if self.active is self.verdicts else "finding"] if self.active.rows else []
        )
        return [
            ("[ ]", "step"),
            *calls,
            ("enter", "open"),
            ("/", "filter"),
            ("u", "undo"),
            ("r", "reason"),
            ("space", "select"),
        ]

    def remember(self) -> None:
        self.host.state.set("runs.filter", self._filter)
        if self.runs.rows:
            self.host.state.set("runs.run", self.runs.current["run_id"])

    def handlers(self) -> Handlers:
        return {
            Action.STEP_FORWARD: partial(self._step, 1),
            Action.STEP_BACK: partial(self._step, -1),
            Action.FILTER: lambda: self.begin_filter("run", self._filter, self._list_runs),
            Action.SELECT: self.active.toggle_selected,
            Action.SELECT_ALL: self.active.toggle_all,
            Action.NEXT_OPEN: partial(self._next_open, 1),
            Action.PREVIOUS_OPEN: partial(self._next_open, -1),
        }

    def _step(self, step: int) -> None:
        if self.finder.idle.is_set() and 0 <= self.runs.cursor + step < len(self.runs.rows):
            self.runs.move_to(self.runs.cursor + step)
            self._show_run()

    def back(self) -> None:
        if self.active.selected_count:
            self.active.clear_selection()
        elif self._filter:
            self._list_runs("")
        self.take_focus()

    def _next_open(self, step: int) -> None:
        index = next_open(self.active.rows, self.active.cursor, step, partial(has_no_call, self.review))
        if index is None:
            self.host.say("Every row here has a call.")
        else:
            self.active.move_to(index)


def _as_sign(column: ListColumn) -> ListColumn:
    """Keep only the signs of a column, for a narrow list."""
    return ListColumn("", lambda row: (column.mark(row)[0][:1], column.mark(row)[1]), whole=True)

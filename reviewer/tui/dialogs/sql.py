"""Read-only SQL over the documented views."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import one_line, pluralise, printable
from reviewer.results.user_sql import VIEWS, Result, UserSql
from reviewer.tui.host import Host
from reviewer.tui.keys import in_order
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import ListColumn
from reviewer.tui.widgets.bar import Bar
from reviewer.tui.widgets.inputs import TextBox
from reviewer.tui.widgets.row_list import RowList
from reviewer.tui.worker import Latest

_MOST_ROWS = 10_000
_WIDEST_COLUMN = 48


class SqlScreen(ModalScreen[None]):
    """A box for a query, over its result."""

    AUTO_FOCUS = ""
    BINDINGS = in_order([("escape", "leave"), ("enter", "run"), ("tab,shift+tab", "switch")])

    def __init__(self, host: Host[Review], query: str | None) -> None:
        super().__init__(classes="-tall")
        self._host, self._saved_query = host, query
        self._sql = UserSql(host.review.workspace)
        self._runner = Latest(self, self._failed)
        self._lists_views = True
        self._draft = host.state.drafts.named(host.review.author, "sql")
        self._draft.title = "SQL"

    def compose(self) -> ComposeResult:
        self.box = TextBox(
            self._saved_query or self._draft.values.get("sql", ""), "FROM verdicts WHERE basis = 'page'"
        )
        self._message = Static(id="message")
        self.results = RowList(classes="")
        self.results.scrolls_sideways = True
        self._hints = Bar("form-hints")
        dialog = Vertical(self.box, self._message, self.results, self._hints, classes="dialog")
        dialog.border_title = "SQL, read-only"
        yield dialog

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self._hints.set_hints(
            [("enter", "run"), ("ctrl+j", "new line"), ("tab", "results"), ("← →", "columns")],
            [("esc", "cancel, close")],
        )
        if self._saved_query:
            self.action_run()
        else:
            self._show_views()

    def _show_views(self) -> None:
        self._lists_views = True
        self.results.columns = [
            ListColumn("view", lambda row: (row[0], "cyan"), whole=True),
            ListColumn("holds", itemgetter(1)),
        ]
        self.results.show(list(VIEWS.items()))
        self._message.update(Text("DESCRIBE lists a view's columns. An empty query comes back here.", "dim"))

    def on_text_area_changed(self) -> None:
        self._draft.keep({"sql": self.box.value} if self.box.value else {})

    def action_switch(self) -> None:
        self.set_focus(self.results if self.focused is self.box else self.box)

    def action_run(self) -> None:
        if self._lists_views and self.focused is self.results:
            self.box.value = f"FROM {self.results.current[0]}"
        query, review = self.box.value, self._host.review
        if not query.strip():
            self._show_views()
            return

        def run(job: Job) -> Result:
            review.wait_for_record()
            return self._sql.run(query, job, _MOST_ROWS)

        self._message.update(Text("Running… esc cancels it.", "yellow"))
        self._runner.run(run, self._show)

    def _show(self, result: Result) -> None:
        def width(number: int, name: str) -> int:
            cells = (one_line(row[number]) for row in result.rows[:200])
            return min(_WIDEST_COLUMN, max(map(cell_len, [name, "null", *cells])))

        self._lists_views = False
        self.results.columns = [
            ListColumn(name, _cell(n), width=width(n, name)) for n, name in enumerate(result.columns)
        ]
        self.results.show(result.rows)
        cut = "; more were left out, and `reviewer sql` prints them all" if result.truncated else ""
        self._message.update(Text(pluralise(len(result.rows), "row") + cut, "green"))

    def _failed(self, error: ReviewerError) -> None:
        self._message.update(Text(f"✗ {printable(str(error), 600)}", "red"))

    async def action_leave(self) -> None:
        if self._runner.idle.is_set() or self._runner.is_cancelled:
            self.on_text_area_changed()
            await self.app.pop_screen()
        else:
            self._runner.cancel()
            self._message.update(Text("Cancelled.", "yellow"))


def _cell(number: int) -> Callable[[tuple[Any, ...]], object]:
    return lambda row: ("null", "dim") if row[number] is None else str(row[number])

"""Small lists to pick from: the column to sort by, and the columns to show."""

from collections.abc import Callable, Collection, Mapping

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from reviewer.store.list_columns import Sorting
from reviewer.tui.keys import in_order
from reviewer.tui.symbols import ListColumn
from reviewer.tui.widgets.bar import Bar, Hint
from reviewer.tui.widgets.row_list import RowList

_LARGEST_FIRST = ("rows", "support", "caveats")


class _Picker(ModalScreen[None]):
    """A list of columns. `titles` has the title of each, by its name."""

    AUTO_FOCUS = ""
    DEFAULT_CLASSES = "-picker"
    BINDINGS = in_order([("escape", "app.pop_screen")])

    def __init__(self, title: str, titles: Mapping[str, str], hints: list[Hint], start: str = "") -> None:
        super().__init__()
        self._title, self._titles, self._hints, self._start = title, titles, hints, start
        self._list = RowList(
            [ListColumn("", self._sign, width=1), ListColumn("column", titles.get)], classes=""
        )

    def _sign(self, name: str) -> object:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        hints = Bar("form-hints")
        hints.set_hints(self._hints, [("esc", "close")])
        dialog = Vertical(self._list, hints, classes="dialog")
        dialog.border_title = self._title
        yield dialog

    def on_mount(self) -> None:
        names = list(self._titles)
        self._list.styles.height = min(len(names) + 1, max(4, self.app.size.height - 6))
        self._list.show(names, names.index(self._start) if self._start in names else 0)
        self.set_focus(self._list)

    def on_key(self, event: events.Key) -> None:
        """A letter goes to the next column that starts with it."""
        names, cursor = list(self._titles), self._list.cursor
        for number in (*range(cursor + 1, len(names)), *range(cursor + 1)):
            if event.is_printable and self._titles[names[number]].lower().startswith(str(event.character)):
                self._list.move_to(number)
                return


class SortPicker(_Picker):
    """Picks the column to sort by. Picking the one in use turns the order round."""

    BINDINGS = in_order([("enter", "pick")])

    def __init__(
        self, titles: Mapping[str, str], sorting: Sorting, then: Callable[[Sorting], object]
    ) -> None:
        hints = [("enter", "sort, or turn round")]
        super().__init__("Sort by", {"": "the usual order", **titles}, hints, sorting.column)
        self._sorting, self._then = sorting, then

    def _sign(self, name: str) -> object:
        return (self._sorting.arrow or "·", "cyan") if name == self._sorting.column else ""

    async def action_pick(self) -> None:
        name = self._list.current
        is_in_use = name == self._sorting.column
        descending = not self._sorting.descending if is_in_use else name in _LARGEST_FIRST
        await self.app.pop_screen()
        self._then(Sorting(name, descending))


class ColumnPicker(_Picker):
    """Shows and hides columns, at once. `then` gets the names of those to show, or None for the usual."""

    BINDINGS = in_order([("space", "switch"), ("enter", "app.pop_screen"), ("0", "reset")])

    def __init__(
        self, titles: Mapping[str, str], shown: Collection[str], then: Callable[[list[str] | None], object]
    ) -> None:
        super().__init__("Columns", titles, [("space", "show, hide"), ("0", "the usual")])
        self._shown, self._then = set(shown), then

    def _sign(self, name: str) -> object:
        return ("✓", "green") if name in self._shown else ("·", "dim")

    def action_switch(self) -> None:
        if self._shown != {self._list.current}:
            self._shown ^= {self._list.current}
            self._then([name for name in self._titles if name in self._shown])
        self._list.action_move(1)

    async def action_reset(self) -> None:
        await self.app.pop_screen()
        self._then(None)

"""A list that paints only the lines in view, so its length costs nothing."""

from collections.abc import Callable, Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from reviewer.common.text import one_line
from reviewer.render.cutting import Shortener, cut
from reviewer.render.table import GAP, TableColumn, TableRow, column_widths
from reviewer.tui.keys import MOVES
from reviewer.tui.symbols import ListColumn, as_mark
from reviewer.tui.widgets.line_view import LineView

_GUTTER = 2
# Widths are first chosen from so many rows, and labels are told apart within blocks of so many.
_BLOCK = 64


class _Layout:
    """Shares out the width by what the rows seen so far hold. A column that is empty in all takes none."""

    def __init__(self, columns: Sequence[ListColumn], width: int) -> None:
        self._columns = [column for column in columns if width >= column.shown_from]
        self.width = width
        # For each column, its widest cell and one that differs from it.
        self._widest = [""] * len(self._columns)
        self._other = [""] * len(self._columns)
        self._shorteners: dict[tuple[ListColumn, int], Shortener] = {}
        self.sizes: list[tuple[ListColumn, int]] = []

    def take_in(self, rows: Sequence[Any]) -> bool:
        """Make room for these rows, and say whether any width changed."""
        has_grown = False
        for number, column in enumerate(self._columns):
            for text in {column.mark(row)[0] for row in rows} - {self._widest[number]}:
                if cell_len(text) > cell_len(self._widest[number]):
                    text, self._widest[number] = self._widest[number], text
                    has_grown = True
                self._other[number] = text or self._other[number]
        if not has_grown and self.sizes:
            return False
        columns = [
            TableColumn(column.title, whole=column.whole, span=(column.width,) * 2 if column.width else None)
            for column in self._columns
        ]
        others = [other or widest for other, widest in zip(self._other, self._widest, strict=True)]
        samples = [TableRow([Text(text) for text in texts]) for texts in (self._widest, others)]
        widths = column_widths(columns, samples, self.width - _GUTTER - 1)
        before, self.sizes = self.sizes, [(self._columns[number], size) for number, size in widths.items()]
        self._shorteners = {}
        return self.sizes != before

    def fit(self, column: ListColumn, size: int, text: str, rows: Sequence[Any], index: int) -> str:
        """Fit a cell to its column. If it must be cut, it keeps what tells it from the rows around it."""
        if cell_len(text) <= size:
            return set_cell_size(text, size)
        start = index - index % _BLOCK
        if (column, start) not in self._shorteners:
            if len(self._shorteners) > 4 * len(self._columns):
                self._shorteners = {}
            labels = (column.mark(row)[0] for row in rows[start : start + _BLOCK])
            self._shorteners[column, start] = Shortener(labels, size)
        return set_cell_size(self._shorteners[column, start](text).plain, size)


class RowList(LineView, can_focus=True):
    """Rows under column titles, with a cursor and a selection."""

    BINDINGS = MOVES
    COMPONENT_CLASSES = {"row-list--header", "row-list--cursor", "row-list--marker"}

    class Moved(Message):
        """The cursor is on another row, or the rows were replaced."""

    def __init__(
        self, columns: Sequence[ListColumn] = (), *, id: str | None = None, classes: str = "panel"
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.columns = columns
        self.rows: Sequence[Any] = ()
        self.cursor = 0
        self.empty_text = ""
        self.on_open: Callable[[], object] = lambda: None
        # With `inverted`, every row is selected except these.
        self.selected: set[int] = set()
        self.inverted = False
        self._first_column = 0
        self._layout: _Layout | None = None
        # The title of the column that the rows are sorted by, with its arrow.
        self.sorted_by = ("", "")
        self.scrolls_sideways = False

    @property
    def current(self) -> Any:
        return self.rows[self.cursor] if self.rows else None

    @property
    def selected_count(self) -> int:
        return len(self.rows) - len(self.selected) if self.inverted else len(self.selected)

    def show(self, rows: Sequence[Any], cursor: int = 0) -> None:
        self.rows = rows
        self._first_column, self._layout = 0, None
        self.clear_selection()
        self.resize_to_rows()
        self.move_to(cursor)

    def set_columns(self, columns: Sequence[ListColumn]) -> None:
        self.columns, self._layout = columns, None
        self.refresh()

    def resize_to_rows(self) -> None:
        self.virtual_size = Size(0, len(self.rows) + 1)

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.rows) - 1))
        self._reveal_cursor()
        self.refresh()
        self.post_message(self.Moved())

    def _reveal_cursor(self) -> None:
        visible = self.size.height - 1
        if visible < 1:
            return
        margin = min(2, (visible - 1) // 2)
        top = min(max(self.scroll_offset.y, self.cursor + margin + 1 - visible), self.cursor - margin)
        top = max(0, min(top, len(self.rows) - visible))
        if top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def on_resize(self) -> None:
        self._reveal_cursor()

    def toggle_selected(self) -> None:
        if self.rows:
            self.selected ^= {self.cursor}
            self.move_to(self.cursor + 1)

    def toggle_all(self) -> None:
        self.inverted = self.selected_count < len(self.rows)
        self.selected = set()
        self.refresh()

    def clear_selection(self) -> None:
        self.selected, self.inverted = set(), False
        self.refresh()

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - 2))

    def action_jump(self, direction: int) -> None:
        self.move_to(len(self.rows) if direction > 0 else 0)

    def action_sideways(self, step: int) -> None:
        if self.scrolls_sideways:
            self._first_column = max(0, min(self._first_column + step, len(self.columns) - 1))
            self._layout = None
            self.refresh()

    def action_open(self) -> None:
        if self.rows:
            self.on_open()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and 0 <= (index := self.scroll_offset.y + offset.y - 1) < len(self.rows) and offset.y:
            if event.chain > 1:
                self.action_open()
            else:
                self.move_to(index)

    def render_lines(self, crop: Region) -> list[Strip]:
        width = self.scrollable_content_region.width
        if self._layout is None or self._layout.width != width:
            self._layout = _Layout(self.columns[self._first_column :], width)
            self._layout.take_in(self.rows[:_BLOCK])
        top = self.scroll_offset.y
        if self._layout.take_in(self.rows[top : top + self.size.height]):
            self.refresh()
        return super().render_lines(crop)

    def _title(self, column: ListColumn, size: int) -> str:
        title = cut(Text(one_line(column.title)), size).plain
        if column.title == self.sorted_by[0]:
            title += self.sorted_by[1]
        return set_cell_size(title, size + GAP)

    def render_line(self, y: int) -> Strip:
        width, base = self.scrollable_content_region.width, self.rich_style
        index = self.scroll_offset.y + y - 1
        if not self.rows or self._layout is None:
            text = self.empty_text if y == min(1, self.size.height - 1) else ""
            text = cut(Text(f"  {text}"), width).plain
            return Strip([Segment(set_cell_size(text, width), base + Style(dim=True))], width)
        if y == 0:
            titles = "".join(self._title(column, size) for column, size in self._layout.sizes)
            style = self.get_component_rich_style("row-list--header")
            return Strip([Segment(set_cell_size(" " * _GUTTER + titles, width), style)], width)
        if index >= len(self.rows):
            return Strip.blank(width, base)
        if index == self.cursor:
            base = self.get_component_rich_style("row-list--cursor")
        marker = base + self.get_component_rich_style("row-list--marker", partial=True)
        is_selected = (index in self.selected) != self.inverted
        pointer = ("▌" if self.has_focus else "▏") if index == self.cursor else " "
        segments = [Segment(pointer + ("▪" if is_selected else " "), marker)]
        row = self.rows[index]
        for column, size in self._layout.sizes:
            marks = column.cell(row)
            if not isinstance(marks, list):
                text, named = as_mark(marks)
                marks = [(self._layout.fit(column, size, text, self.rows, index), named)]
            for text, named in (*marks, (" " * GAP, "")):
                segments.append(Segment(text, base + Style.parse(named) if named else base))
        return Strip(segments).adjust_cell_length(width, base)

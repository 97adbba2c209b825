"""A list that paints only the lines in view, so its length costs nothing."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from reviewer.common.text import one_line
from reviewer.tui.keys import MOVES
from reviewer.tui.symbols import Mark, as_mark, fitted
from reviewer.tui.widgets.line_view import LineView

_GUTTER = 2
_GAP = 2
_SAMPLE = 100


class Column(NamedTuple):
    """`cell` gives a row's text, or its text and style. A column that `grows` shares the spare room,
    taking no more than the first rows need if it `fits` them.
    """

    title: str
    width: int
    cell: Callable[[Any], object]
    grows: int = 0
    shown_from: int = 0
    fits: bool = False
    # Ids and selectors often differ only at the end, so they are cut in the middle.
    keeps_end: bool = False

    def mark(self, row: Any) -> Mark:
        return as_mark(self.cell(row))


def _share_out(columns: Sequence[Column], room: int, sample: Sequence[Any]) -> list[tuple[Column, int]]:
    sizes = [column.width for column in columns]
    wanted = [
        max(cell_len(column.mark(row)[0]) for row in sample) + 1 if column.fits else room
        for column in columns
    ]
    for _ in range(room - sum(sizes) - _GAP * len(columns)):
        if growing := [n for n, column in enumerate(columns) if column.grows and sizes[n] < wanted[n]]:
            sizes[min(growing, key=lambda n: (sizes[n] - columns[n].width) / columns[n].grows)] += 1
    return list(zip(columns, sizes, strict=True))


class RowList(LineView, can_focus=True):
    BINDINGS = MOVES
    COMPONENT_CLASSES = {"row-list--header", "row-list--cursor", "row-list--marker"}

    class Moved(Message):
        """The cursor is on another row, or the rows were replaced."""

    def __init__(
        self, columns: Sequence[Column] = (), *, id: str | None = None, classes: str = "panel"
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
        self._layouts: dict[int, list[tuple[Column, int]]] = {}
        self.scrolls_sideways = False

    @property
    def current(self) -> Any:
        return self.rows[self.cursor] if self.rows else None

    @property
    def selected_count(self) -> int:
        return len(self.rows) - len(self.selected) if self.inverted else len(self.selected)

    def show(self, rows: Sequence[Any], cursor: int = 0) -> None:
        self.rows = rows
        self._first_column, self._layouts = 0, {}
        self.clear_selection()
        self.resize_to_rows()
        self.move_to(cursor)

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
            self._layouts = {}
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

    def _laid_out(self, width: int) -> list[tuple[Column, int]]:
        if width not in self._layouts:
            columns = [column for column in self.columns[self._first_column :] if width >= column.shown_from]
            self._layouts[width] = _share_out(columns, width - _GUTTER + _GAP - 1, self.rows[:_SAMPLE])
        return self._layouts[width]

    def render_line(self, y: int) -> Strip:
        width, base = self.scrollable_content_region.width, self.rich_style
        index = self.scroll_offset.y + y - 1
        if not self.rows:
            text = self.empty_text if y == min(1, self.size.height - 1) else ""
            return Strip([Segment(fitted(f"  {text}", width), base + Style(dim=True))], width)
        if y == 0:
            titles = "".join(
                fitted(one_line(column.title), size) + " " * _GAP for column, size in self._laid_out(width)
            )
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
        for column, size in self._laid_out(width):
            text, style_name = column.mark(row)
            style = base + Style.parse(style_name) if style_name else base
            segments.append(Segment(fitted(text, size, column.keeps_end) + " " * _GAP, style))
        return Strip(segments).adjust_cell_length(width, base)

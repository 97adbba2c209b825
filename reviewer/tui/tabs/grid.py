"""The Overview's grid of verdicts: a row for each defect, a column for each population and pairing."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from reviewer.common.text import one_line
from reviewer.render.cutting import Shortener
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.keys import MOVES
from reviewer.tui.state.open_study import Review
from reviewer.tui.symbols import Mark, fitted
from reviewer.tui.tabs.grid_data import GridCell, GridColumn, GridData, hits_in, only_verdict, outcomes
from reviewer.tui.widgets.line_view import LineView

HEADER_LINES = 2
_GUTTER = 2
# The least and the greatest width of a cell: of counts, of a verdict's sign and word, and of its sign alone.
_COUNTS, _WORDS, _SIGNS = (18, 46), (11, 20), (4, 10)
_LEAST_DESCRIPTION, _LONGEST_DESCRIPTION = 12, 44
_SHORT_WORDS = {"element": "● elem", "no_effect": "∅ none"}


class _Widths(NamedTuple):
    label: int
    description: int
    cell: int
    columns_in_view: int


class Grid(LineView, can_focus=True):
    """Paints a GridData, with a cursor on one cell."""

    BINDINGS = MOVES
    COMPONENT_CLASSES = {"grid--cursor"}

    class Moved(Message):
        """The cursor is on another cell."""

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.defects: list[Row] = []
        self.columns: list[GridColumn] = []
        self.row = self.column = self._first_column = 0
        self.empty_text = ""
        self.on_open: Callable[[], object] = lambda: None
        self._shortener: tuple[int, Shortener] | None = None

    def show(self, review: Review, data: GridData) -> None:
        """Replace what the grid shows."""
        self._review, self.data = review, data
        self.defects, self.columns = data.defects, data.columns
        self._labels = [one_line(defect["defect_id"]) for defect in self.defects]
        self._marks_width = 2 if any(defect["marked"] for defect in self.defects) else 0
        self._label_width = max(map(cell_len, self._labels), default=0) + self._marks_width
        self._is_described = any(defect["description"] for defect in self.defects)
        self._shortener = None
        self.virtual_size = Size(0, max(1, len(self.defects)) + HEADER_LINES)
        self._show_totals()

    @property
    def cell(self) -> GridCell:
        """The verdicts under the cursor."""
        if not self.defects:
            return []
        return self.data.cell(self.defects[self.row]["defect_id"], self.columns[self.column])

    def move_to(self, row: int, column: int) -> None:
        """Put the cursor on a cell, or on the nearest one."""
        self.row = max(0, min(row, len(self.defects) - 1))
        self.column = max(0, min(column, len(self.columns) - 1))
        self.on_resize()
        self.refresh()
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        lines = self.size.height - HEADER_LINES
        if lines > 0 and self.defects:
            top = min(max(self.scroll_offset.y, self.row + 1 - lines), self.row)
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
            in_view = self._widths().columns_in_view
            first = max(self._first_column, self.column + 1 - in_view)
            self._first_column = min(first, self.column, len(self.columns) - in_view)
            self._show_totals()

    def move_on(self) -> None:
        """Move to the next cell that has a verdict, reading across and then down."""
        width = len(self.columns)
        for index in range(self.row * width + self.column + 1, len(self.defects) * width):
            row, column = divmod(index, width)
            if self.data.cell(self.defects[row]["defect_id"], self.columns[column]):
                self.move_to(row, column)
                return

    def action_move(self, step: int) -> None:
        self.move_to(self.row + step, self.column)

    def action_sideways(self, step: int) -> None:
        self.move_to(self.row, self.column + step)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - HEADER_LINES - 1))

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * len(self.defects))

    def action_open(self) -> None:
        if self.cell:
            self.on_open()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y >= HEADER_LINES and self.defects:
            label, description, cell, _ = self._widths()
            column = self._first_column + max(0, offset.x - _GUTTER - label - description) // cell
            self.move_to(self.scroll_offset.y + offset.y - HEADER_LINES, column)
            if event.chain > 1:
                self.action_open()

    def _widths(self) -> _Widths:
        room, count = self.scrollable_content_region.width - _GUTTER, max(1, len(self.columns))
        wanted = max(self._label_width, 6) + 1
        least, most = _COUNTS if self.data.has_counts else _WORDS
        if not self.data.has_counts and min(wanted, room // 3) + least * count > room:
            least, most = _SIGNS
        label = min(wanted, max(room // 4, room - least * count))
        for_cells = room - label
        if self._is_described and self.data.has_counts and for_cells - least * count > _LEAST_DESCRIPTION:
            for_cells -= 30
        cell = max(least, min(most, for_cells // count))
        in_view = max(1, min(count, (room - label) // cell))
        spare = room - label - cell * in_view
        is_described = self._is_described and spare > _LEAST_DESCRIPTION and in_view == count
        return _Widths(label, min(spare, _LONGEST_DESCRIPTION) if is_described else 0, cell, in_view)

    def render_line(self, y: int) -> Strip:
        width, base = self.scrollable_content_region.width, self.rich_style
        row = self.scroll_offset.y + y - HEADER_LINES
        if not self.defects and y == 1:
            return Strip(_styled([(fitted(f"  {self.empty_text}", width), "dim")], base), width)
        if not self.defects or (y >= HEADER_LINES and row >= len(self.defects)):
            return Strip.blank(width, base)
        widths = self._widths()
        columns = self.columns[self._first_column : self._first_column + widths.columns_in_view]
        if y < HEADER_LINES:
            return Strip(_styled(self._header(y, columns, widths), base)).adjust_cell_length(width, base)
        segments = _styled(self._row_heading(row, widths), base)
        for column in columns:
            is_here = (row, column) == (self.row, self.columns[self.column])
            style = self.get_component_rich_style("grid--cursor") if is_here else base
            marks = self._cell_marks(self.data.cell(self.defects[row]["defect_id"], column), widths.cell - 2)
            inner = Strip(_styled(marks, style)).adjust_cell_length(widths.cell - 2, style)
            left, right = "[]" if is_here else "  "
            segments += [Segment(left, style), *inner, Segment(right, style)]
        return Strip(segments).adjust_cell_length(width, base)

    def _row_heading(self, row: int, widths: _Widths) -> list[Mark]:
        defect, room = self.defects[row], widths.label - 1 - self._marks_width
        if self._shortener is None or self._shortener[0] != room:
            self._shortener = room, Shortener(self._labels, room)
        name = self._shortener[1](self._labels[row]).plain + (" *" if defect["marked"] else "")
        marks = [(" " * _GUTTER + fitted(name, widths.label), "bold" if row == self.row else "")]
        if widths.description:
            marks.append((f" {fitted(one_line(defect['description']), widths.description - 2)} ", "dim"))
        return marks

    def _header(self, y: int, columns: list[GridColumn], widths: _Widths) -> list[Mark]:
        corner = self._corner(widths.label - 1, hidden=len(self.columns) - len(columns))[y]
        marks = [(" " * _GUTTER + fitted(corner, widths.label + widths.description), "dim")]
        if widths.cell < _WORDS[0] and not any(column.name for column in self.columns):
            return marks + self._staggered_names(y, columns, widths.cell)
        if y:
            shorten = Shortener([one_line(column.name) for column in columns], widths.cell - 1)
            names = (shorten(one_line(column.name)).plain for column in columns)
            return marks + [(" " + fitted(name, widths.cell - 1), "dim") for name in names]
        for population, alike in groupby(columns, lambda column: column.population):
            marks.append((" " + fitted(one_line(population), widths.cell * len(list(alike)) - 1), "bold"))
        return marks

    def _corner(self, width: int, hidden: int) -> tuple[str, str]:
        """Return the two lines over the labels: how many columns are out of view, or a cut label's end."""
        label = self._labels[self.row]
        if hidden or cell_len(label) <= width:
            return "", f"← {hidden} more →" if hidden else ""
        rest = "…" + label[len(set_cell_size(label, width - 1)) :]
        first = set_cell_size(rest, width)
        return first, fitted(rest[len(first) :], width)

    def _staggered_names(self, y: int, columns: list[GridColumn], cell: int) -> list[Mark]:
        """Narrow columns take the two header lines in turns, so that each name has twice the room."""
        shorten = Shortener([one_line(column.population) for column in columns], 2 * cell - 1)
        marks = [(" " * cell * y, "")]
        for column in columns[y::2]:
            style = "bold cyan" if column == self.columns[self.column] else "bold"
            marks.append((" " + fitted(shorten(one_line(column.population)).plain, 2 * cell - 1), style))
        return marks

    def _show_totals(self) -> None:
        """Show every population's total, or where they don't all fit, the one under the cursor."""
        totals = {
            population: f"{one_line(population or 'all', 30)}: {hits:,} in {scoreable:,}"
            for population, (hits, scoreable) in self.data.totals.items()
        }
        text = symbols.dotted(*totals.values()) if len(totals) > 1 else ""
        if text and cell_len(text) > self.size.width - 4:
            text = totals[self.columns[min(self.column, len(self.columns) - 1)].population]
        self.border_subtitle = Text(text) if text else None

    def _cell_marks(self, cell: GridCell, width: int) -> list[Mark]:
        doubted = sum(row["count"] for row in cell if row["doubted"] and row["verdict"] == "hit")
        if subject := only_verdict(cell):
            text, style = symbols.verdict_mark(cell[0])
            call, call_style = symbols.call_mark(self._review.call(subject))
            after = [("!" if doubted else "", "bold yellow"), (call[:1], call_style)]
            if width < _WORDS[0] - 2:
                # With room for only one more sign, the call matters more than the doubt.
                return [(text[0], style), *(after[1:] if call and width < 3 else after)]
            if len(text) + 3 > width:
                text = _SHORT_WORDS.get(cell[0]["basis"] or cell[0]["verdict"], text)
            return [(f"{text} ", style), *after]
        if not cell:
            return []
        hits, scoreable = hits_in(cell)
        tally = f"{hits:>2}/{scoreable:<2} "
        return [
            (tally, "" if hits else "dim"),
            *_signs(outcomes(cell), width - max(len(tally), 6) - 4),
            (f" !{doubted}" if doubted else "", "bold yellow"),
        ]


def _signs(counts: Counter[str], room: int) -> list[Mark]:
    """Draw a sign for each verdict, or where there are too many, for each share of them."""
    scale, marks, drawn, so_far = min(1.0, room / counts.total()), [], 0, 0
    for name, (text, style) in symbols.VERDICTS.items():
        so_far += counts[name]
        length = max(0, round(so_far * scale) - drawn)
        if name in ("element", "page") and counts[name]:
            length = max(length, 1)  # A rare hit still gets a sign.
        marks.append((text[0] * length, style))
        drawn += length
    return marks


def _styled(marks: list[Mark], base: Style) -> list[Segment]:
    return [Segment(text, base + Style.parse(style) if style else base) for text, style in marks]

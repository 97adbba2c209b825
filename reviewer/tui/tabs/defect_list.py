"""The Overview's list: a row for each defect, with a cell for each detector and a cursor on one cell."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len

from reviewer.common.text import one_line
from reviewer.render.marks import apportioned
from reviewer.results.cells import Cell, CellKey
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.symbols import ListColumn
from reviewer.tui.widgets.row_list import RowList

# The room that a defect's name keeps, and that of a cell in words and in signs, with its brackets.
_NAME, _WORDS, _SIGNS = 26, 16, 6
_MOST_SIGNS = 9


class DefectRow(NamedTuple):
    """A defect with its `position` in the defects table, and its cells by detector."""

    defect: Row
    position: int
    cells: dict[str | None, Cell]


class DefectList(RowList):
    """Left and right move among the `detectors`. `calls` has the call on each cell that has one."""

    def __init__(self) -> None:
        super().__init__(id="defects", classes="")
        self.detectors: Sequence[str | None] = ()
        self.calls: Mapping[CellKey, str] = {}
        self.column = 0
        self.title = ""
        self._in_view = range(0)

    @property
    def cell(self) -> Cell | None:
        """The cell under the cursor, unless that defect has no run of that detector."""
        return self.current.cells.get(self.detectors[self.column]) if self.rows and self.detectors else None

    def onward(self, step: int) -> Iterator[tuple[int, int, Cell]]:
        """Give the other cells with their row and column, reading across and then down, round the ends."""
        width, count = len(self.detectors), len(self.rows) * len(self.detectors)
        for distance in range(1, count):
            row, column = divmod((self.cursor * width + self.column + step * distance) % count, width)
            if cell := self.rows[row].cells.get(self.detectors[column]):
                yield row, column, cell

    def move_to_cell(self, row: int, column: int) -> None:
        """Put the cursor on a cell, or on the nearest one."""
        self.column = max(0, min(column, len(self.detectors) - 1))
        self.on_resize()
        self.move_to(row)

    def action_sideways(self, step: int) -> None:
        self.move_to_cell(self.cursor, self.column + step)

    def on_resize(self) -> None:
        """Show the cells in words if they all fit, and otherwise as many as fit in signs."""
        room, count = (self.size.width or self.app.size.width) - _NAME - 3, len(self.detectors)
        width = _WORDS if count * (_WORDS + 2) <= room + 4 else max(_SIGNS, room // count - 2)
        fitting = count if width == _WORDS else max(1, min(count, room // (width + 2)))
        first = min(max(self._in_view.start, self.column + 1 - fitting), self.column, count - fitting)
        self._in_view = range(first, first + fitting)
        hidden = f" · ← {count - fitting} more →" if fitting < count else ""
        cells = [
            ListColumn(f" {self.detectors[n] or 'result'}", partial(self._cell_text, n, width), width=width)
            for n in self._in_view
        ]
        self.set_columns(
            [
                ListColumn(self.title + hidden, _name),
                ListColumn("place", lambda row: (symbols.place(row.defect), "cyan"), shown_from=130),
                *cells,
                ListColumn("doubts", _doubts, shown_from=80 + 20 * count),
            ]
        )

    def _cell_text(self, column: int, width: int, row: DefectRow) -> list[symbols.Mark]:
        cell = row.cells.get(self.detectors[column])
        marks = [("… not run" if width == _WORDS else "…", "dim")]
        if cell:
            call, style = symbols.call_mark(self.calls.get(cell.key))
            marks = [*_results(cell, width - 5), ("!" if cell.doubts else "", "bold yellow")]
            marks += [(f" {call[:1]}".rstrip(), f"bold {style}")]
        padding = " " * (width - 2 - sum(cell_len(text) for text, _ in marks))
        left, right = "[]" if row is self.current and column == self.column else "  "
        return [(left, "bold"), *marks, (padding + right, "bold")]


def _name(row: DefectRow) -> str:
    return one_line(row.defect["description"] or row.defect["defect_id"], 400)


def _doubts(row: DefectRow) -> symbols.Mark:
    return symbols.doubts_mark([doubt for cell in row.cells.values() for doubt in cell.doubts])


def _results(cell: Cell, room: int) -> list[symbols.Mark]:
    """Name a cell's one result, or where its runs differ, draw a sign for each share of them."""
    counts = Counter(cell.results)
    marks = [mark for name, mark in symbols.VERDICTS.items() if counts[name]]
    if len(marks) == 1:
        words, style = marks[0]
        return [(words if len(words) <= room else words[0], style)]
    shares = [counts[name] for name in symbols.VERDICTS if counts[name]]
    lengths = apportioned(shares, max(len(shares), min(room, _MOST_SIGNS)))
    signs = [(words[0] * length, style) for (words, style), length in zip(marks, lengths, strict=True)]
    return signs[:room]

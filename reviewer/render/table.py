"""The table kit: rows of text and drawings, as lines that fit a width.

Width goes to what tells rows apart. A column with nothing in it takes none. When room is short,
optional columns go first, then text is shortened, starting with columns that say the same in every
row. A number is never cut, because a cut number reads as another: its column is left out instead.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rich.text import Text

from reviewer.common.text import one_line
from reviewer.render.cutting import Shortener, cut

# Draws itself in the width that it is given.
Drawing = Callable[[int], Text]
Cell = str | Text | Drawing
GAP = 2
_LONGEST_CELL = 400
_SHORTEST_TEXT = 4
_SHORTEST_LABEL = 12
# A column whose rows differ keeps this many cells for each one kept by a column whose rows don't.
_WORTH_OF_VARIETY = 3


class TableColumn(NamedTuple):
    """How one column is laid out."""

    title: Cell = ""
    # Aligned to the right, and never cut. For numbers.
    right: bool = False
    # The least and the greatest width of a column of drawings. Other columns fit their text.
    span: tuple[int, int] | None = None
    # Left out when room is short, the rightmost first.
    optional: bool = False
    # Aligned to the left, and never cut. For totals such as "158 hits in 391".
    whole: bool = False


class TableRow(NamedTuple):
    """One line of a table. A `note` follows the cells. A row with only a note is a heading."""

    cells: Sequence[Cell] = ()
    note: Text | None = None


class Sheet(NamedTuple):
    """A table with the note that explains it. The terminal, the report and its charts all draw it."""

    columns: Sequence[TableColumn] = ()
    rows: Sequence[TableRow] = ()
    note: str = ""
    # Its marks with their meanings, and a last remark.
    keys: Sequence[tuple[Text, str]] = ()
    footnote: str | Text | None = None
    # Whether the columns that don't fit go in further bands, rather than give way.
    in_bands: bool = False

    def lines(self, width: int) -> list[Text]:
        if self.in_bands:
            return banded(self.columns[0], self.columns[1:], self.rows, width)
        return table(self.columns, self.rows, width)


def numbers(*titles: str, optional: bool = False) -> list[TableColumn]:
    """Make a column of numbers for each title."""
    return [TableColumn(title, right=True, optional=optional) for title in titles]


def heading(text: str, style: str = "bold") -> TableRow:
    """Make a row that names the rows under it."""
    return TableRow(note=Text(text, style))


def table(columns: Sequence[TableColumn], rows: Sequence[TableRow], width: int) -> list[Text]:
    """Lay out a table. The result has a line for each row, after a header line if any column has a title."""
    if not rows:
        return []
    widths = column_widths(columns, rows, width)
    shorteners = {index: Shortener(_texts(index, rows), room) for index, room in widths.items()}
    titles = [Text(one_line(c.title), "dim") if isinstance(c.title, str) else c.title for c in columns]
    lines = []
    for row in (TableRow(titles), *rows):
        parts = [
            _padded(shorteners[index](_drawn(row.cells[index], room)), room, columns[index].right)
            for index, room in widths.items()
            if index < len(row.cells)
        ]
        if row.note:
            parts.append(row.note)
        line = Text(" " * GAP).join(parts)
        line.rstrip()
        lines.append(cut(line, width))
    return lines if lines[0].plain else lines[1:]


def banded(
    label: TableColumn, columns: Sequence[TableColumn], rows: Sequence[TableRow], width: int
) -> list[Text]:
    """Lay out a table, repeating its labels in bands if its columns don't fit side by side."""
    room = width - min(_natural_width(0, label, rows), width // 3)
    starts, used = [0], 0
    for index, column in enumerate(columns):
        needed = GAP + _natural_width(index + 1, column, rows)
        if used and used + needed > room:
            starts.append(index)
            used = 0
        used += needed
    lines: list[Text] = []
    for start, end in pairwise([*starts, len(columns)]):
        band = [row._replace(cells=[*row.cells[:1], *row.cells[1 + start : 1 + end]]) for row in rows]
        if lines:
            lines.append(Text())
        lines += table([label, *columns[start:end]], band, width)
    return lines


def column_widths(columns: Sequence[TableColumn], rows: Sequence[TableRow], width: int) -> dict[int, int]:
    """Share out the width. The result has the index and the width of each column that is shown."""
    natural = {
        index: _natural_width(index, column, rows)
        for index, column in enumerate(columns)
        if column.span or any(_texts(index, rows))
    }
    text_columns = [index for index in natural if _may_be_cut(columns[index])]

    def spare(widths: dict[int, int]) -> int:
        return width - sum(widths.values()) - GAP * (len(widths) - 1)

    def squeezed(most: int) -> dict[int, int]:
        return {index: min(size, most) if index in text_columns else size for index, size in natural.items()}

    for index in reversed(list(natural)):
        if columns[index].optional and spare(squeezed(max(_SHORTEST_LABEL, width // 3))) < 0:
            del natural[index]
    while len(natural) > 1 and spare(squeezed(_SHORTEST_TEXT)) < 0:
        natural.popitem()

    widths = squeezed(width)
    worth = {
        index: _WORTH_OF_VARIETY if len(set(_texts(index, rows))) > 1 else 1
        for index in text_columns
        if index in widths
    }
    for _ in range(-spare(widths)):
        if wide := [index for index in worth if widths[index] > _SHORTEST_TEXT]:
            widths[max(wide, key=lambda index: widths[index] / worth[index])] -= 1

    spans = {index: span for index in widths if (span := columns[index].span)}
    extra = max(0, spare(widths)) // max(1, len(spans))
    return widths | {index: min(most, least + extra) for index, (least, most) in spans.items()}


def _may_be_cut(column: TableColumn) -> bool:
    return not (column.right or column.whole or column.span)


def _texts(index: int, rows: Sequence[TableRow]) -> list[str]:
    cells = (row.cells[index] for row in rows if index < len(row.cells))
    return [_drawn(cell, 0).plain for cell in cells if isinstance(cell, str | Text)]


def _natural_width(index: int, column: TableColumn, rows: Sequence[TableRow]) -> int:
    if column.span:
        return column.span[0]
    cells = [column.title, *(row.cells[index] for row in rows if index < len(row.cells))]
    return max(_drawn(cell, 0).cell_len for cell in cells)


def _drawn(cell: Cell, width: int) -> Text:
    if isinstance(cell, str):
        return Text(one_line(cell, _LONGEST_CELL))
    return cell if isinstance(cell, Text) else cell(width)


def _padded(text: Text, width: int, right: bool) -> Text:
    padding = " " * (width - text.cell_len)
    return Text.assemble(padding, text) if right else Text.assemble(text, padding)

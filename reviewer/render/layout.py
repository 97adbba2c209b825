"""Lines of text that fit a width: paragraphs, and tables with drawings in their cells."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

Drawing = Callable[[int], Text]
Cell = str | Text | Drawing
_GAP = 2
_LONGEST_LINE = 110
_SHORTEST_LABEL = 12


class Column(NamedTuple):
    """A column of drawings has a `span`: its least and greatest width. Others fit their text."""

    title: Cell = ""
    right: bool = False
    span: tuple[int, int] | None = None
    # Dropped where room is short, the rightmost first.
    optional: bool = False


class Row(NamedTuple):
    """A `note` takes the place of the missing cells. With no cells at all, it is a heading."""

    cells: Sequence[Cell] = ()
    note: Text | None = None


def heading(text: str, style: str = "bold") -> Row:
    return Row(note=Text(text, style))


def paragraph(text: str | Text | None, width: int, style: str = "dim") -> list[Text]:
    if not text:
        return []
    whole = Text(text, style) if isinstance(text, str) else text
    lines = list(whole.wrap(Console(), min(width, _LONGEST_LINE), overflow="fold"))
    for line in lines:
        line.rstrip()
    return lines


def legend(entries: Iterable[tuple[Text, str]], width: int) -> list[Text]:
    lines: list[Text] = []
    for mark, meaning in entries:
        entry = Text.assemble(mark, (f" {meaning}", "dim"))
        if lines and lines[-1].cell_len + 3 + entry.cell_len <= width:
            lines[-1].append("   ").append(entry)
        else:
            lines.append(_fitted(entry, width))
    return lines


def spaced(*blocks: list[Text]) -> list[Text]:
    """The blocks that have lines, with an empty line between them."""
    return [line for block in blocks if block for line in (Text(), *block)][1:]


def table(columns: Sequence[Column], rows: Sequence[Row], width: int) -> list[Text]:
    """The first column holds labels, and gives way where the others need its room."""
    if not rows:
        return []
    widths = _widths(columns, rows, width)
    header = Row([Text(c.title, "dim") if isinstance(c.title, str) else c.title for c in columns])
    lines = []
    for row in (header, *rows):
        cells = [
            _padded(row.cells[index], room, columns[index].right)
            for index, room in widths.items()
            if index < len(row.cells)
        ]
        line = _fitted(Text(" " * _GAP).join([*cells, *([row.note] if row.note else [])]), width)
        line.rstrip()
        lines.append(line)
    return lines if lines[0].plain else lines[1:]


def banded(label: Column, columns: Sequence[Column], rows: Sequence[Row], width: int) -> list[Text]:
    """A table of like columns of drawings, repeated in bands if they don't fit side by side."""
    least = max(column.span[0] if column.span else 0 for column in columns) + _GAP
    at_once = max(1, (width - min(_natural(0, label, rows), width // 3)) // least)
    bands = []
    for start in range(0, len(columns), at_once):
        cut = [
            row._replace(cells=[*row.cells[:1], *row.cells[1 + start : 1 + start + at_once]]) for row in rows
        ]
        bands.append(table([label, *columns[start : start + at_once]], cut, width))
    return spaced(*bands)


def _widths(columns: Sequence[Column], rows: Sequence[Row], width: int) -> dict[int, int]:
    widths = {
        i: column.span[0] if column.span else _natural(i, column, rows) for i, column in enumerate(columns)
    }
    label = widths[0]
    widths[0] = min(label, max(_SHORTEST_LABEL, width // 3))

    def spare() -> int:
        return width - sum(widths.values()) - _GAP * (len(widths) - 1)

    for index in reversed(range(len(columns))):
        if spare() < 0 and columns[index].optional:
            del widths[index]
    widths[0] = max(1, min(label, widths[0] + spare()))
    spans = {index: span for index in widths if (span := columns[index].span)}
    extra = max(0, spare()) // max(1, len(spans))
    return widths | {index: min(most, least + extra) for index, (least, most) in spans.items()}


def _natural(index: int, column: Column, rows: Sequence[Row]) -> int:
    cells = [column.title, *(row.cells[index] for row in rows if index < len(row.cells))]
    return max(_drawn(cell, 0).cell_len for cell in cells)


def _drawn(cell: Cell, width: int) -> Text:
    return Text(cell) if isinstance(cell, str) else cell if isinstance(cell, Text) else cell(width)


def _padded(cell: Cell, width: int, right: bool) -> Text:
    text = _fitted(_drawn(cell, width), width)
    padding = " " * (width - text.cell_len)
    return Text.assemble(padding, text) if right else Text.assemble(text, padding)


def _fitted(text: Text, width: int) -> Text:
    fitted = text.copy()
    fitted.truncate(width, overflow="ellipsis")
    return fitted

"""One of the terminal's tables as an SVG chart, with its intervals drawn to scale."""

import textwrap
from collections.abc import Sequence

from rich.text import Text

from reviewer.render import svg
from reviewer.render.plot import AS_PREDICTED, PREDICTED, Axis, IntervalDrawing
from reviewer.render.svg import MARGIN, Canvas, clipped, text_width
from reviewer.render.table import Cell, Sheet, TableRow

_ROW, _GAP, _PLOT, _LEAST_WIDTH, _LONGEST_LABEL = 22, 22, 320, 640, 48


def sheet_chart(title: str, sheet: Sheet, notes: Sequence[str]) -> str:
    """Draw the titles and the rows, and under them the keys and the notes."""
    rows = [TableRow([Text(c.title, "dim") if isinstance(c.title, str) else c.title for c in sheet.columns])]
    rows += sheet.rows
    lefts = [MARGIN]
    for number in range(len(sheet.columns)):
        needed = max(_width(row.cells[number]) for row in rows if number < len(row.cells))
        lefts.append(lefts[-1] + needed + _GAP * bool(needed))
    width = max(lefts[-1], _LEAST_WIDTH)
    canvas, y = Canvas(), 0
    for row in rows:
        y += _ROW
        for column, cell, left, end in zip(sheet.columns, row.cells, lefts, lefts[1:], strict=False):
            if isinstance(cell, Axis):
                for quarter, label in enumerate(cell.labels):
                    canvas.text(left + _PLOT * quarter / 4, y, label, svg.MUTED, "middle")
            elif isinstance(cell, IntervalDrawing):
                _interval(canvas, cell, left, y)
            elif column.right:
                canvas.styled(end - _GAP, y, _text(cell), "end")
            else:
                canvas.styled(left, y, _text(cell))
        if row.note and not row.cells:
            canvas.box(MARGIN, y, width - 2 * MARGIN, _ROW, svg.BAND)
        if row.note:
            canvas.styled(lefts[len(row.cells)], y, row.note)
    footer = [Text.assemble(mark, (f" {meaning}", "dim")) for mark, meaning in sheet.keys]
    footer += [Text(line, "dim") for note in notes for line in textwrap.wrap(note, width // 8)]
    for line in footer:
        y += _ROW - 3
        canvas.styled(MARGIN, y + 12, line)
    return canvas.document(title, width, y + 12 + MARGIN)


def _text(cell: Cell) -> Text:
    if isinstance(cell, str):
        return Text(clipped(cell, _LONGEST_LABEL))
    return cell if isinstance(cell, Text) else Text()


def _width(cell: Cell) -> int:
    return _PLOT if isinstance(cell, Axis | IntervalDrawing) else text_width(_text(cell).plain)


def _interval(canvas: Canvas, drawing: IntervalDrawing, left: int, y: int) -> None:
    def across(value: float) -> int:
        return left + drawing.scale.cell(value, _PLOT + 1)

    for quarter in drawing.scale.quarters():
        canvas.box(across(quarter), y, 1, _ROW, svg.MUTED if quarter == drawing.null else svg.GRID)
    if drawing.interval:
        start, end = map(across, drawing.interval)
        canvas.box(start, y, end - start, 1.2 if drawing.is_thin else 3, svg.BLUE)
    canvas.add("circle", cx=across(drawing.point), cy=y, r=4.5, fill=svg.INK)
    if drawing.predicted is not None:
        mark = AS_PREDICTED if across(drawing.predicted) == across(drawing.point) else PREDICTED
        canvas.styled(across(drawing.predicted), y, mark.text(), "middle")

"""A small SVG canvas. The same calls give the same bytes, and users' text stays text."""

import textwrap
from collections.abc import Callable, Sequence
from xml.sax.saxutils import escape

from rich.cells import cell_len, set_cell_size

from reviewer.common.text import one_line

INK, MUTED, GRID, BAND = "#1f2328", "#59636e", "#d8dee4", "#f6f8fa"
# From Okabe and Ito's palette, which people with colour blindness can tell apart.
BLUE, GREEN, AMBER, RED = "#0072b2", "#009e73", "#e69f00", "#d55e00"
GREY, GREEN_TINT, AMBER_TINT = "#8c959f", "#dff3ec", "#fdf1d6"
MARGIN = 20
ROW = 22
# No font can be measured here, so this is wide enough for the common ones at our size.
_LETTER_WIDTH = 7.6
_LEAST_WIDTH = 640
_NOT_IN_XML = {0xFFFE: "\ufffd", 0xFFFF: "\ufffd"}


def clipped(text: str, letters: int) -> str:
    """Shorten a text in its middle, since the labels of one chart often start alike."""
    if cell_len(text) <= letters:
        return text
    ending = set_cell_size(text[::-1], letters // 3)[::-1]
    return f"{set_cell_size(text, letters - 1 - letters // 3)}…{ending}"


def text_width(*texts: str) -> int:
    """Estimate the room that the widest of them needs."""
    return round(max(map(cell_len, texts), default=0) * _LETTER_WIDTH)


class Canvas:
    def __init__(self) -> None:
        self._elements: list[str] = []

    def add(self, tag: str, content: str | None = None, /, **attributes: float | str) -> None:
        written = "".join(
            f' {name.replace("_", "-")}="{value if isinstance(value, str) else format(round(value, 1), "g")}"'
            for name, value in attributes.items()
        )
        ending = "/>" if content is None else f">{_as_xml(content)}</{tag}>"
        self._elements.append(f"<{tag}{written}{ending}")

    def text(
        self,
        x: float | str,
        y: float,
        content: str,
        fill: str = INK,
        anchor: str = "start",
        bold: bool = False,
    ) -> None:
        """`y` is the middle of the line."""
        weight = {"font_weight": "bold"} if bold else {}
        self.add("text", content, x=x, y=y + 4.5, fill=fill, text_anchor=anchor, **weight)

    def line(
        self, start: tuple[float, float], end: tuple[float, float], stroke: str, width: float = 1
    ) -> None:
        self.add("line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], stroke=stroke, stroke_width=width)

    def dot(self, x: float, y: float, radius: float, fill: str) -> None:
        self.add("circle", cx=x, cy=y, r=radius, fill=fill)

    def box(self, x: float, y: float, width: float, height: float, fill: str, radius: float = 0) -> None:
        """Draw a rectangle. `y` is its middle, as for a text."""
        self.add("rect", x=x, y=y - height / 2, width=width, height=height, rx=radius, fill=fill)

    def whiskers(self, start: float, end: float, y: float, colour: str, width: float = 2) -> None:
        self.line((start, y), (end, y), colour, width)
        for x in (start, end):
            self.line((x, y - 5), (x, y + 5), colour, width)

    def finished(self, title: str, width: int, y: int, keys: "Sequence[Key]", notes: Sequence[str]) -> str:
        """Add the legend and the notes under the last row, which is at `y`, and return the document."""
        width = max(width, _LEAST_WIDTH)
        x, y = MARGIN, y + ROW + 12
        for symbol, meaning in keys:
            needed = 26 + text_width(meaning) * 7 // 8 + 18
            if x > MARGIN and x + needed > width:
                x, y = MARGIN, y + ROW
            symbol(self, x + 10, y)
            self.text(x + 26, y, meaning, MUTED)
            x += needed
        y += 5
        for note in notes:
            for line in textwrap.wrap(note, int((width - 2 * MARGIN) / _LETTER_WIDTH * 1.1)):
                y += ROW - 3
                self.text(MARGIN, y, line, MUTED)
        return self.document(title, width, y + MARGIN)

    def document(self, title: str, width: int, height: int, fluid: bool = False) -> str:
        """Return the drawing on white, so that it reads on a dark page too.

        A `fluid` one is laid out anew at another width, and any other is scaled.
        """
        sizing = 'class="fluid"' if fluid else f'viewBox="0 0 {width} {height}"'
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
                f' {sizing} role="img"'
                ' font-family="Helvetica, Arial, sans-serif" font-size="13">',
                f"<title>{_as_xml(title)}</title>",
                '<rect width="100%" height="100%" fill="#fff"/>',
                *self._elements,
                "</svg>\n",
            ]
        )


# Draws a mark with its middle at x, y.
Symbol = Callable[[Canvas, float, float], None]
# An entry of a legend.
Key = tuple[Symbol, str]


def _as_xml(text: str) -> str:
    return escape(one_line(text, 400).translate(_NOT_IN_XML))

"""A small SVG canvas. The same calls give the same bytes, and users' text stays text."""

from xml.sax.saxutils import escape

from rich.cells import cell_len, set_cell_size

from reviewer.common.text import one_line

INK, MUTED, GRID, BAND = "#1f2328", "#59636e", "#d8dee4", "#f6f8fa"
# From Okabe and Ito's palette, which people with colour blindness can tell apart.
BLUE, GREEN, RED = "#0072b2", "#009e73", "#d55e00"
MARGIN = 20
# No font can be measured here, so this is wide enough for the common ones at our size.
_LETTER_WIDTH = 7.6
_NOT_IN_XML = {0xFFFE: "\ufffd", 0xFFFF: "\ufffd"}


def clipped(text: str, letters: int) -> str:
    return text if cell_len(text) <= letters else set_cell_size(text, letters - 1) + "…"


def text_width(*texts: str) -> int:
    """Room for the widest of them."""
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
        self, x: float, y: float, content: str, fill: str = INK, anchor: str = "start", bold: bool = False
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

    def document(self, title: str, width: int, height: int) -> str:
        """On white, so that it reads on a dark page too."""
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
                f' viewBox="0 0 {width} {height}" role="img"'
                ' font-family="Helvetica, Arial, sans-serif" font-size="13">',
                f"<title>{_as_xml(title)}</title>",
                f'<rect width="{width}" height="{height}" fill="#fff"/>',
                *self._elements,
                "</svg>\n",
            ]
        )


def _as_xml(text: str) -> str:
    return escape(one_line(text, 400).translate(_NOT_IN_XML))

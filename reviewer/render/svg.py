"""A small SVG canvas. The same calls give the same bytes, and users' text stays text."""

from xml.sax.saxutils import escape

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from reviewer.common.text import one_line

INK, MUTED, GRID, BAND = "#1f2328", "#59636e", "#d8dee4", "#f6f8fa"
# After Okabe and Ito's palette, which people with colour blindness can tell apart.
BLUE = "#0072b2"
_COLOURS = {"cyan": BLUE, "green": "#007a5a", "yellow": "#9a5b00", "magenta": "#d55e00"}
MARGIN = 20
# No font can be measured here, so this is wide enough for the common ones at our size.
_LETTER_WIDTH = 7.6
_CONSOLE = Console()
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

    def styled(self, x: float, y: float, text: Text, anchor: str = "start") -> None:
        """Write the terminal's text, in colours that read on white."""
        spans = ""
        for words, style, _ in Text.assemble(text).render(_CONSOLE):
            fill = MUTED if style and style.dim else INK
            if style and style.color:
                fill = _COLOURS.get(style.color.name, fill)
            weight = "bold" if style and style.bold else "normal"
            spans += f'<tspan fill="{fill}" font-weight="{weight}">{_as_xml(words)}</tspan>'
        place = f'x="{x:g}" y="{y + 4.5:g}" text-anchor="{anchor}"'
        self._elements.append(f'<text {place} xml:space="preserve">{spans}</text>')

    def box(self, x: float, y: float, width: float, height: float, fill: str, radius: float = 0) -> None:
        """Draw a rectangle. `y` is its middle, as for a text."""
        self.add("rect", x=x, y=y - height / 2, width=width, height=height, rx=radius, fill=fill)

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


def _as_xml(text: str) -> str:
    return escape(one_line(text, 400).translate(_NOT_IN_XML))

"""Drawings one line high. Each tells its story by shape, and colour only helps."""

from collections.abc import Sequence
from statistics import quantiles

from rich.text import Text

from reviewer.render.plot import POINT, Glyph, Track
from reviewer.render.table import Drawing

WHISKER = Glyph("─", "dim")
BOX = Glyph("━", "cyan")
CAUGHT = Glyph("●", "green")
UNCAUGHT = Glyph("○", "dim")


def box_plot(ordered: Sequence[int], top: int) -> Drawing:
    """Draw the range, the middle half and the median, on a scale from 0 to `top`."""
    lower, median, upper = quantiles(ordered, method="inclusive") if len(ordered) > 1 else [ordered[0]] * 3

    def draw(width: int) -> Text:
        track = Track(width)
        track.draw(WHISKER, ordered[0] / top, ordered[-1] / top)
        track.draw(BOX, lower / top, upper / top)
        track.draw(POINT, median / top)
        return track.text()

    return draw


def apportioned(counts: Sequence[int], room: int) -> list[int]:
    """Scale counts down to fit the room, so that no kind that occurs disappears."""
    total = sum(counts)
    if total <= room:
        return list(counts)
    cells = [count and max(1, count * room // total) for count in counts]
    while sum(cells) != room:
        owed = [count * room / total - given for count, given in zip(counts, cells, strict=True)]
        if sum(cells) < room:
            cells[owed.index(max(owed))] += 1
        else:
            cells[cells.index(max(cells))] -= 1
    return cells


def pictogram(counts: Sequence[tuple[Glyph, int]], label: str = "") -> Drawing:
    """Draw a mark for each thing counted, as far as there is room after the label."""

    def draw(width: int) -> Text:
        cells = apportioned([count for _, count in counts], max(0, width - len(label)))
        drawn = ((mark.character * n, mark.style) for (mark, _), n in zip(counts, cells, strict=True))
        return Text.assemble(label, *drawn)

    return draw


def bar(fraction: float, style: str) -> Drawing:
    """Draw a bar. Only 0 is empty, and only 1 is full."""

    def draw(width: int) -> Text:
        halves = min(max(round(2 * fraction * width), fraction > 0), 2 * width - (fraction < 1))
        filled = "━" * (halves // 2) + "╸" * (halves % 2)
        return Text.assemble((filled, style), ("┈" * (width - len(filled)), "dim"))

    return draw

"""Drawings one line high. Each tells its story by shape, and colour only helps."""

from collections.abc import Sequence
from statistics import quantiles
from typing import NamedTuple

from rich.text import Text

from reviewer.render.layout import Drawing
from reviewer.results.rates import Rate


class Mark(NamedTuple):
    glyph: str
    style: str

    def text(self, suffix: str = "") -> Text:
        return Text(self.glyph + suffix, self.style)


BLANK = Mark(" ", "")
TICK = Mark("·", "dim")
CLUSTER_INTERVAL = Mark("━", "cyan")
BOOTSTRAP_INTERVAL = Mark("─", "cyan")
POINT = Mark("●", "bold")
CEILING = Mark("◇", "magenta")
ON_CEILING = Mark("◆", "magenta")
WHISKER = Mark("─", "dim")
BOX = Mark("━", "cyan")
CAUGHT = Mark("●", "green")
UNCAUGHT = Mark("○", "dim")
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)


class _Track:
    """A line of cells on which 0 is the first and 1 the last."""

    def __init__(self, width: int) -> None:
        self.cells = [BLANK] * width
        for quarter in _QUARTERS:
            self.draw(TICK, quarter)

    def cell(self, value: float) -> int:
        return int(value * (len(self.cells) - 1) + 0.5)

    def draw(self, mark: Mark, start: float, end: float | None = None) -> None:
        for index in range(self.cell(start), self.cell(start if end is None else end) + 1):
            self.cells[index] = mark

    def text(self) -> Text:
        return Text.assemble(*self.cells)


def axis(labels: Sequence[str]) -> Drawing:
    """Five labels, over the ticks of a track. The inner ones go where they would crowd."""

    def draw(width: int) -> Text:
        longest = max(map(len, labels))
        step = 1 if width > 6 * longest + 4 else 2 if width > 3 * longest + 2 else 4
        line = [" "] * width
        for quarter, label in list(zip(_QUARTERS, labels, strict=True))[::step]:
            start = max(0, min(_Track(width).cell(quarter) - len(label) // 2, width - len(label)))
            line[start : start + len(label)] = label
        return Text("".join(line), "dim")

    return draw


def rate_plot(rate: Rate) -> Drawing:
    def draw(width: int) -> Text:
        track = _Track(width)
        if interval := rate.leading_interval:
            track.draw(CLUSTER_INTERVAL if rate.clusters else BOOTSTRAP_INTERVAL, *interval)
        track.draw(POINT, rate.share.rate)
        if rate.ceiling is not None:
            met = track.cell(rate.ceiling) == track.cell(rate.share.rate)
            track.draw(ON_CEILING if met else CEILING, rate.ceiling)
        return track.text()

    return draw


def box_plot(ordered: Sequence[int], top: int) -> Drawing:
    """The range, the middle half and the median, on a scale from 0 to `top`."""
    lower, median, upper = quantiles(ordered, method="inclusive") if len(ordered) > 1 else [ordered[0]] * 3

    def draw(width: int) -> Text:
        track = _Track(width)
        track.draw(WHISKER, ordered[0] / top, ordered[-1] / top)
        track.draw(BOX, lower / top, upper / top)
        track.draw(POINT, median / top)
        return track.text()

    return draw


def apportioned(counts: Sequence[int], room: int) -> list[int]:
    """The counts if they fit. Otherwise in proportion, and no kind that occurs disappears."""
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


def pictogram(counts: Sequence[tuple[Mark, int]], label: str = "") -> Drawing:
    """A mark for each thing counted, as far as there is room after the label."""

    def draw(width: int) -> Text:
        cells = apportioned([count for _, count in counts], max(0, width - len(label)))
        drawn = ((mark.glyph * n, mark.style) for (mark, _), n in zip(counts, cells, strict=True))
        return Text.assemble(label, *drawn)

    return draw


def bar(fraction: float, style: str) -> Drawing:
    """Only 0 is empty, and only 1 is full."""

    def draw(width: int) -> Text:
        halves = min(max(round(2 * fraction * width), fraction > 0), 2 * width - (fraction < 1))
        filled = "━" * (halves // 2) + "╸" * (halves % 2)
        return Text.assemble((filled, style), ("┈" * (width - len(filled)), "dim"))

    return draw

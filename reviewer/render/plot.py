"""The plot kit: intervals drawn along an axis, one line each. Shape tells the story, and colour helps."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from rich.text import Text

from reviewer.render.table import TableColumn, TableRow, table


class Glyph(NamedTuple):
    """One character with its style."""

    character: str
    style: str

    def text(self, suffix: str = "") -> Text:
        return Text(self.character + suffix, self.style)


BLANK = Glyph(" ", "")
TICK = Glyph("·", "dim")
POINT = Glyph("●", "bold")
INTERVAL = Glyph("━", "cyan")
THIN_INTERVAL = Glyph("─", "cyan")
PREDICTED, AS_PREDICTED = Glyph("◇", "magenta"), Glyph("◆", "magenta")
NO_DIFFERENCE = Glyph("┊", "dim")
_QUARTERS = (0, 0.25, 0.5, 0.75, 1)
_MARGIN = 0.08
_WIDEST_PLOT = 90


class Scale(NamedTuple):
    """The values at the two ends of an axis. Ratios are drawn on a `logarithmic` one."""

    low: float = 0.0
    high: float = 1.0
    logarithmic: bool = False

    @classmethod
    def around(cls, values: Iterable[float], logarithmic: bool = False) -> "Scale":
        """Make a scale that holds the values with a margin. Those that it can't hold are ignored."""
        stretch = cls(logarithmic=logarithmic)._stretched
        places = [place for place in map(stretch, values) if math.isfinite(place)] or [0.0]
        margin = _MARGIN * (max(places) - min(places)) or 1
        low, high = min(places) - margin, max(places) + margin
        if logarithmic:
            return cls(math.exp(max(low, -700)), math.exp(min(high, 700)), True)
        return cls(low, high)

    def cell(self, value: float, width: int) -> int:
        """Find the cell in which a value falls. A value beyond an end falls in the cell at that end."""
        low, high = self._stretched(self.low), self._stretched(self.high)
        share = (self._stretched(value) - low) / (high - low or 1)
        if math.isnan(share):
            return 0
        return int(min(max(share, 0), 1) * (width - 1) + 0.5)

    def quarters(self) -> list[float]:
        """List both ends and the three values that cut a linear scale into quarters."""
        return [self.low + quarter * (self.high - self.low) for quarter in _QUARTERS]

    def _stretched(self, value: float) -> float:
        if not self.logarithmic:
            return value
        return math.log(value) if value > 0 else -math.inf


ZERO_TO_ONE = Scale()


class Track:
    """One line of cells along a scale. Whatever is drawn later covers what was drawn before."""

    def __init__(self, width: int, scale: Scale = ZERO_TO_ONE, ticks: bool = True) -> None:
        self.cells = [BLANK] * width
        self._scale = scale
        for quarter in scale.quarters() if ticks else ():
            self.draw(TICK, quarter)

    def cell(self, value: float) -> int:
        return self._scale.cell(value, len(self.cells))

    def draw(self, glyph: Glyph, start: float, end: float | None = None) -> None:
        """Put the glyph at `start`, or all the way from there to `end`."""
        for index in range(self.cell(start), self.cell(start if end is None else end) + 1):
            self.cells[index] = glyph

    def text(self) -> Text:
        return glyph_line(self.cells)


def glyph_line(cells: Iterable[tuple[str, str]]) -> Text:
    """Join characters, each with its style, into one line."""
    line = Text()
    for style, run in groupby(cells, key=lambda cell: cell[1]):
        line.append("".join(character for character, _ in run), style)
    return line


@dataclass(frozen=True)
class Axis:
    """Draws five labels over the ticks of a track. The inner ones are left out where they would crowd."""

    labels: Sequence[str]

    def __call__(self, width: int) -> Text:
        longest = max(map(len, self.labels))
        step = 4
        if width > 6 * longest + 4:
            step = 1
        elif width > 3 * longest + 2:
            step = 2
        places = {ZERO_TO_ONE.cell(_QUARTERS[at], width): self.labels[at] for at in range(0, 5, step)}
        return ruled_axis(places, width)[1]


PERCENT_AXIS = Axis(["0", "25%", "50%", "75%", "100%"])


def ruled_axis(ticks: Mapping[int, str], width: int) -> tuple[Text, Text]:
    """Draw a rule with a tick in each given cell, and the line of labels that goes under it.

    A label that would touch an earlier one is left out, with its tick.
    """
    rule, labels = ["─"] * width, [" "] * width
    for cell, label in ticks.items():
        first = max(0, min(cell - len(label) // 2, width - len(label)))
        if not "".join(labels[max(first - 1, 0) : first + len(label) + 1]).strip():
            rule[cell] = "┬"
            labels[first : first + len(label)] = label
    return Text("".join(rule), "dim"), Text("".join(labels).rstrip(), "dim")


@dataclass(frozen=True)
class IntervalDrawing:
    """Draws an estimate on its interval, for a table's cell. `null` is the value that means no difference."""

    point: float
    interval: tuple[float, float] | None
    scale: Scale = ZERO_TO_ONE
    null: float | None = None
    predicted: float | None = None
    is_thin: bool = False

    def __call__(self, width: int) -> Text:
        track = Track(width, self.scale)
        if self.interval:
            track.draw(THIN_INTERVAL if self.is_thin else INTERVAL, *self.interval)
        if self.null is not None:
            covered = self.interval is not None and self.interval[0] <= self.null <= self.interval[1]
            track.draw(Glyph("┿", INTERVAL.style) if covered else NO_DIFFERENCE, self.null)
        track.draw(POINT, self.point)
        if self.predicted is not None:
            met = track.cell(self.predicted) == track.cell(self.point)
            track.draw(AS_PREDICTED if met else PREDICTED, self.predicted)
        return track.text()


class PlottedInterval(NamedTuple):
    """One line of an interval plot. Without a `point` it is a shaded range, whose ends may be infinite."""

    label: str
    low: float
    high: float
    point: float | None = None
    style: str = ""


def interval_plot(
    intervals: Sequence[PlottedInterval], width: int, written: Callable[[float], str], *, of_ratios: bool
) -> list[Text]:
    """Plot intervals over one axis, whose ticks are their ends and points as `written` puts them."""
    null = 1.0 if of_ratios else 0.0
    values = [null]
    for interval in intervals:
        for value in (interval.low, interval.high, interval.point):
            if value is not None and math.isfinite(value) and (value > 0 or not of_ratios):
                values.append(value)
    scale = Scale.around(values, logarithmic=of_ratios)

    def line(interval: PlottedInterval, room: int) -> Text:
        track = Track(room, scale, ticks=False)
        track.draw(NO_DIFFERENCE, null)
        track.draw(Glyph("░" if interval.point is None else "─", interval.style), interval.low, interval.high)
        if interval.point is not None:
            for value, character in ((interval.low, "├"), (interval.high, "┤"), (interval.point, "●")):
                track.draw(Glyph(character, f"bold {interval.style}".strip()), value)
        return track.text()

    def foot(room: int) -> tuple[Text, Text]:
        ticks: dict[int, str] = {}
        for value in values:
            ticks.setdefault(scale.cell(value, room), written(value))
        return ruled_axis(ticks, room)

    rows = [TableRow([Text(interval.label, "dim"), partial(line, interval)]) for interval in intervals]
    rows += [TableRow(["", lambda room: foot(room)[0]]), TableRow(["", lambda room: foot(room)[1]])]
    return table([TableColumn(), TableColumn(span=(8, _WIDEST_PLOT))], rows, min(width, _WIDEST_PLOT))

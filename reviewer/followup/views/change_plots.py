"""Plots drawn with text. Shapes tell on from off; colour only repeats it."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from rich.text import Text

from reviewer.followup.attribution.log import DAY, HOUR, Floats
from reviewer.followup.changes.measurement import Measurement, moment
from reviewer.render.plot import glyph_line, ruled_axis

STYLES = {True: "magenta", False: "cyan"}
POINTS = {True: "•", False: "·"}
LINES = {True: "━", False: "─"}
BANDS = {True: "█", False: "░"}
_BOTH = "▒"
_HEIGHT = 12
_GUTTER = 8
_WIDEST = 150
_TICKS = (
    1,
    5,
    15,
    60,
    300,
    900,
    1800,
    *(HOUR * n for n in (1, 2, 3, 6, 12)),
    *(DAY * n for n in (1, 2, 4, 7, 14)),
)

_Cell = tuple[str, str]


def figure(value: float) -> str:
    """Three significant digits, in at most six characters for ordinary sizes."""
    if 1000 <= abs(value) < 1e5:
        return f"{value:,.0f}"
    return (
        np.format_float_positional(value, 3, fractional=False, trim="-")
        if 1e-3 <= abs(value) < 1000
        else f"{value:.2g}"
    )


def time_plot(measurement: Measurement, width: int) -> list[Text]:
    """Rows as points and each block's centre as a line, over a band that shows the state."""
    blocks, points = measurement.found.blocks, measurement.points
    columns = max(min(width, _WIDEST) - _GUTTER - 1, 8)
    start, end = min(block.start for block in blocks), max(block.end for block in blocks)
    scale: Callable[[Floats], Floats] = np.asarray if points.is_rate else np.log
    centres, heights = scale(np.array([block.centre for block in blocks])), scale(points.values)
    low, high = np.quantile(heights, [0, 0.98] if points.is_rate else [0.04, 0.96])
    low, high = 0 if points.is_rate else min(low, centres.min()), max(high, centres.max())
    step = ((high - low) or 1) / (_HEIGHT - 1)

    def across(seconds: float) -> int:
        return min(int((seconds - start) / (end - start or 1) * columns), columns - 1)

    grid = [[(" ", "")] * columns for _ in range(_HEIGHT)]
    for index in np.unique(np.linspace(0, len(points) - 1, 2 * columns).astype(int)).tolist():
        on, level = bool(points.on[index]), round((heights[index] - low) / step)
        if 0 <= level < _HEIGHT:
            grid[level][across(points.times[index])] = (POINTS[on], STYLES[on])
    states: list[set[bool]] = [set() for _ in range(columns)]
    in_turn = all(earlier.end <= later.start for earlier, later in pairwise(blocks))
    for block, centre in zip(blocks, centres, strict=True):
        for column in range(across(block.start), across(block.end) + 1):
            grid[round((centre - low) / step)][column] = (LINES[block.on], f"bold {STYLES[block.on]}")
            # Neighbouring blocks share the column where one gives way to the other.
            follows = in_turn and column == across(block.start) < across(block.end) and states[column]
            states[column] |= set() if follows else {block.on}

    lines = []
    for level in reversed(range(_HEIGHT)):
        value, has_tick = low + level * step, level in (0, 4, 7, _HEIGHT - 1)
        label = figure(value if points.is_rate else math.exp(value)) if has_tick else ""
        lines.append(_line(f"{label:>{_GUTTER - 1}} {'┤' if has_tick else '│'}", grid[level]))
    lines.append(_line(f"{'state':>{_GUTTER - 1}}  ", [_band(seen) for seen in states]))
    ticks = {across(seconds): label for seconds, label in _time_ticks(start, end, columns)}
    rule, labels = ruled_axis(ticks, columns)
    lines.append(Text.assemble(" " * (_GUTTER + 1), rule))
    lines.append(Text.assemble((f"{'UTC':>{_GUTTER - 1}}  ", "dim"), labels))
    return lines


def legend(measurement: Measurement) -> Text:
    centre = "rate" if measurement.points.is_rate else "median"
    text = Text(" " * (_GUTTER + 1))
    for on, name in ((False, "off"), (True, "on")):
        text.append(f"{BANDS[on]} {POINTS[on]} {LINES[on]} {name}  ", STYLES[on])
    return text.append(f"{_BOTH} both  line: {centre}", "dim")


def _band(states: set[bool]) -> _Cell:
    if len(states) != 1:
        return (_BOTH, "dim") if states else (" ", "")
    (on,) = states
    return BANDS[on], STYLES[on]


def _time_ticks(start: float, end: float, columns: int) -> list[tuple[float, str]]:
    least = (end - start) * 10 / columns
    step = next((step for step in _TICKS if step >= least), math.ceil(least / (28 * DAY)) * 28 * DAY)
    ticks = []
    for seconds in np.arange(math.ceil(start / step) * step, end + 1e-6, step):
        when = moment(float(seconds))
        day = f"{when:%b %Y}" if step > 28 * DAY else f"{when.day} {when:%b}"
        clock = f"{when:%H:%M}" if step >= 60 else f"{when:%H:%M:%S}"
        ticks.append((float(seconds), clock if seconds % DAY else day))
    return ticks


def _line(gutter: str, cells: Sequence[_Cell]) -> Text:
    line = Text.assemble((gutter, "dim"), glyph_line(cells))
    line.rstrip()
    return line

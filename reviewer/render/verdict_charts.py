"""The report's charts of verdicts. In each, a hit on the element is green and a hit on the page is amber."""

from collections import Counter
from collections.abc import Sequence

from reviewer.estimators.intervals import Interval, Share
from reviewer.render import svg
from reviewer.render.compare_words import percent
from reviewer.render.svg import MARGIN, MUTED, ROW, Canvas, Key, Symbol, clipped, text_width
from reviewer.results.compare import Comparison
from reviewer.results.survival import named

TALLY_TITLE = "The verdicts, by what they rest on"
COMPARISON_TITLE = "The share of defects found by each, with 95% intervals"

_WIDTH = 744
_BAR = 430
_ELEMENT, _PAGE = "hit that names the element", "hit that names only the page"


def _swatch(fill: str) -> Symbol:
    return lambda canvas, x, y: canvas.box(x - 7, y, 14, 14, fill, 2)


def tally_chart(outcomes: Counter[str], notes: Sequence[str]) -> str:
    """Draw verdicts as one bar: hits by their basis, misses, and those that are neither."""
    parts = [
        (outcomes["element"], svg.GREEN, "#fff", _ELEMENT),
        (outcomes["page"], svg.AMBER, svg.INK, _PAGE),
        (outcomes["miss"], "#6e7781", "#fff", "miss"),
        (outcomes["other"], svg.GRID, svg.INK, "neither, so not counted"),
    ]
    canvas = Canvas()
    x, y = float(MARGIN), MARGIN + 18
    keys: list[Key] = []
    for count, fill, ink, meaning in (part for part in parts if part[0]):
        width = (_WIDTH - 2 * MARGIN) * count / outcomes.total()
        canvas.box(x, y, max(width - 2, 1), 36, fill, 3)
        if width > text_width(f"{count:,}") + 8:
            canvas.text(x + width / 2 - 1, y, f"{count:,}", ink, "middle", bold=True)
        else:
            meaning += f" ({count:,})"
        keys.append((_swatch(fill), meaning))
        x += width
    return canvas.finished(TALLY_TITLE, _WIDTH, y + 4, keys, notes)


def comparison_chart(comparison: Comparison, by_basis: bool, notes: Sequence[str]) -> str:
    """Draw the ranking: a bar for each detector's rate, under its interval.

    Without `by_basis`, no defect has an element that a hit could have named, and the bars are plain.
    """
    rest, rest_meaning = (svg.AMBER, _PAGE) if by_basis else (svg.SKY, "defects found")
    detectors = comparison.detectors
    names = [clipped(named(detector.population), 28) for detector in detectors]
    counts = [str(Share(detector.hits, detector.scoreable)) for detector in detectors]
    left = MARGIN + text_width(*names) + 64
    right = left + _BAR + 28 + text_width(*counts)
    width, step = right + 124 + MARGIN, ROW + 6
    canvas = Canvas()
    y = MARGIN + 8
    canvas.text(right, y, "hits", MUTED, "end")
    canvas.text(width - MARGIN, y, "95% interval", MUTED, "end")
    for tick in range(0, 101, 25):
        x = left + _BAR * tick / 100
        canvas.text(x, y, f"{tick}%", MUTED, "middle")
        canvas.line((x, y + 12), (x, y + step * len(detectors) + step / 2), svg.GRID)
    for name, count, detector in zip(names, counts, detectors, strict=True):
        y += step
        canvas.text(MARGIN, y, name)
        if detector.rate is None:
            canvas.text(left + 8, y, "no hit or miss", MUTED)
            continue
        canvas.text(left - 12, y, percent(detector.rate), anchor="end", bold=True)
        canvas.text(right, y, count, anchor="end")
        on_element = _BAR * detector.on_element / detector.scoreable
        canvas.box(left, y, on_element, 18, svg.GREEN)
        canvas.box(left + on_element, y, _BAR * detector.rate - on_element, 18, rest)
        if interval := detector.interval:
            canvas.whiskers(left + _BAR * interval.low, left + _BAR * interval.high, y, svg.INK, 1.4)
            canvas.text(width - MARGIN, y, percent_range(interval), MUTED, "end")
    keys: list[Key] = []
    if any(detector.on_element for detector in detectors):
        keys.append((_swatch(svg.GREEN), _ELEMENT))
    if any(detector.on_element < detector.hits for detector in detectors):
        keys.append((_swatch(rest), rest_meaning))
    keys.append((lambda canvas, x, y: canvas.whiskers(x - 9, x + 9, y, svg.INK, 1.4), "95% interval"))
    return canvas.finished(COMPARISON_TITLE, width, y, keys, notes)


def percent_range(interval: Interval) -> str:
    return f"{interval.low:.0%}–{interval.high:.0%}"

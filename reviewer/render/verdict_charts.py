"""The report's charts of verdicts. In each, a hit on the element is green and a hit on the page is amber."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reviewer.estimators.intervals import Interval, Share
from reviewer.render import svg
from reviewer.render.compare_words import percent
from reviewer.render.marks import apportioned
from reviewer.render.svg import MARGIN, MUTED, ROW, Canvas, Key, Symbol, clipped, text_width
from reviewer.results.compare import Comparison
from reviewer.results.survival import named

TALLY_TITLE = "The verdicts, by what they rest on"
COMPARISON_TITLE = "The share of defects found by each, with 95% intervals"
SURVIVAL_TITLE = "Whether each hit comes back in other populations"

_WIDTH = 744
_BAR = 430
_MARK_STEP = 12
_MOST_MARKS = 12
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


def _ring(canvas: Canvas, x: float, y: float) -> None:
    canvas.add("circle", cx=x, cy=y, r=4, fill="#fff", stroke=svg.AMBER, stroke_width=2.2)


# For each outcome of a run: its mark, its word, and the tint of a cell in which it is the best.
_OUTCOMES: dict[str, tuple[Symbol, str, str]] = {
    "element": (lambda canvas, x, y: canvas.dot(x, y, 5, svg.GREEN), "element", svg.GREEN_TINT),
    "page": (_ring, "page", svg.AMBER_TINT),
    "miss": (lambda canvas, x, y: canvas.dot(x, y, 2, svg.GREY), "miss", svg.BAND),
    "other": (lambda canvas, x, y: canvas.line((x - 4, y), (x + 4, y), svg.GREY, 1.6), "neither", svg.BAND),
}
_MEANINGS = {"element": _ELEMENT, "page": _PAGE, "miss": "miss", "other": "neither hit nor miss"}


class SurvivalCell(NamedTuple):
    """One population's runs of a defect. `outcomes` counts "element", "page", "miss" and "other"."""

    outcomes: Counter[str]
    # The letters of its caveats, which the notes explain.
    letters: str
    # Such as "survived" or "2 of 3", against the reference.
    result: str


def survival_chart(
    reference: str,
    totals: dict[str, str],
    rows: Sequence[tuple[str, dict[str, SurvivalCell]]],
    notes: Sequence[str],
) -> str:
    """Draw each defect's basis and caveats in the reference population, and then in each of `totals`."""
    cells = [cell for _, row in rows for cell in row.values()]
    marks = min(_MOST_MARKS, max(cell.outcomes.total() for cell in cells))
    # One run a cell leaves room to say its outcome in a word.
    marks_width = 26 + text_width("element") if marks == 1 else 10 + marks * _MARK_STEP
    letters_width = text_width(*(cell.letters for cell in cells))
    results_width = text_width(*(cell.result for cell in cells)) + 8
    labels = [clipped(label, 44) for label, _ in rows]
    canvas = Canvas()
    x, step, top = MARGIN + text_width(*labels) + 6, ROW + 8, MARGIN + 22
    bottom = top + step * (len(rows) + 1)
    for number, label in enumerate(labels, 1):
        canvas.text(MARGIN, top + step * number, label)
    canvas.text(MARGIN, bottom, "hits that came back", bold=True)
    x = max(x, MARGIN + text_width("hits that came back"))
    for population in (reference, *totals):
        name = clipped(population, 24)
        width = marks_width + letters_width + (8 if population == reference else results_width)
        width = max(width, text_width(name, "reference") + 16)
        canvas.text(x + 8, top, name, bold=True)
        canvas.text(x + 8, bottom, totals.get(population, ""), bold=True)
        if population == reference:
            canvas.text(x + 8, top - 17, "reference", MUTED)
        for number, (_, row) in enumerate(rows, 1):
            _survival_cell(canvas, row.get(population), x, top + step * number, width, marks == 1)
        x += width + (14 if population == reference else 4)
    used = [outcome for outcome in _OUTCOMES if any(cell.outcomes[outcome] for cell in cells)]
    keys = [(_OUTCOMES[outcome][0], _MEANINGS[outcome]) for outcome in used]
    return canvas.finished(SURVIVAL_TITLE, x + MARGIN, bottom, keys, notes)


def _survival_cell(
    canvas: Canvas, cell: SurvivalCell | None, left: int, y: int, width: int, worded: bool
) -> None:
    if cell is None:
        canvas.text(left + 8, y, "not run", MUTED)
        return
    best = next(outcome for outcome in _OUTCOMES if cell.outcomes[outcome])
    _, word, tint = _OUTCOMES[best]
    canvas.box(left, y, width, ROW + 5, tint, 3)
    x = float(left + 2)
    counts = apportioned([cell.outcomes[outcome] for outcome in _OUTCOMES], _MOST_MARKS)
    for (symbol, _, _), count in zip(_OUTCOMES.values(), counts, strict=True):
        for _ in range(count):
            x += _MARK_STEP
            symbol(canvas, x, y)
    x += 11
    if worded:
        canvas.text(x, y, word, svg.INK if best in ("element", "page") else MUTED)
        x += text_width(word)
    if cell.letters:
        canvas.add("text", cell.letters, x=x, y=y, fill=svg.INK, font_size=11)
    if cell.result:
        is_lost = cell.result == "lost"
        canvas.text(left + width - 8, y, cell.result, svg.RED if is_lost else MUTED, "end", bold=is_lost)

"""The report's chart of the answer: a bar of planted defects for each detector.

Its places are percentages, so that on a narrow page the bars shrink and the words don't.
"""

import textwrap
from collections.abc import Sequence

from reviewer.render import svg
from reviewer.render.answer_text import SIGNS, amount, noticed_of_planted
from reviewer.render.svg import MUTED, Canvas, clipped
from reviewer.results.answer import Figures

TITLE = "What was noticed, and how closely"
# The fill of each part of a bar and the colour of its number, in the order of SIGNS.
_COLOURS = (("#007a5a", "#fff"), ("#5fc4a4", svg.INK), ("#a8d8f0", svg.INK), ("#fbd9c3", "#8f3a00"))
_WIDTH, _BAR, _STEP, _LINE = 720, 24, 58, 20
# Up to this many defects, a notch marks each.
_MOST_NOTCHES = 40
# A part narrower than this share of the bar has no room for its number.
_LEAST_NUMBERED = 0.07
_LETTERS_ON_A_PHONE = 48


def answer_chart(
    bars: Sequence[tuple[str, Figures]], notes: Sequence[str], with_intervals: bool = True
) -> str:
    """Draw each named bar under its count, and then the legend and the notes."""
    canvas, y = Canvas(), 12
    for name, figures in bars:
        count = f"{noticed_of_planted(figures)} noticed" if figures.planted else "no fair try"
        canvas.text("0", y, f"{clipped(name, 20)}: {count}" if name else count, bold=True)
        if figures.interval and with_intervals:
            canvas.text("100%", y, f"95% CI {figures.interval.in_whole_percent()}", MUTED, "end")
        if figures.planted:
            _bar(canvas, figures, y + 12)
        y += _STEP
    used = [any(parts) for parts in zip(*(_parts(figures) for _, figures in bars), strict=True)]
    keys = [
        key for key, is_used in zip(zip(_COLOURS, SIGNS.values(), strict=True), used, strict=True) if is_used
    ]
    for number, ((fill, _), meaning) in enumerate(keys):
        x, line = 200 * (number % 2), y - 4 + _LINE * (number // 2)
        canvas.box(x, line, 12, 12, fill, 2)
        canvas.text(x + 18, line, meaning, MUTED)
    y += _LINE * ((len(keys) + 1) // 2) - 4
    for text in (line for note in notes for line in textwrap.wrap(note, _LETTERS_ON_A_PHONE)):
        canvas.text(0, y, text, MUTED)
        y += _LINE
    return canvas.document(TITLE, _WIDTH, y - 8, fluid=True)


def _parts(figures: Figures) -> tuple[float, ...]:
    return figures.on_element, figures.on_page, figures.elsewhere, figures.missed


def _bar(canvas: Canvas, figures: Figures, top: int) -> None:
    def across(defects: float) -> str:
        return f"{defects / figures.planted:.2%}"

    start, numbers = 0.0, []
    for count, (fill, ink) in zip(_parts(figures), _COLOURS, strict=True):
        if count:
            canvas.add("rect", x=across(start), y=top, width=across(count), height=_BAR, fill=fill)
        if count / figures.planted >= _LEAST_NUMBERED:
            numbers.append((across(start + count / 2), amount(count), ink))
        start += count
    for defects in range(1, figures.planted) if figures.planted <= _MOST_NOTCHES else ():
        canvas.add("rect", x=across(defects), y=top + _BAR - 4, width=1, height=4, fill="#fff")
    for x, text, ink in numbers:
        canvas.text(x, top + _BAR / 2 - 1, text, ink, "middle", bold=True)

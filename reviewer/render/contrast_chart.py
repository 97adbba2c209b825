"""The report's chart of what each defect cost the personas who met it."""

from collections.abc import Sequence

from reviewer.render import svg
from reviewer.render.contrast_panel import contrast_label, signed
from reviewer.render.svg import MARGIN, MUTED, ROW, Canvas, Key, clipped, text_width
from reviewer.results.contrasts import Change, Contrast
from reviewer.results.survival import named

TITLE = "The change from the control, with 95% intervals"
# For each measure: its heading, and what a change of 1 is on its axis.
_AXES = {
    "completion": ("Finished the task, % points", 100),
    "steps": ("Steps taken", 1),
    "reach": ("Reached the defect, % points", 100),
}
_PLOT = 140
_FIGURE = 54
_GAP = 40


def contrasts_chart(contrasts: Sequence[Contrast], notes: Sequence[str]) -> str:
    """Draw a panel for each measure, with a point and an interval for each contrast."""
    by_pairing = len({one.pairing for one in contrasts}) > 1
    labels = [clipped(contrast_label(one) + f" · {named(one.pairing)}" * by_pairing, 40) for one in contrasts]
    canvas, step, top = Canvas(), ROW + 4, MARGIN + 28
    for number, label in enumerate(labels, 1):
        canvas.text(MARGIN, top + step * number, label)
    left = MARGIN + text_width(*labels)
    for measure in _AXES:
        changes = [contrast.measures.get(measure) for contrast in contrasts]
        if any(changes):
            _panel(canvas, measure, changes, left + _FIGURE, top, step)
            left += _FIGURE + _PLOT + _GAP
    keys: list[Key] = [
        (lambda canvas, x, y: canvas.dot(x, y, 4, svg.RED), "a clear change: its 95% interval leaves out 0"),
        (lambda canvas, x, y: canvas.dot(x, y, 4, svg.GREY), "no clear change"),
    ]
    return canvas.finished(TITLE, left + MARGIN, top + step * len(contrasts), keys, notes)


def _round_up(steps: float) -> int:
    unit: int = 10 ** (len(str(int(steps))) - 1)
    return (int(steps) // unit + 1) * unit


def _panel(
    canvas: Canvas, measure: str, changes: Sequence[Change | None], left: int, top: int, step: int
) -> None:
    heading, unit = _AXES[measure]
    ends = [end for one in changes if one for end in one.interval or (one.change,)]
    reach = 1 if unit == 100 else _round_up(max(map(abs, ends)))

    def across(change: float) -> float:
        return left + _PLOT * (1 + max(-1, min(1, change / reach))) / 2

    canvas.text(left + _PLOT / 2 - 8, top - 20, heading, anchor="middle", bold=True)
    for tick, words in ((-reach, f"−{reach * unit}"), (0, "0"), (reach, f"+{reach * unit}")):
        canvas.text(across(tick), top, words, MUTED, "middle")
        bottom = top + step * (len(changes) + 0.5)
        canvas.line((across(tick), top + 12), (across(tick), bottom), svg.GRID if tick else svg.GREY)
    for number, change in enumerate(changes, 1):
        y = top + step * number
        if change is None:
            canvas.text(left - 10, y, "–", MUTED, "end")
            continue
        colour = svg.RED if change.is_clear else svg.GREY
        canvas.text(left - 10, y, signed(change.change, measure), anchor="end", bold=change.is_clear)
        if change.interval:
            canvas.whiskers(across(change.interval.low), across(change.interval.high), y, colour, 1.5)
        canvas.dot(across(change.change), y, 4, colour)

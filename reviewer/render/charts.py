"""The report's chart of catch rates."""

from collections.abc import Sequence

from reviewer.estimators.intervals import Interval
from reviewer.render import svg
from reviewer.render.labels import grouped
from reviewer.render.svg import MARGIN, MUTED, ROW, Canvas, Key, clipped, text_width
from reviewer.results.rates import Rate

RATES_TITLE = "Catch rates with 95% intervals, against the rates predicted"
_PLOT = 400
_WHISKERED = {"cluster": "cluster interval", "exact": "exact interval"}


def rates_chart(rates: Sequence[Rate], notes: Sequence[str]) -> str:
    """Draw each rate on its intervals, under a heading for its defect."""
    groups = grouped(rates)
    labels = [clipped(label, 32) for group in groups.values() for label, _ in group]
    left = MARGIN + 12 + text_width(*labels) + text_width(*(str(rate.share) for rate in rates)) + 40
    width = left + _PLOT + 130 + MARGIN
    canvas = Canvas()
    y = MARGIN + 8
    canvas.text(left - 28, y, "caught", MUTED, "end")
    canvas.text(width - MARGIN - 6, y, "95% interval", MUTED, "end")
    for percent in range(0, 101, 25):
        canvas.text(left + _PLOT * percent / 100, y, f"{percent}%", MUTED, "middle")
    for title, group in groups.items():
        if title:
            y += ROW + 4
            canvas.add("rect", x=MARGIN, y=y - 11, width=width - 2 * MARGIN, height=ROW, fill=svg.BAND)
            canvas.text(MARGIN + 6, y, clipped(title, 72), bold=True)
        for label, rate in group:
            y += ROW
            canvas.text(MARGIN + 14, y, clipped(label, 32))
            if rate.no_rate:
                canvas.text(left, y, rate.no_rate, MUTED)
                continue
            canvas.text(left - 28, y, str(rate.share), anchor="end")
            canvas.text(width - MARGIN - 6, y, str(rate.leading_interval), MUTED, "end")
            _plot_rate(canvas, rate, left, y)

    return canvas.finished(RATES_TITLE, width, y, _keys(rates), notes)


def _keys(rates: Sequence[Rate]) -> list[Key]:
    kinds = {rate.interval_kind for rate in rates if rate.interval}
    keys: list[Key] = [(_point, "rate")]
    if leading := [name for kind, name in _WHISKERED.items() if kind in kinds]:
        keys.append((lambda canvas, x, y: canvas.whiskers(x - 9, x + 9, y, svg.BLUE), " or ".join(leading)))
    if kinds - {"exact"}:
        meaning = "bootstrap, which takes personas as independent"
        keys.append((lambda canvas, x, y: _band(canvas, x - 9, x + 9, y), meaning))
    if any(rate.ceiling is not None for rate in rates):
        keys.append((_ceiling, "highest rate predicted"))
    return keys


def _plot_rate(canvas: Canvas, rate: Rate, left: int, y: int) -> None:
    def across(interval: Interval) -> tuple[float, float]:
        return left + _PLOT * interval.low, left + _PLOT * interval.high

    for x in range(left, left + _PLOT + 1, _PLOT // 4):
        canvas.line((x, y - ROW / 2), (x, y + ROW / 2), svg.GRID)
    if rate.interval and rate.interval_kind != "exact":
        _band(canvas, *across(rate.interval), y)
    if rate.leading_interval and rate.interval_kind in _WHISKERED:
        canvas.whiskers(*across(rate.leading_interval), y, svg.BLUE)
    if rate.ceiling is not None:
        _ceiling(canvas, left + _PLOT * rate.ceiling, y)
    _point(canvas, left + _PLOT * rate.share.rate, y)


def _band(canvas: Canvas, start: float, end: float, y: float) -> None:
    canvas.add("rect", x=start, y=y - 5, width=end - start, height=10, fill=svg.BLUE, fill_opacity=0.2)


def _point(canvas: Canvas, x: float, y: float) -> None:
    canvas.dot(x, y, 4.5, svg.INK)


def _ceiling(canvas: Canvas, x: float, y: float) -> None:
    canvas.add("path", d=f"M{x:.1f} {y - 7:g}l7 7l-7 7l-7 -7z", fill="#fff", stroke=svg.RED, stroke_width=1.8)

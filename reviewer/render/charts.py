"""The report's drawings."""

from collections.abc import Callable, Sequence

from reviewer.estimators.intervals import Interval
from reviewer.render import svg
from reviewer.render.labels import grouped
from reviewer.render.marks import apportioned
from reviewer.render.svg import MARGIN, MUTED, Canvas, clipped, text_width
from reviewer.results.rates import Rate
from reviewer.results.survival import Results, Survival, named, passed

RATES_TITLE = "Catch rates with 95% intervals, against the rates predicted"
SURVIVAL_TITLE = "Whether each hit comes back in other populations"

_ROW = 22
_PLOT = 400
_MARK_STEP = 10
_MOST_MARKS = 30

Symbol = Callable[[Canvas, float, float], None]


def rates_chart(rates: Sequence[Rate], notes: Sequence[str]) -> str:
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
            y += _ROW + 4
            canvas.add("rect", x=MARGIN, y=y - 11, width=width - 2 * MARGIN, height=_ROW, fill=svg.BAND)
            canvas.text(MARGIN + 6, y, clipped(title, 72), bold=True)
        for label, rate in group:
            y += _ROW
            canvas.text(MARGIN + 14, y, clipped(label, 32))
            if rate.no_rate:
                canvas.text(left, y, rate.no_rate, MUTED)
                continue
            canvas.text(left - 28, y, str(rate.share), anchor="end")
            ends = str(rate.leading_interval) if rate.has_width else "unknown"
            canvas.text(width - MARGIN - 6, y, ends, MUTED, "end")
            _plot_rate(canvas, rate, left, y)

    keys: list[tuple[Symbol, str, bool]] = [
        (_point, "rate", True),
        (lambda c, x, y: _whiskers(c, x - 9, x + 9, y), "cluster interval", any(r.clusters for r in rates)),
        (lambda c, x, y: _band(c, x - 9, x + 9, y), "bootstrap, which takes personas as independent", True),
        (_ceiling, "predicted", any(rate.ceiling is not None for rate in rates)),
    ]
    return _finished(canvas, RATES_TITLE, width, y, [key[:2] for key in keys if key[2]], notes)


def _plot_rate(canvas: Canvas, rate: Rate, left: int, y: int) -> None:
    def across(interval: Interval) -> tuple[float, float]:
        return left + _PLOT * interval.low, left + _PLOT * interval.high

    for x in range(left, left + _PLOT + 1, _PLOT // 4):
        canvas.line((x, y - _ROW / 2), (x, y + _ROW / 2), svg.GRID)
    if rate.interval:
        _band(canvas, *across(rate.interval), y)
    if rate.clusters:
        _whiskers(canvas, *across(rate.clusters.interval), y)
    if rate.ceiling is not None:
        _ceiling(canvas, left + _PLOT * rate.ceiling, y)
    _point(canvas, left + _PLOT * rate.share.rate, y)


def _band(canvas: Canvas, start: float, end: float, y: float) -> None:
    canvas.add("rect", x=start, y=y - 5, width=end - start, height=10, fill=svg.BLUE, fill_opacity=0.2)


def _whiskers(canvas: Canvas, start: float, end: float, y: float) -> None:
    canvas.line((start, y), (end, y), svg.BLUE, 2)
    for x in (start, end):
        canvas.line((x, y - 5), (x, y + 5), svg.BLUE, 2)


def _point(canvas: Canvas, x: float, y: float) -> None:
    canvas.dot(x, y, 4.5, svg.INK)


def _ceiling(canvas: Canvas, x: float, y: float) -> None:
    canvas.add("path", d=f"M{x:.1f} {y - 7:g}l7 7l-7 7l-7 -7z", fill="#fff", stroke=svg.RED, stroke_width=1.8)


def _lost(canvas: Canvas, x: float, y: float) -> None:
    for slope in (3.2, -3.2):
        canvas.line((x - 3.2, y - slope), (x + 3.2, y + slope), svg.RED, 1.8)


def _gained(canvas: Canvas, x: float, y: float) -> None:
    canvas.line((x - 4, y), (x + 4, y), svg.BLUE, 1.8)
    canvas.line((x, y - 4), (x, y + 4), svg.BLUE, 1.8)


_RESULTS: dict[str, tuple[Symbol, str]] = {
    "survived": (lambda canvas, x, y: canvas.dot(x, y, 4, svg.GREEN), "#dff3ec"),
    "lost": (_lost, "#fbe7da"),
    "gained": (_gained, "#dfeef7"),
    "absent": (lambda canvas, x, y: canvas.dot(x, y, 1.6, "#8c959f"), svg.BAND),
}


def survival_chart(survival: Survival, notes: Sequence[str]) -> str:
    names = {population: clipped(named(population), 24) for population in survival.populations}
    labels = [clipped(row.label, 44) for row in survival.rows]
    totals = {population: passed(results) for population, results in survival.populations.items()}
    counts_width = text_width("no test", *map(str, totals.values())) + 12
    marks = min(_MOST_MARKS, max(results.total() for row in survival.rows for results in row.cells.values()))
    widest_name = text_width(*names.values())
    column = 20 + (
        counts_width + max(widest_name, marks * _MARK_STEP) if survival.pooled else max(widest_name, 104)
    )
    left = MARGIN + text_width(*labels, "tests passed") + 14
    lefts = {population: left + number * column for number, population in enumerate(names)}
    step = _ROW if survival.pooled else _ROW + 8

    canvas = Canvas()
    y = MARGIN + 8
    for population, x in lefts.items():
        canvas.text(x + (counts_width + 6 if survival.pooled else 10), y, names[population], bold=True)
    for label, row in zip(labels, survival.rows, strict=True):
        y += step
        canvas.text(MARGIN, y, label)
        for population, x in lefts.items():
            if not (results := row.cells.get(population)):
                canvas.text(x + 10, y, "not scored", MUTED)
                continue
            result = "absent" if survival.pooled else next(iter(results))
            symbol, tint = _RESULTS[result]
            canvas.add("rect", x=x, y=y - step / 2 + 1.5, width=column - 4, height=step - 3, rx=3, fill=tint)
            if survival.pooled:
                _pooled_cell(canvas, results, x + counts_width, y)
            else:
                symbol(canvas, x + 15, y)
                canvas.text(x + 28, y, result, MUTED if result == "absent" else svg.INK)
    y += step
    canvas.text(MARGIN, y, "repeated" if survival.detectors else "tests passed", bold=True)
    for population, x in lefts.items():
        total = str(totals[population]) if totals[population].n else "no test"
        if survival.pooled:
            canvas.text(x + counts_width - 6, y, total, anchor="end", bold=True)
        else:
            canvas.text(x + 10, y, total, bold=True)

    keys = [(_RESULTS[result][0], clipped(meaning, 40)) for result, meaning in survival.meanings.items()]
    pooling = ["The marks count each defect's pairings."] if survival.pooled else []
    return _finished(canvas, SURVIVAL_TITLE, left + column * len(names) + MARGIN, y, keys, [*pooling, *notes])


def _pooled_cell(canvas: Canvas, results: Results, x: float, y: float) -> None:
    if (tests := passed(results)).n:
        canvas.text(x - 6, y, str(tests), anchor="end")
    counts = apportioned([results[result] for result in _RESULTS], _MOST_MARKS)
    for (symbol, _), count in zip(_RESULTS.values(), counts, strict=True):
        for _ in range(count):
            x += _MARK_STEP
            symbol(canvas, x, y)


def _finished(
    canvas: Canvas, title: str, width: int, y: int, keys: Sequence[tuple[Symbol, str]], notes: Sequence[str]
) -> str:
    """Add the legend and the notes under the last row, which is at `y`."""
    width = max(width, text_width(*notes) + 2 * MARGIN)
    x, y = MARGIN, y + _ROW + 12
    for symbol, meaning in keys:
        needed = 26 + text_width(meaning) * 7 // 8 + 18
        if x > MARGIN and x + needed > width:
            x, y = MARGIN, y + _ROW
        symbol(canvas, x + 10, y)
        canvas.text(x + 26, y, meaning, MUTED)
        x += needed
    for note in notes:
        y += _ROW
        canvas.text(MARGIN, y, note, MUTED)
    return canvas.document(title, width, y + MARGIN + 4)

"""The report's chart of whether each hit comes back in other populations."""

from collections import Counter
from collections.abc import Sequence

from reviewer.render import svg
from reviewer.render.marks import apportioned
from reviewer.render.survival_panels import SIGN_MEANINGS
from reviewer.render.svg import MARGIN, MUTED, ROW, Canvas, Symbol, clipped, text_width
from reviewer.results.survival import Survival, VerdictCell, VerdictRow, named, passed
from reviewer.store.caveats import CAVEATS

TITLE = "Whether each hit comes back in other populations"
_MARK_STEP = 12
_MOST_MARKS = 12


def _ring(canvas: Canvas, x: float, y: float) -> None:
    canvas.add("circle", cx=x, cy=y, r=4, fill="#fff", stroke=svg.AMBER, stroke_width=2.2)


# For each outcome of a run: its mark, and the tint of a cell in which every run has it.
_OUTCOMES: dict[str, tuple[Symbol, str]] = {
    "element": (lambda canvas, x, y: canvas.dot(x, y, 5, svg.GREEN), svg.GREEN_TINT),
    "page": (_ring, svg.AMBER_TINT),
    "miss": (lambda canvas, x, y: canvas.dot(x, y, 2, svg.GREY), svg.BAND),
    "no_effect": (lambda canvas, x, y: canvas.line((x - 4, y), (x + 4, y), svg.GREY, 1.6), svg.BAND),
}


def survival_chart(survival: Survival, notes: Sequence[str]) -> str:
    """Draw each defect's verdicts and caveats in the reference population, and then in each of the others."""
    rows, letters = survival.grid, survival.letters
    marks = min(_MOST_MARKS, max(len(cell) for row in rows for cell in row.cells.values()))
    # One run a cell leaves room to say its outcome in a word.
    marks_width = 26 + text_width("no effect") if marks == 1 else 18 + marks * _MARK_STEP
    labels = [clipped(row.label, 44) for row in rows]
    canvas, step, top = Canvas(), ROW + 8, MARGIN + 22
    bottom = top + step * (len(rows) + 1)
    for number, label in enumerate(labels, 1):
        canvas.text(MARGIN, top + step * number, label)
    canvas.text(MARGIN, bottom, "hits that came back", bold=True)
    x = MARGIN + text_width(*labels, "hits that came back") + 6
    canvas.text(x + 8, top - 17, "reference", MUTED)
    for population in survival.grid_populations:
        name, results = clipped(named(population), 24), [_result(row, population) for row in rows]
        width = marks_width + text_width("".join(letters.values())) + text_width(*results)
        width = max(width, text_width(name, "reference")) + 16
        canvas.text(x + 8, top, name, bold=True)
        if tests := survival.populations.get(population):
            canvas.text(x + 8, bottom, str(tests) if tests.n else "no test", bold=True)
        for number, (row, result) in enumerate(zip(rows, results, strict=True), 1):
            y, verdicts = top + step * number, row.cells.get(population, [])
            noted = sorted({letters[caveat] for verdict in verdicts for caveat in verdict.caveats})
            _cell(canvas, verdicts, "".join(noted), x, y, width, marks == 1)
            canvas.text(x + width - 8, y, result, svg.RED if result == "lost" else MUTED, "end")
        x += width + 6
    used = {verdict.outcome for verdict in survival.verdicts}
    keys = [(_OUTCOMES[name][0], meaning) for name, meaning in SIGN_MEANINGS.items() if name in used]
    meanings = [
        "Survived: a hit here and in the reference. Lost: a hit only there. Gained: a hit only here."
        " A count is of the runs in which the reference's hit came back.",
        *(f"{letter}: {CAVEATS[caveat]}." for caveat, letter in letters.items()),
    ]
    return canvas.finished(TITLE, x + MARGIN, bottom, keys, [*meanings, *notes])


def _result(row: VerdictRow, population: str | None) -> str:
    compared = [one for one in row.compared if one["population"] == population]
    if [one["runs"] for one in compared] == [1]:
        return str(compared[0]["result"]).replace("absent", "")
    tests = passed(compared)
    return str(tests) if tests.n else ""


def _cell(
    canvas: Canvas, verdicts: list[VerdictCell], letters: str, left: int, y: int, width: int, worded: bool
) -> None:
    if not verdicts:
        canvas.text(left + 8, y, "not scored", MUTED)
        return
    outcomes, first = Counter(verdict.outcome for verdict in verdicts), verdicts[0].outcome
    canvas.box(left, y, width, ROW + 5, _OUTCOMES[first][1] if len(outcomes) == 1 else svg.BAND, 3)
    x = left + 2
    counts = apportioned([outcomes[outcome] for outcome in _OUTCOMES], _MOST_MARKS)
    for (symbol, _), count in zip(_OUTCOMES.values(), counts, strict=True):
        for _ in range(count):
            x += _MARK_STEP
            symbol(canvas, x, y)
    if worded:
        canvas.text(x + 11, y, first.replace("_", " "))
        x += text_width(first)
    if letters:
        canvas.add("text", letters, x=x + 11, y=y, fill=svg.INK, font_size=11)

"""The panels about whether hits come back: in other populations, and in reruns."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from reviewer.estimators.intervals import Share
from reviewer.render import marks
from reviewer.render.page import legend, paragraph, spaced
from reviewer.render.plot import Glyph
from reviewer.render.table import Cell, Drawing, Sheet, TableColumn, TableRow, heading, table
from reviewer.results.statistics import Statistics
from reviewer.results.survival import STABILITY_RESULTS, Survival, VerdictCell, named
from reviewer.study.domain import Caveat

# By a hit's basis, or else by the verdict.
_SIGNS = {
    "element": Glyph("●", "green"),
    "page": Glyph("○", "yellow"),
    "miss": Glyph("·", "dim"),
    "no_effect": Glyph("∅", "magenta"),
}
_MEANINGS = {"element": "hit on the element", "page": "hit on the page only", "no_effect": "no effect"}
# Up to this many verdicts in a cell are drawn in their order, and more are counted.
_MOST_IN_ORDER = 4
_VERDICTS = {
    "hit": Glyph("●", "green"),
    "miss": Glyph("·", ""),
    "no_effect": Glyph("∅", "dim"),
    "short": Glyph("!", "yellow"),
}
_STABILITY_STYLES = {"detector_changed": "red", "harness_changed": "yellow", "found_every_time": "green"}
_TURN_WIDTH = len("∅ no effect")


def survival_panel(statistics: Statistics, width: int) -> list[Text]:
    survival, sheet = statistics.survival, survival_sheet(statistics.survival)
    letters = [
        (Text(f"[{letter}]", "yellow"), name.replace("_", " ")) for name, letter in survival.letters.items()
    ]
    keys = legend(sheet.keys, width) + legend(letters, width)
    notes = paragraph(sheet.footnote, width) + paragraph(survival.left_out, width)
    headline = paragraph(survival.headline, width, "")
    return spaced(headline, sheet.lines(width), keys + notes, _personas(survival, width))


def survival_sheet(survival: Survival) -> Sheet:
    """List each defect's verdicts in the reference and in every other population, with their caveats."""
    letters, populations = survival.letters, [survival.reference, *survival.populations]
    columns = [TableColumn(named(population), whole=True) for population in populations]
    rows = [TableRow(["", Text("(reference)", "dim")])]
    for row in survival.grid:
        rows.append(TableRow([row.label, *(_cell(row.cells.get(name, []), letters) for name in populations)]))
    if survival.tests.n:
        label = Text("hits repeated" if survival.detectors else "tests passed", "bold")
        totals = survival.populations.values()
        rows.append(TableRow([label, "", *(Text(str(share) if share.n else "", "bold") for share in totals)]))
    used = {verdict.outcome for verdict in survival.verdicts}
    keys = [(sign.text(), _MEANINGS.get(name, name)) for name, sign in _SIGNS.items() if name in used]
    return Sheet(
        [TableColumn(), *columns], rows, keys=keys, footnote=_what_a_mark_is(survival), in_bands=True
    )


def _cell(verdicts: Sequence[VerdictCell], letters: dict[Caveat, str]) -> Text:
    if not verdicts:
        return Text("not scored", "dim")
    kinds = [verdict.outcome for verdict in verdicts]
    if len(kinds) > _MOST_IN_ORDER:
        counts = Counter(kinds)
        text = Text(" ").join(sign.text(f"{counts[kind]:,}") for kind, sign in _SIGNS.items() if counts[kind])
    else:
        text = Text.assemble(*(_SIGNS[kind] for kind in kinds))
        if len(set(kinds)) == 1:
            text.append(f" {kinds[0].replace('_', ' ')}", _SIGNS[kinds[0]].style)
    if noted := sorted({letters[caveat] for verdict in verdicts for caveat in verdict.caveats}):
        doubted = any(verdict.doubts for verdict in verdicts)
        text.append(f" [{''.join(noted)}]", "yellow" if doubted else "dim")
    return text


def _what_a_mark_is(survival: Survival) -> str | None:
    most = max(len(cell) for row in survival.grid for cell in row.cells.values())
    if most == 1:
        return None
    counted = " A number after a mark counts them." if most > _MOST_IN_ORDER else ""
    over = "pairings and reruns" if survival.pooled else "reruns"
    return f"A cell has a mark for each of the defect's {over}, and the caveats of any of them.{counted}"


def _personas(survival: Survival, width: int) -> list[Text]:
    def dots(share: Share) -> Drawing:
        return marks.pictogram(
            [(Glyph("●", "yellow"), share.caught), (marks.UNCAUGHT, share.n - share.caught)]
        )

    rows = [
        TableRow([f"  {named(population)}", str(share), dots(share)])
        for population, share in survival.shared_personas.items()
    ]
    if not rows:
        return []
    return [
        *paragraph(f"Personas shared with {named(survival.reference)}", width, "bold"),
        *table([TableColumn(), TableColumn(right=True), TableColumn(span=(10, 50))], rows, width),
        *paragraph(" ".join(survival.overlaps), width, "yellow"),
    ]


def replicates_panel(statistics: Statistics, width: int) -> list[Text]:
    """Draw the reruns of each case side by side, with those that differ first."""
    stability = statistics.stability
    turns = len(stability.hits_by_turn)
    side_by_side = turns * (_TURN_WIDTH + 2) <= width * 2 // 3

    def cells(verdicts: list[str]) -> list[Cell]:
        if side_by_side:
            return [_VERDICTS[verdict].text(f" {verdict.replace('_', ' ')}") for verdict in verdicts]
        return [lambda room: Text.assemble(*(_VERDICTS[verdict] for verdict in verdicts[: room + 1]))]

    rows = []
    for result, title in STABILITY_RESULTS.items():
        if count := stability.results[result]:
            rows.append(heading(f"{title} ({count:,})", f"bold {_STABILITY_STYLES.get(result, '')}"))
        rows += [
            TableRow([f"  {case.label}", *cells(case.verdicts)])
            for case in stability.cases
            if case.result == result
        ]
    if side_by_side:
        columns = [TableColumn(f"run {turn + 1}", span=(_TURN_WIDTH, 16)) for turn in range(turns)]
        hits = [
            Text(str(share), "bold") if share.n else Text("none", "dim") for share in stability.hits_by_turn
        ]
        rows.append(TableRow([Text("hits in scoreable", "bold"), *hits]))
    else:
        columns = [TableColumn("runs in order", span=(20, 100))]
    entries = [(mark.text(), verdict.replace("_", " ")) for verdict, mark in _VERDICTS.items()]
    return spaced(
        paragraph(stability.headline, width, ""),
        table([TableColumn(), *columns], rows, width),
        legend([] if side_by_side else entries, width) + paragraph(stability.left_out, width),
    )

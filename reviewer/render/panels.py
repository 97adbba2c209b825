"""The Statistics tab's drawings, as lines of text. `reviewer stats` prints the same."""

from collections.abc import Callable

from rich.text import Text

from reviewer.common.text import one_line
from reviewer.estimators.intervals import Share
from reviewer.render import marks, rate_panels, session_panels
from reviewer.render.page import legend, paragraph, spaced
from reviewer.render.plot import Glyph
from reviewer.render.table import Cell, Drawing, TableColumn, TableRow, banded, heading, table
from reviewer.results.statistics import SignalRecord, Statistics
from reviewer.results.survival import STABILITY_RESULTS, Results, named, passed

_SURVIVAL = {
    "survived": Glyph("●", "green"),
    "lost": Glyph("×", "red"),
    "gained": Glyph("+", "yellow"),
    "absent": Glyph("·", "dim"),
}
_VERDICTS = {
    "hit": Glyph("●", "green"),
    "miss": Glyph("·", ""),
    "no_effect": Glyph("∅", "dim"),
    "short": Glyph("!", "yellow"),
}
_STABILITY = {
    "detector_changed": ("The detector changed", "red"),
    "harness_changed": ("The harness changed: a run was short", "yellow"),
    "found_every_time": ("Found every time", "green"),
    "same": ("The same every time", ""),
}
_TURN_WIDTH = len("∅ no effect")


def survival_panel(statistics: Statistics, width: int) -> list[Text]:
    survival = statistics.survival
    if survival.why_none:
        return paragraph(survival.why_none, width)
    counts = len(_tests(max(survival.populations.values(), key=lambda results: passed(results).n))) + 1
    most = max(results.total() for row in survival.rows for results in row.cells.values())

    def cell(results: Results | None) -> Cell:
        if not results:
            return Text("not scored", "dim")
        if not survival.pooled:
            (result,) = results
            return _SURVIVAL[result].text(f" {result}")
        drawn = [(mark, results[result]) for result, mark in _SURVIVAL.items()]
        return marks.pictogram(drawn, f"{_tests(results):>{counts}} ")

    def total(results: Results) -> Text:
        return Text(f"{_tests(results):>{counts}}" if survival.pooled else str(passed(results)), "bold")

    span = (counts + 11, counts + 3 + min(max(most, 10), 50)) if survival.pooled else (10, 18)
    indent = " " * (counts + 1) * survival.pooled
    columns = [TableColumn(indent + named(population), span=span) for population in survival.populations]
    rows = [
        TableRow([row.label, *(cell(row.cells.get(p)) for p in survival.populations)])
        for row in survival.rows
    ]
    if survival.tests.n:
        label = Text("repeated" if survival.detectors else "tests passed", "bold")
        rows.append(
            TableRow([label, *(total(r) if passed(r).n else "" for r in survival.populations.values())])
        )
    entries = [(_SURVIVAL[result].text(), meaning) for result, meaning in survival.meanings.items()]
    return spaced(
        paragraph(survival.headline, width, ""),
        banded(TableColumn(), columns, rows, width),
        legend(entries, width)
        + paragraph("The marks count each defect's pairings." if survival.pooled else None, width)
        + paragraph(survival.left_out, width),
        _personas(statistics, width),
    )


def _tests(results: Results) -> str:
    share = passed(results)
    return f"{share.caught}/{share.n}" if share.n else ""


def _personas(statistics: Statistics, width: int) -> list[Text]:
    def dots(share: Share) -> Drawing:
        return marks.pictogram(
            [(Glyph("●", "yellow"), share.caught), (marks.UNCAUGHT, share.n - share.caught)]
        )

    survival = statistics.survival
    rows = [
        TableRow([f"  {named(p)}", str(share), dots(share)]) for p, share in survival.shared_personas.items()
    ]
    if not rows:
        return []
    return [
        *paragraph(f"Personas shared with {named(survival.reference)}", width, "bold"),
        *table([TableColumn(), TableColumn(right=True), TableColumn(span=(10, 50))], rows, width),
        *paragraph(" ".join(survival.overlaps), width, "yellow"),
    ]


def replicates_panel(statistics: Statistics, width: int) -> list[Text]:
    stability = statistics.stability
    if stability.why_none:
        return paragraph(stability.why_none, width)
    turns = len(stability.hits_by_turn)
    side_by_side = turns * (_TURN_WIDTH + 2) <= width * 2 // 3

    def cells(verdicts: list[str]) -> list[Cell]:
        if side_by_side:
            return [_VERDICTS[verdict].text(f" {verdict.replace('_', ' ')}") for verdict in verdicts]
        return [lambda room: Text.assemble(*(_VERDICTS[verdict] for verdict in verdicts[: room + 1]))]

    rows = []
    for result in STABILITY_RESULTS:
        title, style = _STABILITY[result]
        if count := stability.results[result]:
            rows.append(heading(f"{title} ({count:,})", f"bold {style}"))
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


def signals_panel(statistics: Statistics, width: int) -> list[Text]:
    if statistics.no_signals:
        return paragraph(statistics.no_signals, width)

    def drawn(share: Share, style: str) -> list[Cell]:
        if not share.n:
            return [Text("no runs", "dim"), ""]
        return [f"{share.caught:,}/{share.n:,}", marks.bar(share.rate, style)]

    def row(signal: SignalRecord) -> TableRow:
        label = one_line(signal.type, 60)
        if signal.why_none:
            fired = f" Fired in {signal.anywhere} runs." if signal.anywhere.caught else ""
            return TableRow([label], Text(signal.why_none + fired, "dim"))
        anywhere = Text(f"{signal.anywhere.caught:,}/{signal.anywhere.n:,}", "dim")
        return TableRow(
            [label, *drawn(signal.with_defect, "green"), *drawn(signal.without_defect, "red"), anywhere]
        )

    columns = [
        TableColumn(),
        TableColumn("with", right=True),
        TableColumn(span=(6, 30)),
        TableColumn("without", right=True),
        TableColumn(span=(6, 30)),
        TableColumn("anywhere", right=True, optional=True),
    ]
    lead = (
        "How often a signal fired at a defect's place: with the defect there (of the scored verdicts"
        " that expect it), and without (of the runs with nothing planted there). Anywhere counts any place"
        " with nothing planted."
    )
    return spaced(
        paragraph(lead, width),
        table(columns, [row(signal) for signal in statistics.signals], width),
        paragraph(statistics.signals_left_out, width),
    )


PANELS: dict[str, Callable[[Statistics, int], list[Text]]] = {
    "Rates": rate_panels.rates_panel,
    "What sessions are worth": rate_panels.coupling_panel,
    "Power": rate_panels.power_panel,
    "Reach": session_panels.reach_panel,
    "Archetypes": session_panels.archetypes_panel,
    "Clicks a session": session_panels.clicks_panel,
    "Survival": survival_panel,
    "Replicates": replicates_panel,
    "Signals": signals_panel,
}

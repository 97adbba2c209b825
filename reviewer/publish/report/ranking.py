"""The report's figures of the answer: its charts, the ranking of detectors and their pairs."""

from collections import Counter
from dataclasses import replace

from reviewer.common import markdown
from reviewer.common.markdown import escape
from reviewer.publish.answer import answer_table
from reviewer.publish.report.choosing import Chart, Choice
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.tables import as_markdown
from reviewer.publish.report.values import Escaped, original, written
from reviewer.render import answer_chart as chart
from reviewer.render.answer_text import PARTS_MEANING, has_parts, percent
from reviewer.render.compare_details import detail_sheets
from reviewer.render.compare_text import pairs_sheet
from reviewer.results.answer import Figures
from reviewer.results.compare import Comparison, defects_by
from reviewer.results.survival import left_out, named

_MOST_BARS = 4
_MOST_GROUPS = 30
_NO_RUN = "No run has a defect in it yet."


def _chosen(sources: Sources, choice: Choice) -> Comparison:
    """Keep the chosen detectors. Their p values stay corrected for every pair in the study."""
    choice.only_by("population")
    whole, names = sources.comparison, choice.allowed.get("population")
    if names is None:
        return whole
    detectors = [detector for detector in whole.detectors if (detector.population or "") in names]
    pairs = [pair for pair in whole.pairs if (pair.a or "") in names and (pair.b or "") in names]
    answer = replace(whole.answer, populations=[detector.answer for detector in detectors], rivals=True)
    return replace(whole, answer=answer, detectors=detectors, pairs=pairs)


def _chart(bars: list[tuple[str, Figures]], notes: list[str], with_intervals: bool = True) -> Chart | str:
    return Chart(chart.TITLE, chart.answer_chart(bars, notes, with_intervals)) if bars else _NO_RUN


def answer_chart(sources: Sources, choice: Choice) -> Chart | str:
    """Draw the best few detectors. Samples of one detector share a bar."""
    choice.only_by()
    answer = sources.tallies.answer
    bars = [(one.name if answer.rivals else "", one.ruled) for one in answer.detectors]
    notes = [left_out({"detector": len(bars) - _MOST_BARS}), PARTS_MEANING * has_parts(answer)]
    return _chart(bars[:_MOST_BARS], sources.chart_notes(*notes))


def comparison_chart(sources: Sources, choice: Choice) -> Chart | str:
    """Draw every population."""
    detectors = _chosen(sources, choice).detectors
    return _chart([(one.answer.name, one.answer.ruled) for one in detectors], sources.chart_notes())


def tally_chart(sources: Sources, choice: Choice) -> Chart | str:
    """Draw the chosen verdicts, as ruled, as one bar. They aren't independent, so it has no interval."""
    counts = Counter(
        filter(None, (verdict["outcome_as_ruled"] for verdict in choice.among(sources.verdicts)))
    )
    noticed = [counts[outcome] for outcome in ("element", "page", "elsewhere")]
    figures = Figures(counts.total(), noticed[0], noticed[1], noticed[2], counts.total() - sum(noticed))
    return _chart([("Verdicts", figures)], sources.chart_notes(), with_intervals=False)


def ranking_table(sources: Sources, choice: Choice) -> str:
    """Write the answer's table, and then each detector's hits and findings."""
    comparison = _chosen(sources, choice)
    return "\n\n".join(
        [answer_table(comparison.answer), *map(as_markdown, detail_sheets(comparison).values())]
    )


def pairs_table(sources: Sources, choice: Choice) -> str:
    """Write each pair's difference, on the defects that both were tried on."""
    pairs = _chosen(sources, choice).pairs
    if not pairs or sources.comparison.why_none:
        return escape(sources.comparison.why_none or "There is no pair to compare.")
    sheet = pairs_sheet(sources.comparison, pairs, every_pair=bool(choice.allowed))
    is_whole = sum(bool(row.cells) for row in sheet.rows) == len(pairs)
    return as_markdown(sheet, None if is_whole else "These are the leader's pairs.")


def group_columns(sources: Sources) -> list[Escaped]:
    """List the columns that sort the defects into a few groups: the operator, or one of the user's own."""
    most = min(_MOST_GROUPS, sources.sizes["defects"] // 3)
    titles = ("operator", *sources.store.other_columns("defects"))
    return [Escaped(title) for title in titles if 2 <= len(defects_by(sources.store, title)) <= most]


def groups_table(sources: Sources, column: object) -> str:
    """Write the share that each detector noticed, within each value of a column of the defects."""
    comparison = Comparison.of(sources.store, str(original(column)), sources.job)
    names = [detector.name for detector in comparison.answer.detectors]
    rows = []
    for value, group in comparison.groups.items():
        rates = {detector.name: detector.ruled.rate for detector in group.answer.detectors}
        rows.append([named(value), written(group.any.n), *(percent(rates.get(name)) for name in names)])
    return markdown.table([comparison.by or "", "Defects", *names], rows)

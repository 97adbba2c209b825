"""The report's survival chart: the reference population's verdicts beside each other population's."""

from collections.abc import Iterable

from reviewer.common.markdown import escape
from reviewer.common.text import one_line
from reviewer.publish.report.choosing import Chart, Choice
from reviewer.publish.report.grid import Grid, count_outcomes
from reviewer.publish.report.sources import Sources
from reviewer.render import verdict_charts
from reviewer.render.verdict_charts import SurvivalCell
from reviewer.results.survival import named, passed
from reviewer.store.caveats import CAVEATS
from reviewer.store.store import Row


def survival_chart(sources: Sources, choice: Choice) -> Chart | str:
    """Draw the defects and pairings that were scored both in the reference population and in another."""
    survival = sources.statistics.survival
    if survival.why_none:
        return escape(survival.why_none)
    choice.only_by("defect", "pairing", "population")
    others = [verdict for verdict in choice.among(sources.verdicts) if verdict["survival"]]
    compared = dict.fromkeys((verdict["defect_id"], verdict["pairing"]) for verdict in others)
    originals = [
        v for v in sources.verdicts if v["is_reference"] and (v["defect_id"], v["pairing"]) in compared
    ]
    if not others:
        return "None of those was scored both in the reference population and in another."
    grid, reference = Grid([*others, *originals]), named(survival.reference)

    def cell(verdicts: list[Row]) -> SurvivalCell:
        result = _tests(verdicts)
        if not grid.is_pooled and len(verdicts) == 1 and verdicts[0]["survival"]:
            result = verdicts[0]["survival"]["result"].replace("absent", "")
        return SurvivalCell(count_outcomes(verdicts), grid.letters_of(verdicts), result)

    rows = [
        (" · ".join(map(one_line, key)), {name: cell(row[name]) for name in grid.columns if name in row})
        for key, row in grid.rows.items()
    ]
    totals = {
        name: _tests(verdict for verdict in others if named(verdict["population"]) == name) or "no test"
        for name in grid.columns
        if name != reference
    }
    notes = [f"Survived: a hit here and in {reference}. Lost: a hit only there. Gained: a hit only here."]
    if grid.is_pooled:
        notes = [
            f"Marks show a defect's runs in proportion. Counts are of {reference}'s hits that came back."
        ]
    notes += [f"{letter}: {CAVEATS[caveat]}." for caveat, letter in grid.letters.items()]
    notes += sources.chart_notes(*survival.overlaps, grid.left_out)
    return Chart(verdict_charts.SURVIVAL_TITLE, verdict_charts.survival_chart(reference, totals, rows, notes))


def _tests(verdicts: Iterable[Row]) -> str:
    tests = passed(
        {(one["defect_id"], one["pairing"]): one["survival"] for one in verdicts if one["survival"]}.values()
    )
    return str(tests) if tests.n else ""

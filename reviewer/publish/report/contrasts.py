"""What each defect cost the personas who met it, for the contrasts that a template chooses."""

from reviewer.common.markdown import escape
from reviewer.publish.report.choosing import Chart, Choice
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.tables import as_markdown
from reviewer.render import contrast_chart
from reviewer.render.contrast_panel import MEASURES, changes_lead, changes_sheet
from reviewer.results.contrasts import Contrast, Contrasts

_NONE = "No persona walked both a control and a run with a defect."


def _chosen(sources: Sources, choice: Choice) -> tuple[list[Contrast], str | None]:
    """Give the chosen contrasts, and say if any are left out."""
    choice.only_by("defect", "pairing")
    contrasts, note = sources.statistics.contrasts.changes, sources.statistics.contrasts_left_out
    if choice.allowed and note:
        contrasts, note = Contrasts.of(sources.store, sources.job).changes, None
    rows = choice.among({"defect_id": one.defect_id, "pairing": one.pairing, "it": one} for one in contrasts)
    return [row["it"] for row in rows], note


def contrasts_chart(sources: Sources, choice: Choice) -> Chart | str:
    contrasts, note = _chosen(sources, choice)
    if not contrasts:
        return _NONE
    return Chart(contrast_chart.TITLE, contrast_chart.contrasts_chart(contrasts, sources.chart_notes(note)))


def contrasts_table(sources: Sources, choice: Choice) -> str:
    """Write a table for each measure."""
    contrasts, note = _chosen(sources, choice)
    if not contrasts:
        return _NONE
    blocks = [escape(changes_lead(contrasts))]
    for measure, meaning in MEASURES.items():
        blocks += [f"**{measure.capitalize()}**: {meaning}.", as_markdown(changes_sheet(contrasts, measure))]
    return "\n\n".join([*blocks, escape(note)]).rstrip()

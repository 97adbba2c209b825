"""What each defect cost the personas who met it, for the contrasts that a template chooses."""

from reviewer.publish.report.choosing import Chart, Choice
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.tables import as_markdown
from reviewer.render.contrast_panel import all_changes_sheet, changes_lead
from reviewer.results.contrasts import Contrast, Contrasts
from reviewer.store.store import Row

_NONE = "No persona walked both a control and a run with a defect."


def _chosen(sources: Sources, choice: Choice) -> tuple[list[Contrast], str | None]:
    """Give the chosen contrasts, and say if any are left out."""
    choice.only_by("defect", "pairing")
    contrasts, note = sources.statistics.contrasts.changes, sources.statistics.contrasts_left_out
    if choice.allowed and note:
        contrasts, note = Contrasts.of(sources.store, sources.job).changes, None
    rows: list[Row] = [{"defect_id": one.defect_id, "pairing": one.pairing, "it": one} for one in contrasts]
    return [row["it"] for row in choice.among(rows)], note


def contrasts_chart(sources: Sources, choice: Choice) -> Chart | str:
    contrasts, note = _chosen(sources, choice)
    if not contrasts:
        return _NONE
    return Chart.of(
        "The change from the control, with 95% intervals", all_changes_sheet(contrasts), sources, note
    )


def contrasts_table(sources: Sources, choice: Choice) -> str:
    contrasts, note = _chosen(sources, choice)
    return as_markdown(all_changes_sheet(contrasts), changes_lead(contrasts), note) if contrasts else _NONE

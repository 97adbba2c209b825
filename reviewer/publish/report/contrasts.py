"""What each defect cost the personas who met it, how sessions ended, and rates over all populations."""

from collections.abc import Sequence

from reviewer.common import markdown
from reviewer.common.markdown import escape
from reviewer.publish.report.choosing import Chart, Choice
from reviewer.publish.report.ranking import with_percent
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import NO_FIGURE, written
from reviewer.render import contrast_chart
from reviewer.render.compare_words import percent
from reviewer.render.contrast_chart import signed
from reviewer.render.verdict_charts import percent_range
from reviewer.results.contrasts import Contrast, Contrasts, Spread
from reviewer.results.rates import PooledRate
from reviewer.results.survival import named

_NONE = "No persona walked both a control and a run with a defect."
_MEASURES = {"completion": "Finished the task", "steps": "Steps taken", "reach": "Reached the defect"}


def _chosen(sources: Sources, choice: Choice) -> tuple[list[tuple[str, Contrast]], str | None]:
    """Label the chosen contrasts, and say if any are left out."""
    choice.only_by("defect", "pairing")
    statistics = sources.statistics
    contrasts, note = statistics.contrasts.changes, statistics.contrasts_left_out
    if choice.allowed and note:
        contrasts, note = Contrasts.of(sources.store, sources.job).changes, None
    rows = choice.among({"defect_id": one.defect_id, "pairing": one.pairing, "it": one} for one in contrasts)
    chosen: list[Contrast] = [row["it"] for row in rows]
    by_pairing = len({one.pairing for one in contrasts}) > 1
    labelled = []
    for one in chosen:
        label = one.defect_id if one.arm == one.defect_id else f"{one.defect_id} (in {one.arm})"
        labelled.append((f"{label} · {named(one.pairing)}" if by_pairing else label, one))
    return labelled, note


def contrasts_chart(sources: Sources, choice: Choice) -> Chart | str:
    rows, note = _chosen(sources, choice)
    if not rows:
        return _NONE
    return Chart(
        contrast_chart.CONTRASTS_TITLE, contrast_chart.contrasts_chart(rows, sources.chart_notes(note))
    )


def contrasts_table(sources: Sources, choice: Choice) -> str:
    """Write each measure in the control and with the defect, and the change with its interval."""
    contrasts, note = _chosen(sources, choice)
    rows = []
    for label, contrast in contrasts:
        for measure, title in _MEASURES.items():
            if change := contrast.measures.get(measure):
                means = [f"{mean:.1f}" if measure == "steps" else percent(mean) for mean in change[:2]]
                ends = " to ".join(signed(end, measure) for end in change.interval or ()) or NO_FIGURE
                rows.append([label, title, change.personas, *means, signed(change.change, measure), ends])
    header = ["Defect", "Measure", "Personas", "Control", "With the defect", "Change", "95% interval"]
    return _with_note(header, rows, note) if rows else _NONE


def arms_table(sources: Sources) -> str:
    """Write how many of each arm's sessions ended at a limit, and how much they vary."""
    arms = sources.statistics.contrasts.arms
    columns: dict[str, list[str]] = {
        "Defect": [arm.arm or "(control)" for arm in arms],
        "Pairing": [arm.pairing or NO_FIGURE for arm in arms],
        "Runs": [written(arm.runs) for arm in arms],
        "Sessions": [written(arm.sessions) for arm in arms],
        "Ended at a limit": [with_percent(*arm.at_limit) if arm.at_limit else NO_FIGURE for arm in arms],
        "Spread of steps": [_spread(arm.steps, ".1f") for arm in arms],
        "Spread of finishing": [_spread(arm.completion, ".2f") for arm in arms],
        "Spread of catching": [_spread(arm.catch, ".2f") for arm in arms],
    }
    columns = {title: cells for title, cells in columns.items() if set(cells) - {NO_FIGURE}}
    if not columns:
        return "No run has sessions."
    note = None
    if any(title.startswith("Spread") for title in columns):
        note = (
            "A spread gives the standard deviation of one persona between reruns, and then that between"
            " personas. Where the first is the larger, chance matters more than who the persona is."
        )
    return _with_note(list(columns), list(zip(*columns.values(), strict=True)), note)


def has_arms(sources: Sources) -> bool:
    return any(arm.at_limit or arm.steps or arm.catch for arm in sources.statistics.contrasts.arms)


def _spread(spread: Spread | None, form: str) -> str:
    return " / ".join(format(part, form) for part in spread) if spread else NO_FIGURE


def pooled_rates(sources: Sources) -> list[PooledRate]:
    return [one for one in sources.statistics.contrasts.pooled if one.runs > 1]


def pooled_table(sources: Sources) -> str:
    """Write each defect's catch rate over all populations and reruns."""
    pooled = pooled_rates(sources)
    rows = [
        [
            *(one.defect_id, named(one.pairing), written(one.populations), written(one.runs)),
            *(with_percent(*one.share), percent_range(one.interval), f"{one.effective_n:.1f}"),
        ]
        for one in pooled
    ]
    if not rows:
        return "No defect has a rate in several runs."
    header = ["Defect", "Pairing", "Populations", "Runs", "Caught", "95% interval", "Effective n"]
    if len({one.pairing for one in sources.statistics.contrasts.pooled}) == 1:
        header, *rows = ([row[0], *row[2:]] for row in [header, *rows])
    note = "Effective n is how many independent sessions these are worth. A returning persona adds none."
    return _with_note(header, rows, note)


def _with_note(header: Sequence[str], rows: Sequence[Sequence[object]], note: str | None) -> str:
    return f"{markdown.table(header, rows)}\n\n{escape(note)}".rstrip()

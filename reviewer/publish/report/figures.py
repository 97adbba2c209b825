"""The registry of named figures: all that a template can use.

Every text in a figure is already Markdown in which users' own words are escaped.
"""

from collections.abc import Callable
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.markdown import escape
from reviewer.common.text import quoted
from reviewer.publish.export_tallies import tally_blocks
from reviewer.publish.report import tables
from reviewer.publish.report.limits import limits
from reviewer.publish.report.sources import Sources
from reviewer.render import charts
from reviewer.results.rates import rates_of


class Chart(NamedTuple):
    """It is saved as NAME.svg, and the template gets the image's link."""

    title: str
    svg: str


def _size(name: str) -> Callable[[Sources], object]:
    return lambda sources: sources.sizes[name]


def _criterion(sources: Sources) -> str:
    values = sources.workspace.settings.criterion._asdict()
    return ", ".join(f"`{key} = {str(value).lower()}`" for key, value in values.items())


def _rates_chart(sources: Sources) -> Chart | str:
    statistics = sources.statistics
    if statistics.no_rates:
        return escape(statistics.no_rates)
    return Chart(
        charts.RATES_TITLE, charts.rates_chart(statistics.rates, _notes(sources, statistics.rates_left_out))
    )


def _survival_chart(sources: Sources) -> Chart | str:
    survival = sources.statistics.survival
    if survival.why_none:
        return escape(survival.why_none)
    notes = _notes(sources, *survival.overlaps, survival.left_out)
    return Chart(charts.SURVIVAL_TITLE, charts.survival_chart(survival, notes))


def _notes(sources: Sources, *notes: str | None) -> list[str]:
    """A chart gets pasted elsewhere, so it carries its own warning."""
    return [note for note in (*notes, "Synthetic data." * sources.workspace.settings.synthetic) if note]


def _rate(sources: Sources) -> Callable[[str, str], dict[str, str]]:
    def rate(run_id: str, defect_id: str) -> dict[str, str]:
        verdict = sources.rate_verdicts.get((str(run_id), str(defect_id)))
        if verdict is None:
            raise ReviewerError(
                f"the run {quoted(run_id)} has no rate for {quoted(defect_id)}."
                " `reviewer stats --json` lists the rates."
            )
        return tables.rate_cells(rates_of(sources.store, [verdict])[0])

    return rate


def _deviations(sources: Sources) -> list[dict[str, str]]:
    return [
        {key: escape(ruling.text(key)) for key in ("id", "date", "planned", "did", "seen", "direction")}
        | {"why": escape(ruling.why), "author": escape(ruling.author_name)}
        for ruling in sources.deviations
    ]


FIGURES: dict[str, Callable[[Sources], object]] = {
    "title": lambda s: escape(s.workspace.settings.title or "A seeded-defect study"),
    "synthetic": lambda s: s.workspace.settings.synthetic,
    "criterion": _criterion,
    **{
        name: _size(name)
        for name in ("defects", "runs", "findings", "false_positives", "sessions", "usable_sessions")
    },
    "controls": lambda s: s.tallies.controls,
    "controls_with_findings": lambda s: s.tallies.controls_with_findings,
    "hits": lambda s: s.tallies.whole.hits,
    "scoreable": lambda s: s.tallies.whole.scoreable,
    "hits_on_element": lambda s: s.tallies.whole.bases["element"],
    "hits_on_page": lambda s: s.tallies.whole.bases["page"],
    "hits_as_ruled": lambda s: s.tallies.whole.ruled_hits,
    "scoreable_as_ruled": lambda s: s.tallies.whole.ruled_scoreable,
    "tallies": lambda s: "\n\n".join(tally_blocks(s.workspace)),
    "defects_table": tables.defects_table,
    "has_rates": lambda s: not s.statistics.no_rates,
    "rates_chart": _rates_chart,
    "rates_table": tables.rates_table,
    "rate": _rate,
    "has_survival": lambda s: not s.statistics.survival.why_none,
    "survival": lambda s: escape(s.statistics.survival.headline),
    "survival_chart": _survival_chart,
    "has_stability": lambda s: not s.statistics.stability.why_none,
    "stability": lambda s: escape(s.statistics.stability.headline),
    "stability_table": tables.stability_table,
    "signals_table": tables.signals_table,
    "deviations": _deviations,
    "limits": lambda s: [escape(limit) for limit in limits(s)],
}

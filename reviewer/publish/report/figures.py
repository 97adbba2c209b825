"""The registry of named figures: all that a template can use.

Every text in a figure is already Markdown in which users' own words are escaped.
"""

from collections.abc import Callable
from functools import partial

from reviewer.common.markdown import escape
from reviewer.publish.answer import answer_paragraph, answer_table
from reviewer.publish.export_tallies import tally_blocks
from reviewer.publish.report import (
    contrasts,
    criterion,
    got_through,
    grid,
    pictures,
    ranking,
    rates,
    record,
    sessions,
    tables,
    trust,
)
from reviewer.publish.report.checking import how_to_check
from reviewer.publish.report.choosing import Chart, Choice, Choosable
from reviewer.publish.report.limits import limits
from reviewer.publish.report.queries import run_query
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.tables import as_markdown
from reviewer.render import compare_words
from reviewer.render.contrast_panel import arms_sheet, pooled_sheet
from reviewer.render.signals_panel import has_signals, signals_sheet
from reviewer.render.survival_panels import survival_sheet
from reviewer.results.survival import Survival
from reviewer.store.caveats import CAVEATS

Figure = Callable[[Sources], object]


def title(sources: Sources) -> str:
    return sources.workspace.settings.title or "A seeded-defect study"


def _size(name: str) -> Figure:
    return lambda sources: sources.sizes[name]


def _function(function: Callable[..., object]) -> Figure:
    """Make a figure that the template calls. It is a closure, so that a template can't reach `sources`."""

    def bind(sources: Sources) -> object:
        return lambda *arguments, **named: function(sources, *arguments, **named)

    return bind


def _defects(count: float) -> float:
    return int(count) if count == int(count) else round(count, 2)


def _survival_chart(sources: Sources, choice: Choice) -> Chart | str:
    choice.only_by("defect", "pairing", "population")
    survival = Survival.of(sources.store, sources.statistics.survival.reference, choice.among)
    if survival.why_none:
        return escape(survival.why_none)
    letters = (f"[{letter}] {CAVEATS[caveat]}." for caveat, letter in survival.letters.items())
    title, sheet = "Whether each hit comes back in other populations", survival_sheet(survival)
    return Chart.of(title, sheet, sources, *letters, *survival.overlaps, survival.left_out)


_CHOOSABLE: dict[str, Callable[[Sources, Choice], Chart | str]] = {
    "answer_chart": ranking.answer_chart,
    "got_through": got_through.got_through,
    "tally_chart": ranking.tally_chart,
    "verdict_grid": grid.verdict_grid,
    "survival_chart": _survival_chart,
    "comparison_chart": ranking.comparison_chart,
    "ranking_table": ranking.ranking_table,
    "pairs_table": ranking.pairs_table,
    "rates_chart": rates.rates_chart,
    "rates_table": rates.rates_table,
    "reach_table": sessions.reach_table,
    "archetypes_table": sessions.archetypes_table,
    "contrasts_chart": contrasts.contrasts_chart,
    "contrasts_table": contrasts.contrasts_table,
    "screenshots": pictures.screenshots,
}
_SIZES = ("defects", "runs", "findings", "false_positives", "sessions", "usable_sessions")

FIGURES: dict[str, Figure] = {
    **{name: partial(Choosable, name, draw=draw) for name, draw in _CHOOSABLE.items()},
    **{name: _size(name) for name in _SIZES},
    "sql": _function(run_query),
    "rate": _function(rates.one_rate),
    "session_counts": _function(sessions.session_counts),
    "groups_table": _function(ranking.groups_table),
    "group_columns": ranking.group_columns,
    "title": lambda s: escape(title(s)),
    "answer": lambda s: answer_paragraph(s.tallies.answer),
    "answer_table": lambda s: answer_table(s.tallies.answer),
    "planted": lambda s: s.leader.ruled.planted,
    "noticed": lambda s: _defects(s.leader.ruled.noticed),
    "located": lambda s: _defects(s.leader.ruled.located),
    "summary": trust.summary,
    "warnings": lambda s: [escape(warning) for warning in trust.warnings(s)],
    "trust": trust.trust,
    "never_met": got_through.never_met,
    "untouched": got_through.untouched,
    "criterion": criterion.criterion,
    "criterion_in_words": criterion.criterion_in_words,
    "detector_versions": tables.detector_versions,
    "cost": tables.total_cost,
    "controls": lambda s: s.tallies.controls,
    "controls_with_findings": lambda s: s.tallies.controls_with_findings,
    "hits": lambda s: s.tallies.whole.hits,
    "scoreable": lambda s: s.tallies.whole.scoreable,
    "hits_on_element": lambda s: s.tallies.whole.bases["element"],
    "hits_on_page": lambda s: s.tallies.whole.bases["page"],
    "hits_as_ruled": lambda s: s.tallies.whole.ruled_hits,
    "scoreable_as_ruled": lambda s: s.tallies.whole.ruled_scoreable,
    "tallies": lambda s: "\n\n".join(tally_blocks(s.workspace)),
    "size_table": tables.size_table,
    "defects_table": tables.defects_table,
    "arms_table": lambda s: (
        as_markdown(arms_sheet(s.statistics.contrasts)) or "No session has an outcome or a rerun."
    ),
    "pooled_table": lambda s: (
        as_markdown(pooled_sheet(s.statistics.contrasts)) or "No defect has several rates."
    ),
    "stability_table": tables.stability_table,
    "signals_table": lambda s: as_markdown(signals_sheet(s.statistics)),
    "comparison": lambda s: escape(compare_words.headline(s.comparison)),
    "comparison_cautions": lambda s: [escape(caution) for caution in compare_words.cautions(s.comparison)],
    "qualifying": sessions.qualifying_sentence,
    "intervals_in_words": rates.intervals_in_words,
    "survival": lambda s: escape(s.statistics.survival.headline),
    "stability": lambda s: escape(s.statistics.stability.headline),
    "assertions": record.assertions,
    "calls": record.calls,
    "deviations": record.deviations,
    "decisions": record.decisions,
    "amendments": record.amendments,
    "limits": lambda s: [escape(limit) for limit in limits(s)],
    "how_to_check": how_to_check,
    "synthetic": lambda s: s.workspace.settings.synthetic,
    "frozen": lambda s: s.manifest is not None,
    "compares_detectors": lambda s: s.compares_detectors,
    "has_populations": lambda s: len(s.tallies.by_population) > 1,
    "has_elements": lambda s: s.sizes["defects_with_element"] > 0,
    "has_one_run_each": lambda s: s.has_one_run_each,
    "has_pairings": lambda s: len({verdict["pairing"] for verdict in s.verdicts}) > 1,
    "has_screenshots": lambda s: bool(s.screenshots),
    "has_reach": sessions.has_reach,
    "has_archetypes": sessions.has_archetypes,
    "has_contrasts": lambda s: bool(s.statistics.contrasts.changes),
    "has_arms": lambda s: bool(arms_sheet(s.statistics.contrasts).note),
    "has_pooled": lambda s: bool(pooled_sheet(s.statistics.contrasts).rows),
    "has_rates": lambda s: not s.statistics.no_rates,
    "has_survival": lambda s: not s.statistics.survival.why_none,
    "has_stability": lambda s: not s.statistics.stability.why_none,
    "has_signals": lambda s: has_signals(s.statistics),
}

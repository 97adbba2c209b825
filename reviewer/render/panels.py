"""The Statistics tab's panels, as lines of text. `reviewer stats` prints the same."""

from collections.abc import Callable

from rich.text import Text

from reviewer.render import rate_panels, session_panels
from reviewer.render.compare_text import comparison_lines
from reviewer.render.contrast_panel import contrasts_panel, has_contrasts
from reviewer.render.design_text import design_lines
from reviewer.render.signals_panel import has_signals, signals_panel
from reviewer.render.survival_panels import replicates_panel, survival_panel
from reviewer.results.rates import Rate
from reviewer.results.statistics import Statistics

Panel = Callable[[Statistics, int], list[Text]]


def _for_some_rate(why_not: Callable[[Rate], str | None]) -> Callable[[Statistics], bool]:
    return lambda statistics: any(why_not(rate) is None for rate in statistics.rates)


# Each title, with how to draw its panel and whether there is anything to draw.
_PANELS: dict[str, tuple[Panel, Callable[[Statistics], bool]]] = {
    "Rates": (rate_panels.rates_panel, lambda statistics: bool(statistics.rates)),
    "Contrasts": (contrasts_panel, lambda statistics: has_contrasts(statistics.contrasts)),
    "What sessions are worth": (rate_panels.coupling_panel, _for_some_rate(rate_panels.why_no_coupling)),
    "Power": (rate_panels.power_panel, _for_some_rate(lambda rate: rate.no_need)),
    "Reach": (session_panels.reach_panel, _for_some_rate(lambda rate: rate.no_events)),
    "Archetypes": (session_panels.archetypes_panel, _for_some_rate(session_panels.why_no_archetypes)),
    "Clicks a session": (session_panels.clicks_panel, _for_some_rate(session_panels.why_no_clicks)),
    "Survival": (survival_panel, lambda statistics: not statistics.survival.why_none),
    "Comparison": (
        lambda statistics, width: comparison_lines(statistics.comparison, width),
        lambda statistics: not statistics.comparison.why_none,
    ),
    "Replicates": (replicates_panel, lambda statistics: not statistics.stability.why_none),
    "Signals": (signals_panel, has_signals),
    "Design": (
        lambda statistics, width: design_lines(statistics.design, width),
        lambda statistics: not statistics.design.why_none,
    ),
}
PANELS: dict[str, Panel] = {title: draw for title, (draw, _) in _PANELS.items()}


def shown_panels(statistics: Statistics) -> dict[str, Panel]:
    """Choose the panels that have something to show, with the one that the study most needs first."""
    titles = [title for title, (_, has_content) in _PANELS.items() if has_content(statistics)]
    if "Comparison" in titles:
        titles.sort(key=lambda title: title != "Comparison")
    elif not statistics.comparison.detectors:
        titles.sort(key=lambda title: title != "Design")
    return {title: PANELS[title] for title in titles}

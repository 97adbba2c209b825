"""The Statistics tab's panels, as lines of text. `reviewer stats` prints the same."""

from collections.abc import Callable

from rich.text import Text

from reviewer.render import rate_panels, session_panels
from reviewer.render.compare_text import comparison_lines
from reviewer.render.contrast_panel import contrasts_panel, has_contrasts
from reviewer.render.design_text import design_lines
from reviewer.render.page import legend, paragraph, spaced
from reviewer.render.rate_rows import RateRows
from reviewer.render.signals_panel import has_signals, signals_sheet
from reviewer.render.survival_panels import replicates_panel, survival_panel
from reviewer.render.table import Sheet
from reviewer.results.rates import Rate
from reviewer.results.statistics import Statistics

Panel = Callable[[Statistics, int], list[Text]]


def shown_panels(statistics: Statistics) -> dict[str, Panel]:
    """Choose the panels that have something to show, with the one that the study most needs first."""

    def of_rates(
        sheet: Callable[[RateRows], Sheet], why_not: Callable[[Rate], str | None]
    ) -> tuple[Panel, object]:
        shown = RateRows(statistics.rates, why_not)
        return lambda _, width: _lines(
            sheet(shown), width, shown.omitted, statistics.rates_left_out
        ), shown.rates

    comparison, design = statistics.comparison, statistics.design
    # Each title, with how to draw its panel and whether there is anything to draw.
    panels: dict[str, tuple[Panel, object]] = {
        "Rates": of_rates(rate_panels.rates_sheet, lambda rate: None),
        "Contrasts": (contrasts_panel, has_contrasts(statistics.contrasts)),
        "What sessions are worth": of_rates(rate_panels.coupling_sheet, rate_panels.why_no_coupling),
        "Power": of_rates(rate_panels.power_sheet, lambda rate: rate.no_need),
        "Reach": of_rates(session_panels.reach_sheet, lambda rate: rate.no_events),
        "Archetypes": of_rates(
            session_panels.archetypes_sheet, lambda rate: rate.no_catch or rate.no_archetypes
        ),
        "Clicks a session": of_rates(session_panels.clicks_sheet, session_panels.why_no_clicks),
        "Survival": (survival_panel, not statistics.survival.why_none),
        "Comparison": (lambda _, width: comparison_lines(comparison, width), not comparison.why_none),
        "Replicates": (replicates_panel, not statistics.stability.why_none),
        "Signals": (lambda _, width: _lines(signals_sheet(statistics), width), has_signals(statistics)),
        "Design": (lambda _, width: design_lines(design, width), not design.why_none),
    }
    first = "Comparison" if comparison.detectors else "Design"
    return {title: panels[title][0] for title in (first, *panels) if panels[title][1]}


def _lines(sheet: Sheet, width: int, *omissions: str | None) -> list[Text]:
    under = [line for omission in omissions for line in paragraph(omission, width)]
    keys, footnote = legend(sheet.keys, width), paragraph(sheet.footnote, width)
    return spaced(paragraph(sheet.note, width), sheet.lines(width), keys, footnote, under)

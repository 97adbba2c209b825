"""The panels about the sessions behind each rate: how far they got, who they were, and their clicks."""

from collections import Counter
from math import ceil, log10
from statistics import median

from rich.text import Text

from reviewer.estimators.intervals import Share
from reviewer.render import marks, plot
from reviewer.render.plot import Glyph
from reviewer.render.rate_rows import RateRows
from reviewer.render.table import Cell, Sheet, TableColumn, TableRow, numbers
from reviewer.results.rates import Rate
from reviewer.results.survival import left_out, named

_MOST_ARCHETYPES = 9
_STAGES = {
    "caught it": marks.CAUGHT,
    "masked by an earlier streak": Glyph("◐", "yellow"),
    "reached it": Glyph("○", ""),
    "never reached it": Glyph("·", "dim"),
}


def reach_sheet(shown: RateRows) -> Sheet:
    """Draw how far each verdict's sessions got."""
    most = max(rate.usable for rate in shown.rates)
    columns = [TableColumn(), TableColumn(span=(min(most, 10), min(most, 50)))]
    columns += numbers("reached", "caught") + numbers("arrived", optional=True)
    lead = (
        "How far each usable session got. A miss that few sessions reached says little about the detector."
        " A session arrived if it came to the defect's page, and reached the defect if it used its element."
    )
    if any(rate.masked is not None for rate in shown.rates):
        columns += numbers("masked", "qualifying", optional=True)
        lead += (
            " It qualifies if it made a streak of clicks there, unless it is masked: it made one elsewhere"
            " first, and the detector missed the second."
        )
    keys = [(mark.text(), meaning) for meaning, mark in _STAGES.items()]
    return Sheet(columns, shown.rows(_reach_row), lead, keys)


def _reach_row(rate: Rate) -> TableRow:
    caught, reached, masked = rate.share.caught, rate.reached or 0, rate.masked or 0
    only_reached = reached - masked - rate.reached_and_caught
    sizes = (caught, masked, only_reached, rate.usable - caught - masked - only_reached)
    stages = zip(_STAGES.values(), sizes, strict=True)
    counts = [None if rate.no_rate else caught, rate.arrived, rate.masked, rate.qualifying]
    cells = [Text("–", "dim") if count is None else f"{count:,}" for count in counts]
    return TableRow([marks.pictogram(list(stages)), str(Share(reached, rate.usable)), *cells])


def archetypes_sheet(shown: RateRows) -> Sheet:
    """Draw which sessions caught each defect, by archetype."""
    uses = Counter(archetype for rate in shown.rates for archetype in rate.by_archetype)
    archetypes = [archetype for archetype, _ in uses.most_common(_MOST_ARCHETYPES)]
    most = max(share.n for rate in shown.rates for share in rate.by_archetype.values())
    digits = len(str(most))

    def cell(share: Share | None) -> Cell:
        if not share:
            return Text("none", "dim")
        dots = [(marks.CAUGHT, share.caught), (marks.UNCAUGHT, share.n - share.caught)]
        return marks.pictogram(dots, f"{share.caught:>{digits}}/{share.n:<{digits}} ")

    counts = 2 * digits + 2
    span = (counts + min(most, 7), min(max(counts + most + 2, 18), 40))
    rows = shown.rows(lambda rate: TableRow([cell(rate.by_archetype.get(name)) for name in archetypes]))
    lead = (
        "● caught it, ○ didn't. An archetype is a kind of persona. Where its sessions all do the same, they"
        " count for less."
    )
    columns = [TableColumn(), *(TableColumn(named(name), span=span) for name in archetypes)]
    omitted = left_out({"archetype": len(uses) - len(archetypes)})
    return Sheet(columns, rows, lead, footnote=omitted, in_bands=True)


def why_no_clicks(rate: Rate) -> str | None:
    if rate.no_events:
        return rate.no_events
    return None if rate.clicks[-1] else "Nobody clicked there."


def clicks_sheet(shown: RateRows) -> Sheet:
    """Draw how often sessions clicked on each defect."""
    top = _round_top(max(rate.clicks[-1] for rate in shown.rates))

    def row(rate: Rate) -> TableRow:
        clicks = rate.clicks
        return TableRow([f"{median(clicks):g}", marks.box_plot(clicks, top), f"{clicks[0]:,}–{clicks[-1]:,}"])

    scale = TableColumn(plot.Axis([f"{top * quarter // 4:,}" for quarter in range(5)]), span=(17, 101))
    columns = [TableColumn(), TableColumn("median", right=True), scale, TableColumn("range", right=True)]
    keys = [
        (plot.POINT.text(), "median"),
        (marks.BOX.text("━"), "middle half"),
        (marks.WHISKER.text("─"), "range"),
    ]
    lead = "Each usable session's valid clicks on the defect's element, or on its page if it has none."
    return Sheet(columns, shown.rows(row), lead, keys)


def _round_top(most: int) -> int:
    """The end of a scale whose quarters are round numbers."""
    quarter = ceil(most / 4)
    unit: int = 10 ** int(log10(quarter))
    return 4 * unit * ceil(quarter / unit)

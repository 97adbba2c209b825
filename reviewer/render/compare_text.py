"""A comparison of detectors as lines of text, for `reviewer compare` and the app."""

from collections.abc import Callable, Sequence
from itertools import groupby

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.estimators.intervals import Share
from reviewer.render import plot
from reviewer.render.compare_words import (
    about,
    cautions,
    headline,
    p_value,
    pair_sentence,
    percent,
    points,
    points_range,
)
from reviewer.render.page import TextPage, legend, paragraph
from reviewer.render.plot import Glyph
from reviewer.render.table import Cell, TableColumn, TableRow, banded, heading, table
from reviewer.results.compare import Comparison
from reviewer.results.detectors import Detector, Pair
from reviewer.results.survival import named

# Past this many, only the leader's pairs are listed unless all are asked for.
_PAIRS_LISTED = 10
_NARROW = 64
_BETTER, _WORSE = Glyph("▲", "green"), Glyph("▼", "red")
_UNDECIDED, _UNPAIRED = Glyph("·", ""), Glyph("–", "dim")
_NO_FIGURE = Text("–", "dim")


def comparison_lines(comparison: Comparison, width: int, every_pair: bool = False) -> list[Text]:
    """Lay out the whole comparison: the result, the ranking, the pairs, the details and each group."""
    page = TextPage(width)
    page.say(headline(comparison))
    if len(comparison.pairs) > 1 and not comparison.why_none:
        page.say(pair_sentence(comparison.pairs[0]))
    for caution in cautions(comparison):
        page.say((caution, "yellow"), lead=("! ", "yellow"))
    if not comparison.detectors:
        return page.lines
    page.block(ranking(comparison, width))
    page.block(paragraph("Only: defects that it finds and no other does.", width) if comparison.pairs else [])
    _add_pairs(page, comparison, every_pair)
    _add_hits(page, comparison)
    _add_findings(page, comparison)
    if comparison.groups:
        _add_groups(page, comparison, every_pair)
    return page.lines


def ranking(comparison: Comparison, width: int) -> list[Text]:
    """Draw each detector's rate on its interval: a header, and then one line for each, best first."""
    columns = [
        TableColumn(comparison.noun),
        TableColumn("hits", right=True),
        TableColumn("rate", right=True),
        TableColumn(plot.PERCENT_AXIS, span=(17, 61), optional=width < _NARROW),
        TableColumn("95% interval", right=True),
        TableColumn("only", right=True, optional=True),
    ]
    rows = []
    for detector in comparison.detectors:
        if detector.rate is None or detector.interval is None:
            rows.append(TableRow([named(detector.population)], Text("no hit or miss", "dim")))
            continue
        cells: list[Cell] = [
            named(detector.population),
            str(Share(detector.hits, detector.scoreable)),
            Text(percent(detector.rate), "bold"),
            plot.interval_drawing(detector.rate, detector.interval),
            detector.interval.in_whole_percent(),
            f"{detector.only:,}" if comparison.pairs else "",
        ]
        rows.append(TableRow(cells))
    return table(columns, rows, width)


def _add_pairs(page: TextPage, comparison: Comparison, every_pair: bool) -> None:
    if comparison.why_none:
        return
    pairs, leader = comparison.pairs, comparison.detectors[0].population
    tested = sum(pair.defects > 0 for pair in pairs)
    if len(pairs) > _PAIRS_LISTED and not every_pair:
        pairs = [pair for pair in pairs if pair.a == leader]
    page.heading("Pairs", "on the defects that both were scored on")
    page.lines += _pair_table(pairs, page.width, corrected=tested > 1)
    notes = [
        "Only A:B counts the defects that one finds and the other never does. The gap is A's rate minus B's,"
        " in percentage points."
    ]
    if tested > 1:
        notes.append(
            f"Holm is p corrected for testing {tested:,} pairs. One is better if that is under 0.05"
            " and the interval, which isn't corrected, leaves out 0."
        )
    if any(pair.defects_needed for pair in pairs):
        notes.append(
            '"Needs N" means that the two can\'t be told apart, and that it would take about N defects if'
            " their gap is real (or is 10 points, where they tie)."
        )
    page.block(paragraph(" ".join(notes), page.width))
    if len(pairs) < len(comparison.pairs):
        page.heading("Every pair", "`reviewer compare --pairs` gives their figures")
        page.lines += _pair_grid(comparison, page.width)


def _pair_table(pairs: Sequence[Pair], width: int, corrected: bool) -> list[Text]:
    """List pairs under the name of their first detector, A, so that each row has room for its figures."""
    same_defects = len({pair.defects for pair in pairs}) == 1
    columns = [
        TableColumn(),
        TableColumn("defects", right=True, optional=True),
        TableColumn("only A:B", right=True, optional=True),
        TableColumn("gap", right=True),
        TableColumn("95% interval", right=True, optional=width < _NARROW),
        TableColumn("p", right=True, optional=corrected),
        TableColumn("Holm", right=True),
        TableColumn(whole=True),
    ]
    rows = []
    for first, its_pairs in groupby(pairs, key=lambda pair: pair.a):
        rows.append(heading(f"{named(first)} (A) against (B)", "cyan"))
        for pair in its_pairs:
            name = f" {named(pair.b)}"
            if pair.difference is None or pair.interval is None or pair.p is None or pair.p_holm is None:
                rows.append(TableRow([name], Text("no defect in common", "dim")))
                continue
            result = Text(f"needs {about(pair.defects_needed)}", "dim")
            if pair.told_apart:
                result = Text("A is better" if pair.difference > 0 else "B is better", "green")
            counts = ["" if same_defects else f"{pair.defects:,}", f"{pair.only_a:,}:{pair.only_b:,}"]
            gap = [points(pair.difference), points_range(pair.interval)]
            p_values = [p_value(pair.p), p_value(pair.p_holm) if corrected else ""]
            rows.append(TableRow([name, *counts, *gap, *p_values, result]))
    return table(columns, rows, width)


def _pair_grid(comparison: Comparison, width: int) -> list[Text]:
    marks: dict[tuple[str | None, str | None], Glyph] = {}
    for pair in comparison.pairs:
        ahead, behind = pair.ahead_and_behind
        if pair.told_apart:
            marks[ahead, behind], marks[behind, ahead] = _BETTER, _WORSE
        else:
            marks[ahead, behind] = marks[behind, ahead] = _UNDECIDED if pair.defects else _UNPAIRED
    names = [detector.population for detector in comparison.detectors]
    rows = [
        TableRow(
            [f"{rank:>2} {named(name)}", *(marks.get((name, other), plot.BLANK).text() for other in names)]
        )
        for rank, name in enumerate(names, 1)
    ]
    columns = [TableColumn(str(rank), right=True) for rank in range(1, len(names) + 1)]
    meanings = {
        _BETTER: "the row is better",
        _WORSE: "the row is worse",
        _UNDECIDED: "can't be told apart",
        _UNPAIRED: "no defect in common",
    }
    used = [(mark.text(), meaning) for mark, meaning in meanings.items() if mark in marks.values()]
    return banded(TableColumn(), columns, rows, width) + legend(used, width)


def _count_table(
    detectors: Sequence[Detector], figures: dict[str, Callable[[Detector], int | str | None]], width: int
) -> list[Text]:
    def cell(value: int | str | None) -> Cell:
        if value is None:
            return _NO_FIGURE
        return value if isinstance(value, str) else f"{value:,}"

    rows = [
        TableRow([named(detector.population), *(cell(figure(detector)) for figure in figures.values())])
        for detector in detectors
    ]
    return banded(TableColumn(), [TableColumn(title, right=True) for title in figures], rows, width)


def _add_hits(page: TextPage, comparison: Comparison) -> None:
    def as_ruled(detector: Detector) -> str:
        ruled = Share(detector.hits_as_ruled, detector.scoreable_as_ruled)
        return f"{ruled} ({percent(detector.rate_as_ruled)})"

    figures: dict[str, Callable[[Detector], int | str | None]] = {
        "on element": lambda detector: detector.on_element,
        "in baseline": lambda detector: detector.in_baseline,
        "not scanned": lambda detector: detector.not_scanned,
        "needs review": lambda detector: detector.needs_review,
        "as ruled": as_ruled,
    }
    if not any(detector.in_baseline for detector in comparison.detectors):
        del figures["in baseline"]
    page.heading("Hits and misses")
    page.lines += _count_table(comparison.detectors, figures, page.width)
    meanings = (
        "On element: hits that name the element, and not only its page. Not scanned: the page wasn't looked"
        " at, which is neither a hit nor a miss. Needs review: it reported only a possible problem there."
    )
    if "in baseline" in figures:
        meanings += " In baseline: hits that it reports without the defect too."
    page.block(paragraph(meanings, page.width))


def _add_findings(page: TextPage, comparison: Comparison) -> None:
    def precision(detector: Detector) -> str | None:
        if detector.precision is None:
            return None
        real, false = detector.findings.called_real or 0, detector.findings.called_false or 0
        return f"{Share(real, real + false)} ({percent(detector.precision)})"

    figures: dict[str, Callable[[Detector], int | str | None]] = {
        "false positives": lambda detector: detector.false_positives,
        "on clean controls": lambda detector: detector.control_findings,
        "precision": precision,
        "uncalled": lambda detector: detector.uncalled,
    }
    detectors = comparison.detectors
    known = {title: of for title, of in figures.items() if any(of(one) is not None for one in detectors)}
    page.heading("Findings")
    notes = []
    if len(known) > 1:
        page.lines += _count_table(detectors, figures, page.width)
        page.gap()
    else:
        uncalled = sum(detector.uncalled or 0 for detector in detectors)
        notes.append(f"No call has settled a finding yet ({uncalled:,} uncalled).")
    notes.append("Precision is the share of real problems among the findings that you have called.")
    if any(detector.false_positives is None for detector in detectors):
        notes.append(f"False positives can't be counted for a {comparison.noun} with no control run.")
    page.lines += paragraph(" ".join(notes), page.width)


def _add_groups(page: TextPage, comparison: Comparison, every_pair: bool) -> None:
    column = one_line(comparison.by)
    page.heading(f"By {column}")
    page.say(
        ("Each group is a comparison of its own: p is corrected within it, and not across groups.", "dim")
    )
    for value, group in comparison.groups.items():
        page.heading(f"{column}: {named(value)}", pluralise(group.any.n, "defect"))
        page.say(headline(group))
        if group.any.caught:
            page.block(ranking(group, page.width))
        if every_pair and not group.why_none:
            page.block(_pair_table(group.pairs, page.width, corrected=len(group.pairs) > 1))

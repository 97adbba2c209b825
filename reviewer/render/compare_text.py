"""A comparison of detectors as lines of text, for `reviewer compare` and the app."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.render import plot
from reviewer.render.answer_text import answer_lines, answer_table
from reviewer.render.compare_details import detail_sheets
from reviewer.render.compare_words import (
    about,
    cautions,
    conclusions,
    headline,
    p_value,
    pair_sentence,
    points,
    points_range,
)
from reviewer.render.page import TextPage, legend, paragraph, spaced
from reviewer.render.plot import Glyph
from reviewer.render.table import Sheet, TableColumn, TableRow, banded, heading
from reviewer.results.compare import Comparison
from reviewer.results.detectors import Pair
from reviewer.results.survival import named

# Past this many, only the leader's pairs are listed unless all are asked for.
_PAIRS_LISTED = 10
_NARROW = 64
_BETTER, _WORSE = Glyph("▲", "green"), Glyph("▼", "red")
_UNDECIDED, _UNPAIRED = Glyph("·", ""), Glyph("–", "dim")


def comparison_lines(comparison: Comparison, width: int, every_pair: bool = False) -> list[Text]:
    """Lay out the whole comparison: the result, the ranking, the pairs, the details and each group."""
    page = TextPage(width)
    page.lines += answer_lines(comparison.answer, width, conclusions(comparison))
    for caution in cautions(comparison):
        page.say((caution, "yellow"), lead=("! ", "yellow"))
    if not comparison.detectors:
        return page.lines
    _add_pairs(page, comparison, every_pair)
    for title, sheet in detail_sheets(comparison).items():
        page.heading(title)
        page.lines += spaced(sheet.lines(page.width), paragraph(sheet.note, page.width))
    if comparison.groups:
        _add_groups(page, comparison, every_pair)
    return page.lines


def _add_pairs(page: TextPage, comparison: Comparison, every_pair: bool) -> None:
    if comparison.why_none:
        if not comparison.answer.rivals and not comparison.answer.is_pooled:
            page.block(paragraph(comparison.why_none, page.width))
        return
    page.heading("Pairs", "on the defects that both were tried on")
    if len(comparison.pairs) > 1:
        page.say(pair_sentence(comparison.pairs[0]))
        page.gap()
    sheet = pairs_sheet(comparison, comparison.pairs, every_pair, page.width < _NARROW)
    page.lines += sheet.lines(page.width)
    page.block(paragraph(sheet.note, page.width))
    if len(comparison.pairs) > _PAIRS_LISTED and not every_pair:
        page.heading("Every pair", "`reviewer compare --pairs` gives their figures")
        page.lines += _pair_grid(comparison, page.width)


def pairs_sheet(
    comparison: Comparison, pairs: Sequence[Pair], every_pair: bool, narrow: bool = False
) -> Sheet:
    """List some of a comparison's pairs. Of many, only the leader's are kept unless `every_pair` is set."""
    tested = sum(pair.defects > 0 for pair in comparison.pairs)
    if len(pairs) > _PAIRS_LISTED and not every_pair:
        pairs = [pair for pair in pairs if pair.a == pairs[0].a]
    notes = [
        "Only A:B counts the defects that one noticed and the other never did. The gap is the share that A"
        " noticed minus B's, in percentage points."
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
    return _pair_table(pairs, narrow, corrected=tested > 1)._replace(note=" ".join(notes))


def _pair_table(pairs: Sequence[Pair], narrow: bool, corrected: bool) -> Sheet:
    """List pairs under the name of their first detector, A, so that each row has room for its figures."""
    same_defects = len({pair.defects for pair in pairs}) == 1
    columns = [
        TableColumn(),
        TableColumn("defects", right=True, optional=True),
        TableColumn("only A:B", right=True, optional=True),
        TableColumn("gap", right=True),
        TableColumn("95% interval", right=True, optional=narrow),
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
    return Sheet(columns, rows)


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
            page.block(answer_table(group.answer, page.width))
        if every_pair and not group.why_none:
            page.block(pairs_sheet(group, group.pairs, True, page.width < _NARROW).lines(page.width))

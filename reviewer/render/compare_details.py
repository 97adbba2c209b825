"""The further figures of each detector in a comparison, as columns for the terminal and the report."""

from collections.abc import Callable
from typing import NamedTuple

from reviewer.render.answer_text import NO_FIGURE, with_percent
from reviewer.render.table import Sheet, TableColumn, TableRow, numbers
from reviewer.results.compare import Comparison
from reviewer.results.detectors import Detector


class Detail(NamedTuple):
    """A column. `figure` gives None where a detector has no such figure."""

    title: str
    meaning: str
    figure: Callable[[Detector], int | str | None]

    def cell(self, detector: Detector) -> str:
        figure = self.figure(detector)
        return f"{figure:,}" if isinstance(figure, int) else figure or NO_FIGURE


def _hits_as_ruled(one: Detector) -> str | None:
    if (one.hits, one.scoreable) == (one.hits_as_ruled, one.scoreable_as_ruled):
        return None
    return with_percent(one.hits_as_ruled, one.scoreable_as_ruled)


def _precision(one: Detector) -> str | None:
    real, false = one.called_real or 0, one.called_false or 0
    return with_percent(real, real + false)


_HITS = (
    Detail(
        "hits",
        "as frozen, among the verdicts that are a hit or a miss",
        lambda one: with_percent(one.hits, one.scoreable),
    ),
    Detail("as ruled", "the same after the reviewers' calls, where that differs", _hits_as_ruled),
    Detail("only it", "defects that no other noticed", lambda one: one.only),
    Detail("in baseline", "hits that a control has too, on fewer sessions", lambda one: one.in_baseline),
    Detail("not scanned", "it didn't look there, which is no miss", lambda one: one.not_scanned),
    Detail("needs review", "misses where it reported a possible problem", lambda one: one.needs_review),
)
_FINDINGS = (
    Detail("side effects", "findings by which it noticed a defect", lambda one: one.side_effects),
    Detail(
        "false positives",
        "findings that neither a defect nor the control explains",
        lambda one: one.false_positives,
    ),
    Detail("unchecked", "those with no control, or only possible", lambda one: one.unchecked),
    Detail("on controls", "findings with nothing planted", lambda one: one.control_findings),
    Detail("precision", "real problems, among the findings that a reviewer has called", _precision),
    Detail("uncalled", "findings that nobody has called", lambda one: one.uncalled),
)


def detail_sheets(comparison: Comparison) -> dict[str, Sheet]:
    """Give the tables of hits and of findings, with the columns for which some detector has a figure."""
    hits = [detail for detail in _HITS if comparison.pairs or detail.title != "only it"]
    sheets = {}
    for title, details in (("Hits", hits), ("Findings", list(_FINDINGS))):
        if shown := [detail for detail in details if any(map(detail.figure, comparison.detectors))]:
            columns = [TableColumn(), *numbers(*(detail.title for detail in shown))]
            rows = [
                TableRow([one.answer.name, *(detail.cell(one) for detail in shown)])
                for one in comparison.detectors
            ]
            meanings = " ".join(f"{detail.title.capitalize()}: {detail.meaning}." for detail in shown)
            sheets[title] = Sheet(columns, rows, meanings, in_bands=True)
    return sheets

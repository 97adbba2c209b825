"""The report's comparison of detectors: the chart, the ranking and the pairs."""

from collections.abc import Callable
from dataclasses import replace

from reviewer.common import markdown
from reviewer.common.markdown import escape
from reviewer.estimators.intervals import Share
from reviewer.publish.report.choosing import Chart, Choice
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import NO_FIGURE, Escaped, original, written
from reviewer.render import compare_words as words
from reviewer.render import verdict_charts
from reviewer.results.compare import Comparison
from reviewer.results.detectors import Detector, Pair
from reviewer.results.survival import named

# Past this many, only the leader's pairs are listed, unless the template chooses the detectors.
_MOST_PAIRS = 15
_MOST_GROUPS = 30
_PAIR_HEADER = (
    *("A", "B", "Only A", "Only B", "Difference", "95% interval"),
    *("p", "Holm's p", "Result", "Would take"),
)


def _chosen(sources: Sources, choice: Choice) -> Comparison:
    """Keep the chosen detectors. Their p values stay corrected for every pair in the study."""
    choice.only_by("population")
    whole, names = sources.comparison, choice.allowed.get("population")
    if names is None:
        return whole
    detectors = [detector for detector in whole.detectors if (detector.population or "") in names]
    pairs = [pair for pair in whole.pairs if (pair.a or "") in names and (pair.b or "") in names]
    return replace(whole, detectors=detectors, pairs=pairs)


def comparison_chart(sources: Sources, choice: Choice) -> Chart | str:
    """Draw the ranking."""
    comparison = _chosen(sources, choice)
    if not comparison.detectors:
        return escape(comparison.why_none or "There is nothing to compare.")
    by_basis = sources.sizes["defects_with_element"] > 0
    svg = verdict_charts.comparison_chart(comparison, by_basis, sources.chart_notes())
    return Chart(verdict_charts.COMPARISON_TITLE, svg)


def with_percent(part: int, whole: int) -> str:
    """Write a share as "57 of 142 (40%)", or a dash if it is of nothing."""
    return f"{Share(part, whole)} ({words.percent(part / whole)})" if whole else NO_FIGURE


def _as_ruled(detector: Detector) -> str:
    return with_percent(detector.hits_as_ruled, detector.scoreable_as_ruled)


def _precision(detector: Detector) -> str | None:
    real, false = detector.findings.called_real or 0, detector.findings.called_false or 0
    return with_percent(real, real + false) if real + false else None


# Each is shown, with its meaning, only if some detector has a figure for it.
_DETAILS: dict[str, tuple[Callable[[Detector], int | str | None], str]] = {
    "On the element": (lambda one: one.on_element, "hits that name the element, and not only its page"),
    "Only it finds": (lambda one: one.only, "defects that no other finds"),
    "In the baseline": (lambda one: one.in_baseline, "hits that it reports without the defect too"),
    "Not scanned": (lambda one: one.not_scanned, "it didn't look there, which is neither a hit nor a miss"),
    "Needs review": (lambda one: one.needs_review, "misses where it reported a possible problem"),
    "False positives": (
        lambda one: one.false_positives,
        "findings away from any defect that its control lacks",
    ),
    "On controls": (lambda one: one.control_findings, "findings with nothing planted"),
    "Precision": (_precision, "real problems, among its findings that a reviewer has called"),
}


def ranking_table(sources: Sources, choice: Choice) -> str:
    """Write each detector's figures, best first."""
    comparison = _chosen(sources, choice)
    detectors = comparison.detectors
    if not detectors:
        return escape(comparison.why_none or "There is nothing to compare.")
    details = {title: detail for title, detail in _DETAILS.items() if any(map(detail[0], detectors))}
    if any(_as_ruled(one) != with_percent(one.hits, one.scoreable) for one in detectors):
        details = {"As ruled": (_as_ruled, "its hits after the reviewers' calls")} | details
    if "Precision" in details:
        details["Uncalled"] = (lambda one: one.uncalled, "its findings that nobody has called")
    rates = [detector.rate for detector in sources.comparison.detectors]
    rows = [
        [
            rates.index(detector.rate) + 1,
            named(detector.population),
            Share(detector.hits, detector.scoreable),
            words.percent(detector.rate),
            verdict_charts.percent_range(detector.interval) if detector.interval else NO_FIGURE,
            *(written(figure(detector)) for figure, _ in details.values()),
        ]
        for detector in detectors
    ]
    header = ["Rank", comparison.noun.capitalize(), "Hits", "Rate", "95% interval", *details]
    meanings = markdown.facts((title, meaning) for title, (_, meaning) in details.items())
    return f"{markdown.table(header, rows)}\n\n{meanings}".rstrip()


def pairs_table(sources: Sources, choice: Choice) -> str:
    """Write each pair's difference, on the defects that both were scored on."""
    comparison = _chosen(sources, choice)
    pairs = [pair for pair in comparison.pairs if pair.defects]
    if not pairs:
        return escape(comparison.why_none or "There is no pair to compare.")
    tested = sum(pair.defects > 0 for pair in sources.comparison.pairs)
    meanings = {
        "Only A, only B": "defects that one finds and the other never does",
        "Difference": "A's rate minus B's in percentage points, on the defects that both were scored on",
    }
    if tested > 1:
        meanings["Holm's p"] = (
            f"decides the result. Unlike p and the interval, it allows for luck among {tested:,} pairs"
        )
    if any(pair.defects_needed for pair in pairs):
        meanings["Would take"] = "about how many defects would show the gap, if real (10 points, for a tie)"
    note = ""
    if len(pairs) > _MOST_PAIRS and not choice.allowed:
        pairs = [pair for pair in pairs if pair.a == pairs[0].a]
        note = "These are the leader's pairs. `reviewer compare --pairs` lists them all."
    blocks = [markdown.table(_PAIR_HEADER, map(_pair_row, pairs)), markdown.facts(meanings.items()), note]
    return "\n\n".join(filter(None, blocks))


def _pair_row(pair: Pair) -> list[str]:
    result = "can't tell"
    if pair.told_apart:
        result = "A is better" if pair.ahead_and_behind[0] == pair.a else "B is better"
    return [
        *(named(pair.a), named(pair.b), written(pair.only_a), written(pair.only_b)),
        words.points(pair.difference or 0),
        words.points_range(pair.interval) if pair.interval else NO_FIGURE,
        *(NO_FIGURE if p is None else words.p_value(p) for p in (pair.p, pair.p_holm)),
        result,
        words.about(pair.defects_needed) or NO_FIGURE,
    ]


def group_columns(sources: Sources) -> list[Escaped]:
    """List the user's own columns that sort the defects into a few groups, such as a category."""
    defects = sources.store.defects()
    columns = []
    for title in sources.store.extra_columns("defects"):
        values = {(defect["extra"] or {}).get(title) for defect in defects}
        if 2 <= len(values) <= min(_MOST_GROUPS, len(defects) // 3):
            columns.append(Escaped(title))
    return columns


def groups_table(sources: Sources, column: object) -> str:
    """Write each detector's rate within each value of a column of the defects."""
    comparison = Comparison.of(sources.store, str(original(column)), sources.job)
    names = [detector.population for detector in comparison.detectors]
    rows = []
    for value, group in comparison.groups.items():
        rates = {detector.population: detector.rate for detector in group.detectors}
        rows.append([named(value), written(group.any.n), *(words.percent(rates.get(name)) for name in names)])
    return markdown.table([comparison.by or "", "Defects", *map(named, names)], rows)

"""A comparison of detectors in plain sentences, for the terminal, the app and the report."""

from collections.abc import Sequence

from reviewer.common.text import pluralise
from reviewer.estimators.intervals import Interval
from reviewer.estimators.paired import LEVEL
from reviewer.results.compare import Comparison
from reviewer.results.detectors import Detector, Pair
from reviewer.results.survival import named

_MOST_NAMED = 4


def headline(comparison: Comparison) -> str:
    """Say who leads, how sure that is, and what they find together."""
    if comparison.why_none:
        return comparison.why_none
    together = f"At least one of them finds {comparison.any} defects."
    if not comparison.any.caught:
        return f"No {comparison.noun} finds any of the {pluralise(comparison.any.n, 'defect')}."
    return f"{standing(comparison)} {together}"


def standing(comparison: Comparison) -> str:
    """Say who has the highest rate, and from which of the others it can be told apart."""
    leader = comparison.detectors[0]
    level = [named(other.population) for other in comparison.detectors if other.rate == leader.rate]
    name = named(leader.population)
    if len(level) == 1:
        opening = f"{name} has the highest rate: {record(leader)}."
    else:
        opening = f"{_listed(level, comparison.noun)} share the highest rate, {percent(leader.rate)}."
    if len(comparison.pairs) == 1:
        return f"{opening} {pair_sentence(comparison.pairs[0])}"

    beaten, undecided, ahead, unpaired = [], [], [], []
    for pair in comparison.pairs:
        if pair.a != leader.population:
            continue
        if not pair.defects:
            unpaired.append(named(pair.b))
        elif not pair.told_apart:
            undecided.append(named(pair.b))
        elif pair.ahead_and_behind[0] == pair.a:
            beaten.append(named(pair.b))
        else:
            ahead.append(named(pair.b))
    clauses = [
        f"{verb} {_listed(names, 'other')}"
        for verb, names in (
            ("is better than", beaten),
            ("can't be told apart from", undecided),
            ("is worse, on the defects that they share, than", ahead),
            ("shares no defect with", unpaired),
        )
        if names
    ]
    return f"{opening} {'It' if len(level) == 1 else name} {', and '.join(clauses)}."


def pair_sentence(pair: Pair) -> str:
    """Say which of two is better, or that they can't be told apart and what it would take."""
    if pair.difference is None or pair.interval is None or pair.p is None or pair.p_holm is None:
        return f"{named(pair.a)} and {named(pair.b)} were scored on no defect in common."
    ahead, behind = map(named, pair.ahead_and_behind)
    low, high = pair.interval
    interval = Interval(-high, -low) if pair.difference < 0 else pair.interval
    p = f"p is {p_value(pair.p, 'under ')}"
    if p_value(pair.p_holm) != p_value(pair.p):
        p += f", or {p_value(pair.p_holm)} after Holm's correction"
    figures = f"95% interval {points_range(interval)}; {p}"
    gap = f"{abs(pair.difference) * 100:.1f} percentage points"
    shared = pluralise(pair.defects, "shared defect")
    if pair.told_apart:
        return f"{ahead} is better than {behind}, by {gap} on {shared} ({figures})."
    undecided = f"{ahead} and {behind} can't be told apart on {shared}"
    needed = f"would take about {about(pair.defects_needed)} defects"
    if about(pair.defects_needed) != about(pair.defects_needed_alone):
        needed += f", or {about(pair.defects_needed_alone)} in a study of these two alone"
    if pair.p_holm < LEVEL:
        figures += ", but a rare defect that only the other finds could close the gap"
    if not pair.difference:
        planned_gap = f"{(pair.needed_for or 0) * 100:.0f} points"
        return f"{undecided}: they tie ({figures}). To show a true gap of {planned_gap} {needed}."
    return f"{undecided}: {ahead} is ahead by {gap} ({figures}). If that gap is real, showing it {needed}."


def cautions(comparison: Comparison) -> list[str]:
    """List what a reader must know before trusting the ranking."""
    detectors, notes = comparison.detectors, []
    if comparison.why_none:
        return []
    if any(pair.defects < comparison.any.n for pair in comparison.pairs) or _tried_unequally(detectors):
        notes.append(
            "They weren't all scored on the same defects and sites, so a higher rate may come from easier"
            " ones. Trust the pairs, which use only what both were scored on."
        )
    if comparison.recurs:
        notes.append(
            "Defects recur on several sites or reruns. Hits count every verdict, but intervals and pairs"
            " count each defect once, so a pair's difference needn't equal the gap between two rates."
        )
    if alone := sum(detector.only_tested for detector in detectors):
        notes.append(f"Of the defects that only one finds, {alone:,} had no other {comparison.noun} scored.")
    on_page = {detector.population: detector.hits - detector.on_element for detector in detectors}
    if any(on_page.values()) and any(detector.on_element for detector in detectors):
        notes.append(
            f"Some hits name only the defect's page: {_counted(on_page)}. `--set page_signals=false` leaves"
            " them out."
        )
    in_baseline = {detector.population: detector.in_baseline for detector in detectors}
    if any(in_baseline.values()):
        notes.append(
            f"Some hits are reported without the defect too: {_counted(in_baseline)}. `--set margin=1` asks a"
            " hit to exceed its control."
        )
    if any(_is_moved(detector) for detector in detectors):
        notes.append("Rulings change some rates. The ranking and the pairs follow the verdicts before them.")
    return notes


def _counted(counts: dict[str | None, int]) -> str:
    having = [f"{count:,} of {named(name)}'s" for name, count in counts.items() if count]
    if len(having) > _MOST_NAMED:
        return f"{sum(counts.values()):,} in all"
    return _listed(having, "")


def _tried_unequally(detectors: Sequence[Detector]) -> bool:
    return len({detector.scoreable for detector in detectors}) > 1


def _is_moved(detector: Detector) -> bool:
    return (detector.hits, detector.scoreable) != (detector.hits_as_ruled, detector.scoreable_as_ruled)


def record(detector: Detector) -> str:
    """Write a detector's hits and rate: "57 hits in 142 (40%)"."""
    return f"{pluralise(detector.hits, 'hit')} in {detector.scoreable:,} ({percent(detector.rate)})"


def percent(share: float | None) -> str:
    """Write a share as a whole percentage. Only none is 0%, and only all is 100%."""
    if share is None:
        return "–"
    if 0 < share <= 0.005:
        return "<1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}"


def points(difference: float) -> str:
    """Write a difference of two rates in percentage points, with its sign."""
    return f"{difference * 100:+.1f}" if difference else "0"


def points_range(interval: Interval) -> str:
    return f"{points(interval.low)} to {points(interval.high)}"


def p_value(p: float, under: str = "<") -> str:
    """Write a p-value to three places. One just under 0.05 is never rounded up to it."""
    if p < 0.001:
        return f"{under}0.001"
    return f"{min(p, 0.049) if p < LEVEL else p:.3f}"


def about(count: int | None) -> str:
    """Round an estimate up to two significant digits."""
    if count is None:
        return ""
    unit = 10 ** max(0, len(str(count)) - 2)
    return f"{-(-count // unit) * unit:,}"


def _listed(names: Sequence[str], noun: str) -> str:
    if len(names) > _MOST_NAMED:
        return pluralise(len(names), noun)
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last

"""A comparison of detectors in plain sentences, for the terminal, the app and the report."""

from reviewer.common.text import pluralise
from reviewer.estimators.intervals import Interval
from reviewer.estimators.paired import LEVEL
from reviewer.render.answer_text import few_named, sentences
from reviewer.results.compare import Comparison
from reviewer.results.detectors import Pair
from reviewer.results.survival import named


def headline(comparison: Comparison) -> str:
    """Give the answer, and say how sure the leader's lead is."""
    return " ".join([*sentences(comparison.answer), *conclusions(comparison)])


def conclusions(comparison: Comparison) -> list[str]:
    """Say from which of the others the leader can be told apart, and what they notice together."""
    if comparison.why_none:
        return [comparison.why_none] if comparison.answer.rivals else []
    if not comparison.any.caught:
        return []
    return [standing(comparison), f"At least one of them noticed {comparison.any} defects."]


def standing(comparison: Comparison) -> str:
    """Say from which of the others the leader can be told apart."""
    leader = comparison.detectors[0]
    if len(comparison.pairs) == 1:
        return pair_sentence(comparison.pairs[0])

    own = [pair for pair in comparison.pairs if pair.a == leader.population]
    decided = [pair for pair in own if pair.told_apart]
    beaten = [named(pair.b) for pair in decided if pair.ahead_and_behind[0] == pair.a]
    ahead = [named(pair.b) for pair in decided if pair.ahead_and_behind[0] != pair.a]
    undecided = [named(pair.b) for pair in own if pair.defects and not pair.told_apart]
    unpaired = [named(pair.b) for pair in own if not pair.defects]
    name = named(leader.population)
    clauses = [
        f"{verb} {few_named(names)}"
        for verb, names in (
            ("is better than", beaten),
            ("is worse, on the defects that they share, than", ahead),
            ("shares no defect with", unpaired),
        )
        if names
    ]
    said = [f"{name} {', and '.join(clauses)}."] if clauses else []
    if undecided:
        others = few_named(undecided)
        if (leader.answer.ruled.rate or 0) <= (comparison.detectors[1].answer.ruled.rate or 0):
            said.append(f"{name} can't be told apart from {others}.")
        else:
            said.append(f"{name} leads, but it takes more defects to be sure it beats {others}.")
    return " ".join(said)


def pair_sentence(pair: Pair) -> str:
    """Say which of two is better, or that they can't be told apart and what it would take."""
    if pair.difference is None or pair.interval is None or pair.p is None or pair.p_holm is None:
        return f"{named(pair.a)} and {named(pair.b)} have no defect in common."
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
    notes = []
    if comparison.why_none:
        return []
    if any(pair.defects < comparison.any.n for pair in comparison.pairs):
        notes.append(
            "They didn't all have a fair try at the same defects, so a higher share may come from easier"
            " ones. Trust the pairs, which use only what both were tried on."
        )
    elif any(_differs_from_ranking(comparison, pair) for pair in comparison.pairs):
        notes.append(
            "They weren't all run in the same pairings. A pair uses only those that both were run in, so"
            " its gap needn't equal the gap in the table."
        )
    if alone := comparison.unopposed:
        notes.append(f"Of the defects that only one noticed, {alone:,} had no other detector tried on them.")
    return notes


def _differs_from_ranking(comparison: Comparison, pair: Pair) -> bool:
    rates = {one.population: one.answer.ruled.rate or 0 for one in comparison.detectors}
    return abs(rates[pair.a] - rates[pair.b] - (pair.difference or 0)) > 1e-6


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

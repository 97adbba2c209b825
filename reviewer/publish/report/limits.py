"""What a study's own rows say about how far its results can be trusted."""

from collections.abc import Iterator

from reviewer.common.text import pluralise
from reviewer.publish.report.sources import Sources
from reviewer.results.statistics import Statistics
from reviewer.store.caveats import CAVEATS


def limits(sources: Sources) -> Iterator[str]:
    whole = sources.tallies.whole
    if sources.workspace.settings.synthetic:
        yield "The rows are made up, so nothing here is evidence about a real detector."
    counts = {row["caveat"]: row for row in sources.store.query("caveat_counts")}
    for caveat, sentence in CAVEATS.items():
        if row := counts.get(caveat):
            hits = row["hits"] and f"{row['hits']:,} of {pluralise(whole.hits, 'hit')}"
            others = row["others"] and pluralise(row["others"], "verdict") + " other than hits"
            yield f"{sentence}: {' and '.join(filter(None, [hits, others]))}."
    aside = {"not_scoreable": "not scoreable", "short": "from short runs", "no_effect": "with no effect"}
    if left_out := [f"{whole.verdicts[v]:,} {words}" for v, words in aside.items() if whole.verdicts[v]]:
        yield f"The tallies leave out verdicts that are neither hit nor miss: {', '.join(left_out)}."
    yield from _statistical(sources.statistics)
    if sources.sizes["false_positives"]:
        yield "A false positive is a difference from the control, not proof of an error."
    yield from sources.workspace.notices()


def _statistical(statistics: Statistics) -> Iterator[str]:
    worth = [(rate.clusters.effective_n, rate.share.n) for rate in statistics.rates if rate.clusters]
    if worth:
        effective_n, n = min(worth, key=lambda pair: round(pair[0] / pair[1], 6))
        yield f"Sessions of one archetype aren't independent: at worst, {n:,} are worth {effective_n:.1f}."
    if plain := sum(bool(rate.interval and not rate.clusters) for rate in statistics.rates):
        yield (
            f"With under two archetypes, there is only the bootstrap for {pluralise(plain, 'rate')}."
            " It is too narrow if sessions are coupled."
        )
    survival, stability = statistics.survival, statistics.stability
    yield from filter(None, [statistics.no_rates, survival.why_none, *survival.overlaps, stability.why_none])
    if stability.moved.caught:
        yield f"{stability.moved} cases moved between reruns, so no one percentage describes the study."

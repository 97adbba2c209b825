"""What a study's own rows say about how far its results can be trusted."""

from collections.abc import Iterator

from reviewer.common.text import pluralise
from reviewer.freeze.notes import plan_notes
from reviewer.publish.export_tallies import neither_hit_nor_miss
from reviewer.publish.report.sources import Sources
from reviewer.render.answer_text import notes
from reviewer.results.statistics import Statistics
from reviewer.store.caveats import CAVEATS


def limits(sources: Sources) -> Iterator[str]:
    """Give a sentence for each limit."""
    whole = sources.tallies.whole
    yield from notes(sources.tallies.answer)
    counts = {row["caveat"]: row for row in sources.store.query("caveat_counts")}
    for caveat, sentence in CAVEATS.items():
        # Where no run has a control, a notice says so once.
        if caveat == "no_control" and not sources.tallies.controls:
            continue
        if row := counts.get(caveat):
            counted = []
            if row["hits"]:
                counted.append(f"{row['hits']:,} of {pluralise(whole.hits, 'hit')}")
            if row["others"]:
                counted.append(pluralise(row["others"], "other verdict" if row["hits"] else "verdict"))
            yield f"For {' and '.join(counted)}: {sentence[0].lower()}{sentence[1:]}."
    if neither := neither_hit_nor_miss(whole):
        yield f"The tallies leave out verdicts that are neither a hit nor a miss: {neither}."
    yield from _statistical(sources.statistics, sources.compares_detectors)
    if sources.sizes["false_positives"]:
        yield "A false positive is a difference from the control, not proof of an error."
    yield from plan_notes(sources.store)
    yield from sources.workspace.notices()


def _statistical(statistics: Statistics, of_detectors: bool) -> Iterator[str]:
    worth = [(rate.clusters.effective_n, rate.share.n) for rate in statistics.rates if rate.clusters]
    if worth:
        effective_n, n = min(worth, key=lambda pair: round(pair[0] / pair[1], 6))
        yield (
            f"Sessions of one archetype behave alike. At worst, {n:,} of them say as much as"
            f" {effective_n:.1f} independent ones would."
        )
    if not of_detectors:
        yield from filter(None, [statistics.no_rates, *statistics.survival.overlaps])
        if statistics.survival.why_none:
            yield "No hit was tried again with another population, so any one of them may be luck."

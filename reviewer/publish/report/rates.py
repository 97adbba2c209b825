"""The report's catch rates: the chart, the table behind it, and one rate to quote."""

from reviewer.common import markdown
from reviewer.common.errors import ReviewerError
from reviewer.common.markdown import escape
from reviewer.common.text import quoted
from reviewer.estimators.power import sessions_for_exact_power
from reviewer.publish.report.choosing import Chart, Choice
from reviewer.publish.report.sessions import session_counts
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import original, paragraphs
from reviewer.render.answer_text import NO_FIGURE
from reviewer.render.rate_panels import rates_sheet
from reviewer.render.rate_rows import RateRows, grouped, rate_cautions
from reviewer.results.rates import Rate, rates_of

_MOST_CHOSEN = 300
# The titles of the figures of `_cells` that the table has.
_COLUMNS = {
    "caught": "Caught",
    "cluster_interval": "Cluster interval",
    "interval": "Interval if independent",
    "effective_n": "Independent sessions that they are worth",
    "icc": "Correlation in an archetype",
    "ceiling": "Highest rate predicted",
    "sessions_for_exact_power": "Sessions an arm for 80% power",
    "note": "Note",
}
_INTERVALS = {
    "cluster": "Quote the cluster interval, which allows for visitors of one kind behaving alike.",
    "exact": "An exact interval takes each persona as independent of the others.",
    "bootstrap": "A bootstrap takes personas as independent, and is too narrow if they aren't.",
}


def _chosen(sources: Sources, choice: Choice) -> tuple[list[Rate], str | None]:
    """Give the chosen rates, and a sentence about any that are left out or about why there are none."""
    statistics = sources.statistics
    if not choice.allowed:
        return statistics.rates, statistics.no_rates or statistics.rates_left_out
    verdicts = choice.among(sources.rate_verdicts.values())
    if len(verdicts) > _MOST_CHOSEN:
        raise ReviewerError(f"that chooses {len(verdicts):,} rates, and the limit is {_MOST_CHOSEN}.")
    return rates_of(sources.store, verdicts, sources.job), None if verdicts else "None of those has a rate."


def rates_chart(sources: Sources, choice: Choice) -> Chart | str:
    rates, note = _chosen(sources, choice)
    if not rates:
        return escape(note)
    title = "Catch rates with 95% intervals, against the rates predicted"
    return Chart.of(title, rates_sheet(RateRows(rates)), sources, note)


def rates_table(sources: Sources, choice: Choice) -> str:
    """Write the figures behind the chart, without the columns that no rate has."""
    rates, note = _chosen(sources, choice)
    if not rates:
        return escape(note)
    rows = [
        (" · ".join(filter(None, [title, label])), _cells(rate))
        for title, group in grouped(rates).items()
        for label, rate in group
    ]
    columns = {key: _COLUMNS[key] for key in _COLUMNS if any(row[key].strip(NO_FIGURE) for _, row in rows)}
    table = markdown.table(["Arm", *columns.values()], [[arm, *map(row.get, columns)] for arm, row in rows])
    return paragraphs(table, escape(note))


def intervals_in_words(sources: Sources) -> str:
    rates = sources.statistics.rates
    kinds = {rate.interval_kind for rate in rates if rate.interval}
    sentences = [sentence for kind, sentence in _INTERVALS.items() if kind in kinds]
    return escape(" ".join([*sentences, *rate_cautions(rates)]))


def one_rate(sources: Sources, run_id: object, defect_id: object) -> dict[str, object]:
    """Give one rate's figures as text, beside the counts of its sessions."""
    run_id, defect_id = str(original(run_id)), str(original(defect_id))
    verdict = sources.rate_verdicts.get((run_id, defect_id))
    if verdict is None:
        raise ReviewerError(
            f"the run {quoted(run_id)} has no rate for {quoted(defect_id)}."
            " `reviewer stats --json` lists the rates."
        )
    return {**session_counts(sources, defect_id, run=run_id), **_cells(rates_of(sources.store, [verdict])[0])}


def _cells(rate: Rate) -> dict[str, str]:
    """Write a rate's figures. One that doesn't exist is a dash, and `note` says why."""
    clusters = rate.clusters
    exact = sessions_for_exact_power(rate.rate or 0.0, rate.control_rate or 0.0)

    def shown(value: object, form: str = "") -> str:
        return NO_FIGURE if value is None else format(value, form)

    return {
        "caught": NO_FIGURE if rate.no_rate else str(rate.share),
        "rate": shown(rate.rate, ".1%"),
        "cluster_interval": shown(clusters and clusters.interval),
        "interval": shown(rate.interval),
        "effective_n": shown(clusters and clusters.effective_n, ".1f"),
        "design_effect": shown(clusters and clusters.design_effect, ".2f"),
        "icc": shown(clusters and clusters.icc, ".2f"),
        "ceiling": shown(rate.ceiling, ".1%"),
        "sessions_for_power": shown(rate.sessions_for_power, ","),
        "sessions_for_exact_power": shown(exact, ","),
        "note": " ".join(dict.fromkeys(filter(None, [rate.no_correlation, rate.no_need]))),
    }

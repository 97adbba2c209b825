"""The report's tables, as Markdown. With no rows, each is a sentence that says why."""

from reviewer.common import markdown
from reviewer.estimators.intervals import Share
from reviewer.publish.report.sources import Sources
from reviewer.render.labels import grouped
from reviewer.results.rates import Rate

NO_FIGURE = "–"


def _table(header: list[str], rows: list[list[object]], why_none: str | None, note: str | None = None) -> str:
    if not rows:
        return markdown.escape(why_none)
    return markdown.table(header, rows) + (f"\n\n{markdown.escape(note)}" if note else "")


def defects_table(sources: Sources) -> str:
    rows: list[list[object]] = [
        [
            row["defect_id"],
            row["description"],
            Share(row["hits"], row["scoreable"]) if row["scoreable"] else "none scoreable",
            *(f"{row[key]:,}" for key in ("on_element", "doubted", "others")),
        ]
        for row in sources.store.query("report_defects")
    ]
    header = ["Defect", "Description", "Hits", "On an element", "In doubt", "Neither hit nor miss"]
    return _table(header, rows, "There are no defects yet.")


def rate_cells(rate: Rate) -> dict[str, str]:
    """A rate's figures as text. One that doesn't exist is a dash, and `note` says why."""
    clusters = rate.clusters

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
        "sessions_for_power": shown(rate.need and rate.need.sessions, ","),
        "note": " ".join(dict.fromkeys(filter(None, [rate.no_correlation, rate.no_need]))),
    }


_RATE_COLUMNS = {
    "caught": "Caught",
    "cluster_interval": "Cluster interval",
    "interval": "Bootstrap",
    "effective_n": "Effective n",
    "icc": "ICC",
    "ceiling": "Predicted",
    "sessions_for_power": "Sessions for 80% power",
    "note": "Note",
}


def rates_table(sources: Sources) -> str:
    statistics = sources.statistics
    rows: list[list[object]] = [
        [" · ".join(filter(None, [title, label])), *map(rate_cells(rate).get, _RATE_COLUMNS)]
        for title, group in grouped(statistics.rates).items()
        for label, rate in group
    ]
    return _table(["Arm", *_RATE_COLUMNS.values()], rows, statistics.no_rates, statistics.rates_left_out)


def stability_table(sources: Sources) -> str:
    stability = sources.statistics.stability
    rows: list[list[object]] = [
        [case.label, ", ".join(case.verdicts).replace("_", " "), case.result.replace("_", " ")]
        for case in stability.cases
    ]
    return _table(["Defect", "Verdicts, run by run", "Result"], rows, stability.why_none, stability.left_out)


def signals_table(sources: Sources) -> str:
    statistics = sources.statistics
    rows: list[list[object]] = [
        [
            signal.type,
            signal.why_none or signal.with_defect,
            signal.without_defect if signal.without_defect.n and not signal.why_none else NO_FIGURE,
            NO_FIGURE if signal.level == "none" else signal.anywhere,
        ]
        for signal in statistics.signals
    ]
    header = [
        "Signal",
        "On a defect that expects it",
        "At its place without it",
        "Anywhere with nothing planted",
    ]
    return _table(header, rows, statistics.no_signals, statistics.signals_left_out)

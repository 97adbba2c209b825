"""The report's tables of the study, its defects, reruns and signals, as Markdown."""

from reviewer.common import markdown
from reviewer.common.text import pluralise
from reviewer.estimators.intervals import Share
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import NO_FIGURE, written
from reviewer.results.survival import left_out

_MOST_DEFECTS = 300
_MOST_VERSIONS = 15
_RERUN_RESULTS = {
    "detector_changed": "reached a different verdict",
    "harness_changed": "differs only because a run fell short",
    "found_every_time": "found every time",
    "same": "the same verdict",
}


def _table(header: list[str], rows: list[list[object]], why_none: str | None, note: str | None = None) -> str:
    """Write a table, or with no rows a sentence that says why."""
    if not rows:
        return markdown.escape(why_none)
    return markdown.table(header, rows) + (f"\n\n{markdown.escape(note)}" if note else "")


def total_cost(sources: Sources) -> str:
    """Write the cost of all runs, in whatever unit the study uses. It is empty if no run has one."""
    cost = sources.sizes["cost"]
    if cost is None:
        return ""
    return f"{cost:,.2f}" if abs(cost) >= 1 else f"{cost:.3g}"


def detector_versions(sources: Sources) -> str:
    """Name what made the runs, as their `detector_version` gives it."""
    versions = list(
        dict.fromkeys(run["detector_version"] for run in sources.store.runs() if run["detector_version"])
    )
    named, rest = versions[:_MOST_VERSIONS], len(versions) - _MOST_VERSIONS
    return markdown.escape(", ".join([*named, f"and {rest:,} more"] if rest > 0 else named))


def size_table(sources: Sources) -> str:
    """Write the study's size and cost as one row."""
    sizes, controls = sources.sizes, sources.tallies.controls
    figures = {"Defects": sizes["defects"], "Runs": sizes["runs"], "Control runs": controls}
    if sizes["sessions"]:
        figures["Sessions"] = sizes["sessions"]
    figures["Findings"] = sizes["findings"]
    # Without a control, nothing can be called a false positive, and 0 would flatter.
    if controls:
        figures["False positives"] = sizes["false_positives"]
    if sizes["runs_with_cost"] == sizes["runs"] > 0:
        figures["Total cost"] = total_cost(sources)
    elif sizes["runs_with_cost"]:
        figures[f"Cost of the {pluralise(sizes['runs_with_cost'], 'run')} with one"] = total_cost(sources)
    return markdown.table(list(figures), [[written(figure) for figure in figures.values()]])


def defects_table(sources: Sources) -> str:
    defects = sources.store.query("report_defects")
    counts = {"on_element": "On an element", "doubted": "In doubt", "others": "Neither hit nor miss"}
    counts = {key: title for key, title in counts.items() if any(row[key] for row in defects)}
    described = any(row["description"] for row in defects)
    rows: list[list[object]] = []
    for row in defects[:_MOST_DEFECTS]:
        names = [row["defect_id"], row["description"]] if described else [row["defect_id"]]
        hits = Share(row["hits"], row["scoreable"]) if row["scoreable"] else NO_FIGURE
        rows.append([*names, hits, *(written(row[key]) for key in counts)])
    header = [*(["Defect", "Description"] if described else ["Defect"]), "Hits", *counts.values()]
    return _table(header, rows, "There are no defects yet.", left_out({"defect": len(defects) - len(rows)}))


def stability_table(sources: Sources) -> str:
    stability = sources.statistics.stability
    rows: list[list[object]] = [
        [case.label, ", ".join(case.verdicts).replace("_", " "), _RERUN_RESULTS[case.result]]
        for case in stability.cases
    ]
    return _table(["Defect", "Verdicts, run by run", "Result"], rows, stability.why_none, stability.left_out)


def has_signals(sources: Sources) -> bool:
    """Tell whether there are several signals, or one that also fires with nothing planted."""
    signals = sources.statistics.signals
    return len(signals) > 1 or any(signal.anywhere.caught for signal in signals)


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
        "Fired on a defect that expects it",
        "At the same place, without the defect",
        "Anywhere that nothing was planted",
    ]
    return _table(header, rows, statistics.no_signals, statistics.signals_left_out)

"""Markdown tables: of the study, its defects and its reruns, and any that the terminal has."""

from reviewer.common import markdown
from reviewer.common.text import pluralise
from reviewer.estimators.intervals import Share
from reviewer.freeze.problems import some_of
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import paragraphs, written
from reviewer.render.answer_text import NO_FIGURE, percent
from reviewer.render.table import Cell, Sheet, TableColumn, TableRow
from reviewer.results.survival import STABILITY_RESULTS, left_out

_MOST_DEFECTS = 300
_MOST_VERSIONS = 15


def as_markdown(sheet: Sheet, *notes: str | None) -> str:
    """Write one of the terminal's tables, without its drawings and its empty columns."""
    texts = [[_text(cell) for cell in row.cells] for row in sheet.rows]
    kept = [at for at in range(len(sheet.columns)) if any(at < len(cells) and cells[at] for cells in texts)]
    rows = []
    for row, cells in zip(sheet.rows, texts, strict=True):
        shown = [cells[at] for at in kept if at < len(cells)]
        if row.note:
            shown.append(row.note.plain if cells else markdown.Markdown(f"**{markdown.escape(row.note)}**"))
        rows.append(shown + [""] * (len(kept) - len(shown)))
    header = [_text(sheet.columns[at].title) for at in kept]
    header = [title[:1].upper() + title[1:] for title in header]
    header += [""] * (max(map(len, rows), default=0) - len(header))
    under = map(markdown.escape, (sheet.note, sheet.footnote, *notes))
    return paragraphs(markdown.table(header, rows) if rows else None, *under)


def _text(cell: Cell) -> str:
    return "" if callable(cell) else str(cell).strip()


def total_cost(sources: Sources) -> str:
    """Write the cost of all runs, in whatever unit the study uses. It is empty if no run has one."""
    cost = sources.sizes["cost"]
    if cost is None:
        return ""
    return f"{cost:,.2f}" if abs(cost) >= 1 else f"{cost:.3g}"


def detector_versions(sources: Sources) -> str:
    """Name what made the runs, as their `detector_version` gives it."""
    versions = dict.fromkeys(filter(None, (run["detector_version"] for run in sources.store.runs())))
    return markdown.escape(some_of(list(versions), _MOST_VERSIONS))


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
        own = sources.defect_answers.get(row["defect_id"], {}).get(sources.leader.population)
        noticed = percent(own.ruled.rate if own else None)
        rows.append([*names, noticed, hits, *(written(row[key]) for key in counts)])
    by = f"Noticed by {sources.leader.name}" if sources.compares_detectors else "Noticed"
    header = [*(["Defect", "Description"] if described else ["Defect"]), by, "Hits", *counts.values()]
    if not rows:
        return "There are no defects yet."
    return paragraphs(markdown.table(header, rows), left_out({"defect": len(defects) - len(rows)}))


def stability_table(sources: Sources) -> str:
    stability = sources.statistics.stability
    columns = [TableColumn(title) for title in ("defect", "verdicts, run by run", "result")]
    rows = [
        TableRow([case.label, ", ".join(case.verdicts).replace("_", " "), STABILITY_RESULTS[case.result]])
        for case in stability.cases
    ]
    return as_markdown(Sheet(columns, rows), stability.why_none, stability.left_out)

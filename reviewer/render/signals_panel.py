"""The panel about signals, which are the types of finding."""

from rich.text import Text

from reviewer.common.text import one_line
from reviewer.estimators.intervals import Share
from reviewer.render import marks
from reviewer.render.table import Cell, Sheet, TableColumn, TableRow
from reviewer.results.statistics import Statistics
from reviewer.results.survival import left_out
from reviewer.store.store import Row


def has_signals(statistics: Statistics) -> bool:
    """One signal that is never seen without a defect would only repeat the count of hits."""
    signals = statistics.signals
    return len(signals) > 1 or any(signal["open_runs"] or signal["anywhere"] for signal in signals)


def signals_sheet(statistics: Statistics) -> Sheet:
    """List how often each type of finding fired with a defect and without one."""
    signals = statistics.signals
    if not signals:
        return Sheet(note="There are no findings yet, so no signal has a record.")
    columns = [
        TableColumn(),
        TableColumn("with", right=True),
        TableColumn(span=(6, 30)),
        TableColumn("without", right=True),
        TableColumn(span=(6, 30)),
        TableColumn("anywhere", right=True, optional=True),
    ]
    lead = (
        "Does each signal tell a defect from a clean page? With: how often it fired on a defect that expects"
        " it. Without: in how many runs it fired at that same place with nothing planted there. Anywhere: in"
        " how many runs it fired at any place with nothing planted."
    )
    omitted = left_out({"signal": signals[0]["total"] - len(signals)})
    return Sheet(columns, list(map(_row, signals)), lead, footnote=omitted)


def _row(signal: Row) -> TableRow:
    label, anywhere = one_line(signal["type"], 60), Share(signal["anywhere"], signal["runs"])
    if signal["level"] == "none" or not signal["chances"]:
        why = "It can't point at a place." if signal["level"] == "none" else "No scored defect expects it."
        return TableRow([label], Text(f"{why} Fired in {anywhere} runs." if anywhere.caught else why, "dim"))
    with_defect = _drawn(Share(signal["landed"], signal["chances"]), "green")
    without = _drawn(Share(signal["at_a_place"], signal["open_runs"]), "red")
    return TableRow([label, *with_defect, *without, Text(f"{anywhere.caught:,}/{anywhere.n:,}", "dim")])


def _drawn(share: Share, style: str) -> list[Cell]:
    if not share.n:
        return [Text("no runs", "dim"), ""]
    return [f"{share.caught:,}/{share.n:,}", marks.bar(share.rate, style)]

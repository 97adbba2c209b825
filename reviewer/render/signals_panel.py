"""The panel about signals, which are the types of finding."""

from rich.text import Text

from reviewer.common.text import one_line
from reviewer.estimators.intervals import Share
from reviewer.render import marks
from reviewer.render.page import paragraph, spaced
from reviewer.render.table import Cell, Sheet, TableColumn, TableRow
from reviewer.results.statistics import SignalRecord, Statistics


def has_signals(statistics: Statistics) -> bool:
    """One signal that is never seen without a defect would only repeat the count of hits."""
    signals = statistics.signals
    return len(signals) > 1 or any(signal.without_defect.n or signal.anywhere.caught for signal in signals)


def signals_panel(statistics: Statistics, width: int) -> list[Text]:
    sheet = signals_sheet(statistics)
    return spaced(
        paragraph(sheet.note, width), sheet.lines(width), paragraph(statistics.signals_left_out, width)
    )


def signals_sheet(statistics: Statistics) -> Sheet:
    """List how often each type of finding fired with a defect and without one."""
    if statistics.no_signals:
        return Sheet(note=statistics.no_signals)

    def drawn(share: Share, style: str) -> list[Cell]:
        if not share.n:
            return [Text("no runs", "dim"), ""]
        return [f"{share.caught:,}/{share.n:,}", marks.bar(share.rate, style)]

    def row(signal: SignalRecord) -> TableRow:
        label = one_line(signal.type, 60)
        if signal.why_none:
            fired = f" Fired in {signal.anywhere} runs." if signal.anywhere.caught else ""
            return TableRow([label], Text(signal.why_none + fired, "dim"))
        anywhere = Text(f"{signal.anywhere.caught:,}/{signal.anywhere.n:,}", "dim")
        return TableRow(
            [label, *drawn(signal.with_defect, "green"), *drawn(signal.without_defect, "red"), anywhere]
        )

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
    return Sheet(columns, [row(signal) for signal in statistics.signals], lead)

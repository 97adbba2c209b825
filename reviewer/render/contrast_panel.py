"""The tables of contrasts, which say what each defect cost the people who met it, and their panel."""

from collections.abc import Sequence

from rich.text import Text

from reviewer.common.sequences import group_by
from reviewer.common.text import one_line, pluralise
from reviewer.estimators.intervals import Share
from reviewer.render import plot
from reviewer.render.answer_text import percent
from reviewer.render.page import TextPage, paragraph
from reviewer.render.table import Cell, Sheet, TableColumn, TableRow, heading, numbers
from reviewer.results.contrasts import Change, Contrast, Contrasts, Spread
from reviewer.results.statistics import Statistics
from reviewer.results.survival import named

MEASURES = {
    "completion": "sessions that finished their goal",
    "steps": "events in a session; giving up early takes fewer",
    "reach": "sessions that got to the defect's place",
}


def has_contrasts(contrasts: Contrasts) -> bool:
    """Tell whether the panel has any figure to show."""
    return bool(contrasts.changes or arms_sheet(contrasts).note or pooled_sheet(contrasts).rows)


def contrasts_panel(statistics: Statistics, width: int) -> list[Text]:
    """Draw the paired changes, how sessions ended, the spreads, and the pooled rates."""
    contrasts = statistics.contrasts
    page = TextPage(width)
    if contrasts.changes:
        page.say((changes_lead(contrasts.changes), "dim"))
    sheets = [
        (measure.capitalize(), meaning, changes_sheet(contrasts.changes, measure))
        for measure, meaning in MEASURES.items()
        if contrasts.changes
    ]
    sheets.append(("Limits and spread", "", arms_sheet(contrasts)))
    sheets.append(("Rates pooled over populations and reruns", "", pooled_sheet(contrasts)))
    for title, meaning, sheet in sheets:
        if sheet.rows or sheet.note:
            page.heading(title, meaning)
            page.lines += paragraph(sheet.note, page.width) + sheet.lines(page.width)
    page.block(paragraph(statistics.contrasts_left_out, width))
    return page.lines


def _under_pairings(rows: Sequence[tuple[str | None, TableRow]]) -> list[TableRow]:
    """Put rows under the names of their pairings, unless they all have the same."""
    pairings = group_by(rows, lambda pair: pair[0])
    if len(pairings) == 1:
        return [row for _, row in rows]
    grouped = []
    for pairing, its in pairings.items():
        grouped.append(heading(named(pairing), "cyan"))
        grouped += [row._replace(cells=[f" {row.cells[0]}", *row.cells[1:]]) for _, row in its]
    return grouped


def changes_lead(contrasts: Sequence[Contrast]) -> str:
    lead = (
        "The same personas with and without each defect, over all populations and reruns. A defect can cost"
        " people something and trip no signal. ◆ marks a change whose 95% interval leaves out 0. Where"
        " personas come in a few archetypes that act alike, the intervals are wide."
    )
    if any(contrast.arm != contrast.defect_id for contrast in contrasts):
        lead += " + marks a defect that was planted with others, any of which may be the cause."
    return lead


def _label(contrast: Contrast) -> str:
    return named(contrast.defect_id) + ("" if contrast.arm == contrast.defect_id else " +")


def _signed(change: float, measure: str) -> str:
    """Write a change with its sign, in steps or in percentage points."""
    text = f"{change:+,.1f}" if measure == "steps" else f"{change * 100:+.0f}"
    return text if change else "0"


def changes_sheet(contrasts: Sequence[Contrast], measure: str) -> Sheet:
    """List one measure in the control and with each defect, and its change."""
    measured = [(contrast, change) for contrast in contrasts if (change := contrast.measures.get(measure))]
    if not measured:
        needs = "outcomes such as done, gave_up and limit" if measure == "completion" else "events"
        return Sheet(note=f"It needs {needs}, in both the control and the seeded arm.")
    ends = [abs(end) for _, change in measured for end in change.interval or [change.change]]
    top = max(1.0, *ends)

    def level(value: float) -> str:
        return f"{value:4,.1f}" if measure == "steps" else percent(value).rjust(4)

    def cells(change: Change) -> list[Cell]:
        return [
            f"{change.personas:,}",
            f"{level(change.control)} → {level(change.seeded)}",
            Text(_signed(change.change, measure), "bold" if change.is_clear else ""),
            " to ".join(_signed(end, measure) for end in change.interval or ()) or Text("unknown", "dim"),
            Text("◆" if change.is_clear else "", "yellow"),
            plot.IntervalDrawing(change.change, change.interval, plot.Scale(-top, top), null=0),
        ]

    columns = [
        TableColumn(),
        TableColumn("personas", right=True, optional=True),
        *numbers("clean → seeded", "change", "95% interval"),
        TableColumn(whole=True),
        TableColumn(span=(11, 41), optional=True),
    ]
    rows = [(one.pairing, TableRow([_label(one), *cells(change)])) for one, change in measured]
    return Sheet(columns, _under_pairings(rows))


def all_changes_sheet(contrasts: Sequence[Contrast]) -> Sheet:
    """List each measure's changes under its name. Each has a scale of its own."""
    sheet = Sheet(keys=[(Text("◆", "yellow"), "a clear change: its 95% interval leaves out 0")])
    for measure, meaning in MEASURES.items():
        if (part := changes_sheet(contrasts, measure)).rows:
            rows = [*sheet.rows, heading(f"{measure.capitalize()}: {meaning}"), *part.rows]
            sheet = sheet._replace(columns=part.columns, rows=rows)
    return sheet


def arms_sheet(contrasts: Contrasts) -> Sheet:
    """List how many of each arm's sessions ended at a limit, and how much they vary."""
    ended = Share.pooled(arm.at_limit for arm in contrasts.arms if arm.at_limit)

    def at_limit(share: Share | None) -> Cell:
        return f"{share} ({percent(share.rate)})" if share and ended.caught else ""

    def spread(of: Spread | None, digits: int) -> Cell:
        return f"{of.between_reruns:.{digits}f} / {of.between_personas:.{digits}f}" if of else ""

    rows = []
    for arm in contrasts.arms:
        label = one_line(arm.arm, 80) or "(control)"
        spreads = [spread(arm.steps, 1), spread(arm.completion, 2), spread(arm.catch, 2)]
        rows.append((arm.pairing, TableRow([label, at_limit(arm.at_limit), *spreads])))
    notes = []
    if ended.n:
        notes.append(f"{ended} sessions ended at a limit of steps or time, where they might have gone on.")
    has_spread = any(arm.steps or arm.completion or arm.catch for arm in contrasts.arms)
    if has_spread:
        notes.append(
            "Each pair of figures is a standard deviation between one persona's reruns / between personas."
            " Where the first is small, new personas add more than reruns do."
        )
    columns = [TableColumn(), *numbers("at a limit", "steps", "completion", "caught")]
    return Sheet(columns, _under_pairings(rows) if ended.caught or has_spread else [], " ".join(notes))


def pooled_sheet(contrasts: Contrasts) -> Sheet:
    """List each defect's rate over all populations and reruns, where there are several."""
    columns = [
        TableColumn(),
        TableColumn("over", right=True, optional=True),
        *numbers("caught", "rate", "95% interval"),
        TableColumn(plot.PERCENT_AXIS, span=(11, 41), optional=True),
    ]
    rows = []
    for rate in (one for one in contrasts.pooled if one.runs > 1):
        cells: list[Cell] = [
            named(rate.defect_id),
            pluralise(rate.runs, "run"),
            str(rate.share),
            percent(rate.share.rate),
            rate.interval.in_whole_percent(),
            plot.IntervalDrawing(rate.share.rate, rate.interval),
        ]
        rows.append((rate.pairing, TableRow(cells)))
    note = "Of the sessions that could have caught the defect. The interval counts each persona once."
    return Sheet(columns, _under_pairings(rows), note) if rows else Sheet()

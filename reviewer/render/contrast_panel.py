"""The panel of contrasts: what each defect cost the people who met it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.estimators.intervals import Share
from reviewer.render import plot
from reviewer.render.compare_words import percent
from reviewer.render.page import TextPage, paragraph
from reviewer.render.table import Cell, TableColumn, TableRow, heading, table
from reviewer.results.contrasts import ArmSpread, Change, Contrast, Contrasts, Spread
from reviewer.results.rates import PooledRate
from reviewer.results.statistics import Statistics
from reviewer.results.survival import named


class _Measure(NamedTuple):
    title: str
    meaning: str
    of: Callable[[Contrast], Change | None]
    is_share: bool


_MEASURES = (
    _Measure("Completion", "sessions that finished their goal", lambda one: one.completion, True),
    _Measure("Steps", "events in a session; giving up early takes fewer", lambda one: one.steps, False),
    _Measure("Reach", "sessions that got to the defect's place", lambda one: one.reach, True),
)


def has_contrasts(contrasts: Contrasts) -> bool:
    """Tell whether the panel has any figure to show."""
    return bool(contrasts.changes or _telling_arms(contrasts) or _pooled(contrasts))


def contrasts_panel(statistics: Statistics, width: int) -> list[Text]:
    """Draw the paired changes, how sessions ended, the spreads, and the pooled rates."""
    contrasts = statistics.contrasts
    if not has_contrasts(contrasts):
        return paragraph("No persona walked both a control and a seeded arm.", width)
    page = TextPage(width)
    if contrasts.changes:
        _add_changes(page, contrasts.changes)
    if arms := _telling_arms(contrasts):
        _add_arms(page, arms)
    if pooled := _pooled(contrasts):
        _add_pooled(page, pooled)
    page.block(paragraph(statistics.contrasts_left_out, width))
    return page.lines


def _telling_arms(contrasts: Contrasts) -> list[ArmSpread]:
    if any(arm.at_limit or arm.steps or arm.completion or arm.catch for arm in contrasts.arms):
        return contrasts.arms
    return []


def _pooled(contrasts: Contrasts) -> list[PooledRate]:
    return [rate for rate in contrasts.pooled if rate.runs > 1]


def _under_pairings(rows: Sequence[tuple[str | None, TableRow]]) -> list[TableRow]:
    """Put rows under the names of their pairings, unless they all have the same."""
    pairings = dict.fromkeys(pairing for pairing, _ in rows)
    if len(pairings) == 1:
        return [row for _, row in rows]
    grouped = []
    for pairing in pairings:
        grouped.append(heading(named(pairing), "cyan"))
        grouped += [
            row._replace(cells=[f" {row.cells[0]}", *row.cells[1:]]) for its, row in rows if its == pairing
        ]
    return grouped


def _add_changes(page: TextPage, contrasts: list[Contrast]) -> None:
    lead = (
        "The same personas with and without each defect, over all populations and reruns. A defect can cost"
        " people something and trip no signal. ◆ marks a change whose 95% interval leaves out 0. Where"
        " personas come in a few archetypes that act alike, the intervals are wide."
    )
    if any(contrast.arm != contrast.defect_id for contrast in contrasts):
        lead += " + marks a defect that was planted with others, any of which may be the cause."
    page.say((lead, "dim"))
    for measure in _MEASURES:
        measured = [(contrast, change) for contrast in contrasts if (change := measure.of(contrast))]
        page.heading(measure.title, measure.meaning)
        if not measured:
            needs = "outcomes such as done, gave_up and limit" if measure.title == "Completion" else "events"
            page.say((f"It needs {needs}, in both the control and the seeded arm.", "dim"))
            continue
        ends = [abs(end) for _, change in measured for end in change.interval or [change.change]]
        top = 1.0 if measure.is_share else max(1.0, *ends)
        columns = [
            TableColumn(),
            TableColumn("personas", right=True, optional=True),
            TableColumn("clean → seeded", right=True),
            TableColumn("change", right=True),
            TableColumn("95% interval", right=True),
            TableColumn(whole=True),
            TableColumn(span=(11, 41), optional=True),
        ]
        rows = [(one.pairing, _change_row(one, change, measure, top)) for one, change in measured]
        page.lines += table(columns, _under_pairings(rows), page.width)


def _change_row(contrast: Contrast, change: Change, measure: _Measure, top: float) -> TableRow:
    def signed(value: float) -> str:
        text = f"{value * 100:+.0f}" if measure.is_share else f"{value:+,.1f}"
        return text if value else "0"

    def level(value: float) -> str:
        return percent(value).rjust(4) if measure.is_share else f"{value:4,.1f}"

    interval: Cell = Text("unknown", "dim")
    if change.interval:
        interval = f"{signed(change.interval.low)} to {signed(change.interval.high)}"
    cells: list[Cell] = [
        named(contrast.defect_id) + ("" if contrast.arm == contrast.defect_id else " +"),
        f"{change.personas:,}",
        f"{level(change.control)} → {level(change.seeded)}",
        Text(signed(change.change), "bold" if change.is_clear else ""),
        interval,
        Text("◆" if change.is_clear else "", "yellow"),
        plot.interval_drawing(change.change, change.interval, plot.Scale(-top, top), null=0),
    ]
    return TableRow(cells)


def _add_arms(page: TextPage, arms: list[ArmSpread]) -> None:
    ended = Share.pooled(arm.at_limit for arm in arms if arm.at_limit)

    def at_limit(share: Share | None) -> Cell:
        return f"{share} ({percent(share.rate)})" if share and ended.caught else ""

    def spread(of: Spread | None, digits: int) -> Cell:
        return f"{of.between_reruns:.{digits}f} / {of.between_personas:.{digits}f}" if of else ""

    rows = []
    for arm in arms:
        label = one_line(arm.arm, 80) or "(control)"
        spreads = [spread(arm.steps, 1), spread(arm.completion, 2), spread(arm.catch, 2)]
        rows.append((arm.pairing, TableRow([label, at_limit(arm.at_limit), *spreads])))
    columns = [TableColumn(title, right=True) for title in ("at a limit", "steps", "completion", "caught")]
    page.heading("Limits and spread")
    notes = []
    if ended.n:
        notes.append(f"{ended} sessions ended at a limit of steps or time, where they might have gone on.")
    has_spread = any(arm.steps or arm.completion or arm.catch for arm in arms)
    if has_spread:
        notes.append(
            "Each pair of figures is a standard deviation between one persona's reruns / between personas."
            " Where the first is small, new personas add more than reruns do."
        )
    page.say((" ".join(notes), "dim"))
    if ended.caught or has_spread:
        page.lines += table([TableColumn(), *columns], _under_pairings(rows), page.width)


def _add_pooled(page: TextPage, rates: list[PooledRate]) -> None:
    columns = [
        TableColumn(),
        TableColumn("over", right=True, optional=True),
        TableColumn("caught", right=True),
        TableColumn("rate", right=True),
        TableColumn("95% interval", right=True),
        TableColumn(plot.PERCENT_AXIS, span=(11, 41), optional=True),
    ]
    rows = []
    for rate in rates:
        cells: list[Cell] = [
            named(rate.defect_id),
            pluralise(rate.runs, "run"),
            str(rate.share),
            percent(rate.share.rate),
            rate.interval.in_whole_percent(),
            plot.interval_drawing(rate.share.rate, rate.interval),
        ]
        rows.append((rate.pairing, TableRow(cells)))
    page.heading("Rates pooled over populations and reruns")
    page.say(("Of the sessions that reached the defect. The interval counts each persona once.", "dim"))
    page.lines += table(columns, _under_pairings(rows), page.width)

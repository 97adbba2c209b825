"""The full view of a measurement, a ledger entry or an audit item, as lines that fit a width."""

import math
from collections.abc import Sequence

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.followup.attribution.result import LEVEL, times
from reviewer.followup.audit.checks import CODES, UNTRACED, Audit
from reviewer.followup.audit.effects import AuditProblem
from reviewer.followup.changes.entry import Prediction
from reviewer.followup.changes.measurement import Measurement, moment
from reviewer.followup.changes.resolve import DESIGNS, NOT_YET, Reading
from reviewer.followup.views.change_plots import BANDS, STYLES, figure, legend, time_plot
from reviewer.render.page import TextPage
from reviewer.render.plot import PlottedInterval, interval_plot
from reviewer.render.table import TableColumn, TableRow, numbers, table
from reviewer.rulings.ruling import Ruling

_LABEL = 12
_INDENT = "  "
_BLOCKS_LISTED = 8
_RESULT_STYLES = {"resolved": "green", "wrong": "red", NOT_YET: "yellow"}
_VERDICTS = {
    "caused": ("Caused: the switch moved {}", "green"),
    "no_effect": ("No effect: the switch didn't move {} beyond the threshold", "green"),
    "cannot_tell": ("Cannot tell whether the switch moved {}", "yellow"),
}


def measurement_lines(measurement: Measurement, width: int) -> list[Text]:
    page, found = TextPage(width), measurement.found
    headline, style = _VERDICTS[found.verdict]
    page.prose(headline.format(measurement.label) + ".", f"bold {style}")
    page.gap()
    if found.ratio is not None:
        ends = found.interval and f" ({LEVEL:.1%} interval {' to '.join(map(times, found.interval))})"
        page.facts([("On ÷ off", Text.assemble((times(found.ratio) + (ends or ""), "bold")))], _LABEL)
    design = f"{DESIGNS[found.design]}, " if found.design else ""
    page.facts([("Design", f"{design}{pluralise(measurement.rows, 'row')}")], _LABEL)
    _evidence(page, measurement, None)
    _closing(page, found.need and found.need.text, found.notes)
    return page.lines


def entry_lines(reading: Reading, outcome: str, decision: Ruling | None, width: int) -> list[Text]:
    page, entry = TextPage(width), reading.entry
    page.prose(entry.what, "bold")
    page.prose(reading.headline, _RESULT_STYLES[reading.result])
    page.prose(reading.basis, "dim")
    _what_to_do(page, reading)
    page.gap()
    before, after = entry.text("before"), entry.text("after")
    made = f"made {entry.date}, " if entry.date else ""
    facts = {
        "Prediction": entry.prediction.sentence,
        "Why": entry.why,
        "Decision": f"{decision.headline} {decision.text('answer')}" if decision else entry.text("decision"),
        "Versions": f"{before or '?'} → {after or '?'}" if before or after else "",
        "Changed": ", ".join(entry.files),
        "Commit": entry.commit,
        "Revert": entry.text("revert"),
        "Dates": f"{made}to resolve by {entry.resolve_by}",
        "Outcome": outcome,
        "File": entry.path,
    }
    page.facts(facts.items(), _LABEL)
    if reading.measurement:
        _evidence(page, reading.measurement, entry.prediction)
    _closing(page, reading.needed, reading.measurement.found.notes if reading.measurement else ())
    return page.lines


def brief_lines(reading: Reading, width: int) -> list[Text]:
    page, entry = TextPage(width), reading.entry
    page.prose(f"{entry.subject}  {entry.what}", "bold")
    page.prose(reading.headline, _RESULT_STYLES[reading.result], lead=_INDENT)
    page.prose(reading.basis, "dim", lead=_INDENT)
    _what_to_do(page, reading, _INDENT)
    if reading.measurement and (confounders := reading.measurement.found.confounders):
        page.prose(f"Confounders: {', '.join(confounder.name for confounder in confounders)}.", lead=_INDENT)
    if reading.needed:
        purpose = (
            "To prove the cause" if reading.held_uncontrolled else f"Still needed, by {entry.resolve_by}"
        )
        page.prose(f"{purpose}: {reading.needed}", lead=_INDENT)
    return page.lines


def _what_to_do(page: TextPage, reading: Reading, lead: str = "") -> None:
    entry = reading.entry
    if reading.is_overdue:
        page.prose(f"Overdue: it was to be settled by {entry.resolve_by}.", "red", lead)
    if reading.result == "wrong" and entry.text("revert"):
        page.prose(f"To revert it: {entry.text('revert')}", "bold", lead)


def problem_lines(problem: AuditProblem, audits: Sequence[Audit], width: int) -> list[Text]:
    page, claim = TextPage(width), audits[0].reported[problem.effect]
    page.prose(f"{problem.effect}: {problem.code.replace('_', ' ')}", "bold")
    page.prose(problem.detail, "yellow" if problem.code == UNTRACED else "red")
    page.gap()
    if code := CODES.get(problem.code):
        page.facts([("Meaning", code.meaning), ("Remedy", code.remedy)], _LABEL)
    files = [f"{audit.file} (synthetic)" if audit.is_synthetic else audit.file for audit in audits]
    page.facts([("File", ", ".join(files))], _LABEL)
    page.heading("As reported")
    page.facts([("Value", "" if claim.value is None else f"{claim.value:.6g}")], _LABEL)
    page.facts([("p", "" if claim.p_value is None else f"{claim.p_value:.4g}")], _LABEL)
    if claim.interval and all(map(math.isfinite, claim.interval)):
        low, high = claim.interval
        page.facts([("Interval", f"{low:.4g} to {high:.4g}")], _LABEL)
        point = (low + high) / 2 if claim.value is None else claim.value
        reported = PlottedInterval("Reported", low, high, point)
        page.block(interval_plot([reported], page.width, figure, of_ratios=False))
    return page.lines


def _evidence(page: TextPage, measurement: Measurement, prediction: Prediction | None) -> None:
    found = measurement.found
    if found.ratio is not None and found.interval:
        threshold = measurement.threshold
        reference = PlottedInterval("No effect", 1 / threshold, threshold, style="dim")
        if prediction:
            reference = PlottedInterval("Predicted", *prediction.bounds, style="green")
        measured = PlottedInterval("Measured", *found.interval, found.ratio)
        page.block(interval_plot([measured, reference], page.width, times, of_ratios=True))
    if found.blocks:
        page.heading(f"Over time: {one_line(measurement.label)}")
        page.lines += [*time_plot(measurement, page.width), legend(measurement)]
        _blocks(page, measurement)
    if found.confounders:
        page.heading("Confounders, the likeliest first")
    for place, confounder in enumerate(found.confounders, 1):
        size = "" if confounder.figure is None else f"  {times(confounder.figure)}"
        page.prose(confounder.name + size, "yellow", (f"{place}.".ljust(3), "dim"))
        page.prose(confounder.detail, lead="   ")


def _blocks(page: TextPage, measurement: Measurement) -> None:
    blocks, centre = measurement.found.blocks, "rate" if measurement.points.is_rate else "median"
    page.heading(pluralise(len(blocks), "block"))
    rows = []
    if len(blocks) <= _BLOCKS_LISTED:
        columns = [TableColumn("from (UTC)"), *numbers("rows", centre)]
        for block in blocks:
            start = f"{moment(block.start):%Y-%m-%d %H:%M}"
            rows.append(TableRow([_state(block.on), start, f"{block.rows:,}", figure(block.centre)]))
    else:
        columns = [*numbers("blocks", "rows"), TableColumn(f"{centre}s")]
        for on in (False, True):
            own = [block for block in blocks if block.on == on]
            centres = [block.centre for block in own]
            spread = f"{figure(min(centres))} to {figure(max(centres))}"
            total = sum(block.rows for block in own)
            rows.append(TableRow([_state(on), f"{len(own):,}", f"{total:,}", spread]))
    page.lines += table([TableColumn(whole=True), *columns], rows, page.width)


def _state(on: bool) -> Text:
    return Text(f"{BANDS[on]} {'on' if on else 'off'}", STYLES[on])


def _closing(page: TextPage, needed: str | None, notes: Sequence[str]) -> None:
    if needed:
        page.heading("Still needed")
        page.prose(needed)
    if notes:
        page.gap()
    for note in notes:
        page.prose(note, "dim")

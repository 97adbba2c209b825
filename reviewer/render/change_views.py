"""The full view of a measurement, a ledger entry or an audit item, as lines that fit a width."""

import math
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from reviewer.audit.checks import CODES, UNTRACED, Audit
from reviewer.audit.effects import AuditProblem
from reviewer.changes.entry import Prediction
from reviewer.changes.measurement import Measurement, moment
from reviewer.changes.resolve import DESIGNS, NOT_YET, Reading
from reviewer.common.text import one_line, pluralise, printable
from reviewer.estimators.attribution.result import LEVEL, times
from reviewer.render.change_plots import BANDS, STYLES, figure, interval_plot, legend, time_plot
from reviewer.rulings.ruling import Ruling

_LABEL = 12
_WIDEST_PROSE = 110
_LONGEST_TEXT = 4000
_BLOCKS_LISTED = 8
_RESULT_STYLES = {"resolved": "green", "wrong": "red", NOT_YET: "yellow"}
_VERDICTS = {
    "caused": ("Caused: the switch moved {}", "green"),
    "no_effect": ("No effect: the switch didn't move {} beyond the threshold", "green"),
    "cannot_tell": ("Cannot tell whether the switch moved {}", "yellow"),
}


class _Page:
    def __init__(self, width: int) -> None:
        self.width = max(width, 2 * _LABEL)
        self.lines: list[Text] = []
        self._console = Console(width=self.width)

    def say(self, text: str, style: str = "", lead: str = "", indent: int = 0) -> None:
        """Wrapped, with `lead` hanging in the indent."""
        room = min(self.width, _WIDEST_PROSE) - indent
        for line in Text(printable(text, _LONGEST_TEXT)).wrap(self._console, room):
            line.rstrip()
            self.lines.append(Text().append(lead.ljust(indent), "dim").append(line.plain, style))
            lead = ""

    def field(self, label: str, text: str, style: str = "") -> None:
        if text:
            self.say(text, style, label, _LABEL)

    def gap(self) -> None:
        self.lines.append(Text())

    def heading(self, text: str) -> None:
        self.gap()
        self.say(text, "bold")


def measurement_lines(measurement: Measurement, width: int) -> list[Text]:
    page, found = _Page(width), measurement.found
    headline, style = _VERDICTS[found.verdict]
    page.say(headline.format(measurement.label) + ".", f"bold {style}")
    page.gap()
    if found.ratio is not None:
        ends = found.interval and f" ({LEVEL:.1%} interval {' to '.join(map(times, found.interval))})"
        page.field("On ÷ off", times(found.ratio) + (ends or ""), "bold")
    design = f"{DESIGNS[found.design]}, " if found.design else ""
    page.field("Design", f"{design}{pluralise(measurement.rows, 'row')}")
    _evidence(page, measurement, None)
    _closing(page, found.need and found.need.text, found.notes)
    return page.lines


def entry_lines(reading: Reading, outcome: str, decision: Ruling | None, width: int) -> list[Text]:
    page, entry = _Page(width), reading.entry
    page.say(entry.what, "bold")
    page.say(reading.headline, _RESULT_STYLES[reading.result])
    page.say(reading.basis, "dim")
    page.gap()
    page.field("Prediction", entry.prediction.sentence)
    page.field("Why", entry.why)
    page.field(
        "Decision", f"{decision.headline} {decision.text('answer')}" if decision else entry.text("decision")
    )
    if entry.text("before") or entry.text("after"):
        page.field("Versions", f"{entry.text('before') or '?'} → {entry.text('after') or '?'}")
    page.field("Revert", entry.text("revert"))
    made = f"made {entry.date}, " if entry.date else ""
    page.field("Dates", f"{made}to resolve by {entry.resolve_by}")
    page.field("Outcome", outcome)
    page.field("File", entry.path)
    if reading.measurement:
        _evidence(page, reading.measurement, entry.prediction)
    _closing(page, reading.needed, reading.measurement.found.notes if reading.measurement else ())
    return page.lines


def brief_lines(reading: Reading, width: int) -> list[Text]:
    page, entry = _Page(width), reading.entry
    page.say(f"{entry.subject}  {entry.what}", "bold")
    page.say(reading.headline, _RESULT_STYLES[reading.result], indent=2)
    page.say(reading.basis, "dim", indent=2)
    if reading.measurement and (confounders := reading.measurement.found.confounders):
        page.say(f"Confounders: {', '.join(confounder.name for confounder in confounders)}.", indent=2)
    if reading.needed:
        page.say(f"Still needed, by {entry.resolve_by}: {reading.needed}", indent=2)
    return page.lines


def problem_lines(problem: AuditProblem, audits: Sequence[Audit], width: int) -> list[Text]:
    page, claim = _Page(width), audits[0].reported[problem.effect]
    page.say(f"{problem.effect}: {problem.code.replace('_', ' ')}", "bold")
    page.say(problem.detail, "yellow" if problem.code == UNTRACED else "red")
    page.gap()
    if code := CODES.get(problem.code):
        page.field("Meaning", code.meaning)
        page.field("Remedy", code.remedy)
    page.field("File", ", ".join(audit.file + " (synthetic)" * audit.is_synthetic for audit in audits))
    page.heading("As reported")
    page.field("Value", "" if claim.value is None else f"{claim.value:.6g}")
    page.field("p", "" if claim.p_value is None else f"{claim.p_value:.4g}")
    if claim.interval and all(map(math.isfinite, claim.interval)):
        low, high = claim.interval
        page.field("Interval", f"{low:.4g} to {high:.4g}")
        page.gap()
        row = (" " * (_LABEL - 2), low, high, (low + high) / 2 if claim.value is None else claim.value, "")
        page.lines += interval_plot([row], page.width, of_ratios=False)
    return page.lines


def _evidence(page: _Page, measurement: Measurement, prediction: Prediction | None) -> None:
    found = measurement.found
    if found.ratio is not None and found.interval:
        rows: list[tuple[str, float, float, float | None, str]] = [
            ("Measured", *found.interval, found.ratio, "")
        ]
        if prediction:
            rows.append(("Predicted ", *prediction.bounds, None, "green"))
        else:
            rows.append(("No effect ", 1 / measurement.threshold, measurement.threshold, None, "dim"))
        page.gap()
        page.lines += interval_plot(rows, page.width, of_ratios=True)
    if found.blocks:
        page.heading(f"Over time: {one_line(measurement.label)}")
        page.lines += [*time_plot(measurement, page.width), legend(measurement)]
        _blocks(page, measurement)
    if found.confounders:
        page.heading("Confounders, the likeliest first")
    for place, confounder in enumerate(found.confounders, 1):
        size = "" if confounder.figure is None else f"  {times(confounder.figure)}"
        page.say(confounder.name + size, "yellow", f"{place}.", 3)
        page.say(confounder.detail, indent=3)


def _blocks(page: _Page, measurement: Measurement) -> None:
    blocks, centre = measurement.found.blocks, "rate" if measurement.points.is_rate else "median"
    page.heading(pluralise(len(blocks), "block"))
    if len(blocks) <= _BLOCKS_LISTED:
        header = f"{'from (UTC)':<18}{'rows':>9}{centre:>10}"
        rows = [
            (b.on, f"{moment(b.start):%Y-%m-%d %H:%M}  {b.rows:>9,}{figure(b.centre):>10}") for b in blocks
        ]
    else:
        header, rows = f"{'blocks':>6}{'rows':>11}   {centre}s", []
        for on in (False, True):
            own = [block for block in blocks if block.on == on]
            least, most = (figure(pick(block.centre for block in own)) for pick in (min, max))
            rows.append((on, f"{len(own):>6,}{sum(block.rows for block in own):>11,}   {least} to {most}"))
    page.lines.append(Text(" " * 7 + header, "dim"))
    for on, cells in rows:
        page.lines.append(Text().append(f"{BANDS[on]} {'on' if on else 'off':<5}", STYLES[on]).append(cells))


def _closing(page: _Page, needed: str | None, notes: Sequence[str]) -> None:
    if needed:
        page.heading("Still needed")
        page.say(needed)
    if notes:
        page.gap()
    for note in notes:
        page.say(note, "dim")

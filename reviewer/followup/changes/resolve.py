"""Reading a ledger entry's log: did the prediction come true?"""

import os
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from typing import Any

import numpy as np

from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise
from reviewer.followup.attribution.design import MIN_ROWS, blocks_of
from reviewer.followup.attribution.result import Attribution, Confounder, times
from reviewer.followup.changes.entry import MEASURES, Entry
from reviewer.followup.changes.ledger import Ledger
from reviewer.followup.changes.logs import read_log
from reviewer.followup.changes.measurement import Measurement, label_of, measure, points_of
from reviewer.followup.changes.source import LogSource
from reviewer.followup.changes.states import Versions

NOT_YET = "not_resolvable_yet"
# Without a control, a move must be this many times the drift before the prediction is said to have held.
_DRIFT_MULTIPLE = 3
DESIGNS = {
    "paired": "paired replay",
    "switch_back": "switch-back",
    "before_after": "before and after",
    "off_on_off": "off, on, off",
    "count": "a count with no control",
}


@dataclass(frozen=True)
class Reading:
    """`result` is `resolved`, `wrong` or `not_resolvable_yet`. `finding` is a clause that says why."""

    entry: Entry
    result: str
    finding: str
    needed: str | None = None
    measurement: Measurement | None = None
    count: float | None = None
    # The prediction came true by a wide margin, in a design that can't show why.
    held_uncontrolled: bool = False
    past_its_date: bool = False

    @property
    def is_overdue(self) -> bool:
        return self.past_its_date and not self.is_settled and not self.held_uncontrolled

    @property
    def needs_attention(self) -> bool:
        return self.result == "wrong" or self.is_overdue

    @property
    def is_settled(self) -> bool:
        return self.result != NOT_YET

    @property
    def rows(self) -> int:
        return self.measurement.rows if self.measurement else 0

    @property
    def design(self) -> str | None:
        return self.measurement.found.design if self.measurement else None

    @property
    def controls_drift(self) -> bool:
        return bool(self.measurement and self.measurement.found.controls_drift)

    @property
    def recorded_later(self) -> bool:
        """By its own dates, or because the log shows the change on before the entry was written."""
        entry, blocks = self.entry, self.measurement.found.blocks if self.measurement else ()
        first_on = next((block.start for block in blocks if block.on), None)
        by_log = first_on is not None and entry.recorded_at and first_on < entry.recorded_at.timestamp()
        return entry.recorded_later or bool(by_log)

    @property
    def headline(self) -> str:
        if self.held_uncontrolled:
            return f"The prediction held, though the design doesn't prove the cause: {self.finding}."
        return f"{self.result.replace('_', ' ').capitalize()}: {self.finding}."

    @property
    def basis(self) -> str:
        design = f"; design: {self.design}" if self.design else ""
        late = " The entry was written after the change." if self.recorded_later else ""
        return f"Read {pluralise(self.rows, 'row')} of {self.entry.prediction.log}{design}.{late}"

    def as_json(self) -> dict[str, Any]:
        unread = dict.fromkeys(("verdict", "ratio", "interval", "design"))
        measured = (
            self.measurement.as_json() if self.measurement else unread | {"blocks": [], "confounders": []}
        )
        return {
            "id": self.entry.id,
            "result": self.result,
            "summary": self.headline,
            "path": self.entry.prediction.log,
            "resolve_by": self.entry.resolve_by.isoformat(),
            "recorded_later": self.recorded_later,
            **measured,
            **({"verdict": None} if self.design == "count" else {}),
            "rows": self.rows,
            "count": self.count,
            "needed": self.needed,
            "overdue": self.is_overdue,
            "held_uncontrolled": self.held_uncontrolled,
            "largest_drift": self.measurement.drift if self.measurement else None,
            "files": self.entry.files,
            "commit": self.entry.commit or None,
            "revert": self.entry.text("revert") or None,
        }


def utc_today() -> date:
    return datetime.now(UTC).date()


def read_entry(ledger: Ledger, entry: Entry, today: date) -> Reading:
    """Judge an entry by its log. One that is missing or unusable is no error: it is what is still needed."""
    return replace(_judged(ledger, entry, today), past_its_date=today > entry.resolve_by)


def _judged(ledger: Ledger, entry: Entry, today: date) -> Reading:
    changes = {
        str(other.subject): other.made_at.timestamp()
        for other in ledger.entries
        if other.made_at and other.id != entry.id
    }
    prediction, versions = entry.prediction, Versions(entry.text("before"), entry.text("after"))
    try:
        switches = prediction.switches and str(ledger.located(prediction.switches))
        source = replace(prediction, log=str(ledger.located(prediction.log)), switches=switches)
        if prediction.measure == "count":
            return _counted(entry, source, versions, changes, today)
        return _compared(entry, measure(source, versions, prediction.threshold, changes))
    except OSError as error:
        return Reading(entry, NOT_YET, "its log can't be read", f"{error.strerror or error}.")
    except ReviewerError as error:
        needed = " ".join(error.problems).replace(f"{ledger.folder}{os.sep}", "")
        return Reading(entry, NOT_YET, "its log can't be used yet", needed)


def _compared(entry: Entry, measurement: Measurement) -> Reading:
    found, prediction = measurement.found, entry.prediction
    needed = found.need.text if found.need else None
    if found.ratio is None or found.interval is None:
        return Reading(entry, NOT_YET, "there is too little to compare", needed, measurement)
    (low, high), (least, most) = found.interval, prediction.bounds
    figure = f"{MEASURES[prediction.measure]} is {times(found.ratio)} ({times(low)} to {times(high)})"
    finding = f"{figure}, against a prediction of {prediction.bound}"
    is_within = least <= low and high <= most
    if found.verdict == "cannot_tell":
        if is_within and (drift := measurement.drift) and _dwarfs(found.ratio, drift, prediction.threshold):
            finding += f", and the largest drift in the log is {times(drift)}"
            return Reading(entry, NOT_YET, finding, needed, measurement, held_uncontrolled=True)
        doubt = (
            f"{found.confounders[0].name} may explain it" if found.confounders else "that is too uncertain"
        )
        return Reading(entry, NOT_YET, f"{figure}, but {doubt}", needed, measurement)
    if is_within:
        return Reading(entry, "resolved", finding, None, measurement)
    if high < least or low > most:
        return Reading(entry, "wrong", finding, None, measurement)
    gap = min(abs(np.log(found.ratio / limit)) for limit in (least, most) if 0 < limit < np.inf)
    growth = (np.log(high / low) / 2 / max(gap, 1e-9)) ** 2
    more = f"about {max(growth, 1.2):.1f} times" if growth < 20 else "over 20 times"
    needed = f"The interval lies on both sides of the bound. At this estimate it needs {more} as much data."
    return Reading(entry, NOT_YET, finding, needed, measurement)


def _dwarfs(ratio: float, drift: float, threshold: float) -> bool:
    """Say whether the move matters, and is several times the drift. Ratios are compared as logarithms."""
    move = abs(np.log(ratio))
    return bool(move > np.log(threshold) and move >= _DRIFT_MULTIPLE * np.log(drift))


def _counted(
    entry: Entry, source: LogSource, versions: Versions, changes: dict[str, float], today: date
) -> Reading:
    """A count only grows, so until its window closes it can settle in one direction only."""
    log, notes = read_log(source, versions)
    has_history = source.state or source.switches
    opens = entry.made_at.timestamp() if entry.made_at and not has_history else -np.inf
    closes = datetime.combine(entry.resolve_by, time.max, UTC).timestamp()
    log = replace(log, on=log.on & (log.times >= opens), columns=()).in_time_order()
    log = log.taken(np.flatnonzero(log.times <= closes))
    during, count = log.times[log.on], float(log.values[log.on].sum())
    confounders = tuple(
        Confounder(name, None, "This change was made inside the window.")
        for name, at in changes.items()
        if len(during) and during[0] < at <= during[-1]
    )
    found = Attribution("cannot_tell", "count", blocks_of(log), confounders=confounders, notes=tuple(notes))
    measurement = Measurement(
        found, len(during), points_of(log), label_of(source), entry.prediction.threshold
    )
    least, most = entry.prediction.bounds
    finding = f"the count is {count:,g}, against a prediction of {entry.prediction.bound}"
    result, needed = NOT_YET, None
    if len(during) < MIN_ROWS:
        needed = f"Log at least {pluralise(MIN_ROWS - len(during), 'more row')} with the change on."
    elif count > most:
        result = "wrong"
    elif today > entry.resolve_by or (count >= least and most == np.inf):
        result = "resolved" if count >= least else "wrong"
    else:
        needed = f"The count can still grow until the end of {entry.resolve_by}."
    return Reading(entry, result, finding, needed, measurement, count)

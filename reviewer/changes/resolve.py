"""Reading a ledger entry's log: did the prediction come true?"""

import os
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from typing import Any

import numpy as np

from reviewer.changes.entry import MEASURES, Entry
from reviewer.changes.ledger import Ledger
from reviewer.changes.logs import LogSource, read_log
from reviewer.changes.measurement import Measurement, label_of, measure, points_of
from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise
from reviewer.estimators.attribution.design import MIN_ROWS, blocks_of
from reviewer.estimators.attribution.result import CONTROLS_DRIFT, Attribution, Confounder, times

NOT_YET = "not_resolvable_yet"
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
        return self.design in CONTROLS_DRIFT

    @property
    def recorded_later(self) -> bool:
        """By its own dates, or because the log shows the change on before the entry was written."""
        entry, blocks = self.entry, self.measurement.found.blocks if self.measurement else ()
        first_on = next((block.start for block in blocks if block.on), None)
        by_log = first_on is not None and entry.recorded_at and first_on < entry.recorded_at.timestamp()
        return entry.recorded_later or bool(by_log)

    @property
    def headline(self) -> str:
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
        }


def utc_today() -> date:
    return datetime.now(UTC).date()


def read_entry(ledger: Ledger, entry: Entry, today: date) -> Reading:
    """A log that is missing or unusable is no error here: it is what is still needed."""
    changes = {
        str(other.subject): other.made_at.timestamp()
        for other in ledger.entries
        if other.made_at and other.id != entry.id
    }
    try:
        source = _source(ledger, entry)
        if entry.prediction.measure == "count":
            return _counted(entry, source, changes, today)
        return _compared(entry, measure(source, entry.prediction.threshold, changes))
    except OSError as error:
        return Reading(entry, NOT_YET, "its log can't be read", f"{error.strerror or error}.")
    except ReviewerError as error:
        needed = " ".join(error.problems).replace(f"{ledger.folder}{os.sep}", "")
        return Reading(entry, NOT_YET, "its log can't be used yet", needed)


def _source(ledger: Ledger, entry: Entry) -> LogSource:
    prediction = entry.prediction
    return LogSource(
        ledger.located(prediction.log),
        prediction.time,
        prediction.value,
        prediction.state,
        ledger.located(prediction.switches) if prediction.switches else None,
        prediction.pair,
        prediction.where,
        prediction.ignore,
        is_rate=prediction.measure != "median_ratio",
        event=prediction.event,
        versions=(entry.text("before"), entry.text("after")),
    )


def _compared(entry: Entry, measurement: Measurement) -> Reading:
    found, prediction = measurement.found, entry.prediction
    needed = found.need.text if found.need else None
    if found.ratio is None or found.interval is None:
        return Reading(entry, NOT_YET, "there is too little to compare", needed, measurement)
    (low, high), (least, most) = found.interval, prediction.bounds
    figure = f"{MEASURES[prediction.measure]} is {times(found.ratio)} ({times(low)} to {times(high)})"
    if found.verdict == "cannot_tell":
        doubt = (
            f"{found.confounders[0].name} may explain it" if found.confounders else "that is too uncertain"
        )
        return Reading(entry, NOT_YET, f"{figure}, but {doubt}", needed, measurement)
    finding = f"{figure}, against a prediction of {prediction.bound}"
    if least <= low and high <= most:
        return Reading(entry, "resolved", finding, None, measurement)
    if high < least or low > most:
        return Reading(entry, "wrong", finding, None, measurement)
    gap = min(abs(np.log(found.ratio / limit)) for limit in (least, most) if 0 < limit < np.inf)
    growth = (np.log(high / low) / 2 / max(gap, 1e-9)) ** 2
    more = f"about {max(growth, 1.2):.1f} times" if growth < 20 else "over 20 times"
    needed = f"The interval lies on both sides of the bound. At this estimate it needs {more} as much data."
    return Reading(entry, NOT_YET, finding, needed, measurement)


def _counted(entry: Entry, source: LogSource, changes: dict[str, float], today: date) -> Reading:
    """A count only grows, so until its window closes it can settle in one direction only."""
    log, notes = read_log(source)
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

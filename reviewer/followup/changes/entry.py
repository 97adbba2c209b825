"""The file format of a ledger entry: a change, and a prediction as data."""

import math
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import PurePosixPath
from typing import Any

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.formats import check_format
from reviewer.common.text import quoted
from reviewer.common.times import parse_iso
from reviewer.followup.changes.conditions import stored_conditions
from reviewer.followup.changes.source import LogSource
from reviewer.rulings.subjects import Subject

FORMAT = 1
THRESHOLD = 1.1
MEASURES = {"median_ratio": "the ratio of medians", "rate_ratio": "the ratio of rates", "count": "the count"}


@dataclass(frozen=True, kw_only=True)
class Prediction(LogSource):
    """A log, and the bounds within which its measure is predicted to lie."""

    at_least: float | None
    at_most: float | None
    threshold: float

    @property
    def bounds(self) -> tuple[float, float]:
        return (
            -math.inf if self.at_least is None else self.at_least,
            math.inf if self.at_most is None else self.at_most,
        )

    @property
    def bound(self) -> str:
        unit = "" if self.measure == "count" else "×"
        limits = {"at least": self.at_least, "at most": self.at_most}
        return " and ".join(f"{side} {limit:g}{unit}" for side, limit in limits.items() if limit is not None)

    @property
    def sentence(self) -> str:
        of = (self.value or "rows") + ("" if self.event is None else f" = {self.event}")
        filters = " and ".join(map(str, self.where))
        compared = "" if self.measure == "count" else ", on ÷ off,"
        where = f" where {filters}" if filters else ""
        return f"In {self.log}{where}, {MEASURES[self.measure]} of {of}{compared} is {self.bound}."


@dataclass(frozen=True)
class Entry:
    """`path` is relative to the study. `fields` is the whole front matter, unknown keys too."""

    path: str
    fields: dict[str, Any]
    id: str
    what: str
    why: str
    resolve_by: date
    recorded_at: datetime | None
    made_at: datetime | None
    prediction: Prediction

    def text(self, key: str) -> str:
        return _text(self.fields, key) or ""

    @property
    def files(self) -> list[str]:
        """The files that the change touched. They are only shown, and never opened."""
        named = self.fields.get("files") or []
        return [str(name) for name in (named if isinstance(named, list) else [named])]

    @property
    def commit(self) -> str:
        return str(self.fields.get("commit") or "")

    @property
    def subject(self) -> Subject:
        return Subject("change", "", self.id)

    @property
    def date(self) -> str:
        return self.made_at.date().isoformat() if self.made_at else ""

    @property
    def recorded_later(self) -> bool:
        return bool(self.made_at and self.recorded_at and self.made_at < self.recorded_at)


def parse_entry(path: str, fields: dict[str, Any], why: str) -> Entry:
    """Check an entry's front matter. An error is a clause that follows the file's name."""
    check_format("it", fields.get("format", FORMAT), FORMAT)
    for key in ("before", "after", "revert", "author", "decision"):
        _text(fields, key)
    recorded_at, resolve_by = _moment(fields, "recorded_at"), _moment(fields, "resolve_by")
    if not resolve_by:
        raise ReviewerError("it has no 'resolve_by'")
    return Entry(
        path,
        fields,
        id=_text(fields, "id") or PurePosixPath(path).stem,
        what=_required(fields, "what"),
        why=why,
        resolve_by=resolve_by.date(),
        recorded_at=recorded_at,
        made_at=_moment(fields, "made_at") or recorded_at,
        prediction=_prediction(fields.get("prediction")),
    )


def _prediction(fields: Any) -> Prediction:
    if not isinstance(fields, dict):
        raise ReviewerError("it has no 'prediction' with a log, its columns and a bound")
    where = fields.get("where") or {}
    if not isinstance(where, dict):
        raise ReviewerError("its 'where' must be lines of 'column: value'")
    optional = ("pattern", "value", "state", "switches", "switch_time", "switch_state", "pair", "event")
    texts: dict[str, Any] = {key: _text(fields, key) for key in optional}
    prediction = Prediction(
        log=_required(fields, "log"),
        time=_required(fields, "time"),
        where=stored_conditions({str(key): _texts(key, values) or [""] for key, values in where.items()}),
        ignore=_texts("ignore", fields.get("ignore")),
        measure=_text(fields, "measure") or "median_ratio",
        at_least=_number(fields, "at_least"),
        at_most=_number(fields, "at_most"),
        threshold=THRESHOLD if (threshold := _number(fields, "threshold")) is None else threshold,
        **texts,
    )
    if fault := _fault(prediction):
        raise ReviewerError(fault)
    return prediction


def _fault(prediction: Prediction) -> str | None:
    measure, (low, high) = prediction.measure, prediction.bounds
    if measure not in MEASURES:
        return f"{quoted(measure)} is not a measure. {suggestion(measure, MEASURES)}".rstrip(".")
    is_ratio = measure != "count"
    faults = {
        "it predicts nothing: give 'at_most', 'at_least' or both": not prediction.bound,
        "its 'at_least' is above its 'at_most'": low > high,
        "a ratio can't be at most 0: for a fall of a fifth, write 0.8": is_ratio and high == 0,
        "its 'threshold' must be above 1, such as 1.1": prediction.threshold <= 1,
        "it has both 'state' and 'switches': give one": prediction.state and prediction.switches,
        "a ratio needs the on and off history: give 'state' or 'switches'": is_ratio
        and not (prediction.state or prediction.switches),
        "it needs a 'value' column": not prediction.value and (is_ratio or prediction.event),
        "'event' goes with a rate or a count, not a median": prediction.event and measure == "median_ratio",
    }
    return next((fault for fault, applies in faults.items() if applies), None)


def _as_text(key: str, value: Any) -> str:
    if isinstance(value, dict | list):
        raise ReviewerError(f"its {quoted(key)} must be text")
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).strip()


def _text(fields: dict[str, Any], key: str) -> str | None:
    return _as_text(key, fields.get(key)) or None


def _texts(key: str, value: Any) -> list[str]:
    if value is None:
        return []
    values = value if isinstance(value, list) else [value]
    return [_as_text(key, item) for item in values]


def _required(fields: dict[str, Any], key: str) -> str:
    if text := _text(fields, key):
        return text
    raise ReviewerError(f"it has no '{key}'")


def _number(fields: dict[str, Any], key: str) -> float | None:
    if (text := _text(fields, key)) is None:
        return None
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise ReviewerError(f"its '{key}' is {quoted(text)}, but must be a number, 0 or more")
    return number


def _moment(fields: dict[str, Any], key: str) -> datetime | None:
    if (text := _text(fields, key)) is None:
        return None
    if moment := parse_iso(text):
        return moment
    raise ReviewerError(f"its '{key}' is {quoted(text)}, which is not an ISO 8601 date")

"""Reading a log, and the history of its switch, from any table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import pluralise, quoted
from reviewer.estimators.attribution.log import DAY, Covariate, Flags, Floats, Log
from reviewer.tables.frames import parse_moments, parse_numbers, read_text_frame

_YES = ("on", "true", "yes", "y", "t", "1", "1.0")
_NO = ("off", "false", "no", "n", "f", "0", "0.0")
_ON = (*_YES, "enabled", "active", "treatment", "treated", "candidate", "after", "new", "b")
_OFF = (*_NO, "disabled", "inactive", "control", "baseline", "before", "old", "a")
# Leaving out more unusable rows than this could itself make or hide an effect.
_TOLERATED = 0.1
_MAX_LABELS = 40
_MAX_CODED_NUMBERS = 12
_GLANCE = 500
# A spreadsheet's numbers for the first days of 1970, and of 2000 and 2050.
_SPREADSHEET_1970 = 25569
_SPREADSHEET_DAYS = (36526, 54789)
_ID_TITLE = re.compile(r"(?i:(^|[^a-z])id$)|[a-z]Id$")


@dataclass(frozen=True)
class LogSource:
    """With neither `state` nor `switches`, every row is on. `event` is the value that a rate counts."""

    path: Path
    time: str
    value: str | None
    state: str | None = None
    switches: Path | None = None
    pair: str | None = None
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    is_rate: bool = False
    event: str | None = None
    # What the change goes from and to. A column that says just this is the change, not a confounder.
    versions: tuple[str, str] = ("", "")


class _Table:
    """A file's columns, the rows still in use, and a note on each kind that was left out."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ReviewerError(f"There is no file {path}.")
        self.path = path
        self.frame = read_text_frame(path)
        self.kept = np.ones(self.frame.height, bool)
        self.notes: list[str] = []
        self.used: set[str] = set()

    def column(self, name: str) -> pl.Series:
        titles = self.frame.columns
        alike = [title for title in titles if _loosely(title) == _loosely(name)]
        if name not in titles and len(alike) != 1:
            raise ReviewerError(f"{self.path.name} has no column {quoted(name)}. {suggestion(name, titles)}")
        series = self.frame[name if name in titles else alike[0]]
        self.used.add(series.name)
        return series

    def matching(self, where: Mapping[str, Sequence[str]]) -> Flags:
        matches = np.ones(self.frame.height, bool)
        for name, values in where.items():
            matches &= self.column(name).fill_null("").is_in(list(values)).to_numpy()
        return matches

    def moments(self, series: pl.Series, tolerated: float = _TOLERATED) -> Floats:
        seconds = self._elapsed(series)
        if seconds is None:
            seconds = _floats(self._parsed(series, moments=True).dt.epoch("us")) / 1e6
        self.leave_out(series, np.isnan(seconds), "a time, such as 2026-10-08T09:30:00Z", tolerated)
        return seconds

    def numbers(self, series: pl.Series) -> Floats:
        return _floats(self._parsed(series, moments=False))

    def states(self, series: pl.Series, tolerated: float = _TOLERATED) -> Flags:
        states = _coded(series, _ON, _OFF)
        self.leave_out(series, np.isnan(states), "on or off", tolerated)
        return np.asarray(states == 1)

    def leave_out(self, series: pl.Series, bad: Flags, wanted: str, tolerated: float = _TOLERATED) -> None:
        rows = np.flatnonzero(bad & self.kept)
        if not len(rows):
            return
        text = series[int(rows[0])]
        first = f"{'empty' if text is None else quoted(text)} in data row {rows[0] + 1:,}"
        if len(rows) > tolerated * self.kept.sum():
            raise ReviewerError(
                f"{self.path.name}: {quoted(series.name)} must be {wanted}, but is {first}."
                f" That goes for {len(rows):,} of {self.kept.sum():,} rows: correct or remove them."
            )
        self.notes.append(
            f"Left out {pluralise(len(rows), 'row')} where {quoted(series.name)} is not {wanted}: {first}."
        )
        self.kept[rows] = False

    def _elapsed(self, series: pl.Series) -> Floats | None:
        """Plain numbers are seconds, unless their size says that they are days or a finer unit."""
        if series.head(_GLANCE).cast(pl.Float64, strict=False).null_count() > 0.5 * min(len(series), _GLANCE):
            return None
        if series.drop_nulls().str.contains(r"^(19|20)\d\d[01]\d[0-3]\d$").all():
            return None
        numbers = _floats(series.cast(pl.Float64, strict=False))
        numbers[~np.isfinite(numbers)] = np.nan
        earliest, typical, latest = (
            np.quantile(np.nan_to_num(numbers), [0.1, 0.5, 1]) if len(series) else [0] * 3
        )
        if _SPREADSHEET_DAYS[0] < earliest <= latest < _SPREADSHEET_DAYS[1]:
            self.notes.append(f"{quoted(series.name)} is read as a spreadsheet's day numbers.")
            numbers = np.round((numbers - _SPREADSHEET_1970) * DAY, 3)
        seconds = numbers / next((unit for unit in (1, 1e3, 1e6) if typical < 1e11 * unit), 1e9)
        return np.where((seconds >= 0) & (seconds < 2e11), seconds, np.nan)

    def _parsed(self, series: pl.Series, *, moments: bool) -> pl.Series:
        try:
            return parse_moments(series) if moments else parse_numbers(series)
        except ReviewerError as error:
            raise ReviewerError(f"{self.path.name}, column {quoted(series.name)}: {error}") from error


def read_log(source: LogSource) -> tuple[Log, list[str]]:
    """The log, and notes on the rows that were left out.

    With no value column, the filter says which rows are events, rather than which to keep.
    """
    table = _Table(source.path)
    _require_columns(table, source)
    matches = table.matching(source.where)
    if source.value:
        table.kept &= matches
        if table.frame.height and not matches.any():
            raise ReviewerError(_nothing_matches(table, source.where))
    # A count of nothing may be the hoped-for result, or a misspelling.
    events = source.where if not source.value else {source.value: [source.event]} if source.event else {}
    if table.frame.height and not table.matching(events).any():
        table.notes.append(_nothing_matches(table, events))
    times = table.moments(table.column(source.time))
    if source.switches:
        on = _switched(table, times, source.switches)
    else:
        on = table.states(table.column(source.state)) if source.state else np.ones(len(times), bool)
    values = _values(table, source.value, source) if source.value else matches.astype(float)
    kept, pairs = table.kept, None
    if source.pair:
        pairs = table.column(source.pair).rank("dense").cast(pl.Int64).fill_null(-1).to_numpy()[kept]
    others = (table.frame[name].filter(kept) for name in table.frame.columns if name not in table.used)
    columns = tuple(
        column
        for series in others
        if not _restates(series, on[kept], source.versions) and (column := _covariate(series))
    )
    return Log(times[kept], on[kept], values[kept], columns, pairs, source.is_rate), table.notes


def _require_columns(table: _Table, source: LogSource) -> None:
    problems: list[str] = []
    for name in filter(
        None, (source.time, source.value, source.state, source.pair, *source.where, *source.ignore)
    ):
        try:
            table.column(name)
        except ReviewerError as error:
            problems += error.problems
    if problems:
        raise ReviewerError(*(problems if table.frame.width else [f"{table.path.name} is empty."]))


def _nothing_matches(table: _Table, where: Mapping[str, Sequence[str]]) -> str:
    for name, values in where.items():
        if not table.matching({name: values}).any():
            known = table.column(name).drop_nulls().unique(maintain_order=True).head(1000)
            hint = suggestion(values[0], known)
            return f"No row of {table.path.name} has {name} = {quoted(values[0])}. {hint}"
    return f"No row of {table.path.name} passes the filters on {' and '.join(where)} together."


def _switched(table: _Table, times: Floats, path: Path) -> Flags:
    history = _Table(path)
    moments = history.moments(history.column("time"), tolerated=0)
    states = history.states(history.column("state"), tolerated=0)
    if not len(states):
        raise ReviewerError(f"{path.name} has no switches. Give each a row, with its time and state.")
    order = np.argsort(moments, kind="stable")
    states, latest = states[order], np.searchsorted(moments[order], times, side="right") - 1
    # What was switched on must have been off. A first "off" may only mark where the history starts.
    if not states[0] and (unknown := int((table.kept & (latest < 0)).sum())):
        table.notes.append(f"Left out {pluralise(unknown, 'row')} from before the first row of {path.name}.")
        table.kept &= latest >= 0
    return np.asarray(states[latest] & (latest >= 0))


def _values(table: _Table, name: str, source: LogSource) -> Floats:
    series = table.column(name)
    if source.event is not None:
        return _floats(series.fill_null("") == source.event)
    table.leave_out(series, series.is_null().to_numpy(), "filled in", tolerated=0.9)
    if source.is_rate:
        flags = _coded(series, _YES, _NO)
        values = np.where(np.isnan(flags), table.numbers(series), flags)
        table.leave_out(series, ~(values >= 0), "yes, no or a count (--event names another value)")
        return values
    values = table.numbers(series)
    table.leave_out(series, np.isnan(values), "a number")
    table.leave_out(series, values <= 0, "positive (a ratio can't use zero or negative values)")
    return values


def _restates(series: pl.Series, on: Flags, versions: tuple[str, str]) -> bool:
    """Whether the column is the state under another name."""
    before, after = (version.lower() for version in versions)
    ones, zeros = (after, *_YES, "enabled", "treatment"), (before, *_NO, "disabled", "control")
    is_like = np.array_equal(_coded(series.head(_GLANCE), ones, zeros), on[:_GLANCE])
    return is_like and np.array_equal(_coded(series, ones, zeros), on)


def _covariate(series: pl.Series) -> Covariate | None:
    """None for a column that can't explain anything: ids, free text and dates."""
    glance = series.gather_every(1 + len(series) // _GLANCE).drop_nulls()
    if not len(glance) or glance.str.contains(r"^\d{4}-\d\d-\d\d([T ]|$)").all():
        return None
    is_numeric = glance.str.contains(r"^[-+]?[\d.,]+([eE][-+]?\d+)?$").sum() >= 0.9 * len(glance)
    if is_numeric and series.n_unique() > _MAX_CODED_NUMBERS:
        try:
            numbers = _floats(parse_numbers(series))
        except ReviewerError:
            return None
        return None if _is_id(series, numbers) else Covariate(series.name, numbers)
    if glance.n_unique() > max(0.5 * len(glance), 2):
        return None
    texts = series.fill_null("")
    counts = texts.rename("label").value_counts().sort("count", "label", descending=[True, False])
    common = counts.filter(pl.col("count") >= 3).head(_MAX_LABELS)
    if common["count"].sum() < 0.5 * len(texts):
        return None
    labels = common["label"].to_list()
    codes = texts.replace_strict(labels, range(len(labels)), default=len(labels), return_dtype=pl.Float64)
    return Covariate(series.name, _floats(codes), (*labels, "any other value"))


def _is_id(series: pl.Series, numbers: Floats) -> bool:
    """Whole numbers that never repeat, and are either named as an id or too close together for chance."""
    if not np.array_equal(numbers, np.round(numbers)) or series.n_unique() < len(series):
        return False
    return bool(_ID_TITLE.search(series.name)) or bool(np.ptp(numbers) < len(numbers) ** 2 / 10)


def _coded(series: pl.Series, ones: Sequence[str], zeros: Sequence[str]) -> Floats:
    codes = dict.fromkeys(ones, 1.0) | dict.fromkeys(zeros, 0.0)
    return _floats(series.str.to_lowercase().replace_strict(codes, default=None, return_dtype=pl.Float64))


def _floats(series: pl.Series) -> Floats:
    return np.array(series.cast(pl.Float64).to_numpy(), dtype=float)


def _loosely(title: str) -> str:
    return re.sub(r"[\s_-]+", "", title).casefold()

"""Reading a log into the arrays that attribution works on."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import quoted
from reviewer.common.words import FALSE_WORDS, TRUE_WORDS
from reviewer.followup.attribution.log import Covariate, Floats, Log
from reviewer.followup.changes.conditions import Condition
from reviewer.followup.changes.log_table import LogTable, coded, floats
from reviewer.followup.changes.source import LogSource
from reviewer.followup.changes.states import (
    Versions,
    logged_states,
    restates,
    state_condition,
    switched_states,
)
from reviewer.tables.frames import parse_numbers

_MAX_LABELS = 40
_MAX_CODED_NUMBERS = 12
_GLANCE = 500
_ID_TITLE = re.compile(r"(?i:(^|[^a-z])id$)|[a-z]Id$")


def read_log(source: LogSource, versions: Versions) -> tuple[Log, list[str]]:
    """Read the log, with notes on the rows that were left out.

    With no value column, the filter says which rows are events, rather than which to keep.
    """
    table = LogTable(Path(source.log), source.pattern)
    _require_columns(table, source)
    table.require_order(source.where)
    matches = table.matching(source.where)
    events = source.where
    if source.value:
        table.kept &= matches
        if table.frame.height and not matches.any():
            raise ReviewerError(_nothing_matches(table, source.where))
        events = [Condition(source.value, "=", (source.event,))] if source.event else []
    # A count of nothing may be the hoped-for result, or a misspelling.
    if table.frame.height and not table.matching(events).any():
        table.notes.append(_nothing_matches(table, events))
    times = table.moments(table.column(source.time))
    on = np.ones(len(times), bool)
    if source.switches:
        on = switched_states(table, times, LogTable(Path(source.switches)), source, versions)
    elif source.state:
        on = logged_states(table, source.state, versions)
    values = _values(table, source.value, source) if source.value else matches.astype(float)
    kept, pairs = table.kept, None
    if source.pair:
        pairs = table.column(source.pair).rank("dense").cast(pl.Int64).fill_null(-1).to_numpy()[kept]
    # A filter such as host!=a leaves several hosts, and they may still explain the move.
    narrowed = [c.column for c in source.where if c.operator != "=" and source.value]
    named = {table.find(name) for name in _named_columns(table, source)}
    table.used -= {title for name in narrowed if (title := table.find(name)) and title not in named}
    covariates = tuple(
        covariate
        for series in table.unused_columns()
        if not restates(series, on[kept], versions) and (covariate := _covariate(series))
    )
    return Log(times[kept], on[kept], values[kept], covariates, pairs, source.is_rate), table.notes


def _named_columns(table: LogTable, source: LogSource) -> list[str]:
    """List the columns that have a part of their own, other than as a filter."""
    condition = state_condition(table, source.state) if source.state else None
    state = condition.column if condition else source.state
    return [name for name in (source.time, source.value, state, source.pair, *source.ignore) if name]


def _require_columns(table: LogTable, source: LogSource) -> None:
    problems: list[str] = []
    for name in (*_named_columns(table, source), *(condition.column for condition in source.where)):
        try:
            table.column(name)
        except ReviewerError as error:
            problems += error.problems
    if not problems:
        return
    if not table.frame.width:
        raise ReviewerError(f"{table.path.name} is empty.")
    if not source.pattern and (table.frame.width == 1 or table.path.suffix.lower() == ".log"):
        problems.append("If it is plain text, give --pattern, with a named group for each column.")
    raise ReviewerError(*problems)


def _nothing_matches(table: LogTable, where: Sequence[Condition]) -> str:
    for condition in where:
        if not table.matching([condition]).any():
            column, operator, (value, *_) = condition
            known = table.column(column).drop_nulls().unique(maintain_order=True).head(1000)
            hint = suggestion(value, known) if operator == "=" else ""
            return f"No row of {table.path.name} has {column} {operator} {quoted(value)}. {hint}".rstrip()
    columns = " and ".join(dict.fromkeys(condition.column for condition in where))
    return f"No row of {table.path.name} passes the filters on {columns} together."


def _values(table: LogTable, name: str, source: LogSource) -> Floats:
    series = table.column(name)
    if source.event is not None:
        return floats(series.fill_null("") == source.event)
    table.leave_out(series, series.is_null().to_numpy(), "filled in", tolerated=0.9)
    if source.is_rate:
        flags = coded(series, TRUE_WORDS, FALSE_WORDS)
        values = np.where(np.isnan(flags), table.numbers(series), flags)
        table.leave_out(series, ~(values >= 0), "yes, no or a count (--event names another value)")
        return values
    values = table.numbers(series)
    table.leave_out(series, np.isnan(values), "a number")
    table.leave_out(series, values <= 0, "positive (a ratio can't use zero or negative values)")
    return values


def _covariate(series: pl.Series) -> Covariate | None:
    """Read a possible confounder. None for a column that can't explain anything: ids, free text and dates."""
    glance = series.gather_every(1 + len(series) // _GLANCE).drop_nulls()
    if not len(glance) or glance.str.contains(r"^\d{4}-\d\d-\d\d([T ]|$)").all():
        return None
    is_numeric = glance.str.contains(r"^[-+]?[\d.,]+([eE][-+]?\d+)?$").sum() >= 0.9 * len(glance)
    if is_numeric and series.n_unique() > _MAX_CODED_NUMBERS:
        try:
            numbers = floats(parse_numbers(series))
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
    return Covariate(series.name, floats(codes), (*labels, "any other value"))


def _is_id(series: pl.Series, numbers: Floats) -> bool:
    """Whole numbers that never repeat, and are either named as an id or too close together for chance."""
    if not np.array_equal(numbers, np.round(numbers)) or series.n_unique() < len(series):
        return False
    return bool(_ID_TITLE.search(series.name)) or bool(np.ptp(numbers) < len(numbers) ** 2 / 10)

"""Whether the change was on or off in each row of a log."""

from typing import NamedTuple

import numpy as np
import polars as pl

from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise, quoted
from reviewer.common.words import FALSE_WORDS, TRUE_WORDS
from reviewer.followup.attribution.log import Flags, Floats
from reviewer.followup.changes.conditions import Condition, parse_condition
from reviewer.followup.changes.log_table import LogTable, coded
from reviewer.followup.changes.source import LogSource

_ON = (*TRUE_WORDS, "enabled", "active", "treatment", "treated", "candidate", "after", "new", "b")
_OFF = (*FALSE_WORDS, "disabled", "inactive", "control", "baseline", "before", "old", "a")
_GLANCE = 500


class Versions(NamedTuple):
    """What the change goes from and to. Either may be empty."""

    before: str = ""
    after: str = ""

    def states(self, series: pl.Series) -> Floats:
        """Give 0 for a cell with the version before, 1 for the one after, and NaN for any other."""
        before, after = ([_bare(version)] if version else [] for version in self)
        return coded(series.str.replace(r"^[vV](\d)", "${1}"), after, before)


def state_condition(table: LogTable, state: str) -> Condition | None:
    """Read `state` as a condition, unless the log has a column of just that name."""
    return None if table.find(state) else parse_condition(state)


def logged_states(table: LogTable, state: str, versions: Versions) -> Flags:
    """Read the states from the log itself: from a condition, a column of versions, or one of on and off."""
    if condition := state_condition(table, state):
        return _by_condition(table, condition)
    series = table.column(state)
    states, are_versions = _read(series, versions)
    if are_versions:
        wanted = " or ".join(quoted(version) for version in versions if version)
        table.leave_out(series, np.isnan(states), wanted, tolerated=1)
    else:
        table.leave_out(series, np.isnan(states), _wanted(versions))
    return np.asarray(states == 1)


def switched_states(
    table: LogTable, times: Floats, history: LogTable, source: LogSource, versions: Versions
) -> Flags:
    """Give each row the state of the latest switch before it. `history` has a row for each switch."""
    name = history.path.name
    if not history.frame.height:
        raise ReviewerError(f"{name} has no switches. Give each a row, with its time and state.")
    when, what = _switch_columns(history, source, versions)
    moments = history.moments(when, tolerated=0)
    codes, _ = _read(what, versions)
    history.leave_out(what, np.isnan(codes), _wanted(versions), tolerated=0)
    order = np.argsort(moments, kind="stable")
    states, latest = codes[order] == 1, np.searchsorted(moments[order], times, side="right") - 1
    # What was switched on must have been off. A first "off" may only mark where the history starts.
    if not states[0] and (unknown := int((table.kept & (latest < 0)).sum())):
        table.notes.append(f"Left out {pluralise(unknown, 'row')} from before the first row of {name}.")
        table.kept &= latest >= 0
    return np.asarray(states[latest] & (latest >= 0))


def restates(series: pl.Series, on: Flags, versions: Versions) -> bool:
    """Say whether a column is the state under another name, and so no confounder."""

    def agrees(cells: pl.Series, states: Flags) -> bool:
        words = coded(cells, (*TRUE_WORDS, "enabled", "treatment"), (*FALSE_WORDS, "disabled", "control"))
        return np.array_equal(words, states) or np.array_equal(versions.states(cells), states)

    return agrees(series.head(_GLANCE), on[:_GLANCE]) and agrees(series, on)


def _read(series: pl.Series, versions: Versions) -> tuple[Floats, bool]:
    """Read a column as versions or as words, whichever explains more of it, and say whether as versions."""
    as_words, as_versions = coded(series, _ON, _OFF), versions.states(series)
    explained = np.isfinite(as_versions).sum()
    if explained and explained >= np.isfinite(as_words).sum():
        return as_versions, True
    return as_words, False


def _wanted(versions: Versions) -> str:
    if versions.before and versions.after:
        return f"on or off, or the version {quoted(versions.before)} or {quoted(versions.after)}"
    return "on or off (for versions, give --before and --after)"


def _by_condition(table: LogTable, condition: Condition) -> Flags:
    on = table.matching([condition], leaving_out=True)
    empty = table.kept & table.column(condition.column).is_null().to_numpy()
    if empty.any():
        rows, state = pluralise(int(empty.sum()), "row"), "on" if on[empty][0] else "off"
        table.notes.append(f"{quoted(condition.column)} is empty in {rows}, read as {state}.")
    return on


def _switch_columns(history: LogTable, source: LogSource, versions: Versions) -> tuple[pl.Series, pl.Series]:
    """Columns that aren't named are found by what they hold."""
    columns = history.frame.get_columns()
    time, state = source.switch_time or history.find("time"), source.switch_state or history.find("state")
    if not state:
        holding_states = [
            c.name for c in columns if c.name != time and np.isfinite(_read(c, versions)[0]).all()
        ]
        state = _only(history, holding_states, columns_besides=time, what="on or off", flag="--switch-state")
    if not time:
        holding_times = [c.name for c in columns if c.name != state and history.holds_moments(c)]
        time = _only(history, holding_times, columns_besides=state, what="times", flag="--switch-time")
    return history.column(time), history.column(state)


def _only(history: LogTable, names: list[str], columns_besides: str | None, what: str, flag: str) -> str:
    others = [name for name in history.frame.columns if name != columns_besides]
    # If just one column is left, reading it names the cell at fault.
    candidates = names or (others if len(others) == 1 else [])
    if len(candidates) == 1:
        return candidates[0]
    listed = ", ".join(quoted(name) for name in names or others)
    which = "Several columns" if names else "None of the columns"
    raise ReviewerError(f"{which} of {history.path.name} hold only {what}: {listed}. Name one with {flag}.")


def _bare(version: str) -> str:
    version = version.strip().lower()
    return version[1:] if version[:1] == "v" and version[1:2].isdigit() else version

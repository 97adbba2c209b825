"""A log's columns as times, numbers and conditions, with a note on every row that is left out."""

import operator
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import pluralise, quoted
from reviewer.common.words import fold_title
from reviewer.followup.attribution.log import DAY, Flags, Floats
from reviewer.followup.changes.conditions import Condition
from reviewer.followup.changes.log_files import read_log_file
from reviewer.tables.frames import parse_moments, parse_numbers

# Leaving out more unusable rows than this could itself make or hide an effect.
_TOLERATED = 0.1
_GLANCE = 500
# A spreadsheet's numbers for the first days of 1970, and of 2000 and 2050.
_SPREADSHEET_1970 = 25569
_SPREADSHEET_DAYS = (36526, 54789)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class LogTable:
    """A file's columns, the rows still in use, and a note on each kind that was left out."""

    def __init__(self, path: Path, pattern: str | None = None) -> None:
        self.path = path
        self.frame, self.notes = read_log_file(path, pattern)
        self.kept = np.ones(self.frame.height, bool)
        self.used: set[str] = set()

    def find(self, name: str) -> str | None:
        """Give the title that a name stands for, whatever its case and spacing."""
        if name in self.frame.columns:
            return name
        alike = [title for title in self.frame.columns if fold_title(title) == fold_title(name)]
        # "retries>1" is a condition, even beside a column "retries_1".
        is_condition = any(sign in name for sign in "<=>")
        return alike[0] if len(alike) == 1 and not is_condition else None

    def column(self, name: str) -> pl.Series:
        """Give a column, and note that it and any fields nested in it are in use."""
        title = self.find(name)
        if title is None:
            hint = suggestion(name, self.frame.columns)
            raise ReviewerError(f"{self.path.name} has no column {quoted(name)}. {hint}")
        self.used.add(title)
        self.used.update(other for other in self.frame.columns if self._is_nested(other, title))
        return self.frame[title]

    def unused_columns(self) -> list[pl.Series]:
        """Give the other columns of the rows in use. One of JSON objects is given as its fields."""
        titles = self.frame.columns
        return [
            self.frame[title].filter(self.kept)
            for title in titles
            if title not in self.used and not any(self._is_nested(other, title) for other in titles)
        ]

    def _is_nested(self, title: str, parent: str) -> bool:
        return title.startswith(f"{parent}.") and bool(self.frame[parent].str.starts_with("{").any())

    def matching(self, conditions: Sequence[Condition], *, leaving_out: bool = False) -> Flags:
        """Say which rows meet all the conditions.

        A cell that can't be ordered meets no < or >. With `leaving_out`, its row is also left out.
        """
        matches = np.ones(self.frame.height, bool)
        for condition in conditions:
            series = self.column(condition.column)
            if condition.operator in _ORDERINGS:
                for value in condition.values:
                    cells, limit, wanted = self._ordered(series, condition, value)
                    matches &= _ORDERINGS[condition.operator](cells, limit)
                    if leaving_out:
                        self.leave_out(series, np.isnan(cells), wanted)
            else:
                is_listed = series.fill_null("").is_in(list(condition.values)).to_numpy()
                matches &= is_listed if condition.operator == "=" else ~is_listed
        return matches

    def require_order(self, conditions: Sequence[Condition]) -> None:
        """Leave out the rows whose filled cell can't be ordered, or refuse the log if they are many."""
        for condition in conditions:
            if condition.operator in _ORDERINGS:
                series = self.column(condition.column)
                cells, _, wanted = self._ordered(series, condition, condition.values[0])
                self.leave_out(series, np.isnan(cells) & series.is_not_null().to_numpy(), wanted)

    def _ordered(self, series: pl.Series, condition: Condition, value: str) -> tuple[Floats, float, str]:
        """Read a column and the value that it is compared with as numbers, or else as times."""
        given = pl.Series(series.name, [value])
        if np.isfinite(number := self.numbers(given)[0]):
            return self.numbers(series), number, f"a number, for {condition}"
        if np.isfinite(moment := self._seconds(given)[0]):
            return self._seconds(series), moment, f"a time, for {condition}"
        raise ReviewerError(
            f"{condition.operator} compares numbers or times, and {quoted(value)} is neither."
            " For a version, use = or !=."
        )

    def holds_moments(self, series: pl.Series) -> bool:
        """Say whether every cell is a time. Small numbers, such as those of rows, are not."""
        try:
            return bool((self._seconds(series) > 365 * DAY).all())
        except ReviewerError:
            return False

    def moments(self, series: pl.Series, tolerated: float = _TOLERATED) -> Floats:
        """Read a column as seconds since 1970."""
        seconds = self._seconds(series)
        self.leave_out(series, np.isnan(seconds), "a time, such as 2026-10-08T09:30:00Z", tolerated)
        return seconds

    def numbers(self, series: pl.Series) -> Floats:
        return floats(self._parsed(series, moments=False))

    def leave_out(self, series: pl.Series, bad: Flags, wanted: str, tolerated: float = _TOLERATED) -> None:
        """Stop using the bad rows. The log is refused if they are more than the tolerated share."""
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

    def _seconds(self, series: pl.Series) -> Floats:
        seconds = self._elapsed(series)
        if seconds is None:
            return floats(self._parsed(series, moments=True).dt.epoch("us")) / 1e6
        return seconds

    def _elapsed(self, series: pl.Series) -> Floats | None:
        """Plain numbers are seconds, unless their size says that they are days or a finer unit."""
        if series.head(_GLANCE).cast(pl.Float64, strict=False).null_count() > 0.5 * min(len(series), _GLANCE):
            return None
        if series.drop_nulls().str.contains(r"^(19|20)\d\d[01]\d[0-3]\d$").all():
            return None
        numbers = floats(series.cast(pl.Float64, strict=False))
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


def coded(series: pl.Series, ones: Sequence[str], zeros: Sequence[str]) -> Floats:
    """Give 1 or 0 for each cell that is one of these words in any case, and NaN for the rest."""
    codes = dict.fromkeys(ones, 1.0) | dict.fromkeys(zeros, 0.0)
    return floats(series.str.to_lowercase().replace_strict(codes, default=None, return_dtype=pl.Float64))


def floats(series: pl.Series) -> Floats:
    return np.array(series.cast(pl.Float64).to_numpy(), dtype=float)

"""Notices about single cells: a spreadsheet's error value, and a date whose year is in doubt."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from reviewer.common.text import quoted
from reviewer.tables.dates import doubtful_years
from reviewer.tables.notices import Notices
from reviewer.tables.problems import Place, where
from reviewer.tables.source import Source

# What a spreadsheet shows, and saves, in place of the result of a broken formula.
SPREADSHEET_ERRORS = (
    *("#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#N/A", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#BEZUG!", "#WERT!", "#NV", "#VALEUR!", "#NOM?", "#¡REF!", "#¡VALOR!"),
)
_ERRORS = frozenset(SPREADSHEET_ERRORS)
_MEND = "Mend the formula, or type the value."


def cell_name(source: Source, place: Place, index: int) -> str:
    """Name a cell as a spreadsheet does, such as "runs.xlsx, cell B4". JSON and Parquet have only rows."""
    if source.form not in ("xlsx", "csv", "tsv"):
        return where(source.name, place)
    letters, number = "", index + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    row = source.name if source.form == "xlsx" else where(source.name, place)
    return f"{row}, cell {letters}{place[0]}"


class CellsOfColumn(NamedTuple):
    """One column of a batch of rows, which can say where its cells are."""

    source: Source
    name: str
    position: int
    places: Sequence[Place]
    texts: Sequence[str]

    def first(self, text: str) -> str:
        """Name the first cell that holds this text."""
        return cell_name(self.source, self.places[self.texts.index(text)], self.position)

    def errors(self) -> dict[str, str]:
        """Say what is wrong with each spreadsheet's error value among the cells."""
        return {
            text: f"{self.name} is {quoted(text)}, a spreadsheet's error value. {_MEND}"
            for text in _ERRORS.intersection(self.texts)
        }

    def note_errors(self, notices: Notices, read_as: str = "that text") -> None:
        """Note the cells that hold a spreadsheet's error value, such as #REF!."""
        if _ERRORS.isdisjoint(self.texts):
            return
        errors = [text for text in self.texts if text in _ERRORS]
        notices.add(
            "with a spreadsheet's error value",
            self.source.name,
            f"{self.first(errors[0])}: {self.name} is {quoted(errors[0])}, a spreadsheet's error value, and"
            f" was read as {read_as}. {_MEND}",
            len(errors),
        )

    def note_years(self, notices: Notices, values: Mapping[str, str]) -> None:
        """Note the dates whose two-digit year can be read in another way. `values` is how each was read."""
        doubts = doubtful_years([text for text, value in values.items() if value])
        if not doubts:
            return
        text, other = next(iter(doubts.items()))
        notices.add(
            "with an ambiguous two-digit year",
            self.source.name,
            f"{self.first(text)}: {self.name} is {quoted(text)}, whose two-digit year is ambiguous. It was"
            f" read as {_day(datetime.fromisoformat(values[text]))}, but could be {_day(other)}."
            " Write the year with four digits.",
            sum(text in doubts for text in self.texts),
        )


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"

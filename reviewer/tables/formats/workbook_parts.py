"""A first pass over a workbook's XML: it applies the limits, and finds what openpyxl's fast reader hides."""

import zipfile
from contextlib import suppress
from typing import NamedTuple
from xml.parsers import expat

from openpyxl.utils import coordinate_to_tuple, range_boundaries

from reviewer.common import limits
from reviewer.common.errors import ReviewerError
from reviewer.tables.source import Source

_MOST_HELD = 500_000
_LONGEST_KEPT = 200


class Merge(NamedTuple):
    """A range of merged cells. Rows and columns count from 1."""

    name: str
    left: int
    top: int
    right: int
    bottom: int


class Formula(NamedTuple):
    """A formula cell whose result was never worked out. `value` is "", or the 0 that stands in for one."""

    row: int
    column: int
    text: str
    value: str


class SheetDetails(NamedTuple):
    merges: list[Merge]
    uncalculated: list[Formula]


def survey(source: Source, archive: zipfile.ZipFile) -> dict[str, SheetDetails]:
    """Check each part against the limits, and return the details of each by its path in the archive."""
    unpacked = sum(member.file_size for member in archive.infolist())
    source.check_unpacked(unpacked, source.checked_size(), limits.WORKBOOK_BYTES)
    parts = {}
    for member in archive.infolist():
        if member.filename.endswith("calcChain.xml"):  # One element a formula, and never read.
            continue
        parts[member.filename] = part = _Part(source.name)
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = part.enter, part.leave
        parser.CharacterDataHandler = part.text
        with archive.open(member) as content, suppress(expat.ExpatError):
            parser.ParseFile(content)
    # Programs that write formulas without working them out store 0, and ask the spreadsheet to calculate.
    zeros_are_unknown = any(part.asks_for_calculation for part in parts.values())
    return {
        name: SheetDetails(part.merges, [f for f in part.formulas if zeros_are_unknown or not f.value])
        for name, part in parts.items()
    }


class _Part:
    """Follows one XML part. openpyxl holds all of a row or a part in memory, however much XML that is."""

    def __init__(self, file: str) -> None:
        self.merges: list[Merge] = []
        self.formulas: list[Formula] = []
        self.asks_for_calculation = False
        self._file = file
        self._depth = self._held = self._row = self._cells_since = 0
        self._tag = self._named_cell = self._kind = ""
        self._texts: dict[str, str] = {}

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        self._tag = tag = tag.rpartition(":")[2]
        self._held = 0 if self._depth <= 2 and tag in ("row", "si") else self._held + 1
        self._depth += 1
        if self._depth > limits.NESTING:
            raise ReviewerError(f"{self._file} is nested deeper than the limit of {limits.NESTING} levels.")
        if self._held > _MOST_HELD:
            raise ReviewerError(f"{self._file} has a row or part past the limit of {_MOST_HELD:,} elements.")
        if tag == "c":
            # A cell may leave out its name, and then follows the one before it.
            self._cells_since = 0 if "r" in attributes else self._cells_since + 1
            self._named_cell = attributes.get("r", self._named_cell)
            self._kind, self._texts = attributes.get("t", "n"), {}
        elif tag in ("f", "v", "is"):
            self._texts[tag] = ""
        elif tag == "row":
            self._row = int(float(attributes.get("r", self._row + 1)))
            self._named_cell, self._cells_since = "", 0
        elif tag == "mergeCell":
            left, top, right, bottom = range_boundaries(attributes["ref"])
            if left and top and right and bottom:
                self.merges.append(Merge(attributes["ref"], left, top, right, bottom))
        elif tag == "calcPr":
            self.asks_for_calculation = attributes.get("fullCalcOnLoad") in ("1", "true")

    def text(self, data: str) -> None:
        if self._tag in self._texts:
            self._texts[self._tag] = (self._texts[self._tag] + data)[:_LONGEST_KEPT]

    def leave(self, tag: str) -> None:
        self._depth -= 1
        self._tag = ""
        if "f" in self._texts and tag.rpartition(":")[2] == "c":
            self._leave_formula()

    def _leave_formula(self) -> None:
        value = self._texts.get("v", "").strip()
        gave_text = "is" in self._texts or (self._kind == "str" and "v" in self._texts)
        if not gave_text and value in ("", "0") and len(self.formulas) < _MOST_HELD:
            named_column = coordinate_to_tuple(self._named_cell)[1] if self._named_cell else 0
            self.formulas.append(
                Formula(self._row, named_column + self._cells_since, self._texts["f"], value)
            )

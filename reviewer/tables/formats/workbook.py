"""Excel workbooks: the sheet that holds the table, with numbers as the sheet shows them."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, time
from itertools import islice
from typing import Any
from xml.parsers import expat

import openpyxl

from reviewer.common import limits
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.tables.header import ROWS_SEARCHED, find_header
from reviewer.tables.problems import Place, Problems
from reviewer.tables.source import Batch, Header, Recogniser, Source, in_batches, is_empty, too_long

_LAST_ROW = 1 << 20
_MOST_HELD = 500_000
_ZEROS = re.compile(r"(0+)(?:\.(0+))?")


def batches(source: Source, recognise: Recogniser, problems: Problems, size: int) -> Iterator[Batch]:
    with source.reading(), source.path.open("rb") as file:
        with _as_workbook(source):
            _check_parts(source, zipfile.ZipFile(file))
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
        found = _find_table(source, sheets, recognise)
        if found is None:
            return
        sheet, header = found
        body = islice(_rows(source, sheet), header.place[0], None)
        for batch in in_batches(header, (row for row in body if row[1]), size):
            # A sheet's rows end at their last value, and may reach beyond the header.
            width = max(map(len, [header.titles, *batch.rows]))
            yield Batch(
                header._replace(titles=_padded(header.titles, width)),
                batch.places,
                [_padded(row, width) for row in batch.rows],
            )


@contextmanager
def _as_workbook(source: Source) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except ReviewerError:
        raise
    except Exception as error:  # A damaged workbook makes openpyxl raise nearly anything.
        raise ReviewerError(
            f"{source.name} is not a readable .xlsx workbook ({one_line(error)}). Save it again, or as CSV."
        ) from error


def _check_parts(source: Source, archive: zipfile.ZipFile) -> None:
    """openpyxl holds all of a row or a part in memory, however much XML that is."""
    unpacked = sum(member.file_size for member in archive.infolist())
    source.check_unpacked(unpacked, source.checked_size(), limits.WORKBOOK_BYTES)
    depth = held = 0

    def enter(tag: str, attributes: object) -> None:
        nonlocal depth, held
        depth, held = depth + 1, 0 if depth <= 2 and tag.endswith(("row", "si")) else held + 1
        if depth > limits.NESTING:
            raise ReviewerError(f"{source.name} is nested deeper than the limit of {limits.NESTING} levels.")
        if held > _MOST_HELD:
            raise ReviewerError(f"{source.name} has a row or part past the limit of {_MOST_HELD:,} elements.")

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1

    for member in archive.infolist():
        if not member.filename.endswith("calcChain.xml"):  # One element a formula, and never read.
            depth = held = 0
            parser = expat.ParserCreate()
            parser.StartElementHandler, parser.EndElementHandler = enter, leave
            with archive.open(member) as part, suppress(expat.ExpatError):
                parser.ParseFile(part)


def _find_table(source: Source, sheets: Sequence[Any], recognise: Recogniser) -> tuple[Any, Header] | None:
    """Of the sheets that have the table's columns: the one named like the file, or else the first."""
    ranked = []
    for sheet in sheets:
        top = list(islice(_rows(source, sheet), ROWS_SEARCHED))
        index = find_header([cells for _, cells in top], recognise)
        if index is not None:
            place, titles = top[index]
            is_named = sheet.title.strip().lower() == source.path.stem.lower()
            rank = (recognise(titles) > 0, is_named, sheet.sheet_state == "visible")
            ranked.append((rank, (sheet, Header(tuple(titles), place))))
    return max(ranked, key=lambda candidate: candidate[0])[1] if ranked else None


def _rows(source: Source, sheet: Any) -> Iterator[tuple[Place, list[str]]]:
    for number, cells in enumerate(_cells(source, sheet), 1):
        while cells and is_empty(cells[-1:]):
            cells.pop()
        source.check_width(len(cells))
        if sum(map(len, cells)) > limits.ROW_CHARACTERS:
            raise too_long(source.name, (number, number))
        yield (number, number), cells


def _cells(source: Source, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Many programs state them wrongly.
    rows = islice(sheet.iter_rows(), _LAST_ROW)
    count = 0
    while count <= limits.WORKBOOK_CELLS:
        with _as_workbook(source):
            some = [["" if cell.value is None else _text(cell) for cell in row] for row in islice(rows, 100)]
        if not some:
            return
        count += sum(map(len, some))
        yield from (cells if any(cells) else [] for cells in some)
    raise ReviewerError(f"{source.name} spans more than the limit of {limits.WORKBOOK_CELLS:,} cells.")


def _padded(cells: Sequence[str], width: int) -> tuple[str, ...]:
    return (*cells, *[""] * (width - len(cells)))


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number_text(value, cell.number_format)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _number_text(value: float, number_format: str) -> str:
    """7.0 is "7". The formats 000 and 0.00 give "007" and "0.50", but never round or add ".0"."""
    is_whole = value % 1 == 0 and abs(value) < 1e21
    zeros = _ZEROS.fullmatch(number_format)
    if is_whole:
        return str(int(value)).zfill(len(zeros[1]) if zeros else 0)
    shown = f"{value:.{len(zeros[2] or '')}f}" if zeros else ""
    return shown if shown and float(shown) == value else f"{value:.15g}"

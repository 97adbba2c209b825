"""Excel workbooks: the sheet that holds the table, with numbers as the sheet shows them."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time
from itertools import islice
from typing import Any, NamedTuple

import openpyxl

from reviewer.common import limits
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.tables.cell_notices import cell_name
from reviewer.tables.formats.workbook_parts import Formula, Merge, survey
from reviewer.tables.header import ROWS_SEARCHED, find_header
from reviewer.tables.notices import Notices
from reviewer.tables.problems import Place, Problems
from reviewer.tables.source import Batch, Header, Recogniser, Source, in_batches, is_empty, too_long

_LAST_ROW = 1 << 20
_ZEROS = re.compile(r"(0+)(?:\.(0+))?")
_CALCULATE = "Open the workbook in a spreadsheet and save it, or type the value."

_Rows = Iterator[tuple[Place, list[str]]]


class _Candidate(NamedTuple):
    """A sheet that has something like a header."""

    sheet: Any
    header: Header
    known_columns: int
    is_visible: bool


def batches(source: Source, recognise: Recogniser, problems: Problems, size: int) -> Iterator[Batch]:
    with source.reading(), source.path.open("rb") as file:
        with _as_workbook(source):
            details = survey(source, zipfile.ZipFile(file))
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
        found = _find_table(source, sheets, recognise, problems.notices)
        if found is None:
            source.note_empty(problems.notices)
            return
        header, header_row = found.header, found.header.place[0]
        merges, formulas = details[found.sheet._worksheet_path]
        formulas = [one for one in formulas if one.row >= header_row]
        if source.is_strict:
            _refuse_formulas(source, formulas, header.titles, recognise, problems)
        _note_formulas(source, formulas, problems.notices)
        merges = [merge for merge in merges if merge.top > header_row]
        _note_wide_merges(source, merges, problems.notices)
        body = (row for row in islice(_rows(source, found.sheet), header_row, None) if row[1])
        for batch in in_batches(header, _within_limits(source, _filled_down(body, merges)), size):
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


def _find_table(
    source: Source, sheets: Sequence[Any], recognise: Recogniser, notices: Notices
) -> _Candidate | None:
    """Choose among the sheets that have the table's columns: the one named like the file, or the first.

    A hidden sheet counts only if it has more of the columns than any that the user can see.
    """
    candidates = []
    for sheet in sheets:
        top = list(islice(_rows(source, sheet), ROWS_SEARCHED))
        index = find_header([cells for _, cells in top], recognise)
        if index is not None:
            place, titles = top[index]
            header = Header(tuple(titles), place)
            candidates.append(_Candidate(sheet, header, recognise(titles), sheet.sheet_state == "visible"))
    most_visible = max((one.known_columns for one in candidates if one.is_visible), default=-1)
    chosen = max(
        (one for one in candidates if one.is_visible or one.known_columns > most_visible),
        key=lambda one: (one.known_columns > 0, one.sheet.title.strip().lower() == source.path.stem.lower()),
        default=None,
    )
    if chosen is None:
        return None
    if twins := [
        one for one in candidates if one is not chosen and one.header.titles == chosen.header.titles
    ]:
        kind = "sheet" if twins[0].is_visible else "hidden sheet"
        notices.add(
            "with a sheet that is not read",
            source.name,
            f"{source.name}: only the sheet {quoted(chosen.sheet.title)} is read, though the {kind}"
            f" {quoted(twins[0].sheet.title)} has the same columns. Keep the table's rows on one sheet.",
        )
    return chosen


def _refuse_formulas(
    source: Source,
    formulas: Sequence[Formula],
    titles: Sequence[str],
    recognise: Recogniser,
    problems: Problems,
) -> None:
    """Refuse those in the table's own columns. An empty defect_id, for one, would make a run a control."""
    columns = {one.column for one in formulas}
    ours = {at for at in columns if recognise([*titles[: at - 1], *titles[at:]]) < recognise(titles)}
    for one in formulas:
        if one.column in ours:
            fault = (
                f"{titles[one.column - 1]} is {quoted('=' + one.text)}, a formula with no calculated value."
            )
            problems.add(source.name, (one.row, one.row), f"{fault} {_CALCULATE}")


def _note_formulas(source: Source, formulas: Sequence[Formula], notices: Notices) -> None:
    if not formulas:
        return
    first = formulas[0]
    cell = cell_name(source, (first.row, first.row), first.column - 1)
    notices.add(
        "with a formula that has no value",
        source.name,
        f"{cell}: the formula {quoted('=' + first.text)}"
        f" has no calculated value, and was read as {first.value or 'empty'}. {_CALCULATE}",
        len(formulas),
    )


def _note_wide_merges(source: Source, merges: Sequence[Merge], notices: Notices) -> None:
    if wide := [merge for merge in merges if merge.right > merge.left]:
        notices.add(
            "with cells merged across columns",
            source.name,
            f"{source.name}, cells {wide[0].name}: they are merged across columns, and only the first column"
            " gets their value. Unmerge them, and give each column its own.",
            len(wide),
        )


def _filled_down(rows: _Rows, merges: Sequence[Merge]) -> _Rows:
    """Give each row of a merged range the value that the sheet shows there, which only its top cell holds."""
    starting: dict[int, list[Merge]] = {}
    for merge in merges:
        starting.setdefault(merge.top, []).append(merge)
    reaching: dict[int, tuple[int, str]] = {}  # for a column's index: the range's last row, and its value
    for place, cells in rows:
        reaching = {index: (last, value) for index, (last, value) in reaching.items() if last >= place[0]}
        for index, (_, value) in reaching.items():
            cells.extend([""] * (index + 1 - len(cells)))
            cells[index] = cells[index] or value
        for merge in starting.get(place[0], ()):
            if merge.left <= len(cells):
                reaching[merge.left - 1] = (merge.bottom, cells[merge.left - 1])
        yield place, cells


def _within_limits(source: Source, rows: _Rows) -> _Rows:
    """A workbook holds a repeated or merged text only once, so its cells can add up to far more than it."""
    characters, packed = 0, source.checked_size()
    for place, cells in rows:
        characters += sum(map(len, cells))
        source.check_unpacked(characters, packed, limits.WORKBOOK_BYTES)
        yield place, cells


def _rows(source: Source, sheet: Any) -> _Rows:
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

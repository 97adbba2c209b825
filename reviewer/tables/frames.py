"""Any table file as a Polars frame of text, and its columns as numbers or moments."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from reviewer.common.connection import connect
from reviewer.common.text import one_line
from reviewer.tables.cell_notices import SPREADSHEET_ERRORS, CellsOfColumn
from reviewer.tables.dates import ISO_MOMENT, read_moments
from reviewer.tables.formats import read_batches
from reviewer.tables.header import distinct_titles, recognise_nothing
from reviewer.tables.notices import Notices
from reviewer.tables.numbers import PLAIN_NUMBER, read_numbers
from reviewer.tables.problems import Problems
from reviewer.tables.read_duckdb import filled_rows, shape_of
from reviewer.tables.source import BLANKS, Batch, Source


def read_text_frame(
    path: Path, notices: list[str] | None = None, encoding: str | None = None
) -> pl.DataFrame:
    """Read every column as trimmed text, null where empty, without empty rows or titles above the header.

    What the user should check, such as a formula with no value, is added to `notices`.
    `encoding` is the study's setting of that name.
    """
    source = Source(path, str(path), encoding)
    with connect() as connection, suppress(duckdb.Error, UnicodeError):
        if shape := shape_of(connection, source, recognise_nothing):
            rows = filled_rows(shape.scan([source]), len(shape.header.titles))
            connection.execute(f"CREATE TABLE log AS FROM {rows}")
            frame = pl.DataFrame(connection.table("log"))
            frame.columns = distinct_titles(shape.header.titles)
            if notices is None or not _has_error_values(frame):
                return frame
    problems = Problems()
    frames = []
    with problems.gathering():
        for batch in read_batches(source, recognise_nothing, problems):
            frames.append(_frame(source, batch, problems.notices))
    problems.raise_any()
    if notices is not None:
        notices.extend(problems.notices.messages())
    return pl.concat(frames, how="diagonal", rechunk=True) if frames else pl.DataFrame()


def _has_error_values(frame: pl.DataFrame) -> bool:
    return any(column.is_in(SPREADSHEET_ERRORS).any() for column in frame)


def _frame(source: Source, batch: Batch, notices: Notices) -> pl.DataFrame:
    titles = batch.header.titles
    columns = zip(*batch.rows, strict=True) if batch.rows else [()] * len(titles)
    kept = []
    for index, (title, name, cells) in enumerate(zip(titles, distinct_titles(titles), columns, strict=True)):
        CellsOfColumn(source, one_line(name, 80), index, batch.places, cells).note_errors(notices)
        column = _text_series(name, cells).str.strip_chars(BLANKS).replace("", None)
        if title.strip(BLANKS) or column.count():
            kept.append(column)
    return pl.DataFrame(kept)


def _text_series(name: str, cells: tuple[str, ...]) -> pl.Series:
    # JSON can spell half of a character, which UTF-8 can't hold.
    name = name.encode(errors="replace").decode()
    if not "".join(cells).isascii():
        cells = tuple(cell.encode(errors="replace").decode() for cell in cells)
    return pl.Series(name, cells, pl.String)


def parse_numbers(series: pl.Series) -> pl.Series:
    """Read floats, null where unreadable. Raises ReviewerError where a comma could be either kind of mark."""
    texts = series.cast(pl.String)
    if texts.str.contains(",", literal=True).any():
        return _read_distinct(texts, read_numbers, pl.Float64())
    numbers = texts.str.extract(f"^{PLAIN_NUMBER}$", 0).cast(pl.Float64, strict=False)
    return _completed(numbers.set(numbers.is_infinite().fill_null(False), None), texts, read_numbers)


def parse_moments(series: pl.Series) -> pl.Series:
    """Read UTC datetimes, null where unreadable. Raises where day and month could be swapped."""
    texts = series.cast(pl.String)
    iso = texts.str.extract(f"^{ISO_MOMENT}(?:Z|[-+][0-9]{{2}}:[0-9]{{2}})?$", 0).str.replace(" ", "T")
    zoned = iso.str.replace(r"(T[0-9:.]+)Z?$", "${1}+00:00")
    moments = zoned.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f%:z", time_unit="us", time_zone="UTC", strict=False)
    return _completed(moments, texts, read_moments)


_Reader = Callable[[Collection[str]], Mapping[str, Any]]


def _completed(values: pl.Series, texts: pl.Series, read: _Reader) -> pl.Series:
    """The values that Polars read at once, with the gaps filled by the slower and more tolerant reader."""
    rest = texts.set(values.is_not_null(), None)
    return values.fill_null(_read_distinct(rest, read, values.dtype)) if rest.count() else values


def _read_distinct(texts: pl.Series, read: _Reader, kind: pl.DataType) -> pl.Series:
    distinct = texts.drop_nulls().unique(maintain_order=True)
    values = pl.Series(list(read(distinct.to_list()).values()), dtype=kind)
    return texts.replace_strict(distinct, values, default=None, return_dtype=kind)

"""A log file as a frame of text: a table, nested JSON, or plain text with a pattern."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from reviewer.common import limits
from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise, quoted
from reviewer.tables.formats.json_text import DECODER, TooDeep, cell_text
from reviewer.tables.frames import read_text_frame
from reviewer.tables.notices import Notices
from reviewer.tables.source import BLANKS, Source

_LINES_AT_ONCE = 100_000
_COLOUR_CODES = r"\x1b\[[0-9;]*m"


def read_log_file(path: Path, pattern: str | None = None) -> tuple[pl.DataFrame, list[str]]:
    """Read a log's columns, with a note on any lines that were passed over."""
    if not path.is_file():
        raise ReviewerError(f"There is no file {path}.")

    if pattern:
        return _matched_lines(Source(path, str(path)), pattern)
    notes: list[str] = []
    frame = read_text_frame(path, notes)
    for name in frame.columns:
        fields = [field for field in _nested_fields(frame[name]) if field.name not in frame.columns]
        frame = frame.with_columns(fields)
    return frame, notes


def check_pattern(pattern: str) -> list[str]:
    """Give the names of a pattern's groups, which become the log's columns."""
    # Polars matches in linear time, so a pattern in somebody else's ledger can't hang the reader.
    try:
        groups = pl.Series([""]).str.extract_groups(pattern).struct.fields
    except pl.exceptions.PolarsError as error:
        causes = [line.removeprefix("error: ") for line in str(error).splitlines() if line[:6] == "error:"]
        cause = causes[0] if causes else "it is not a regular expression"
        raise ReviewerError(f"The pattern {quoted(pattern)} can't be used: {cause}.") from error
    names = [name for name in groups if not name.isdigit()]
    if not names:
        raise ReviewerError(
            f"The pattern {quoted(pattern)} has no named group, such as (?P<seconds>[0-9.]+)."
        )
    return names


def _matched_lines(source: Source, pattern: str) -> tuple[pl.DataFrame, list[str]]:
    names = check_pattern(pattern)
    source.checked_size()
    frames, total, first_unmatched = [pl.DataFrame(schema=dict.fromkeys(names, pl.String))], 0, None
    notices = Notices()
    with source.text(notices, newline=None) as file:
        while chunk := list(islice(file, _LINES_AT_ONCE)):
            lines = pl.Series(chunk).str.strip_chars_end("\n").str.replace_all(_COLOUR_CODES, "")
            lines = lines.filter(lines.str.strip_chars(BLANKS) != "")
            matches = lines.str.contains(pattern)
            frames.append(lines.filter(matches).str.extract_groups(pattern).struct.unnest().select(names))
            total += len(lines)
            first_unmatched = first_unmatched or lines.filter(~matches).first()
    frame = pl.concat(frames).select(pl.all().str.strip_chars(BLANKS).replace("", None))
    if total == frame.height:
        return frame, notices.messages()
    example = quoted(first_unmatched)
    if not frame.height:
        raise ReviewerError(f"No line of {source.path.name} matches the pattern. The first is {example}.")
    unmatched = pluralise(total - frame.height, "line")
    note = f"Passed over {unmatched} of {total:,} that the pattern doesn't match, such as {example}."
    return frame, [note, *notices.messages()]


def _nested_fields(column: pl.Series) -> list[pl.Series]:
    """Give each field of the JSON objects in a column a column of its own, under a dotted name."""
    objects = column.str.starts_with("{").fill_null(False)
    fields: dict[str, list[str | None]] = {}
    for row, cell in zip(objects.arg_true(), column.filter(objects), strict=True):
        try:
            found = list(_leaves(column.name, DECODER.decode(cell), 0))
        except (ValueError, RecursionError, TooDeep):
            continue  # It is text that only starts like JSON.
        for name, text in found:
            if name not in fields:
                if len(fields) == limits.COLUMNS:
                    continue  # Keys that are ids would give a column for every row.
                fields[name] = [None] * len(column)
            fields[name][row] = text.strip(BLANKS).encode(errors="replace").decode() or None
    return [
        pl.Series(name.encode(errors="replace").decode(), cells, pl.String) for name, cells in fields.items()
    ]


def _leaves(name: str, value: Any, depth: int) -> Iterator[tuple[str, str]]:
    if not isinstance(value, dict) or depth == limits.NESTING:
        yield name, cell_text(value)
        return
    for key, inner in value.items():
        yield from _leaves(f"{name}.{key}", inner, depth + 1)

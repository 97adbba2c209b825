"""Rows as CSV that a spreadsheet shows and never runs."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

from reviewer.common.text import printable


def inert_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert_cell, row) for row in (header, *rows))
    return text.getvalue()


def _inert_cell(value: object) -> str:
    """Write a value for a CSV cell. Text that starts like a formula gets an apostrophe; a number doesn't."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return str(value)
    text = printable(str(value))
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if first in ("=", "+", "-", "@") else text

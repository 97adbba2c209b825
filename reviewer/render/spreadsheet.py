"""Rows as CSV that a spreadsheet shows and never runs."""

import unicodedata
from decimal import Decimal

from reviewer.common.text import printable


def inert_cell(value: object) -> str:
    """Write a value for a CSV cell. Text that starts like a formula gets an apostrophe; a number doesn't."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Decimal):
        return str(value)
    text = printable(str(value))
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if first in ("=", "+", "-", "@") else text

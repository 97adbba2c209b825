"""Keeps text in a CSV file from being a spreadsheet's formula, in a way that can be undone exactly.

Such text gets an apostrophe in front, and its file gets an empty last column named `MARK`. Only in a file
with that column is an apostrophe taken off again, so every other file means what it says.
"""

import re

MARK = "apostrophes_added"
# Text that already has apostrophes there gets one more, so that taking one off is never wrong.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠﹦﹢﹣﹫]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        return "'" + text
    return text


def unguarded(cell: str) -> str:
    """Undo `guarded`, for a cell of a file that has the `MARK` column."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return cell

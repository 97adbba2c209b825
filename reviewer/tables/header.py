"""Finds the header among a file's first rows, below any title or export details."""

import re
from collections.abc import Sequence

from reviewer.tables.source import BLANKS, Recogniser

ROWS_SEARCHED = 50
_FIGURE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")


def recognise_nothing(cells: Sequence[str]) -> int:
    return 0


def find_header(rows: Sequence[Sequence[str]], recognise: Recogniser) -> int | None:
    """The row that names most known columns, or else that looks the part. None if all are empty."""
    scores = [recognise(row) for row in rows]
    if any(scores):
        return scores.index(max(scores))
    filled = {index: cells for index, row in enumerate(rows) if (cells := _filled(row))}
    if not filled:
        return None
    usual_width = sorted(max(cells) + 1 for cells in filled.values())[len(filled) // 2]
    for index, cells in filled.items():
        # One title may be missing: a data frame's index has none.
        if max(cells) + 1 >= usual_width and len(cells) >= usual_width - 1:
            if not any(map(_FIGURE.fullmatch, cells.values())):
                return index
            break
    return next((index for index, cells in filled.items() if 2 * len(cells) > usual_width), min(filled))


def _filled(row: Sequence[str]) -> dict[int, str]:
    return {position: text for position, cell in enumerate(row) if (text := cell.strip(BLANKS))}


def distinct_titles(titles: Sequence[str]) -> list[str]:
    """The titles, with a name for each that is missing or repeated."""
    names: dict[str, None] = {}
    for number, title in enumerate(titles, 1):
        name = title.strip(BLANKS) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)

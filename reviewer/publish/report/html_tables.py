"""Styles the page's tables by what their cells hold, so that a template's own tables look like ours."""

import re
from collections.abc import Sequence
from itertools import pairwise

from markdown_it.token import Token

_FIGURE = re.compile(r"[-−+<>–]?[\d,.]*%?((–| of | to | / | hits? in )[-−+]?[\d,.]+%?)?( \([^()]*\))?")
_SHARE = re.compile(r"[●○◇] ([\d,]+) of ([\d,]*\d)")
_MARKS = {
    "●": "element",
    "○": "page",
    "◇": "elsewhere",
    "·": "miss",
    "∅": "other",
    "×": "other",
    "–": "other",
}
_RESULTS = {"holds": "element", "overridden": "page", "fails": "failed", "pending": "other"}
_MOST_LEVEL_COLUMNS = 9
_SHORT_CELL = 4


def plain_text(inline: Token) -> str:
    """Give the words of a heading, a cell or a picture's description, without their markup."""
    return "".join(child.content for child in inline.children or () if child.type in ("text", "code_inline"))


def style_table(tokens: Sequence[Token], start: int) -> None:
    """Align the columns of figures, tint the verdicts, and name the table's kind for the style sheet."""
    rows: list[list[tuple[Token, str]]] = []
    at = start
    while tokens[at].type != "table_close":
        if tokens[at].type == "tr_open":
            rows.append([])
        elif tokens[at].type in ("th_open", "td_open"):
            rows[-1].append((tokens[at], plain_text(tokens[at + 1])))
        at += 1
    columns = list(zip(*rows, strict=True))
    are_verdicts = [_is_of_verdicts([text for _, text in column[1:]]) for column in columns]
    are_figures = [_is_of_figures([text for _, text in column[1:]]) for column in columns]
    for column, is_verdicts, is_figures in zip(columns, are_verdicts, are_figures, strict=True):
        for cell, text in column:
            if is_verdicts:
                cell.attrSet("class", f"verdict {_tint(text) if cell.tag == 'td' else ''}".strip())
            elif is_figures:
                cell.attrSet("class", "figure")
    for (_, above), (cell, text) in pairwise(columns[0][1:]):
        if text == above and not cell.attrs:
            cell.attrSet("class", "repeated")
    # Many columns of short cells fit only under upright titles.
    short_columns = sum(all(len(text) <= _SHORT_CELL for _, text in column[1:]) for column in columns)
    if max(short_columns, sum(are_verdicts)) > _MOST_LEVEL_COLUMNS:
        tokens[start].attrSet("class", "dense")
        for cell, text in (cell for row in rows[1:] for cell in row):
            if re.fullmatch("[0-9]{1,3}%", text):
                cell.attrSet("style", f"background: rgb(86 180 233 / {text})")
    elif len(rows) == 2 and len(columns) > 3 and all(are_figures):
        tokens[start].attrSet("class", "totals")


def _is_of_figures(texts: list[str]) -> bool:
    filled = [text for text in texts if text]
    return 2 * sum(bool(_FIGURE.fullmatch(text)) for text in filled) > len(filled)


def _is_of_verdicts(texts: list[str]) -> bool:
    filled = [text for text in texts if text]
    return all(text[0] in _MARKS or text in _RESULTS for text in filled) and bool(set(filled) - {"–"})


def _tint(text: str) -> str:
    """Name a cell's colour. One with unlike verdicts is `mixed`, so that it can't pass for a clean hit."""
    kinds = {kind for mark, kind in _MARKS.items() if mark in text}
    if len(kinds) > 1 and kinds & {"element", "page", "elsewhere"}:
        return "mixed"
    tint = _RESULTS.get(text) or min(kinds, default="")
    share = _SHARE.search(text)
    return f"{tint} partly" if share and share[1] != share[2] else tint

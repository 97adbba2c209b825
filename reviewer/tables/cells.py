"""Turns a column's cells, however they are spelled, into the plain spelling of their kind."""

import json
import re
from collections.abc import Callable, Collection

import msgspec

from reviewer.common.text import quoted
from reviewer.common.words import FALSE_WORDS, TRUE_WORDS
from reviewer.study.schema import Column, Table
from reviewer.tables.dates import read_moments
from reviewer.tables.formats.json_text import text_list
from reviewer.tables.numbers import Ambiguous, read_numbers, read_whole

# What R, databases and spreadsheets write for nothing. In a column of text these are just text.
_NOTHING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\\n")
_WANTED = {
    "count": "a whole number, 0 or more",
    "integer": "a whole number",
    "number": "a number",
    "flag": "true or false (or yes or no, 1 or 0)",
    "moment": "a date, such as 2026-03-31 or 2026-03-31T14:30:00Z",
}


class Bad(str):
    """In place of a value: what is wrong with the cell."""


def has_rule(table: Table, column: Column) -> bool:
    """Tell whether the column is more than free text."""
    return column.kind != "text" or bool(column.choices) or (table.name, column.name) in _TEXT_RULES


def plain_values(table: Table, column: Column, texts: Collection[str]) -> dict[str, str]:
    """Map each trimmed text of a column that has a rule to its plain spelling, "" for nothing, or `Bad`."""
    if rule := _TEXT_RULES.get((table.name, column.name)):
        return {text: rule(text) for text in texts}
    nothing = {text: "" for text in texts if text.lower() in _NOTHING and not (text and column.required)}
    filled = [text for text in texts if text not in nothing]
    try:
        values = _typed(column, filled)
    except Ambiguous as error:
        return dict.fromkeys(texts, "") | {error.value: Bad(f"{column.name} {error}")}
    wanted = " or ".join(column.choices) or _WANTED[column.kind]
    return nothing | {
        text: Bad(f"{column.name} is {quoted(text)}, but must be {wanted}.") if value is None else str(value)
        for text, value in values.items()
    }


def _typed(column: Column, texts: list[str]) -> dict[str, object]:
    if column.kind == "number":
        return dict(read_numbers(texts))
    if column.kind == "moment":
        return {text: moment and moment.replace(tzinfo=None) for text, moment in read_moments(texts).items()}
    if column.kind in ("count", "integer"):
        wholes = {text: read_whole(text) for text in texts}
        return {text: None if n and n < 0 and column.kind == "count" else n for text, n in wholes.items()}
    words = {word: word for word in column.choices} or (
        dict.fromkeys(TRUE_WORDS, "true") | dict.fromkeys(FALSE_WORDS, "false")
    )
    return {text: words.get(text.lower()) for text in texts}


def _defect_id(text: str) -> str:
    if text == "*" or ";" in text:
        return Bad(
            f"defect_id is {quoted(text)}, but an id can't be * or hold a semicolon:"
            " in runs, those mean all defects and several. Rename it."
        )
    return text


def _alternatives(text: str) -> str:
    """No selector starts with a bracket and a quote, so that must be a list."""
    if not re.match(r"""\[\s*["'\]“‘]""", text):
        return text
    items = text_list(text)
    if items is None or not all(item.strip() for item in items):
        return Bad(f'element is {quoted(text)}, but a list of alternatives must be JSON, like ["#a", ".b"].')
    return json.dumps([item.strip() for item in items], ensure_ascii=False) if items else ""


def _several(text: str) -> str:
    items = text_list(text) if text.startswith("[") else None
    return text if items is None else ";".join(items)


def _spellings(text: str) -> str:
    if _is_json(text, list[str]):
        return text
    return Bad(f'spellings is {quoted(text)}, but must be a JSON list of texts, like ["#a", ".b"].')


def _other_places(text: str) -> str:
    if _is_json(text, list[tuple[str | None, str | None]]):
        return text
    return Bad(f'also_at is {quoted(text)}, but must be a JSON list of places, like [["/cart", "#pay"]].')


def _is_json(text: str, kind: type) -> bool:
    try:
        msgspec.json.decode(text or "[]", type=kind)
    except (msgspec.DecodeError, UnicodeError):
        return False
    return True


def _dose(text: str) -> str:
    """A dose stays text, so that 0.50 keeps its zero. Only a clear decimal comma changes."""
    return text.replace(",", ".") if re.fullmatch(r"0,\d+|\d+,(\d\d?|\d{4,})", text) else text


def _replicate(text: str) -> str:
    """A data frame writes 1.0 for 1 as soon as one value in the column is missing."""
    return text.removesuffix(".0") if re.fullmatch(r"\d+\.0", text) else text


_TEXT_RULES: dict[tuple[str, str], Callable[[str], str]] = {
    ("defects", "defect_id"): _defect_id,
    ("defects", "element"): _alternatives,
    ("defects", "expects"): _several,
    ("defects", "dose"): _dose,
    ("findings", "spellings"): _spellings,
    ("findings", "also_at"): _other_places,
    ("events", "spellings"): _spellings,
    ("runs", "defect_id"): _several,
    ("runs", "replicate"): _replicate,
    ("plan", "defect_id"): _several,
    ("plan", "replicate"): _replicate,
}

"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted

PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_PLAIN = re.compile(PLAIN_NUMBER)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_THOUSANDS = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?![\d{mark}])") for mark in ".,"}
_LONGEST = 60


class Ambiguous(ReviewerError):
    """A value that can be read in two ways, where nothing else in its column says which."""

    def __init__(self, value: str, problem: str) -> None:
        super().__init__(f"{quoted(value)} {problem}")
        self.value = value


def read_numbers(texts: Collection[str]) -> dict[str, float | None]:
    """The number that each text of one column is, or None. The column decides what 1,234 and 1.234 mean."""
    readings = {}
    for text in texts:
        tidied = _tidied(text)
        readings[text] = (_with_decimal_mark(tidied, "."), _with_decimal_mark(tidied, ","))
    has_points = any(point is not None and comma is None for point, comma in readings.values())
    has_commas = any(point is None and comma is not None for point, comma in readings.values())
    numbers = {}
    for text, (point, comma) in readings.items():
        if point is None or (comma is not None and has_commas and not has_points):
            numbers[text] = comma
        elif comma not in (None, point) and "," in text and has_points == has_commas:
            raise Ambiguous(text, f"could be {point:g} or {comma:g}. Write the one that you mean.")
        else:
            numbers[text] = point
    return numbers


def read_whole(text: str) -> int | None:
    """12, 12.0, 1e3 or 1,200. Not 1.000, which could be one or a thousand."""
    if text.isascii() and text.isdecimal() and len(text) < 19:
        return int(text)
    tidied = _tidied(text)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}\.000", tidied):
        return None
    if any(pattern.fullmatch(tidied) for pattern in _THOUSANDS.values()):
        tidied = re.sub("[.,]", "", tidied)
    tidied = tidied.replace(",", ".")
    if not _PLAIN.fullmatch(tidied):
        return None
    number = Decimal(tidied)
    return int(number) if abs(number) < 10**18 and number == int(number) else None


def _tidied(text: str) -> str:
    if len(text) > _LONGEST:
        return ""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip(" \t$€£¥")
    return _SPACED_THOUSANDS.sub("", plain)


def _with_decimal_mark(text: str, mark: str) -> float | None:
    other = "," if mark == "." else "."
    if other in text:
        grouped = _THOUSANDS[other].match(text)
        if grouped is None or other in text[grouped.end() :]:
            return None
        text = text.replace(other, "")
    text = text.replace(",", ".")
    return number if _PLAIN.fullmatch(text) and math.isfinite(number := float(text)) else None

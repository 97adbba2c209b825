"""Operators that change what a page says or shows."""

import re

from reviewer.harness.proxy.operators.base import Example, PageOperator
from reviewer.harness.proxy.places import Element

_LIST = '<ul id="cart"><li>Tea</li><li>Jam</li></ul>'
_ROWS = "[...cart.children].map((row) => row.textContent)"
IMAGE = '<img id="logo" src="/logo.svg" alt="Corner Shop">'
# No test can be expected to pin a date, a time or a version.
_CHANGES_BY_ITSELF = re.compile(r"\d:\d\d|\b(?:19|20)\d\d\b|\d\.\d+\.\d|\d ?ms\b|\bago\b")


class WrongText(PageOperator):
    """An element's text is replaced by `dose`, or else by "undefined"."""

    name = "wrong_text"
    effect = "reword"
    default_dose = "undefined"
    description = "{it} is replaced by other words."
    should_check = "Check the words of {it}."
    examples = (Example("<h1>Your cart</h1>", "h1", "document.body.innerText", "Your cart", "undefined"),)

    def fits(self, element: Element) -> bool:
        return bool(re.search(r"[^\W\d_]{2}", element.text)) and not _CHANGES_BY_ITSELF.search(element.text)


class WrongNumber(PageOperator):
    """The first digit of an element's text is off by one."""

    name = "wrong_number"
    effect = "renumber"
    description = "{it} shows a wrong number."
    should_check = "Check the exact number in {it}."
    examples = (
        Example(
            '<p id="total">Total: $29.99</p>', "#total", "total.innerText", "Total: $29.99", "Total: $39.99"
        ),
    )

    def fits(self, element: Element) -> bool:
        has_number = len(element.text) <= 60 and re.search(r"(?<![^\W\d])[0-9]", element.text)
        return bool(has_number) and not _CHANGES_BY_ITSELF.search(element.text)


class _RowOperator(PageOperator):
    should_check = "Check how many of {it} there are, or what each one says."

    def fits(self, element: Element) -> bool:
        return "row" in element.kinds

    def name_of(self, element: Element, label: str) -> str:
        return f"the rows like {label}"


class DroppedRow(_RowOperator):
    """The first row of a list or table is left out."""

    name = "dropped_row"
    effect = "drop"
    description = "The first of {it} is left out."
    examples = (
        Example(_LIST, "#cart > li", _ROWS, "Tea,Jam", "Jam"),
        Example(_LIST, "#cart", _ROWS, "Tea,Jam", "Jam"),
    )


class DuplicatedRow(_RowOperator):
    """The first row of a list or table is there twice."""

    name = "duplicated_row"
    effect = "repeat"
    description = "The first of {it} is there twice."
    examples = (Example(_LIST, "#cart > li", _ROWS, "Tea,Jam", "Tea,Tea,Jam"),)


class BrokenImage(PageOperator):
    """An image doesn't load."""

    name = "broken_image"
    effect = "unload"
    description = "{it} doesn't load."
    should_check = "Check that {it} has loaded: its naturalWidth is above 0."
    examples = (Example(IMAGE, "#logo", "logo.naturalWidth > 0", "true", "false"),)

    def fits(self, element: Element) -> bool:
        return "image" in element.kinds

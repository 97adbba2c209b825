"""Operators that shut some people out."""

from reviewer.harness.proxy.operators.base import Example, PageOperator
from reviewer.harness.proxy.operators.content import IMAGE
from reviewer.harness.proxy.operators.controls import is_control
from reviewer.harness.proxy.places import Element


class NoLabel(PageOperator):
    """A field loses its label, placeholder and title, and so its accessible name."""

    name = "no_label"
    effect = "unlabel"
    description = "{it} has no accessible name."
    should_check = "Find {it} by its label, or scan the page for accessibility."
    examples = (Example('<label>Town <input id="town"></label>', "#town", "town.labels.length", "1", "0"),)

    def fits(self, element: Element) -> bool:
        return "field" in element.kinds and bool(element.name)


class NoAlt(PageOperator):
    """An image loses its text alternative."""

    name = "no_alt"
    effect = "undescribe"
    description = "{it} has no text alternative."
    should_check = "Find {it} by its alt text, or scan the page for accessibility."
    examples = (Example(IMAGE, "#logo", "logo.alt", "Corner Shop", ""),)

    def fits(self, element: Element) -> bool:
        return "image" in element.kinds and bool(element.attributes.get("alt"))


class LowContrast(PageOperator):
    """Text is too faint to read."""

    name = "low_contrast"
    effect = "fade"
    description = "{it} is too faint to read."
    should_check = "Scan the page for accessibility, or compare a screenshot of {it}."
    examples = (
        Example(
            '<p id="note">Sold out</p>',
            "#note",
            "getComputedStyle(note).color",
            "rgb(0, 0, 0)",
            "rgba(128, 128, 128, 0.3)",
        ),
    )

    def fits(self, element: Element) -> bool:
        return sum(map(str.isalpha, element.text)) >= 3


class OffscreenOnPhone(PageOperator):
    """In a window up to 600 pixels wide, a control lies off the screen, where no scrolling reaches."""

    name = "offscreen_on_phone"
    effect = "shift"
    can_stop_writes = True
    description = "On a phone, {it} is off the screen."
    should_check = "In a phone's window, press {it}, or check that it is in the viewport."
    examples = (
        Example(
            '<button id="pay">Pay</button>', "#pay", "pay.getBoundingClientRect().right > 0", "true", "false"
        ),
    )

    def fits(self, element: Element) -> bool:
        return is_control(element) and element.on_phone

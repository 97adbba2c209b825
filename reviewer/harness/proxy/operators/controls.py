"""Operators that break buttons, links and fields."""

from collections.abc import Collection
from typing import ClassVar

from reviewer.harness.proxy.operators.base import Example, PageOperator
from reviewer.harness.proxy.places import Element, Stage, page_of, route_of

_BUTTON = """<button id="pay" onclick="document.title = 'Paid'">Pay</button>"""


def is_control(element: Element) -> bool:
    return "control" in element.kinds and not element.is_disabled


class DeadControl(PageOperator):
    """Pressing a control does nothing."""

    name = "dead_control"
    effect = "swallow"
    needs = Stage.TRIGGERED
    shows_untouched = False
    can_stop_writes = True
    description = "Pressing {it} does nothing."
    should_check = "After pressing {it}, check what that should have changed."
    examples: ClassVar[tuple[Example, ...]] = (
        Example(_BUTTON, "#pay", "document.title", "Paid", "", act="click"),
        Example('<input id="gift" type="checkbox">', "#gift", "gift.checked", "true", "false", act="click"),
    )

    def fits(self, element: Element) -> bool:
        return is_control(element) and element.is_used


class CoveredControl(DeadControl):
    """A clear layer lies over a control, and takes its clicks."""

    name = "covered_control"
    effect = "cover"
    can_deter = True
    description = "A clear layer covers {it}."
    should_check = "Press {it} with the pointer, without forcing the click, and check the result."
    examples = (Example(_BUTTON, "#pay", "document.title", "Paid", "", act="click"),)


class MissingElement(PageOperator):
    """An element is not displayed."""

    name = "missing_element"
    effect = "hide"
    can_stop_writes = True
    description = "{it} is not displayed."
    should_check = "Check that {it} is visible."
    examples = (Example(_BUTTON, "#pay", "pay.checkVisibility()", "true", "false"),)

    def fits(self, element: Element) -> bool:
        return element.is_interactive


class DeadInput(PageOperator):
    """A field ignores what is typed or chosen."""

    name = "dead_input"
    effect = "freeze"
    needs = Stage.TRIGGERED
    shows_untouched = False
    can_stop_writes = True
    description = "{it} ignores what is entered."
    should_check = "After filling in {it}, check that its value took effect."
    examples = (Example('<input id="town">', "#town", "town.value", "Leeds", "", act="type"),)

    def fits(self, element: Element) -> bool:
        return "field" in element.kinds and element.is_used


class WrongLink(PageOperator):
    """A link leads to another page of the app: the path in `dose`, or else `/`."""

    name = "wrong_link"
    effect = "relink"
    default_dose = "/"
    needs = Stage.TRIGGERED
    description = "{it} leads to the wrong page."
    should_check = "After following {it}, check the address or the heading of the page."
    examples = (
        Example('<a href="/help">Help</a>', "a", "location.pathname", "/help", "/cart", "click", "/cart"),
    )

    def check_dose(self, dose: str) -> str | None:
        is_path = (
            dose.startswith("/") and not dose.startswith("//") and dose.isprintable() and "\\" not in dose
        )
        return None if is_path else "a path of the app, such as /cart"

    def fits(self, element: Element) -> bool:
        return is_control(element) and element.is_used and element.attributes.get("href", "#") != "#"

    def dose_for(self, element: Element, pages: Collection[str]) -> str | None:
        if not element.leads_to:
            return None
        # An address that never showed as a page may redirect, and so lead to the right one after all.
        right = route_of(page_of(element.leads_to))
        wrong = [page for page in pages if page != right and ":id" not in page and not self.check_dose(page)]
        return min(wrong) if wrong and right in pages else "/elsewhere"

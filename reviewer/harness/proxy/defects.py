"""A row of the defects table, read as something that the proxy can plant. It is only ever data."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.fingerprints import digest
from reviewer.common.text import quoted
from reviewer.harness.proxy.exchanges import READ_METHODS, Asked, parsed_json
from reviewer.harness.proxy.operators import OPERATORS, Operator, PageOperator, RequestOperator
from reviewer.harness.proxy.places import Place, Stage, page_of, pages_pattern, route_of
from reviewer.store.store import Row

_REQUEST = re.compile(r"(?:([A-Za-z]+) +)?((?:https?://|/)\S*)")


class Defect(NamedTuple):
    """`element` is a CSS selector, or a request as `METHOD /path`, where the method may be `*`."""

    defect_id: str
    operator: Operator
    page: str
    element: str
    dose: str = ""

    @property
    def place(self) -> Place:
        return Place("" if isinstance(self.operator, RequestOperator) else self.page, self.element)

    @property
    def digest(self) -> str:
        """It changes with what is planted. The letter keeps a spreadsheet from taking it for a number."""
        return "d" + digest([self.operator.name, self.page, self.element, self.dose])[:12]

    @property
    def needs_in_pilot(self) -> Stage:
        """The stage that its place must reach with nothing planted. A page itself is only ever shown."""
        return Stage.SHOWN if self.element == "body" else self.operator.needs

    def is_asked_by(self, method: str, path: str) -> bool:
        """Tell whether this defect is in a request."""
        if not isinstance(self.operator, RequestOperator):
            return False
        wanted_method, _, wanted = self.element.partition(" ")
        if wanted_method == "*":
            if method == "OPTIONS" or (self.operator.needs_saved_answers and method in READ_METHODS):
                return False
        elif wanted_method != method:
            return False
        page = page_of(path)
        # An :id stands only for ids, so that /items/new is no /items/:id.
        if "/:id" in wanted:
            return route_of(page) == wanted
        return re.fullmatch(pages_pattern(wanted), page) is not None

    def is_in(self, asked: Asked) -> bool:
        return self.is_asked_by(asked.method, asked.path)


def read_defect(row: Row) -> Defect:
    """Check a row, and name what is wrong with it."""
    start = f"The defect {quoted(row['defect_id'])}"
    name = re.sub(r"[ -]", "_", (row["operator"] or "").lower())
    if not name:
        raise ReviewerError(
            f"{start} has no operator. Name one in the defects table, or plant its patch with `reviewer run`."
        )
    if name not in OPERATORS:
        raise ReviewerError(
            f"{start} has the unknown operator {quoted(row['operator'])}. {suggestion(name, OPERATORS)}"
        )
    operator, dose = OPERATORS[name], row["dose"] or ""
    if dose and (wanted := operator.check_dose(dose)):
        raise ReviewerError(f"{start} has the dose {quoted(dose)}, but {name} takes {wanted}.")
    page = page_of(row["page"]) if row["page"] else ""
    if page and not page.startswith("/"):
        raise ReviewerError(f"{start} has the page {quoted(row['page'])}. Write its path, such as /cart.")
    spellings = spellings_in(row["element"])
    if isinstance(operator, PageOperator):
        selector = next(filter(is_selector, spellings), None)
        if selector is None and (spellings or operator.needs_element):
            has = f"the element {quoted(spellings[0])}" if spellings else "no element"
            raise ReviewerError(f"{start} has {has}, but {name} takes a CSS selector, such as #pay.")
        return Defect(row["defect_id"], operator, page, selector or "body", dose)
    request = _REQUEST.fullmatch(spellings[0] if spellings else page)
    if request is None:
        raise ReviewerError(
            f"{start} names no request. As its element, {name} takes one such as GET /api/cart."
        )
    return Defect(
        row["defect_id"], operator, page, f"{(request[1] or '*').upper()} {page_of(request[2])}", dose
    )


def spellings_in(cell: str | None) -> list[str]:
    """Read an `element` cell, which holds one spelling or a JSON list of them."""
    listed = parsed_json((cell or "").encode(errors="replace"))
    if isinstance(listed, list):
        return [str(spelling) for spelling in listed]
    return [cell] if cell else []


def is_selector(text: str) -> bool:
    try:
        LexborHTMLParser("").css(text)
    except (SelectolaxError, ValueError):
        return False
    return True

"""Chooses defects among the places that a pilot met, and writes them as rows of the defects table."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from reviewer.common.fingerprints import digest
from reviewer.common.sequences import group_by
from reviewer.common.text import one_line
from reviewer.common.words import slug
from reviewer.harness.plan import free_id
from reviewer.harness.proxy.defects import Defect
from reviewer.harness.proxy.operators import OPERATORS, Operator, PageOperator, RequestOperator
from reviewer.harness.proxy.places import Element, Request
from reviewer.harness.proxy.sightings import Sightings
from reviewer.redaction import Redactor
from reviewer.sessions.signals.elements import name_element
from reviewer.store.store import Row

_HEADINGS = ("h1", "h2", "h3")
_LONGEST_NAME = 40


class Candidate(NamedTuple):
    """A defect that could be planted. A lower `rank` matters more. `it` names its place in a sentence."""

    defect: Defect
    rank: int
    it: str
    label: str
    spellings: Sequence[str] = ()


def candidates_in(sightings: Sightings, operators: Collection[str], redactor: Redactor) -> list[Candidate]:
    """List every defect that these operators, or else all, could plant on what a control met."""
    pages: dict[str, list[Element]] = defaultdict(list)
    for place, element in sightings.elements.items():
        # A selector that holds a secret can't be written down.
        if redactor.selector(element.selector) == element.selector:
            pages[place.page].append(element)
    spellings = {page: _own_spellings(elements, redactor) for page, elements in pages.items()}
    shown_text = (
        "\n".join(f"{one.text}\n{one.name}" for one in sightings.elements.values()) if pages else None
    )
    candidates: list[Candidate] = []
    for name, operator in OPERATORS.items():
        if operators and name not in operators:
            continue
        if isinstance(operator, PageOperator):
            found = [
                one for page in pages for one in _on_page(operator, page, pages, spellings[page], redactor)
            ]
        elif isinstance(operator, RequestOperator):
            found = [
                one for pair in sightings.requests.items() for one in _in_request(operator, *pair, shown_text)
            ]
        candidates += [one for one in found if redactor.address(one.defect.dose) == one.defect.dose]
    return candidates


def _on_page(
    operator: PageOperator,
    page: str,
    pages: dict[str, list[Element]],
    spellings: dict[str, list[str]],
    redactor: Redactor,
) -> Iterator[Candidate]:
    for element in pages[page]:
        if operator.fits(element) and (dose := operator.dose_for(element, pages)) is not None:
            defect = Defect("", operator, page, element.selector, dose)
            label = one_line(redactor.label(element.name), _LONGEST_NAME)
            it = operator.name_of(element, f"“{label}”" if label else element.selector)
            yield Candidate(
                defect,
                _rank(operator, element),
                it,
                label or element.selector.rpartition(">")[2],
                spellings[element.selector],
            )


def _rank(operator: Operator, element: Element) -> int:
    """A control that was used comes first. Then comes what the app's makers named, or made a heading."""
    if element.is_interactive or element.tag == "body":
        return 0 if element.is_used else 2
    return 0 if " > " not in element.selector or element.tag in _HEADINGS else 1


def _in_request(
    operator: RequestOperator, name: str, request: Request, shown_text: str | None
) -> Iterator[Candidate]:
    is_page_load = request.is_document and name.startswith("GET ")
    for dose in operator.doses_for(request, shown_text):
        defect = Defect("", operator, request.page, name, dose)
        yield Candidate(defect, 2 if is_page_load else 0, f"the request {name}", name)


def _own_spellings(elements: Sequence[Element], redactor: Redactor) -> dict[str, list[str]]:
    """List the other ways to spell each element, less those that fit another on its page too."""
    spelled = {}
    for element in elements:
        role = "heading" if element.tag in _HEADINGS else "img" * (element.tag == "img")
        named = name_element(element.tag, element.attributes, element.name, role)
        names = [named.element, *named.spellings]
        spelled[element.selector] = [
            name for name in names if name != element.tag and redactor.label(name) == name
        ]
    uses = Counter(name for names in spelled.values() for name in names)
    return {selector: [name for name in names if uses[name] == 1] for selector, names in spelled.items()}


def spread(candidates: Sequence[Candidate], most: int, seed: int) -> list[Candidate]:
    """Take each operator in turn, and for it a page that has had the fewest defects so far."""

    def lot(*key: object) -> str:
        return digest([seed, *key])

    ranked = sorted(candidates, key=lambda one: (one.rank, lot(one.defect.operator.name, *one.defect[2:])))
    left = group_by(ranked, lambda one: one.defect.operator.name)
    chosen: list[Candidate] = []
    on_page: Counter[str] = Counter()
    while any(left.values()):
        for name in sorted(filter(left.get, left), key=lot):
            if len(chosen) == most:
                return chosen
            # What nothing used is taken only once all else is.
            best = min(left[name], key=lambda one: (one.rank > 1, on_page[one.defect.page]))
            chosen.append(best)
            on_page[best.defect.page] += 1
            left[name] = [one for one in left[name] if not _is_twin(one.defect, best.defect)]
    return chosen


def _is_twin(one: Defect, other: Defect) -> bool:
    """A header's link is the same on every page, but a bare path such as `body > h1` isn't."""
    is_anywhere = not one.element.startswith("body")
    return one.element == other.element and (is_anywhere or one.page == other.page)


def defect_rows(chosen: Sequence[Candidate]) -> list[Row]:
    """Give each its id and its sentences, in the order of the operators."""
    order = list(OPERATORS)
    rows: dict[str, Row] = {}
    for candidate in sorted(chosen, key=lambda one: order.index(one.defect.operator.name)):
        defect = candidate.defect
        operator = defect.operator
        words = re.sub(r"-[^-]*$", "", words) if len(words := slug(candidate.label, 25)) == 25 else words
        defect_id = free_id(["-".join(filter(None, (operator.name, words)))], rows)
        spellings = list(dict.fromkeys([defect.element, *candidate.spellings]))
        description = operator.description.format(it=candidate.it)
        rows[defect_id] = {
            "defect_id": defect_id,
            "operator": operator.name,
            "page": defect.page,
            "element": json.dumps(spellings, ensure_ascii=False) if spellings[1:] else defect.element,
            "dose": defect.dose,
            "description": description[0].upper() + description[1:],
            "should_check": operator.should_check.format(it=candidate.it),
        }
    return list(rows.values())

"""The elements that an EARL result points at, in the forms of W3C's Pointer Methods in RDF."""

import re
from collections.abc import Iterator, Sequence

from reviewer.scanners.linked_data import Resource
from reviewer.scanners.scan import by_own_id

_MAX_DEPTH = 5
# Alfa points at an element's text or attribute where the rule is about that.
_WITHIN_ELEMENT = re.compile(r"/(?:text\(\)(?:\[\d+\])?|@[\w:-]+)$")
_XPATH_OF_ID = re.compile(r"""//[\w*-]+\[@id=["']([\w-]+)["']\]$|^id\(["']([\w-]+)["']\)$""")
# QualWeb points at several elements with a list of selectors.
_ONE_SELECTOR = re.compile(r"""(?:\\.|"[^"]*"|'[^']*'|\((?:[^()]|\([^()]*\))*\)|[^,])+""")
_LONGEST_LIST = 5000


def elements_of(results: Sequence[Resource]) -> list[list[str]]:
    """List the elements that the results point at, each once, as its spellings with the best first."""
    seen: set[Resource] = set()
    elements: dict[str, list[str]] = {}
    for pointer in (pointer for result in results for pointer in result.linked("pointer")):
        for names in _elements(pointer, seen, 0):
            elements.setdefault(names[0], list(dict.fromkeys(names)))
    return list(elements.values())


def _elements(pointer: Resource, seen: set[Resource], depth: int) -> Iterator[list[str]]:
    if pointer in seen or depth > _MAX_DEPTH:
        return
    seen.add(pointer)
    # A pointer that is plain text arrives as an id. The id of one with properties only names the pointer.
    expression = pointer.text("expression", "css") if pointer.properties else pointer.address
    if expression:
        yield from _named_by(expression.strip())
    elif line := pointer.text("lineNumber"):
        yield [f"line {line}"]
    members = pointer.linked("groupPointer") or pointer.linked("startPointer")
    found = [names for member in members for names in _elements(member, seen, depth + 1)]
    if found and pointer.is_a("EquivalentPointers"):
        yield sorted((name for names in found for name in names), key=lambda name: name.startswith("line "))
    else:
        yield from found


def _named_by(expression: str) -> Iterator[list[str]]:
    if expression == "/":  # the whole document
        return
    if expression.startswith(("/", "id(")):
        element = _WITHIN_ELEMENT.sub("", expression) or expression
        own_id = _XPATH_OF_ID.search(element)
        yield [element, expression, *([f"#{own_id[1] or own_id[2]}"] if own_id else [])]
        return
    selectors = _ONE_SELECTOR.findall(expression) if len(expression) < _LONGEST_LIST else [expression]
    for selector in filter(None, map(str.strip, selectors)):
        yield [selector, *by_own_id(selector), expression]

"""W3C EARL, the Evaluation and Report Language: assertions that a page passed or failed a test."""

import re
from collections.abc import Iterator

from reviewer.common.shape import Node
from reviewer.common.text import pluralise, quoted
from reviewer.scanners.earl_pointers import elements_of
from reviewer.scanners.linked_data import Graph, Resource, local_name
from reviewer.scanners.scan import (
    NO_RULE_ID,
    NOT_APPLICABLE,
    PASSED,
    Look,
    Reported,
    ReportFormat,
    Scan,
    cell,
    places_cell,
    spellings_cell,
)

_NAME = "EARL"
_UNTESTED = "untested"
# Each outcome has an instance and a class, and earlier drafts named them otherwise.
_OUTCOMES = {
    "failed": "certain",
    "fail": "certain",
    "canttell": "possible",
    "cannottell": "possible",
    "passed": PASSED,
    "pass": PASSED,
    "inapplicable": NOT_APPLICABLE,
    "notapplicable": NOT_APPLICABLE,
    "untested": _UNTESTED,
    "nottested": _UNTESTED,
}
_FINDINGS = ("certain", "possible")
# The terms of the ACT Rules context that point backwards. Reports name that context by its address.
_REVERSED_TERMS = {"assertions": "subject", "assertedThat": "assertedBy"}
_ADDRESSES = ("redirectedTo", "source", "url", "uri", "absoluteURI", "requestURI")
_TESTS = ("test", "testcase", "testRequirement")


def _graph(document: Node) -> Graph:
    return Graph(document.value, _REVERSED_TERMS, said_once=("result", "outcome", "expression"))


def _recognises(document: Node) -> bool:
    graph = _graph(document)
    return graph.mentions("earl") or any(_assertions(graph))


def _assertions(graph: Graph) -> Iterator[Resource]:
    for resource in graph.resources:
        has_outcome = any(result.values("outcome") for result in resource.linked("result"))
        if resource.is_a("Assertion") or (
            has_outcome and (resource.values("test") or resource.values("subject"))
        ):
            yield resource


def _read(document: Node, scan: Scan) -> None:
    graph = _graph(document)
    # For each page, and each rule on it: whether the rule ever gave an outcome there.
    ran: dict[str, dict[str, bool]] = {}
    unknown: list[str] = []
    for assertion in _assertions(graph):
        rule = _rule(assertion)
        for page in _pages(assertion):
            rules = ran.setdefault(page, {})
            rules.setdefault(rule, False)
            for outcome, word, result in _outcomes(assertion):
                rules[rule] |= outcome not in (None, _UNTESTED)
                if outcome is None:
                    unknown.append(word)
                elif outcome not in _FINDINGS:
                    scan.left[outcome] += 1
                elif not _is_a_summary(assertion, outcome):
                    scan.add(_finding(result, Reported(rule, page, certainty=outcome)))
    _record_looks(ran, scan)
    _record_assertors(graph, scan)
    if unknown:
        scan.left["with an unknown outcome"] += len(unknown)
        scan.notes.append(
            f"{pluralise(len(unknown), 'assertion')} had an outcome that EARL doesn't know, such as "
            f"{quoted(unknown[0])}. They count as untested."
        )


def _outcomes(assertion: Resource) -> Iterator[tuple[str | None, str, Resource]]:
    """Give what each result's outcome means, with its own word for it. Without a result, it is untested."""
    for result in assertion.linked("result"):
        word = _outcome_word(result)
        yield _OUTCOMES.get(word), word, result


def _is_a_summary(assertion: Resource, outcome: str) -> bool:
    """Tell whether an assertion only repeats the outcome of others.

    Ace sums up each page in an assertion with no test. The WCAG-EM Report Tool sums up each criterion for
    the whole site, with an assertion on each page as its parts.
    """
    if assertion.values("testSubject") and not assertion.values("test"):
        return True
    return any(own == outcome for part in assertion.linked("hasPart") for own, _, _ in _outcomes(part))


def _record_looks(ran: dict[str, dict[str, bool]], scan: Scan) -> None:
    # Beside assertions on pages, one that names no page is about the whole site.
    if len(ran) > 1 and "" in ran:
        untested = {rule: False for rule, did in ran[""].items() if not did}
        ran = {page: untested | rules for page, rules in ran.items() if page}
    for page, rules in ran.items():
        if any(rules.values()):
            scan.looked_at(page)
            scan.looks += [Look(cell(page), cell(rule), ok=False) for rule, did in rules.items() if not did]
    if not scan.looks:
        scan.breakdowns.append("the report has no assertion that was tested")


def _record_assertors(graph: Graph, scan: Scan) -> None:
    for resource in graph.resources:
        if resource.is_a("Assertor") or resource.is_a("Software") or resource.is_a("Project"):
            releases = [release.text("revision") for release in resource.linked("release")]
            version = next(filter(None, releases), resource.text("hasVersion", "version"))
            scan.made_by(resource.text("name", "title") or _NAME, version, "")
        elif resource.values("outcome"):
            scan.times.add(resource.text("date"))


def _rule(assertion: Resource) -> str:
    for test in (test for name in _TESTS for test in assertion.linked(name)):
        # SortSite gives one test another title in each assertion.
        if len(set(test.values("title"))) > 1 and test.address:
            return test.address
        if name := test.text("title", "name", "identifier") or test.address:
            return name
    return NO_RULE_ID


def _pages(assertion: Resource) -> list[str]:
    """Return the pages that an assertion is about, or one empty page if it names none."""
    subjects = assertion.linked("testSubject") or assertion.linked("subject")
    subjects = [own for subject in subjects for own in subject.linked("testSubject") or [subject]]
    return list(dict.fromkeys(filter(None, map(_address, subjects)))) or [""]


def _address(subject: Resource) -> str:
    """The WCAG-EM Report Tool may give a page's address only as its description."""
    description = subject.text("description")
    described = description if re.fullmatch(r"https?://\S+", description) else ""
    return subject.text(*_ADDRESSES) or subject.address or described


def _outcome_word(result: Resource) -> str:
    """Return the outcome's own name or its class's, whichever EARL knows."""
    names = [name for outcome in result.linked("outcome") for name in (outcome.id, *outcome.types)]
    words = [local_name(name).lower() for name in names if name]
    return next((word for word in words if word in _OUTCOMES), words[0] if words else "")


def _finding(result: Resource, whole: Reported) -> Reported:
    """Describe a result. It is on the first element that it points at, and the others go in `also_at`."""
    # QualWeb lists each element's own result under the rule's.
    parts = [part for source in result.linked("source") for part in source.linked("result")]
    alike = [part for part in parts if _OUTCOMES.get(_outcome_word(part)) == whole.certainty]
    first, *others = elements_of([result, *alike]) or [[]]
    return whole._replace(
        element=first[0] if first else "",
        spellings=spellings_cell(first[1:]),
        summary=result.text("description", "info", "title"),
        snippet=result.text("html"),
        also_at=places_cell([(whole.page, names[0]) for names in others]),
    )


FORMAT = ReportFormat(_NAME, _recognises, _read, reads_lists=True)

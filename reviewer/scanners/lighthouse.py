"""Lighthouse's result, bare or wrapped: by PageSpeed Insights, its Node API or a user flow."""

import re
from collections.abc import Iterator

from reviewer.common.errors import suggestion
from reviewer.common.shape import Node
from reviewer.common.text import quoted
from reviewer.scanners.scan import (
    INFORMATIONAL,
    NEEDS_REVIEW,
    NOT_APPLICABLE,
    PASSED,
    Reported,
    ReportFormat,
    Scan,
    by_own_id,
    spellings_cell,
)

_NAME = "Lighthouse"
_ACCESSIBILITY = "accessibility"
_WRAPPERS = ("lighthouseResult", "lhr")
# The address that was tested, under the names of later versions first.
_ADDRESSES = ("finalDisplayedUrl", "finalUrl", "url", "requestedUrl")
_CRASHED = "that Lighthouse couldn't run"
_UNSCORED = {
    "manual": NEEDS_REVIEW,
    "informative": INFORMATIONAL,
    "notApplicable": NOT_APPLICABLE,
    "not-applicable": NOT_APPLICABLE,
    "not_applicable": NOT_APPLICABLE,
    "error": _CRASHED,
}
# The warning is translated, but in each language it ends as "(Status code: 404)" does.
_BAD_STATUS = re.compile(r"[:\uff1a]\s*([45]\d\d)\s*[)\uff09]")
# Lighthouse's own report shows an audit as passed from this score up.
_PASS_MARK = 0.9


def _recognises(document: Node) -> bool:
    if document.has("steps"):
        return document["steps"].is_list and document["steps"].first.has("lhr")
    return any(document.has(key) for key in ("lighthouseVersion", *_WRAPPERS))


def _read(document: Node, scan: Scan) -> None:
    results = [
        next((step[key] for key in _WRAPPERS if step.has(key)), step)
        for step in document["steps"].items or [document]
    ]
    known: dict[str, None] = {}
    for result in results:
        scan.made_by(_NAME, result["lighthouseVersion"].text, result["fetchTime"].text)
        error = result["runtimeError"]
        if error and error["code"].text != "NO_ERROR":
            scan.breakdowns.append(f"{error['code'].text}: {error['message'].text}")
        categories = _categories(result)
        known |= dict.fromkeys(categories)
        _read_audits(result, categories, scan)
    # A step of a flow may lack a category, but some step must have it.
    for name in () if scan.breakdowns else scan.categories or (_ACCESSIBILITY,):
        if name not in (*known, "all"):
            raise document.error(
                f"it has no category {quoted(name)}. {suggestion(name, known)} Choose with --category."
            )


def _categories(result: Node) -> dict[str, list[str]]:
    """The audits of each category. Version 2 kept them in a list."""
    earlier = {category["id"].text: category["audits"] for category in result["reportCategories"].items}
    later = {name: category["auditRefs"] for name, category in result["categories"].members.items()}
    return {name: [audit["id"].text for audit in audits.items] for name, audits in (earlier | later).items()}


def _read_audits(result: Node, categories: dict[str, list[str]], scan: Scan) -> None:
    wanted = categories if "all" in scan.categories else scan.categories or (_ACCESSIBILITY,)
    names = dict.fromkeys(audit for category in wanted for audit in categories.get(category, ()))
    page = _page(result)
    if names:
        _record_look(result, page, scan)
    accessibility = set(categories.get(_ACCESSIBILITY, ()))
    reasons = []
    for name in names:
        audit = result["audits"][name]
        reason = _why_left(audit)
        # Such an audit doesn't count towards the score, but it has elements only where axe flagged them.
        if reason == INFORMATIONAL and name in accessibility and any(_elements(audit["details"])):
            reason = None
        reasons.append(reason)
        if reason is None:
            _read_failed(Reported(name, page), audit, name in accessibility, scan)
            continue
        scan.left[reason] += 1
        if reason == _CRASHED:
            scan.rule_broke(page, name, audit["errorMessage"].text)
    scan.left["in other categories"] += len(result["audits"].members.keys() - names.keys())
    if _CRASHED in reasons and None not in reasons and PASSED not in reasons:
        scan.breakdowns.append("Lighthouse couldn't run any of the audits")


def _page(result: Node) -> str:
    """Return the address that was tested. Before version 10, only the requested one kept its fragment."""
    page = next((result[key].text for key in _ADDRESSES if result[key].text), "")
    requested = result["requestedUrl"].text
    if not result["finalDisplayedUrl"] and requested.partition("#")[0] == page:
        return requested
    return page


def _record_look(result: Node, page: str, scan: Scan) -> None:
    """When told to ignore the status code, Lighthouse audits an error page and only warns of it."""
    warnings = [warning.value for warning in result["runWarnings"].items if isinstance(warning.value, str)]
    statuses = [match[1] for match in map(_BAD_STATUS.search, warnings) if match]
    status_audit = result["audits"]["http-status-code"]
    if status_audit["score"].value == 0:
        statuses.append(status_audit["displayValue"].text or "400 or more")
    scan.looked_at(page, f"its status was {statuses[0]}" if statuses else "")
    requested = result["requestedUrl"].text
    if requested and requested.rstrip("/") != page.rstrip("/"):
        scan.notes.append(f"Lighthouse was sent to {requested}, but scanned {page}.")
    elif not statuses:
        scan.notes += [f"Lighthouse warned: {warning}" for warning in warnings]


def _why_left(audit: Node) -> str | None:
    """None for an audit that failed."""
    if not audit:
        return _CRASHED
    # Version 2 has a flag for each of the modes.
    modes = [audit["scoreDisplayMode"].text, *(mode for mode in _UNSCORED if audit[mode].value is True)]
    if reason := next((_UNSCORED[mode] for mode in modes if mode in _UNSCORED), None):
        return reason
    # Version 2 scores a binary audit as true or false.
    score = audit["score"].value if isinstance(audit["score"].value, bool) else audit["score"].number
    if score is None:
        return INFORMATIONAL
    pass_mark = 100 * _PASS_MARK if audit["scoringMode"].text == "numeric" else _PASS_MARK
    return PASSED if score >= pass_mark else None


def _read_failed(whole: Reported, audit: Node, is_accessibility: bool, scan: Scan) -> None:
    """Add a finding for each element that the audit names, or one for the page if it names none."""
    details = audit["details"]
    whole = whole._replace(
        summary=audit["title"].text or audit["description"].text,
        severity=details["debugData"]["impact"].text,
    )

    def on_elements(detail: Node) -> list[Reported]:
        return [
            whole._replace(
                element=node["selector"].text,
                summary=node["explanation"].text or whole.summary,
                snippet=node["snippet"].text,
                spellings=spellings_cell(by_own_id(node["selector"].text)),
            )
            for node in _elements(detail)
        ]

    if is_accessibility and _is_a(details["items"].first, "list-section"):
        # Violations come first, then elements to review by hand. The sections' titles are translated.
        details, *others = details["items"].items
        for section in others:
            for finding in on_elements(section):
                scan.add_undecided(finding)
    for finding in on_elements(details) or [whole]:
        scan.add(finding)


def _is_a(node: Node, kind: str) -> bool:
    return node.has("type") and node["type"].value == kind


def _elements(detail: Node) -> Iterator[Node]:
    """The element of each row, leaving out the related ones that are listed beneath it."""
    if _is_a(detail, "node"):
        yield detail
    elif _is_a(detail, "list-section"):
        yield from _elements(detail["value"])
    elif detail.has("items") and detail["items"].is_list:
        for item in detail["items"].items:
            yield from _elements(item)
    elif isinstance(detail.value, dict):
        yield from [cell for cell in detail.members.values() if _is_a(cell, "node")][:1]


FORMAT = ReportFormat(_NAME, _recognises, _read)

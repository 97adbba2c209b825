"""axe-core's results: from axe.run with any built-in reporter, a list of them, or only the violations.

Elements and summaries are spelled as in axe's SARIF, so that either file gives the same findings.
"""

from reviewer.common.shape import Node
from reviewer.scanners.scan import NOT_APPLICABLE, PASSED, Reported, ReportFormat, Scan

_NAME = "axe-core"
_RULE_THREW = "error-occurred"


def _recognises(document: Node) -> bool:
    return document.has("violations") or document.has("raw", "env") or document.has("id", "nodes")


def _read(document: Node, scan: Scan) -> None:
    if document.has("id", "result", "violations"):
        _read_raw_rule(document, "", scan)
        return
    if document.has("id", "nodes"):
        # Tests often save only the list of violations.
        _read_violation(document, "", scan)
        return
    about = document["env"] if document.has("raw") else document
    page = about["url"].text
    scan.looked_at(page)
    scan.made_by(_NAME, about["testEngine"]["version"].text, about["timestamp"].text)
    if document.has("raw"):
        for rule in document["raw"].items:
            _read_raw_rule(rule, page, scan)
    else:
        _read_grouped(document, page, scan)


def _read_grouped(document: Node, page: str, scan: Scan) -> None:
    if not document["violations"]:
        scan.breakdowns.append("axe gave no list of violations")
    for rule in document["violations"].items:
        _read_violation(rule, page, scan)
    for rule in document["incomplete"].items:
        for node in _undecided(rule, rule["nodes"].items, page, scan):
            scan.add_undecided(_finding(rule, node, page, node["target"], node["html"]))
    scan.left[PASSED] += sum(len(rule["nodes"].items) for rule in document["passes"].items)
    scan.left[NOT_APPLICABLE] += len(document["inapplicable"].items)


def _read_violation(rule: Node, page: str, scan: Scan) -> None:
    for node in rule["nodes"].items:
        scan.add(_finding(rule, node, page, node["target"], node["html"]))


def _read_raw_rule(rule: Node, page: str, scan: Scan) -> None:
    """The raw reporter groups by rule first, and by outcome within it."""
    for node in rule["violations"].items:
        scan.add(_finding(rule, node, page, node["node"]["selector"], node["node"]["source"]))
    for node in _undecided(rule, rule["incomplete"].items, page, scan):
        scan.add_undecided(_finding(rule, node, page, node["node"]["selector"], node["node"]["source"]))
    scan.left[PASSED] += len(rule["passes"].items)
    scan.left[NOT_APPLICABLE] += rule["result"].text == "inapplicable"


def _undecided(rule: Node, nodes: list[Node], page: str, scan: Scan) -> list[Node]:
    """Return a rule's incomplete results. A rule that threw is listed among them, but decided nothing."""
    undecided = [node for node in nodes if _RULE_THREW not in (c["id"].text for c in node["none"].items)]
    if rule["error"] or len(undecided) < len(nodes):
        error = rule["error"]["message"].text if rule["error"].has("message") else ""
        scan.rule_broke(page, rule["id"].required_text(), error)
    return undecided


def _finding(rule: Node, node: Node, page: str, target: Node, html: Node) -> Reported:
    return Reported(
        type=rule["id"].required_text(),
        page=page,
        element=_selector(target),
        summary=_failed_checks(node) or node["failureSummary"].text or rule["help"].text,
        snippet=html.text,
        severity=node["impact"].text or rule["impact"].text,
    )


def _selector(target: Node) -> str:
    """A semicolon steps into a frame, and a comma into a shadow root."""
    if not target.is_list:
        return target.text
    return ";".join(
        ",".join(part.text for part in frame.items) if frame.is_list else frame.text for frame in target.items
    )


def _failed_checks(node: Node) -> str:
    parts = []
    for quantity, checks in (("all", node["all"].items + node["none"].items), ("any", node["any"].items)):
        if checks:
            parts.append(f"Fix {quantity} of the following:")
            parts.extend(f"{check['message'].text or check['id'].text}." for check in checks)
    return " ".join(parts)


FORMAT = ReportFormat(_NAME, _recognises, _read)

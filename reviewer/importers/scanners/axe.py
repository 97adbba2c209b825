"""axe-core's results: from axe.run with any built-in reporter, or a list of them as axe's CLI saves.

Elements and summaries are spelled as in axe's SARIF, so that either file gives the same findings.
"""

from reviewer.importers.node import Node
from reviewer.importers.scanners.scan import NEEDS_REVIEW, NOT_APPLICABLE, PASSED, Finding, Scan

FORMAT = "axe-core"
_LEFT = {"passes": PASSED, "incomplete": NEEDS_REVIEW}


def recognises(document: Node) -> bool:
    return document.has("violations") or document.has("raw", "env")


def read(document: Node, scan: Scan) -> None:
    about = document["env"] if document.has("raw") else document
    page = about["url"].text
    scan.pages.add(page)
    scan.made_by(FORMAT, about["testEngine"]["version"].text, about["timestamp"].text)
    if document.has("raw"):
        for rule in document["raw"].items:
            _read_raw_rule(rule, page, scan)
    elif document.has("id", "result"):
        _read_raw_rule(document, page, scan)
    else:
        _read_grouped(document, page, scan)


def _read_grouped(document: Node, page: str, scan: Scan) -> None:
    if not document["violations"]:
        scan.breakdowns.append("axe gave no list of violations")
    for rule in document["violations"].items:
        for node in rule["nodes"].items:
            scan.add(_finding(rule, node, page, node["target"], node["html"]))
    for group, reason in _LEFT.items():
        scan.left[reason] += sum(len(rule["nodes"].items) for rule in document[group].items)
    scan.left[NOT_APPLICABLE] += len(document["inapplicable"].items)


def _read_raw_rule(rule: Node, page: str, scan: Scan) -> None:
    """The raw reporter groups by rule first, and by outcome within it."""
    for node in rule["violations"].items:
        scan.add(_finding(rule, node, page, node["node"]["selector"], node["node"]["source"]))
    for group, reason in _LEFT.items():
        scan.left[reason] += len(rule[group].items)
    scan.left[NOT_APPLICABLE] += rule["result"].text == "inapplicable"


def _finding(rule: Node, node: Node, page: str, target: Node, html: Node) -> Finding:
    return Finding(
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

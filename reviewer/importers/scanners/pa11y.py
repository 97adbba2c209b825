"""pa11y's issues: the list that `--reporter json` prints, or the result of its JavaScript call."""

from reviewer.importers.node import Node
from reviewer.importers.scanners.scan import NEEDS_REVIEW, Finding, Scan

FORMAT = "pa11y"
_LEFT = {"warning": "warnings", "notice": "notices", "unknown": "of unknown type"}


def recognises(document: Node) -> bool:
    return is_issue(document) or document.has("issues", "pageUrl")


def is_issue(node: Node) -> bool:
    return node.has("code", "type") and (node.has("typeCode") or node.has("selector"))


def read(document: Node, scan: Scan) -> None:
    scan.pages.add(document["pageUrl"].text)
    for issue in document["issues"].items if document.has("issues") else [document]:
        read_issue(issue, document["pageUrl"].text, scan)


def read_issue(issue: Node, page: str, scan: Scan) -> None:
    level = issue["type"].one_of("error", *_LEFT)
    if level != "error":
        scan.left[_LEFT[level]] += 1
    elif issue["runnerExtras"]["needsFurtherReview"].value is True:
        # With the axe runner, pa11y also calls what axe couldn't decide an error.
        scan.left[NEEDS_REVIEW] += 1
    else:
        scan.add(
            Finding(
                type=issue["code"].required_text(),
                page=page,
                element=issue["selector"].text,
                summary=issue["message"].text,
                snippet=issue["context"].text,
                severity=issue["runnerExtras"]["impact"].text or level,
            )
        )

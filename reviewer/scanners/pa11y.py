"""pa11y's issues: the list that `--reporter json` prints, or the result of its JavaScript call."""

from reviewer.common.shape import Node
from reviewer.scanners.scan import Reported, ReportFormat, Scan

_NAME = "pa11y"
_LEFT = {"warning": "warnings", "notice": "notices", "unknown": "of unknown type"}


def _recognises(document: Node) -> bool:
    return is_issue(document) or document.has("issues", "pageUrl")


def is_issue(node: Node) -> bool:
    return node.has("code", "type") and (node.has("typeCode") or node.has("selector"))


def _read(document: Node, scan: Scan) -> None:
    if document.has("issues"):
        scan.looked_at(document["pageUrl"].text)
    for issue in document["issues"].items if document.has("issues") else [document]:
        read_issue(issue, document["pageUrl"].text, scan)


def read_issue(issue: Node, page: str, scan: Scan) -> None:
    level = issue["type"].one_of("error", *_LEFT)
    if level in ("notice", "unknown"):
        scan.left[_LEFT[level]] += 1
        return
    finding = Reported(
        type=issue["code"].required_text(),
        page=page,
        element=issue["selector"].text,
        summary=issue["message"].text,
        snippet=issue["context"].text,
        severity=issue["runnerExtras"]["impact"].text or level,
    )
    if level == "warning":
        scan.add_undecided(finding, _LEFT[level])
    elif issue["runnerExtras"]["needsFurtherReview"].value is True:
        # With the axe runner, pa11y also calls what axe couldn't decide an error.
        scan.add_undecided(finding)
    else:
        scan.add(finding)


FORMAT = ReportFormat(_NAME, _recognises, _read)

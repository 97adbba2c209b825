"""pa11y's issues: as `--reporter json` lists them, as its JavaScript call gives them, or from pa11y-ci."""

from reviewer.common.shape import Node
from reviewer.scanners.scan import Reported, ReportFormat, Scan

_LEFT = {"warning": "warnings", "notice": "notices", "unknown": "of unknown type"}


def _recognises(document: Node) -> bool:
    is_an_issue = document.has("code", "type", "typeCode") or document.has("code", "type", "selector")
    return is_an_issue or document.has("issues", "pageUrl")


def _read(document: Node, scan: Scan) -> None:
    if document.has("issues"):
        scan.looked_at(document["pageUrl"].text)
    for issue in document["issues"].items if document.has("issues") else [document]:
        _read_issue(issue, document["pageUrl"].text, scan)


def _read_issue(issue: Node, page: str, scan: Scan) -> None:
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


def _recognises_ci(document: Node) -> bool:
    return document.has("results", "total") and isinstance(document["results"].value, dict)


def _read_ci(document: Node, scan: Scan) -> None:
    pages = document["results"].members
    if not pages:
        scan.breakdowns.append("pa11y-ci tested no page")
    for page, issues in pages.items():
        if all(issue.has("code", "type") for issue in issues.items):
            scan.looked_at(page)
        for issue in issues.items:
            if issue.has("code", "type"):
                _read_issue(issue, page, scan)
            else:
                # A page that failed has its exception in place of issues; early versions print only {}.
                scan.breakdowns.append(f"{page} failed to load: {issue['message'].text or 'no reason given'}")


FORMAT = ReportFormat("pa11y", _recognises, _read)
CI_FORMAT = ReportFormat("pa11y-ci", _recognises_ci, _read_ci)

"""pa11y-ci's JSON: pa11y's issues, under the address of each page."""

from reviewer.common.shape import Node
from reviewer.scanners.pa11y import read_issue
from reviewer.scanners.scan import ReportFormat, Scan

_NAME = "pa11y-ci"


def _recognises(document: Node) -> bool:
    return document.has("results", "total") and isinstance(document["results"].value, dict)


def _read(document: Node, scan: Scan) -> None:
    pages = document["results"].members
    if not pages:
        scan.breakdowns.append("pa11y-ci tested no page")
    for page, issues in pages.items():
        if all(issue.has("code", "type") for issue in issues.items):
            scan.looked_at(page)
        for issue in issues.items:
            if issue.has("code", "type"):
                read_issue(issue, page, scan)
            else:
                # A page that failed has its exception in place of issues; early versions print only {}.
                scan.breakdowns.append(f"{page} failed to load: {issue['message'].text or 'no reason given'}")


FORMAT = ReportFormat(_NAME, _recognises, _read)

"""Reads a report file within the limits, and hands it to the reader that recognises its format."""

from collections.abc import Sequence
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.json_files import read_json
from reviewer.common.shape import Node
from reviewer.common.text import one_line
from reviewer.scanners import axe, earl, lighthouse, pa11y, pa11y_ci, sarif
from reviewer.scanners.scan import ReportFormat, Scan

FORMATS = (sarif.FORMAT, lighthouse.FORMAT, pa11y_ci.FORMAT, axe.FORMAT, pa11y.FORMAT, earl.FORMAT)
_SAVE_IT_WHOLE = (
    "The scanner may have failed. Save its whole JSON report, with nothing printed before or after it."
)


class NotAReport(ReviewerError):
    """Sound JSON that no reader recognises."""


def read_report(
    path: Path, categories: Sequence[str] = (), name: str | None = None, encoding: str | None = None
) -> Scan:
    """Read one scanner's report. `name` is the file as messages call it, and `encoding` the study's."""
    scan = Scan(one_line(name or path), tuple(categories))
    try:
        content = read_json(path, scan.name, _SAVE_IT_WHOLE, notices=scan.reading_notices, encoding=encoding)
        _read(Node(content, scan.name, advice="Is this the scanner's unedited output?"), scan)
    except MemoryError:
        raise ReviewerError(f"{scan.name} is too large for the memory here. Split it.") from None
    scan.left = +scan.left
    return scan


def _read(document: Node, scan: Scan) -> None:
    if document.value == []:
        scan.format = "an empty list"
        scan.is_blank = True
        return
    for report_format in FORMATS:
        if report_format.recognises(document.first if _in_parts(document, report_format) else document):
            break
    else:
        raise NotAReport(
            f"{scan.name} is not a report of {', '.join(known.name for known in FORMATS)}. "
            "If it is a table of your own findings, put it in the study's findings/ folder."
        )
    scan.format = report_format.name
    if not _in_parts(document, report_format):
        report_format.read(document, scan)
        return
    for part in document.items:
        if not report_format.recognises(part):
            raise part.error(f"the list starts as a report of {report_format.name}, but this is not one.")
        report_format.read(part, scan)


def _in_parts(document: Node, report_format: ReportFormat) -> bool:
    return document.is_list and not report_format.reads_lists

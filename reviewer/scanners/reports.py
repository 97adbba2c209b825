"""Reads a report file within the limits, and hands it to the reader that recognises its format."""

from collections.abc import Sequence
from pathlib import Path

from reviewer.common.bounded import check_size, read_bytes
from reviewer.common.decoding import decode
from reviewer.common.encoding_notice import choose_encoding
from reviewer.common.errors import ReviewerError
from reviewer.common.json_files import MAX_BYTES, parse_json
from reviewer.common.limits import MEGABYTE
from reviewer.common.shape import Node
from reviewer.common.text import one_line, quoted
from reviewer.scanners import axe, earl, junit, lighthouse, pa11y, playwright_report, sarif
from reviewer.scanners.scan import Scan, Spent
from reviewer.scanners.xml_files import parse_xml

FORMATS = (
    sarif.FORMAT,
    lighthouse.FORMAT,
    playwright_report.FORMAT,
    pa11y.CI_FORMAT,
    axe.FORMAT,
    pa11y.FORMAT,
    earl.FORMAT,
)
MAX_UNPACKED = 500 * MEGABYTE
_SAVE_IT_WHOLE = "The tool may have failed. Save its whole report, with nothing printed before or after it."


class NotAReport(ReviewerError):
    """Sound JSON or XML that no reader recognises."""


def read_report(
    path: Path,
    categories: Sequence[str] = (),
    name: str | None = None,
    encoding: str | None = None,
    spent: Spent | None = None,
) -> Scan:
    """Read one report. `name` is the file as messages call it, and `encoding` the study's.

    Give the reports of one run the same `spent`, so that the limits hold for their sum.
    """
    scan = Scan(one_line(name or path), tuple(categories), path, spent or Spent())
    try:
        text = _text(scan, encoding)
        if text[:1000].lstrip().startswith("<"):
            _read_xml(text, scan)
        else:
            document = parse_json(text, scan.name, _SAVE_IT_WHOLE)
            del text
            _read_json(Node(document, scan.name, advice="Is this the tool's unedited output?"), scan)
    except MemoryError:
        raise ReviewerError(f"{scan.name} is too large for the memory here. Split it.") from None
    scan.left = +scan.left
    return scan


def _text(scan: Scan, encoding: str | None) -> str:
    content = read_bytes(scan.path, scan.name, MAX_BYTES, unpack=True, pipes=True)
    if scan.path.suffix.lower() == ".gz":
        scan.spent.unpacked_bytes += len(content)
        what = f"What the reports up to {scan.name} unpack to"
        check_size(what, scan.spent.unpacked_bytes, MAX_UNPACKED, "Split them into several runs.")
    chosen, notice = choose_encoding(scan.name, content, lambda: [content], encoding)
    if notice:
        scan.reading_notices.append(notice)
    return decode(content, chosen)


def _read_xml(text: str, scan: Scan) -> None:
    root = parse_xml(text, scan.name, _SAVE_IT_WHOLE)
    if root.tag not in junit.ROOTS:
        raise NotAReport(
            f"{scan.name} is not {junit.NAME}: it starts with {quoted(root.tag)}, and not with testsuites. "
            "Have the runner write JUnit XML, as `dotnet test --logger junit` does."
        )
    junit.read(root, scan)


def _read_json(document: Node, scan: Scan) -> None:
    if document.value == []:
        scan.format = "an empty list"
        scan.is_blank = True
        return
    items = document.items if document.is_list else [document]
    for report_format in FORMATS:
        parts = [document] if report_format.reads_lists else items
        if report_format.recognises(parts[0]):
            break
    else:
        raise NotAReport(
            f"{scan.name} is not a report of {', '.join(known.name for known in FORMATS)}, nor {junit.NAME}. "
            "If it is a table of your own findings, put it in the study's findings/ folder."
        )
    scan.format = report_format.name
    for part in parts:
        if part is not parts[0] and not report_format.recognises(part):
            raise part.error(f"the list starts as a report of {report_format.name}, but this is not one.")
        report_format.read(part, scan)

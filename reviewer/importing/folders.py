"""Finds the reports in a folder, among whatever else a detector left there."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.scanners.reports import NotAReport, read_report
from reviewer.scanners.scan import Scan, Spent
from reviewer.sessions.traces.recognising import files_under, head_of
from reviewer.study.folder import table_of

_SUFFIXES = (".json", ".jsonld", ".sarif", ".xml")
_TEST_REPORT = re.compile(r'<testsuite|^\W*"config"\s*:\s*\{.*"rootDir"', re.DOTALL)


def reports_in(
    folder: Path,
    categories: Sequence[str],
    encoding: str | None,
    spent: Spent,
    leaving_out: Collection[Path] = (),
) -> list[Scan]:
    """Read every report in the folder, at any depth. A bare `[]` is among them, marked as blank."""
    scans = []
    for path in files_under(folder):
        name = path.relative_to(folder).as_posix()
        table = table_of(name)
        is_candidate = name.lower().removesuffix(".gz").endswith(_SUFFIXES) and table in (None, "findings")
        if not is_candidate or not path.is_file() or path in leaving_out or _is_other_xml(path):
            continue
        try:
            scan = read_report(path, categories, name, encoding, spent)
        except ReviewerError as error:
            # Other JSON may lie beside a report, and a findings table has a reader of its own.
            if not isinstance(error, NotAReport) and not table:
                raise
        else:
            if not (scan.is_blank and table):
                scans.append(scan)
    return scans


def starts_like_a_test_report(path: Path) -> bool:
    """Tell from its start alone whether a file is JUnit XML or Playwright's JSON report."""
    return (
        path.suffix.lower() in (".xml", ".json") and _TEST_REPORT.search(head_of(path), 0, 10_000) is not None
    )


def _is_other_xml(path: Path) -> bool:
    """An empty file is not: a runner that died may have left it."""
    return (
        path.suffix.lower() == ".xml" and bool(head_of(path).strip()) and not starts_like_a_test_report(path)
    )

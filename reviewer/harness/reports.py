"""The scanners' reports among what a detector left in its output folder."""

from collections.abc import Collection, Sequence
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise
from reviewer.harness.halt import BrokenArm
from reviewer.scanners.reports import NotAReport, read_report
from reviewer.scanners.scan import Scan
from reviewer.study.folder import table_of

_SUFFIXES = (".json", ".jsonld", ".sarif", ".json.gz", ".sarif.gz")


def read_scans(
    output: Path, categories: Sequence[str], traces: Collection[Path], encoding: str | None
) -> list[Scan]:
    """Read every report in the folder, at any depth. A bare `[]` is among them, marked as blank."""
    scans = []
    for path in sorted(output.rglob("*")):
        name = path.relative_to(output).as_posix()
        table = table_of(name)
        is_candidate = name.lower().endswith(_SUFFIXES) and table in (None, "findings")
        if not is_candidate or not path.is_file() or path in traces:
            continue
        try:
            scan = read_report(path, categories, name, encoding=encoding)
        except ReviewerError as error:
            # Other JSON may lie beside a report, and a findings table has a reader of its own.
            if not isinstance(error, NotAReport) and not table:
                raise
        else:
            if not (scan.is_blank and table):
                scans.append(scan)
    return scans


def check_blank_lists(blank: Sequence[Scan], page: str, reports_in_control: int) -> None:
    """Refuse to take bare `[]` files, the only output, for a clean scan unless they can be one.

    It is what pa11y writes for a clean page, but any program may leave such a file behind.
    """
    names = one_line(", ".join(scan.name for scan in blank))
    failure = f"the command wrote no report, only an empty list in {names}"
    if not page:
        raise BrokenArm(
            failure,
            "That names no tool and no page, so it doesn't show that anything was scanned. "
            "If it is the report of a clean page, as pa11y writes one, name the page with --page.",
        )
    if len(blank) < reports_in_control:
        raise BrokenArm(
            failure, f"The control wrote {pluralise(reports_in_control, 'such file')}, so one is missing."
        )

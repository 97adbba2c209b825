"""Reads what the detector left in its output folder: scanners' reports, our own tables, or both."""

import tempfile
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.text import one_line, pluralise
from reviewer.harness.addresses import Addresses
from reviewer.harness.halt import BrokenArm
from reviewer.importers.numbering import number
from reviewer.importers.run_files import RESULT_TABLES, Row, RunFiles, finding_rows, read_rows
from reviewer.importers.scanners.reports import NotAReport, breakdown, detector_version, read_report
from reviewer.importers.scanners.scan import Finding, Scan
from reviewer.study.folder import table_files, table_of
from reviewer.study.schema import TABLES, Table
from reviewer.study.settings import Settings
from reviewer.workspace import Workspace

_REPORT_SUFFIXES = (".json", ".sarif", ".json.gz", ".sarif.gz")


class Results(NamedTuple):
    tables: dict[str, list[Row]]
    detector_version: str


def _loosened(name: str) -> Table:
    """The detector isn't told its run's id, and need not number its findings."""
    optional = ("run_id", "finding_id") if name == "findings" else ("run_id",)
    columns = tuple(c._replace(required=False) if c.name in optional else c for c in TABLES[name].columns)
    return TABLES[name]._replace(key=(), columns=columns)


def read_account(output: Path, settings: Settings) -> Row:
    """What the detector says of its own run, in a runs table of one row."""
    rows = read_rows(output, settings, _loosened("runs"), table_files(output)["runs"])
    if len(rows) > 1:
        raise ReviewerError(f"The runs table has {len(rows):,} rows, but an arm is one run.")
    return rows[0] if rows else {}


def read_results(
    output: Path, settings: Settings, addresses: Addresses, categories: Sequence[str], page: str
) -> Results:
    scans = _scans(output, categories)
    reports = {scan.name for scan in scans}
    files = {table: [n for n in names if n not in reports] for table, names in table_files(output).items()}
    if not scans and not any(_is_written(output / name) for name in files["findings"]):
        there = ", ".join(sorted(path.name for path in output.iterdir())) or "nothing"
        raise BrokenArm(
            "the command wrote no report and no findings table",
            f"Its folder, $REVIEWER_OUTPUT, held {one_line(there)}. "
            "A detector that finds nothing must still write its report, or the header of findings.csv.",
        )
    if reason := breakdown(scans):
        raise BrokenArm(f"the scan didn't finish: {addresses.text(reason)}")
    tables = {
        table: [
            addresses.normalise_pages(row)
            for row in read_rows(output, settings, _loosened(table), files[table])
        ]
        for table in RESULT_TABLES
    }
    taken = _numbered(tables["findings"])
    scanned = [
        Finding(**addresses.normalise_pages(finding._asdict() | {"page": finding.page or page}))
        for scan in scans
        for finding in scan.findings
    ]
    if scanned and not any(finding.page for finding in scanned):
        raise BrokenArm(
            f"the report gives no page for its {pluralise(len(scanned), 'finding')}",
            "None of them could hit a defect. Name the page with --page.",
        )
    tables["findings"] += finding_rows(number(scanned, {}, taken).findings)
    if taken or any(tables[name] for name in RESULT_TABLES if name != "findings"):
        _check_ids(tables)
    return Results(tables, detector_version(scans))


def _scans(output: Path, categories: Sequence[str]) -> list[Scan]:
    scans = []
    for path in sorted(output.rglob("*")):
        name = path.relative_to(output).as_posix()
        table = table_of(name)
        if (
            not name.lower().endswith(_REPORT_SUFFIXES)
            or not path.is_file()
            or table not in (None, "findings")
        ):
            continue
        try:
            scans.append(read_report(path, categories, name))
        except ReviewerError as error:
            # Other JSON may lie beside a report, and a findings table has a reader of its own.
            if not isinstance(error, NotAReport) and not table:
                raise
    return scans


def _is_written(table: Path) -> bool:
    """A blank file is what a redirect leaves when its command dies, but JSON Lines has no header."""
    with table.open("rb") as file:
        return table.suffix == ".jsonl" or bool(file.read(1000).strip())


def _numbered(findings: list[Row]) -> set[str]:
    """Gives an id to each finding without one, and returns all the ids."""
    taken = {row["finding_id"] for row in findings}
    free = (id for id in map(str, count(1)) if id not in taken)
    for row in findings:
        row["finding_id"] = row["finding_id"] or next(free)
    return {row["finding_id"] for row in findings}


def _check_ids(tables: Mapping[str, list[Row]]) -> None:
    """Open the rows as a study of their own, so that no duplicate or dangling id reaches the real one."""
    with tempfile.TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as name:
        trial = RunFiles(Path(name), Settings(), "this run")
        write_atomically(trial.folder / "defects.csv", "defect_id\n")
        write_atomically(trial.folder / "runs.csv", trial.text("runs", [{}]))
        for table, rows in tables.items():
            if rows or table == "findings":
                write_atomically(trial.folder / f"{table}.csv", trial.text(table, rows))
        Workspace(trial.folder)

"""Adds scanners' reports, or traces of sessions, to a study as one run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.importers.run_files import read_rows
from reviewer.importers.run_tables import Cells, RunTables
from reviewer.importers.run_writer import Saved, save_run
from reviewer.importers.scan_tables import ReportCounts, ScanOptions, scan_tables
from reviewer.importers.scanners.scan import Scan, cell
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import read_settings


class Imported(NamedTuple):
    """What an import did. `failure` says why the run is marked failed."""

    saved: Saved
    reports: list[ReportCounts]
    failure: str
    notes: list[str]


def given_columns(arm: Mapping[str, str | None]) -> Cells:
    """Return the columns of the run that were given. One that is None keeps what the run has."""
    return {column: cell(value) for column, value in arm.items() if value is not None}


def import_scans(
    folder: Path,
    scans: Sequence[Scan],
    run_id: str,
    arm: Mapping[str, str | None],
    options: ScanOptions | None = None,
    replace: bool = False,
) -> Imported:
    """Save scanners' reports as one run. `arm` holds columns of the run."""
    options = options or ScanOptions()
    if options.roots:
        options = options._replace(page_start=_page_start(folder))
    made = scan_tables(scans, options)
    outcome = {"status": "failed" if made.failure else "ok", "failure": made.failure}
    tables = RunTables(findings=made.findings, scanned=made.scanned)
    saved = save_run(folder, run_id, {**given_columns(arm), **made.run, **outcome}, tables, replace)
    notes = made.notes + saved.notes
    if made.failure and made.findings and any(scan.unexplained_failures or scan.errors for scan in scans):
        notes.append(
            "If the tool reports failure merely because it found something, add --accept-failed --replace."
        )
    return Imported(saved, made.reports, made.failure, notes)


def _page_start(folder: Path) -> str:
    """A file under a root is a/b.html, unless the defects table writes it /a/b.html, as a server would."""
    defects = read_rows(folder, read_settings(folder), TABLES["defects"], table_files(folder)["defects"])
    pages = [defect["page"] for defect in defects if defect["page"]]
    return "/" if pages and all(page.startswith("/") for page in pages) else ""

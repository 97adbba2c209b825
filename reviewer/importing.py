"""Adds scanners' reports, or traces of sessions, to a study as one run."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.runs.files import read_rows
from reviewer.runs.tables import Cells, Detected, RecordedSession, RunTables
from reviewer.runs.writer import Saved, save_run
from reviewer.scanners.reports import read_report
from reviewer.scanners.scan import Scan, cell
from reviewer.scanners.scan_tables import ReportCounts, ScanOptions, scan_tables
from reviewer.sessions.traces.reading import is_trace, open_traces
from reviewer.sessions.traces.recognising import is_json, starts_like_a_trace
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings, read_settings

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


class Imported(NamedTuple):
    """What an import did. `failure` says why the run is marked failed."""

    saved: Saved
    reports: list[ReportCounts]
    failure: str
    notes: list[str]
    # For traces: the sessions of each format, and how many other files the folders held.
    formats: Mapping[str, int] = {}
    passed_over: int = 0


def given_columns(arm: Mapping[str, str | None]) -> Cells:
    """Return the columns of the run that were given. One that is None keeps what the run has."""
    return {column: cell(value) for column, value in arm.items() if value is not None}


def report_unless_trace(path: Path, categories: Sequence[str], settings: Settings) -> Scan | None:
    """Read a scanner's report, or return None for what holds sessions, which is read later as a stream."""
    may_be_a_report = path.is_file() and is_json(path) and not starts_like_a_trace(path)
    if not may_be_a_report and is_trace(path, settings):
        return None
    if path.is_file() and path.name.lower().removesuffix(".gz").endswith(_TABLE_SUFFIXES):
        raise ReviewerError(
            f"{path} is a table, but not one of events. If it has a row for each defect and a column for "
            "each detector, add --matrix. If it holds your own findings, put it in the study's "
            "findings/ folder."
        )
    try:
        return read_report(path, categories, encoding=settings.encoding)
    except ReviewerError:
        if may_be_a_report and is_trace(path, settings):
            return None
        raise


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


class TraceOptions(NamedTuple):
    """Whether to look for signals and to copy screenshots, and the page that the sessions looked for."""

    detect: bool = True
    screenshots: bool = False
    goal_page: str | None = None


def import_traces(
    folder: Path,
    paths: Sequence[Path],
    run_id: str,
    arm: Mapping[str, str | None],
    options: TraceOptions,
    replace: bool = False,
    job: Job | None = None,
) -> Imported:
    """Save traces, tables of events and folders of them as the sessions of one run."""
    from reviewer.sessions.traces.detecting import detect_in

    settings = read_settings(folder)
    job = job or Job()
    traces = open_traces(paths, settings, options.screenshots, job, options.goal_page)
    run = dict(given_columns(arm))

    def sessions() -> Iterator[RecordedSession]:
        yield from traces.sessions
        run.update(traces.run)

    def detect(draft: Path) -> Detected:
        job.step("Looking for signals", 1)
        return detect_in(draft, settings)

    tables = RunTables(sessions=sessions(), detect=detect if options.detect else None)
    saved = save_run(folder, run_id, run, tables, replace)
    notes = traces.notes + saved.notes
    if not options.detect:
        notes.append(
            "The run has no findings yet, so it scores as a miss until `reviewer detect` is run on it."
        )
    return Imported(saved, [], "", notes, traces.formats, traces.passed_over)


def _page_start(folder: Path) -> str:
    """A file under a root is a/b.html, unless the defects table writes it /a/b.html, as a server would."""
    defects = read_rows(folder, read_settings(folder), TABLES["defects"], table_files(folder)["defects"])
    pages = [defect["page"] for defect in defects if defect["page"]]
    return "/" if pages and all(page.startswith("/") for page in pages) else ""

"""Adds the files that `reviewer import` was given to a study, as one run."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import quoted
from reviewer.importing.folders import reports_in, starts_like_a_test_report
from reviewer.importing.output import OutputOptions, output_of_reports
from reviewer.runs.files import read_defects
from reviewer.runs.kept import kept_by
from reviewer.runs.tables import Cells, Detected, RecordedSession, RunTables
from reviewer.runs.writer import Saved, save_run
from reviewer.scanners.reports import read_report
from reviewer.scanners.scan import Scan, Spent, cell
from reviewer.scanners.scan_tables import ReportCounts
from reviewer.sessions.traces.detecting import detect_in
from reviewer.sessions.traces.reading import Traces, is_trace
from reviewer.sessions.traces.recognising import files_under, is_json, is_zip, starts_like_a_trace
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


def reports_among(paths: Sequence[Path], categories: Sequence[str], settings: Settings) -> list[Scan]:
    """Read the reports among files and folders. There are none if those hold sessions, which are streamed.

    Traces beside a test suite's report are its attachments, and no sessions.
    """
    spent = Spent()
    read = {path: _reports_at(path, categories, settings, spent) for path in paths}
    scans = [scan for found in read.values() for scan in found]
    traces = [path for path in paths if not read[path]]
    if any(scan.is_of_tests for scan in scans):
        traces = [
            path for path in traces if not any(map(is_zip, files_under(path) if path.is_dir() else [path]))
        ]
    if traces and scans:
        other = next(path for path in paths if read[path])
        raise ReviewerError(
            f"{quoted(other)} holds a report, but {quoted(traces[0])} holds sessions or nothing to import. "
            "Import them as separate runs, or give the traces' folder, in which other files are passed over."
        )
    return scans


def _reports_at(path: Path, categories: Sequence[str], settings: Settings, spent: Spent) -> list[Scan]:
    if path.is_dir():
        files = list(files_under(path))
        others = set()
        if any(is_trace(file, settings) for file in files):
            others = {file for file in files if not starts_like_a_test_report(file)}
        scans = reports_in(path, categories, settings.encoding, spent, leaving_out=others)
        return [scan for scan in scans if not scan.is_blank]
    may_be_a_report = path.is_file() and is_json(path) and not starts_like_a_trace(path)
    if not may_be_a_report and is_trace(path, settings):
        return []
    if path.is_file() and path.name.lower().removesuffix(".gz").endswith(_TABLE_SUFFIXES):
        raise ReviewerError(
            f"{path} is a table, but not one of events. If it has a row for each defect and a column for "
            "each detector, add --matrix. If it holds your own findings, put it in the study's "
            "findings/ folder."
        )
    try:
        return [read_report(path, categories, encoding=settings.encoding, spent=spent)]
    except ReviewerError:
        if may_be_a_report and is_trace(path, settings):
            return []
        raise


def import_scans(
    folder: Path,
    scans: Sequence[Scan],
    run_id: str,
    arm: Mapping[str, str | None],
    options: OutputOptions | None = None,
    replace: bool = False,
) -> Imported:
    """Save reports as one run. `arm` holds columns of the run."""
    options = options or OutputOptions()
    settings = read_settings(folder)
    if options.roots:
        # A file under a root is a/b.html, unless the defects table writes it /a/b.html, as a server would.
        starts = {defect["page"][0] for defect in read_defects(folder, settings) if defect["page"]}
        options = options._replace(page_start="/" if starts == {"/"} else "")
    if any(scan.is_of_tests for scan in scans):
        options = options._replace(kept=kept_by(folder, settings))
    output = output_of_reports(scans, options)
    outcome = {"status": "failed" if output.failure else "ok", "failure": output.failure}
    saved = save_run(folder, run_id, {**given_columns(arm), **output.run, **outcome}, output.tables, replace)
    notes = output.notes + saved.notes
    may_be_accepted = any(scan.unexplained_failures or scan.errors for scan in scans)
    if output.failure and output.tables.findings and may_be_accepted:
        notes.append(
            "If the tool reports failure merely because it found something, add --accept-failed --replace."
        )
    return Imported(saved, output.reports, output.failure, notes)


def import_traces(
    folder: Path,
    paths: Sequence[Path],
    run_id: str,
    arm: Mapping[str, str | None],
    options: OutputOptions,
    replace: bool = False,
    job: Job | None = None,
    with_signals: bool = True,
) -> Imported:
    """Save traces, tables of events and folders of them as the sessions of one run."""
    settings = read_settings(folder)
    job = job or Job()
    traces = Traces(paths, settings, options.screenshots, job, options.goal_page, kept_by(folder, settings))
    run = dict(given_columns(arm))

    def sessions() -> Iterator[RecordedSession]:
        yield from traces.sessions
        run.update(traces.run)

    def detect(draft: Path) -> Detected:
        job.step("Looking for signals", 1)
        return detect_in(draft, settings)

    # These lists fill as the sessions are read.
    tests = traces.tests
    tables = RunTables(
        sessions(),
        tests.findings,
        tests.evidence,
        tested=tests.tested,
        detect=detect if with_signals else None,
    )
    saved = save_run(folder, run_id, run, tables, replace)
    notes = traces.notes + saved.notes
    if not with_signals:
        notes.append(
            "The run has no findings yet, so it scores as a miss until `reviewer detect` is run on it."
        )
    return Imported(saved, [], "", notes, traces.formats, traces.passed_over)

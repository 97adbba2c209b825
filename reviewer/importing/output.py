"""Reads a detector's output as a run's tables: reports of scanners and test suites, tables, or traces."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.importing.failed_tests import add_failed_tests
from reviewer.importing.folders import reports_in
from reviewer.importing.own_tables import check_ids, find_screenshots, read_tables
from reviewer.runs.tables import RecordedSession, RunTables
from reviewer.scanners.cases import FAILED, PASSED, Case
from reviewer.scanners.scan import Scan, Spent
from reviewer.scanners.scan_tables import Output as Output
from reviewer.scanners.scan_tables import OutputOptions as OutputOptions
from reviewer.scanners.scan_tables import scan_tables
from reviewer.sessions.signals.detection import detect_in
from reviewer.sessions.traces.reading import read_traces, trace_files
from reviewer.store.store import Row
from reviewer.study.settings import Settings

EXIT_STATUS_TEST = "the command exits with status 0"


class NoOutput(ReviewerError):
    """Nothing in the folder shows that a detector did its work."""


def read_output(folder: Path, settings: Settings, options: OutputOptions) -> Output:
    """Read all that a detector left in a folder. Signals are detected only if it gave no findings itself."""
    traces = trace_files(folder)
    scans = reports_in(folder, options.categories, settings.encoding, Spent(), leaving_out=set(traces))
    reports = [scan for scan in scans if not scan.is_blank]
    as_written, has_findings_table = read_tables(folder, settings, {scan.name for scan in scans})
    rows = {table: list(map(options.rewrite, own)) for table, own in as_written.items()}
    notes = find_screenshots(folder, rows["events"])
    # A scanner's or a suite's own trace is no session, and events that the detector gave are not read twice.
    if traces and not reports and not rows["events"] and not (scans and options.page):
        notes += _add_traces(folder, settings, options, rows)
    all_broke = bool(rows["sessions"]) and not any(session["usable"] for session in rows["sessions"])
    is_blank = not (reports or has_findings_table or rows["events"] or all_broke)
    if is_blank:
        _check_blank_lists(folder, scans, options.page)
        notes.append(f"The empty list in {scans[0].name} is taken as a clean scan of {options.page}.")
        reports = scans
    if any(rows.values()):
        check_ids(rows)
    output = output_of_reports(reports, options)
    tables = RunTables(
        sessions=[*map(RecordedSession, rows["sessions"]), RecordedSession(None, rows["events"])],
        findings=[*rows["findings"], *output.tables.findings],
        evidence=rows["evidence"],
        scanned=[*rows["scanned"], *output.tables.scanned],
        tested=[*rows["tested"], *output.tables.tested],
        detect=None if reports or has_findings_table else partial(detect_in, settings=settings),
    )
    run = output.run | {"reports": len(scans) or None}
    return replace(output, tables=tables, run=run, notes=notes + output.notes, is_blank=is_blank)


def output_of_reports(scans: Sequence[Scan], options: OutputOptions) -> Output:
    """Make one run of reports that have been read."""
    return scan_tables(scans, options, add_failed_tests(scans, options))


def exit_status_output(status: int, last_lines: Sequence[str] = ()) -> Output:
    """Make the run of a command that wrote no report. Its exit status is its one test."""
    error = "\n".join([f"It exited with status {status}.", *last_lines])
    scan = Scan("the exit status", is_of_tests=True, lists_every_page=False)
    scan.add_case(Case(EXIT_STATUS_TEST, FAILED, error=error) if status else Case(EXIT_STATUS_TEST, PASSED))
    return output_of_reports([scan], OutputOptions())


def _add_traces(
    folder: Path, settings: Settings, options: OutputOptions, rows: dict[str, list[Row]]
) -> list[str]:
    """Add the traces' sessions to those that the detector listed itself, and return the notes on them."""
    traces = read_traces([folder], settings, options)
    sessions = {row["session_id"]: row for row in rows["sessions"]}
    for session, events in traces.tables.sessions:
        own_id = {}
        if session is not None:
            own_id = {"session_id": session["session_id"]}
            given = sessions.get(session["session_id"], {})
            filled = {column: cell for column, cell in given.items() if cell is not None}
            usable = session.get("usable", True) and given.get("usable", True)
            sessions[session["session_id"]] = options.rewrite(dict(session)) | filled | {"usable": usable}
        rows["events"] += [options.rewrite({**event, **own_id}) for event in events]
    rows["sessions"] = list(sessions.values())
    for table in ("findings", "evidence", "tested"):
        rows[table] += [options.rewrite(dict(row)) for row in getattr(traces.tables, table)]
    return traces.notes


def _check_blank_lists(folder: Path, blank: Sequence[Scan], page: str) -> None:
    """A bare `[]` is what pa11y writes for a clean page, but any program may leave such a file behind."""
    if not blank:
        there = ", ".join(sorted(path.name for path in folder.iterdir())) or "nothing"
        raise NoOutput(
            "the command wrote no report and no findings table, and no events or traces",
            f"Its folder, $REVIEWER_OUTPUT, held {one_line(there)}. "
            "A detector that finds nothing must still write its report, or the header of findings.csv.",
        )
    if not page:
        names = one_line(", ".join(scan.name for scan in blank))
        raise NoOutput(
            f"the command wrote no report, only an empty list in {names}",
            "That names no tool and no page, so it doesn't show that anything was scanned. "
            "If it is the report of a clean page, as pa11y writes one, name the page with --page.",
        )

"""Adds the files that `reviewer import` was given to a study, as one run."""

from collections.abc import Sequence
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import quoted
from reviewer.importing.folders import reports_in, starts_like_a_test_report
from reviewer.importing.output import Output, OutputOptions, output_of_reports
from reviewer.runs.files import read_defects
from reviewer.runs.kept import kept_by
from reviewer.runs.tables import Cells, Detected
from reviewer.runs.writer import Saved, save_run
from reviewer.scanners.reports import read_report
from reviewer.scanners.scan import Scan, Spent
from reviewer.sessions.signals.detection import detect_in
from reviewer.sessions.traces.reading import is_trace, read_traces
from reviewer.sessions.traces.recognising import files_under, is_json, is_recording, is_zip
from reviewer.study.settings import Settings, read_settings

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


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
    may_be_a_report = path.is_file() and is_json(path) and not is_recording(path)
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
    arm: Cells,
    options: OutputOptions | None = None,
    replace: bool = False,
) -> tuple[Saved, Output]:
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
    may_be_accepted = any(scan.unexplained_failures or scan.errors for scan in scans)
    if output.failure and output.tables.findings and may_be_accepted:
        output.notes.append(
            "If the tool reports failure merely because it found something, add --accept-failed --replace."
        )
    outcome = {"status": "failed" if output.failure else "ok", "failure": output.failure}
    return save_run(folder, run_id, {**arm, **output.run, **outcome}, output.tables, replace), output


def import_traces(
    folder: Path,
    paths: Sequence[Path],
    run_id: str,
    arm: Cells,
    options: OutputOptions,
    replace: bool,
    job: Job,
    with_signals: bool,
) -> tuple[Saved, Output]:
    """Save traces, tables of events and folders of them as the sessions of one run."""
    settings = read_settings(folder)
    output = read_traces(paths, settings, options._replace(kept=kept_by(folder, settings)), job)
    output.run |= arm

    def detect(draft: Path) -> Detected:
        job.step("Looking for signals", 1)
        return detect_in(draft, settings)

    if with_signals:
        output.tables.detect = detect
    else:
        output.notes.append(
            "The run has no findings yet, so it scores as a miss until `reviewer detect` is run on it."
        )
    return save_run(folder, run_id, output.run, output.tables, replace), output

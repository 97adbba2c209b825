"""Carries out `reviewer import`: chooses the reader, and says what it did."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import click

from reviewer.cli.detect import seal_notes
from reviewer.cli.options import shown_job
from reviewer.cli.output import print_json, print_table, say, warn
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.importing.files import import_scans, import_traces, reports_among
from reviewer.importing.output import Output, OutputOptions
from reviewer.runs.after_import import notices_after_import
from reviewer.runs.tables import Cells
from reviewer.runs.writer import Saved
from reviewer.scanners.scan import cell
from reviewer.scanners.scan_tables import ReportCounts
from reviewer.study.settings import read_settings

_LISTED = 20


class ImportRequest(NamedTuple):
    """The command's arguments."""

    paths: tuple[Path, ...]
    run_id: str | None
    defect: tuple[str, ...]
    population: str | None
    pairing: str | None
    replicate: str | None
    replace: bool
    no_detect: bool
    reading: OutputOptions
    matrix: bool
    hit: tuple[str, ...]
    possible: tuple[str, ...]
    keep: tuple[str, ...]
    folder: Path
    as_json: bool

    @property
    def arm(self) -> Cells:
        """The columns of the run that were given. Any other keeps what the run has."""
        given = {
            "defect_id": ";".join(self.defect) if self.defect else None,
            "population": self.population,
            "pairing": self.pairing,
            "replicate": self.replicate,
        }
        return {column: cell(value) for column, value in given.items() if value is not None}

    def check_flags(self, kind: str) -> None:
        """Refuse a flag that does nothing for this kind of input, since whoever gave it expects an effect."""
        flags: dict[str, dict[str, object]] = {
            "reports": {
                "--page": self.reading.page,
                "--root": self.reading.roots,
                "--category": self.reading.categories,
                "--needs-review": self.reading.needs_review,
                "--accept-failed": self.reading.accept_failed,
            },
            "traces": {"--screenshots": self.reading.screenshots, "--goal-page": self.reading.goal_page},
            "--matrix": {"--hit": self.hit, "--possible": self.possible, "--keep": self.keep},
        }
        for owner, values in flags.items():
            for flag, value in values.items():
                if value and owner != kind:
                    raise click.UsageError(f"{flag} goes only with {owner}, and not with {kind}.")


def carry_out(request: ImportRequest) -> None:
    """Import the files, print what was done, and warn of what is probably a mistake."""
    if request.matrix:
        _import_matrix(request)
        return
    if request.run_id is None:
        raise click.UsageError("Missing option '--run'. For a table of defects by detectors, add --matrix.")
    paths = list({path.absolute(): path for path in request.paths}.values())
    saved, output = _import_run(request, request.run_id, paths)
    if request.as_json:
        print_json(_document(saved, output))
    else:
        _describe(saved, output)
    if output.failure:
        warn(f"The detector didn't finish, so the run is marked failed and is never a miss: {output.failure}")
    _warn_of_study(request, [saved], output.notes + saved.notes)


def _import_run(request: ImportRequest, run_id: str, paths: list[Path]) -> tuple[Saved, Output]:
    zips = [path for path in paths if path.suffix == ".zip"]
    folders = (*filter(Path.is_dir, paths), *(path.parent.parent for path in zips), Path())
    options = request.reading._replace(trace_folders=folders)
    if scans := reports_among(paths, options.categories, read_settings(request.folder)):
        request.check_flags("reports")
        return import_scans(request.folder, scans, run_id, request.arm, options, request.replace)
    request.check_flags("traces")
    with shown_job() as job:
        return import_traces(
            request.folder, paths, run_id, request.arm, options, request.replace, job, not request.no_detect
        )


def _import_matrix(request: ImportRequest) -> None:
    from reviewer.scanners.matrix import MatrixOptions, import_matrix

    request.check_flags("--matrix")
    if request.run_id or request.defect or request.population:
        raise click.UsageError("A matrix names its own runs: leave out --run, --defect and --population.")
    path, *others = request.paths
    if others:
        raise click.UsageError(
            f"--matrix takes one file, and {quoted(others[0])} would be a second. "
            "For several words or columns, repeat the flag: --hit error --hit warning."
        )
    options = MatrixOptions(request.hit, request.possible, request.keep)
    runs, defects, files, misses, notes = import_matrix(
        request.folder, path, options, request.arm, request.replace
    )
    if request.as_json:
        written = files + [name for saved in runs for name in saved.files]
        documents = [_run_document(saved) for saved in runs]
        print_json({"defects": defects, "runs": documents, "not_found": dict(misses), "written": written})
    else:
        say(f"{one_line(path)}: {pluralise(defects, 'defect')} and {pluralise(len(runs), 'detector')}.")
        rows = [(saved.run_id, *_certain_and_possible(saved), saved.action) for saved in runs]
        print_table(["run", "found", "possible", ""], rows)
        words = ", ".join(f"{quoted(word)} {count:,}" for word, count in misses.most_common(_LISTED))
        say(f"Read as not found: {words or 'no cell'}.")
        if files:
            say(f"Also wrote {' and '.join(files)}.")
        say("Next: reviewer compare")
    _warn_of_study(request, runs, notes)


def _certain_and_possible(saved: Saved) -> tuple[int, int]:
    findings = saved.numbered.findings.values()
    possible = sum(finding.get("certainty") == "possible" for finding in findings)
    return len(findings) - possible, possible


def _run_document(saved: Saved) -> dict[str, object]:
    def listed(findings: Mapping[str, Cells]) -> list[Cells]:
        return [
            {"finding_id": id} | {key: finding.get(key) or None for key in ("type", "page", "element")}
            for id, finding in findings.items()
        ]

    return {
        "run_id": saved.run_id,
        "action": saved.action,
        "findings": len(saved.numbered.findings),
        "possible": _certain_and_possible(saved)[1],
        "new": listed(saved.numbered.new),
        "gone": listed(saved.numbered.gone),
        "written": saved.files,
    }


def _document(saved: Saved, output: Output) -> dict[str, object]:
    return _run_document(saved) | {
        "failure": output.failure or None,
        "reports": [report._asdict() for report in output.reports],
        "sessions": saved.sessions,
        "events": saved.events,
        "traces": output.formats,
        "passed_over": output.passed_over,
    }


def _describe_report(report: ReportCounts) -> None:
    taken = pluralise(report.findings - report.possible, "failure")
    if report.possible:
        taken += f" and {pluralise(report.possible, 'possible one')}"
    left = f"; left {pluralise(report.left.total(), 'other result')}: {_counts(report.left)}"
    say(f"{report.file} ({report.format}): {taken}{left if report.left else ''}.")


def _counts(counter: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counter.most_common())


def _describe(saved: Saved, output: Output) -> None:
    for report in output.reports:
        _describe_report(report)
    if output.formats:
        events = pluralise(saved.events, "event")
        say(f"Read {pluralise(saved.sessions, 'session')} ({_counts(output.formats)}) with {events}.")
    if output.passed_over:
        say(f"Passed over {pluralise(output.passed_over, 'other file')}.")
    findings, new, gone, _ = saved.numbered
    run, held = f"run {one_line(saved.run_id)}", pluralise(len(findings), "finding")
    if saved.action == "unchanged":
        say(f"Nothing changed: the {run} already has {held} from this import.")
    elif saved.action == "added":
        say(f"Added {held} as the {run}, in {', '.join(saved.files)}.")
    else:
        say(f"Replaced the {run}: {len(new):,} new, {len(gone):,} gone, {len(findings) - len(new):,} kept.")
        for title, changed in (("new", new), ("gone", gone)):
            rows = [(id, row["type"], row.get("page"), row.get("element")) for id, row in changed.items()]
            more = f" (the first {_LISTED}; --json lists all)" if rows[_LISTED:] else ""
            if rows:
                print_table(["id", "type", "page", "element"], rows[:_LISTED], title + more)


def _warn_of_study(request: ImportRequest, runs: list[Saved], notes: list[str]) -> None:
    try:
        with shown_job() as job:
            notices = notices_after_import(request.folder, runs, job, expect_controls=not request.matrix)
    except ReviewerError as error:
        notices = [f"The import is saved, but the study doesn't open: {error.problems[0]}"]
    for note in (*notes, *notices, *seal_notes(request.folder, runs)):
        warn(note)

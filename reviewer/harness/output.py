"""Reads what the detector left in its output folder: scanners' reports, our own tables, or traces."""

import tempfile
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.harness.addresses import Addresses
from reviewer.harness.halt import BrokenArm
from reviewer.harness.reports import check_blank_lists, read_scans
from reviewer.runs.draft import RunDraft
from reviewer.runs.files import RunFiles, read_rows
from reviewer.runs.tables import RecordedSession, RunTables
from reviewer.scanners.scan import Scan
from reviewer.scanners.scan_tables import ScanOptions, scan_tables
from reviewer.sessions.traces.detecting import detect_in
from reviewer.sessions.traces.reading import open_traces, trace_files
from reviewer.store.store import Row
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES, Table
from reviewer.study.settings import Settings
from reviewer.workspace import Workspace

_TABLES = ("sessions", "findings", "evidence", "events", "scanned")
# A walker writes this when nobody reached the goal, since it can't know whether that matters.
_STUCK = "stuck.txt"
_MOST_STUCK_BYTES = 8000


class OutputOptions(NamedTuple):
    """How to read an arm's output. Each means what the flag of its name means to `reviewer import`."""

    categories: tuple[str, ...] = ()
    page: str = ""
    roots: tuple[str, ...] = ()
    needs_review: bool = False
    accept_failed: bool = False
    screenshots: bool = False
    goal_page: str | None = None


def read_account(output: Path, settings: Settings) -> Row:
    """Read what the detector says of its own run, in a runs table of one row."""
    rows = read_rows(output, settings, _loosened("runs"), table_files(output)["runs"])
    if len(rows) > 1:
        raise ReviewerError(f"The runs table has {len(rows):,} rows, but an arm is one run.")
    return rows[0] if rows else {}


class OutputReader:
    """Reads one arm's output. Afterwards `facts` has columns for its run, and `notes` are for the user."""

    def __init__(
        self, output: Path, settings: Settings, addresses: Addresses, options: OutputOptions
    ) -> None:
        self._output = output
        self._settings = settings
        self._addresses = addresses
        self._options = options
        self._rows: dict[str, list[Row]] = {}
        self.facts: Row = {}
        self.notes: list[str] = []

    def read(self, is_control: bool, reports_in_control: int) -> RunTables:
        """Read the run's tables. Raises BrokenArm if they don't show that the detector did its work."""
        traces = trace_files(self._output)
        scans = read_scans(self._output, self._options.categories, traces, self._settings.encoding)
        reports = [scan for scan in scans if not scan.is_blank]
        has_findings_table = self._read_tables({scan.name for scan in scans})
        rows = self._rows
        # A scanner's own trace is no session, and events that the detector gave are not read twice.
        if traces and not reports and not rows["events"] and not (scans and self._options.page):
            self._read_traces()
        self._check_sessions(is_control)
        if not (reports or has_findings_table or rows["events"]):
            reports = self._blank_reports(scans, reports_in_control)
        if scans:
            self.facts["reports"] = len(scans)
        _number(rows["findings"])
        if any(rows.values()):
            _check_ids(rows)
        if reports:
            self._add_reports(reports)
        needs_detecting = not (reports or has_findings_table)
        return RunTables(
            sessions=[
                *(RecordedSession(row) for row in rows["sessions"]),
                RecordedSession(None, rows["events"]),
            ],
            findings=rows["findings"],
            evidence=rows["evidence"],
            scanned=rows["scanned"],
            detect=partial(detect_in, settings=self._settings) if needs_detecting else None,
        )

    def _read_tables(self, reports: set[str]) -> bool:
        """Read our own tables, and tell whether a findings table was among them."""
        files = table_files(self._output)
        for table in _TABLES:
            files[table] = [name for name in files[table] if name not in reports]
            rows = read_rows(self._output, self._settings, _loosened(table), files[table])
            self._rows[table] = [self._addresses.normalise_pages(row) for row in rows]
        self._find_screenshots()
        return any(_is_written(self._output / name) for name in files["findings"])

    def _find_screenshots(self) -> None:
        """Turn each picture's name into its path, which has the run writer copy it into the study."""
        lost = []
        for event in self._rows["events"]:
            if name := event["screenshot"]:
                path = (self._output / name.replace("\\", "/")).resolve()
                if path.is_relative_to(self._output) and path.is_file():
                    event["screenshot"] = path
                else:
                    lost.append(name)
        if lost:
            self.notes.append(
                f"{pluralise(len(lost), 'screenshot')}, such as {quoted(lost[0])}, can't be kept: "
                "there is no such file in $REVIEWER_OUTPUT."
            )

    def _read_traces(self) -> None:
        options, normalise = self._options, self._addresses.normalise_pages
        traces = open_traces([self._output], self._settings, options.screenshots, goal_page=options.goal_page)
        sessions = {row["session_id"]: row for row in self._rows["sessions"]}
        for session, events in traces.sessions:
            own_id = {}
            if session is not None:
                own_id = {"session_id": session["session_id"]}
                given = sessions.get(session["session_id"], {})
                merged = normalise(dict(session)) | {
                    key: cell for key, cell in given.items() if cell is not None
                }
                usable = session.get("usable", True) and given.get("usable", True)
                sessions[session["session_id"]] = merged | {"usable": usable}
            self._rows["events"] += [normalise({**event, **own_id}) for event in events]
        self._rows["sessions"] = list(sessions.values())
        self.notes += traces.notes

    def _check_sessions(self, is_control: bool) -> None:
        sessions = self._rows["sessions"]
        if sessions and not any(session["usable"] for session in sessions):
            raise BrokenArm(
                f"none of its {pluralise(len(sessions), 'session')} is usable", *self._stuck_lines()
            )
        if is_control and (self._output / _STUCK).is_file():
            raise BrokenArm("nobody completed the goal in the control", *self._stuck_lines())

    def _stuck_lines(self) -> list[str]:
        if not (self._output / _STUCK).is_file():
            return []
        with (self._output / _STUCK).open("rb") as file:
            lines = file.read(_MOST_STUCK_BYTES).decode(errors="replace").splitlines()
        return [f"| {one_line(line, 1000)}" for line in lines]

    def _blank_reports(self, blank: list[Scan], reports_in_control: int) -> list[Scan]:
        if not blank:
            there = ", ".join(sorted(path.name for path in self._output.iterdir())) or "nothing"
            raise BrokenArm(
                "the command wrote no report and no findings table, and no events or traces",
                f"Its folder, $REVIEWER_OUTPUT, held {one_line(there)}. "
                "A detector that finds nothing must still write its report, or the header of findings.csv.",
            )
        check_blank_lists(blank, self._options.page, reports_in_control)
        self.notes.append(
            f"The empty list in {blank[0].name} is taken as a clean scan of {self._options.page}."
        )
        return blank

    def _add_reports(self, reports: Sequence[Scan]) -> None:
        options, addresses = self._options, self._addresses
        scanned = scan_tables(
            reports,
            ScanOptions(
                page=options.page,
                roots=options.roots,
                needs_review=options.needs_review,
                accept_failed=options.accept_failed,
                rewrite=addresses.normalise_pages,
                page_start=addresses.page_start,
            ),
        )
        if scanned.failure:
            raise BrokenArm(f"the scan didn't finish: {addresses.text(scanned.failure)}")
        if scanned.findings and not any(row["page"] for row in scanned.findings):
            raise BrokenArm(
                f"the report gives no page for its {pluralise(len(scanned.findings), 'finding')}",
                "None of them could hit a defect. Name the page with --page.",
            )
        self._rows["findings"] += scanned.findings
        self._rows["scanned"] += scanned.scanned
        self.facts["detector_version"] = scanned.run.get("detector_version")
        self.notes += map(addresses.text, scanned.notes)


def _loosened(name: str) -> Table:
    """Make ids optional: the detector isn't told its run's id, and need not number its findings."""
    optional = ("run_id", "finding_id") if name == "findings" else ("run_id",)
    columns = tuple(c._replace(required=False) if c.name in optional else c for c in TABLES[name].columns)
    return TABLES[name]._replace(key=(), columns=columns)


def _is_written(table: Path) -> bool:
    """Tell a table from the blank file that a redirect leaves when its command dies."""
    # JSON Lines has no header, so there a blank file is an empty table.
    with table.open("rb") as file:
        return table.suffix in (".jsonl", ".ndjson") or bool(file.read(1000).strip())


def _number(findings: list[Row]) -> None:
    """Give an id to each finding without one."""
    taken = {row["finding_id"] for row in findings}
    free = (id for id in map(str, count(1)) if id not in taken)
    for row in findings:
        row["finding_id"] = row["finding_id"] or next(free)


def _check_ids(tables: dict[str, list[Row]]) -> None:
    """Open the rows as a study of their own, so that no duplicate or dangling id reaches the real one."""
    with tempfile.TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as name:
        trial = RunDraft(Path(name), RunFiles(Path(name), Settings(), "this run"))
        write_atomically(trial.folder / "defects.csv", "defect_id\n")
        trial.write_table("runs", [{}])
        for table, rows in tables.items():
            if rows or table == "findings":
                trial.write_table(table, [row | {"screenshot": None} for row in rows])
        Workspace(trial.folder)

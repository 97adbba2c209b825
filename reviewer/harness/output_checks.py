"""Judges what the detector left in its output folder: whether it shows that the detector did its work."""

from pathlib import Path

from reviewer.common.text import one_line, pluralise
from reviewer.harness.halt import BrokenArm
from reviewer.importing.output import Output
from reviewer.scanners.scan import TEST_FAILED

# A walker writes this when nobody reached the goal, since it can't know whether that matters.
_STUCK = "stuck.txt"
_MOST_STUCK_BYTES = 8000


def check_output(output: Output, folder: Path, is_control: bool, reports_in_control: int) -> None:
    """Raise BrokenArm unless what `read_output` made of the folder is a whole run."""
    sessions = [session for session, _ in output.tables.sessions if session]
    if sessions and not any(session["usable"] for session in sessions):
        raise BrokenArm(f"none of its {pluralise(len(sessions), 'session')} is usable", *_stuck_lines(folder))
    if is_control and (folder / _STUCK).is_file():
        raise BrokenArm("nobody completed the goal in the control", *_stuck_lines(folder))
    if output.is_blank and len(output.reports) < reports_in_control:
        names = one_line(", ".join(report.file for report in output.reports))
        raise BrokenArm(
            f"the command wrote no report, only an empty list in {names}",
            f"The control wrote {pluralise(reports_in_control, 'such file')}, so one is missing.",
        )
    if output.failure:
        raise BrokenArm(f"the detector didn't finish: {output.failure}")
    # A red test is noticed without a page.
    findings = [row for row in output.tables.findings if row["type"] != TEST_FAILED]
    if output.reports and findings and not any(row["page"] for row in findings):
        raise BrokenArm(
            f"the report gives no page for its {pluralise(len(findings), 'finding')}",
            "None of them could hit a defect. Name the page with --page.",
        )


def _stuck_lines(folder: Path) -> list[str]:
    if not (folder / _STUCK).is_file():
        return []
    with (folder / _STUCK).open("rb") as file:
        lines = file.read(_MOST_STUCK_BYTES).decode(errors="replace").splitlines()
    return [f"| {one_line(line, 1000)}" for line in lines]

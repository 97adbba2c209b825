"""One attempt at one arm: the detector's command, its output and the user's check."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.processes import CantStart, Tick, supervised
from reviewer.common.text import quoted
from reviewer.harness.addresses import Addresses
from reviewer.harness.briefing import Briefing
from reviewer.harness.halt import BrokenArm
from reviewer.harness.output_checks import check_output
from reviewer.harness.plan import Arm
from reviewer.harness.planter import Site
from reviewer.harness.scratch import keep_redacted
from reviewer.importing.output import NoOutput, Output, OutputOptions, exit_status_output, read_output
from reviewer.importing.own_tables import read_account
from reviewer.redaction import Redactor, environment_secrets
from reviewer.store.store import Row
from reviewer.study.schema import TABLES

CHECK_FAILED = "the check"
# The columns of a run that the harness fills in. The detector's own runs table may give any other.
_OWN_COLUMNS = {column.name for column in TABLES["runs"].columns} - {"cost", "detector_version", "seed"}


class Detector(NamedTuple):
    """How to run it and read it. All of this comes from the command line, and none from the study."""

    command: tuple[str, ...]
    timeout: float
    check: str | None = None
    allowed_exits: tuple[int, ...] = ()
    output: OutputOptions = OutputOptions()
    # Whether its exit status is its one test, where it leaves no other result.
    counts_exit_status: bool = False


class Attempt:
    """`facts` gathers the run's columns as they become known, so that a broken arm still has its cost."""

    def __init__(self, arm: Arm, briefing: Briefing, scratch: Path) -> None:
        self._arm = arm
        self._briefing = briefing
        self.output_folder = scratch / "output"
        self._log = scratch / "log.txt"
        self._env = briefing.environment(arm, scratch / "study") | {
            "REVIEWER_OUTPUT": str(self.output_folder)
        }
        self._redactor = Redactor(environment_secrets(self._env), briefing.kept)
        self.last_lines: list[str] = []
        self.facts: Row = {"started_at": datetime.now(UTC), "cost": None, "detector_version": None}

    def run(self, detector: Detector, site: Site, reports_in_control: int, tick: Tick) -> Output:
        """Run the detector and read what it wrote. Raises BrokenArm."""
        self.output_folder.mkdir()
        status = self._start(detector.command, site, detector.timeout, tick)
        output = self._judge(detector, site, status)
        check_output(output, self.output_folder, not self._arm.defects, reports_in_control)
        if detector.check:
            status = self._start(detector.check, site, detector.timeout, tick)
            if status != 0:
                raise BrokenArm(f"{CHECK_FAILED} {_ending(status, detector)}", *self.last_lines)
        return output

    def keep_output(self, folder: Path) -> None:
        keep_redacted(self._log, self.output_folder, folder, self._redactor)

    def _start(self, command: Sequence[str] | str, site: Site, timeout: float, tick: Tick) -> int | None:
        env = {**self._env, "PWD": str(site.folder), **site.variables}
        try:
            with supervised(command, env, site.folder, self._log) as process:
                status = process.wait(timeout, tick)
                self.last_lines = self._redactor.text("\n".join(process.last_lines())).splitlines()
        except CantStart as error:
            if site.folder == Path.cwd():
                raise
            raise ReviewerError(
                f"{error} It runs in a work tree of the target's commit, so name a file that isn't "
                "committed there by its absolute path."
            ) from error
        return status

    def _judge(self, detector: Detector, site: Site, status: int | None) -> Output:
        """Set the exit status beside the output. A test runner exits with an error when a test fails."""
        ended_well = status in (0, *detector.allowed_exits)
        has_status = status is not None and status >= 0
        try:
            output = self._read(detector, site)
        except ReviewerError as error:
            is_missing = isinstance(error, NoOutput)
            if detector.counts_exit_status and has_status and (is_missing or not ended_well):
                return self._of_status(0 if ended_well else status)
            if not ended_well:
                raise self._failure(detector, site, status) from error
            if is_missing or isinstance(error, BrokenArm):
                raise BrokenArm(*error.problems) from error
            raise BrokenArm("its output can't be read", *error.problems) from error
        if ended_well or (has_status and output.is_red):
            return output
        if detector.counts_exit_status and has_status:
            # A scanner may exit with an error because of what it found, but not if it found nothing.
            has_found = output.reports and not output.tests and output.tables.findings and not output.failure
            return output if has_found else self._of_status(status)
        raise self._failure(detector, site, status)

    def _of_status(self, status: int | None) -> Output:
        return exit_status_output(status or 0, self.last_lines)

    def _read(self, detector: Detector, site: Site) -> Output:
        settings = self._briefing.settings
        addresses = Addresses(site.roots, self._briefing.defect_pages)
        options = detector.output._replace(
            rewrite=lambda row: self._redactor.row(addresses.normalise_pages(row)),
            kept=self._briefing.kept,
            page_start=addresses.page_start,
            trace_folders=(site.folder, self.output_folder.parent),
        )
        self.output_folder.mkdir(exist_ok=True)
        account = read_account(self.output_folder, settings)
        self.facts |= {name: value for name, value in account.items() if name not in _OWN_COLUMNS}
        if account.get("status") == "failed":
            raise BrokenArm("the command's runs table says that it failed", *self.last_lines)
        output = read_output(self.output_folder, settings, options)
        self.facts["reports"] = output.run.get("reports")
        self.facts["detector_version"] = self.facts["detector_version"] or output.run.get("detector_version")
        return output

    def _failure(self, detector: Detector, site: Site, status: int | None) -> BrokenArm:
        hints = [
            f"{quoted(word)} is not in the work tree, where the command runs: give its full path."
            for word in detector.command
            if os.path.lexists(word) and not os.path.lexists(site.folder / word)
        ]
        if status is None:
            hints = ["--timeout sets the limit."]
        elif status > 0 and any(self.output_folder.iterdir()):
            hints.append(f"If that status only means that it found something, add --allow-exit {status}.")
        return BrokenArm(f"the command {_ending(status, detector)}", *self.last_lines, *hints)


def _ending(status: int | None, detector: Detector) -> str:
    if status is None:
        return f"ran past the time limit of {detector.timeout:g} s"
    if status < 0:
        return f"was ended by signal {-status}"
    return f"exited with status {status}"

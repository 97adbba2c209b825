"""One attempt at one arm: the detector's command, its output and the user's check."""

import hashlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.processes import CantStart, Tick, supervised
from reviewer.common.text import quoted
from reviewer.harness.addresses import Addresses
from reviewer.harness.briefing import arm_environment
from reviewer.harness.halt import BrokenArm
from reviewer.harness.output_checks import check_output
from reviewer.harness.plan import Arm
from reviewer.harness.planting.planter import Site
from reviewer.importing.output import NoOutput, Output, OutputOptions, read_output
from reviewer.importing.own_tables import read_account
from reviewer.store.store import Row
from reviewer.study.schema import TABLES
from reviewer.workspace import Workspace

CHECK_FAILED = "the check"
LOG = "log.txt"
# The columns of a run that the harness fills in. The detector's own runs table may give any other.
_OWN_COLUMNS = {column.name for column in TABLES["runs"].columns} - {"cost", "detector_version", "seed"}


class Detector(NamedTuple):
    """How to run it and read it. All of this comes from the command line, and none from the study."""

    command: tuple[str, ...]
    timeout: float
    check: str | None = None
    allowed_exits: tuple[int, ...] = ()
    output: OutputOptions = OutputOptions()


@contextmanager
def scratch_folder(study: Path) -> Iterator[Path]:
    """Make a folder whose name says nothing of the arm.

    Hold the harness's lock, because this also clears what a killed run left.
    """
    prefix = f"reviewer-arm-{hashlib.sha256(os.fsencode(study)).hexdigest()[:12]}-"
    for leftover in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        remove_folder(leftover)
    folder = Path(tempfile.mkdtemp(prefix=prefix)).resolve()
    try:
        yield folder
    finally:
        remove_folder(folder)


def remove_folder(folder: Path) -> None:
    """Remove a folder as far as that is possible, read-only files included."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists() and not folder.is_symlink():
        # Some tools leave read-only folders, and on Windows git's own files are read-only.
        for parent, folders, files in os.walk(folder):
            for path in (Path(parent, name) for name in (*folders, *files)):
                with suppress(OSError):
                    if not path.is_symlink():
                        path.chmod(stat.S_IRWXU)
        shutil.rmtree(folder, ignore_errors=True)


class Attempt:
    """`facts` gathers the run's columns as they become known, so that a broken arm still has its cost."""

    def __init__(self, arm: Arm, detector: Detector, workspace: Workspace, scratch: Path) -> None:
        self._arm = arm
        self._detector = detector
        self._settings = workspace.settings
        self._pages = [
            page for (page,) in workspace.store.cursor.table("raw_defects").select("page").fetchall() if page
        ]
        self._output = scratch / "output"
        self._log = scratch / LOG
        self._env = arm_environment(arm, workspace.folder, workspace.settings, scratch / "study")
        self._env["REVIEWER_OUTPUT"] = str(self._output)
        self._last_lines: list[str] = []
        self.facts: Row = {"started_at": datetime.now(UTC), "cost": None, "detector_version": None}

    def run(self, site: Site, reports_in_control: int, tick: Tick) -> Output:
        """Run the detector and read what it wrote. Raises BrokenArm."""
        detector = self._detector
        self._site = site
        self._output.mkdir()
        status = self._start(detector.command, tick)
        try:
            output = self._read()
        except BrokenArm:
            self._check_status(status, is_red=False)
            raise
        self._check_status(status, output.is_red)
        check_output(output, self._output, not self._arm.defects, reports_in_control)
        if detector.check:
            status = self._start(detector.check, tick)
            if status != 0:
                raise BrokenArm(f"{CHECK_FAILED} {self._ending(status)}", *self._last_lines)
        return output

    def keep_output(self, folder: Path) -> None:
        """Move the log and the output there, in place of an earlier attempt's."""
        remove_folder(folder)
        with suppress(OSError):
            folder.mkdir(parents=True)
            for path in (self._log, self._output):
                shutil.move(path, folder / path.name)

    def _read(self) -> Output:
        addresses = Addresses(self._site.roots, self._pages)
        options = self._detector.output._replace(
            rewrite=addresses.normalise_pages,
            page_start=addresses.page_start,
            trace_folders=(self._site.folder,),
        )
        try:
            self._output.mkdir(exist_ok=True)
            account = read_account(self._output, self._settings)
            self.facts |= {name: value for name, value in account.items() if name not in _OWN_COLUMNS}
            if account.get("status") == "failed":
                raise BrokenArm("the command's runs table says that it failed", *self._last_lines)
            output = read_output(self._output, self._settings, options)
        except (BrokenArm, NoOutput) as error:
            raise BrokenArm(*error.problems) from error
        except ReviewerError as error:
            raise BrokenArm("its output can't be read", *error.problems) from error
        self.facts["reports"] = output.run.get("reports")
        self.facts["detector_version"] = self.facts["detector_version"] or output.run.get("detector_version")
        return output

    def _check_status(self, status: int | None, is_red: bool) -> None:
        """A test runner exits with an error when a test fails, and that is a result."""
        if status in (0, *self._detector.allowed_exits) or (is_red and status and status > 0):
            return
        raise BrokenArm(f"the command {self._ending(status)}", *self._last_lines, *self._hints(status))

    def _ending(self, status: int | None) -> str:
        if status is None:
            return f"ran past the time limit of {self._detector.timeout:g} s"
        if status < 0:
            return f"was ended by signal {-status}"
        return f"exited with status {status}"

    def _start(self, command: Sequence[str] | str, tick: Tick) -> int | None:
        env = {**self._env, "PWD": str(self._site.folder), **self._site.variables}
        try:
            with supervised(command, env, self._site.folder, self._log) as process:
                status = process.wait(self._detector.timeout, tick)
                self._last_lines = process.last_lines()
        except CantStart as error:
            raise ReviewerError(
                f"{error} It runs in a work tree of the target's commit, so name a file that isn't "
                "committed there by its absolute path."
            ) from error
        return status

    def _hints(self, status: int | None) -> list[str]:
        if status is None:
            return ["--timeout sets the limit."]
        hints = [
            f"{quoted(word)} is not in the work tree, where the command runs: give its full path."
            for word in self._detector.command
            if os.path.lexists(word) and not os.path.lexists(self._site.folder / word)
        ]
        if status > 0 and any(self._output.iterdir()):
            hints.append(f"If that status only means that it found something, add --allow-exit {status}.")
        return hints

"""Runs one `reviewer` command at a time for the app, while the person goes on ruling."""

import os
import sys
from collections.abc import Sequence

from rich.text import Text

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.tui.host import Host
from reviewer.tui.state.open_study import Review
from reviewer.tui.widgets.bar import Bar, clickable
from reviewer.tui.worker import Latest


class TaskLine(Bar):
    """The line that shows the progress of the command. `output` has the end of what it printed."""

    def __init__(self, host: Host[Review]) -> None:
        super().__init__("task")
        self._host, self._runner = host, Latest(self)
        self.display = False
        self.command = ""
        self.output: list[str] = []

    def refuse_if_busy(self) -> None:
        """Raise unless another command may start."""
        if self.display:
            raise ReviewerError(f"`reviewer {self.command}` is still running. X stops it.")

    def start(self, arguments: Sequence[str]) -> None:
        """Run the command in a process of its own, which ends when the app does."""
        self.refuse_if_busy()
        self.command, self.display = arguments[0], True
        self._show(["Starting…"])
        self._runner.run(lambda job: self._run(arguments, job), lambda ending: self._ended(*ending))

    def stop(self) -> None:
        """End the command, and all that it started."""
        if not self.display:
            raise ReviewerError("Nothing is running.")
        self._runner.cancel()
        self.display = False
        self._host.say(f"Stopped {self.command}. The runs that had ended are kept.")

    def _run(self, arguments: Sequence[str], job: Job) -> tuple[int | None, list[str]]:
        from reviewer.common.processes import supervised

        def output() -> list[str]:
            return [line.removeprefix("| ") for line in process.last_lines() if line.strip("| ")]

        def tick(seconds: float) -> None:
            job.step("", 0)
            self.call_later(self._show, output())

        # -P keeps a file in the current folder from standing in for the program.
        command = [sys.executable, "-P", "-m", "reviewer", *arguments]
        with supervised(command, {**os.environ, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}) as process:
            return process.wait(float("inf"), tick), output()

    def _show(self, output: list[str]) -> None:
        if self.display and output:
            self.output = output
            stop = clickable(Text.assemble(("X", "bold cyan"), " stop"), "X")
            self.set_text(Text.assemble((f"↻ {self.command}  ", "bold cyan"), output[-1]), stop)

    def _ended(self, status: int | None, output: list[str]) -> None:
        self.output, self.display = output, False
        if status == 0:
            self._host.say(f"✓ {self.command} is done. {' '.join(self.output[-1:])}", "green")
        else:
            self._host.show_error(ReviewerError(f"{self.command} failed.", *self.output[-4:]))
        self._host.look_again()

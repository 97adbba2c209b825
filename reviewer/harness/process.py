"""Runs a command so that nothing it started outlives it, its time limit or a ctrl+c."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted

_GRACE_SECONDS = 3


def run_process(
    command: Sequence[str] | str,
    folder: Path,
    env: Mapping[str, str],
    log: Path,
    limit: float,
    tick: Callable[[float], None],
) -> int | None:
    """Run a command, and give its exit status, or None once `limit` seconds are up. A shell runs text."""
    if sys.platform == "win32" and not isinstance(command, str):
        # Windows finds npx.cmd for `npx` only in a shell.
        command = [shutil.which(command[0]) or command[0], *command[1:]]
    with log.open("ab") as output:
        try:
            process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                cwd=folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise ReviewerError(
                f"Can't start {quoted(command[0])}: {error.strerror}. It runs in a work tree of the "
                "target's commit, so name a file that isn't committed there by its absolute path."
            ) from error
    started = time.monotonic()
    try:
        while (elapsed := time.monotonic() - started) < limit:
            tick(elapsed)
            with suppress(subprocess.TimeoutExpired):
                return process.wait(min(1, limit - elapsed))
        return None
    finally:
        _end_group(process)


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        # Asked first, a browser's driver closes the browser, which may be in a group of its own.
        try:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGTERM)
                deadline = time.monotonic() + _GRACE_SECONDS
                while time.monotonic() < deadline:
                    process.poll()
                    os.killpg(process.pid, 0)
                    time.sleep(0.02)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    process.wait()

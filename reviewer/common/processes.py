"""Runs the user's commands, so that nothing which they start outlives them, or outlives us."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted

START_SECONDS = 120
_LIFELINE = Path(__file__).with_name("lifeline.py")
_TAIL_BYTES = 4000
_TAIL_LINES = 12

# Hears the seconds that have passed, several times a second. It may raise, to stop the waiting.
Tick = Callable[[float], None]


class CantStart(ReviewerError):
    """The command's program is missing, or can't be run."""


class Process:
    """A command that `supervised` has started."""

    def __init__(self, program: str, answers: IO[bytes], log: IO[bytes]) -> None:
        self._program = program
        self._log = log
        self._answer: int | str = "the process that watches it was ended"
        self._listener = threading.Thread(target=self._listen, args=[answers], daemon=True)
        self._listener.start()

    def _listen(self, answers: IO[bytes]) -> None:
        if line := answers.readline():
            self._answer = json.loads(line)

    def wait(self, limit: float, tick: Tick | None = None) -> int | None:
        """Give the exit status, or None once `limit` seconds are up. A signal's number is negative."""
        started = time.monotonic()
        while self._listener.is_alive():
            elapsed = time.monotonic() - started
            if elapsed >= limit:
                return None
            if tick:
                tick(elapsed)
            self._listener.join(min(0.25, limit - elapsed))
        if isinstance(self._answer, str):
            raise CantStart(f"Can't start {quoted(self._program)}: {self._answer}.")
        return self._answer

    def last_lines(self) -> list[str]:
        """Quote the end of what it printed, in whole lines."""
        start = max(0, os.fstat(self._log.fileno()).st_size - _TAIL_BYTES)
        self._log.seek(start)
        lines = self._log.read().decode(errors="replace").splitlines()[bool(start) :]
        return [f"| {one_line(line, _TAIL_BYTES)}" for line in lines[-_TAIL_LINES:]]


@contextmanager
def supervised(
    command: Sequence[str] | str,
    env: Mapping[str, str],
    folder: Path | None = None,
    log: Path | None = None,
    spare_daemons: bool = False,
) -> Iterator[Process]:
    """Start a command, and afterwards end it with all that it started. A shell runs text.

    What it prints is added to `log`. With `spare_daemons`, what has detached itself on purpose lives on.
    """
    if sys.platform == "win32" and not isinstance(command, str):
        # Windows finds npx.cmd for `npx` only in a shell.
        command = [shutil.which(command[0]) or command[0], *command[1:]]
    order = {
        "command": command,
        "env": dict(env),
        "folder": folder and str(folder),
        "spare_daemons": spare_daemons,
    }
    with log.open("ab+") if log else tempfile.TemporaryFile("ab+") as output:
        lifeline = subprocess.Popen(
            [sys.executable, "-P", _LIFELINE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=output,
            start_new_session=True,
        )
        assert lifeline.stdin and lifeline.stdout
        try:
            lifeline.stdin.write(f"{json.dumps(order)}\n".encode())
            lifeline.stdin.flush()
            yield Process(command if isinstance(command, str) else command[0], lifeline.stdout, output)
        finally:
            lifeline.stdin.close()
            lifeline.wait()
            lifeline.stdout.close()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_listening(host: str, port: int) -> bool:
    # A browser takes any name under .localhost for this machine, but the system may not.
    name = "localhost" if host.endswith(".localhost") else host
    try:
        socket.create_connection((name, port), timeout=10).close()
    except OSError:
        return False
    return True


@contextmanager
def serving(
    command: str,
    host: str,
    port: int,
    folder: Path | None = None,
    env: Mapping[str, str] = os.environ,
    tick: Tick | None = None,
) -> Iterator[None]:
    """Run a `--serve` command with `$PORT` set, wait until it listens, and end it afterwards."""
    with supervised(command, {**env, "PORT": str(port)}, folder) as server:
        started = time.monotonic()
        while not is_listening(host, port):
            # A command that ends well may have left its server running in the background.
            if status := server.wait(0):
                problem = f"The --serve command ended with status {status} before it listened."
                raise ReviewerError(problem, *server.last_lines())
            if (elapsed := time.monotonic() - started) > START_SECONDS:
                raise ReviewerError(
                    f"The --serve command didn't listen on $PORT, {port}, within {START_SECONDS} s. "
                    "Put the command in single quotes, so that your own shell leaves $PORT alone.",
                    *server.last_lines(),
                )
            if tick:
                tick(elapsed)
            time.sleep(0.02)
        yield


@contextmanager
def after_reset(command: str | None, port: int, tick: Tick | None = None) -> Iterator[None]:
    """Run a `--reset` command, if there is one, to its end. What it leaves running is ended afterwards."""
    if not command:
        yield
        return
    # A reset may well restart the user's own database, which must stay up.
    with supervised(command, {**os.environ, "PORT": str(port)}, spare_daemons=True) as reset:
        status = reset.wait(START_SECONDS, tick)
        if status is None:
            problem = f"The --reset command didn't end within {START_SECONDS} s."
            raise ReviewerError(problem, *reset.last_lines())
        if status != 0:
            problem = f"The --reset command ended with status {status}, so nothing was saved."
            raise ReviewerError(problem, *reset.last_lines())
        yield

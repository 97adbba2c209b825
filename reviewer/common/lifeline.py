"""Runs a command, and ends all that it started once this program's input closes.

That happens however reviewer dies, even by SIGKILL. `processes.py` runs this file as a script, so it
imports nothing of ours. The input's first line says what to run, and the output's first line how it ended.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

_GRACE_SECONDS = 3
_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    order = json.loads(sys.stdin.readline())
    if sys.platform == "linux" and not order["spare_daemons"]:
        # A descendant whose parent ends becomes our child, so that even a daemon can be found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        process = subprocess.Popen(
            order["command"],
            shell=isinstance(order["command"], str),
            cwd=order["folder"],
            env=order["env"],
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            start_new_session=True,
        )
    except OSError as error:
        _answer(error.strerror)
        return
    threading.Thread(target=lambda: _answer(process.wait()), daemon=True).start()
    sys.stdin.read()
    _end_all(process.pid)


def _answer(status_or_error: int | str | None) -> None:
    with suppress(OSError):
        os.write(1, f"{json.dumps(status_or_error)}\n".encode())


def _end_all(group: int) -> None:
    """Ask first, so that a browser's driver can close its browser and a server can save its state."""
    family = _living(psutil.Process().children(recursive=True))
    _signal(group, family, signal.SIGTERM)
    deadline = time.monotonic() + _GRACE_SECONDS
    while (family := _living(family)) and time.monotonic() < deadline:
        time.sleep(0.01)
    family += psutil.Process().children(recursive=True)
    _signal(group, family, getattr(signal, "SIGKILL", signal.SIGTERM))
    psutil.wait_procs(family, _GRACE_SECONDS)


def _living(processes: list[psutil.Process]) -> list[psutil.Process]:
    living = []
    for process in processes:
        with suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


def _signal(group: int, family: list[psutil.Process], number: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(group, number)
    for process in family:
        with suppress(psutil.Error, OSError):
            # A second signal would make some programs skip their cleaning up.
            if sys.platform == "win32" or os.getpgid(process.pid) != group:
                process.send_signal(number)


if __name__ == "__main__":
    main()

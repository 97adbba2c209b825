"""Runs a shell command, and ends all that it started once this program's input closes.

That happens however the walker dies, even by SIGKILL. It is run as a script, and imports nothing of ours.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

_GRACE_SECONDS = 2


def _end_when_input_closes(process: "subprocess.Popen[bytes]") -> None:
    while os.read(0, 1):
        pass
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        return
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_SECONDS)
        os.killpg(process.pid, signal.SIGKILL)


def main(command: str) -> None:
    """Print the command's exit status once it has one. Its own output goes to standard error."""
    process = subprocess.Popen(
        command, shell=True, stdin=subprocess.DEVNULL, stdout=sys.stderr, start_new_session=True
    )
    watcher = threading.Thread(target=_end_when_input_closes, args=[process])
    watcher.start()
    with suppress(OSError):
        os.write(1, f"{process.wait()}\n".encode())
    watcher.join()


if __name__ == "__main__":
    main(sys.argv[1])

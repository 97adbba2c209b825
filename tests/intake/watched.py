"""Runs `reviewer ARGUMENTS...`, and steps in before each of its writes to the study.

watched.py STUDY copy FOLDER ARGUMENTS...   copies the study to FOLDER/N, as a kill there would leave it
watched.py STUDY kill N ARGUMENTS...        kills the process before its Nth move of a file
watched.py STUDY cap BYTES ARGUMENTS...     lets no file grow past BYTES, as on a full disk
"""

import os
import resource
import shutil
import signal
import sys
from itertools import count

from reviewer.cli.main import cli

study, mode, value, *arguments = sys.argv[1:]
points = count(1)
is_copying = False


def step_in(event, details):
    global is_copying
    is_a_write = event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate") or (
        event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    )
    if is_copying or not is_a_write:
        return
    path = str(details[1] if event == "os.rename" else details[0])
    # A tree is deleted by names within a folder, so a relative path may be in the study too.
    if (os.path.isabs(path) and not path.startswith(study)) or ".reviewer" in path:  # noqa: PTH117
        return
    if mode == "copy":
        is_copying = True
        shutil.copytree(study, f"{value}/{next(points)}", ignore=shutil.ignore_patterns(".reviewer"))
        is_copying = False
    elif event == "os.rename" and next(points) == int(value):
        os.kill(os.getpid(), signal.SIGKILL)


if mode == "cap":
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(value), int(value)))
else:
    sys.addaudithook(step_in)
cli(arguments)

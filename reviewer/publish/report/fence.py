"""Fills a study's own template in a process that is ended if it takes too much time or memory.

The sandbox keeps a template away from files. But one line of it can loop for days or fill the memory, in
Jinja, in a query or in the Markdown that it writes, and only another process can stop all of those.
"""

import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import psutil

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.limits import MEGABYTE
from reviewer.common.processes import Process, supervised
from reviewer.publish.report.figures import FIGURES
from reviewer.publish.report.rendering import Rendered, render
from reviewer.publish.report.sources import Sources
from reviewer.workspace import Workspace

# What a template may take in a small study, how much more for each megabyte of the study, and at most.
SECONDS = (6, 0.5, 120)
MEGABYTES = (400, 6, 2000)
# Waiting takes no processor time. A busy machine stretches the time by less than this.
_LONGEST_WAIT = 5
_ORDER, _STARTED, _ANSWER = "order.json", "started", "answer.json"


def render_fenced(template: str, name: str, folder: Path, job: Job, html: bool) -> Rendered:
    """Do what `render` does, for a template that a stranger may have written."""
    with tempfile.TemporaryDirectory() as scratch:
        post = Path(scratch)
        (post / _ORDER).write_text(json.dumps([template, name, str(folder), html]), "ascii")
        # -P keeps the current folder, which may be the study, from supplying modules.
        command = [sys.executable, "-P", "-m", __name__, scratch]
        with supervised(command, {**os.environ, "TMPDIR": scratch}) as process:
            while not (post / _STARTED).exists() and process.wait(0.02) is None:
                job.step("Working out the figures", 0)
            if excess := _watch(process, post / _STARTED, _study_megabytes(folder), job):
                raise ReviewerError(f"{name} was stopped, since it took more than {excess}. Simplify it.")
            if process.wait(60) != 0:
                raise ReviewerError(f"{name} could not be filled.", *process.last_lines())
        answer = json.loads((post / _ANSWER).read_text("ascii"))
    if "problems" in answer:
        raise ReviewerError(*answer["problems"])
    return Rendered(**answer)


def _watch(process: Process, started: Path, size: float, job: Job) -> str | None:
    """Wait for the process to end. If it passes a limit, end it and name the limit."""
    seconds, megabytes = (min(least + each * size, most) for least, each, most in (SECONDS, MEGABYTES))
    deadline = time.monotonic() + _LONGEST_WAIT * seconds
    try:
        pid, cpu_before, memory_before = json.loads(started.read_text("ascii"))
        child = psutil.Process(pid)
        while process.wait(0.01) is None:
            job.step("Filling the template", 0.5)
            cpu, memory = _usage(child)
            if memory - memory_before > megabytes * MEGABYTE:
                child.kill()
                return f"{megabytes:,.0f} MB of memory"
            if cpu - cpu_before > seconds or time.monotonic() > deadline:
                child.kill()
                return f"{seconds:.0f} seconds"
    except (FileNotFoundError, psutil.NoSuchProcess):
        pass  # It has ended, and its status says how.
    return None


def _usage(process: psutil.Process) -> tuple[float, int]:
    times = process.cpu_times()
    return times.user + times.system, process.memory_info().rss


def _study_megabytes(folder: Path) -> float:
    size = 0
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "report"]
        size += sum(Path(parent, name).lstat().st_size for name in files)
    return size / MEGABYTE


def _fill(post: Path) -> dict[str, object]:
    template, name, folder, html = json.loads((post / _ORDER).read_text("ascii"))
    sources = Sources(Workspace(Path(folder)), Job())
    # Our own figures are worked out once each, so their cost is not the template's.
    for figure in sorted(FIGURES.keys() & re.findall(r"\w+", " ".join(re.findall(r"\{[{%][^}]*", template)))):
        sources.figures[figure] = FIGURES[figure](sources)
        str(sources.figures[figure])
    draft = post / "draft"
    draft.write_text(json.dumps([os.getpid(), *_usage(psutil.Process())]), "ascii")
    draft.rename(post / _STARTED)
    return render(template, name, sources, html)._asdict()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    try:
        result = _fill(folder)
    except ReviewerError as error:
        result = {"problems": error.problems}
    (folder / _ANSWER).write_text(json.dumps(result), "ascii")

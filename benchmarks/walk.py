"""The walker's speed, beside ordinary Playwright and browser-use taking the same steps in the same browser.

Each is timed from its second session on, so starting Python and the browser counts for none of them. CPU
time is that of a driver's whole process tree, without the site's server, and is read from Linux's /proc.
browser-use is installed into the working folder, unless BROWSER_USE_PYTHON names a Python that has it.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.walk_apps import GUIDE, GUIDE_GOAL, SERVER, todo_app
from benchmarks.walk_rivals import tree_cpu
from reviewer.common.processes import free_port
from reviewer.sessions.event import Event
from reviewer.sessions.walk.browser import find_browser

SESSIONS = 48
RIVAL_SESSIONS = {"playwright": 8, "browser-use": 3}
_ROOT = Path(__file__).parent.parent


class Pace(NamedTuple):
    steps: int
    seconds: float
    cpu_seconds: float

    @property
    def speed(self) -> float:
        return self.steps / self.seconds

    @property
    def cpu(self) -> float:
        return self.cpu_seconds / self.steps


def _step(event: Event) -> tuple[str, str]:
    """Give an event's action, with an id, a test id or a path that the other drivers can find too."""
    names = [event.element or "", *event.spellings]
    selectors = [name for name in names if name.startswith(("#", "[data-testid")) or " > " in name]
    return event.action, selectors[0] if selectors else ""


def walk_and_print(url: str, goals: str, sessions: str, at_once: str) -> None:
    """Print the walker's pace, and each session's steps."""
    from reviewer.sessions.walk.crowd import Outing, walk
    from reviewer.sessions.walk.people import ARCHETYPES, Population, make_personas
    from reviewer.sessions.walk.walk_file import read_walk_file

    _, goal = read_walk_file(Path(goals)).goal(None)
    count, warm_up = int(sessions), int(at_once)
    personas = make_personas(Population(), ARCHETYPES, warm_up + count)
    marks = []

    def mark(finished: int) -> None:
        if finished in (warm_up, warm_up + count):
            marks.append((time.perf_counter(), tree_cpu()))

    walked = walk(Outing(url, goal, personas, at_once=int(at_once)), mark).sessions[warm_up:]
    assert all(session.outcome == "done" for session in walked)
    (start, cpu_before), (end, cpu_after) = marks
    paths = [[_step(event) for event in session.events] for session in walked]
    print(json.dumps({"pace": [sum(map(len, paths)), end - start, cpu_after - cpu_before], "paths": paths}))


def _output(python: str | Path, *arguments: object) -> str:
    command = [python, *map(str, arguments)]
    done = subprocess.run(command, cwd=_ROOT, check=True, stdout=subprocess.PIPE, text=True)
    return done.stdout.splitlines()[-1]


def _browser_use_python(workdir: Path) -> Path:
    python = Path(os.environ.get("BROWSER_USE_PYTHON") or workdir / "browser-use" / "bin" / "python")
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", workdir / "browser-use"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "browser-use<1"], check=True)
    return python


def _paces(workdir: Path, url: str, goal: str, scale: float) -> dict[str, Pace]:
    goals = workdir / "walk.toml"
    goals.write_text(goal, encoding="utf-8")
    paces = {}
    for name, sessions, at_once in (("walker", SESSIONS, 4), ("walker, one at a time", SESSIONS // 3, 1)):
        count = max(at_once, round(sessions * scale))
        report = json.loads(_output(sys.executable, "-m", "benchmarks.walk", url, goals, count, at_once))
        paces[name] = Pace(*report["pace"])
    # browser-use has no way to hover.
    paths = [path for path in report["paths"] if all(action != "hover" for action, _ in path)]
    for name, python in (("playwright", sys.executable), ("browser-use", _browser_use_python(workdir))):
        some = json.dumps(paths[: 1 + max(1, round(RIVAL_SESSIONS[name] * scale))])
        pace = _output(python, "-m", "benchmarks.walk_rivals", name, find_browser(None), url, some)
        paces[name] = Pace(*json.loads(pace))
    return paces


@contextmanager
def _serving(*arguments: str | Path) -> Iterator[str]:
    port = free_port()
    with subprocess.Popen([sys.executable, *arguments], env=os.environ | {"PORT": str(port)}) as server:
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def measure(workdir: Path, scale: float = 1.0) -> Iterator[tuple[str, str, float, str]]:
    """Yield rows of (what, beside, ratio, target). `scale` shrinks the number of sessions."""
    todo = todo_app(workdir, "react")
    apps: dict[str, tuple[str, list[str | Path]]] = {
        "the city guide": (GUIDE_GOAL, [GUIDE / "serve.py"]),
        "TodoMVC": (todo.goal, [SERVER, todo.kind, todo.folder, "{}"]),
    }
    for app, (goal, server) in apps.items():
        with _serving(*server) as url:
            paces = _paces(workdir, url, goal, scale)
        for name, pace in paces.items():
            figures = f"{pace.speed:.1f} steps a second, {pace.cpu * 1000:.0f} ms of CPU each"
            print(f"  {name}: {figures}", file=sys.stderr)
        walker, alone, playwright, browser_use = paces.values()
        scripted, ordinary = "browser-use with a scripted model", "Playwright's locators and `networkidle`"
        yield f"`walk` on {app}: steps a second", scripted, walker.speed / browser_use.speed, "≥ 20×"
        yield "the same, one session at a time", scripted, alone.speed / browser_use.speed, "above 1×"
        yield f"`walk` on {app}: CPU a step", ordinary, walker.cpu / playwright.cpu, "≤ 0.5×"


if __name__ == "__main__":
    walk_and_print(*sys.argv[1:])

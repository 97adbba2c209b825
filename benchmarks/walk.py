"""The walker's speed, beside a bare Playwright script that takes the same steps in the same browser.

The script is told each element, and reads nothing of the page. Both give each session a fresh context, run
four at once, and take turns, so that a change in the machine's load falls on both.
"""

import asyncio
import shlex
import subprocess
import sys
import time
from collections.abc import Coroutine, Iterator, Sequence
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, async_playwright

from reviewer.common.processes import free_port, serving
from reviewer.sessions.event import Event
from reviewer.sessions.walk.browser import launch
from reviewer.sessions.walk.crowd import Outing, walk_session
from reviewer.sessions.walk.goals import Fact, Goal, Step, Until
from reviewer.sessions.walk.hosts import allowed_origins
from reviewer.sessions.walk.people import ARCHETYPES, Population, make_personas
from reviewer.sessions.walk.session import Walked
from reviewer.sessions.walk.traffic import Network
from reviewer.sessions.walk.walk_file import read_walk_file

ROUNDS, SESSIONS, AT_ONCE = 4, 12, 4
_SAMPLE = Path(__file__).parents[1] / "sample_data" / "walked"
_TYPED = "Buy milk"
_TODO_GOAL = Goal(
    (
        Step("Add a todo", Until(text=_TYPED), (Fact("todo", _TYPED),)),
        Step("Mark Buy milk as done", Until(text="0 items left")),
        Step("Show the completed todos", Until(page="*completed")),
        Step("Show the active todos", Until(page="*active")),
    )
)


async def _replay(browser: Browser, url: str, events: Sequence[Event]) -> None:
    page = await browser.new_page(viewport={"width": 1280, "height": 800})
    for event in events:
        names = [event.element or "", *event.spellings]
        selector = next((name for name in names if name.startswith(("#", "[data-")) or " > " in name), "")
        if event.action == "view":
            await page.goto(url)
        elif event.action == "back":
            await page.go_back()
        elif event.action == "hover":
            await page.hover(selector)
        elif event.action == "type":
            await page.fill(selector, _TYPED)
        elif event.action == "press":
            await page.press(selector, "Enter")
        else:
            await page.click(selector)
    await page.wait_for_load_state()
    await page.close()


async def _seconds_for(sessions: Iterator[Coroutine[Any, Any, None]]) -> float:
    async def work() -> None:
        for session in sessions:
            await session

    start = time.perf_counter()
    await asyncio.gather(*(work() for _ in range(AT_ONCE)))
    return time.perf_counter() - start


async def _speeds(url: str, goal: Goal, count: int) -> tuple[float, float]:
    """Return the steps a second of the walker and of the script. A first round only warms up."""
    network = Network(url, allowed_origins(url, [], False), set(), set())
    outing = Outing(url, goal, make_personas(Population(), ARCHETYPES, count))
    rounds = []
    async with async_playwright() as playwright, await launch(playwright, None, network.allowed) as browser:
        for size in (AT_ONCE, *[count] * ROUNDS):
            walks = [Walked(persona) for persona in outing.personas[:size]]
            walking = await _seconds_for(walk_session(one, outing, browser, network, url) for one in walks)
            assert all(one.outcome == "done" for one in walks)
            replaying = await _seconds_for(_replay(browser, url, one.events) for one in walks)
            rounds.append((sum(len(one.events) for one in walks), walking, replaying))
    steps, walking, replaying = map(sum, zip(*rounds[1:], strict=True))
    return steps / walking, steps / replaying


def measure(workdir: Path, scale: float = 1.0) -> Iterator[tuple[str, str, float, str]]:
    """Yield rows of (what, beside, ratio, target). `scale` shrinks the number of sessions."""
    todo = workdir / "package" / "examples" / "react"
    if not todo.is_dir():
        unpack = "tar -xzf $(npm pack --silent todomvc@0.1.1) package/examples/react"
        subprocess.run(["sh", "-c", unpack], cwd=workdir, check=True)
    apps: dict[str, tuple[Goal, list[str | Path]]] = {
        "the city guide": (read_walk_file(_SAMPLE / "walk.toml").goal(None)[1], [_SAMPLE / "site/serve.py"]),
        "TodoMVC": (_TODO_GOAL, ["-m", "http.server", "-b", "127.0.0.1", "-d", todo]),
    }
    for app, (goal, server) in apps.items():
        port = free_port()
        with serving(shlex.join(map(str, [sys.executable, *server, port])), "127.0.0.1", port):
            count = max(AT_ONCE, round(SESSIONS * scale))
            walker, script = asyncio.run(_speeds(f"http://127.0.0.1:{port}", goal, count))
        print(f"  {app}: {walker:.1f} and {script:.1f} steps a second", file=sys.stderr)
        yield f"`walk` on {app}: steps a second", "a bare Playwright script", walker / script, "≥ 0.7×"

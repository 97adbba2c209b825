"""Takes the walker's steps with another driver, and prints [steps, seconds, CPU seconds] as JSON.

    python -m benchmarks.walk_rivals playwright|browser-use BROWSER URL PATHS_AS_JSON

A path is a session's steps, each an action and a selector. The first path only warms up.
It runs in browser-use's own environment too, so it imports nothing of ours.
"""

import asyncio
import json
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

_CONTROLS = "a[href], button, input, select, textarea"
_TYPED = "Buy milk"
Step = Sequence[str]


def _family() -> dict[int, int]:
    """Map this process and each of its descendants to its CPU ticks, with those of its ended children."""
    parents, ticks = {}, {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            parents[int(path.parent.name)] = int(fields[1])
            ticks[int(path.parent.name)] = sum(map(int, fields[11:15]))
    family = [os.getpid()]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return {member: ticks[member] for member in family}


def tree_cpu() -> float:
    """Return the CPU seconds of this process and all its descendants, living or ended."""
    return sum(_family().values()) / os.sysconf("SC_CLK_TCK")


async def timed(walk: Callable[[Sequence[Step]], Awaitable[None]], paths: Sequence[Sequence[Step]]) -> None:
    await walk(paths[0])
    start, cpu = time.perf_counter(), tree_cpu()
    for path in paths[1:]:
        await walk(path)
    print(json.dumps([sum(map(len, paths[1:])), time.perf_counter() - start, tree_cpu() - cpu]))


async def with_playwright(program: str, url: str, paths: Sequence[Sequence[Step]]) -> None:
    """After each step it reads the page's text and the labels of its visible controls, as a chooser must."""
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program)

        async def walk(path: Sequence[Step]) -> None:
            page = await browser.new_page(viewport={"width": 1280, "height": 800})
            for action, selector in path:
                if action == "view":
                    await page.goto(url)
                elif action == "back":
                    await page.go_back()
                elif action == "type":
                    await page.locator(selector).fill(_TYPED)
                elif action == "press":
                    await page.locator(selector).press("Enter")
                else:
                    await page.locator(selector).click()
                await page.wait_for_load_state("networkidle")
                await page.locator("body").inner_text()
                for control in await page.locator(_CONTROLS).all():
                    if await control.is_visible():
                        await control.inner_text()
            await page.close()

        await timed(walk, paths)
        await browser.close()


class ScriptedModel:
    """Answers at once with the next step of a path."""

    model = model_name = name = provider = "scripted"
    _verified_api_keys = True

    def __init__(self, session: Any, url: str, steps: Iterator[Step]) -> None:
        self._session = session
        self._url = url
        self._steps = steps

    async def _index(self, selector: str) -> int:
        """Find browser-use's number for a path from the body, an id or a test id."""
        elements = (await self._session.get_selector_map()).items()
        if " > " in selector:
            xpath = re.sub(r":nth-of-type\((\d+)\)", r"[\1]", selector).replace(" > ", "/")
            return int(next(at for at, node in elements if node.xpath.endswith(f"body/{xpath}")))
        name = re.findall(r"[\w-]+", selector)[-1]
        return int(next(at for at, node in elements if name in node.attributes.values()))

    async def _action(self, action: str, selector: str) -> dict[str, Any]:
        if action == "type":
            return {"input": {"index": await self._index(selector), "text": _TYPED}}
        if action == "click":
            return {"click": {"index": await self._index(selector)}}
        without_element: dict[str, dict[str, Any]] = {
            "view": {"navigate": {"url": self._url}},
            "back": {"go_back": {}},
            "press": {"send_keys": {"keys": "Enter"}},
            "done": {"done": {"text": "Done.", "success": True}},
        }
        return without_element[action]

    async def ainvoke(self, messages: object, output_format: Any = None, **options: object) -> Any:
        thoughts = dict.fromkeys(("evaluation_previous_goal", "memory", "next_goal"), "")
        answer = output_format.model_validate(thoughts | {"action": [await self._action(*next(self._steps))]})
        return import_module("browser_use.llm.views").ChatInvokeCompletion(completion=answer, usage=None)


async def with_browser_use(program: str, url: str, paths: Sequence[Sequence[Step]]) -> None:
    """It keeps one browser and one profile for all its sessions, which only saves it time."""
    os.environ.update(
        ANONYMIZED_TELEMETRY="false",
        BROWSER_USE_CLOUD_SYNC="false",
        BROWSER_USE_VERSION_CHECK="false",
        BROWSER_USE_LOGGING_LEVEL="result",
    )
    library = import_module("browser_use")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        profile = library.BrowserProfile(
            executable_path=program,
            headless=True,
            chromium_sandbox=False,
            enable_default_extensions=False,
            allowed_domains=[url],
            user_data_dir=folder,
            viewport={"width": 1280, "height": 800},
            keep_alive=True,
        )
        session = library.BrowserSession(browser_profile=profile)

        async def walk(path: Sequence[Step]) -> None:
            model = ScriptedModel(session, url, iter(path))
            agent = library.Agent(
                "Walk.", llm=model, browser_session=session, use_vision=False, use_judge=False
            )
            history = await agent.run(max_steps=len(path))
            assert len(history.model_actions()) == len(path) and not history.has_errors(), history.errors()

        try:
            # Its last step must be "done", which is quick and is counted as one of its steps.
            await timed(walk, [[*path, ("done", "")] for path in paths])
        finally:
            # It ends only the script that started the browser, where there is one.
            descendants = _family().keys() - {os.getpid()}
            await session.kill()
            for process in descendants:
                with suppress(ProcessLookupError):
                    os.kill(process, signal.SIGKILL)


if __name__ == "__main__":
    driver = {"playwright": with_playwright, "browser-use": with_browser_use}[sys.argv[1]]
    asyncio.run(driver(sys.argv[2], sys.argv[3], json.loads(sys.argv[4])))

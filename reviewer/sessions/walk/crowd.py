"""Sends a population through an app: starts the app and the browser, and walks every session."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, ExitStack, nullcontext
from itertools import count
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from playwright.async_api import Browser, async_playwright
from playwright.async_api import Error as BrowserError

from reviewer.common.errors import ReviewerError
from reviewer.common.processes import after_reset, free_port, is_listening, serving
from reviewer.common.text import one_line, quoted
from reviewer.redaction import Kept, Redactor, Secret
from reviewer.sessions.walk.browser import launch
from reviewer.sessions.walk.explorer import Explorer
from reviewer.sessions.walk.forms import secrets_of
from reviewer.sessions.walk.goals import Goal
from reviewer.sessions.walk.hosts import allowed_origins
from reviewer.sessions.walk.mind import Mind, ScentMind
from reviewer.sessions.walk.people import Persona
from reviewer.sessions.walk.session import Outcome, Walked, Walker
from reviewer.sessions.walk.tab import DocumentGone
from reviewer.sessions.walk.traffic import BrokenSession, Login, Network
from reviewer.sessions.walk.window import Window

if TYPE_CHECKING:
    from reviewer.sessions.walk.model import Model

# A page whose script never returns answers nothing at all, so a session must keep making steps.
STEP_SECONDS = 90


class Outing(NamedTuple):
    """Everything that one run of the walker needs. With `serve`, the URL's port is replaced by a free one."""

    url: str
    goal: Goal
    personas: Sequence[Persona]
    at_once: int = 4
    other_hosts: Sequence[str] = ()
    has_permission: bool = False
    serve: str | None = None
    reset: str | None = None
    browser: str | None = None
    model: "Model | None" = None
    kept: Kept = Kept()


class Crowd(NamedTuple):
    """The sessions of a run, in the order of their personas, and the hosts that the browser was refused."""

    sessions: list[Walked]
    refused_hosts: list[str]


def walk(outing: Outing, on_session: Callable[[int], None] = lambda finished: None) -> Crowd:
    """Walk every session. Nothing that this starts outlives it."""
    allowed = allowed_origins(outing.url, outing.other_hosts, outing.has_permission)
    if outing.serve:
        allowed = allowed._replace(own=allowed.own._replace(port=free_port()))
    host, port = allowed.own.host, allowed.own.port or 0
    url = urlsplit(outing.url)
    # A page whose own address holds a password may not fetch anything, so the browser is given it apart.
    login = Login(unquote(url.username), unquote(url.password or "")) if url.username else None
    url = url._replace(netloc=str(allowed.own) if outing.serve else url.netloc.rpartition("@")[2])
    start = urljoin(url.geturl(), outing.goal.start)
    if not allowed.admits(start):
        raise ReviewerError(f"The goal starts at {quoted(start)}, which is not the URL's own host and port.")
    network = Network(f"{url.scheme}://{url.netloc}", allowed, set(), set(), login)
    if not (outing.serve or outing.reset or is_listening(host, port)):
        raise ReviewerError(f"Nothing answers at {network.origin}. Start the app, or let --serve start it.")
    with serving(outing.serve, host, port) if outing.serve else nullcontext():
        sessions = asyncio.run(_walk_all(outing, network, start, on_session))
    return Crowd(sessions, sorted(network.refused))


async def _walk_all(
    outing: Outing, network: Network, start: str, on_session: Callable[[int], None]
) -> list[Walked]:
    sessions = [Walked(persona) for persona in outing.personas]
    waiting, finished = iter(sessions), count(1)

    async def work(browser: Browser) -> None:
        for walked in waiting:
            with ExitStack() as leftovers:
                reset = after_reset(outing.reset, network.allowed.own.port or 0)
                await asyncio.to_thread(leftovers.enter_context, reset)
                await walk_session(walked, outing, browser, network, start)
            on_session(next(finished))

    async with AsyncExitStack() as stack:
        if outing.model:
            stack.push_async_callback(outing.model.close)
        playwright = await stack.enter_async_context(async_playwright())
        browser = await stack.enter_async_context(await launch(playwright, outing.browser, network.allowed))
        # Sessions that share a server's state can't each have it reset unless they take turns.
        workers = [asyncio.create_task(work(browser)) for _ in range(1 if outing.reset else outing.at_once)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
    return sessions


async def walk_session(
    walked: Walked, outing: Outing, browser: Browser, network: Network, start: str
) -> None:
    """Walk one persona from the address `start`, in a window of its own, and fill in `walked`."""
    goal, persona = outing.goal, walked.persona
    secrets = secrets_of(goal.facts)
    if network.login:
        secrets.append(Secret(network.login.password, "password", private=True))
    if outing.model:
        secrets.append(Secret(outing.model.key, "OPENAI_API_KEY", private=True))
    redactor = Redactor(secrets, outing.kept)
    mind: Mind = Explorer(persona) if goal.explores else ScentMind(persona, goal.persistence)
    if outing.model:
        from reviewer.sessions.walk.model import ModelMind

        mind = ModelMind(outing.model, persona, goal.persistence, redactor)
    window = None
    try:
        window = await Window.open(browser, network, goal, persona.luck, with_text=outing.model is not None)
        walker = Walker(walked, goal, window, mind, redactor)
        walked.outcome = await _while_stepping(asyncio.create_task(walker.walk(start)), walked, outing)
    except BrokenSession as problem:
        walked.failure = one_line(redactor.text(str(problem)))
    except (BrowserError, DocumentGone) as error:
        problem_line = str(error).partition("\n")[0] or "its tab closed"
        walked.failure = f"the browser failed: {one_line(redactor.text(problem_line))}"
    finally:
        if window:
            await window.close()


async def _while_stepping(task: "asyncio.Task[Outcome]", walked: Walked, outing: Outing) -> Outcome:
    """Wait for a session for as long as it keeps recording events."""
    limit = STEP_SECONDS * (5 if outing.model else 1)
    try:
        while True:
            recorded = len(walked.events)
            done, _ = await asyncio.wait([task], timeout=limit)
            if done:
                return task.result()
            if len(walked.events) == recorded:
                raise BrokenSession(f"the page didn't respond for {limit} s")
    finally:
        task.cancel()

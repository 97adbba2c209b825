"""Draws a snapshot of a planted page, with the defect outlined. The app gets no request for it."""

import os
import re
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from importlib.resources import files
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urldefrag

from anyio.from_thread import BlockingPortal, start_blocking_portal
from selectolax.lexbor import LexborHTMLParser

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.harness.proxy.sightings import Sightings
from reviewer.redaction import Redactor
from reviewer.sessions.walk.hosts import Allowed, Endpoint

if TYPE_CHECKING:
    from playwright.async_api import Browser, Route

_LARGEST = (1280, 800)
_PATIENCE_MS = 60_000
_CSS_CONTENT = re.compile(r"""\bcontent:\s*(?:"[^"]*"|'[^']*')""")
_SHOWN_ATTRIBUTES = ("value", "placeholder", "alt")


class Pictures:
    """It starts its browser for the first picture. Without one, it says so once and draws none."""

    def __init__(self, stack: ExitStack, redactor: Redactor, note: Callable[[str], None]) -> None:
        self._stack = stack
        self._redactor = redactor
        self._note = note
        self._started: tuple[BlockingPortal, Browser] | None = None
        self._is_impossible = False

    def of(self, sightings: Sightings | None) -> bytes | None:
        """Give a PNG of the snapshot that these sightings have."""
        if sightings is None or sightings.snapshot is None or self._is_impossible:
            return None
        try:
            if self._started is None:
                loop = self._stack.enter_context(start_blocking_portal())
                self._started = loop, self._stack.enter_context(loop.wrap_async_context_manager(_browser()))
        except ReviewerError as error:
            self._is_impossible = True
            self._note(f"The defects get no pictures. {error}")
            return None
        loop, browser = self._started
        from playwright.async_api import Error

        try:
            return loop.call(_draw, browser, sightings, self._redacted(sightings.snapshot.html))
        except Error as error:
            self._note(f"A defect gets no picture: {one_line(error.message.splitlines()[0])}")
            return None

    def _redacted(self, html: str) -> str:
        page = LexborHTMLParser(html)
        for node in list(page.root.traverse(include_text=True)) if page.root else ():
            if node.is_text_node and node.parent:
                text = node.text_content or ""
                if node.parent.tag == "style":
                    redacted = _CSS_CONTENT.sub(lambda shown: self._redactor.label(shown[0]), text)
                else:
                    redacted = self._redactor.label(text)
                if redacted != text:
                    node.replace_with(redacted)
            elif node.is_element_node:
                for name, value in node.attributes.items():
                    # A style sheet can show any of the app's own attributes.
                    if value and (name in _SHOWN_ATTRIBUTES or name.startswith("data-")):
                        node.attrs[name] = self._redactor.label(value)
        return page.html or ""


@asynccontextmanager
async def _browser() -> AsyncIterator["Browser"]:
    if find_spec("playwright") is None:
        raise ReviewerError('They need the extra `walk`: `pip install ".[walk]"` in the clone.')
    from playwright.async_api import async_playwright

    from reviewer.sessions.walk.browser import launch

    async with async_playwright() as playwright:
        browser = await launch(
            playwright, os.environ.get("REVIEWER_BROWSER"), Allowed(Endpoint("nowhere.invalid", 1))
        )
        try:
            yield browser
        finally:
            await browser.close()


async def _draw(browser: "Browser", sightings: Sightings, html: str) -> bytes:
    snapshot = sightings.snapshot
    assert snapshot

    async def answer(route: "Route") -> None:
        if route.request.is_navigation_request() and route.request.frame.parent_frame is None:
            await route.fulfill(
                body=html,
                content_type="text/html; charset=utf-8",
                headers={"Content-Security-Policy": "script-src 'none'"},
            )
        elif asset := sightings.assets.get(route.request.url):
            await route.fulfill(body=asset.body, headers=dict(asset.headers))
        else:
            await route.abort()

    width, height = (
        max(200, min(pair)) for pair in zip((snapshot.width, snapshot.height), _LARGEST, strict=True)
    )
    async with await browser.new_context(viewport={"width": width, "height": height}) as context:
        context.set_default_timeout(_PATIENCE_MS)
        await context.route("**/*", answer)
        page = await context.new_page()
        await page.goto(urldefrag(snapshot.address).url)
        await page.evaluate((files(__package__) / "outline.js").read_text("utf-8"))
        return await page.screenshot(animations="disabled")

"""Finds and starts the browser."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from playwright.async_api import Browser, Playwright
from playwright.async_api import Error as BrowserError

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.sessions.walk.hosts import guard_arguments

_PROGRAMS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
)
_ARGUMENTS = (
    # These give scripts the browser's own accessible names, from a tree that it keeps up to date.
    "--enable-blink-features=ComputedAccessibilityInfo",
    "--force-renderer-accessibility=basic",
    # With every frame in its tab's process, one connection sees them all.
    "--disable-site-isolation-trials",
    "--disable-smooth-scrolling",
    # The rest only save time: fewer processes, and no new frame for each document.
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",
    # This replaces Playwright's own list, so it also names what a browser under test must not do.
    "--disable-features=RenderDocument,SpareRendererForSitePerProcess,PaintHolding,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,Translate,MediaRouter,OptimizationHints,IsolateSandboxedIframes,"
    "DeferRendererTasksAfterInput",
)


def find_browser(named: str | None) -> str | None:
    """Return the path of the browser that the user named, or else of the best one on the PATH."""
    if not named:
        return next(filter(None, map(shutil.which, _PROGRAMS)), None)
    path = shutil.which(os.path.expanduser(named))  # noqa: PTH111
    if path is None:
        raise ReviewerError(
            f"The browser {quoted(named)} is not a program. Check --browser or REVIEWER_BROWSER."
        )
    return path


async def launch(playwright: Playwright, named: str | None, hosts: Iterable[str]) -> Browser:
    """Start a headless browser that can reach only these hosts. It ends when this process does."""
    path = find_browser(named)
    if path is None and not Path(playwright.chromium.executable_path).exists():
        raise ReviewerError(
            "No browser was found. Install Chromium (on Debian, `apt install chromium-headless-shell`; "
            "anywhere, `playwright install chromium`), or name one with --browser or REVIEWER_BROWSER."
        )
    try:
        return await playwright.chromium.launch(
            executable_path=path, args=[*_ARGUMENTS, *guard_arguments(hosts)], handle_sigint=False
        )
    except BrowserError as error:
        problem = one_line(error.message.partition("\n")[0])
        raise ReviewerError(f"The browser {path or 'of Playwright'} didn't start: {problem}") from error

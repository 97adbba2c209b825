"""Finds and starts the browser."""

import os
import re
import shutil
from pathlib import Path

from playwright.async_api import Browser, Playwright
from playwright.async_api import Error as BrowserError

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.sessions.walk.hosts import Allowed, guard_arguments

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
    # The headless shell, unlike Chrome, doesn't keep sites apart unless it is told to.
    "--site-per-process",
    "--disable-smooth-scrolling",
    # The rest only save time.
    "--disable-gpu",
    # This replaces Playwright's own list, so it also names what a browser under test must not do.
    "--disable-features=RenderDocument,SpareRendererForSitePerProcess,PaintHolding,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,Translate,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,"
    "DeferRendererTasksAfterInput,AvoidCorsURLLoaderRestartOnRedirect",
)
# Chromium has no sandbox as root, and then gains nothing by keeping these in processes of their own.
_AS_ROOT = ("--in-process-gpu", "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface")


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


async def launch(playwright: Playwright, named: str | None, allowed: Allowed) -> Browser:
    """Start a headless browser that can reach only what is allowed. It ends when this process does."""
    path = find_browser(named)
    if path is None and not Path(playwright.chromium.executable_path).exists():
        raise ReviewerError(
            "No browser was found. Install Chromium (on Debian, `apt install chromium-headless-shell`; "
            "anywhere, `playwright install chromium`), or name one with --browser or REVIEWER_BROWSER."
        )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    arguments = [*_ARGUMENTS, *(_AS_ROOT if is_root else ()), *guard_arguments(allowed)]
    try:
        return await playwright.chromium.launch(
            executable_path=path, args=arguments, chromium_sandbox=not is_root, handle_sigint=False
        )
    except BrowserError as error:
        problem = one_line(error.message.partition("\n")[0])
        if re.search(r"(?i)sandboxing failed|no usable sandbox|namespace", error.message):
            problem = (
                "its sandbox can't be set up here. Install the sandbox's helper (on Debian, "
                "`apt install chromium-sandbox`), allow user namespaces, or use Chrome with --browser."
            )
        raise ReviewerError(f"The browser {path or 'of Playwright'} didn't start: {problem}") from error

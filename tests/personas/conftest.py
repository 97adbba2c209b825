import asyncio

import pytest

from reviewer.sessions.walk.hosts import allowed_origins
from reviewer.sessions.walk.people import Persona
from tests.personas.support import serving

LOOPBACK = allowed_origins("http://localhost", ["127.0.0.1", "localhost"], False)
CAREFUL = Persona("careful-1-1", "careful", patience=12, retries=2, care=0.95)


@pytest.fixture
def site():
    with serving() as served:
        yield served


@pytest.fixture(scope="module")
def shared_browser(has_browser):
    """A browser that may reach 127.0.0.1 and localhost, and the loop that it belongs to."""
    from playwright.async_api import async_playwright

    from reviewer.sessions.walk.browser import launch

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        playwright = runner.run(async_playwright().start())
        browser = runner.run(launch(playwright, None, LOOPBACK))
        yield runner, browser
        runner.run(browser.close())
        runner.run(playwright.stop())


@pytest.fixture
def walk_url(shared_browser):
    """Send one persona from an address."""
    from reviewer.sessions.walk.crowd import Outing, walk_session
    from reviewer.sessions.walk.session import Walked
    from reviewer.sessions.walk.traffic import Network

    runner, browser = shared_browser

    def walk(url, goal, persona=CAREFUL):
        walked = Walked(persona)
        network = Network("/".join(url.split("/")[:3]), LOOPBACK, set(), set())
        runner.run(walk_session(walked, Outing(url, goal, [persona]), browser, network, url))
        return walked

    return walk


@pytest.fixture
def walk_one(walk_url, site):
    """Send one persona through the pages given, from "/". `done()` in a page shows the text "Well done"."""
    helpers = "<script>done = () => document.body.append(' Well done')</script>"

    def walk(pages, goal, persona=CAREFUL):
        for path, page in (pages if isinstance(pages, dict) else {"/": pages}).items():
            site.pages[path] = helpers + page if isinstance(page, str) else page
        return walk_url(site.url, goal, persona)

    return walk

import asyncio

import pytest

from reviewer.sessions.walk.people import Persona
from tests.personas.support import serving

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
        browser = runner.run(launch(playwright, None, ["127.0.0.1", "localhost"]))
        yield runner, browser
        runner.run(browser.close())
        runner.run(playwright.stop())


@pytest.fixture
def walk_one(shared_browser, site):
    """Send one persona through the pages given, from "/". `done()` in a page shows the text "Well done"."""
    from reviewer.sessions.walk.crowd import Outing, walk_session
    from reviewer.sessions.walk.session import Walked
    from reviewer.sessions.walk.traffic import Network

    runner, browser = shared_browser
    helpers = "<script>done = () => document.body.append(' Well done')</script>"

    def walk(pages, goal, persona=CAREFUL):
        for path, page in (pages if isinstance(pages, dict) else {"/": pages}).items():
            site.pages[path] = helpers + page if isinstance(page, str) else page
        walked = Walked(persona)
        network = Network(site.url, frozenset(["127.0.0.1", "localhost"]), set(), set())
        runner.run(walk_session(walked, Outing(site.url, goal, [persona]), browser, network, site.url))
        return walked

    return walk

"""Gives each test a page of the shop at $REVIEWER_URL, in a Chromium on the PATH or Playwright's own."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 5000


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, BROWSERS)), None)
        yield playwright.chromium.launch(executable_path=program)


def opened(browser, width):
    address = os.environ.get("REVIEWER_URL", "http://localhost:8000")
    with browser.new_context(base_url=address, viewport={"width": width, "height": 480}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.fixture
def page(browser):
    yield from opened(browser, 800)


@pytest.fixture
def phone(browser):
    yield from opened(browser, 375)

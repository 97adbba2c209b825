"""Records the site again with the installed Playwright, whose trace format is internal and may change."""

import shutil

import pytest

from tests.traces.record.server import serving
from tests.traces.support import certain


@pytest.mark.slow
def test_a_fresh_playwright_trace_is_read_like_the_stored_one(tmp_path):
    sync_api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium-headless-shell")):
        pytest.skip("chromium-headless-shell is not on the PATH")
    from tests.traces.record.with_playwright import meet_faults, trace

    with serving() as address, sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        trace(browser, address, meet_faults, tmp_path / "trace.zip", 150)
        browser.close()
    assert certain(tmp_path / "trace.zip") >= {
        ("dead_input", "#street"),
        ("error_click", "#throws"),
        ("error_page", None),
    }

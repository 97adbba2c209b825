"""Importing, planting and reporting from the app, and opening another study."""

import shlex
import sys

import psutil
import pytest

from tests.app.driver import calls, running
from tests.planting.support import JSON, served
from tests.support import reviewer, write_study

pytestmark = pytest.mark.slow
RED_SUITE = '<testsuite><testcase name="pays"><failure message="No"/></testcase></testsuite>'
# It checks one answer of the two, and then waits for as long as a file says so.
DETECTOR = """
import os, pathlib, time, urllib.request
def get(path):
    url = os.environ["REVIEWER_URL"].rstrip("/") + path
    return urllib.request.urlopen(urllib.request.Request(url, headers={"Accept": "application/json"})).read()
while len(list(pathlib.Path("study").glob("runs/*"))) > 2 and pathlib.Path("wait").exists():
    pathlib.Path("pid").write_text(str(os.getpid()))
    time.sleep(0.1)
assert get("/api/one") == get("/api/two") == b'{"count": 1}'
"""


async def choose(app, command):
    await app.press("ctrl+p")
    await app.type(command)
    await app.until(lambda: "Go to Runs" not in app.text and app.text.count(command) > 1, "the command")
    await app.press("enter")


async def test_an_empty_study_offers_to_import_and_shows_the_result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reviewer("init", "study")
    write_study(tmp_path / "study", defects="defect_id,description\nno_pay,Paying fails")
    (tmp_path / "red suite.xml").write_text(RED_SUITE)
    async with running(tmp_path / "study") as app:
        await app.sees("Plant defects", "Walk an app", "Import reports")
        await app.press("j", "j", "enter")
        app.send(*"red suite.xml", "enter", *"-r", "enter", *"no_pay", "ctrl+s")
        await app.sees("import failed")
        await app.press("enter", "home", "'", "end", "'", "ctrl+s")
        await app.sees("✓ import is done", "Paying fails", "run -r")
        await choose(app, "Write the report")
        await app.sees("✓ report is done")
    assert (tmp_path / "study" / "report" / "report.html").exists()


async def test_rows_fill_in_while_planting_and_it_can_be_stopped(tmp_path, monkeypatch, eager_watcher):
    monkeypatch.chdir(tmp_path)
    reviewer("init", "study")
    (tmp_path / "detector.py").write_text(DETECTOR)
    (tmp_path / "wait").touch()
    with served(lambda request: (200, JSON, '{"count": 1}')) as url:
        async with running(tmp_path / "study", size=(120, 30)) as app:
            await app.press("enter")
            command = f"{shlex.quote(sys.executable)} detector.py"
            app.send(*url, "enter", "enter", *"--operator failed_request", "enter", *command, "enter")
            await app.until(lambda: "1 left" in app.text and (tmp_path / "pid").exists(), "the first arm")
            assert "↻ plant" in app.text
            app.send("c")
            await app.until(lambda: "all ruled" in app.text, "the call")
            await app.press("X")
            await app.sees("Stopped plant")
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
    assert list(calls(tmp_path / "study", "verdicts").values()) == ["upheld"]


async def test_another_study_opens_and_a_call_goes_to_it(worked, dead_chip, tmp_path):
    before = calls(dead_chip, "verdicts")
    async with running(worked) as app:
        await choose(app, "Open another")
        app.send(*str(tmp_path / "nowhere"), "enter")
        await app.sees("Nothing you typed is lost")
        app.send(*["ctrl+u"] * 4, *str(dead_chip), "enter")
        await app.sees("Dead chips in a city guide")
        await app.press("c")
    assert calls(worked, "verdicts") == {}
    assert len(calls(dead_chip, "verdicts")) == len(before) + 5
    assert not (tmp_path / "nowhere").exists()


async def test_paging_the_palette_before_it_is_laid_out_does_nothing(worked):
    async with running(worked) as app:
        await app.press("ctrl+p")
        await app.sees("Go to Runs")
        listed = app.app.screen.query_one("CommandList")
        listed.styles.height = listed.styles.max_height = 0
        await app.until(lambda: not listed.size.height, "the list without its rows")
        listed.set_options(list(listed.options))
        listed.highlighted = 0
        await app.press("pageup", "pagedown")
        assert app.app.is_running

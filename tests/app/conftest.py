import shutil

import pytest
from textual.screen import Screen

from reviewer.samples import write_sample
from reviewer.tui import worker
from reviewer.tui.state import watcher
from reviewer.tui.tabs import overview
from tests.app.driver import DEFECT, RUNS, findings
from tests.support import write_study


@pytest.fixture(autouse=True)
def paint_only_what_is_read(monkeypatch):
    """With no terminal, Textual paints each frame and throws it away. Reading the screen still paints it."""
    monkeypatch.setattr(Screen, "_compositor_refresh", lambda screen: screen._dirty_widgets.clear())


@pytest.fixture(autouse=True)
def resting_watcher(monkeypatch):
    """The app looks at the files as it opens, and when asked to. Only some tests need it to keep looking."""
    monkeypatch.setattr(watcher, "POLL_SECONDS", 3600)


@pytest.fixture(autouse=True)
def no_waiting_for_a_pause(monkeypatch):
    """The app puts some work off until a person stops typing. The driver would only wait for it."""
    monkeypatch.setattr(overview, "_INTERVALS_AFTER_SECONDS", 0)
    monkeypatch.setattr(worker, "_LONGEST_PAUSE_SECONDS", 0)


@pytest.fixture(scope="session")
def written_sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "dead-chip"
    write_sample("dead-chip", folder)
    return folder


@pytest.fixture
def dead_chip(written_sample, tmp_path):
    return shutil.copytree(written_sample, tmp_path / "dead-chip")


@pytest.fixture
def three(tmp_path):
    """A study with three findings, all false positives."""
    rows = findings("1,alpha,/a,,First", "2,beta,/b,,Second", "3,gamma,/c,,Third")
    return write_study(tmp_path / "study", defects=DEFECT, runs=RUNS, findings=rows)


@pytest.fixture
def eager_watcher(resting_watcher, monkeypatch):
    """For tests that change files under the app."""
    monkeypatch.setattr(watcher, "POLL_SECONDS", 0.2)
    monkeypatch.setattr(watcher, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(watcher, "_LONGEST_REST_SECONDS", 1)


@pytest.fixture
def opened_addresses(monkeypatch):
    """What the app hands to the browser. None is started."""
    addresses = []
    monkeypatch.setattr(
        "reviewer.tui.commands.show_in_browser", lambda app, address: not addresses.append(address)
    )
    return addresses

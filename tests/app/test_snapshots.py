"""Each screen, as it looks. `pytest tests/app/test_snapshots.py --snapshot-update` accepts a change."""

import asyncio

import pytest

from tests.app.driver import Driver, new_app, running
from tests.support import ROOT

pytestmark = pytest.mark.slow
SMALL, LARGE = (80, 24), (200, 60)
SCREENS = {
    "overview": (SMALL, ""),
    "overview_large_light": (LARGE, "t j"),
    "runs": (SMALL, "2 ] ] ] ] ] ]"),
    "triage": (SMALL, "3"),
    "triage_verdict_groups": (SMALL, "3 v b"),
    "record": (SMALL, "4"),
    "statistics": (SMALL, "5"),
    "changes": (SMALL, "6"),
    "verdict": (SMALL, "j j j enter"),
    "session": (SMALL, "j enter enter enter"),
    "checks": (SMALL, "!"),
    "bulk_call": (SMALL, "3 space space f"),
    "deviation": (SMALL, "d"),
    "export": (SMALL, "e"),
    "what_if": (SMALL, "w tab space"),
    "sort": (SMALL, "3 s"),
    "columns": (SMALL, "3 C"),
    "session_beside_control": (SMALL, "j enter enter enter ="),
    "sql": (SMALL, ":"),
    "help": (SMALL, "3 ?"),
}


def pressing(keys, ready):
    async def before(pilot):
        driver = Driver(pilot)
        await driver.sees(ready)
        await driver.press(*keys.split())

    return before


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, dead_chip, name):
    size, keys = SCREENS[name]
    assert snap_compare(new_app(dead_chip), terminal_size=size, run_before=pressing(keys, "pending"))


def test_the_readmes_picture_is_the_app(dead_chip, request):
    async def picture():
        async with running(dead_chip, size=(100, 26)) as app:
            await app.sees("pending")
            await app.press("j", "j", "j")
            return app.app.export_screenshot(simplify=True)

    path, taken = ROOT / "docs" / "overview.svg", asyncio.run(picture())
    if request.config.getoption("--snapshot-update"):
        path.write_text(taken, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == taken


def test_blind(snap_compare, dead_chip):
    assert snap_compare(
        new_app(dead_chip, blind=True), terminal_size=SMALL, run_before=pressing("", "84 left")
    )


def test_without_colour(snap_compare, dead_chip, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert snap_compare(new_app(dead_chip), terminal_size=SMALL, run_before=pressing("", "pending"))

"""Each screen, as it looks. `pytest tests/app -m slow -k snapshots --snapshot-update` accepts a change."""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from reviewer.samples import write_sample
from tests.app.driver import running
from tests.support import ROOT

pytestmark = pytest.mark.slow
SMALL, LARGE = (80, 24), (200, 60)
SCREENS = {
    "overview": (SMALL, ""),
    "overview_large_light": (LARGE, "t j"),
    "runs": (SMALL, "2 ] ] ] ] ] ]"),
    "triage": (SMALL, "3"),
    "triage_verdict_groups": (SMALL, "3 v"),
    "record": (SMALL, "4"),
    "statistics": (SMALL, "5"),
    "changes": (SMALL, "6"),
    "verdict": (SMALL, "enter"),
    "session": (SMALL, "3 b enter enter"),
    "checks": (SMALL, "!"),
    "bulk_call": (SMALL, "3 f"),
    "deviation": (SMALL, "d"),
    "export": (SMALL, "e"),
    "what_if": (SMALL, "w tab space"),
    "sort": (SMALL, "3 s"),
    "columns": (SMALL, "3 C"),
    "session_beside_control": (SMALL, "3 b enter enter ="),
    "sql": (SMALL, ":"),
    "help": (SMALL, "3 ?"),
}


class Svg(SingleFileSnapshotExtension):
    file_extension = "svg"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def kept_picture(snapshot):
    return snapshot.use_extension(Svg)


async def picture(study, size, keys="", ready=("pending", " CI "), **options):
    async with running(study, size=size, **options) as app:
        await app.sees(*ready)
        await app.press(*keys.split())
        return app.app.export_screenshot(simplify=True)


@pytest.mark.parametrize("name", SCREENS)
async def test_screen(kept_picture, dead_chip, name):
    assert await picture(dead_chip, *SCREENS[name]) == kept_picture


async def test_the_readmes_picture_is_the_app(tmp_path, request):
    write_sample("planted", tmp_path / "planted")
    path = ROOT / "docs" / "overview.svg"
    taken = await picture(tmp_path / "planted", (100, 26), ready=("intact", " CI "))
    if request.config.getoption("--snapshot-update"):
        path.write_text(taken, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == taken


async def test_blind(kept_picture, dead_chip):
    assert await picture(dead_chip, SMALL, ready=["84 left"], blind=True) == kept_picture


async def test_without_colour(kept_picture, dead_chip, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert await picture(dead_chip, SMALL) == kept_picture

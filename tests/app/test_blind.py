"""Blind triage gives nothing away."""

import re
import shutil

import duckdb
import pytest

from reviewer.store.blind import BlindStore
from reviewer.tui.main_screen import MainScreen
from reviewer.workspace import Workspace
from tests.app.driver import running
from tests.support import reviewer, rulings, write_study

SECRETS = re.compile(
    r"armed|untouched|planted_bug|Colleague|their reason|baseline|false pos|control|\bhits?\b", re.I
)


@pytest.fixture
def study(tmp_path):
    findings = [
        {
            "run_id": run,
            "finding_id": f"{run}-{n}",
            "type": f"t{n}",
            "page": "/",
            "element": f"#e{n}",
            "arm": run,
        }
        for run in ("untouched", "armed")
        for n in range(4)
    ]
    folder = write_study(
        tmp_path / "study",
        defects="defect_id,page,element\nplanted_bug,/,#e1",
        runs="run_id,defect_id\nuntouched,\narmed,planted_bug",
        findings=findings,
    )
    subjects = [f"finding:{row['run_id']}/{row['finding_id']}" for row in findings]
    reviewer(
        "rule", *subjects, "--as", "duplicate", "--why", "their reason", "--author", "Colleague", "-C", folder
    )
    return folder


def labels(app):
    return re.findall(r"\b[0-9a-f]{8}\b", app.text.partition("╰")[0])


async def test_no_key_shows_the_arm_the_class_or_anothers_call(study):
    keys = ["1", "2", "4", "5", "6", "v", "b", "x", "w", ":", "a", "d", "D", "!", "o", "W", "enter", "c", "u"]
    keys += [
        "tab",
        "enter",
        "tab",
        "*",
        "f",
        "escape",
        "escape",
        "r",
        "escape",
        "e",
        "escape",
        "ctrl+p",
        "escape",
        *["s", "escape", "C", "escape", "O", "y", "="],
    ]
    async with running(study, size=(160, 40), blind=True) as app:
        for key in keys:
            await app.press(key)
            text = app.text
            assert not SECRETS.search(text), key
            assert not re.search("= duplicate|disputed|SQL", text), key


@pytest.mark.slow
async def test_the_filter_knows_nothing_hidden(study):
    async with running(study, blind=True) as app:
        for text in ["armed", "run:armed", "class:hit", "arm:armed", "call:duplicate", "call:any"]:
            await app.filter(text)
            await app.sees("Nothing matches", f"/ {text}")


def test_the_blind_store_has_no_table_or_column_that_tells_the_arm(study):
    whole = Workspace(study).record.ruled()
    blind = BlindStore(whole)
    for table in ("findings", "evidence", "calls"):
        assert not SECRETS.search(str(blind.rows(f"FROM {table}")))
    assert len(blind.rows("FROM findings")) == 8
    others = {row["name"] for row in whole.rows("SHOW TABLES")} - {"findings", "evidence", "calls"}
    assert {"runs", "verdicts", "raw_findings", "ruled_verdicts"} <= others
    for table in others:
        with pytest.raises(duckdb.CatalogException):
            blind.rows(f"FROM {table}")


@pytest.mark.slow
async def test_blind_calls_that_arrive_with_a_pull_count_at_the_next_start(study, tmp_path):
    elsewhere = shutil.copytree(study, tmp_path / "elsewhere")
    async with running(study) as app:
        assert "Overview" in app.text
    async with running(elsewhere, blind=True) as app:
        await app.press("c")
    shutil.copytree(elsewhere / "rulings", study / "rulings", dirs_exist_ok=True)
    async with running(study) as app:
        assert not any(isinstance(screen, MainScreen) for screen in app.app.screen_stack)


@pytest.mark.slow
async def test_the_order_is_a_seeded_shuffle(study):
    async with running(study, size=(100, 40), blind=True) as app:
        first = labels(app)
    assert len(first) == 8
    assert first == sorted(first)
    (study / "study.toml").write_text("[analysis]\nbootstrap_seed = 7\n")
    async with running(study, size=(100, 40), blind=True) as app:
        assert not set(labels(app)) & set(first)


@pytest.mark.slow
async def test_calls_are_marked_and_blindness_lasts_until_it_is_ended_on_the_record(study):
    async with running(study, blind=True) as app:
        await app.press("c", "e", "enter")
        await app.sees("7 left")
        await app.press("q")
    assert not SECRETS.search((study / "export-blind.md").read_text(encoding="utf-8"))
    assert rulings(study)[-1]["blind"]

    # A fresh clone has no cache. Its reviewer must not be shown one frame of the Overview.
    shutil.rmtree(study / ".reviewer")
    async with running(study) as app:
        await app.sees("you stay blind")
        assert not SECRETS.search(app.text)
        assert not any(isinstance(screen, MainScreen) for screen in app.app.screen_stack)
        await app.press("U", "enter")
        await app.sees("Overview", "1 disputed")
    assert rulings(study)[-1]["kind"] == "unblinding"

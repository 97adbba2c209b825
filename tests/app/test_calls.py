"""Making calls, and never losing or misplacing one."""

import errno
import os
import shutil

import pytest

from tests.app.driver import DEFECT, RUNS, calls, findings, running
from tests.support import reviewer, reviewer_json, rulings, write_study


@pytest.mark.slow
async def test_one_key_saves_and_moves_on_and_the_row_stays(three):
    async with running(three) as app:
        await app.press("3")
        await app.filter("call:none")
        await app.press("c", "f")
        await app.sees("✓ confirmed", "✗ false alarm", "1 left")
        assert "gamma" in app.cursor_line
    assert calls(three) == {("seeded", "1"): "confirmed", ("seeded", "2"): "false_alarm"}


@pytest.mark.slow
async def test_keys_typed_ahead_take_effect_in_order(three):
    async with running(three) as app:
        # The filter's own letters are calls elsewhere, and the last key must wait for its rows.
        app.send("3", "/", *"cfp", *["backspace"] * 3, *"gamma", "enter", "p")
        await app.sees("Pre-existing")
    assert calls(three) == {("seeded", "3"): "pre_existing"}


@pytest.mark.slow
async def test_undo_restores_the_earlier_call_and_the_cursor(three):
    async with running(three) as app:
        await app.press("3", "c", "k", "f", "u")
        assert "✓ confirmed" in app.cursor_line
        await app.press("u", "u")
        await app.sees("no ruling to undo")
    assert calls(three) == {}


@pytest.mark.slow
async def test_undo_asks_before_taking_back_a_ruling_from_before(three):
    reviewer("rule", "finding:seeded/1", "--as", "confirmed", "-C", three)
    async with running(three) as app:
        await app.press("u", "escape")
        assert calls(three)
        await app.press("u", "enter")
    assert calls(three) == {}


@pytest.mark.slow
async def test_next_without_a_call_skips_and_wraps(three):
    reviewer("rule", "finding:seeded/2", "--as", "unsure", "-C", three)
    async with running(three) as app:
        await app.press("3", "n")
        assert "gamma" in app.cursor_line
        await app.press("n")
        assert "alpha" in app.cursor_line
        await app.press("N")
        assert "gamma" in app.cursor_line


@pytest.mark.slow
async def test_a_selection_is_one_ruling_and_all_but_one_leaves_that_one(three):
    async with running(three) as app:
        await app.press("3", "*", "j", "space", "c", "enter")
    (ruling,) = rulings(three)
    assert ruling["subjects"] == ["finding:seeded/1", "finding:seeded/3"]


@pytest.mark.slow
async def test_a_group_is_ruled_across_runs(worked):
    async with running(worked) as app:
        await app.press("3")
        await app.filter("type:findability_gap")
        await app.press("f")
        await app.sees("3 findings", "Run by run: 4 hits in 6 → 3 hits in 6")
        await app.press("enter")
        await app.sees("✗ false alarm 3")
    assert set(calls(worked)) == {("002", "f3"), ("003", "f1"), ("004", "f1")}


@pytest.mark.slow
async def test_overturning_needs_a_reason_and_a_short_run_a_destination(worked):
    async with running(worked) as app:
        await app.press("3", "v")
        await app.filter("verdict:short")
        await app.press("f", "ctrl+s")
        await app.sees("Overturn to", "reason")
        assert not rulings(worked)
        await app.press("shift+tab", "m", "tab")
        await app.type("The sessions were fine")
        await app.press("enter")
    verdicts = reviewer_json("score", "-C", worked)["verdicts"]
    assert [row["as_ruled"] for row in verdicts if row["run_id"] == "006"] == ["miss"]


@pytest.mark.slow
async def test_typed_text_outlives_escape_and_quitting(three):
    async with running(three) as app:
        await app.press("d")
        await app.type("A long thought")
        await app.press("escape", "d")
        await app.sees("A long thought")
        await app.press("escape", "q")
    async with running(three) as app:
        await app.press("d")
        await app.sees("A long thought")


@pytest.mark.slow
async def test_a_full_disk_is_reported_and_the_reason_kept(three, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with running(three) as app:
        await app.press("3", "r", "tab")
        await app.type("Worth keeping")
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await app.press("enter")
            await app.sees("No space left on device", "Worth keeping")
            await app.press("escape", "c")
            assert "alpha" in app.cursor_line
            assert "confirmed" not in app.cursor_line
        assert not rulings(three)
        await app.press("r", "ctrl+s")
    assert [ruling["why"] for ruling in rulings(three)] == ["Worth keeping"]


@pytest.mark.slow
async def test_deleting_the_cache_under_the_app_loses_nothing(three, eager_watcher):
    async with running(three) as app:
        await app.press("3", "c")
        shutil.rmtree(three / ".reviewer", ignore_errors=True)
        await app.press("f", ":")
        await app.type("SELECT count(*) + 40 FROM calls")
        await app.press("enter")
        await app.sees("42")
    assert len(calls(three)) == 2


@pytest.mark.slow
async def test_a_reason_typed_while_findings_are_renumbered_reaches_its_finding(three, eager_watcher):
    async with running(three) as app:
        await app.press("3", "r", "tab")
        await app.type("About alpha")
        before = app.app.main.review
        write_study(three, findings=findings("1,gamma,/c,,Third", "2,beta,/b,,Second", "3,alpha,/a,,First"))
        await app.until(lambda: app.app.main.review is not before, "the study loaded again")
        await app.press("enter")
        await app.sees("✓ confirmed")
        assert "alpha" in app.cursor_line
    assert calls(three) == {("seeded", "3"): "confirmed"}


@pytest.mark.slow
async def test_commands_and_a_second_app_work_beside_the_first(three, eager_watcher):
    async with running(three) as first:
        await first.press("3")
        reviewer("rule", "finding:seeded/3", "--as", "duplicate", "-C", three)
        async with running(three) as second:
            await second.press("3", "f")
        await first.sees("= duplicate", "✗ false alarm")
        await first.press("c")
    assert calls(three)["seeded", "1"] == "confirmed"


@pytest.mark.slow
async def test_one_key_overturns_a_miss_with_another_spelling(tmp_path):
    study = write_study(tmp_path, defects=DEFECT, runs=RUNS, findings=findings("1,dead,/,nav > a.chip,Dead"))
    async with running(study) as app:
        await app.sees("planted #chip", "found nav > a.chip")
        await app.press("o")
        await app.sees("✗ overturned", "all ruled")
    (ruling,) = rulings(study)
    assert (ruling["call"], ruling["subjects"]) == ("overturned", ["verdict:seeded/chip"])
    assert "finding:seeded/1" in ruling["why"]


@pytest.mark.slow
async def test_one_key_settles_a_dispute_with_the_winning_reason(worked):
    for author, call, why in (("Left", "upheld", "It is real"), ("Right", "overturned", "It is noise")):
        reviewer(
            "rule", "verdict:002/dead_chip", "--as", call, "--why", why, "--author", author, "-C", worked
        )
    async with running(worked, size=(100, 34)) as app:
        await app.sees("1 disputed")
        await app.press("x")
        await app.sees("It is real", "It is noise")
        await app.press("f")
    assert calls(worked, "verdicts") == {("002", "dead_chip"): "overturned"}
    assert "It is noise" in rulings(worked)[-1]["why"]


@pytest.mark.slow
async def test_calls_in_the_runs_tab_follow_the_cursor_between_lists(worked):
    async with running(worked) as app:
        await app.press("2", "]", "c", "c", "l", "p")
    assert calls(worked, "verdicts") == {("002", "dead_chip"): "upheld"}
    assert calls(worked) == {("002", "f1"): "confirmed", ("001", "f1"): "pre_existing"}


@pytest.mark.slow
async def test_a_decision_gets_its_outcome_and_can_be_withdrawn(three):
    async with running(three) as app:
        await app.press("4", "D")
        app.send(*"Trust pages?", "enter", *"No", "ctrl+s")
        await app.sees("not yet recorded")
        await app.press("D")
        app.send(*"It held", "enter")
        await app.sees("outcome: It held")
        await app.press("G", "W", "enter")
        await app.sees("withdrawn")
    assert [(r["kind"], r["status"]) for r in rulings(three)][:2] == [
        ("decision", "current"),
        ("outcome", "withdrawn"),
    ]

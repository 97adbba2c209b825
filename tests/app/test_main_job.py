"""The whole job on the real study, by keyboard alone."""

import pytest

from tests.app.driver import running
from tests.support import commit_all, reviewer_json, rulings


@pytest.mark.slow
async def test_freeze_overturn_export_deviate_amend_and_reopen(ma11y, eager_watcher):
    commit_all(ma11y)
    async with running(ma11y) as app:
        await app.press("a")
        await app.sees("not a pre-registration")
        await app.press("enter")
        await app.sees("✓ intact")

        await app.press("3", "v")
        await app.filter("caveat:in_baseline")
        await app.sees("19 verdicts")
        await app.press("*", "f")
        await app.sees("281 hits in 1,173 → 262 hits in 1,173")
        await app.type("The control has it too")
        await app.press("enter", "1")
        await app.sees("As frozen 281 hits", "As ruled 262 hits")

        await app.press("e", "ctrl+s")
        assert "The control has it too" in (ma11y / "export.md").read_text(encoding="utf-8")

        await app.press("d")
        app.send(*"No margin", "enter", *"A margin of 1", "enter", *"Hits must beat the control", "ctrl+s")
        await app.sees("Recorded the deviation")

        with (ma11y / "study.toml").open("a") as settings:
            settings.write("\n[criterion]\nmargin = 1\n")
        await app.sees("Unamended 262 hits", "check failed")
        await app.press("a")
        await app.sees("19 verdicts changed")
        await app.type("Adopt the margin")
        await app.press("ctrl+s")
        await app.sees("✓ intact", "281 hits in 1,173 as first registered")
        assert "stale" not in app.text
        await app.press("3")
        await app.filter("verdict=miss -control_support=0 -support=0")
        await app.sees("19 verdicts", "✓ agreed", "this needs nothing")
        await app.press("4", "q")

    (amendment,) = (ma11y / "freeze" / "amendments").iterdir()
    assert amendment.read_text(encoding="utf-8").count("| hit (element) | miss |") == 19
    assert reviewer_json("verify", "-C", ma11y)["ok"]
    (call,) = rulings(ma11y, "triage")
    assert (call["status"], len(call["subjects"])) == ("agreed", 19)

    async with running(ma11y) as app:
        await app.sees("freeze", "agreed overturned", "deviation A margin of 1", "1: Adopt the margin")

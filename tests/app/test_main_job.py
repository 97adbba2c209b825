"""The whole job on the real study, by keyboard alone."""

import pytest

from tests.app.driver import running
from tests.support import commit_all, reviewer_json, rulings


@pytest.mark.slow
async def test_freeze_overturn_export_deviate_amend_and_reopen(ma11y, eager_watcher):
    commit_all(ma11y)
    async with running(ma11y, size=(120, 40)) as app:
        await app.press("a")
        await app.sees("not a pre-registration")
        await app.press("enter")
        await app.sees("✓ intact")

        await app.press("3", "v", "b")
        await app.filter("verdict=hit defect=RIA detector=Axe")
        await app.sees("16 verdicts")
        await app.press("*", "f")
        await app.sees("262 hits in 1,173 → 246 hits in 1,173")
        await app.type("One sighting is too few")
        await app.press("enter", "1")
        await app.sees("262 hits in 1,173 as frozen", "246 hits in 1,173 as ruled")

        await app.press("e", "ctrl+s")
        assert "One sighting is too few" in (ma11y / "export.md").read_text(encoding="utf-8")

        await app.press("d")
        app.send(*"A support of 1", "enter", *"A support of 2", "enter", *"Hits must recur", "ctrl+s")
        await app.sees("Recorded the deviation")

        with (ma11y / "study.toml").open("a") as settings:
            settings.write("\n[criterion]\nmin_support = 2\n")
        await app.sees("0 hits in 1,173 unamended", "check failed")
        await app.press("a")
        await app.sees("262 verdicts changed")
        await app.type("Ask for more")
        await app.press("ctrl+s")
        await app.sees("✓ intact", "As first registered: Of 25 planted defects, AChecker noticed 9.3")
        assert "stale" not in app.text
        await app.press("3")
        await app.filter("defect=RIA detector=Axe -support=0")
        await app.sees("16 verdicts", "✓ agreed", "this needs nothing")
        await app.press("4", "q")

    (amendment,) = (ma11y / "freeze" / "amendments").iterdir()
    assert amendment.read_text(encoding="utf-8").count("| hit (element) | miss |") == 262
    assert reviewer_json("verify", "-C", ma11y)["ok"]
    (call,) = rulings(ma11y, "triage")
    assert (call["status"], len(call["subjects"])) == ("agreed", 16)

    async with running(ma11y) as app:
        await app.sees("freeze", "agreed overturned", "deviation A support of 2", "1: Ask for more")

"""Nothing typed is lost, or goes where it wasn't meant to."""

import errno
import os
import string

import pytest

from reviewer.tui.widgets.filter_box import FilterBox
from tests.app.driver import findings, running
from tests.support import reviewer, rulings, write_study

PRINTABLE = string.ascii_letters + string.digits + string.punctuation + " é£日"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tab", "blind"), [("1", False), ("2", False), ("3", False), ("4", False), ("3", True)]
)
async def test_every_printable_key_is_text_in_every_filter(three, tab, blind):
    async with running(three, blind=blind) as app:
        await app.press(tab, "/")
        await app.type(PRINTABLE)
        assert app.app.screen.query_one(FilterBox).value == PRINTABLE
    assert not (three / "rulings").exists()


@pytest.mark.slow
@pytest.mark.parametrize("keys", ["3 r tab", "d", ":", "ctrl+p"])
async def test_every_printable_key_is_text_in_a_form_a_query_and_the_palette(three, keys):
    async with running(three) as app:
        await app.press(*keys.split())
        await app.type(PRINTABLE)
        assert app.app.focused.value == PRINTABLE


@pytest.mark.slow
async def test_the_manuals_filter_can_be_typed_and_a_mistyped_column_gets_a_suggestion(three):
    async with running(three) as app:
        await app.press("3")
        await app.filter("page=/b")
        assert "beta" in app.cursor_line
        assert "alpha" not in app.text
        await app.filter("tpye:beta")
        await app.sees("There is no column 'tpye'. Did you mean 'type'?")
        # Turned round, it lets every row through, and is as much a mistake.
        await app.filter("-clas:hit")
        await app.sees("3 findings", "Did you mean 'class'?")


@pytest.mark.slow
async def test_a_draft_is_on_disk_as_it_is_typed_and_only_its_author_sees_it(three):
    async with running(three, author="First") as first:
        await first.press("d")
        await first.type("Half a thought")
        # The first app is still open, and has had no chance to save on its way out.
        async with running(three, author="Second") as second:
            await second.press("d")
            await second.type("Another's")
            assert "Half a thought" not in second.text
        async with running(three, author="First") as again:
            await again.press("d")
            assert "Half a thought" in again.text
            assert "Another's" not in again.text


async def test_what_a_full_disk_would_not_take_is_printed(worked, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with running(worked) as app:
        await app.press("d")
        assert app.app.main.state.drafts.unwritten_text() == ""
        monkeypatch.setattr(os, "fsync", full)
        await app.type("Worth keeping")
        await app.press("ctrl+q")
    printed = app.app.main.state.drafts.unwritten_text()
    assert "Deviation from the plan\n  planned: Worth keeping" in printed


@pytest.mark.slow
@pytest.mark.parametrize("blind", [False, True])
async def test_a_draft_follows_its_finding_and_never_shows_on_another(three, blind):
    async with running(three, blind=blind) as app:
        await app.press("3")
        await app.filter("alpha")
        await app.press("r", "tab")
        await app.type("About the first")
        await app.press("escape", "q")
    write_study(three, findings=findings("1,gamma,/c,,Third", "2,beta,/b,,Second", "3,alpha,/a,,First"))
    async with running(three, blind=blind) as app:
        await app.press("r")
        assert "About the first" in app.text
        await app.press("escape")
        await app.filter("gamma")
        await app.press("r")
        assert "About the first" not in app.text


@pytest.mark.slow
async def test_the_up_arrow_recalls_ones_own_reasons_and_down_brings_back_what_was_typed(three):
    for number, why in enumerate(["It is old", "A real fault"], 2):
        reviewer("rule", f"finding:seeded/{number}", "--as", "unsure", "--why", why, "-C", three)
    reviewer(
        "rule", "finding:seeded/2", "--as", "unsure", "--why", "Theirs", "--author", "Other", "-C", three
    )
    async with running(three) as app:
        await app.press("3", "r", "tab")
        box = app.app.focused
        seen = []
        for key in ("up", "up", "down", "down"):
            await app.press(key)
            seen.append(box.value)
        assert seen == ["A real fault", "It is old", "A real fault", ""]
        await app.type("old")
        await app.press("up", "down")
        assert box.value == "old"
        await app.press("up", "enter")
    assert rulings(three)[-1]["why"] == "It is old"

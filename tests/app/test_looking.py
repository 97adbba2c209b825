"""Finding out what a hit rests on."""

import time
import tomllib

import pytest
from textual import events

from reviewer.common.job import Cancelled
from reviewer.store.caveats import CAVEATS
from reviewer.tui.app import ReviewerApp
from reviewer.tui.state.opening import Opening
from tests.app.driver import PATIENCE_SECONDS, Driver, calls, new_app, running
from tests.support import reviewer, reviewer_json, rulings, write_study


@pytest.mark.slow
async def test_a_doubt_leads_to_its_stray_and_esc_leads_back(dead_chip):
    async with running(dead_chip) as app:
        await app.press("j")
        await app.sees(" CI ")
        before = app.text
        await app.press("enter")
        await app.open("The same signal fires")
        await app.open("r12")
        await app.sees("run r12", "dead_chip_full")
        assert "findability_gap" in app.cursor_line
        await app.press("escape")
        await app.sees("in 1 of 22 runs")
        await app.press("escape", "escape")
        assert app.lines[2:] == before.split("\n")[2:]


@pytest.mark.slow
async def test_enter_goes_from_a_verdict_to_a_folded_timeline_and_a_masked_streak(worked):
    async with running(worked, size=(100, 40)) as app:
        await app.press("3", "v", "b")
        await app.filter("run=002")
        await app.press("enter", "enter", "j")
        await app.open(" b ")
        await app.sees("session b", "click ×4", "arrival")
        await app.press("escape", "escape")
        await app.open("masked")
        await app.sees("Its first streak was on #menu")


@pytest.mark.slow
async def test_every_caveat_opens_a_proof(worked):
    verdicts = reviewer_json("score", "-C", worked)["verdicts"]
    proofs = {
        "not_reproduced": "missed dead_chip 008 reseed",
        "single_archetype": "novice",
        "fires_without_defect": "002",
        "nobody_arrived": "they went to /",
        "not_blind": "009",
        "single_session": "● caught",
        "no_control": "010",
        "expected_miss": "006",
    }
    assert {caveat for row in verdicts for caveat in row["caveats"]} == proofs.keys()
    async with running(worked, size=(100, 40)) as app:
        await app.press("3", "v", "b")
        for caveat, proof in proofs.items():
            await app.filter(f"caveat:{caveat}")
            await app.press("enter", "g")
            await app.open(CAVEATS[caveat][:20])
            await app.sees(f"› {caveat.replace('_', ' ')}: verdict", proof)
            await app.press("3")


@pytest.mark.slow
async def test_a_false_positive_names_the_other_controls_that_have_it(dead_chip):
    async with running(dead_chip, size=(120, 40)) as app:
        await app.press("3", "b")
        await app.filter("class:false_positive page:/itinerary population:first pairing:activation")
        await app.sees("2 of 3 other controls of this pairing", "Other controls that have it")


@pytest.mark.slow
async def test_a_tally_opens_the_rows_behind_it(dead_chip):
    async with running(dead_chip) as app:
        await app.press("shift+tab", "l", "enter")
        await app.sees("6 verdicts", "outcome=page")


@pytest.mark.slow
async def test_a_gathered_cell_opens_its_verdicts(ma11y):
    async with running(ma11y) as app:
        await app.filter("defect=RIA detector=Axe")
        await app.sees("RIA · Axe · all 18 runs", "● The element, in 16 of 18 runs")


@pytest.mark.slow
async def test_the_mouse_switches_tabs_and_picks_a_row(worked):
    async with running(worked) as app:
        await app.pilot.click(offset=(app.lines[1].index("Triage"), 1))
        await app.sees("13 findings")
        await app.pilot.click(offset=(30, 6))
        await app.settle()
        assert app.cursor_line == app.lines[6]


@pytest.mark.slow
async def test_what_if_shows_the_hits_going_and_writes_nothing(dead_chip):
    before = (dead_chip / "study.toml").read_bytes()
    async with running(dead_chip) as app:
        await app.press("w", "tab", "space")
        await app.sees("5 verdicts would move")
        assert app.text.count("entries_removed_all") == 5
        await app.press("space", "up", "space")
        await app.sees("11 hits in 20 → 5 hits in 20")
        assert app.text.count("○ page") == 6
        await app.press("escape")
    assert (dead_chip / "study.toml").read_bytes() == before


@pytest.mark.slow
async def test_adopting_a_criterion_keeps_comments_and_records_a_deviation(worked):
    settings = worked / "study.toml"
    settings.write_text(settings.read_text() + "# why two\n")
    async with running(worked) as app:
        await app.press("w", "tab", "tab", "tab", "tab", "1", "ctrl+s")
        await app.type("Beat the control")
        await app.press("ctrl+s")
        await app.sees("a amends the manifest")
    assert tomllib.loads(settings.read_text())["criterion"] == {"min_sessions": 2, "margin": 1}
    assert "# why two" in settings.read_text()
    (deviation,) = rulings(worked)
    assert (deviation["did"], deviation["direction"]) == ("margin = 1", "conservative")
    assert {"item:study.toml", "verdict:009/tiny_button"} <= set(deviation["subjects"])


@pytest.mark.slow
async def test_a_slow_query_can_be_cancelled_and_writing_is_refused(worked):
    async with running(worked) as app:
        await app.press(":")
        await app.type("SELECT sum(range) FROM range(1000000000000)")
        app.send("enter")
        await app.pilot.pause(0.5)
        await app.press("escape")
        await app.sees("Cancelled")
        await app.press("ctrl+u")
        await app.type("DROP VIEW verdicts")
        await app.press("enter")
        await app.sees("only reads")


async def test_a_study_without_a_ledger_has_no_changes_tab_and_its_saved_query_is_in_the_palette(worked):
    (worked / "queries").mkdir()
    (worked / "queries" / "[b]page hits.sql").write_text(
        "SELECT defect_id FROM verdicts WHERE basis = 'page'"
    )
    async with running(worked) as app:
        assert "Changes" not in app.text
        await app.press("ctrl+p")
        await app.type("page hits")
        await app.until(lambda: "[b]page hits" in app.text and "Plant" not in app.text, "the query")
        await app.press("enter")
        await app.sees("2 rows", "no_entry")


@pytest.mark.slow
async def test_a_failed_check_shows_at_once_and_opens_its_diff(dead_chip, eager_watcher):
    async with running(dead_chip) as app:
        await app.sees("✓ intact")
        with (dead_chip / "study.toml").open("a") as settings:
            settings.write("# an afterthought\n")
        await app.sees("1 check failed")
        await app.press("!")
        await app.sees("+# an afterthought")


@pytest.mark.slow
async def test_a_broken_manifest_shows_in_the_app(dead_chip):
    (dead_chip / "freeze" / "MANIFEST.json").write_text('{"format": 1,')
    async with running(dead_chip) as app:
        await app.press("!")
        await app.sees("check failed", "freeze/MANIFEST.json")


@pytest.mark.slow
async def test_a_table_that_breaks_keeps_the_last_good_study_until_it_is_mended(worked, eager_watcher):
    table = worked / "findings.csv"
    good = table.read_text()
    async with running(worked, size=(120, 32)) as app:
        table.write_text(good + "404,f1,rage_click,/,,,\n")
        await app.sees("files can't be read", "Run by run: 4 hits in 6")
        await app.press("!")
        await app.sees("findings.csv, row 15", "'404'")
        table.write_text(good + "010,f2,rage_click,/,#coffee,,\n")
        await app.press("1")
        await app.sees("5 hits in 6", "not frozen")


async def test_a_study_that_cannot_open_ends_the_app_with_its_error(worked):
    (worked / "runs.csv").unlink()
    app = new_app(worked)
    async with app.run_test() as pilot:
        await Driver(pilot).settle()
    assert "runs" in str(app.return_value)
    assert "runs" in reviewer(worked, status=2).stderr


async def test_a_ruling_of_a_newer_format_is_a_fault_while_open_and_refused_at_the_start(
    worked, eager_watcher
):
    ruling = worked / "rulings" / "later.md"
    ruling.parent.mkdir()
    ruling.write_text("---\nformat: 1\n---\n")
    async with running(worked, size=(120, 32)) as app:
        # An edit in place leaves the folder's time as it was, so the next start paints before it reads.
        ruling.write_text("---\nformat: 22\n---\n")
        await app.sees("files can't be read")
    app = new_app(worked)
    async with app.run_test() as pilot:
        await Driver(pilot).settle()
    assert "rulings/later.md can't be read: it has format 22" in str(app.return_value)


async def test_a_first_build_shows_progress_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr("reviewer.tui.app._WARM_SECONDS", 0)

    def slowly(job):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            job.step("Reading events", 0.5)
            time.sleep(0.01)

    opening = Opening(slowly)
    async with ReviewerApp(opening).run_test() as pilot:
        driver = Driver(pilot)
        await driver.until(lambda: "Reading events" in driver.text, "the progress")
        assert "50%" in driver.text
        await pilot.press("q")
    assert isinstance(opening.opened.exception(30), Cancelled)


@pytest.mark.slow
async def test_a_study_without_findings_says_what_to_do_next(tmp_path):
    reviewer("init", tmp_path / "new")
    async with running(tmp_path / "new") as app:
        await app.sees("defects.csv", "Import reports")
        await app.press("2", "]", "c", "3", "c", "b", "4", "5")
        await app.sees("no statistics yet")


@pytest.mark.slow
async def test_it_reopens_where_it_was_left(worked):
    async with running(worked) as app:
        await app.press("t", "3", "v")
        await app.filter("verdict:hit")
        await app.press("j", "j")
        row = app.cursor_line
        await app.press("k")
        # The last move counts even if the next key is already waiting.
        app.send("j", "q")
        await app.settle()
    async with running(worked) as app:
        assert app.cursor_line == row
        assert not app.app.current_theme.dark


@pytest.mark.slow
async def test_markup_and_escape_codes_are_shown_as_text(tmp_path):
    row = {"run_id": "r", "finding_id": "1", "type": "[/saved]", "page": "/", "element": "a[data-id=chip]"}
    study = write_study(
        tmp_path,
        'title = "[bold]T"',
        defects="defect_id,page\n[red]d,/",
        runs="run_id,defect_id\nr,[red]d",
        findings=[row | {"summary": "\x1b[2Jwiped :smile:"}],
    )
    async with running(study) as app:
        await app.sees("[bold]T", "[red]d")
        await app.press("3", "r", "tab")
        app.app.post_message(events.Paste("one\rtwo \x1b[31m"))
        await app.press("enter")
        await app.sees("[/saved] on a[data-id=chip]", "␛[2Jwiped :smile:", "two ␛[31m")
        assert "\x1b" not in app.text
    assert rulings(study)[0]["why"].startswith("one\ntwo")


@pytest.mark.slow
async def test_the_changes_tab_rules_and_records_an_outcome(dead_chip):
    async with running(dead_chip) as app:
        await app.press("6")
        await app.sees("resolved")
        await app.press("o", "G", "c")
        await app.sees("✓ confirmed")
    (outcome,) = rulings(dead_chip, "outcome")
    assert {subject.partition(":")[0] for subject in outcome["subjects"]} == {"change", "ruling"}
    assert rulings(dead_chip, "triage")[0]["subjects"][0].startswith("audit:")
    assert calls(dead_chip) == {}

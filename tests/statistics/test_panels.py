import re

import pytest

from reviewer.common.job import Cancelled, Job
from reviewer.render.marks import apportioned
from reviewer.render.panels import shown_panels
from reviewer.render.rate_panels import rates_sheet
from reviewer.render.rate_rows import RateRows
from reviewer.render.signals_panel import signals_sheet
from reviewer.results.statistics import Statistics
from tests.statistics.studies import (
    CHIP,
    NO_FINDINGS,
    awkward_study,
    caught_in,
    crowded_study,
    sample,
    sessions,
    store_of,
)
from tests.support import reviewer, write_study

STYLES = {"bold", "dim", "red", "green", "yellow", "cyan", "magenta"}


def drawn(folder, width=110):
    """Each panel's text with its spacing squeezed."""
    statistics = Statistics.of(store_of(folder))
    return {
        title: " ".join(word for line in draw(statistics, width) for word in line.plain.split())
        for title, draw in shown_panels(statistics).items()
    }


def assert_well_drawn(folder):
    statistics = Statistics.of(store_of(folder))
    for width in (40, 56, 77, 170):
        for title, draw in shown_panels(statistics).items():
            lines = draw(statistics, width)
            assert 0 < len(lines) < 1000, title
            for line in lines:
                assert line.cell_len <= width and not re.search("[\x00-\x1f]", line.plain), (title, line)
                styles = [line.style, *(span.style for span in line.spans)]
                assert set(" ".join(styles).split()) <= STYLES
    return statistics


@pytest.mark.parametrize("name", ["dead-chip", "shop"])
@pytest.mark.slow
def test_samples_fit_every_width(tmp_path, name):
    assert_well_drawn(sample(name, tmp_path))


@pytest.mark.slow
def test_awkward_text_stays_text(tmp_path):
    assert_well_drawn(awkward_study(tmp_path))
    assert "[/b] <script>" in reviewer("stats", "-C", tmp_path).stdout


@pytest.mark.slow
def test_a_large_study_is_bounded_and_says_what_it_leaves_out(tmp_path):
    statistics = assert_well_drawn(crowded_study(tmp_path))
    assert len(statistics.rates) == 60
    assert statistics.rates_left_out == "Not drawn: 282 more rates. Those drawn favour predictions and hits."
    assert statistics.survival.left_out == "Not drawn: 10 more rows and 2 more populations."


@pytest.mark.slow
def test_the_real_study_pools_its_pairings(ma11y):
    survival = assert_well_drawn(ma11y).survival
    assert (survival.pooled, len(survival.grid), survival.tests.n) == (True, 25, 2 * 152)
    assert "not expected to agree" in survival.headline


@pytest.mark.slow
def test_dead_chip_shows_its_figures(tmp_path):
    panels = drawn(sample("dead-chip", tmp_path))
    assert "first 11 of 19" in panels["Rates"]
    assert "can catch entries_removed_all without arriving" in panels["Rates"]
    assert "9 of 19 26.3%–68.4%" in panels["What sessions are worth"]
    assert "1 of 19 145" in panels["Power"] and "9 of 19 12" in panels["Power"]
    assert "1/7 ●○○○○○○" in panels["Archetypes"]
    assert "first ○○○○○○○○○○○········ 11 of 19" in panels["Reach"] and "●◐ 19 of 19 18" in panels["Reach"]
    assert "first 82" in panels["Clicks a session"]
    assert "6 of 9 survival tests pass; by defect, 2 of 3" in panels["Survival"]
    assert "first reseed_1 reseed_2 archetype_mix (reference)" in panels["Survival"]
    assert "dead_chip_full ● element ● element" in panels["Survival"]
    assert "entries_removed_all ○ page [ab] ○ page [ab]" in panels["Survival"]
    assert "[a] fires without defect [b] nobody arrived" in panels["Survival"]
    assert "dead_chip_half 64 14.3 → 49.5 +35.2 +17.9 to +52.6 ◆" in panels["Contrasts"]
    assert "12 of 19 personas of archetype_mix are also in first" in panels["Survival"]


def test_shop_keeps_the_detectors_changes_apart_from_the_harnesss(tmp_path):
    replicates = drawn(sample("shop", tmp_path))["Replicates"]
    assert re.search(
        r"7 of 14 cases moved.*different verdict \(4\).*short \(3\).*every time \(3\)", replicates
    )


def test_signal_records(example):
    rows = {row.cells[0]: row for row in signals_sheet(Statistics.of(example.store)).rows}
    # It is expected by no_entry, and by tiny_button, which expects anything. Run 009 holds both.
    assert [str(cell) for cell in rows["findability_gap"].cells[1::2]] == ["1/4", "1/9", "1/10"]
    assert rows["rage_click"].cells[1] == "2/5"
    assert rows["long_path"].note.plain.startswith("It can't point at a place.")


def test_one_session_is_not_shown_as_certainty(example):
    assert re.search(r"0 of 1 [●─· ]+0–98%", drawn(example.folder)["Rates"])


@pytest.mark.slow
def test_panels_with_nothing_to_show_are_hidden(tmp_path):
    folder = caught_in(tmp_path / "one", [({"run_id": "r"}, sessions(2, 4))])
    assert list(shown_panels(Statistics.of(store_of(folder)))) == [
        "Rates",
        "What sessions are worth",
        "Power",
    ]
    empty = write_study(tmp_path / "empty", defects=CHIP, runs="run_id", findings=NO_FINDINGS)
    assert "no statistics to show yet.\n- This study has no sessions" in reviewer("stats", "-C", empty).stdout


@pytest.mark.slow
def test_a_rate_is_drawn_to_scale(tmp_path):
    toml = '[[ceilings]]\ndefect_id = "chip"\nrate = 0.9'
    (rate,) = Statistics.of(store_of(caught_in(tmp_path, [({"run_id": "r"}, sessions(9, 19))], toml))).rates
    assert rates_sheet(RateRows([rate])).rows[0].cells[2](20).plain == "·    ────●────·  ◇ ·"


def test_apportioning_keeps_rare_kinds():
    assert apportioned([2, 0, 3], 10) == [2, 0, 3]
    assert apportioned([1, 0, 998, 1], 10) == [1, 0, 8, 1]
    assert apportioned([50, 25, 25], 9) == [5, 2, 2]


def test_it_can_be_cancelled(example):
    job = Job(lambda label, done: job.cancel())
    with pytest.raises(Cancelled):
        Statistics.of(example.store, job)

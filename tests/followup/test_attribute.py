import json
import random
from datetime import datetime

import numpy as np
import pytest

from benchmarks.attribution import tally
from benchmarks.real_series import LAYOUTS, rates, read_series
from benchmarks.seeded_logs import KINDS
from reviewer.followup.attribution.log import Covariate, Log
from reviewer.followup.attribution.verdict import attribute as attribute_arrays
from tests.followup.logs import COLUMNS, at, attribute, blocks, never_came_back, switch_back, write_rows
from tests.support import reviewer, reviewer_json


def names(found):
    return [confounder["name"] for confounder in found["confounders"]]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 4), marks=pytest.mark.slow)])
def test_seeded_logs_get_their_truth(tmp_path, kind, seeds):
    assert tally(tmp_path, kind, seeds).credit == 1


def test_a_baseline_that_never_came_back_is_drift(tmp_path):
    log, switches = never_came_back(tmp_path)
    found = reviewer_json("attribute", log, *COLUMNS, "--switches", switches)
    assert (found["verdict"], found["design"], names(found)[0]) == ("cannot_tell", "off_on_off", "drift")
    assert [(b["state"], b["rows"], round(b["median"], 1)) for b in found["blocks"]] == [
        ("off", 44, 3.3),
        ("on", 79, 4.3),
        ("off", 68, 3.9),
    ]
    assert found["confounders"][0]["figure"] == pytest.approx(1.18, abs=0.005)
    assert found["needed_seconds"] > 0
    printed = reviewer("attribute", log, *COLUMNS, "--switches", switches).stdout
    assert "Before against after reads 1.30×, but off against off is 1.18×." in printed
    assert "alternating blocks" in printed


@pytest.mark.parametrize(
    ("ratio", "verdict"), [(1.4, "caused"), (0.7, "caused"), (1.0, "no_effect"), (1.08, "cannot_tell")]
)
def test_a_switch_back_gives_each_verdict(tmp_path, ratio, verdict):
    found = attribute(tmp_path, switch_back(ratio))
    assert (found["verdict"], found["design"]) == (verdict, "switch_back")
    assert found["ratio"] == pytest.approx(ratio, rel=0.01)
    assert found["interval"][0] < ratio < found["interval"][1]
    assert (found["needed"] is not None) == (verdict == "cannot_tell")


def test_the_threshold_decides_what_matters(tmp_path):
    assert attribute(tmp_path, switch_back(1.3), "--threshold=1.5")["verdict"] == "no_effect"


@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_few_blocks_never_show_a_cause(tmp_path, count):
    found = attribute(tmp_path, switch_back(3, count, rows=100))
    assert found["verdict"] == "cannot_tell"
    assert "drift" in names(found)


def test_more_rows_in_a_block_are_not_more_evidence(tmp_path):
    medians = [3, 4.4, 4, 3.1, 2.8, 4.2, 3.6, 3.9]
    found = attribute(tmp_path, blocks(*[(("off", "on")[n % 2], m, 400) for n, m in enumerate(medians)]))
    assert found["ratio"] > 1.1
    assert found["interval"][0] < 1


def test_pairs_cancel_the_inputs(tmp_path):
    sizes = np.exp(np.random.default_rng(1).normal(0, 1, 30))
    moments = np.random.default_rng(1).permutation(60).reshape(2, 30).tolist()
    rows = [
        {
            "time": at(moments[on][n]),
            "state": on,
            "seconds": size * (1 + 0.3 * on + n % 3 / 50),
            "input": f"i{n}",
        }
        for on in (0, 1)
        for n, size in enumerate(sizes)
    ]
    found = attribute(tmp_path, rows[:-1], "--pair=input")
    assert (found["verdict"], found["design"]) == ("caused", "paired")
    assert "1 row with no partner" in found["notes"][0]
    assert attribute(tmp_path, rows)["verdict"] == "cannot_tell"


def test_pairs_replayed_one_side_after_the_other_do_not_cancel_a_trend(tmp_path):
    rng = np.random.default_rng(1)
    rows = [
        {"time": at(n, 1), "state": n // 80, "seconds": np.exp(n / 200 + rng.normal(0, 0.1)), "input": n % 80}
        for n in range(160)
    ]
    found = attribute(tmp_path, rows, "--pair=input")
    assert (found["verdict"], names(found)[0]) == ("cannot_tell", "drift")


def test_pairs_replayed_one_side_after_the_other_show_no_cause_however_steady_each_side_is(tmp_path):
    rows = [row | {"input": n % 40} for n, row in enumerate(switch_back(2, count=2, rows=40))]
    found = attribute(tmp_path, rows, "--pair=input")
    assert (found["verdict"], found["design"], found["controls_drift"]) == ("cannot_tell", "paired", False)
    assert found["ratio"] == pytest.approx(2, rel=0.05) and "taking turns" in found["needed"]


def test_rows_without_a_partner_do_not_make_pairs_take_turns(tmp_path):
    rows = switch_back(2, count=12, rows=10)
    rows = [row | {"input": n % 10 if n < 10 or n >= 110 else ""} for n, row in enumerate(rows)]
    assert attribute(tmp_path, rows, "--pair=input")["verdict"] == "cannot_tell"


def test_inputs_that_recur_in_every_block_are_held_equal(tmp_path):
    rows = switch_back(1.3, count=8, rows=10)
    rows = [r | {"input": n % 10, "seconds": float(r["seconds"]) * 2 ** (n % 10)} for n, r in enumerate(rows)]
    found = attribute(tmp_path, rows, "--pair=input")
    assert (found["verdict"], found["ratio"]) == ("caused", pytest.approx(1.3, rel=0.05))


def test_false_starts_are_judged_where_the_states_took_turns(tmp_path):
    starts = [(("on", "off")[n % 2], 3, 8) for n in range(6)]
    found = attribute(
        tmp_path, blocks(("off", 1, 400), ("off", 3, 30), *starts, ("on", 3, 30), ("on", 9, 400))
    )
    assert found["verdict"] != "caused" and found["ratio"] == pytest.approx(1, abs=0.1)
    assert "far from any switch" in found["notes"][0]


@pytest.mark.parametrize("count", [6, 8, 12])
@pytest.mark.parametrize("inputs", [600, 5])
def test_a_trend_is_no_cause_where_the_same_side_of_each_pair_runs_first(count, inputs):
    row = np.arange(1200)
    on = row * count // len(row) % 2 == 1
    pairs = np.where(on, np.cumsum(on), np.cumsum(~on)) % inputs
    values = np.exp(np.random.default_rng(1).normal(0, 0.05, len(row)) + 1.5 * row / len(row))
    found = attribute_arrays(Log(60.0 * row, on, values, pairs=pairs))
    assert found.verdict != "caused" and found.interval[0] < 1 < found.interval[1]
    if count == 12:
        assert attribute_arrays(Log(60.0 * row, on, values * 2.0**on, pairs=pairs)).verdict == "caused"


def test_a_gap_in_a_paired_log_is_no_evidence_of_a_trend():
    row = np.arange(1200)
    on = row // 100 % 2 == 1
    # The pairs around the gap are further apart in time than the rest, and happen to differ more.
    times, burst = 60.0 * (row + (row >= 350)), (row >= 350) & (row < 400)
    values = np.exp(np.random.default_rng(1).normal(0, 0.1, len(row)) + 0.5 * burst)
    found = attribute_arrays(Log(times, on, values, pairs=np.where(on, np.cumsum(on), np.cumsum(~on))))
    assert found.verdict != "caused" and 0.8 < found.interval[0] < 1 < found.interval[1] < 1.25


@pytest.mark.parametrize("paired", [False, True])
def test_a_switch_that_is_on_by_day_and_off_by_night_shows_no_cause(paired):
    row = np.arange(6 * 96)
    on = row // 48 % 2 == 1
    pairs = np.where(on, np.cumsum(on), np.cumsum(~on)) if paired else None
    values = np.exp(np.random.default_rng(1).normal(0, 0.1, len(row)) + 0.5 * on)
    found = attribute_arrays(Log(900.0 * row, on, values, pairs=pairs))
    assert (found.verdict, found.confounders[0].name) == ("cannot_tell", "time_of_day")
    assert found.interval[0] < 1 < found.ratio < found.interval[1]


@pytest.mark.parametrize("paired", [False, True])
def test_an_hourly_job_is_no_cause_in_blocks_of_half_an_hour(paired):
    row = np.arange(288)
    on = row // 6 % 2 == 1
    pairs = np.where(on, np.cumsum(on), np.cumsum(~on)) if paired else None
    values = np.exp(np.random.default_rng(1).normal(0, 0.1, len(row)) + 0.5 * np.isin(row % 12, (7, 8)))
    found = attribute_arrays(Log(300.0 * row, on, values, pairs=pairs))
    assert found.verdict == "cannot_tell" and found.interval[0] < 1 < found.interval[1]
    assert attribute_arrays(Log(300.0 * row, on, values * 1.5**on, pairs=pairs)).verdict == "caused"


def test_a_job_that_keeps_time_with_strict_alternation_is_no_cause():
    row = np.arange(3000)
    values = np.exp(np.random.default_rng(1).normal(0, 0.2, len(row)) + 0.4 * (row % 6 == 1))
    found = attribute_arrays(Log(300.0 * row, row % 2 == 1, values))
    assert found.verdict == "cannot_tell" and found.interval[0] < 1 < found.interval[1]
    assert "in random order" in found.need.text


@pytest.mark.slow
def test_placebos_on_real_series_are_seldom_caused(shared_data):
    series = read_series(shared_data / "series")
    found = [rates(series, name, range(4)) for name in LAYOUTS]
    false_causes, coverage, power = np.mean(found, axis=0)
    assert false_causes <= 0.05 and coverage >= 0.93 and power >= 0.5


def test_a_column_that_follows_the_switch_blocks_a_cause_until_it_is_ignored(tmp_path):
    rows = [row | {"pool": {"on": "east", "off": "west"}[row["state"]]} for row in switch_back(1.4)]
    found = attribute(tmp_path, rows)
    assert (found["verdict"], names(found)) == ("cannot_tell", ["column:pool"])
    assert attribute(tmp_path, rows, "--ignore=pool")["verdict"] == "caused"


def test_columns_that_only_restate_the_log_are_no_confounders(tmp_path):
    rows = [
        row
        | {
            "n": n,
            "block": f"b{n // 20}",
            "day": row["time"][:10],
            "enabled": row["state"] == "on",
            "ms": float(row["seconds"]) * 1000,
            "cache_hit": "yes" if row["state"] == "on" else "",
        }
        for n, row in enumerate(switch_back(1.4))
    ]
    found = attribute(tmp_path, rows)
    assert (found["verdict"], names(found)) == ("caused", [])


def test_row_order_and_spellings_change_nothing(tmp_path):
    rows = switch_back(1.3)
    expected = attribute(tmp_path, rows)
    respelled = [
        {
            "Time": int(datetime.fromisoformat(row["time"]).timestamp() * 1000),
            "State": {"on": "TRUE", "off": "False"}[row["state"]],
            "Seconds": row["seconds"],
        }
        for row in rows
    ]
    random.Random(1).shuffle(respelled)
    assert attribute(tmp_path, respelled) == expected


def test_a_spreadsheets_day_numbers_are_dates(tmp_path):
    rows = [row | {"time": 46083.375 + n * 5 / 1440} for n, row in enumerate(switch_back(1.3))]
    assert attribute(tmp_path, rows)["blocks"][1]["start"] == at(20)


def test_both_states_on_each_date_are_side_by_side(tmp_path):
    rng = np.random.default_rng(1)
    rows = [
        {"time": f"2026-03-{day:02}", "state": on, "seconds": day * (1 + 0.3 * on) * rng.lognormal(0, 0.1)}
        for on in (0, 1)
        for day in range(1, 11)
        for _ in range(10)
    ]
    found = attribute(tmp_path, rows)
    assert (found["verdict"], found["ratio"]) == ("caused", pytest.approx(1.3, rel=0.05))


def test_where_keeps_only_some_rows(tmp_path):
    rows = [r | {"model": "large"} for r in switch_back(1.5)] + [
        r | {"model": "small"} for r in switch_back(1)
    ]
    assert attribute(tmp_path, rows, "--where=model=large")["verdict"] == "caused"
    assert attribute(tmp_path, rows, "--where=model=small")["verdict"] == "no_effect"


@pytest.mark.parametrize(
    ("spec", "needed"),
    [([("off", 3, 2), ("on", 4, 1)], "2 more on rows"), ([("on", 3, 30)], "Every row is on")],
)
def test_too_little_says_what_is_needed(tmp_path, spec, needed):
    found = attribute(tmp_path, blocks(*spec))
    assert (found["verdict"], found["interval"]) == ("cannot_tell", None)
    assert needed in found["needed"]


@pytest.mark.parametrize(
    ("column", "bad", "said"),
    [
        ("seconds", "0", "positive"),
        ("seconds", "-2", "positive"),
        ("seconds", "slow", "a number"),
        ("time", "noon", "a time"),
        ("state", "maybe", "on or off"),
    ],
)
def test_a_few_bad_rows_are_left_out_and_many_are_refused(tmp_path, column, bad, said):
    rows = switch_back(1.4)
    rows[6][column] = bad
    found = attribute(tmp_path, rows)
    assert (found["verdict"], found["rows"]) == ("caused", 319)
    assert said in found["notes"][0] and f"'{bad}' in data row 7" in found["notes"][0]
    log = write_rows(tmp_path / "log.csv", [r | {column: bad} if n % 3 else r for n, r in enumerate(rows)])
    refusal = reviewer("attribute", log, *COLUMNS, "--state=state", status=2).stderr
    assert "log.csv" in refusal and said in refusal and f"'{bad}' in data row 2" in refusal


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--state=stat"], "no column 'stat'. Did you mean 'state'?"),
        ([], "either --state COL or --switches FILE"),
        (["--switches=none.csv"], "no file none.csv"),
        (["--state=state", "--where=state"], "COL=VALUE"),
        (["--state=state", "--where=state=of"], "Did you mean 'off'?"),
        (["--state=state", "--threshold=0.9"], "above 1"),
    ],
)
def test_bad_flags_are_refused(tmp_path, flags, said):
    log = write_rows(tmp_path / "log.csv", switch_back(1, 2))
    assert said in reviewer("attribute", log, *COLUMNS, *flags, status=2).stderr


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_odd_logs_end_in_finite_figures():
    rng = np.random.default_rng(1)
    for _ in range(150):
        size, is_rate = int(rng.choice([0, 1, 6, 7, 12, 40, 90])), rng.random() < 0.25
        times = rng.choice([0, 1, 3600, 86400]) * rng.integers(0, rng.choice([2, 9, 500]), size) * 1.0
        on = np.arange(size) // rng.choice([1, 3, 4, 20]) % 2 == 1
        values = rng.choice([[1.0], [1.0, 2.0], [1e-9, 1e9], rng.lognormal(size=9)][rng.integers(4)], size)
        columns = (
            Covariate("kind", rng.integers(0, 3, size) * 1.0, ("a", "b", "")),
            Covariate("size", np.where(rng.random(size) < 0.3, np.nan, rng.normal(size=size))),
        )
        pairs = rng.integers(-1, 5, size) if rng.random() < 0.3 else None
        values = (values > 1) * 1.0 if is_rate else values
        found = attribute_arrays(Log(np.sort(times), on, values, columns, pairs, is_rate))
        json.dumps([found.ratio, found.interval, found.confounders, found.need], allow_nan=False)
        assert (found.verdict == "cannot_tell") == (found.need is not None)

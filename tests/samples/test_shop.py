"""Every published total, computed from the sample's rows."""

from collections import Counter

import pytest

from reviewer.study.settings import read_settings


@pytest.mark.slow
def test_design(shop):
    settings = read_settings(shop.folder)
    assert (settings.synthetic, settings.criterion.margin, settings.criterion.min_sessions) == (True, 2, 6)
    assert list(Counter(run["defect_id"] for run in shop.runs.values()).values()) == [2] * 15
    assert list(Counter(session["run_id"] for session in shop.table("sessions")).values()) == [8] * 30


def test_half_land_differently_the_second_time(shop):
    results = {row["defect_id"]: row["result"] for row in shop.stats["stability"]}
    assert Counter(results.values()) == {
        "found_every_time": 3,
        "same": 4,
        "detector_changed": 4,
        "harness_changed": 3,
    }
    assert {defect for defect, result in results.items() if result == "found_every_time"} == {
        "no-input-hint",
        "recall-code",
        "redundant-entry",
    }


def test_verdicts_and_marks(shop):
    verdicts = shop.score["verdicts"]
    assert {(row["verdict"], row["basis"]) for row in verdicts} == {
        ("hit", "page"),
        ("miss", None),
        ("no_effect", None),
        ("short", None),
    }
    assert len({row["defect_id"] for row in verdicts if "not_blind" in row["caveats"]}) == 2
    visual = [defect["defect_id"] for defect in shop.table("defects") if defect["kind"] == "visual"]
    expected_misses = [
        (row["defect_id"], row["verdict"]) for row in verdicts if "expected_miss" in row["caveats"]
    ]
    assert len(visual) == 2
    assert expected_misses == [(defect, "miss") for defect in visual] * 2


def test_controls_have_invalid_events_but_no_findings(shop):
    controls = {run_id for run_id, run in shop.runs.items() if not run["defect_id"]}
    assert controls <= {event["run_id"] for event in shop.table("events") if event["valid"] == "false"}
    assert not controls & {finding["run_id"] for finding in shop.table("findings")}

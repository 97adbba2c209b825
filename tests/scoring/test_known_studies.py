"""Studies whose scoring was worked out elsewhere."""

import csv
import json
from collections import Counter

from tests.support import copy_study, reviewer, reviewer_json


def hits(score):
    return {(row["run_id"], row["defect_id"]): row for row in score["verdicts"] if row["verdict"] == "hit"}


def test_worked_example(worked):
    expected = json.loads((worked / "expected.json").read_text())
    score = reviewer_json("score", "-C", worked)
    for name in ("verdicts", "findings"):
        keys = expected[name][0]
        assert sorted([row[key] for key in keys] for row in score[name]) == sorted(
            [row[key] for key in keys] for row in expected[name]
        )


def test_real_study_totals(ma11y):
    score = reviewer_json("score", "-C", ma11y)
    assert Counter(row["population"] for row in score["verdicts"]) == {
        "AChecker": 391,
        "Axe": 391,
        "QualWeb": 391,
    }
    assert Counter(row["population"] for row in hits(score).values()) == {
        "AChecker": 152,
        "Axe": 30,
        "QualWeb": 80,
    }
    assert {row["basis"] for row in hits(score).values()} == {"element"}
    assert Counter(row["verdict"] for row in score["verdicts"] if "silent" in row["caveats"]) == {"miss": 61}
    assert Counter(row["class"] for row in score["findings"]) == {
        "control": 1000,
        "baseline": 816,
        "hit": 262,
        "near_miss": 138,
    }


def test_real_study_loses_exactly_the_hits_that_its_controls_have(ma11y):
    verdicts = reviewer_json("score", "-C", ma11y)["verdicts"]
    lost = [row for row in verdicts if row["reason"] == "in_baseline"]
    assert lost == [row for row in verdicts if row["support"] and row["control_support"]]
    assert Counter(row["verdict"] for row in lost) == {"miss": 19}


def test_real_study_differs_from_its_authors_only_on_ras_under_qualweb(ma11y, shared_data):
    with (shared_data / "ma11y" / "authors-verdicts.csv").open(encoding="utf-8") as file:
        theirs = {row["run_id"] for row in csv.DictReader(file) if row["killed_revised"] == "1"}
    # The authors count a finding that was there before the mutation.
    verdicts = reviewer_json("score", "-C", ma11y)["verdicts"]
    ours = {row["run_id"]: row for row in verdicts if row["reason"] in ("passed", "in_baseline")}
    assert theirs <= ours.keys()
    only_ours = [ours[run_id] for run_id in ours.keys() - theirs]
    assert Counter((row["population"], row["defect_id"]) for row in only_ours) == {("QualWeb", "RAS"): 17}


def test_a_suite_personas_and_a_scanner_on_one_shop(shared_data, tmp_path):
    swag = copy_study(shared_data / "swag", tmp_path / "swag")
    detectors = reviewer_json("compare", "-C", swag)["detectors"]
    assert [(one["population"], one["planted"], one["noticed"], one["located"]) for one in detectors] == [
        ("suite", 10, 7, 3),
        ("personas", 10, 3.5, 2),
        ("axe", 10, 1, 1),
    ]
    assert [one["missed_no_effect"] for one in detectors] == [0, 5.5, 0]
    first_line = reviewer("compare", "-C", swag).stdout.splitlines()[0]
    assert first_line == "Of 10 planted defects, suite noticed 7, personas 3.5 and axe 1."

"""The ledger and the results file of `dead-chip`."""

from datetime import date

import pytest

from reviewer.followup.views.board import read_board
from reviewer.workspace import Workspace
from tests.support import git, reviewer_json


@pytest.fixture
def folder(copies):
    return copies / "dead-chip"


def test_the_ledger(folder):
    changes = {change["id"]: change for change in reviewer_json("resolve", "-C", folder)["changes"]}
    assert {name: (change["result"], change["design"]) for name, change in changes.items()} == {
        "separate-plans": ("resolved", "switch_back"),
        "screenshots": ("not_resolvable_yet", "off_on_off"),
        "cost-stop": ("not_resolvable_yet", "count"),
    }
    drifting = changes["screenshots"]
    assert [(block["rows"], block["median"]) for block in drifting["blocks"]] == [
        (44, 3.3),
        (79, 4.3),
        (68, 3.9),
    ]
    assert drifting["confounders"][0]["name"] == "drift"


def test_applying_the_resolved_change_gives_its_decision_an_outcome(folder, tmp_path):
    git(tmp_path, "clone", "--quiet", folder, ".")
    reviewer_json("resolve", "-C", tmp_path, "--apply")
    rulings = reviewer_json("rulings", "-C", tmp_path)["rulings"]
    (decision,) = [ruling for ruling in rulings if "coupling" in ruling.get("question", "")]
    (outcome,) = [ruling for ruling in rulings if "change:separate-plans" in ruling["subjects"]]
    assert outcome["kind"] == "outcome"
    assert f"ruling:{decision['id']}" in outcome["subjects"]


def test_the_audit(folder):
    assert [(row["effect"], row["code"]) for row in reviewer_json("audit", "-C", folder)["problems"]] == [
        ("extra_clicks", "interval_and_p_disagree"),
        ("give_ups", "record_and_summary_disagree"),
        ("seconds_lost", "mean_labelled_as_sum"),
    ]


@pytest.mark.parametrize("today", [date(2026, 1, 1), date(2026, 10, 20), date(2040, 1, 1)])
def test_looking_writes_nothing_on_any_day(folder, today):
    assert len(read_board(Workspace(folder), today=today).items) == 6
    assert git(folder, "status", "--porcelain") == ""

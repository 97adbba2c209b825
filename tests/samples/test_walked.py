"""The sample that was really run says what the manual says of it."""

import shutil

import pytest

from reviewer.tui.state.first_look import first_look
from reviewer.workspace import Workspace
from tests.support import git, reviewer, reviewer_json


def by_run(folder):
    return {verdict["run_id"]: verdict for verdict in reviewer_json("score", "-C", folder)["verdicts"]}


def test_its_verdicts(copies):
    verdicts = by_run(copies / "walked")
    runs = [(population, number) for population in ("first", "reseed", "cautious") for number in (1, 2)]
    # A number is a hit, and the sessions behind it.
    expected = {
        "dead_chip_full": [8, 8, 8, 8, 4, 4],
        "dead_chip_half": [1, "miss", 1, 3, 1, "miss"],
        "server_error": [12] * 6,
        "links_all": [12] * 6,
        "links_half": ["miss", "miss", "miss", "no_effect", "no_effect", "no_effect"],
        "wrong_hours": ["no_effect"] * 6,
        "faint_hours": ["no_effect"] * 6,
    }
    for defect, results in expected.items():
        own = [verdicts.pop(f"{population}.weekend.{defect}.{number}") for population, number in runs]
        assert [one["support"] if one["verdict"] == "hit" else one["verdict"] for one in own] == results
    assert not verdicts


def test_its_runs_name_a_commit_of_the_replayed_history(copies):
    query = "SELECT DISTINCT \"commit\" AS made_at FROM runs WHERE run_id != 'pilot'"
    (row,) = reviewer_json("sql", "-C", copies / "walked", query)["rows"]
    assert git(copies / "walked", "log", "-1", "--format=%s", row["made_at"]).strip() == "Freeze the study"


@pytest.mark.slow
def test_an_assertion_that_came_to_hold_still_shows_its_override(copies):
    assertions = reviewer_json("check", "-C", copies / "walked")["assertions"]
    assert [(a["result"], bool(a["deviation"])) for a in assertions] == [("holds", False), ("holds", True)]
    assert "overrode it earlier" in reviewer("check", "-C", copies / "walked").stdout


@pytest.mark.slow
def test_reruns_share_a_screenshot_in_the_report(copies, tmp_path):
    study = shutil.copytree(copies / "walked", tmp_path / "walked")
    reviewer("report", "-C", study)
    report = (study / "report" / "report.md").read_text("utf-8")
    assert report.count("**dead_chip_full** ● element") == 1
    assert "cautious.weekend.dead_chip_full.2, first.weekend.dead_chip_full.1" in report
    assert "holds now, but was overridden earlier" in report


def test_the_overview_pools_its_populations(copies):
    assert [cell.detector for cell in first_look(Workspace(copies / "walked")).cells] == [None] * 7

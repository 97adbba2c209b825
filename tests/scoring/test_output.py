"""What `score` prints for a person, and adopting another criterion."""

import re

import pytest

from reviewer.freeze.adopting import adopt
from reviewer.results.what_if import try_criterion
from reviewer.rulings.writer import RulingWriter
from reviewer.workspace import Workspace
from tests.support import commit_all, reviewer, reviewer_json, write_study


def test_what_the_tally_leaves_out_is_named(worked):
    text = reviewer("score", "-C", worked).stdout
    assert re.search(r"All +4 hits in 6 +67% +2 +2", text)
    assert all(
        f"Neither a hit nor a miss: 1 {verdict} verdict" in text
        for verdict in ("short", "no_effect", "not_scoreable")
    )
    assert "single_session: It rests on one session." in text
    assert "as frozen" not in text


@pytest.mark.slow
def test_detectors_are_ranked_and_not_added_up(tmp_path):
    write_study(
        tmp_path,
        'analysis.populations = "detectors"',
        defects="defect_id,page\nd,/a\ne,/b",
        runs="run_id,defect_id,population\nweak,*,weak\nstrong,*,strong",
        findings="run_id,finding_id,type,page\nweak,1,t,/a\nstrong,1,t,/a\nstrong,2,t,/b",
    )
    lines = re.findall(r"(?m)^(\S.*?) +(\d hits? in \d)", reviewer("score", "-C", tmp_path).stdout)
    assert lines == [("Detector strong", "2 hits in 2"), ("Detector weak", "1 hit in 2")]
    tallies = reviewer_json("score", "-C", tmp_path)["tally_by_population"]
    assert [(row["population"], row["hits"]) for row in tallies] == [("weak", 1), ("strong", 2)]


@pytest.mark.slow
def test_adopting_a_criterion_keeps_the_comments_of_study_toml(tmp_path):
    write_study(
        tmp_path,
        '# mine\ntitle = "T"\n',
        defects="defect_id,page\nd,/",
        runs="run_id,defect_id\nr,d",
        findings="run_id,finding_id,type,page,certainty\nr,1,t,/,possible",
    )
    workspace = Workspace(tmp_path)
    trial = try_criterion(workspace, {"count_possible": "yes"})
    assert trial.direction == "favourable"
    adopt(
        RulingWriter(workspace.record, "A", None), trial, "planned", "did", "why", "results", trial.direction
    )
    assert (
        tmp_path / "study.toml"
    ).read_text() == '# mine\ntitle = "T"\n\n[criterion]\ncount_possible = true\n'


@pytest.mark.slow
def test_a_criterion_that_only_changes_what_is_noticed_is_no_neutral_change(tmp_path):
    write_study(
        tmp_path,
        "format = 2\n",
        defects="defect_id,page\nd,/",
        runs="run_id,defect_id\nclean,\nr,d",
        findings="run_id,finding_id,type,page,certainty\nr,1,t,/next,possible",
    )
    reviewer("freeze", "-C", commit_all(tmp_path))
    assert try_criterion(Workspace(tmp_path), {"count_possible": "yes"}).direction == "favourable"
    (tmp_path / "study.toml").write_text("format = 2\ncriterion.count_possible = true\n")
    reviewer("amend", "-C", commit_all(tmp_path), "--why", "Count them")
    said = " ".join(reviewer("score", "-C", tmp_path).stdout.split())
    assert (
        "noticed 1 of 1" in said
        and "first registered, the answer would be: The detector noticed 0 of 1" in said
    )

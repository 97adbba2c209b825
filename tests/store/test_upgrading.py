"""Studies that earlier releases stored, some with their own use for a name that came later.

Never edit the files of tests/data/format-1/ or tests/data/format-1-second-release/.
"""

import csv
import json

import pytest

from reviewer.freeze.amending import amend
from reviewer.freeze.seals import seal
from reviewer.freeze.verifying import verify
from reviewer.workspace import Workspace
from tests.freeze.support import clone, codes, edit, notes
from tests.support import commit_all, copy_study, reviewer, reviewer_json, rulings, write_study
from tests.tables.support import load


def add_columns(path, **cells):
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row | cells for row in csv.DictReader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def scored(study):
    result = reviewer("score", "-C", study, "--json")
    return [row["verdict"] for row in json.loads(result.stdout)["verdicts"]], result.stderr


@pytest.fixture
def study(tmp_path):
    return copy_study("format-1", tmp_path / "study")


@pytest.mark.slow
def test_content_that_does_not_fit_stays_the_users_own(study):
    before, _ = scored(study)
    add_columns(study / "findings.csv", certainty="high", spellings="colour, color")
    add_columns(study / "events.csv", changed="2026-03-14")
    (study / "scanned.csv").write_text("document,pages\nreceipt.pdf,2\n")
    (study / "tested.csv").write_text("run_id,test,outcome\nlab 4,blood,negative\n")
    after, notices = scored(study)
    assert after == before
    assert all(word in notices for word in ("'high'", "'2026-03-14'", "scanned.csv", "tested.csv"))
    assert "high" in reviewer("sql", "-C", study, "SELECT DISTINCT extra['certainty'] FROM findings").stdout


def test_a_column_that_both_releases_showed_as_the_users_stays_in_extra(tmp_path):
    [row] = load(tmp_path, {"runs.csv": "run_id,seed\nr,7\n"})
    assert (row["seed"], row["extra"]) == ("7", {"seed": "7"})


@pytest.mark.parametrize("separator", [",", ",  "], ids=["by DuckDB", "in Python"])
@pytest.mark.parametrize("toml", ["format = 1", "format = 2"])
def test_a_detail_is_read_only_under_its_own_name_and_as_it_was_written(tmp_path, separator, toml):
    """Rulings hold digests of the snippet and the line, so these must be what the releases read."""
    rows = [
        ["run_id", "finding_id", "type", "snippet", "Line", "severity", "severity"],
        ["r", "1", "t", '"cafe\u0301"', "toys", "high", "low"],
    ]
    [row] = load(tmp_path, {"findings.csv": "\n".join(map(separator.join, rows))}, toml)
    assert (row["snippet"], row["line"], row["severity"]) == ("cafe\u0301", None, "high")
    also_the_users = {"snippet": "cafe\u0301", "severity": "high"} if toml == "format = 1" else {}
    assert row["extra"] == {"Line": "toys", "severity (7)": "low"} | also_the_users


def test_a_study_that_the_second_release_stored_opens_whole(tmp_path):
    stored = copy_study("format-1-second-release", tmp_path / "study")
    store = Workspace(stored).store
    assert {row["run_id"]: (row["verdict"], row["basis"]) for row in store.rows("FROM verdicts")} == {
        "by-hand": ("hit", "element"),
        "traced": ("hit", "element"),
        "scanner.site.no_label": ("hit", "element"),
        "scanner.site.crash": ("short", None),
    }
    tables = ("findings", "evidence", "sessions", "events", "scanned")
    assert [store.value(f"SELECT count(*) FROM {table}") for table in tables] == [22, 4, 1, 5, 2]
    assert store.rows(
        "SELECT attempts, commit[:7] AS start, deviation, extra FROM runs WHERE status = 'failed'"
    ) == [{"attempts": 1, "start": "07b2131", "deviation": "2cb129b396f4", "extra": None}]
    assert store.rows("SELECT summary, extra FROM findings WHERE run_id = 'by-hand'") == [
        {"summary": "'+' does\nnothing", "extra": {"certainty": "weak"}}
    ]
    ours = "SELECT count({}) FROM {} WHERE extra IS NULL"
    details = [("severity", "findings"), ("line", "findings"), ("certainty", "evidence")]
    assert all(store.value(ours.format(*detail)) for detail in details)
    assert [ruling["status"] for ruling in rulings(stored)] == ["current"] * 3
    assert [one["result"] for one in reviewer_json("check", "-C", stored)["assertions"]] == ["holds"]


@pytest.mark.parametrize(
    ("name", "file", "old", "new"),
    [
        ("format-1", "findings.csv", "\n001,f1,", "\n001,f1,another_"),
        ("format-1-second-release", "events/traced-d84973128c.csv", "#gone", "#here"),
    ],
)
def test_a_stored_study_verifies_and_its_seals_still_bind(tmp_path, name, file, old, new):
    # The stored files come without their history; a shallow clone is how git says so.
    stored = clone(commit_all(copy_study(name, tmp_path / "origin")), tmp_path / "study", "--depth=1")
    # A new run makes `verify` compare each earlier run with its hash in the manifest.
    (stored / "runs").mkdir(exist_ok=True)
    (stored / "runs" / "zz.csv").write_text("run_id\nlater\n")
    result = verify(stored)
    assert (result.problems, result.edited_runs) == ([], [])
    edit(stored / file, old, new)
    assert codes(stored) & {"baseline_changed", "results_changed"}


@pytest.mark.slow
def test_a_stored_study_can_be_sealed_more_fully_and_amended(tmp_path):
    origin = commit_all(copy_study("format-1-second-release", tmp_path / "origin"))
    stored = clone(origin, tmp_path / "study", "--depth=1")
    assert "left out columns of events, pictures: traced." in notes(stored)
    assert [one.run_id for one in seal(Workspace(stored), every_run=True).seals] == ["traced"]
    edit(stored / "study.toml", "Stored", "Kept")
    assert amend(Workspace(stored), "A new title").runs.runs == []
    assert "left out" not in notes(stored)
    # The runs' hashes are now those of the new link, which covers more than the freeze did.
    (stored / "runs" / "zz.csv").write_text("run_id\nlater\n")
    assert verify(stored).edited_runs == []


def test_a_run_that_differs_from_its_earlier_seal_gets_no_fuller_one(tmp_path):
    stored = copy_study("format-1-second-release", tmp_path / "study")
    edit(stored / "events" / "traced-d84973128c.csv", "#gone", "#here")
    sealing = seal(Workspace(stored), every_run=True)
    assert (sealing.seals, sealing.differing) == ([], ["traced"])


@pytest.mark.parametrize(("listed", "left_out"), [("a", True), ("ab", False)])
def test_a_partial_sessions_file_that_the_first_release_ignored_is_left_out(tmp_path, listed, left_out):
    write_study(
        tmp_path,
        defects="defect_id,page\nd,/",
        runs="run_id,defect_id\nr,d",
        findings="run_id,finding_id,type,page\nr,1,t,/",
        evidence="run_id,finding_id,session_id\nr,1,a\nr,1,b",
    )
    rows = [f'{{"run_id": "r", "session_id": "{session}"}}\n' for session in listed]
    (tmp_path / "sessions.ndjson").write_text("".join(rows))
    workspace = Workspace(tmp_path)
    assert [(row["verdict"], row["support"]) for row in workspace.store.rows("FROM verdicts")] == [("hit", 2)]
    notices = " ".join(workspace.notices())
    assert ("sessions.ndjson is left out" in notices and "session_id 'b'" in notices) == left_out

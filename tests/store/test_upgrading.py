"""A study of the first release that already uses one of the added names."""

import csv
import json

import pytest

from reviewer.workspace import Workspace
from tests.support import copy_study, reviewer, write_study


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
    after, notices = scored(study)
    assert after == before
    assert all(word in notices for word in ("'high'", "'2026-03-14'", "scanned.csv"))
    assert "high" in reviewer("sql", "-C", study, "SELECT DISTINCT extra['certainty'] FROM findings").stdout


@pytest.mark.slow
def test_content_that_fits_never_moves_a_verdict_silently(study):
    before, _ = scored(study)
    add_columns(study / "findings.csv", certainty="possible")
    after, notices = scored(study)
    assert "hit" in before and "hit" not in after
    assert (
        f"findings.certainty had a meaning, and that meaning moves {before.count('hit')} verdicts" in notices
    )
    with (study / "study.toml").open("a") as file:
        file.write('\n[columns.findings]\ncertainty = ""\n')
    assert scored(study)[0] == before


@pytest.mark.slow
def test_a_query_still_finds_a_column_that_fits_in_extra(study):
    add_columns(study / "findings.csv", fingerprint="ab12", certainty="possible", owner="checkout team")
    add_columns(study / "events.csv", screenshot="shots/1.png")
    query = """
        SELECT DISTINCT f.extra['fingerprint'], f.extra['certainty'], f.extra['owner'], e.extra['screenshot']
        FROM findings f, events e
    """
    (row,) = json.loads(reviewer("sql", "-C", study, query, "--json").stdout)["rows"]
    assert list(row.values()) == ["ab12", "possible", "checkout team", "shots/1.png"]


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
    assert [(row["verdict"], row["support"]) for row in workspace.store.verdicts()] == [("hit", 2)]
    notices = " ".join(workspace.notices())
    assert ("sessions.ndjson is left out" in notices and "session_id 'b'" in notices) == left_out

import pytest

from reviewer.freeze import amending
from reviewer.results import assertions
from reviewer.results.assertions import check_assertions
from reviewer.study.settings import Assertion
from reviewer.workspace import Workspace
from tests.freeze.support import append, edit
from tests.support import commit_all, copy_study, reviewer, reviewer_json

FAILING = """
[[assertions]]
id = "all/hit"
says = "All | hit"
sql = "SELECT bool_and(verdict = 'hit') FROM verdicts"
"""
DEVIATION = ("--planned", "a", "--did", "b", "--why", "c", "--seen", "results")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(copy_study("worked-example", tmp_path_factory.mktemp("asserted") / "study"))


@pytest.mark.slow
def test_only_one_true_holds(workspace):
    cases = [
        ("SELECT count(*) > 0 FROM verdicts;", "holds", None),
        ("SELECT count(*) = 0 FROM verdicts", "fails", None),
        ("SELECT bool_and(verdict = 'hit') FROM verdicts WHERE defect_id = 'later'", "pending", None),
        ("SELECT verdict = 'hit' FROM verdicts WHERE defect_id = 'later'", "pending", None),
        ("SELECT NULL", "pending", None),
        ("SELECT 1", "fails", "not SQL's true"),
        ("SELECT 'true'", "fails", "not SQL's true"),
        ("SELECT true, true", "fails", "2 columns"),
        ("SELECT true FROM verdicts", "fails", "several rows"),
        ("SELECT absent FROM verdicts", "fails", "absent"),
        ("SELECT true; SELECT true", "fails", "one query"),
        ("DROP VIEW verdicts", "fails", "only reads"),
        ("SELECT count(*) > 0 FROM read_text('study.toml')", "fails", "can't read or write files"),
    ]
    checked = check_assertions(workspace, assertions=[Assertion("a", "Says", sql) for sql, _, _ in cases])
    for (sql, result, said), one in zip(cases, checked, strict=True):
        assert one.result == result, sql
        assert said in one.error if said else one.error is None, sql


def test_an_endless_query_fails(workspace, monkeypatch):
    monkeypatch.setattr(assertions, "MOST_SECONDS", 0.1)
    endless = Assertion("a", "Says", "SELECT sum(hash(range)) > 0 FROM range(100_000_000_000)")
    (checked,) = check_assertions(workspace, assertions=[endless])
    assert checked.result == "fails" and "past the limit" in checked.error


def results(folder, status):
    return [
        (one["id"], one["result"])
        for one in reviewer_json("check", "-C", folder, status=status)["assertions"]
    ]


@pytest.mark.slow
def test_only_a_standing_deviation_that_names_it_overrides_a_failure(worked):
    assert results(worked, 0) == []
    append(worked / "study.toml", FAILING)
    reviewer("deviation", "-C", worked, "item:study.toml", *DEVIATION)
    assert "reviewer deviation assertion:all%2Fhit" in reviewer("check", "-C", worked, status=1).stdout
    deviation = reviewer_json("deviation", "-C", worked, "assertion:all%2Fhit", *DEVIATION)["id"]
    assert results(worked, 0) == [("all/hit", "overridden")]
    reviewer("withdraw", "-C", worked, deviation, "--why", "Too hasty")
    assert results(worked, 1) == [("all/hit", "fails")]


@pytest.mark.slow
def test_rewriting_a_failed_assertion_takes_an_amendment_which_shows_it(worked):
    append(worked / "study.toml", FAILING)
    reviewer("freeze", "-C", commit_all(worked))
    deviation = reviewer_json("deviation", "-C", worked, "assertion:all%2Fhit", *DEVIATION)["id"]
    assert (
        f"| overridden: it fails, and the deviation {deviation}"
        in amending.amend(Workspace(worked), "", dry_run=True).markdown
    )
    reviewer("withdraw", "-C", worked, deviation, "--why", "Too hasty")
    edit(worked / "study.toml", "bool_and", "bool_or")
    assert results(worked, 1) == [("all/hit", "fails")]
    now, _, before = amending.amend(Workspace(worked), "Weaker").markdown.partition("as they were.")
    assert r"| all/hit | All \| hit | holds |" in now and r"| all/hit | All \| hit | fails |" in before
    assert results(worked, 0) == [("all/hit", "holds")]

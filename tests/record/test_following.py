"""A call follows its finding when the results are loaded again, and never lands on another."""

import pytest

from tests.record.support import Desk, one_run
from tests.support import write_study

A, B = ("1", "#a", "3 clicks"), ("2", "#b", "on b")
TWIN, COPY = ("2", "#a", "other words"), ("2", "#a", "3 clicks")
UNCLEAR = "it can't be told from findings like it"

CASES = {
    "loaded in another order": ([A, B], [B, A], "1", ""),
    "ids swapped": ([A, B], [("1", *B[1:]), ("2", *A[1:])], "2", "it was numbered 1"),
    "a count in the message changed": (
        [A, B],
        [("1", "#a", "4 clicks"), B],
        "1",
        "its summary has changed since",
    ),
    "renumbered and reworded": (
        [A],
        [("9", "#a", "4 clicks")],
        "9",
        "it was numbered 1; its summary has changed since",
    ),
    "gone, and its id reused": ([A, B], [("1", *B[1:])], None, "the finding is gone"),
    "gained a twin": ([A], [A, TWIN], "1", ""),
    "renumbered beside a new twin": ([A], [("8", *A[1:]), TWIN], None, UNCLEAR),
    "a new twin took its id": ([A], [("1", *TWIN[1:]), ("2", *A[1:])], None, UNCLEAR),
    "twins swapped ids": ([A, TWIN], [("1", *TWIN[1:]), ("2", *A[1:])], "2", "it was numbered 1"),
    "only its twin is left, under its id": ([A, TWIN], [("1", *TWIN[1:])], None, UNCLEAR),
    "a twin was reworded": ([A, TWIN], [("1", "#a", "4 clicks"), TWIN], None, UNCLEAR),
    "its line moved": ([("1", "line 4", "x")], [("1", "line 5", "x")], "1", "it was at line 4"),
    "another took its line": ([("1", "line 4", "x")], [("1", "line 4", "y")], None, UNCLEAR),
    "something else is said of its page": ([("1", "", "Lost")], [("1", "", "Slow")], None, UNCLEAR),
    "identical twins in another order": ([A, COPY], [COPY, A], "1", ""),
    "only its identical twin is left": ([A, COPY], [COPY], None, UNCLEAR),
}


@pytest.fixture(scope="module")
def reloaded(tmp_path_factory):
    """Each case is a run of one study, which is ruled on and then loaded again."""
    folder = tmp_path_factory.mktemp("reloaded")

    def load(state):
        rows = [
            f"{n},{id},click,/,{','.join(rest)}"
            for n, case in enumerate(CASES.values())
            for id, *rest in case[state]
        ]
        runs = "\n".join(["run_id", *map(str, range(len(CASES)))])
        findings = "\n".join(["run_id,finding_id,type,page,element,summary", *rows])
        return Desk(write_study(folder, defects="defect_id", runs=runs, findings=findings))

    before = load(0)
    rulings = {name: before.rule(f"finding:{n}/1", "confirmed") for n, name in enumerate(CASES)}
    return load(1), rulings


@pytest.mark.parametrize("name", CASES)
def test_where_a_call_applies(reloaded, name):
    desk, rulings = reloaded
    _, _, applies_to, note = CASES[name]
    called = desk.record.ruled().rows(
        "SELECT finding_id FROM ruled_findings WHERE call = 'confirmed' AND run_id = ?",
        [str(list(CASES).index(name))],
    )
    assert [row["finding_id"] for row in called] == ([applies_to] if applies_to else [])
    assert (desk.status(rulings[name]), desk.note(rulings[name])) == (
        "current" if applies_to else "stale",
        note,
    )


@pytest.mark.slow
def test_identical_findings_each_keep_their_own_call(tmp_path):
    desk = Desk(one_run(tmp_path, A, COPY))
    desk.rule("finding:r/1", "confirmed")
    desk.rule("finding:r/2", "duplicate")
    assert Desk(one_run(tmp_path, COPY, A)).finding_calls() == {"1": "confirmed", "2": "duplicate"}


@pytest.mark.slow
def test_new_evidence_is_pointed_out_but_its_order_is_not(tmp_path):
    ruling = Desk(one_run(tmp_path, A, evidence=["r,1,s", "r,1,t"])).rule("finding:r/1", "confirmed")
    assert Desk(one_run(tmp_path, A, evidence=["r,1,t", "r,1,s"])).note(ruling) == ""
    desk = Desk(one_run(tmp_path, A, evidence=["r,1,s"]))
    assert (desk.status(ruling), desk.note(ruling)) == ("current", "its evidence has changed since")


@pytest.mark.slow
def test_evidence_tells_twins_apart(tmp_path):
    Desk(one_run(tmp_path, A, COPY, evidence=["r,1,s", "r,2,t"])).rule("finding:r/1", "confirmed")
    assert Desk(one_run(tmp_path, A, COPY, evidence=["r,1,t", "r,2,s"])).finding_calls() == {"2": "confirmed"}


@pytest.mark.slow
def test_a_call_under_the_new_id_supersedes_the_one_under_the_old(tmp_path):
    both = Desk(one_run(tmp_path, A, B)).rule("finding:r/1 finding:r/2", "confirmed")
    desk = Desk(one_run(tmp_path, ("1", *B[1:]), ("2", *A[1:])))
    assert desk.rule("finding:r/2", "unsure").supersedes == [both.id]
    assert Desk(one_run(tmp_path, A, B)).finding_calls() == {"1": "unsure", "2": "confirmed"}


@pytest.mark.slow
def test_a_stale_call_outlives_one_on_the_finding_that_took_its_id(tmp_path):
    Desk(one_run(tmp_path, A)).rule("finding:r/1", "confirmed")
    assert Desk(one_run(tmp_path, ("1", *B[1:]))).rule("finding:r/1", "unsure").supersedes == []
    assert Desk(one_run(tmp_path, A, B)).finding_calls() == {"1": "confirmed", "2": "unsure"}


def test_another_host_or_query_is_the_same_page(worked):
    ruling = Desk(worked).rule("finding:002/f1", "confirmed")
    findings = worked / "findings.csv"
    findings.write_text(findings.read_text().replace("https://guide.example/?utm=x", "http://localhost:81/"))
    desk = Desk(worked)
    assert (desk.status(ruling), desk.note(ruling)) == ("current", "")

import random

import pytest

from reviewer.cli import importing
from reviewer.runs.numbering import number_rows
from reviewer.workspace import Workspace
from tests.intake.reports import axe, issue, pa11y_ci, save
from tests.support import reviewer, reviewer_json, write_study

HIT = ("image-alt", "#logo", "No text")


@pytest.fixture
def study(tmp_path, monkeypatch):
    # Scoring the study after each import is slow, and its notices are tested with the cases.
    monkeypatch.setattr(importing, "_warn_of_study", lambda request, runs, notes: None)
    return write_study(
        tmp_path / "study", defects="defect_id,page,element,expects\nno_alt,/cart,#logo,image-alt"
    )


def bring(study, report, *flags, run="r1"):
    return reviewer_json(
        "import", save(study.parent / "report.json", report), "--run", run, "-C", study, *flags
    )


def refusal(study, report, *flags, run="r1"):
    before = contents(study)
    path = save(study.parent / "report.json", report)
    said = reviewer("import", path, "--run", run, "-C", study, *flags, status=2).stderr
    assert contents(study) == before
    return said


def contents(study):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in study.rglob("*.csv")}


def verdicts(study):
    return [verdict["verdict"] for verdict in reviewer_json("score", "-C", study)["verdicts"]]


def findings(study):
    return Workspace(study).record.ruled().rows("FROM ruled_findings ORDER BY finding")


@pytest.mark.slow
def test_a_control_and_a_seeded_run_are_scored(study):
    bring(study, axe(("list", "ul")), run="control")
    imported = bring(study, axe(HIT, ("list", "ul")), "--defect", "no_alt")
    assert imported["reports"][0]["left"] == {"passed": 2, "needing review": 1, "not applicable": 1}
    assert verdicts(study) == ["hit"]
    assert sorted(finding["class"] for finding in findings(study)) == ["baseline", "control", "hit"]


@pytest.mark.slow
def test_the_same_report_changes_nothing_and_another_needs_replace(study):
    bring(study, axe(HIT, ("list", "ul")), "--defect", "no_alt")
    before = contents(study)
    assert bring(study, axe(("list", "ul"), HIT), "--defect", "no_alt")["action"] == "unchanged"
    assert contents(study) == before
    assert "--replace" in refusal(study, axe(HIT))
    assert "--replace" in refusal(study, axe(HIT, ("list", "ul")), "--pairing", "other")


@pytest.mark.slow
def test_replace_keeps_rulings_and_the_arm(study):
    twin = ("region", "div", "Outside")
    bring(study, axe(("image-alt", "#logo", "3 lack text"), twin, twin, ("list", "ul")), "--defect", "no_alt")
    ids = [finding["finding_id"] for finding in findings(study)]
    reviewer("rule", *(f"finding:r1/{id}" for id in ids), "--as", "confirmed", "-C", study)
    replaced = bring(
        study, axe(twin, ("aria", "nav"), twin, ("image-alt", "#logo", "12 lack text")), "--replace"
    )
    assert [[f["type"] for f in replaced[key]] for key in ("new", "gone")] == [["aria"], ["list"]]
    assert [(finding["type"], finding["call"]) for finding in findings(study)] == [
        ("image-alt", "confirmed"),
        ("region", "confirmed"),
        ("region", "confirmed"),
        ("aria", None),
    ]
    assert verdicts(study) == ["hit"]


def test_twins_keep_their_own_ids_in_any_order():
    def twins(count):
        words = ("Wide", "Tall", "Tall")
        return [{"type": "t", "page": "/", "element": "a", "summary": f"{w} {count} times"} for w in words]

    numbered = number_rows(twins(1), [], {"2"}).findings
    assert list(numbered) == ["1", "3", "4"]
    earlier = list(numbered.values())
    for seed in range(10):
        later = number_rows(random.Random(seed).sample(twins(20), 3), earlier, {"2"})
        assert [finding["summary"][:4] for finding in later.findings.values()] == ["Tall", "Tall", "Wide"]
        assert not later.new and not later.gone
    assert list(number_rows(twins(1)[:2], earlier, ()).gone) == ["3"]


@pytest.mark.slow
def test_any_run_id_gets_files_of_its_own(study):
    ids = ["A", "a", "../up", "CON", "007", "试验", "x" * 400]
    for run_id in ids:
        bring(study, axe(HIT), run=run_id)
    assert len({path.name.lower() for path in (study / "runs").iterdir()}) == len(ids)
    assert {finding["run_id"] for finding in findings(study)} == set(ids)


def test_bad_input_writes_nothing(study):
    assert "Did you mean 'no_alt'" in refusal(study, axe(HIT), "--defect", "noalt")
    assert "--run" in refusal(study, axe(HIT), run=" ")
    assert "totals" in refusal(study, axe(HIT), run="Total")
    assert "not a report" in refusal(study, {})


@pytest.mark.slow
def test_a_run_in_the_users_own_table_only_gets_findings(study):
    write_study(study, runs="run_id,defect_id\nr1,no_alt", findings="run_id,finding_id,type\nr1,1,mine")
    assert "Leave out --population" in refusal(study, axe(HIT), "--population", "axe")
    assert "status to failed" in refusal(study, pa11y_ci(cart=[{}]))
    assert len(bring(study, axe(HIT), "--defect", "no_alt")["written"]) == 2
    assert [(f["finding_id"], f["class"]) for f in findings(study)] == [("1", "unchecked"), ("2", "hit")]
    write_study(study, evidence="run_id,finding_id,session_id\nr1,2,s1")
    assert "evidence table points at" in refusal(study, axe(), "--replace")


@pytest.mark.slow
@pytest.mark.parametrize(
    "mapping", ['type = "Rule"', 'type = "severity"', 'type = "summary"\nsummary = "type"', 'page = "Line"']
)
def test_column_mappings_leave_imports_whole(study, mapping):
    write_study(study, f"[columns.findings]\n{mapping}\n[columns.runs]\nrun_id = 'Scan'")
    bring(study, axe(HIT), "--defect", "no_alt")
    assert verdicts(study) == ["hit"]
    assert bring(study, axe(HIT))["action"] == "unchanged"


@pytest.mark.slow
def test_page_names_one_page_but_never_merges_several(study):
    bring(study, [issue()], "--page", "/cart", run="a")
    bring(study, axe(HIT), "--page", "/mine", run="b")
    bring(study, pa11y_ci(one=[issue()], two=[]), "--page", "/mine", run="c")
    assert [finding["page"] for finding in findings(study)] == ["/cart", "/mine", "/one"]


@pytest.mark.slow
def test_a_broken_scan_is_never_a_miss(study):
    assert "failed to load" in bring(study, pa11y_ci(cart=[{}]), "--defect", "no_alt")["failure"]
    assert verdicts(study) == ["short"]
    bring(study, [], "--replace")
    assert verdicts(study) == ["miss"]


def test_another_test_that_fails_at_the_same_element_is_another_finding():
    def failed(test):
        return {"type": "test_failed", "element": "#a", "summary": f"{test}: Timeout", "fingerprint": test}

    earlier = list(number_rows([failed("pays 1")], [], ()).findings.values())
    assert number_rows([failed("pays 2")], earlier, ()).ids == ["2"]

"""A study that the first release imported and ruled on. Never edit it: it is as that release wrote it."""

import pytest

from reviewer.common.job import Job
from reviewer.runs.after_import import notices_after_import
from reviewer.runs.writer import RunDiffers
from tests.intake.test_cases import REAL, RELOADS, bring
from tests.record.support import Desk
from tests.support import copy_study, write_study


@pytest.fixture
def study(tmp_path):
    return copy_study("imported-by-first-release", tmp_path / "study")


def statuses(study):
    desk = Desk(study)
    (ruling,) = desk.record.rulings
    return {claim.written: str(claim.target) for claim in desk.record.standing.claims_of(ruling)}


@pytest.mark.slow
def test_its_reports_import_again_and_keep_every_ruling(study):
    reports = {
        "page": study / "page.json",
        "twins": study / "twins.json",
        "clean": REAL / "bandit-before.sarif",
    }
    for run_id, report in reports.items():
        with pytest.raises(RunDiffers, match=r"0 new, 0 gone\). Add --replace"):
            bring(study, report, run_id)
        replaced = bring(study, report, run_id, replace=True)[0]
        assert (replaced.action, replaced.numbered.new, replaced.numbered.gone) == ("replaced", {}, {})
    now = statuses(study)
    assert len(now) == 12
    # That finding quoted a password, which is now removed, so its call is kept for another look.
    assert [written for written, target in now.items() if written != target] == ["finding:clean/3"]


@pytest.mark.slow
def test_an_old_call_never_passes_to_what_moved_into_its_place(study):
    bring(study, RELOADS / "nth-child" / "after.json", "page", replace=True)
    assert statuses(study)["finding:page/2"] == "None"


@pytest.mark.slow
def test_a_control_without_fingerprints_is_compared_by_element_and_import_says_so(study):
    saved = bring(study, REAL / "bandit-after.sarif", "seeded", population="bandit", defect_id="eval")[0]
    assert (
        "'clean' has no fingerprints" in notices_after_import(study, [saved], Job(), expect_controls=True)[-1]
    )
    classes = Desk(study).workspace.store.rows("FROM findings WHERE run_id = 'seeded' AND type <> 'B105'")
    assert sorted(row["class"] for row in classes) == ["baseline"] * 8 + ["hit"]


@pytest.mark.slow
def test_a_users_own_fingerprint_column_leads_a_call_to_its_finding(tmp_path):
    def findings(*rows):
        lines = [f"r,{id},lint,a.py,line {line},Unsafe,{own}" for id, line, own in rows]
        table = "\n".join(["run_id,finding_id,type,page,element,summary,fingerprint", *lines])
        return write_study(tmp_path, defects="defect_id,page\nd,a.py", runs="run_id\nr", findings=table)

    Desk(findings((1, 1, "aa"), (2, 2, "bb"))).rule("finding:r/2", "confirmed")
    assert Desk(findings((1, 1, "cc"), (2, 2, "aa"), (3, 3, "bb"))).finding_calls() == {"3": "confirmed"}

"""Reports that a careless reading gets wrong without a word. Each stands for a kind of fault."""

from collections import Counter

import pytest

from reviewer.importing.files import import_scans
from reviewer.importing.output import OutputOptions, output_of_reports
from reviewer.runs.writer import NewRun, save_runs
from reviewer.scanners.reports import read_report
from reviewer.workspace import Workspace
from tests.record.support import Desk
from tests.support import DATA, copy_study, reviewer, write_study

SCANS, RELOADS, REAL = DATA / "cases" / "scans", DATA / "cases" / "reloads", DATA / "scans"
# The verdict, and the classes of the seeded run's findings.
RIGHT = {
    "sarif-error-notification": ("short", []),
    "axe-rule-crashed": ("short", []),
    "lighthouse-audit-errored": ("short", []),
    "axe-browser-error-page": ("short", []),
    "lighthouse-status-404": ("short", []),
    "lighthouse-redirected": ("short", ["baseline"]),
    "lighthouse-informative": ("hit", ["hit"]),
    "lighthouse-old-hash-route": ("hit", ["hit"]),
    "percent-encoded-page": ("hit", ["hit"]),
    "sarif-second-location": ("hit", ["hit"]),
    "sarif-line-minus-one": ("hit", ["hit"]),
    "axe-bare-violations": ("hit", ["hit"]),
    "line-shift": ("hit", ["baseline", "hit"]),
    "selector-respelled": ("hit", ["baseline", "hit"]),
    "generated-id": ("hit", ["baseline", "hit"]),
    "same-selector-twice": ("miss", ["baseline", "false_positive"]),
    "absolute-paths": ("hit", ["baseline", "hit"]),
    "query-only-pages": ("miss", ["baseline"]),
}
OPTIONS = {
    "axe-bare-violations": OutputOptions(page="/"),
    "absolute-paths": OutputOptions(roots=["/builds/job-1", "/builds/job-2/"]),
}


def bring(study, report, run_id, options=None, replace=False, **arm):
    return import_scans(study, [read_report(report)], run_id, arm, options, replace)


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    """All the cases in one study, each as a population with a defect of its own."""
    rows = [(SCANS / case / "defects.csv").read_text("utf-8").splitlines()[1] for case in RIGHT]
    defects = [case + row.removeprefix("d") for case, row in zip(RIGHT, rows, strict=True)]
    study = write_study(
        tmp_path_factory.mktemp("cases"),
        '[pages]\nkeep_query = ["id"]\n',
        defects="\n".join(["defect_id,page,element,expects", *defects]),
    )
    runs = []
    for case in RIGHT:
        for run_id, report, planted in ((f"{case} clean", "clean.json", None), (case, "seeded.json", case)):
            path, arm = SCANS / case / report, {"population": case, "defect_id": planted}
            if case in OPTIONS:
                bring(study, path, run_id, OPTIONS[case], **arm)
                continue
            # Saving these together is several times quicker than importing each.
            output = output_of_reports([read_report(path)], OutputOptions())
            runs.append(NewRun(run_id, arm | {"status": "failed" if output.failure else "ok"}, output.tables))
    save_runs(study, runs)
    return Workspace(study).store


@pytest.mark.parametrize("case", RIGHT)
def test_a_scan_gives_its_right_result(scored, case):
    verdict = scored.value("SELECT verdict FROM verdicts WHERE run_id = ?", [case])
    classes = scored.rows("SELECT class FROM findings WHERE run_id = ? ORDER BY class", [case])
    assert (verdict, [row["class"] for row in classes]) == RIGHT[case]


def test_what_was_not_scanned_says_so_and_no_line_is_a_hit_on_the_page(scored):
    rows = scored.rows("SELECT run_id FROM verdicts WHERE list_contains(caveats, 'not_scanned')")
    assert {row["run_id"] for row in rows} >= {
        "axe-rule-crashed",
        "lighthouse-audit-errored",
        "lighthouse-redirected",
    }
    assert scored.value("SELECT basis FROM verdicts WHERE run_id = 'sarif-line-minus-one'") == "page"


@pytest.mark.slow
@pytest.mark.parametrize(("case", "mend"), [("absolute-paths", "--root"), ("query-only-pages", "keep_query")])
def test_import_says_when_the_tables_do_not_meet(tmp_path, case, mend):
    study = copy_study(SCANS / case, tmp_path / "study")
    said = reviewer("import", study / "seeded.json", "--run", "r", "--defect", "d", "-C", study).stderr
    assert mend in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "ruled", "new"), [("line-shift", "sys", 0), ("nth-child", "city", 0), ("new-port", "b.png", 0)]
)
def test_a_call_stays_on_its_finding_when_the_scan_is_made_again(tmp_path, case, ruled, new):
    study = write_study(tmp_path, defects="defect_id,page\nd,/")
    last = list(bring(study, RELOADS / case / "before.json", "r")[0].numbered.findings)[-1]
    Desk(study).rule(f"finding:r/{last}", "confirmed")
    numbered = bring(study, RELOADS / case / "after.json", "r", replace=True)[0].numbered
    assert (len(numbered.new), len(numbered.gone)) == (new, 0)
    (called,) = Desk(study).finding_calls()
    assert ruled in numbered.findings[called]["summary"] + numbered.findings[called]["snippet"]


@pytest.mark.slow
def test_a_call_does_not_pass_to_a_new_twin(tmp_path):
    study = copy_study(RELOADS / "new-twin", tmp_path / "study")
    ruling = Desk(study).rule("finding:r/1", "confirmed")
    (study / "after.csv").replace(study / "findings.csv")
    desk = Desk(study)
    assert (desk.finding_calls(), desk.status(ruling)) == ({}, "stale")
    assert desk.record.standing.current_subjects(ruling) == []


@pytest.mark.slow
def test_real_scanners_give_no_false_positive_for_an_untouched_finding(tmp_path):
    defects = "defect_id,page,element,expects\nhero,/,#hero,image-alt\neval,app.py,line 18,S307;F821;B307"
    study = write_study(tmp_path, defects=defects)
    for tool, defect in (("axe", "hero"), ("ruff", "eval"), ("bandit", "eval")):
        for state, planted in (("before", None), ("after", defect)):
            (report,) = REAL.glob(f"{tool}-{state}.*")
            options = OutputOptions(roots=[f"/builds/{state}"])
            bring(study, report, f"{tool}-{state}", options, population=tool, defect_id=planted)
    rows = Workspace(study).store.rows("FROM findings WHERE class <> 'control'")
    assert Counter((row["population"], row["class"]) for row in rows) == {
        ("axe", "baseline"): 16,
        ("axe", "hit"): 1,
        ("axe", "false_positive"): 1,
        ("ruff", "baseline"): 18,
        ("ruff", "hit"): 2,
        ("bandit", "baseline"): 9,
        ("bandit", "hit"): 1,
    }
    # The patch gave the list its first text, so axe is right that this one is new.
    assert [(r["type"], r["element"]) for r in rows if r["class"] == "false_positive"] == [("region", "ul")]

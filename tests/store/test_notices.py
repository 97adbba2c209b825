"""Likely mistakes are pointed out, and don't stop the scoring."""

import pytest

from reviewer.workspace import Workspace
from tests.support import reviewer, write_study


def test_a_notice_names_the_value(tmp_path):
    toml = '[analysis]\nreference_population = "nobody"\n[[ceilings]]\ndefect_id = "gone"\nrate = 0.5'
    runs = "run_id,defect_id,population,pairing,target\na,d,First,p,one\nb,,first,p,two"
    write_study(tmp_path, toml, defects="defect_id\nd", runs=runs, findings="run_id,finding_id,type")
    said = reviewer("score", "-C", tmp_path).stderr
    assert "populations 'First' and 'first' differ only in case" in said
    assert "'p' is used on 2 targets" in said
    assert "a ceiling for 'gone'" in said
    assert "reference population 'nobody'" in said


def test_the_reference_population_is_not_missed_before_any_seeded_run(tmp_path):
    toml = '[analysis]\nreference_population = "first"'
    write_study(tmp_path, toml, defects="defect_id\nd", runs="run_id\na", findings="run_id,finding_id,type")
    assert not any("reference" in notice for notice in Workspace(tmp_path).notices())


def test_a_sound_study_has_none(worked):
    assert reviewer("score", "-C", worked).stderr == ""


DEFECT = "defect_id,page,element,expects\nd,/cart,#pay,image-alt"
RUNS = "run_id,defect_id,population\nclean,,axe\nseeded,d,axe"
FINDINGS = "run_id,finding_id,type,page,fingerprint\n"
HIT = FINDINGS + "seeded,1,image-alt,/cart,"
UNMET = {
    "pages": (
        {"findings": FINDINGS + "seeded,1,image-alt,/Cart.html,\nseeded,2,image-alt,/help,"},
        "of 'axe' is on any defect's page: a defect is on '/cart', and the nearest finding on '/Cart.html'",
    ),
    "absolute paths": (
        {"defects": "defect_id,page\nd,src/a.py", "findings": FINDINGS + "seeded,1,t,file:///ci/7/src/a.py,"},
        "such as --root /ci/7.",
    ),
    "a missing slash": ({"defects": "defect_id,page\nd,cart"}, "with its leading slash"),
    "types": (
        {"findings": FINDINGS + "seeded,1,imageAlt,/cart,\nseeded,2,region,/cart,"},
        "a defect expects 'image-alt', and the nearest type is 'imageAlt'",
    ),
    "merged scans": (
        {"scanned": "run_id,page\nseeded,/cart?id=1&v=2\nseeded,/cart?id=2&v=2"},
        'keep_query = ["id"]',
    ),
    "a defect's query": (
        {"defects": "defect_id,page\nd,/cart?id=1", "findings": FINDINGS + "seeded,1,t,/cart?id=2,"},
        'keep_query = ["id"]',
    ),
    "scanned twice": ({"scanned": "run_id,page\nseeded,/cart\nseeded,/cart"}, "'/cart' several times (2)"),
    "scanned on two hosts": (
        {"scanned": "run_id,page\nseeded,http://a.example/cart\nseeded,http://b.example/cart"},
        "'/cart' several times (2)",
    ),
    "an unknown run": ({"scanned": "run_id,page\nseedde,/cart"}, "names the run 'seedde'"),
    "a dead control": (
        {"sessions": "run_id,session_id,usable\nclean,s,false"},
        "'clean' has no usable session",
    ),
    "a broken rule": (
        {"scanned": "run_id,page,type,ok\nclean,/cart,,\nclean,/cart,label,false"},
        "In the control 'clean', the rule 'label' failed on the page '/cart'",
    ),
    "fingerprints that agree only by chance": (
        {"findings": HIT + "1\nseeded,2,list,/cart,x\nclean,1,image-alt,/cart,2\nclean,2,list,/cart,x"},
        "but another fingerprint",
    ),
    "one fingerprint for all": (
        {"findings": HIT + "mac\nseeded,2,list,/cart,mac\nclean,1,list,/cart,mac"},
        "All the findings of a run have one fingerprint",
    ),
    "other fingerprints": ({"findings": HIT + "1\nclean,1,image-alt,/cart,2"}, 'fingerprint = ""'),
    "an ignored file": ({"finding": HIT}, "finding.csv looks like a findings table"),
}


def notices(folder, **tables):
    return Workspace(
        write_study(folder, **{"defects": DEFECT, "runs": RUNS, "findings": HIT} | tables)
    ).notices()


@pytest.mark.parametrize("case", UNMET)
def test_tables_that_do_not_meet_get_one_notice(tmp_path, case):
    tables, words = UNMET[case]
    (notice,) = notices(tmp_path, **tables)
    assert words in notice


def test_a_miss_on_a_page_that_was_scanned_is_no_mistake(tmp_path):
    findings = FINDINGS + "seeded,1,image-alt,/help,"
    assert notices(tmp_path, findings=findings, scanned="run_id,page\nseeded,/cart") == []


@pytest.mark.slow
def test_having_no_control_is_one_notice_and_no_doubt(tmp_path):
    (notice,) = notices(tmp_path, runs="run_id,defect_id\nseeded,d")
    assert notice.startswith("There is no control run, so")
    (verdict,) = Workspace(tmp_path).store.rows("FROM verdicts")
    assert (verdict["caveats"], verdict["shown_caveats"], verdict["doubts"]) == (["no_control"], [], 0)
    scored = reviewer("score", "-C", tmp_path)
    assert notice in scored.stderr and "caveats" not in scored.stdout
    assert reviewer("sql", "-C", tmp_path, "SELECT 1").stderr == ""


@pytest.mark.slow
@pytest.mark.real_build
def test_what_reading_said_outlives_a_build_that_reuses_the_table(tmp_path):
    (notice,) = notices(
        tmp_path, findings="run_id,finding_id,type,page,certainty\nseeded,1,image-alt,/cart,high"
    )
    assert "'high'" in notice
    (tmp_path / "study.toml").write_text("criterion.margin = 1")
    assert Workspace(tmp_path).notices() == [notice]
    (tmp_path / "findings.csv").write_text(HIT)
    assert Workspace(tmp_path).notices() == []


def test_a_folder_with_only_a_ledger_is_an_empty_study(tmp_path):
    (tmp_path / "ledger").mkdir()
    (tmp_path / "runs.csv").write_text("a log, and no table")
    workspace = Workspace(tmp_path)
    assert (workspace.store.runs(), workspace.notices()) == ([], [])

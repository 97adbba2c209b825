import json

import pytest

from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.run_content import result_tables
from reviewer.freeze.seal_checks import broken_seals
from reviewer.freeze.seal_summaries import standing_seals
from reviewer.freeze.seals import seal
from reviewer.workspace import Workspace
from tests.freeze.support import append, codes, edit, notes, read_seals
from tests.support import commit_all, reviewer, write_study
from tests.tables.support import refusal


def _write(folder):
    return write_study(
        folder,
        defects="defect_id,page\na,/\nb,/b",
        runs="run_id,defect_id,pairing,status\nc/1,,one,\nC-1,,two,\nc3,,three,failed\ns1,a,one,",
        findings="run_id,finding_id,type,page,summary\nc/1,1,t,/,Same\nc/1,2,t,/,Same\nc/1,3,u,/,Other\ns1,1,t,/,",
        evidence="run_id,finding_id,session_id\nc/1,3,x\nc/1,3,y",
    )


def _freeze_and_seal(folder):
    reviewer("freeze", "-C", commit_all(_write(folder)))
    reviewer("seal", "-C", folder)
    return folder


@pytest.fixture
def study(tmp_path):
    return _write(tmp_path / "study")


@pytest.fixture
def sealed(made_once):
    return made_once(_freeze_and_seal)


@pytest.mark.slow
def test_it_seals_each_control_once_and_needs_no_git(study):
    first = seal(Workspace(study), ["c/1"])
    content = (study / first.paths[0]).read_bytes()
    edit(study / "findings.csv", "Other", "Edited")
    second = seal(Workspace(study))
    assert ([new.run_id for new in second.seals], second.already) == (["C-1"], ["c/1"])
    assert (study / first.paths[0]).read_bytes() == content
    assert {found.run_id: found.seeded_runs for found in read_seals(study)} == {"c/1": 1, "C-1": 0}


@pytest.mark.parametrize("run_id", ["c3", "nowhere"])
def test_only_a_run_that_succeeded_can_be_sealed(study, run_id):
    assert "not a control run" in reviewer("seal", "-C", study, run_id, status=2).stderr


@pytest.mark.slow
def test_row_order_and_numbering_do_not_matter(sealed):
    write_study(
        sealed,
        findings="type,run_id,finding_id,page,summary\nu,c/1,7,/,Other\nt,c/1,8,/,Same\nt,c/1,9,/,Same",
        evidence="run_id,finding_id,session_id\nc/1,7,y\nc/1,7,x",
    )
    assert "already there: c/1." in notes(sealed)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("findings.csv", "c/1,2,t,/,Same\n", ""),
        ("findings.csv", "c/1,3,u,/,Other\n", ""),
        ("findings.csv", "s1,1,", "C-1,1,"),
        ("evidence.csv", "c/1,3,y\n", ""),
        ("runs.csv", "c/1,,one,", "c/1,,one,failed"),
        ("runs.csv", "c/1,,one,", "c/1,,elsewhere,"),
        ("runs.csv", "C-1,,two,\n", ""),
    ],
)
def test_any_change_to_a_sealed_control_is_caught(sealed, file, old, new):
    edit(sealed / file, old, new)
    with result_tables(sealed) as tables:
        (broken,) = broken_seals(sealed, tables, standing_seals(WorkingFiles(sealed), None))
    assert broken.seal.content.is_control


def test_a_sealed_control_that_cannot_be_read_fails(sealed):
    edit(sealed / "findings.csv", "run_id,", "broken,")
    assert codes(sealed) == {"baseline_changed"}


def test_a_seal_of_the_wrong_shape_is_an_error(sealed):
    path = sealed / next(found.path for found in read_seals(sealed) if found.run_id == "C-1")
    for findings in (None, {}, "none", [[]], [{"type": "t"}]):
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"findings": findings}))
        assert f"{path.name}, findings" in refusal(read_seals, sealed)
    for command in ("verify", "seal"):
        assert f"{path.name}, findings" in reviewer(command, "-C", sealed, status=2).stderr


def test_gaps_between_the_plan_and_the_runs_are_notes(study):
    write_study(study, plan="defect_id,pairing,sessions\na,one,5\nb;a,one,\nb,two,")
    append(study / "runs.csv", "s2,*,one,\ns3,b,two,failed\ns4,b,one,\n")
    reviewer("freeze", "-C", commit_all(study))
    said = notes(study)
    assert "1 planned run missing or failed: b · two." in said
    assert "too few usable sessions for the plan: s1 (0 of 5)." in said
    assert "1 run not planned: s4." in said


def test_dropped_reruns_are_missing(tmp_path):
    study = write_study(
        tmp_path / "study",
        defects="defect_id,page\nd,/",
        plan="defect_id\nd\nd\nd",
        runs="run_id,defect_id\nc,\nr,d",
        findings="run_id,finding_id,type",
    )
    reviewer("freeze", "-C", commit_all(study))
    assert "2 planned runs missing or failed: d, d." in notes(study)


def test_a_run_fills_one_row_of_the_plan(tmp_path):
    """Each defect is a case of its own."""
    write_study(
        tmp_path,
        defects="defect_id\nfilled\nlacking\nany\nretried",
        plan="defect_id,population\nfilled,\nfilled,p\nlacking,\nlacking,p\nany,\nretried,p",
        runs="""run_id,defect_id,population,status
            1,filled,p,
            2,filled,p,
            3,lacking,p,
            4,any,p,
            5,any,q,
            6,retried,p,failed
            7,retried,p,
            8,retried,p,""",
        findings="run_id,finding_id,type",
    )
    missing, unplanned = Workspace(tmp_path).store.query("plan_gaps")
    assert (missing["gap"], missing["defect_id"], missing["population"]) == ("missing", "lacking", None)
    assert (unplanned["gap"], unplanned["run_id"]) == ("unplanned", "8")

"""The record tells when results were edited: amendments, seals and the notes of `verify`."""

import hashlib
import json
import shutil

import pytest

from reviewer.freeze import amending, run_states
from reviewer.freeze.cover import earlier_cover
from reviewer.freeze.freezing import freeze
from reviewer.freeze.manifest import MANIFEST, read_manifest
from reviewer.freeze.run_content import read_contents, run_hashes
from reviewer.freeze.seals import seal
from reviewer.freeze.verifying import verify
from reviewer.workspace import Workspace
from tests.freeze.support import (
    amend,
    append,
    clone,
    codes,
    decide,
    edit,
    notes,
    read_seals,
    rewrite_manifest,
)
from tests.support import commit_all, git, reviewer, reviewer_json, write_study

# The control fires where the defect is, so the seeded run is a miss until the control's session goes.
TABLES_OF_STUDY = {
    "toml": "title = 'Edits'\n[criterion]\nmargin = 1\narrival_required = true\n",
    "defects": "defect_id,page,element\nd,/,#pay",
    "runs": "run_id,defect_id\nc,\nr,d",
    "findings": "run_id,finding_id,type,page,element\nc,1,dead,/,#pay\nr,1,dead,/,#pay",
    "sessions": "run_id,session_id,usable\nc,x,true\nc,z,true\nr,y,true",
    "evidence": "run_id,finding_id,session_id\nc,1,x\nr,1,y",
    "events": "run_id,session_id,seq,action,page\nc,x,1,click,/\nr,y,1,click,/",
    "scanned": "run_id,page\nc,/\nr,/",
}


def _frozen(folder):
    freeze(Workspace(commit_all(write_study(folder, **TABLES_OF_STUDY))))
    return commit_all(folder)


@pytest.fixture
def study(made_once):
    """Frozen with its results, all of it committed."""
    return made_once(_frozen)


@pytest.fixture
def sealed(study):
    seal(Workspace(study), every_run=True)
    return commit_all(study)


def moves(changes):
    return [(change.run_id, *change.described()) for change in changes]


@pytest.mark.slow
def test_an_edit_is_listed_apart_from_the_amendments_own_effect(study):
    edit(study / "findings.csv", "c,1,dead,/,", "c,1,dead,/other,")
    edit(study / "study.toml", "margin = 1", "margin = 2")
    assert "Results were edited since the freeze, in 1 run: c." in "\n".join(verify(study).notes)
    draft = amending.amend(Workspace(study), "A wider margin")
    assert moves(draft.runs.verdicts) == [("r", "miss", "hit (element)")]
    assert moves(draft.effects.verdicts) == [("r", "hit (element)", "miss")]
    assert "- 1 run edited: c" in draft.markdown

    edit(study / "study.toml", "Edits", "Later")
    later = amending.amend(Workspace(study), "A new title")
    assert (
        "No verdict changed." in later.markdown and "No run was added, edited or removed." in later.markdown
    )
    assert "amendment 1 records 1 run as edited or removed (c). That moved 1 verdict." in notes(study)
    assert verify(study).edited_runs == ["c"]


@pytest.mark.slow
def test_added_and_removed_runs_are_listed_though_never_committed(study):
    append(study / "runs.csv", "r2,d\n")
    assert amending.amend(Workspace(study), "One more").amendment.runs.added == ("r2",)
    assert "Results were edited" not in notes(study)
    edit(study / "runs.csv", "r2,d\n", "")
    edit(study / "study.toml", "Edits", "Later")
    said = reviewer_json("amend", "-C", study, "--why", "A new title")
    assert (said["runs"], said["verdicts"]) == ({"added": [], "edited": [], "removed": ["r2"]}, [])
    assert [(move["run_id"], move["after"]) for move in said["verdicts_moved_by_runs"]] == [("r2", None)]
    assert "No verdict changed" not in said["markdown"]


@pytest.mark.slow
def test_rows_in_another_order_or_file_are_no_edit(sealed):
    write_study(sealed, findings="run_id,finding_id,type,page,element,mood\nr,7,dead,/,#pay,calm")
    write_study(sealed / "findings", more="finding_id,run_id,type,page,element\n1,c,dead,/,#pay")
    edit(sealed / "evidence.csv", "r,1,", "r,7,")
    assert "edited" not in notes(sealed)
    assert "nothing to amend" in amend(sealed, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("is_committed", [True, False])
def test_a_link_of_the_first_release_is_compared_through_git(tmp_path, is_committed):
    study = commit_all(write_study(tmp_path / "study", **TABLES_OF_STUDY))
    freeze(Workspace(study))
    rewrite_manifest(study, lambda m: [m["freeze_commit"].pop(key) for key in ("run_states", "results")])
    if not is_committed:
        rewrite_manifest(study, lambda m: m["freeze_commit"].update(hash="0" * 40))
    edit(study / "sessions.csv", "c,x,true", "c,x,false")
    edit(study / "study.toml", "Edits", "Later")
    draft = amending.amend(Workspace(study), "A new title", dry_run=True)
    assert "No verdict changed" not in draft.markdown
    if is_committed:
        assert (draft.runs.edited, moves(draft.runs.verdicts)) == (["c"], [("r", "miss", "hit (element)")])
    else:
        assert "It can't be told which runs" in draft.markdown


@pytest.mark.slow
def test_too_many_verdicts_to_record_are_scored_again_from_git(tmp_path, monkeypatch):
    monkeypatch.setattr(run_states, "MOST_VERDICTS", 0)
    study = commit_all(write_study(tmp_path / "study", **TABLES_OF_STUDY))
    assert freeze(Workspace(study)).manifest.run_states["r"].verdicts is None
    edit(study / "sessions.csv", "c,x,true", "c,x,false")
    assert moves(amending.amend(Workspace(study), "", dry_run=True).runs.moved) == [
        ("r", "miss", "hit (element)")
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "code"),
    [
        ("sessions.csv", "c,x,true", "c,x,false", "baseline_changed"),
        ("events.csv", "c,x,1,click", "c,x,1,view", "baseline_changed"),
        ("scanned.csv", "r,/\n", "r,/other\n", "results_changed"),
        ("findings.csv", "r,1,dead,/,#pay", "r,1,dead,/,#other", "results_changed"),
        ("runs.csv", "r,d", "r,", "results_changed"),
    ],
)
def test_a_seal_covers_all_that_scores_its_run(sealed, file, old, new, code):
    edit(sealed / file, old, new)
    assert codes(sealed) == {code}


def test_stored_hashes_never_change(study):
    """Manifests and seals that users have hold these, so another value here needs a new format."""
    tables = Workspace(study).store.cursor
    assert (
        run_hashes(tables, earlier_cover(2))["r"]
        == "18f9448860d596c608bb08e940d1fb7a310366230d754d9ff2086e3126946ba2"
    )
    (log,) = dict(read_contents(study, tables, ["r"], earlier_cover(2)))["r"].parts["events"]
    assert (
        log["sha256"]
        == hashlib.sha256(b'[1,null,"click","/",null,null,true' + b",null" * 7 + b"]").hexdigest()
    )


@pytest.mark.slow
def test_a_seal_is_never_superseded_in_passing(sealed, tmp_path):
    edit(sealed / "sessions.csv", "c,x,true", "c,x,false")
    edit(sealed / "study.toml", "Edits", "Later")
    assert "Still unlike its seal" in amend(sealed, "A new title").stderr
    assert codes(sealed) == {"baseline_changed"}

    draft = amending.amend(Workspace(sealed), "The session had crashed")
    assert moves(draft.additions.supersession.verdicts) == [("r", "miss", "hit (element)")]
    assert "| c | 1 session changed |" in draft.markdown
    assert "amendment 2 records 1 run as edited or removed (c)" in notes(
        clone(commit_all(sealed), tmp_path / "b")
    )
    edit(sealed / "sessions.csv", "c,x,false", "c,x,true")
    assert codes(sealed) == {"baseline_changed"}


@pytest.mark.slow
def test_a_run_that_was_sealed_after_the_last_link_is_scored_as_it_was_sealed(study):
    append(study / "runs.csv", "r2,d\n")
    append(study / "findings.csv", "r2,1,dead,/,\n")
    append(study / "sessions.csv", "r2,u,true\nr2,v,true\n")
    append(study / "evidence.csv", "r2,1,u\nr2,1,v\n")
    append(study / "events.csv", "r2,u,1,click,/\n")
    seal(Workspace(study), ["r2"])
    edit(study / "events.csv", "r2,u,1,click,/", "r2,u,1,click,/elsewhere")
    edit(study / "study.toml", "Edits", "Later")
    assert "not a run that differs" in amend(study, "Made again", "--supersede", "r", status=2).stderr
    draft = amending.amend(Workspace(study), "Made again", superseding=["r2"])
    assert moves(draft.additions.supersession.verdicts) == [("r2", "hit (page)", "miss")]
    assert verify(study).ok and verify(study).edited_runs == ["r2"]


@pytest.mark.slow
def test_the_seal_of_a_removed_run_is_retired_but_must_stay(sealed):
    kept = {
        name: "\n".join(row for row in rows.split("\n") if not row.startswith("r,"))
        for name, rows in TABLES_OF_STUDY.items()
    }
    write_study(sealed, **kept)
    draft = amending.amend(Workspace(sealed), "To be made again")
    (retired,) = draft.amendment.superseded
    assert (retired.by, moves(draft.additions.supersession.verdicts)) == (None, [("r", "miss", "none")])
    assert verify(sealed).ok and [one.run_id for one in read_seals(sealed)] == ["c"]
    (sealed / retired.path).unlink()
    assert codes(sealed) == {"results_changed"}


def test_an_edited_seal_cant_be_superseded(sealed):
    edit(next(sealed.glob("freeze/baselines/r-*")), "#pay", "#other")
    assert "nothing to amend" in amend(sealed, "Hide it", "--supersede-all", status=2).stderr
    assert codes(sealed) == {"results_changed"}


@pytest.mark.slow
def test_a_seal_of_the_first_format_ignores_new_columns_and_can_be_widened(study):
    finding = {"type": "dead", "page": "/", "element": "#pay", "evidence": [{"session_id": "x"}]}
    (study / "freeze/baselines").mkdir()
    (study / "freeze/baselines/c-0.json").write_text(
        json.dumps({"format": 1, "run_id": "c", "seeded_runs": 0, "findings": [finding]})
    )
    write_study(
        study,
        findings="run_id,finding_id,type,page,element,fingerprint\nc,1,dead,/,#pay,f\nr,1,dead,/,#pay,f",
    )
    assert "left out columns of findings, events, scanned, sessions: c." in notes(study)
    assert seal(Workspace(study)).seals == []
    assert [one["late"] for one in reviewer_json("seal", "-C", study, "--all")["sealed"]] == [False, False]
    assert "Sealed" not in notes(study)
    edit(study / "sessions.csv", "c,x,true", "c,x,false")
    assert codes(study) == {"baseline_changed"}
    # The first seal still matches, but it covers too little to take the place of the broken one.
    amend(study, "Not usable", "--supersede", "c")
    edit(study / "sessions.csv", "c,z,true", "c,z,false")
    assert codes(study) == {"baseline_changed"}


@pytest.mark.slow
def test_an_interrupted_commit_finishes_when_run_again(study):
    edit(study / "study.toml", "Edits", "Later")
    amend(study, "Ring \a and \x1b[31m paint \0")
    assert "was already written" in amend(study, "Again", "--commit").stdout
    assert (git(study, "status", "--porcelain"), len(read_manifest(study).amendments)) == ("", 1)
    assert git(study, "log", "-1", "--format=%b") == "Ring ␇ and ␛[31m paint ␀"
    assert "nothing to amend" in amend(study, "Again", "--commit", status=2).stderr


def test_freezing_outside_git_and_finishing_its_commit(tmp_path):
    study = write_study(tmp_path / "study", **TABLES_OF_STUDY)
    (study / "walk.toml").write_text("[[goals.saved.steps]]\nwant = 'Log in'\n")
    assert "--init-git" in reviewer("freeze", "-C", study, status=2).stderr
    said = reviewer_json("freeze", "-C", study, "--init-git")
    assert [item["path"] for item in said["items"]] == ["defects.csv", "study.toml", "walk.toml"]
    assert reviewer_json("freeze", "-C", study, "--commit") == said | {"committed": True}
    assert git(study, "show", "--name-only", "--format=") == MANIFEST

    edit(study / "walk.toml", "Log in", "Sign in")
    assert codes(study) == {"changed"}
    assert (
        '| goals.saved.steps.1.want | "Log in" | "Sign in" |'
        in amending.amend(Workspace(study), "Why").markdown
    )


def test_walk_toml_is_no_fault_in_a_study_that_the_first_release_froze(study):
    (study / "walk.toml").write_text("")
    assert codes(study) == {"changed"}
    shutil.rmtree(study / ".git")
    rewrite_manifest(study, lambda manifest: manifest["freeze_commit"].pop("run_states"))
    assert "walk.toml is not frozen" in notes(study)


def test_committing_a_seal_without_its_run_is_pointed_out(study):
    append(study / "runs.csv", "r2,d\n")
    assert "without their runs: runs.csv" in reviewer("seal", "-C", study, "r2", "--commit").stderr


@pytest.mark.slow
def test_an_interrupted_superseding_keeps_the_seal_that_it_wrote(sealed):
    edit(sealed / "sessions.csv", "c,x,true", "c,x,false")
    (first,) = amending.amend(Workspace(sealed), "Crashed").amendment.superseded
    git(sealed, "restore", MANIFEST)
    assert codes(sealed) == {"baseline_changed"}
    assert amending.amend(Workspace(sealed), "Crashed").amendment.superseded == (first,)
    assert verify(sealed).ok and len(read_seals(sealed)) == 2


@pytest.mark.slow
def test_a_rejoined_amendment_still_supersedes_and_tells_of_the_edit(sealed, tmp_path):
    other = clone(sealed, tmp_path / "other")
    edit(sealed / "study.toml", "Edits", "Later")
    amend(sealed, "A new title", "--commit")
    edit(other / "sessions.csv", "c,x,true", "c,x,false")
    amend(other, "Crashed")
    with pytest.raises(AssertionError, match="CONFLICT"):
        git(commit_all(other), "pull", "--no-rebase")
    reviewer("amend", "-C", other, "--rejoin")
    assert reviewer_json("amend", "-C", other, "--rejoin", "--commit")["committed"]
    assert "amendment 2 records 1 run as edited or removed (c). That moved 1 verdict." in notes(other)
    assert git(other, "status", "--porcelain") == ""


def edit_run_and_seal(study):
    edit(next(study.glob("freeze/baselines/r-*")), "#pay", "#buy")
    edit(study / "findings.csv", "r,1,dead,/,#pay", "r,1,dead,/,#buy")


def test_git_alone_shows_a_seal_that_was_edited_to_match(sealed):
    edit_run_and_seal(sealed)
    assert codes(commit_all(sealed)) == {"results_changed"}


def test_an_amendment_alone_holds_a_seal_whatever_its_line_endings(study):
    (path,) = (study / name for name in seal(Workspace(study), ["r"]).paths)
    as_written = path.read_bytes()
    path.write_bytes(as_written.replace(b"\n", b"\r\n"))
    decide(study)
    amend(study)
    path.write_bytes(as_written)
    assert codes(study) == set()
    edit_run_and_seal(study)
    assert codes(study) == {"results_changed"}

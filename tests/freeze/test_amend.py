import hashlib
import json
from datetime import datetime

import pytest

from reviewer.freeze import amending
from reviewer.freeze.manifest import MANIFEST, read_manifest
from reviewer.freeze.state import fingerprint, first_registered, is_unamended
from reviewer.results.tally import Tallies
from reviewer.workspace import Workspace
from tests.freeze.support import (
    amend,
    amendment_text,
    append,
    clone,
    decide,
    edit,
    manifest_of,
    notes,
    problems,
    rewrite_manifest,
    sha256,
)
from tests.support import commit_all, git, reviewer, reviewer_json


def canonical_hash(value):
    """RFC 8785, for documents with only text, whole numbers and ASCII keys."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.slow
def test_the_chain_can_be_checked_without_the_product(amended):
    manifest = manifest_of(amended)
    first, second = manifest["amendments"]
    assert first["previous"] == canonical_hash({key: manifest[key] for key in ("freeze_commit", "items")})
    assert second["previous"] == canonical_hash(first)
    assert second["commit"] == git(amended, "rev-parse", "HEAD~1")
    assert second["sha256"] == sha256(amended / second["file"])
    frozen_hash = manifest["items"][1]["sha256"]
    assert first["changes"] == [
        {"path": "study.toml", "from": frozen_hash, "to": sha256(amended / "study.toml")}
    ]
    assert [held["sha256"] for held in first["rulings"]] == [
        sha256(p) for p in amended.glob("rulings/triage/*")
    ]


@pytest.mark.slow
def test_the_real_study_loses_its_hits_to_a_stricter_criterion(ma11y):
    reviewer("freeze", "-C", commit_all(ma11y), "--commit")
    verdicts = reviewer_json("score", "-C", ma11y)["verdicts"]
    hits = [(row["run_id"], row["defect_id"]) for row in verdicts if row["verdict"] == "hit"]
    subjects = [f"verdict:{run}/{defect}" for run, defect in hits[:19]]
    reviewer("rule", "-C", ma11y, *subjects, "--as", "overturned", "--why", "Seen only once")
    append(ma11y / "study.toml", "\n[criterion]\nmin_support = 2\n")
    draft = amending.amend(Workspace(ma11y), "A hit takes two sessions")
    assert [(change.run_id, change.defect_id) for change in draft.effects.verdicts] == hits
    assert "262 verdicts changed" in draft.markdown
    assert "now agree with 19 calls" in draft.markdown
    assert problems(ma11y) == []
    workspace = Workspace(ma11y)
    assert (first_registered(workspace).whole.hits, Tallies.of(workspace.record.ruled()).whole.hits) == (
        262,
        0,
    )


@pytest.mark.slow
def test_no_verdict_changed_is_computed(frozen):
    edit(frozen / "study.toml", "made-up data", "invented")
    amend(frozen, "3 verdicts changed, I think")
    assert "No verdict changed." in amendment_text(frozen)
    assert "Results existed" in amendment_text(frozen)
    assert sha256(frozen / "events.csv") in amendment_text(frozen)
    assert first_registered(Workspace(frozen)) is None


@pytest.mark.slow
def test_an_edited_defect_is_scored_both_ways(frozen):
    edit(frozen / "defects.csv", "#coffee", "#tea")
    amend(frozen)
    assert "| 002 | dead_chip | hit (element) | miss |" in amendment_text(frozen)


@pytest.mark.slow
def test_a_pinned_results_table_is_scored_both_ways(frozen):
    amend(frozen, "Pin the results", "--add", "findings.csv")
    assert "No verdict changed." in amendment_text(frozen)
    edit(frozen / "findings.csv", "002,f1,rage_click", "002,f1,other")
    amend(frozen)
    assert "| 002 | dead_chip | hit (element) | miss |" in amendment_text(frozen)


@pytest.mark.slow
def test_an_item_can_go(frozen):
    (frozen / "study.toml").unlink()
    amend(frozen, "Use the defaults", "--commit")
    assert manifest_of(frozen)["amendments"][0]["changes"][0]["to"] is None
    assert (problems(frozen), git(frozen, "status", "--porcelain")) == ([], "")


def test_it_refuses_with_nothing_new_or_no_reason(amended):
    assert "nothing to amend" in amend(amended, status=2).stderr
    decide(amended, "Another?")
    assert "needs a reason" in amend(amended, " ", status=2).stderr


@pytest.mark.slow
def test_a_dry_run_prints_the_amendment_and_writes_nothing(frozen):
    append(frozen / "study.toml", "min_support = 3\n")
    objects = git(frozen, "count-objects")
    assert "3 verdicts changed" in reviewer("amend", "-C", frozen, "--dry-run").stdout
    assert (git(frozen, "status", "--porcelain"), git(frozen, "count-objects")) == ("M study.toml", objects)


@pytest.mark.slow
def test_a_preview_is_what_gets_written_and_its_day_is_in_utc(frozen):
    workspace = Workspace(frozen)
    append(frozen / "study.toml", "min_support = 3\n")
    now = datetime.fromisoformat("2026-10-06T19:00:00-07:00")
    preview = amending.amend(workspace, "A reason", now=now, dry_run=True).markdown
    amending.amend(workspace, "A reason", now=now)
    assert (frozen / "freeze/amendments/01-2026-10-07.md").read_text(encoding="utf-8") == preview
    assert "3 verdicts changed" in preview


def test_rulings_of_every_kind_are_listed_as_text(frozen):
    awkward = "a | b\n# <script>"
    asked = reviewer_json("decision", "-C", frozen, "--question", awkward, "--answer", "No")
    reviewer("outcome", "-C", frozen, asked["id"], "It held")
    reviewer(
        "deviation", "-C", frozen, "--planned", "Ten", "--did", "Nine", "--why", "Cost", "--seen", "data"
    )
    (frozen / "rulings" / "audit.md").write_text(
        '---\nid: "a1"\nkind: triage\ncall: confirmed\nsubjects: ["audit:lift/different_units"]\n---\n'
    )
    (frozen / "rulings" / "later.md").write_text('---\nid: "z9"\nkind: from_the_future\n---\nKept\n')
    amend(frozen, awkward)
    text = amendment_text(frozen)
    for shown in ("| outcome |", "It held", "planned: Ten", "audit:lift/different_units", "from_the_future"):
        assert shown in text
    assert text.count(r"a \| b<br>\# &lt;script&gt;") == 2
    assert len(read_manifest(frozen).held_rulings) == 5


@pytest.mark.slow
def test_content_that_was_never_committed_is_found_again(frozen, tmp_path):
    append(frozen / "study.toml", "min_support = 3\n")
    amend(frozen)
    git(frozen, "gc", "--quiet", "--prune=now")
    edit(frozen / "study.toml", "min_support = 3", "min_support = 1")
    amend(frozen, "Back again", "--commit")
    assert "-min_support = 3\n+min_support = 1" in amendment_text(frozen)
    assert "3 verdicts changed" in amendment_text(frozen)
    assert problems(clone(frozen, tmp_path / "other")) == []


@pytest.mark.slow
def test_content_from_many_commits_ago_is_found(amended):
    for value in (3, 4):
        edit(amended / "study.toml", f"min_support = {value - 1}", f"min_support = {value}")
        commit_all(amended)
    for name in git(amended, "for-each-ref", "--format=%(refname)", "refs/reviewer").split():
        git(amended, "update-ref", "-d", name)
    amend(amended)
    assert "-min_support = 2\n+min_support = 4" in amendment_text(amended)


def test_where_history_lacks_the_old_content_it_says_so(frozen, tmp_path):
    append(frozen / "study.toml", "min_support = 3\n")
    shallow = clone(commit_all(frozen), tmp_path / "shallow", "--depth", "1")
    amend(shallow)
    assert "not in git's history" in amendment_text(shallow)
    assert "No verdict changed" not in amendment_text(shallow)
    assert problems(shallow) == []
    assert first_registered(Workspace(shallow)) is None


@pytest.mark.slow
def test_commit_takes_what_it_wrote_and_pinned(frozen):
    append(frozen / "study.toml", "margin = 1\n")
    decide(frozen)
    (frozen / "other.txt").write_text("")
    git(frozen, "add", "other.txt")
    amend(frozen, "A reason", "--commit")
    assert git(frozen, "status", "--porcelain") == "A  other.txt"


def test_unknown_keys_are_kept(frozen):
    rewrite_manifest(frozen, lambda manifest: manifest.update(registry={"id": "x7", "rate": 0.5}))
    decide(frozen)
    amend(frozen)
    assert manifest_of(frozen)["registry"] == {"id": "x7", "rate": 0.5}
    assert problems(frozen) == []


@pytest.mark.slow
def test_results_that_changed_since_are_a_note(amended):
    assert "Results changed" not in notes(amended)
    append(amended / "findings.csv", "002,f99,rage_click,/,,New,\n")
    assert "Results changed since the last amendment: findings." in notes(amended)


@pytest.mark.slow
def test_rulings_that_no_amendment_holds_are_a_note(amended):
    assert "No amendment holds" not in notes(amended)
    decide(amended, "Another?")
    assert "No amendment holds 1 ruling yet" in notes(amended)


@pytest.mark.slow
def test_unamended_lasts_from_the_edit_to_the_amendment(frozen, tmp_path):
    assert not is_unamended(tmp_path)
    assert not is_unamended(frozen)
    append(frozen / "study.toml", "margin = 1\n")
    assert is_unamended(frozen)
    amend(frozen)
    assert not is_unamended(frozen)


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: append(folder / "study.toml", "\n"),
        lambda folder: append(folder / MANIFEST, "not JSON"),
        lambda folder: append(next(folder.glob("rulings/*.md")), "\n"),
        lambda folder: next(folder.glob("freeze/baselines/*")).unlink(),
        lambda folder: (folder / "plan.csv").write_text("defect_id\n"),
        lambda folder: git(folder, "commit", "--allow-empty", "-m", "Move HEAD"),
    ],
)
def test_the_fingerprint_moves_with_what_verify_reads(amended, change):
    before = fingerprint(amended)
    (amended / "unrelated.txt").write_text("")
    assert fingerprint(amended) == before
    change(amended)
    assert fingerprint(amended) != before

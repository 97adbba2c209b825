"""Each way of tampering gets its own code, whether or not it is then committed."""

import shutil
import sys

import pytest

from reviewer.freeze.manifest import MANIFEST
from reviewer.freeze.problem_diffs import problem_diff
from reviewer.freeze.verifying import verify
from tests.freeze.support import (
    amend,
    append,
    codes,
    decide,
    edit,
    manifest_of,
    problems,
    rewrite_manifest,
    sha256,
)
from tests.support import commit_all, git, reviewer, reviewer_json


def amendment_file(folder, index):
    return folder / manifest_of(folder)["amendments"][index]["file"]


def held_ruling(folder):
    (path,) = (folder / "rulings" / "triage").iterdir()
    return path


def seal_file(folder):
    (path,) = (folder / "freeze" / "baselines").glob("001-*")
    return path


def drop_the_last(folder):
    amendment_file(folder, -1).unlink()
    rewrite_manifest(folder, lambda manifest: manifest["amendments"].pop())


def rewrite_the_last_with_its_file(folder):
    drop_the_last(folder)
    head = git(folder, "rev-parse", "HEAD")
    # Amending as if the old one had never been committed gives a chain that is whole in itself.
    git(folder, "reset", "--quiet", "--soft", "HEAD~1")
    amend(folder, "A better reason")
    git(folder, "reset", "--quiet", "--soft", head)


def remove_a_control_finding(folder):
    edit(
        folder / "findings.csv", "001,f1,confusion_topology,/search,,Loops between search and results,2\n", ""
    )


def reword(index):
    return lambda folder: rewrite_manifest(folder, lambda m: m["amendments"][index].update(why="Reworded"))


def shadow_a_ruling(folder):
    edit(shutil.copy(held_ruling(folder), folder / "rulings" / "0.md"), "upheld", "unsure")


def add_a_defects_file(folder):
    (folder / "defects").mkdir()
    (folder / "defects" / "more.csv").write_text("defect_id,page\nlate,/late\n")


# What is done, the one code that it gets, and a line of its diff.
TAMPERING = {
    "item edited": (
        lambda f: edit(f / "study.toml", "min_support = 2", "min_support = 1"),
        "changed",
        "-min_support = 2",
    ),
    "item broken": (lambda f: append(f / "study.toml", "[broken"), "changed", "+[broken"),
    "item deleted": (lambda f: (f / "defects.csv").unlink(), "missing", "-dead_chip,"),
    "file added to a table": (add_a_defects_file, "changed", "+late,/late"),
    "first amendment edited": (reword(0), "chain_broken", '+      "why": "Reworded"'),
    "last amendment edited": (reword(1), "chain_broken", '-      "why": "Second reason"'),
    "last amendment replaced": (rewrite_the_last_with_its_file, "chain_broken", "A better reason"),
    "amendment file edited": (
        lambda f: edit(amendment_file(f, 0), "First", "Own"),
        "chain_broken",
        "+Own reason",
    ),
    "amendment file deleted": (lambda f: amendment_file(f, 1).unlink(), "chain_broken", "-Second reason"),
    "reordered": (
        lambda f: rewrite_manifest(f, lambda m: m["amendments"].reverse()),
        "chain_broken",
        "reason",
    ),
    "last amendment dropped": (drop_the_last, "chain_broken", '-      "why": "Second reason"'),
    "ruling reworded": (lambda f: edit(held_ruling(f), "twice", "once"), "ruling_changed", "+Seen once"),
    "ruling deleted": (lambda f: held_ruling(f).unlink(), "ruling_changed", "-Seen twice"),
    "ruling shadowed": (shadow_a_ruling, "ruling_changed", "no diff to show"),
    "control's finding removed": (
        remove_a_control_finding,
        "baseline_changed",
        '-{"type": "confusion_topology"',
    ),
    "seal edited to match": (
        lambda f: (edit(seal_file(f), "Loops", "Trips"), edit(f / "findings.csv", "Loops", "Trips")),
        "baseline_changed",
        "Trips",
    ),
    "seal deleted": (lambda f: seal_file(f).unlink(), "baseline_changed", '-{"run_id": "001"'),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TAMPERING)
def test_it_is_caught_and_can_be_undone(amended, name):
    tamper, code, shown = TAMPERING[name]
    tamper(amended)
    assert codes(amended) == {code}
    result = verify(commit_all(amended, "Tamper"))
    assert {problem.code for problem in result.problems} == {code}
    assert shown in problem_diff(amended, result.problems[0])
    git(amended, "revert", "--no-edit", "HEAD")
    assert problems(amended) == []


def test_the_command_exits_1_with_each_code_and_path(amended):
    append(amended / "study.toml", "margin = 1\n")
    printed = reviewer_json("verify", "-C", amended, status=1)
    assert printed["ok"] is False
    assert [(p["code"], p["path"]) for p in printed["problems"]] == [("changed", "study.toml")]
    assert "changed  study.toml" in reviewer("verify", "-C", amended, status=1).stdout


def test_a_pass_says_what_it_cannot_prove(amended):
    said = reviewer("verify", "-C", amended).stdout
    assert "Intact" in said
    assert "can't show that nobody saw results" in said
    assert "git-dated only" in said


def edit_item_and_hash(folder):
    append(folder / "study.toml", "margin = 1\n")
    rewrite_manifest(folder, lambda m: m["items"][1].update(sha256=sha256(folder / "study.toml")))


def test_an_item_and_its_hash_edited_together(frozen):
    edit_item_and_hash(frozen)
    assert problems(frozen) == problems(commit_all(frozen)) == [("commit_mismatch", "study.toml")]
    assert "+margin = 1" in problem_diff(frozen, verify(frozen).problems[0])


@pytest.mark.parametrize("commit", ["HEAD", None])
def test_the_freeze_commit_edited_as_well(frozen, commit):
    edit_item_and_hash(frozen)
    named = git(commit_all(frozen), "rev-parse", commit) if commit else "1" * 40
    rewrite_manifest(frozen, lambda m: m["freeze_commit"].update(hash=named))
    assert problems(frozen) == [("commit_mismatch", MANIFEST)]


def test_an_item_removed_with_its_entry(frozen):
    (frozen / "study.toml").unlink()
    rewrite_manifest(frozen, lambda m: m["items"].pop())
    assert problems(frozen) == [("commit_mismatch", "study.toml")]


def test_a_late_freeze_relabelled_as_a_preregistration(frozen):
    rewrite_manifest(frozen, lambda m: m["freeze_commit"].update(had_findings=False))
    assert problems(frozen) == [("commit_mismatch", MANIFEST)]


def test_settings_that_appear_after_the_freeze(worked):
    (worked / "study.toml").unlink()
    reviewer("freeze", "-C", commit_all(worked))
    (worked / "study.toml").write_text("[criterion]\nmargin = 1\n")
    assert problems(worked) == [("changed", "study.toml")]


def test_an_amendment_edited_before_it_was_ever_committed(frozen):
    decide(frozen)
    amend(frozen)
    reword(0)(frozen)
    assert problems(frozen) == [("chain_broken", MANIFEST)]


def test_amending_does_not_launder_it(amended):
    edit(held_ruling(amended), "twice", "once")
    decide(amended, "Another?")
    amend(amended, "Third reason", "--commit")
    assert codes(amended) == {"ruling_changed"}
    assert git(amended, "status", "--porcelain").startswith("M rulings/triage/")
    drop_the_last(amended)
    assert "chain of amendments is broken" in amend(amended, status=2).stderr


def test_a_held_ruling_may_be_renamed(amended):
    held_ruling(amended).rename(amended / "rulings" / "triage" / "renamed.md")
    assert problems(amended) == []


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
@pytest.mark.parametrize("pattern", ["rulings/*.md", "rulings/triage"])
def test_a_held_ruling_behind_a_link_no_longer_counts(amended, pattern):
    held = next(amended.glob(pattern))
    held.symlink_to(held.rename(amended / "elsewhere"))
    (problem,) = verify(amended).problems
    assert problem.code == "ruling_changed" and "replaced by a link" in problem.message

"""An untouched study passes however it was checked out."""

import json
import shutil
import sys

import pytest

from reviewer.freeze.state import is_unamended
from tests.freeze.support import amend, amendment_text, append, clone, decide, edit, notes, problems
from tests.support import ROOT, commit_all, copy_study, git, reviewer, start_reviewer


@pytest.mark.slow
def test_a_clone_with_autocrlf_passes_and_can_amend(amended, tmp_path):
    windows = clone(amended, tmp_path / "windows", "--config", "core.autocrlf=true")
    assert all(b"\r\n" in path.read_bytes() for path in (windows / "freeze").rglob("*.*"))
    assert "line endings" in notes(windows)
    assert not is_unamended(windows)
    assert "nothing to amend" in amend(windows, status=2).stderr

    append(windows / "study.toml", "margin = 1\r\n")
    (windows / "rulings" / "2026-01-02-by-hand.md").write_bytes(b"# Keep run 4?\r\n\r\nYes.\r\n")
    assert problems(windows) == [("changed", "study.toml")]
    amend(windows, "From another system", "--commit")
    assert "\n min_support = 2\n+margin = 1\n```" in amendment_text(windows)
    assert problems(windows) == []
    git(amended, "pull", "--quiet", "--ff-only", windows)
    assert "line endings" not in notes(amended)
    assert "Results changed" not in notes(amended)


def test_autocrlf_that_was_on_only_for_the_checkout(amended, tmp_path):
    git(tmp_path, "-c", "core.autocrlf=true", "clone", "--quiet", amended, "windows")
    assert "line endings" in notes(tmp_path / "windows")


@pytest.mark.slow
def test_line_breaks_inside_a_sealed_cell_may_be_converted(worked, tmp_path):
    edit(worked / "findings.csv", "Loops between search and results", '"Loops\nbetween"')
    reviewer("freeze", "-C", commit_all(worked), "--commit")
    reviewer("seal", "-C", worked, "--commit")
    assert problems(clone(worked, tmp_path / "windows", "--config", "core.autocrlf=true")) == []


@pytest.mark.slow
def test_a_file_that_git_stores_with_crlf(worked, tmp_path):
    settings = worked / "study.toml"
    settings.write_bytes(settings.read_bytes().replace(b"\n", b"\r\n"))
    reviewer("freeze", "-C", commit_all(worked), "--commit")
    windows = clone(worked, tmp_path / "windows", "--config", "core.autocrlf=true")
    append(windows / "study.toml", "margin = 1\r\n")
    amend(windows, "A reason", "--commit")
    git(worked, "pull", "--quiet", "--ff-only", windows)
    assert "line endings" not in notes(worked)


def test_converted_line_endings_that_were_committed_are_a_change(frozen):
    settings = frozen / "study.toml"
    settings.write_bytes(settings.read_bytes().replace(b"\n", b"\r\n"))
    assert problems(commit_all(frozen)) == [("changed", "study.toml")]


@pytest.mark.slow
def test_a_shallow_clone_passes_and_says_what_it_lacks(amended, tmp_path):
    shallow = clone(amended, tmp_path / "shallow", "--depth", "1")
    assert "lacks the freeze commit" in notes(shallow)
    append(shallow / "study.toml", "margin = 1\n")
    amend(shallow, "A reason", "--commit")
    assert problems(shallow) == []


def test_a_partial_clone_is_told_what_it_lacks(amended, tmp_path):
    git(amended, "config", "uploadpack.allowFilter", "true")
    partial = clone(amended, tmp_path / "partial", "--filter=blob:none")
    done = start_reviewer("verify", "-C", partial)
    said = done.communicate()[1]
    # Git before 2.39.4 can't be told not to fetch, and then has all that it needs.
    assert done.returncode == 0 or (done.returncode == 2 and "Clone without --filter" in said)


@pytest.fixture
def nested(tmp_path):
    folder = copy_study("worked-example", tmp_path / "repo" / "studies" / "a [first] é")
    commit_all(tmp_path / "repo")
    reviewer("freeze", "-C", folder, "--commit")
    reviewer("seal", "-C", folder, "--commit")
    append(folder / "study.toml", "min_support = 3\n")
    amend(folder, "A reason", "--commit")
    return folder


@pytest.mark.slow
def test_a_subfolder_a_worktree_and_a_move(nested, tmp_path):
    assert "3 verdicts changed" in amendment_text(nested)
    assert "not committed" not in notes(nested)
    git(nested, "worktree", "add", "--quiet", tmp_path / "tree")
    assert "not committed" not in notes(tmp_path / "tree" / "studies" / nested.name)
    git(tmp_path / "repo", "mv", nested, "moved")
    assert problems(commit_all(tmp_path / "repo") / "moved") == []


@pytest.mark.skipif(sys.platform == "win32", reason="the hook is a shell script")
@pytest.mark.slow
def test_as_a_pre_commit_hook_in_a_worktree(nested, tmp_path):
    hook = tmp_path / "repo" / ".git" / "hooks" / "pre-commit"
    hook.parent.mkdir(exist_ok=True)
    command = f'"{sys.executable}" -m reviewer verify -C "studies/{nested.name}"'
    hook.write_text(f'#!/bin/sh\nPYTHONPATH="{ROOT}" exec {command}\n', encoding="utf-8")
    hook.chmod(0o755)
    git(nested, "worktree", "add", "--quiet", tmp_path / "tree")
    study = tmp_path / "tree" / "studies" / nested.name
    append(study / "study.toml", "margin = 1\n")
    with pytest.raises(AssertionError, match=r"changed  study\.toml"):
        git(study, "commit", "--all", "-m", "On the quiet")
    amend(study, "In the open", "--commit")
    assert git(study, "status", "--porcelain") == ""


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Los_Angeles"])
@pytest.mark.slow
def test_any_time_zone_gives_the_same_answer(amended, zone):
    printed, _ = start_reviewer("verify", "-C", amended, env={"TZ": zone}).communicate()
    assert printed == reviewer("verify", "-C", amended).stdout


def test_without_git_it_checks_the_files_and_does_not_pass(amended, tmp_path):
    copy = shutil.copytree(amended, tmp_path / "copy", ignore=shutil.ignore_patterns(".git"))
    assert "files match the manifest" in reviewer("verify", "-C", copy, status=2).stderr
    append(copy / "study.toml", "margin = 1\n")
    printed = json.loads(reviewer("verify", "-C", copy, "--json", status=1).stdout)
    assert [problem["code"] for problem in printed["problems"]] == ["changed"]


def test_looking_runs_no_filter_that_the_repository_names(frozen):
    (frozen / ".gitattributes").write_text("* filter=spy text=auto\n")
    git(frozen, "config", "filter.spy.clean", "echo > ran; cat")
    append(frozen / "study.toml", "margin = 1\r\n")
    decide(frozen)
    assert problems(frozen) == [("changed", "study.toml")]
    amend(frozen, "A preview", "--dry-run")
    assert not (frozen / "ran").exists()

from datetime import UTC, datetime

import pytest

from reviewer.freeze import amending
from reviewer.freeze.manifest import MANIFEST, read_manifest
from reviewer.workspace import Workspace
from tests.freeze.support import (
    amend,
    amendment_text,
    append,
    clone,
    codes,
    decide,
    edit,
    manifest_of,
    problems,
)
from tests.support import commit_all, git, reviewer


@pytest.fixture
def other(frozen, tmp_path):
    """A clone of `frozen`, which has since been amended. That amendment is the published one."""
    folder = clone(frozen, tmp_path / "other")
    decide(frozen, "Published question?")
    append(frozen / "study.toml", "min_support = 3\n")
    amend(frozen, "Published", "--commit")
    decide(folder, "Local question?")
    return folder


def pull(folder, how="--no-rebase"):
    with pytest.raises(AssertionError, match="CONFLICT"):
        git(folder, "pull", how)


def rejoin(folder, *options, status=0):
    return reviewer("amend", "-C", folder, "--rejoin", *options, status=status)


def reasons(folder):
    return [amendment.why for amendment in read_manifest(folder).amendments]


@pytest.mark.slow
@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_two_amendments_with_one_file_name(frozen, other, autocrlf):
    git(other, "config", "core.autocrlf", autocrlf)
    amend(other, "Local", "--commit")
    (first,) = read_manifest(other).amendments
    first_text = amendment_text(other)
    pull(other)
    assert "--rejoin" in reviewer("verify", "-C", other, status=2).stderr
    assert "# Amendment 2" in rejoin(other, "--dry-run").stdout
    rejoin(other, "--commit")

    published, rejoined = manifest_of(other)["amendments"]
    assert [published] == manifest_of(frozen)["amendments"]
    assert (rejoined["why"], rejoined["rulings"]) == ("Local", first.entry["rulings"])
    assert (rejoined["rejoined"][0]["hash"], rejoined["rejoined"][0]["sha256"]) == (first.hash, first.sha256)
    assert first_text in amendment_text(other)
    assert (problems(other), git(other, "status", "--porcelain")) == ([], "")
    git(frozen, "pull", "--quiet", "--ff-only", other)
    assert problems(frozen) == []
    assert "nothing to rejoin" in rejoin(frozen, status=2).stderr


@pytest.mark.slow
def test_it_keeps_the_first_date_and_pins_what_git_merged(other):
    edit(other / "study.toml", "made-up data", "invented")
    amending.amend(Workspace(other), "Local", now=datetime(2020, 1, 2, tzinfo=UTC))
    edit(other / "defects.csv", "#pay", "#buy")
    amend(other, "Local again", "--commit")
    pull(other)
    rejoin(other)
    git(other, "commit", "--no-edit")
    amendments = read_manifest(other).amendments
    assert reasons(other) == ["Published", "Local", "Local again"]
    assert (amendments[1].date, amendments[1].file) == ("2020-01-02", "freeze/amendments/02-2020-01-02.md")
    assert amendments[1].changes[0].before == amendments[0].changes[0].after
    assert "No verdict changed" in amendment_text(other, 1).partition("As first written")[0]
    assert sorted(other.glob("freeze/amendments/*")) == [other / amendment.file for amendment in amendments]
    assert (problems(other), git(other, "status", "--porcelain")) == ([], "")


@pytest.mark.slow
def test_a_conflict_in_an_item_is_for_a_person_to_resolve(other):
    edit(other / "study.toml", "min_sessions = 2\n", "min_sessions = 2\nmargin = 1\n")
    amend(other, "Local", "--commit")
    pull(other)
    assert "study.toml" in rejoin(other, status=2).stderr
    git(other, "checkout", "--theirs", "study.toml")
    append(other / "study.toml", "margin = 1\n")
    rejoin(other, "--commit")
    assert (reasons(other), problems(other)) == (["Published", "Local"], [])


@pytest.mark.slow
def test_in_a_rebase(other, monkeypatch):
    monkeypatch.setenv("GIT_EDITOR", "true")
    amend(other, "Local", "--commit")
    pull(other, "--rebase")
    rejoin(other)
    git(other, "rebase", "--continue")
    assert (reasons(other), problems(other)) == (["Published", "Local"], [])


def test_main_is_the_published_side_of_a_local_branch(frozen):
    git(frozen, "branch", "side")
    for branch in ("side", "main"):
        git(frozen, "switch", "--quiet", branch)
        decide(frozen)
        amend(frozen, branch, "--commit")
    with pytest.raises(AssertionError, match="CONFLICT"):
        git(frozen, "merge", "side")
    rejoin(frozen, "--commit")
    assert (reasons(frozen), problems(frozen)) == (["main", "side"], [])


@pytest.mark.slow
def test_a_merge_that_took_one_side_is_caught_and_mended(other):
    amend(other, "Local", "--commit")
    pull(other)
    git(other, "checkout", "--theirs", "freeze")
    assert problems(commit_all(other, "Merge")) == [("chain_broken", MANIFEST)]
    rejoin(other, "--commit")
    assert (reasons(other), codes(other)) == (["Published", "Local"], set())

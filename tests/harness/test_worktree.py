"""The work tree has the target's real files with the right ones patched, however git is set up."""

import hashlib
import subprocess

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository
from reviewer.harness.halt import BrokenArm
from reviewer.harness.patches.applying import strip_levels
from reviewer.harness.patches.worktree import Target
from tests.support import commit_all, git


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture
def twins(tmp_path):
    """A target in which a patch to src/app.js fits app.js just as well."""
    return commit_all(write(tmp_path / "target", {"app.js": "same\n", "src/app.js": "same\n"}))


def checked_out(target, patch=None):
    tree = Target(target).root.parent / "tree"
    patches = {"d.patch": write(tree.parent, {"d.patch": patch}) / "d.patch"} if patch else {}
    Target(target).check_out(git(target, "rev-parse", "HEAD"), patches, [], tree)
    return tree


def diff_after(target, files, *options, inside="."):
    git(write(target, files), "add", "--all")
    patch = git(target / inside, *options, "diff", "--cached") + "\n"
    git(target, "reset", "--hard", "--quiet")
    return patch


@pytest.mark.parametrize("setting", ["noprefix=true", "mnemonicPrefix=true", "noprefix=false"])
def test_a_patch_changes_the_file_that_it_was_made_from(twins, setting):
    patch = diff_after(twins, {"src/app.js": "broken\n", "src/né w.js": "new\n"}, "-c", f"diff.{setting}")
    tree = checked_out(twins, patch)
    texts = [(tree / name).read_text() for name in ("app.js", "src/app.js", "src/né w.js")]
    assert texts == ["same\n", "broken\n", "new\n"]


def test_a_relative_patch_that_fits_two_files_halts(twins):
    patch = diff_after(twins, {"src/app.js": "broken\n"}, "-c", "diff.relative=true", inside="src")
    with pytest.raises(BrokenArm, match="which of two files"):
        checked_out(twins / "src", patch)


def test_a_relative_patch_that_fits_one_file_applies(twins):
    commit_all(write(twins, {"app.js": "other\n"}))
    patch = diff_after(twins, {"src/app.js": "broken\n"}, "-c", "diff.relative=true", inside="src")
    assert (checked_out(twins / "src", patch) / "src/app.js").read_text() == "broken\n"


@pytest.mark.parametrize(
    ("headers", "levels"),
    [
        ("diff --git a/a/x b/a/x\n", {1}),
        ("diff --git a/x a/x\r\n", {0}),
        ("diff --git a/x b/x\nsimilarity index 90%\nrename from a/x\nrename to b/x\n", {0}),
        ("diff --git a/x b/y\nsimilarity index 90%\nrename from x\nrename to y\n", {1}),
        ("diff --git a/x b/x\ndiff --git src/y src/y\n", set()),
        ("--- src/x.orig\t2026-01-01\n+++ src/x\t2026-01-02\n@@ -1 +1 @@\n", {0}),
        ("--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n", {1}),
        ("--- old/x\n+++ new/x\n@@ -1 +1 @@\n", {0, 1}),
    ],
)
def test_headers_tell_whether_paths_have_a_prefix(headers, levels):
    assert strip_levels(headers.encode()) == levels


@pytest.fixture
def in_lfs(tmp_path):
    """A target as `git lfs install --local` leaves it, and the place of its one large file's content."""
    oid = hashlib.sha256(b"the real page\n").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 14\n"
    target = commit_all(
        write(tmp_path / "target", {".gitattributes": "*.html filter=lfs\n", "a.html": pointer})
    )
    stored = f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}"
    return write(target, {stored: "the real page\n"}), target / stored


def test_lfs_files_have_their_content(in_lfs):
    tree = checked_out(in_lfs[0])
    assert ((tree / "a.html").read_text(), git(tree, "status", "--porcelain")) == ("the real page\n", "")


def test_lfs_content_that_was_never_fetched_halts(in_lfs):
    in_lfs[1].unlink()
    with pytest.raises(BrokenArm, match=r"LFS content of 'a\.html'"):
        checked_out(in_lfs[0])


def test_another_filter_of_the_targets_own_halts(twins):
    commit_all(write(twins, {".gitattributes": "*.js filter=secret\n"}))
    git(twins, "config", "filter.secret.smudge", "tr a-z A-Z")
    with pytest.raises(BrokenArm, match="filter 'secret'"):
        checked_out(twins)


def test_under_reftable_the_work_tree_has_its_commit(tmp_path, monkeypatch):
    target = write(tmp_path / "target", {"app.js": "same\n"})
    if subprocess.run(["git", "init", "--ref-format=reftable"], cwd=target, capture_output=True).returncode:
        pytest.skip("reftable needs git 2.45")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    tree = checked_out(commit_all(target))
    assert (git(tree, "log", "--format=%s"), git(tree, "status", "--porcelain")) == ("Target", "")


def test_gits_refusal_of_anothers_repository_is_passed_on(twins, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    for ask in (lambda: Target(twins).commit("HEAD"), lambda: Repository.find(twins).commit(["app.js"], "x")):
        with pytest.raises(ReviewerError, match=r"safe\.directory"):
            ask()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_patch_that_powershell_saved_applies(twins, tmp_path, encoding):
    patch = diff_after(twins, {"src/app.js": "broken\n"}, "-c", "diff.noprefix=true")
    (tmp_path / "d.patch").write_bytes(patch.replace("\n", "\r\n").encode(encoding))
    Target(twins).check_out(
        git(twins, "rev-parse", "HEAD"), {"d": tmp_path / "d.patch"}, [], tmp_path / "tree"
    )
    assert (tmp_path / "tree/src/app.js").read_bytes() == b"broken\n"

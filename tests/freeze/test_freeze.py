import pytest

from reviewer.freeze.freezing import plan_freeze
from reviewer.freeze.manifest import MANIFEST, read_manifest
from reviewer.workspace import Workspace
from tests.freeze.support import amend, append, manifest_of, notes, problems, sha256
from tests.support import commit_all, git, reviewer, write_study


@pytest.fixture
def planned(tmp_path):
    """A study with no results yet, in a subfolder, with a patch beside it and another above it."""
    folder = write_study(
        tmp_path / "repo" / "study",
        defects="defect_id,page,patch\na,/,patches/a.patch\nb,/,../b.patch",
        plan="defect_id\na\nb",
        runs="run_id",
        findings="run_id,finding_id,type",
    )
    for path in ("patches/a.patch", "../b.patch", "analysis/fit.py", "analysis/fit.pyc", "notes.md"):
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_bytes(path.encode() + b"\n")
    (folder / ".gitignore").write_text("*.pyc\n")
    commit_all(folder.parent)
    return folder


def test_it_pins_the_plan_the_patches_and_what_is_named(planned):
    said = reviewer("freeze", "-C", planned, "analysis", planned / "notes.md").stdout
    paths = ["../b.patch", "analysis/fit.py", "defects.csv", "notes.md", "patches/a.patch", "plan.csv"]
    assert manifest_of(planned)["items"] == [
        {"path": path, "sha256": sha256(planned / path)} for path in paths
    ]
    assert manifest_of(planned)["freeze_commit"]["hash"] == git(planned, "rev-parse", "HEAD")
    assert "this is a pre-registration" in said
    assert read_manifest(planned).preregistered
    assert "not committed yet" in notes(planned)


def test_a_frozen_folder_takes_no_new_file_but_an_ignored_one(planned):
    reviewer("freeze", "-C", planned, "analysis")
    (planned / "analysis" / "other.pyc").write_text("")
    assert problems(planned) == []
    (planned / "analysis" / "other.py").write_text("")
    assert problems(planned) == [("changed", "analysis/other.py")]
    amend(planned)
    assert problems(planned) == []


@pytest.mark.slow
def test_an_amendment_pins_the_patch_of_a_new_defect(planned):
    reviewer("freeze", "-C", planned)
    append(planned / "defects.csv", "c,/,notes.md\n")
    append(planned / "../b.patch", "more\n")
    amend(planned, "A third defect", "--commit")
    assert "notes.md" in read_manifest(planned).latest
    assert git(planned, "status", "--porcelain") == ""


def test_a_freeze_after_findings_is_no_preregistration(frozen):
    assert not read_manifest(frozen).preregistered


def test_a_plan_writes_nothing(committed):
    assert "study.toml" in plan_freeze(Workspace(committed)).preview
    assert git(committed, "status", "--porcelain") == ""


def test_the_day_is_in_utc(worked, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-10-05T19:40:44-07:00")
    assert "2026-10-06" in reviewer("freeze", "-C", commit_all(worked)).stdout
    assert manifest_of(worked)["freeze_commit"]["committed"] == "2026-10-05T19:40:44-07:00"


def test_it_needs_git_and_a_commit(worked):
    assert "git init" in reviewer("freeze", "-C", worked, status=2).stderr
    git(worked, "init", "--quiet")
    assert "Nothing is committed" in reviewer("freeze", "-C", worked, status=2).stderr


@pytest.mark.slow
def test_it_refuses_what_is_not_committed(committed):
    append(committed / "defects.csv", "new,/,,,,,,\n")
    (committed / "plan.csv").write_text("defect_id\n")
    (committed / "study.toml").unlink()
    said = reviewer("freeze", "-C", committed, status=2).stderr
    assert all(name in said for name in ("defects.csv has changes", "plan.csv is not", "study.toml has"))
    assert not (committed / "freeze").exists()


def test_it_refuses_a_second_freeze_even_with_the_manifest_deleted(frozen):
    assert "already frozen" in reviewer("freeze", "-C", frozen, status=2).stderr
    (frozen / MANIFEST).unlink()
    assert "was deleted" in reviewer("freeze", "-C", commit_all(frozen), status=2).stderr
    assert problems(frozen) == [("missing", MANIFEST)]


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("../outside.txt", "outside the repository"),
        ("nowhere", "is not in"),
        (".git/config", "can't be frozen"),
    ],
)
def test_it_refuses_paths_that_it_cannot_pin(committed, path, said):
    (committed.parent / "outside.txt").write_text("")
    assert said in reviewer("freeze", "-C", committed, path, status=2).stderr


def test_commit_takes_nothing_else_and_needs_no_identity(committed, own_home):
    (own_home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    (committed / "other.txt").write_text("")
    git(committed, "add", "other.txt")
    reviewer("freeze", "-C", committed, "--commit")
    assert git(committed, "show", "--name-only", "--format=") == MANIFEST
    assert git(committed, "status", "--porcelain") == "A  other.txt"


@pytest.mark.parametrize("command", [["verify"], ["amend", "--why", "A reason"]])
def test_without_a_manifest_it_says_to_freeze(committed, command):
    assert "reviewer freeze" in reviewer(*command, "-C", committed, status=2).stderr

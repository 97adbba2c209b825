"""`reviewer demo`, and the user's own copy."""

import json
import os
import subprocess
import sys

import pytest

from reviewer.common.job import Cancelled, Job
from reviewer.samples import NAMES, own_copy, write_sample
from tests.support import ROOT, commit_all, git, reviewer, reviewer_json, start_reviewer, write_study

OWN_COPY = "from reviewer.samples import own_copy; print(own_copy())"


def contents(folder, *skipped):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not path.parts[0].startswith((".", *skipped))
    }


def bundled_files(name):
    rulings = {f"rulings/{path}": data for path, data in contents(ROOT / "rulings" / name).items()}
    return contents(ROOT / "sample_data" / name, "history") | rulings


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_history_ends_at_the_bundled_files_and_verifies(copies, name):
    # The made-up samples are frozen as their history is replayed.
    skipped = [] if name in ("planted", "walked") else ["freeze"]
    assert contents(copies / name, *skipped) == bundled_files(name)
    assert reviewer_json("verify", "-C", copies / name)["problems"] == []
    assert git(copies / name, "status", "--porcelain") == ""


def test_the_freeze_of_dead_chip(copies):
    folder = copies / "dead-chip"
    manifest = json.loads((folder / "freeze" / "MANIFEST.json").read_text())
    assert manifest["freeze_commit"]["committed"] == "2026-10-05T19:40:44-07:00"
    assert manifest["freeze_commit"]["had_findings"] is False
    assert [[change["path"] for change in entry["changes"]] for entry in manifest["amendments"]] == [
        ["study.toml"],
        ["plan.csv"],
    ]
    seed, plan = ((folder / entry["file"]).read_text(encoding="utf-8") for entry in manifest["amendments"])
    assert "+bootstrap_seed = 20261006" in seed
    assert plan.count("\n-entries_removed_half,") == 3
    assert "No verdict changed" in seed and "No verdict changed" in plan
    assert len(list((folder / "freeze" / "baselines").iterdir())) == 5


def test_the_rulings_of_dead_chip(copies):
    rulings = reviewer_json("rulings", "-C", copies / "dead-chip")["rulings"]
    assert [(ruling["kind"], ruling["date"], ruling["status"]) for ruling in rulings] == [
        ("deviation", "2026-10-09", "current"),
        *[("decision", "2026-10-11", "current")] * 5,
    ]
    assert (rulings[0]["seen"], rulings[0]["direction"]) == ("results", "conservative")
    assert all("made up" in ruling["why"] for ruling in rulings)


@pytest.mark.slow
def test_the_users_git_settings_and_time_zone_change_nothing(copies, tmp_path, own_home):
    usual = git(copies / "dead-chip", "rev-parse", "HEAD")
    outer = commit_all(write_study(tmp_path / "outer", "format = 1"))
    hook = own_home / "hooks" / "pre-commit"
    hook.parent.mkdir()
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    (own_home / "config" / "git").mkdir(parents=True)
    (own_home / "config" / "git" / "ignore").write_text("*.csv\nlogs/\n")
    (own_home / ".gitconfig").write_text(
        f"[core]\nautocrlf = true\nhooksPath = {hook.parent.as_posix()}\n"
        "[commit]\ngpgsign = true\n[user]\nuseConfigOnly = true\n"
    )
    folder = outer / "a cöpy"
    environment = {"TZ": "Pacific/Kiritimati", "GIT_DIR": str(outer / ".git"), "GIT_AUTHOR_NAME": "Someone"}
    process = start_reviewer("demo", "--to", folder, env=environment)
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert git(folder, "rev-parse", "HEAD") == usual
    assert git(folder, "status", "--porcelain") == ""
    assert reviewer_json("verify", "-C", folder)["ok"]
    assert git(outer, "rev-list", "--count", "HEAD") == "1"
    assert git(outer, "ls-files") == "study.toml"


@pytest.mark.slow
def test_it_fills_the_empty_folder_that_one_is_in_and_leaves_the_environment_as_it_was(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    identity, environment = tmp_path.stat().st_ino, dict(os.environ)
    reviewer("demo", "shop", "--to", ".")
    assert (tmp_path.stat().st_ino, dict(os.environ)) == (identity, environment)
    assert git(tmp_path, "status", "--porcelain", "--ignored") == ""
    assert not list(tmp_path.glob(".*.tmp"))


def test_refusals(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "is not empty" in reviewer("demo", "--to", tmp_path, status=2).stderr
    assert "is a file" in reviewer("demo", "--to", tmp_path / "notes.txt", status=2).stderr
    assert "Can't write" in reviewer("demo", "shop", "--to", tmp_path / "notes.txt" / "a", status=2).stderr
    assert "'shop'" in reviewer("demo", "shops", "--to", tmp_path / "new", status=2).stderr
    assert contents(tmp_path) == {"notes.txt": b"mine"}


@pytest.mark.slow
def test_without_git_it_writes_plain_files_and_says_so(tmp_path):
    process = start_reviewer("demo", "--to", tmp_path / "copy", env={"PATH": str(tmp_path)})
    assert "git is not installed" in process.communicate()[1]
    assert process.returncode == 0
    assert contents(tmp_path / "copy") == bundled_files("dead-chip")
    assert not (tmp_path / "copy" / ".git").exists()


def test_cancelling_leaves_nothing(tmp_path):
    job = Job(lambda label, done: done and job.cancel())
    with pytest.raises(Cancelled):
        write_sample("shop", tmp_path / "copy", job)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_kill_leaves_nothing(tmp_path, own_home):
    dies_midway = f"""
import os, pathlib
from reviewer.common.job import Job
from reviewer.samples import write_sample
job = Job(lambda _, done: done > 0.6 and os._exit(9))
write_sample("shop", pathlib.Path({str(tmp_path / "copy")!r}), job)
"""
    process = python(dies_midway, env={**os.environ, "TMPDIR": str(own_home)})
    process.communicate()
    assert process.returncode == 9
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_two_first_starts_share_one_copy_which_is_then_left_alone(copies):
    printed = {process.communicate()[0].strip() for process in [python(OWN_COPY), python(OWN_COPY)]}
    folder = own_copy()
    assert printed == {str(folder)}
    assert list(folder.parent.iterdir()) == [folder]
    assert contents(folder) == contents(copies / "dead-chip")

    (folder / "study.toml").write_text("mine")
    later = python(f"{OWN_COPY}; import sys; print({{'duckdb', 'git', 'yaml'}} & set(sys.modules))")
    assert later.communicate()[0].splitlines() == [str(folder), "set()"]
    assert (folder / "study.toml").read_text() == "mine"

"""Amending when the process is killed, and when two run at once."""

import itertools
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from reviewer.freeze import amending
from reviewer.freeze.manifest import MANIFEST, read_manifest
from reviewer.workspace import Workspace
from tests.freeze.support import amend, decide, notes, problems
from tests.support import ROOT, git, start_reviewer

# Dies, with no clean-up, just before the Nth step that changes the study or its repository.
DYING = """
import os, sys
from reviewer.__main__ import main

left = int(sys.argv.pop(1))

def count(event, details):
    global left
    if event == "subprocess.Popen":
        writes = any(word in str(details[1]) for word in ("'update-ref'", "'update-index'", "'commit'"))
    else:
        path = str(details[0]) if event in ("open", "os.rename") else ""
        writes = path.endswith(".tmp") and ".reviewer" not in path
    left -= writes
    if left < 0:
        os._exit(9)

sys.addaudithook(count)
main()
"""


@pytest.mark.slow
def test_a_kill_at_any_step_leaves_the_old_chain_or_the_new(frozen):
    study, start = frozen, git(frozen, "rev-parse", "HEAD")
    (study / "plan.csv").write_text("defect_id\n")
    decide(study)
    old = (study / MANIFEST).read_bytes()
    outcomes = []
    for step in itertools.count():
        git(study, "reset", "--quiet", start)
        shutil.rmtree(study / "freeze")
        git(study, "restore", "freeze")
        command = [sys.executable, "-c", DYING, str(step), "amend", "-C", study, "--why", "Why", "--commit"]
        status = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=False).returncode
        if status == 0:
            break
        assert status == 9
        outcomes.append((study / MANIFEST).read_bytes() == old)
        assert problems(study) == ([("changed", "plan.csv")] if outcomes[-1] else [])
        amend(study, status=0 if outcomes[-1] else 2)
        assert problems(study) == []
        assert len(read_manifest(study).amendments) == len(list(study.glob("freeze/amendments/*.md"))) == 1
    assert outcomes.count(True) >= 4
    assert False in outcomes


def test_a_file_left_on_another_day_is_noted_and_then_cleared(frozen):
    decide(frozen)
    amending.amend(Workspace(frozen), "Interrupted", now=datetime(2020, 1, 2, tzinfo=UTC))
    git(frozen, "restore", MANIFEST)
    assert "01-2020-01-02.md" in notes(frozen)
    amend(frozen)
    assert "01-2020-01-02.md" not in notes(frozen)


@pytest.mark.slow
def test_amending_at_once_loses_nothing(frozen):
    names = ["a.txt", "b.txt", "c.txt"]
    for name in names:
        (frozen / name).write_text(name)
    decide(frozen)
    running = [
        start_reviewer("amend", "-C", frozen, "--why", name, "--add", name, "--commit") for name in names
    ]
    assert [(process.communicate()[1], process.returncode) for process in running] == [("", 0)] * 3
    amendments = read_manifest(frozen).amendments
    assert sorted((amendment.why, amendment.changes[0].path) for amendment in amendments) == [
        (n, n) for n in names
    ]
    assert [len(amendment.rulings) for amendment in amendments] == [1, 0, 0]
    assert (problems(frozen), git(frozen, "status", "--porcelain")) == ([], "")

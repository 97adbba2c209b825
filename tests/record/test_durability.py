"""No confirmed ruling is lost: not to a kill, a deleted cache, a failed write or another process."""

import errno
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reviewer.common.errors import ReviewerError
from tests.record.support import HIT, Desk
from tests.support import ROOT, commit_all, git, reviewer, start_reviewer

RULING_ON_AND_ON = """
import sys
from pathlib import Path
from tests.record.support import HIT, Desk
desk = Desk(Path(sys.argv[1]))
for turn in range(int(sys.argv[2])):
    print(desk.rule(HIT, ("upheld", "unsure")[turn % 2], "Words. " * 2000).id, flush=True)
"""


def start_python(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8")


@pytest.mark.slow
def test_a_kill_at_any_moment_loses_no_confirmed_ruling(worked):
    chance, confirmed = random.Random(2), set()
    for _ in range(6):
        with start_python(RULING_ON_AND_ON, worked, 10**6) as process:
            confirmed.add(process.stdout.readline().strip())
            time.sleep(chance.uniform(0, 0.08))
            process.kill()
            confirmed.update(process.stdout.read().split())
        desk = Desk(worked)
        assert confirmed <= desk.record.standing.by_id.keys()
        assert desk.record.unreadable == []
        assert desk.call(HIT) in ("upheld", "unsure")


@pytest.mark.slow
def test_two_processes_ruling_at_once_lose_nothing_and_supersede_each_other(worked):
    processes = [start_python(RULING_ON_AND_ON, worked, 25) for _ in range(2)]
    confirmed = {id for process in processes for id in process.communicate()[0].split()}
    desk = Desk(worked)
    assert len(confirmed) == 50
    assert desk.record.standing.by_id.keys() == confirmed
    assert [desk.status(ruling) for ruling in desk.record.rulings].count("current") == 1


@pytest.mark.slow
def test_commands_that_commit_at_once_all_succeed(worked):
    commit_all(worked)
    subjects = [f"finding:002/f{number}" for number in (1, 2, 3)]
    processes = [
        start_reviewer("rule", name, "--as", "confirmed", "--commit", "-C", worked) for name in subjects
    ]
    assert [process.communicate()[1] for process in processes] == ["", "", ""]
    assert len(git(worked, "ls-files", "rulings").splitlines()) == 3


def test_threads_that_rule_read_and_refresh_leave_the_tables_true(worked):
    desk = Desk(worked)

    def work(number):
        for call in ("unsure", "duplicate", "confirmed"):
            desk.rule(f"finding:002/f{number}", call)
            desk.record.refresh()
            assert desk.finding_calls()[f"f{number}"] == call

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, (1, 2, 3, 4)))
    assert set(desk.finding_calls().values()) == {"confirmed"}


@pytest.mark.skipif(sys.platform == "win32", reason="an open cache can't be deleted there")
def test_deleting_the_cache_loses_nothing_even_while_the_study_is_open(worked):
    desk = Desk(worked)
    desk.rule("finding:002/f1", "confirmed")
    shutil.rmtree(worked / ".reviewer")
    desk.rule("finding:002/f2", "unsure")
    assert Desk(worked).finding_calls() == desk.finding_calls() == {"f1": "confirmed", "f2": "unsure"}


@pytest.mark.parametrize(
    "damage", [lambda index: index[:-20], lambda index: b"7\n", lambda index: b"\0" * 99]
)
def test_a_damaged_index_loses_nothing(worked, damage):
    Desk(worked).rule(HIT, "upheld")
    (index,) = (worked / ".reviewer").glob("rulings-*")
    index.write_bytes(damage(index.read_bytes()))
    assert Desk(worked).call(HIT) == "upheld"


@pytest.mark.slow
def test_opening_after_a_ruling_needs_neither_yaml_nor_git(worked):
    Desk(worked).rule(HIT, "upheld")
    script = """
import sys
from pathlib import Path
from reviewer.workspace import Workspace
record = Workspace(Path(sys.argv[1])).record
record.ruled()
print(len(record.rulings), sorted({"yaml", "git"} & set(sys.modules)))
"""
    assert start_python(script, worked).communicate()[0].strip() == "1 []"


@pytest.mark.parametrize(
    ("owner", "step", "code"),
    [(os, "fsync", errno.ENOSPC), (Path, "replace", errno.EACCES), (Path, "mkdir", errno.EROFS)],
    ids=["a full disk", "a read-only folder", "a read-only disk"],
)
def test_a_failed_write_counts_for_nothing_and_gives_the_text_back(worked, monkeypatch, owner, step, code):
    def fail(*arguments, **options):
        raise OSError(code, os.strerror(code))

    desk = Desk(worked)
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, fail)
        with pytest.raises(ReviewerError, match=os.strerror(code)):
            desk.rule(HIT, "overturned")
        said = reviewer("rule", HIT, "--as", "overturned", "--why", "Long\nthought", "-C", worked, status=2)
    assert os.strerror(code) in said.stderr
    assert said.stderr.endswith("Nothing was recorded. You typed:\nLong\nthought\n")
    assert desk.call(HIT) is None
    assert not [path for path in worked.glob("rulings/**/*") if path.is_file()]
    desk.rule(HIT, "overturned")
    assert Desk(worked).call(HIT) == "overturned"

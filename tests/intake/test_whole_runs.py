"""A run is saved whole or not at all, and only inside its study."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.runs.tables import RecordedSession, RunTables
from reviewer.runs.writer import save_run
from reviewer.study.folder import table_files
from reviewer.workspace import Workspace
from tests.harness.support import Bench
from tests.intake.reports import axe, save
from tests.personas.support import serving
from tests.planting.conftest import Api
from tests.planting.support import served
from tests.support import ROOT, reviewer, write_study

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals, limits and links")


@pytest.fixture
def study(tmp_path):
    """A study that lists the run `r` in its own table, so that no row of ours can mark it unfinished."""
    return write_study(
        tmp_path / "study",
        defects="defect_id,page,element\nd,/,#pay",
        runs="run_id,defect_id,pairing\nr,d,pay",
        findings="run_id,finding_id,type",
    )


def events(study, element, clicks=4):
    """A table of clicks that do nothing, each with a picture."""
    folder = study.parent / element
    folder.mkdir()
    (folder / "a.png").write_bytes(b"\x89PNG" + element.encode())
    rows = [f"{element},{seq},click,/,#{element},false,a.png" for seq in range(clicks)]
    write_study(folder, events="\n".join(["session_id,seq,action,page,element,changed,screenshot", *rows]))
    return ["import", folder / "events.csv", "--run", "r", "--screenshots", "--replace", "-C", study]


def watched(study, mode, value, arguments):
    words = [sys.executable, Path(__file__).with_name("watched.py"), study, mode, value, *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(list(map(str, words)), env=environment, capture_output=True, text=True)


def runs_in(study):
    """The files of each run, as a reader finds them."""
    table_files(study)
    runs = defaultdict(dict)
    for path in study.rglob("*"):
        name = path.relative_to(study).as_posix()
        stem = re.match(r"(?!freeze|pilot)\w+/([\w-]+-[0-9a-f]{10})", name)
        if stem and path.is_file():
            runs[stem[1]][name] = path.read_bytes()
    return runs


def assert_whole_at_every_write(study, arguments):
    old = runs_in(study)
    done = watched(study, "copy", study.parent / "copies", arguments)
    assert done.returncode == 0, done.stderr
    new = runs_in(study)
    seen = set()
    for copy in (study.parent / "copies").iterdir():
        found = runs_in(copy)
        for stem in {*old, *new, *found}:
            assert found[stem] in (old[stem], new[stem]), (copy.name, stem)
            seen.add(found[stem] == new[stem] != old[stem])
    assert seen == {True, False}


@pytest.mark.slow
def test_import_of_traces(study):
    reviewer(*events(study, "pay"))
    assert_whole_at_every_write(study, events(study, "help", clicks=3))


@pytest.mark.slow
def test_import_of_a_report_over_traces(study):
    reviewer(*events(study, "pay"))
    report = save(study.parent / "axe.json", axe(("label", "#pay")))
    assert_whole_at_every_write(study, ["import", report, "--run", "r", "--replace", "-C", study])


@pytest.mark.slow
def test_import_of_a_matrix(study):
    (study.parent / "audit.csv").write_text("defect,axe,wave\nd,yes,no\n")
    assert_whole_at_every_write(
        study, ["import", study.parent / "audit.csv", "--matrix", "--hit", "yes", "-C", study]
    )


@pytest.mark.slow
def test_detect(study):
    reviewer(*events(study, "pay"))
    write_study(study, "[signals.rage_click]\nstreak = 9\n")
    assert_whole_at_every_write(study, ["detect", "--all", "--replace", "-C", study])


@pytest.mark.slow
def test_run(tmp_path):
    bench = Bench(tmp_path, one="bad #new")
    assert_whole_at_every_write(bench.study, bench.words())


@pytest.mark.slow
def test_plant(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    api = Api(tmp_path)
    api.write_defects("price,wrong_json,/price,GET /price")
    with served(api.answer) as api.url:
        assert_whole_at_every_write(api.study, api.words(suite="price-only"))


@pytest.mark.slow
def test_walk(study, has_browser):
    reviewer(*events(study, "pay"))
    with serving() as site:
        site.pages["/"] = "<button onclick=\"document.body.append('Paid')\">Pay</button>"
        goal = ["--want", "pay", "--until-text", "Paid", "--sessions", "1", "--defect", "d"]
        assert_whole_at_every_write(study, ["walk", site.url, *goal, "--run", "r", "--replace", "-C", study])


@pytest.mark.slow
def test_after_a_real_kill_a_reader_sees_one_whole_run(study):
    reviewer(*events(study, "pay", clicks=2))
    arguments = events(study, "help", clicks=1)[:-1]
    seen = []
    for moves in count(2, 2):
        copy = shutil.copytree(study, study.with_name(f"killed-{moves}"))
        status = watched(copy, "kill", moves, [*arguments, copy]).returncode
        shutil.rmtree(copy / ".reviewer")
        rows = Workspace(copy).store.rows("SELECT element FROM events UNION ALL SELECT element FROM findings")
        seen.append({row["element"] for row in rows})
        if status != -signal.SIGKILL:
            break
    assert seen[0] == {"#pay"} and len(seen) > 3
    assert all(elements == {"#help"} for elements in seen[1:])


@pytest.mark.slow
def test_on_a_full_disk_the_old_run_stays(study):
    reviewer(*events(study, "pay"))
    shutil.rmtree(study / ".reviewer")
    old = runs_in(study)
    done = watched(study, "cap", 30_000, events(study, "help", clicks=400))
    assert (done.returncode, "Can't write" in done.stderr) == (2, True), done.stderr
    assert runs_in(study) == old


def visit(picture):
    return RunTables([RecordedSession({"session_id": picture}, [{"seq": 1, "screenshot": picture.encode()}])])


@pytest.mark.parametrize("linked", ["events", "screenshots", "screenshots/*", "findings/*"])
def test_nothing_is_written_or_deleted_through_a_link(study, linked):
    save_run(study, "r", {}, visit("a"))
    (link,) = study.glob(linked)
    outside = study.parent / "outside"
    outside.mkdir()
    link.symlink_to(link.rename(outside / link.name))
    before = {path: path.read_bytes() for path in outside.rglob("*.*")}
    with pytest.raises(ReviewerError, match=f"{link.name}.* is a link"):
        save_run(study, "r", {}, visit("b"), replace=True)
    assert {path: path.read_bytes() for path in outside.rglob("*.*")} == before != {}


@pytest.mark.parametrize("name", ["../outside.txt", "events/../../outside.txt", ".git/config", "defects.csv"])
def test_a_received_study_cannot_list_other_files_for_deleting(study, name):
    for folder in ("events", ".git", ".saving"):
        (study / folder).mkdir()
    (study / name).touch()
    (study / ".saving" / "gone.txt").write_text(name)
    with pytest.raises(ReviewerError, match="no file of a run"):
        Workspace(study)
    assert (study / name).exists()

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from benchmarks.build import measure
from benchmarks.studies import add_run, make_study
from reviewer.common.job import Cancelled, Job
from reviewer.store.build import build
from reviewer.workspace import Workspace
from tests.support import ROOT, start_reviewer
from tests.tables.support import contents, refusal

pytestmark = pytest.mark.real_build


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", findings=600, runs=30, events=900)


def files_read(folder):
    steps = []
    Workspace(folder, Job(lambda label, done: steps.append(label)))
    return {label.removeprefix("Reading ") for label in steps if label.startswith("Reading ")}


def cold_contents(folder):
    shutil.rmtree(folder / ".reviewer")
    return contents(folder)


def cached(folder):
    return sorted(path.name.split("-")[0] for path in (folder / ".reviewer").iterdir())


def once_at(step, action):
    """A job that does something when the build first comes to a step."""
    pending = [action]
    return Job(lambda label, done: label.startswith(step) and pending and pending.pop()())


def test_progress_only_rises_and_a_warm_open_has_none(worked):
    steps = []
    Workspace(worked, Job(lambda label, done: steps.append(done)))
    assert len(steps) > 10 and steps == sorted(steps) and steps[0] >= 0 and steps[-1] <= 1
    assert files_read(worked) == set()


@pytest.mark.slow
def test_a_new_run_is_added_without_reading_the_rest(study):
    replace_in(study / "study.toml", "streak = 3", "[criterion]\narrival_required = true")
    Workspace(study)
    add_run(study, 40, findings=50, events=30)
    tables = ("runs", "findings", "sessions", "evidence", "events")
    assert files_read(study) == {f"{table}/run-40.csv" for table in tables}
    assert contents(study) == cold_contents(study)
    assert cached(study) == [".gitignore", "store"]


@pytest.mark.slow
def test_a_column_that_a_large_file_lacks_can_come_later(tmp_path):
    study = make_study(tmp_path / "study", findings=60, runs=3, events=3000)
    unset = "SELECT count(*) FROM events WHERE changed IS NULL AND extra IS NULL"
    assert Workspace(study).store.value(unset) == 3000
    (study / "events").mkdir()
    (study / "events" / "a.csv").write_text("run_id,session_id,seq,changed,mine\nrun-000001,s1,999,true,x\n")
    assert files_read(study) == {"events/a.csv"}
    store = Workspace(study).store
    assert store.value(unset) == 3000
    assert store.rows("SELECT changed, extra FROM events WHERE seq = 999") == [
        {"changed": True, "extra": {"mine": "x"}}
    ]


def remove_run(study):
    for path in study.glob("*/run-40.csv"):
        path.unlink()


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    "change",
    [
        lambda study: add_run(study, 31, findings=50, events=30),
        remove_run,
        lambda study: (study / "findings" / "z.csv").write_text("run_id,finding_id,type\nrun-000001,z,t\n"),
        lambda study: (study / "events" / "a.csv").write_text("run_id,session_id,seq\nrun-000001,s1,99\n"),
        lambda study: (study / "sessions.csv").unlink() or shutil.rmtree(study / "sessions"),
        lambda study: replace_in(study / "defects.csv", "#button-0", "#button-4"),
        lambda study: replace_in(study / "study.toml", "streak = 3", "[criterion]\nmargin = 1"),
        lambda study: replace_in(study / "study.toml", "streak = 3", '[columns.events]\npage = "state"'),
    ],
    ids=["earlier run", "no run", "more findings", "more events", "no table", "edit", "criterion", "columns"],
)
@pytest.mark.slow
def test_a_rebuild_gives_what_a_cold_build_gives(study, change):
    add_run(study, 40, findings=50, events=30)
    before = contents(study)
    change(study)
    assert before != contents(study) == cold_contents(study)


@pytest.mark.slow
def test_a_new_run_is_checked(study):
    Workspace(study)
    add_run(study, 40, findings=50, events=30)
    replace_in(study / "evidence" / "run-40.csv", ",s1", ",t1")
    assert "session_id 't1' of run 'run-000040' is not in" in refusal(Workspace, study)


@pytest.mark.slow
def test_a_first_sessions_table_must_have_the_sessions_of_earlier_runs(study):
    (study / "sessions.csv").unlink()
    Workspace(study)
    add_run(study, 40, findings=50, events=30)
    assert "is not in the sessions table" in refusal(Workspace, study)


@pytest.mark.slow
def test_new_files_are_checked_against_the_old(worked):
    Workspace(worked)
    (worked / "events").mkdir()
    (worked / "events" / "more.csv").write_text("run_id,session_id,seq\n002,a,1\n")
    problem = refusal(Workspace, worked)
    assert problem.startswith("events/more.csv, row 2: duplicate") and problem.endswith("events.csv, row 2.")


@pytest.mark.slow
@pytest.mark.parametrize("changed", [False, True])
def test_a_damaged_cache_is_built_again(worked, changed):
    expected = contents(worked)
    [path] = (worked / ".reviewer").glob("store-*")
    path.write_bytes(path.read_bytes()[:5000])
    if changed:
        (worked / "runs.csv").touch()
    assert contents(worked) == expected


@pytest.mark.parametrize("step", ["Reading events", "Checking", "Scoring"])
def test_a_cancelled_build_leaves_nothing(worked, step):
    job = once_at(step, lambda: job.cancel())
    with pytest.raises(Cancelled):
        Workspace(worked, job)
    assert cached(worked) == [".gitignore"]


@pytest.mark.slow
def test_the_draft_of_a_killed_build_is_cleared(worked):
    script = (
        "import os, pathlib, sys; from reviewer.common.job import Job;"
        "from reviewer.workspace import Workspace;"
        "Workspace(pathlib.Path(sys.argv[1]), Job(lambda label, done: done > 0.7 and os._exit(9)))"
    )
    assert subprocess.run([sys.executable, "-c", script, worked], cwd=ROOT).returncode == 9
    assert cached(worked) == [".gitignore", "draft"]
    Workspace(worked)
    assert cached(worked) == [".gitignore", "store"]


@pytest.mark.slow
def test_another_process_builds_meanwhile_and_leaves_a_living_draft_alone(worked):
    def build_too():
        assert start_reviewer("score", "-C", worked).communicate()[1] == ""
        assert "draft" in cached(worked)

    assert Workspace(worked, once_at("Scoring", build_too)).store.value("SELECT count(*) FROM findings") == 13


@pytest.mark.slow
def test_several_processes_at_once(worked):
    processes = [start_reviewer("score", "-C", worked, "--json") for _ in range(3)]
    outputs = {process.communicate() for process in processes}
    assert len(outputs) == 1 and [process.returncode for process in processes] == [0, 0, 0]


@pytest.mark.skipif(os.name == "nt", reason="Windows won't delete an open file")
@pytest.mark.parametrize("step", ["Opening", "Reading events", "Scoring"])
@pytest.mark.slow
def test_the_cache_folder_can_be_deleted_during_a_build(worked, step):
    workspace = Workspace(worked, once_at(step, lambda: shutil.rmtree(worked / ".reviewer")))
    assert workspace.store.value("SELECT count(*) FROM findings") == 13
    assert cached(worked) == [".gitignore", "store"]


@pytest.mark.parametrize("step", ["Reading runs", "Scoring"])
@pytest.mark.slow
def test_a_file_that_changes_during_a_build_is_read_again(worked, step):
    workspace = Workspace(worked, once_at(step, lambda: replace_in(worked / "runs.csv", "first", "FIRST")))
    assert workspace.store.value("SELECT population FROM runs WHERE run = 0") == "FIRST"
    assert files_read(worked) == set()


@pytest.mark.slow
def test_files_that_never_stop_changing(worked):
    job = Job(lambda label, done: label.startswith("Checking") and (worked / "runs.csv").touch())
    assert "keep changing" in refusal(Workspace, worked, job)
    assert cached(worked) == [".gitignore"]


def test_a_read_only_study_is_cached_in_the_users_folder(worked, monkeypatch):
    # Permissions don't bind the administrator, who often runs the tests.
    make_folder = Path.mkdir

    def refuse_in_study(path, *arguments, **options):
        if worked in path.parents:
            raise OSError(errno.EROFS, "Read-only file system")
        make_folder(path, *arguments, **options)

    monkeypatch.setattr(Path, "mkdir", refuse_in_study)
    assert worked not in Workspace(worked).store.path.parents
    assert files_read(worked) == set()


@pytest.mark.skipif(os.name == "nt", reason="limits the size of files as POSIX does")
@pytest.mark.slow
def test_a_disk_that_takes_no_more(worked):
    import resource

    process = start_reviewer(
        "score",
        "-C",
        worked,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
    )
    assert "Can't write the study's cache" in process.communicate()[1]
    assert (process.returncode, cached(worked)) == (2, [".gitignore"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
@pytest.mark.parametrize("name", ["it's [a] *study? é", "back\\slash[1]", "not-utf8-\udce9"])
def test_any_folder_name(worked, name):
    folder = worked.rename(worked.with_name(name))
    assert Workspace(folder).store.value("SELECT count(*) FROM findings") == 13


def test_a_full_disk_sends_the_cache_to_the_users_folder(worked, monkeypatch):
    def fill_the_disk(inputs, database, job, earlier):
        if worked in database.parents:
            raise duckdb.IOException(f'IO Error: Could not write file "{database}": No space left on device')
        build(inputs, database, job, earlier)

    monkeypatch.setattr("reviewer.store.atomic_build.build", fill_the_disk)
    assert worked not in Workspace(worked).store.path.parents
    assert (cached(worked), files_read(worked)) == ([".gitignore"], set())


def test_ctrl_c_as_duckdb_reports_it_is_a_keyboard_interrupt(worked):
    def interrupt():
        raise RuntimeError("Query interrupted")

    with pytest.raises(KeyboardInterrupt):
        Workspace(worked, once_at("Scoring", interrupt))
    assert cached(worked) == [".gitignore"]


@pytest.mark.slow
def test_the_benchmark_measures_each_ratio(tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.build.ROUNDS", 1)
    rows = measure(tmp_path, scale=0.001)
    assert [target for *_, target in rows][:2] == ["≤ 1.6×", "≤ 12×"]
    assert all(ratio > 0 for _, _, ratio, _ in rows)

"""A small study is planned more briefly than a large one, and must get the same results."""

import pytest

from benchmarks.studies import make_study
from reviewer.store import small
from reviewer.store.sql import models
from reviewer.workspace import Workspace
from tests.support import copy_study, reviewer_json, write_study


def is_tuned(store):
    return bool(store.value("SELECT current_setting('disabled_optimizers')"))


def everything(folder):
    store = Workspace(folder).store
    names = [name for name, sql in models().items() if name != "macros" and "CREATE TEMP" not in sql]
    tables = {name: sorted(map(repr, store.rows(f"FROM {name}"))) for name in names}
    return is_tuned(store), tables, reviewer_json("stats", "-C", folder)


@pytest.mark.real_build
@pytest.mark.parametrize(
    "make",
    [
        lambda folder: copy_study("worked-example", folder),
        pytest.param(
            lambda folder: make_study(folder, findings=2000, runs=104, events=5000), marks=pytest.mark.slow
        ),
    ],
)
def test_both_ways_of_planning_give_the_same_tables(tmp_path, monkeypatch, make):
    was_tuned, *briefly = everything(make(tmp_path / "one" / "study"))
    monkeypatch.setattr(small, "FEW_ROWS", 0)
    still_tuned, *fully = everything(make(tmp_path / "two" / "study"))
    assert (was_tuned, still_tuned) == (True, False)
    assert briefly == fully


def test_few_rows_that_make_many_verdicts_are_not_small(tmp_path, monkeypatch):
    monkeypatch.setattr(small, "FEW_ROWS", 100)
    defects = [{"defect_id": f"d{n}"} for n in range(20)]
    runs = [{"run_id": n, "defect_id": "*"} for n in range(10)]
    study = write_study(tmp_path, defects=defects, runs=runs, findings="run_id,finding_id,type")
    assert not is_tuned(Workspace(study).store)

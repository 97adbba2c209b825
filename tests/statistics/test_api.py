import re

import polars as pl
import pytest

from reviewer import ReviewerError, Study
from tests.statistics.studies import CHIP, NO_FINDINGS, stats
from tests.support import ROOT, reviewer, reviewer_json, write_study

FRAMES = ("verdicts", "findings", "sessions", "survival", "stability", "rates", "rulings")


@pytest.mark.slow
def test_frames_hold_what_the_commands_print(worked):
    reviewer("rule", "-C", worked, "finding:002/f1", "--as", "false_alarm")
    study, printed = Study(str(worked)), reviewer_json("score", "-C", worked) | stats(worked)
    for name in FRAMES[:-1]:
        frame = getattr(study, name)()
        keys = [key for key in frame.columns if key in printed[name][0]]
        expected = [{key: row[key] for key in keys} for row in printed[name]]
        assert len(keys) > 3 and sorted(frame.select(keys).to_dicts(), key=str) == sorted(expected, key=str)


@pytest.mark.slow
def test_an_empty_frame_has_the_same_schema(worked, tmp_path):
    reviewer("rule", "-C", worked, "finding:002/f1", "--as", "confirmed")
    full = Study(worked)
    empty = Study(write_study(tmp_path / "empty", defects=CHIP, runs="run_id", findings=NO_FINDINGS))
    for name in FRAMES:
        with_rows, without = getattr(full, name)(), getattr(empty, name)()
        assert with_rows.height and not without.height
        assert with_rows.schema == without.schema and pl.Null not in without.dtypes


def test_an_interval_is_a_list_of_two_numbers(example):
    intervals = Study(example.folder).rates()["interval"].drop_nulls().to_list()
    assert intervals and all(low < high for low, high in intervals)


def test_it_follows_the_files_and_the_rulings(worked):
    study = Study(worked)
    assert (study.rulings().height, study.verdicts()["verdict"].to_list().count("hit")) == (0, 4)
    reviewer("rule", "-C", worked, "finding:002/f1", "--as", "confirmed")
    assert study.rulings()["call"].to_list() == ["confirmed"]
    (worked / "study.toml").write_text((worked / "study.toml").read_text() + "margin = 1\n")
    assert study.verdicts()["verdict"].to_list().count("hit") == 3


@pytest.mark.slow
def test_sql_gives_a_frame_for_awkward_columns(example):
    frame = Study(example.folder).sql("SELECT sum(support) a, 2 a, INTERVAL 1 MONTH b FROM verdicts")
    assert frame.to_dicts() == [{"a": 8, "a_1": 2, "b": "1 month"}] and frame["a"].dtype == pl.Int64


@pytest.mark.parametrize(
    "query", ["DROP VIEW runs", "SELECT if(range > 3e6, error('late'), 1) FROM range(4000000)"]
)
def test_a_bad_query_raises_the_one_exception(example, query):
    with pytest.raises(ReviewerError):
        Study(example.folder).sql(query)


def test_a_folder_that_is_no_study_raises_it_too(tmp_path):
    with pytest.raises(ReviewerError, match="missing"):
        Study(tmp_path / "missing")


def test_the_manual_states_the_whole_surface():
    manual = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`study\.(\w+)", manual)) == {name for name in dir(Study) if name[0] != "_"}

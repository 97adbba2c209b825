import re
import shutil
import signal
import sys
import threading
import time

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Cancelled, Job
from reviewer.results.user_sql import VIEWS, UserSql, saved_queries
from reviewer.study.schema import TABLES
from reviewer.workspace import Workspace
from tests.support import ROOT, reviewer, reviewer_json, start_reviewer

ENDLESS = "SELECT max(hash(range)) FROM range(10000000000000)"


@pytest.fixture
def sql(example):
    return UserSql(example)


def test_every_view_is_documented_with_exactly_its_columns(sql):
    manual = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", manual, re.MULTILINE))
    added = dict(re.findall(r"`(\w+)`\s+adds((?:,?\s+(?:and\s+)?`\w+`(?!\s+adds))+)", manual))
    assert {name for (name,) in sql.run("SHOW TABLES").rows} == set(VIEWS)
    for name in VIEWS:
        columns = sql.run(f"FROM {name}").columns
        if name in TABLES:
            stored = {column.name for column in TABLES[name].columns} - {"lookalike_round"}
            assert set(columns) == {*stored, "extra", *re.findall(r"`(\w+)`", added.get(name, ""))}
        else:
            assert ", ".join(columns) == listed[name]


def test_the_manuals_examples_run(sql):
    examples = re.findall(
        r"```sql\n(.*?)```", (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert examples and all(sql.run(example).columns for example in examples)


def test_a_new_ruling_shows_in_the_next_query(worked):
    workspace = Workspace(worked)
    sql, question = UserSql(workspace), "SELECT call, as_ruled FROM verdicts WHERE run_id = '002'"
    assert sql.run(question).rows == [(None, "hit")]
    reviewer("rule", "-C", worked, "verdict:002/dead_chip", "--as", "overturned", "--why", "it's 'odd'")
    workspace.record.refresh()
    assert sql.run(question).rows == [("overturned", "miss")]
    assert sql.run("SELECT kind, status, subjects, why, front_matter ->> 'call' FROM rulings").rows == [
        ("triage", "current", ["verdict:002/dead_chip"], "it's 'odd'", "overturned")
    ]


def test_nothing_can_be_written_read_or_set(worked, tmp_path):
    reviewer("rule", "-C", worked, "finding:002/f1", "--as", "confirmed")
    workspace, other = Workspace(worked), tmp_path / "other.csv"
    other.write_text("a\n1\n")
    sql, before = UserSql(workspace), sorted(tmp_path.rglob("*"))
    for query in [
        f"FROM '{other}'",
        f"FROM read_text('{other}')",
        f"FROM glob('{tmp_path}/*')",
        f"COPY verdicts TO '{tmp_path}/out.csv'",
        f"WITH x AS (/* */ COPY verdicts TO '{workspace.store.path}.wal.recovery' (FORMAT csv)) SELECT 1",
        f"EXPLAIN ANALYZE COPY verdicts TO '{workspace.store.path}.wal.recovery' (FORMAT csv)",
        f"ATTACH '{tmp_path}/new.duckdb'",
        f"EXPORT DATABASE '{tmp_path}/dump'",
        "CREATE TEMP TABLE mine AS SELECT 1",
        "DROP VIEW verdicts",
        "DELETE FROM store.verdicts",
        "WITH gone AS (DELETE FROM record.entries RETURNING id) FROM gone",
        "EXPLAIN ANALYZE DELETE FROM record.entries",
        "ALTER TABLE record.entries ADD COLUMN mine DOUBLE DEFAULT random()",
        "SELECT 1; DROP VIEW verdicts",
        "COMMIT",
        "SET enable_external_access = true",
        "SET search_path = 'store'",
        "EXPLAIN ANALYZE SET search_path = 'store'",
        "EXPLAIN ANALYZE DETACH store",
        "FROM enable_logging()",
        "PRAGMA enable_profiling",
        "LOAD parquet",
        "-- nothing",
    ]:
        with pytest.raises(ReviewerError):
            sql.run(query)
            pytest.fail(query)
    assert sorted(tmp_path.rglob("*")) == before
    assert sql.run("SELECT count(*), count(call) FROM findings").rows == [(13, 1)]
    assert len(sql.run("FROM rulings").rows) == 1


def test_reading_statements_beyond_select(sql):
    pivot = "PIVOT verdicts ON basis USING count(*) GROUP BY population ORDER BY population;"
    assert sql.run(pivot).rows == sql.run(pivot).rows == [("first", 1, 1), ("reseed", 1, 1)]
    assert sql.run("DESCRIBE survival").rows[0][0] == "defect_id"
    assert "Scan" in sql.run("EXPLAIN FROM runs").rows[0][1]
    assert sql.run("SELECT '(copy' AS copy -- (copy").rows == [("(copy",)]


def test_limit_says_when_there_is_more(sql):
    assert sql.run("FROM range(10000000000000)", limit=2) == (["range"], [(0,), (1,)], True)
    assert not sql.run("FROM range(2)", limit=2).truncated


def test_a_slow_query_can_be_cancelled_and_the_next_one_runs(sql):
    sql.run("SELECT 1")
    job = Job()
    threading.Timer(0.3, job.cancel).start()
    with pytest.raises(Cancelled):
        sql.run(ENDLESS, job)
    assert sql.run("SELECT count(*) FROM runs").rows == [(10,)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't send one process a Ctrl+C")
@pytest.mark.slow
def test_ctrl_c_ends_the_command(worked):
    process = start_reviewer(
        "sql", "-C", worked, ENDLESS, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    try:
        while not list(worked.glob(".reviewer/store-*")) and process.poll() is None:
            time.sleep(0.05)
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    finally:
        process.kill()
    assert "Traceback" not in errors and process.returncode != 0


def test_it_works_after_the_cache_is_deleted(worked):
    sql = UserSql(Workspace(worked))
    shutil.rmtree(worked / ".reviewer", ignore_errors=True)
    assert sql.run("SELECT count(*) FROM verdicts").rows == [(9,)]


def test_every_type_prints(example):
    assert len(reviewer_json("sql", "-C", example.folder, "FROM test_all_types()")["rows"]) == 3
    assert "3 rows" in reviewer("sql", "-C", example.folder, "FROM test_all_types()").stdout
    query = (
        "SELECT 'nan'::DOUBLE a, ['inf'::FLOAT] a, 1.5 b, TIMESTAMPTZ '2026-01-01 01:00+01' c, {'k': [1]} d"
    )
    assert reviewer_json("sql", "-C", example.folder, query)["rows"] == [
        {"a": "NaN", "a_1": ["Infinity"], "b": 1.5, "c": "2026-01-01 00:00:00+00", "d": {"k": [1]}}
    ]


def test_mistakes_exit_2_with_a_way_out(example):
    assert "The views are" in reviewer("sql", "-C", example.folder, "FROM verdict", status=2).stderr
    assert "syntax error" in reviewer("sql", "-C", example.folder, "SELEC 1", status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_query_runs_by_name(worked, encoding):
    (worked / "queries").mkdir()
    (worked / "queries" / "café.sql").write_bytes("-- Mine\r\nSELECT 'café' AS word;\r\n".encode(encoding))
    assert reviewer_json("sql", "-C", worked)["queries"] == ["café"]
    assert reviewer_json("sql", "-C", worked, "café")["rows"] == [{"word": "café"}]


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges on Windows")
def test_a_link_out_of_the_study_is_no_saved_query(worked, tmp_path):
    (tmp_path / "private").write_text("SELECT 1")
    (worked / "queries").mkdir()
    (worked / "queries" / "link.sql").symlink_to(tmp_path / "private")
    assert saved_queries(worked) == {}


def test_csv_has_every_row_and_no_formula(example):
    query = "SELECT '=1+1' AS \"@a\", -1 AS b, ['x'] AS c, NULL AS d, 'one, two' AS e FROM range(1001)"
    lines = reviewer("sql", "-C", example.folder, "--csv", query).stdout.splitlines()
    assert lines == ["'@a,b,c,d,e", *['\'=1+1,-1,"[""x""]",,"one, two"'] * 1001]
    assert "not both" in reviewer("sql", "-C", example.folder, "--csv", "--json", query, status=2).stderr

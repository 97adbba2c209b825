"""What a seal covers: every column that plays a part in a result, and the pictures."""

import json

import pytest

from reviewer.common.connection import connect
from reviewer.common.formats import FormatTooNew
from reviewer.freeze.cover import WHOLE
from reviewer.freeze.documents import present_moment
from reviewer.freeze.freezing import freeze
from reviewer.freeze.run_content import read_contents, run_hashes
from reviewer.freeze.seal_files import draft_seal, parse_seal
from reviewer.freeze.seals import seal
from reviewer.freeze.verifying import verify
from reviewer.store.load import load_table
from reviewer.study.schema import RESULT_TABLES, TABLES, Column
from reviewer.study.settings import Settings
from reviewer.workspace import Workspace
from tests.freeze.support import codes, edit
from tests.support import commit_all, write_study
from tests.tables.support import refusal

RESULTS = {
    "runs": "run_id,defect_id,screenshot\nr,d,screenshots/r.png",
    "findings": "run_id,finding_id,type,page\nr,1,dead,/",
    "sessions": "run_id,session_id\nr,s",
    "evidence": "run_id,finding_id,session_id\nr,1,s",
    "events": "run_id,session_id,seq,page,screenshot\nr,s,1,/a,screenshots/1.png\nr,s,2,/b,",
    "scanned": "run_id,page,ok\nr,/,true",
    "tested": "run_id,test,outcome\nr,pays,passed",
}
NOT_SEALED = {
    "runs": "started_at cost failure commit seed deviation attempts reports"
    " defect_digest model tokens_in tokens_out",
    "findings": "lookalike_round line severity snippet",
    "evidence": "certainty",
    "tested": "seconds",
}
ANOTHER_VALUE = {
    "text": "'other'",
    "count": "99",
    "integer": "coalesce({0}, 0) + 90",
    "number": "0.5",
    "flag": "NOT coalesce({0}, false)",
    "moment": "'2026-01-01'",
}


@pytest.fixture
def study(tmp_path):
    folder = write_study(tmp_path / "study", "format = 2", defects="defect_id,page\nd,/", **RESULTS)
    (folder / "screenshots").mkdir()
    for name in ("r.png", "1.png"):
        (folder / "screenshots" / name).write_bytes(b"\x89PNG\0" + name.encode())
    return folder


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = write_study(tmp_path_factory.mktemp("loaded"), **RESULTS)
    with connect() as connection:
        for name in RESULT_TABLES:
            load_table(connection, TABLES[name], folder, [f"{name}.csv"], Settings())
        yield connection


@pytest.fixture
def tables(loaded):
    yield loaded.begin()
    loaded.rollback()


def content_of(study, tables, cover=WHOLE):
    return dict(read_contents(study, tables, ["r"], cover))["r"]


def test_a_change_to_any_column_shows_but_for_those_that_play_no_part(tables):
    """Each column is changed in its own copy of the run."""
    changed = {
        f"{table}.{column.name}": (table, column)
        for table in RESULT_TABLES
        for column in TABLES[table].columns
        if column.name not in ("run_id", "finding_id")
    }
    for table in RESULT_TABLES:
        copies = f"SELECT one.* REPLACE (copy AS run_id) FROM raw_{table} AS one, unnest(?) AS copies(copy)"
        tables.execute(f"INSERT INTO raw_{table} {copies}", [list(changed)])
    for run_id, (table, column) in changed.items():
        value = ANOTHER_VALUE[column.kind].format(f'"{column.name}"')
        tables.execute(f'UPDATE raw_{table} SET "{column.name}" = {value} WHERE run_id = ?', [run_id])
    hashes, unseen = run_hashes(tables, WHOLE), {}
    for run_id, (table, column) in changed.items():
        if hashes[run_id] == hashes["r"]:
            unseen[table] = f"{unseen.get(table, '')} {column.name}".strip()
    assert unseen == NOT_SEALED


def test_the_order_of_a_sessions_rows_is_no_change_but_that_of_its_steps_is(study, tables):
    before = content_of(study, tables)
    tables.execute("CREATE OR REPLACE TABLE raw_events AS FROM raw_events ORDER BY seq DESC")
    assert content_of(study, tables) == before
    tables.execute("UPDATE raw_events SET seq = 3 - seq")
    assert content_of(study, tables) != before


def test_a_step_that_was_not_valid_is_no_arrival(study, tables):
    tables.execute("UPDATE raw_events SET valid = seq = 1, to_page = page || '/next'")
    assert content_of(study, tables).parts["events"][0]["pages"] == ["/a", "/a/next"]


def test_a_seal_reads_back_as_the_content_that_it_was_made_from(study, tables):
    for table in RESULT_TABLES:
        for column in (one for one in TABLES[table].columns if not one.name.endswith(("_id", "status"))):
            value = ANOTHER_VALUE[column.kind].format(f'"{column.name}"')
            tables.execute(f'UPDATE raw_{table} SET "{column.name}" = {value}')
    drafted, document = draft_seal("r", content_of(study, tables), 0, present_moment(None))
    assert parse_seal(drafted.path, document) == drafted


def test_a_seal_is_checked_under_the_columns_that_it_lists(study, tables):
    """So a column that joins the schema later, even one that the run has filled, doesn't break it."""
    lacking = Column("doubt")
    earlier = WHOLE._replace(
        tables=tuple(
            (table, tuple(one for one in columns if one != lacking)) for table, columns in WHOLE.tables
        )
    )
    _, document = draft_seal("r", content_of(study, tables, earlier), 0, present_moment(None))
    stored = json.loads(document) | {"covers": earlier.as_json()}
    read = parse_seal("r.json", json.dumps(stored).encode())
    tables.execute("UPDATE raw_events SET doubt = 'a canvas'")
    assert content_of(study, tables, read.cover) == read.content != content_of(study, tables)

    stored["covers"]["events"] += " later"
    with pytest.raises(FormatTooNew, match=r"it covers 'later'.*Upgrade reviewer"):
        parse_seal("r.json", json.dumps(stored).encode())
    stored["covers"] = {"runs": "status"}
    assert "must list columns" in refusal(parse_seal, "r.json", json.dumps(stored).encode())


def test_only_seeded_runs_of_its_own_population_make_a_control_late(tmp_path):
    """A list with no defect in it is a control's too."""
    runs = "run_id,defect_id,population\nearly,,axe\nlate,;,suite\nseeded,d,suite"
    write_study(tmp_path, defects="defect_id\nd", runs=runs, findings="run_id,finding_id,type")
    assert {one.run_id: one.is_late for one in seal(Workspace(tmp_path)).seals} == {
        "early": False,
        "late": True,
    }


def test_verify_fails_on_a_page_that_no_longer_loaded_a_test_or_a_picture(study):
    workspace = Workspace(commit_all(study))
    freeze(workspace)
    seal(workspace, every_run=True)
    assert verify(study, workspace).ok
    for name in ("r.png", "1.png"):
        edit(study / "screenshots" / name, "PNG", "GIF")
        (problem,) = verify(study, workspace).problems
        assert "1 picture changed" in problem.message
        edit(study / "screenshots" / name, "GIF", "PNG")
    for file, old, new in [("scanned.csv", "true", "false"), ("tested.csv", "passed", "failed")]:
        edit(study / file, old, new)
        assert codes(study) == {"results_changed"}
        edit(study / file, new, old)
    (study / "screenshots" / "1.png").unlink()
    assert codes(study) == {"results_changed"}

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.runs.tables import Detected, RecordedSession, RunTables
from reviewer.runs.writer import RunDiffers, save_detected, save_run
from reviewer.workspace import Workspace


@pytest.fixture
def study(tmp_path):
    (tmp_path / "defects.csv").write_text("defect_id,page,element\nd,/,#buy\n")
    return tmp_path


def rows(folder, sql):
    return Workspace(folder).store.cursor.execute(sql).fetchall()


def contents(folder):
    return {p: p.read_bytes() for p in folder.rglob("*.*") if p.is_file() and ".reviewer" not in p.parts}


def sessions(page="/", picture=b"\x89PNG one"):
    yield RecordedSession({"session_id": "a"}, [{"seq": 1, "page": page, "screenshot": picture}])
    yield RecordedSession({"session_id": "b", "patience": 0}, iter([{"seq": 1, "valid": False}]))


def clicks(*elements):
    findings = [{"finding_id": e, "type": "dead_click", "page": "/", "element": e} for e in elements]
    return Detected(findings, [{"finding_id": e, "session_id": "a", "element": e} for e in elements])


@pytest.mark.slow
def test_a_streamed_run_is_saved_once_and_replaced_whole(study):
    def tables(**more):
        return RunTables(sessions=sessions(**more), detect=lambda folder: clicks("#buy"))

    saved = save_run(study, "r", {"defect_id": "d"}, tables())
    assert (saved.action, saved.sessions, saved.events) == ("added", 2, 2)
    assert rows(study, "SELECT extra['patience'] FROM raw_sessions") == [(None,), ("0",)]
    before = contents(study)
    assert save_run(study, "r", {}, tables()).action == "unchanged"
    with pytest.raises(RunDiffers):
        save_run(study, "r", {}, tables(page="/b", picture=b"\x89PNG two"))
    assert contents(study) == before
    assert (
        save_run(study, "r", {}, tables(page="/b", picture=b"\x89PNG two"), replace=True).action == "replaced"
    )
    assert [path.read_bytes() for path in study.glob("screenshots/*/*")] == [b"\x89PNG two"]
    save_run(study, "r", {}, RunTables(), replace=True)
    assert sorted(path.parent.name for path in contents(study) if path.parent != study) == [
        "findings",
        "runs",
    ]
    assert rows(study, "SELECT defect_id, status FROM raw_runs") == [("d", "ok")]


def test_a_stream_that_breaks_changes_nothing(study):
    def broken():
        yield from sessions()
        raise ReviewerError("The third trace is damaged.")

    before = contents(study)
    with pytest.raises(ReviewerError, match="third trace"):
        save_run(study, "r", {}, RunTables(sessions=broken()))
    assert contents(study) == before


@pytest.mark.slow
def test_detected_findings_sit_beside_the_users_own_and_keep_their_ids(study):
    (study / "runs.csv").write_text("run_id,defect_id\nr,d\ns,\n")
    (study / "findings").mkdir()
    (study / "findings" / "batch-1700000000.csv").write_text("run_id,finding_id,type\nr,1,own\n")
    save_detected(study, {"r": clicks("#buy"), "s": clicks()})
    assert [s.action for s in save_detected(study, {"r": clicks("#buy"), "s": clicks()})] == ["unchanged"] * 2
    with pytest.raises(RunDiffers, match="1 run"):
        save_detected(study, {"r": clicks("#add", "#buy")})
    save_detected(study, {"r": clicks("#add", "#buy")}, replace=True)
    expected = [("2", "#buy"), ("3", "#add")]
    assert rows(study, "SELECT finding_id, element FROM raw_findings ORDER BY 1") == [("1", None), *expected]
    assert rows(study, "SELECT finding_id, element FROM raw_evidence ORDER BY 1") == expected

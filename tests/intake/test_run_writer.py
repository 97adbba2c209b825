import csv
import re

import pytest

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.runs.tables import Detected, RecordedSession, RunTables
from reviewer.runs.writer import RunDiffers, save_detected, save_run
from reviewer.store.load import load_table
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings


@pytest.fixture
def study(tmp_path):
    (tmp_path / "defects.csv").write_text("defect_id,page,element\nd,/,#buy\n")
    return tmp_path


def rows(folder, sql):
    """Query the one table that the SQL names, without scoring the study."""
    table = TABLES[re.search(r"raw_(\w+)", sql)[1]]
    with connect() as connection:
        load_table(connection, table, folder, table_files(folder)[table.name], Settings())
        return connection.execute(sql).fetchall()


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


FORMULAS = ["=1+1", "@NOW()", "+x", "-x", "'=quoted", "''-1", "＝1", "-1", "'plain", "a=b"]


def test_no_cell_is_a_formula_and_each_reads_back_as_it_was(study):
    findings = [{"type": "t", "summary": text, "=title": text} for text in FORMULAS]
    save_run(study, "=r", {"cost": -2.5}, RunTables(findings=findings))
    for path in study.glob("*/*.csv"):
        cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row]
        assert {cell for cell in cells if cell.startswith(tuple("=+-@＝"))} <= {"-1", "-2.5"}
    stored = rows(study, "SELECT run_id, summary, extra FROM raw_findings ORDER BY summary")
    assert stored == [("=r", text, {"=title": text}) for text in sorted(FORMULAS)]
    assert save_run(study, "=r", {}, RunTables(findings=findings)).action == "unchanged"


def test_an_apostrophe_in_any_other_file_is_part_of_the_text(study):
    (study / "runs.csv").write_text("run_id\nr\n")
    (study / "findings.csv").write_text("run_id,finding_id,type,summary\nr,1,t,'=1+1\n")
    assert rows(study, "SELECT summary FROM raw_findings") == [("'=1+1",)]


def test_a_file_with_fewer_empty_columns_and_other_line_endings_is_the_same_run(study):
    tables = RunTables(findings=[{"type": "t", "summary": "two\nlines"}])
    name = save_run(study, "r", {}, tables).files[-1]
    (study / name).write_bytes(b'run_id,finding_id,type,summary\r\nr,1,t,"two\r\nlines"\r\n')
    assert save_run(study, "r", {}, tables).action == "unchanged"


def test_every_table_passes_the_redactor(study):
    secret = "Bearer h4Tn8Wc2Lr6Yb9Kd3Fs7Gm5Xp1Vz0QeA"
    tables = RunTables(
        sessions=[
            RecordedSession({"session_id": "a", "outcome": secret}, [{"seq": 1, "page_error": secret}])
        ],
        findings=[{"finding_id": "1", "type": "t", "summary": f"Denied: {secret}"}],
        evidence=[{"finding_id": "1", "session_id": "a", "element": secret}],
        scanned=[{"page": "/me?token=" + secret[7:]}],
        tested=[{"test": secret, "outcome": "passed"}],
    )
    saved = save_run(study, "r", {"failure": secret}, tables)
    assert len(saved.files) == 7 and "Denied" in saved.numbered.findings["1"]["summary"]
    assert secret[7:] not in str((contents(study), saved))


def test_a_run_keeps_its_own_picture_until_it_gets_another(study):
    save_run(study, "r", {"screenshot": b"one"}, RunTables())
    save_run(study, "r", {"cost": 1}, RunTables(), replace=True)
    (picture,) = study.glob("screenshots/*/*")
    assert picture.read_bytes() == b"one"
    assert picture.relative_to(study).as_posix() in next(study.glob("runs/*")).read_text()


def test_of_a_scripts_files_only_those_that_name_the_run_are_read(study):
    (study / "runs").mkdir()
    (study / "runs" / "other.csv").write_text('run_id,cost\nr-12,"a cost that is no number"\n')
    (study / "runs" / "own.csv").write_text("run_id,population\nr-1,axe\n", encoding="utf-16")
    assert [name.split("/")[0] for name in save_run(study, "r-1", {}, RunTables()).files] == ["findings"]

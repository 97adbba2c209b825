# ruff: noqa: E501
import pytest

from reviewer.study.folder import table_files, table_of
from reviewer.workspace import Workspace
from tests.support import reviewer
from tests.tables.support import as_workbook, in_form, load, refusal, saved


def add(path, text):
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text + "\n")


@pytest.mark.parametrize(
    ("file", "added", "problem"),
    [
        ("runs.csv", "002,,,,", "row 12: duplicate run_id '002'. Each must be unique. The first is at runs.csv, row 3."),
        ("defects.csv", "no_entry,,,,,,,", "row 6: duplicate defect_id 'no_entry'."),
        ("findings.csv", "002,f1,t,,,,", "row 15: duplicate finding_id 'f1' of run '002'."),
        ("sessions.csv", "001,a,,,", "row 32: duplicate session_id 'a' of run '001'."),
        ("events.csv", "002,a,2,,,,,", "row 35: duplicate seq '2' of session 'a' of run '002'."),
        ("runs.csv", "x,no_entry; dead_chp,,,", "row 12: defect_id 'dead_chp' is not in the defects table. Did you mean 'dead_chip'?"),
        ("plan.csv", "defect_id\n*\ngone", "row 3: defect_id 'gone' is not in the defects table."),
        ("findings.csv", "2,f9,t,,,,", "row 15: run_id '2' is not in the runs table. Did you mean '002'?"),
        ("sessions.csv", "x,a,,,\nx,b,,,", "row 32: run_id 'x' is not in the runs table (also in 1 later row)."),
        ("events.csv", "x,a,1,,,,,", "row 35: run_id 'x' is not in the runs table."),
        ("events.csv", "002,z,1,,,,,", "row 35: session_id 'z' of run '002' is not in the sessions table."),
        ("evidence.csv", "001,f2,a,,", "row 7: finding_id 'f2' of run '001' is not in the findings table."),
        ("evidence.csv", "002,f1,z,,", "row 7: session_id 'z' of run '002' is not in the sessions table."),
        ("findings.csv", "002,f9, ,,,,", "row 15: type is empty"),
        ("findings.csv", ",f9,t,,,,", "row 15: run_id is empty"),
        ("findings.csv", "002,f9,t,,,,1.5", "row 15: affected is '1.5', but must be a whole number"),
        ("findings.csv", "002,f9,t,,,,-1", "row 15: affected is '-1', but must be a whole number, 0 or more"),
        ("sessions.csv", "001,z,,maybe,", "row 32: usable is 'maybe', but must be true or false"),
        ("events.csv", "002,a,NA,,,,,", "row 35: seq is 'NA', but must be a whole number"),
        ("findings.csv", "002,f9,t,/,#a,one, two,1", "row 15: '002,f9,t,/,#a,one, two,1' has 8 cells, but the header has 7"),
        ("findings.csv", "002,f9", "row 15: '002,f9' has 2 cells"),
        ("findings.csv", '002,f9,t,,,"open,\n002,f8,t,,,,', "row 15: a quote is out of place in '002,f9,t,,,\"open,'"),
        ("defects.csv", "*,,,,,,,", "row 6: defect_id is '*', but an id can't be"),
        ("defects.csv", "a;b,,,,,,,", "row 6: defect_id is 'a;b', but an id can't be"),
        ("defects.csv", 'x,/,"[""#a"", ]",,,,,', "row 6: element is '[\"#a\", ]', but a list of alternatives"),
        ("defects.csv", "x,/,['#a'],,,,,", "row 6: element is '['#a']', but a list of alternatives"),
        ("runs.csv", "Total,,,,10", "row 12: 'Total' looks like a row of totals."),
        ("runs/a.csv", "run_id,status\nx,done", "row 2: status is 'done', but must be ok or failed."),
        ("runs/a.csv", "run_id,cost\nx,#DIV/0!", "row 2: cost is '#DIV/0!', but must be a number."),
        ("runs/a.csv", 'run_id,cost\nx,"1,234"', "row 2: cost '1,234' could be 1234 or 1.234."),
        ("runs/a.csv", "run_id,started_at\nx,2026-02-30 10:00:00", "row 2: started_at is '2026-02-30 10:00:00', but"),
        ("runs/a.csv", "run_id,started_at\nx,03/04/2026", "row 2: started_at '03/04/2026' could be 3 April or 4 March."),
        ("runs/a.csv", "Runs\n\nname,population\nx,first", "row 3: the column 'run_id' is missing. The header is: name, population."),
        ("runs/a.csv", "run_id,run_id\nx,y", "row 1: columns 1 ('run_id') and 2 ('run_id') are both run_id."),
        ("runs/a.csv", 'run_id,note\n\nx,"two\nlines"\n002,', "row 4 (line 5): duplicate run_id '002'."),
        ("runs/a.jsonl", '{"run_id": "x"}\n\n{"run_id": "y",}\n{"run_id": "z"}', "row 3: not valid JSON near"),
        ("runs/a.json", '[\n{"run_id": "x"},\n7]', "row 2 (line 3): '7' must be an object"),
    ],
)  # fmt: skip
def test_one_mistake_gives_one_problem_with_its_file_row_and_value(worked, file, added, problem):
    add(worked / file, added)
    if "is not in the" in problem:
        [reported] = refusal(Workspace, worked).splitlines()
    else:  # Its own table is enough, and quicker.
        files = {name: (worked / name).read_bytes() for name in table_files(worked)[table_of(file)]}
        [reported] = refusal(load, worked, files).splitlines()
    assert reported.startswith(f"{file}, {problem}")


def test_a_missing_table_exits_2_and_points_at_the_file_that_was_meant(worked):
    (worked / "findings.csv").rename(worked / "findings.xls")
    stderr = reviewer("score", "-C", worked, status=2).stderr
    assert "has no findings table: add findings.csv. 'findings.xls' is not read" in stderr


def test_all_problems_come_at_once_in_order(worked):
    add(worked / "findings.csv", "nowhere,f,t,,,,\n002,f1,t,,,,\n002,f7\n002,f8,t,,,,many")
    add(worked / "sessions.csv", "001,z,,maybe,")
    places = [line.split(":")[0] for line in refusal(Workspace, worked).splitlines()]
    assert places == [*(f"findings.csv, row {row}" for row in (15, 16, 17, 18)), "sessions.csv, row 32"]


def test_problems_stop_at_a_sensible_number(worked):
    add(worked / "findings.csv", "\n".join(f"002,g{n},t,,,,many" for n in range(500)))
    *problems, last = refusal(Workspace, worked).splitlines()
    assert (len(problems), last) == (20, "… and more after these 20.")


@pytest.mark.parametrize("seq", [0, 63, 64, -1, 10**17])
def test_a_repeated_event_is_found_whatever_its_seq(tmp_path, seq):
    rows = f"run_id,session_id,seq\nr,s,{seq}\nr,s,{seq + 64}\nr,t,{seq}\n"
    assert len(load(tmp_path, {"events.csv": rows})) == 3
    assert "row 5: duplicate seq" in refusal(load, tmp_path, {"events.csv": f"{rows}r,s,{seq}\n"})


def test_rows_of_workbooks_and_parquet_files(tmp_path):
    book = saved(as_workbook(Sheet1=[["Title"], [], ["run_id"], ["a"], [], ["a"]]))
    assert refusal(load, tmp_path, {"runs.xlsx": book}).startswith("runs.xlsx, row 6: duplicate run_id 'a'")
    parquet = in_form([["run_id"], ["a"], [""], ["a"]], "parquet")
    assert refusal(load, tmp_path, {"runs.parquet": parquet}).startswith("runs.parquet, row 3: duplicate")


@pytest.mark.parametrize(
    ("form", "problem"),
    [
        ("xlsx", "is not a readable .xlsx workbook"),
        ("parquet", "is not a readable Parquet file"),
        ("csv.gz", "is not a whole gzip file"),
        ("json", "ends before its list is closed"),
    ],
)
def test_a_file_that_was_cut_short(tmp_path, form, problem):
    content = in_form([["run_id"], ["a"]], form)[: -1 if form == "json" else -9]
    assert refusal(load, tmp_path, {f"runs.{form}": content}).startswith(f"runs.{form} {problem}")

"""Files that may not read as their user thinks. Each gives the right rows, or a notice."""

import gzip
import shutil

import pytest

from reviewer.store.load import LOADERS
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import parse_settings
from reviewer.tables.frames import read_text_frame
from reviewer.tables.ignored import ignored_files
from reviewer.workspace import Workspace
from tests.support import DATA
from tests.tables.support import as_workbook, column, empty_database, in_form, refusal, saved
from tests.tables.test_limits import workbook_ending

FINDINGS = "run_id,finding_id,type,page"
ROW = '{"run_id": "r", "finding_id": "%s", "type": "t"}\n'


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.fixture
def read(tmp_path):
    """Write files, and return the rows and notices of the table that the last one belongs to."""

    def read(files, toml=""):
        write(tmp_path, files)
        settings = parse_settings(toml.encode())
        with empty_database() as connection:
            for table, names in table_files(tmp_path).items():
                if names:
                    loader = LOADERS[settings.format](
                        connection, TABLES[table], tmp_path, settings, lambda *_: None
                    )
                    loader.create(names)
                    loader.problems.raise_any()
            result = connection.execute(f"FROM raw_{loader.table.name} ORDER BY rowid")
            titles = [title for title, *_ in result.description]
            rows = [dict(zip(titles, row, strict=True)) for row in result.fetchall()]
        return rows, loader.problems.notices.messages()

    return read


@pytest.mark.parametrize(
    ("case", "verdicts", "said"),
    [
        ("ndjson", ["hit"], []),
        ("merged-cells", ["hit", "hit"], []),
        ("hidden-sheet", ["hit", "hit"], ["the hidden sheet 'runs'"]),
        # Its empty defect_id makes the second run a control, which has the finding too.
        ("formula-without-value", ["miss"], ["runs.xlsx, cell B4", "'=B3'"]),
        ("empty-file", ["miss"], ["findings/r.csv is empty"]),
        ("mixed-encoding", ["miss"], ["findings.csv was read as Windows-1252", "line 3", "'é' became 'Ã©'"]),
        ("two-digit-year", ["hit"], ["runs.csv, row 2, cell C2", "'26-03-14'", "14 March 2026"]),
    ],
)
def test_a_study_opens_with_the_right_verdicts_or_a_notice(tmp_path, case, verdicts, said):
    workspace = Workspace(shutil.copytree(DATA / "cases" / "studies" / case, tmp_path / case))
    assert column(workspace.store.rows("FROM verdicts"), "verdict") == verdicts
    notices = "\n".join(workspace.notices())
    assert [part for part in said if part not in notices] == [] and bool(said) == bool(notices)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("runs.csv", "\r\n , \n"),
        ("runs.csv", b"\xff\xfe"),
        ("runs.json", "\n"),
        ("runs.jsonl.gz", gzip.compress(b"", mtime=0)),
        ("runs.parquet", ""),
        ("runs.xlsx", saved(as_workbook(runs=[]))),
    ],
    ids=["blank", "mark", "json", "gz", "parquet", "xlsx"],
)
def test_an_empty_file_is_named(read, name, content):
    rows, [notice] = read({name: content})
    assert rows == [] and notice.startswith(f"{name} is empty")


@pytest.mark.parametrize(("name", "content"), [("runs.csv", "run_id\n"), ("runs.json", "[]")])
def test_a_table_that_says_it_has_no_rows_is_not_empty(read, name, content):
    assert read({name: content}) == ([], [])


def test_many_notices_of_one_kind_are_counted(read):
    _, notices = read({f"runs/{number:02}.csv": "" for number in range(13)})
    assert notices[10:] == ["3 more files with nothing in them, starting with runs/10.csv."]


def test_the_setting_replaces_windows_1252_and_leaves_unicode_alone(read):
    files = {"runs/a.csv": "run_id\nŁódź\n".encode("cp1250"), "runs/b.csv": "run_id\ncafé\n"}
    rows, notices = read(files, 'encoding = "cp1250"')
    assert (column(rows, "run_id"), notices) == (["Łódź", "café"], [])


def test_bytes_that_the_named_encoding_lacks_are_quoted(read):
    rows, [notice] = read({"runs.csv": b"run_id\ncaf\xc3\xa9\ndidn\x92t\n"}, 'encoding = "utf-8"')
    assert column(rows, "run_id") == ["café", "didn\ufffdt"] and notice.startswith(
        "runs.csv, line 3: some bytes"
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
def test_a_first_accent_far_into_a_file_is_read(read, encoding):
    text = "Title\nrun_id,target\n" + "".join(f"r{n},{'x' * 700}\n" for n in range(300)) + "café,\n"
    rows, notices = read({"runs.csv": text.encode(encoding)})
    assert rows[-1]["run_id"] == "café" and any("line 303" in one for one in notices) == (
        encoding == "cp1252"
    )


@pytest.mark.parametrize(
    ("dates", "other"),
    [
        (["26/03/14 10:00"], "14 March 2026"),
        (["26.03.14"], "14 March 2026"),
        (["26-Mar-14"], "14 March 2026"),
        (["31/12/99"], "31 December 1999"),
        (["3/14/26 3:04 PM"], None),
        (["Mar 14, 26"], None),
        (["26/03/26"], None),
        (["14/03/26", "15/03/2026"], None),
        (["2026/03/14", "14 Mar 2026", "1773500640"], None),
    ],
)
def test_a_two_digit_year_is_noted_only_if_it_has_another_reading(read, dates, other):
    _, notices = read({"runs.csv": "run_id;started_at\n" + "".join(f"{day}!;{day}\n" for day in dates)})
    assert len(notices) == bool(other)
    assert all(f"'{dates[0]}'" in notice and f"could be {other}" in notice for notice in notices)


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("runs.csv", "run_id,pairing\na,#REF!\nb,#N/A\n", "runs.csv, row 2, cell B2"),
        (
            "runs.xlsx",
            saved(as_workbook(a=[["run_id", "pairing"], ["a", "#REF!"], ["b", "#N/A"]])),
            "cell B2",
        ),
    ],
    ids=["csv", "xlsx"],
)
def test_a_spreadsheets_error_value_is_quoted(read, tmp_path, name, content, place):
    rows, [notice] = read({name: content})
    assert f"{place}: pairing is '#REF!'" in notice and "1 more such cell" in notice and len(rows) == 2
    of_frame = []
    read_text_frame(tmp_path / name, of_frame)
    assert f"{place}: pairing is '#REF!'" in of_frame[0]


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        (b"<c><f>A2</f></c>", "cell B9: the formula '=A2' has no calculated value, and was read as empty"),
        (b'<c r="C9"><f>A2</f><v>0</v></c>', "cell C9: the formula '=A2' has no calculated value"),
        (b'<c r="B9" t="str"><f>""</f><v></v></c>', None),
        (b'<c r="B9"><f>1+1</f><v>2</v></c>', None),
    ],
)
def test_a_formula_is_noted_only_if_it_was_never_calculated(read, cell, said):
    _, notices = read({"runs.xlsx": workbook_ending(b'<row r="9"><c r="A9"><v>9</v></c>%s</row>' % cell)})
    assert len(notices) == bool(said) and all(said in notice for notice in notices)


def test_merged_cells_fill_the_rows_that_they_span(read):
    rows = [["Runs"], ["run_id", "population", "pairing"], ["a", "p", "x"], ["b"], [], ["c", "q"], ["d"]]
    book = as_workbook(runs=rows)
    for cells in ("A1:C1", "B3:B5", "B6:C6"):
        book["runs"].merge_cells(cells)
    rows, [notice] = read({"runs.xlsx": saved(book)})
    assert column(rows, "population") == ["p", "p", "q", None] and "cells B6:C6" in notice


def test_a_hidden_sheet_is_read_if_only_it_has_the_table(read):
    book = as_workbook(notes=[["run_id", "note"], ["x", "y"]], runs=[["run_id", "pairing"], ["a", "b"]])
    book["runs"].sheet_state = "hidden"
    rows, notices = read({"runs.xlsx": saved(book)})
    assert (column(rows, "run_id"), notices) == (["a"], [])


@pytest.mark.parametrize(
    ("title", "value"),
    [
        ("Certainty", "high"),
        ("also_at", '["/a", "/b"]'),
        ("spellings", "colour, color"),
        ("spellings", '["\\ud800"]'),
    ],
)
def test_a_users_column_with_an_added_name_stays_theirs(read, title, value):
    quoted = value.replace('"', '""')
    files = {
        "findings/a.csv": f'{FINDINGS},{title}\nr,1,t,/,\nr,2,t,/,"{quoted}"\n',
        "findings/b.csv": f"{FINDINGS},certainty\nr,3,t,/,possible\n",
    }
    rows, [notice] = read(files)
    assert column(rows, "certainty") == ["certain", "certain", "possible"] and rows[1]["extra"] == {
        title: value
    }
    assert notice.startswith("findings/a.csv, row 3, cell E3:") and f"'{value}'" in notice
    assert read(files, f'[columns.findings]\n{title.lower()} = ""')[1] == []
    assert "must be" in refusal(read, files, f'[columns.findings]\n{title.lower()} = "{title}"')


@pytest.mark.parametrize(
    ("name", "content", "cell"),
    [
        ("findings.csv", f"{FINDINGS},certainty\nr,1,t,/,possible\nr,2,t,/,posible\n", "posible"),
        ("findings.csv", f"{FINDINGS},certainty\nr,1,t,/,\nr,2,t,/,Possibel\n", "Possibel"),
        ("findings.csv", f"{FINDINGS},certainty\nr,1,t,/,possible\nr,2,t,/,maybe\n", "maybe"),
        ("findings.csv", f'{FINDINGS},spellings\nr,1,t,/,"[""#a""]"\nr,2,t,/,[#b\n', "[#b"),
        ("events.csv", "run_id,session_id,seq,changed\nr,s,1,true\nr,s,2,ture\n", "ture"),
        ("scanned.csv", "run_id,page,ok\nr,/a,false\nr,/b,flase\n", "flase"),
        ("scanned.csv", "run_id,page,ok\nr,/a,false\nr,/b,nope\n", "nope"),
        ("scanned.csv", "run_id,page,ok\nr,/a,false\nr,/b,c,true\n", "r,/b,c,true"),
        ("tested.csv", "run_id,test,outcome\nr,a,passed\nr,b,faild\n", "faild"),
        ("events.ndjson", '\n\n{"run_id": "r", "session_id": "s", "seq": 1, "valid": "flase"}', "flase"),
    ],
)
@pytest.mark.parametrize("toml", ["format = 1", "format = 2"])
def test_a_slip_under_one_of_our_names_is_refused_in_every_format(read, name, content, cell, toml):
    problem = refusal(read, {name: content}, toml)
    assert problem.startswith(f"{name}, row 3:") and f"'{cell}'" in problem


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("findings.csv", f"{FINDINGS},certainty\nr,1,t,/,weak\n", "row 2: certainty is 'weak'"),
        ("findings.csv", f"{FINDINGS},fingerprint,fingerprint\nr,1,t,/,a,b\n", "are both fingerprint"),
        ("runs.csv", "run_id,attempts\nr,many\n", "row 2: attempts is 'many'"),
        ("scanned.csv", "document,pages\nreceipt.pdf,2\n", "row 1: the column 'run_id' is missing"),
        ("tested.csv", "run_id,test,outcome\nr,blood,negative\n", "row 2: outcome is 'negative'"),
        ("events.ndjson", '{"level": "info"}', "row 1: the column 'run_id' is missing"),
    ],
)
def test_what_format_1_takes_as_the_users_own_is_an_error_in_format_2(read, name, content, problem):
    assert len(read({name: content})[1]) == 1
    assert problem in refusal(read, {name: content}, "format = 2")


@pytest.mark.parametrize(
    ("name", "cell", "problem"),
    [
        ("runs.csv", "#N/A", "runs.csv, row 2: pairing is '#N/A', a spreadsheet's error value"),
        ("runs.xlsx", "=A2", "runs.xlsx, row 2: pairing is '=A2', a formula with no calculated value"),
    ],
)
def test_format_2_refuses_a_cell_that_a_spreadsheet_failed_to_fill(read, name, cell, problem):
    def files(title):
        return {name: in_form([["run_id", title], ["r", cell]], name.partition(".")[2])}

    assert refusal(read, files("pairing"), "format = 2").startswith(problem)
    assert len(read(files("remark"), "format = 2")[0]) == 1


def test_format_2_lets_a_column_be_declared_the_users_own(read):
    toml = 'format = 2\n[columns.runs]\nattempts = ""'
    [row], notices = read({"runs.csv": "run_id,attempts,seed\nr,many,7\n"}, toml)
    assert (row["attempts"], row["seed"], row["extra"], notices) == (None, "7", {"attempts": "many"}, [])


def test_two_columns_with_one_added_name_are_both_the_users(read):
    [row], [notice] = read({"findings.csv": f"{FINDINGS},fingerprint,fingerprint\nr,1,t,/,a,b\n"})
    assert row["extra"] == {"fingerprint": "a", "fingerprint (6)": "b"} and "several columns" in notice


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("scanned/a.csv", "url,when\n/a,today\n"),
        ("scanned/a.csv", "run_id,page,ok\nr,/a,yes\nr,/b,partly\n"),
        ("scanned/a.json", '{"violations": 3'),
        ("scanned/a.xlsx", "not a workbook"),
    ],
)
def test_a_file_of_an_added_table_is_left_out_whole_if_it_does_not_fit(read, name, content):
    rows, [notice] = read({name: content, "scanned/b.csv": "run_id,page\nr,/kept\n"})
    assert column(rows, "page") == ["/kept"] and notice.startswith(f"{name} is left out")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (ROW % 1, "duplicate"),
        ('{"level": "info"}', "is missing"),
        (ROW.replace('"r"', '"x"') % 5, "not in the runs"),
    ],
)
def test_an_ndjson_file_that_the_first_release_ignored_does_not_stop_the_study(read, content, problem):
    files = {"runs.csv": "run_id\nr\n", "findings/a.ndjson": content, "findings/b.ndjson": ROW % 2}
    rows, [notice] = read(files | {"findings/z.jsonl": ROW % 1})
    assert column(rows, "finding_id") == ["1", "2"]
    assert notice.startswith("findings/a.ndjson is left out") and problem in notice


def test_a_required_table_that_is_only_ndjson_has_its_problems_refused(read):
    assert "runs.ndjson, row 2" in refusal(read, {"runs.ndjson": '{"run_id": "a"}\n{"target": "t"}\n'})


@pytest.mark.parametrize(
    "name",
    [
        *(
            "findings.txt",
            "finding.csv",
            "Findings (1).csv",
            "findngs.csv",
            "findings.xls",
            "findings.csv.txt",
        ),
        *(
            "findings",
            "results.csv",
            "findings/r.ods",
            "findings/r.sarif",
            "findings/r.csv.zip",
            "finding/r.csv",
        ),
        "data/findings.csv",
    ],
)
def test_a_file_that_looks_like_a_table_is_named_if_ignored(tmp_path, name):
    write(tmp_path, {name: f"{FINDINGS}\n"})
    [notice] = ignored_files(tmp_path)
    assert notice.startswith(name.replace("finding/r.csv", "finding/")) and "findings" in notice


def test_a_file_of_a_later_table_is_named_too_if_ignored(tmp_path):
    write(tmp_path, {"tested/a.xls": ""})
    assert ignored_files(tmp_path)[0].startswith("tested/a.xls looks like a tested table")


def test_other_files_get_no_notice(tmp_path):
    tables = ["findings.csv", "findings.csv.bak", "~$findings.xlsx", "old/findings.csv"]
    others = ["plan.md", "plan.txt", "runs/r/log.txt", "defects/a.patch", "run-1/axe.json", "latency.csv"]
    write(tmp_path, dict.fromkeys(tables, FINDINGS) | dict.fromkeys(others, "Some words, and more"))
    write(tmp_path, {"calls.csv": f"{FINDINGS},call\n"})
    assert ignored_files(tmp_path) == []

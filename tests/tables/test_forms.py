import json
import random
from datetime import UTC, date, datetime
from decimal import Decimal

import polars as pl
import pytest

from reviewer.store import loader as loading
from reviewer.store.format1 import Format1Loader
from reviewer.workspace import Workspace
from tests.support import DATA, reviewer_json, start_reviewer, write_study
from tests.tables.support import (
    FORMS,
    as_csv,
    as_parquet,
    as_workbook,
    column,
    contents,
    in_form,
    load,
    refusal,
    rows_of,
    saved,
)

pytestmark = pytest.mark.real_build

RUNS = [
    ["run_id", "defect_id", "population", "started_at", "cost", "status", "note"],
    ["007", "", "café", "2026-03-14 10:20:30", "1234.5", "", 'a, "b"; c'],
    ["591e985", "a;b", "„Gruß“", "2026-03-04 15:00:00", "0.25", "failed", "two\nlines"],
    ["12345678901234567890", "*", "first", "", "", "ok", ""],
]
CLEAN = as_csv(RUNS, lineterminator="\n")


def with_cells(changes):
    return [[changes.get(cell, cell) for cell in row] for row in RUNS]


SAVED_AS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": as_csv(RUNS, delimiter="\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "old Mac line ends": as_csv(RUNS, lineterminator="\r", quoting=1),
    "mixed line ends": CLEAN.replace("note\n", "note\r\n"),
    "semicolons and decimal commas": as_csv(with_cells({"1234.5": "1.234,5", "0.25": "0,25"}), delimiter=";"),
    "pipes": as_csv(RUNS, delimiter="|"),
    "separator line": "sep=;\n" + as_csv(RUNS, delimiter=";"),
    "titles in words": as_csv(with_cells({"run_id": "Run ID ", "defect_id": "defectId", "cost": "COST"})),
    "title above": "Runs, March\nRun ID:,7\n,,,,,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n591", "\n\n,,,,,,\n   \n591") + ",,,,,,\n\n",
    "empty last column": as_csv([[*row, ""] for row in RUNS]),
    "aligned": "\n".join(",   ".join(as_csv([[cell or " "]]).strip() for cell in row) for row in RUNS),
    "spaces after quotes": CLEAN.replace('"\n', '"  \n').replace("note\n", "note\r\n"),
    "padded cells": as_csv([[f"\u00a0{cell} \t" for cell in row] for row in RUNS]),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "day first": CLEAN.replace("2026-03-14", "14/03/2026").replace("2026-03-04", "04/03/2026"),
    "month first": CLEAN.replace("2026-03-14", "3/14/26").replace("2026-03-04 15:00:00", "3/4/26 3:00 PM"),
    "time zones": CLEAN.replace(" 10:20:30", "T15:50:30+05:30").replace("15:00:00", "15:00:00Z"),
    "R's missing values": CLEAN.replace("first,,,ok", "first,NA,NA,OK"),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return load(tmp_path_factory.mktemp("clean"), {"runs.csv": CLEAN})


def test_a_clean_file(clean):
    assert column(clean, "run_id") == ["007", "591e985", "12345678901234567890"]
    assert column(clean, "defect_id") == [None, "a;b", "*"]
    assert column(clean, "started_at") == [datetime.fromisoformat(row[3]) for row in RUNS[1:3]] + [None]
    assert column(clean, "cost") == [1234.5, 0.25, None]
    assert column(clean, "status") == ["ok", "failed", "ok"]
    assert column(clean, "extra") == [{"note": 'a, "b"; c'}, {"note": "two\nlines"}, {"note": None}]


@pytest.mark.parametrize("way", SAVED_AS)
def test_each_way_of_saving_gives_the_clean_rows(tmp_path, clean, way):
    assert load(tmp_path, {"runs.csv": SAVED_AS[way]}) == clean


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_rows(tmp_path, clean, form):
    assert load(tmp_path, {f"runs.{form}": in_form(RUNS, form)}) == clean


@pytest.mark.slow
def test_a_study_in_mixed_forms_and_folders_scores_the_same(worked):
    expected = contents(worked)
    forms = iter(FORMS * 2)
    for path in sorted(worked.glob("*.csv")):
        header, *rows = rows_of(path)
        path.unlink()
        (worked / path.stem / "more").mkdir(parents=True)
        for name, part in [
            (path.stem.title(), rows[:1]),
            (f"{path.stem}/z", rows[1:2]),
            (f"{path.stem}/more/a", rows[2:]),
        ]:
            form = next(forms)
            (worked / f"{name}.{form}").write_bytes(in_form([header, *part], form))
    (worked / "runs" / "~$z.xlsx").write_text("a spreadsheet's lock")
    (worked / "runs" / "notes.md").write_text("not a table")
    assert contents(worked) == expected


def test_duckdb_and_python_read_a_clean_file_alike(tmp_path, monkeypatch):
    chance = random.Random(1)
    pieces = [
        "a",
        "é",
        "e\u0301",
        " ",
        "\t",
        "\n",
        '"',
        ",",
        ";",
        "\\",
        "'",
        "\u00a0",
        "\0",
        "😀",
        "NULL",
        "#",
    ]

    def text():
        return "".join(chance.choices(pieces, k=chance.randrange(4)))

    rows = [["run_id", "session_id", "seq", "page", "element", "valid", "other"]]
    rows += [
        ["r", f"s{text()}", n, text(), text(), chance.choice(["", "Yes", "0"]), text()] for n in range(500)
    ]
    files = {"events.csv": as_csv(rows, quoting=1)}
    with monkeypatch.context() as patch:
        patch.delattr(loading.Loader, "_stage")
        patch.delattr(Format1Loader, "_stage")
        direct = load(tmp_path, files)
    monkeypatch.setattr(loading, "shape_of", lambda *arguments: None)
    assert load(tmp_path, files) == direct


@pytest.mark.slow
def test_a_clean_study_and_a_warm_open_import_nothing_heavy(worked):
    def imported():
        process = start_reviewer("score", "-C", worked, env={"PYTHONPROFILEIMPORTTIME": "1"})
        return {line.rpartition("|")[2].strip() for line in process.communicate()[1].splitlines()}

    cold, warm = imported(), imported()
    assert "reviewer.store.build" in cold - warm
    assert not cold & {"polars", "openpyxl"}


def test_json_numbers_and_lists_come_through_as_written(tmp_path):
    text = """{"exported": "today", "defects": [
        {"defect_id": 12345678901234567890, "dose": 0.50, "blind": false, "expects": ["a", "b"]},
        {"defect_id": 591e985, "element": ["#a", "[b=\\"c\\"]"], "dose": NaN,
         "more": {"n": [1.50, null]}}]}"""
    first, second = load(tmp_path, {"defects.json": text})
    assert (first["defect_id"], first["dose"], first["blind"]) == ("12345678901234567890", "0.50", False)
    assert first["expects"] == "a;b"
    assert (second["defect_id"], second["dose"], second["blind"]) == ("591e985", None, True)
    assert json.loads(second["element"]) == ["#a", '[b="c"]']
    assert second["extra"] == {"more": '{"n":[1.50,null]}'}


@pytest.mark.slow
def test_json_longer_than_the_window_that_reads_it(tmp_path):
    records = [{"run_id": str(n), "note": "x" * 3000} for n in range(4000)]
    assert column(load(tmp_path, {"runs.json": json.dumps(records)}), "run_id") == column(records, "run_id")


def test_parquet_types(tmp_path):
    runs = pl.DataFrame(
        {
            "run_id": [7.0, 8.0],
            "defect_id": [["a", "b"], []],
            "replicate": [1, None],
            "started_at": [datetime(2026, 3, 4, 5, tzinfo=UTC), None],
            "cost": [float("nan"), 0.1],
        }
    ).with_columns(pl.col("started_at").dt.convert_time_zone("Asia/Tokyo"))
    first, second = load(tmp_path, {"runs.parquet": as_parquet(runs)})
    assert (first["run_id"], first["defect_id"], first["replicate"], first["cost"]) == ("7", "a;b", "1", None)
    assert first["started_at"].isoformat() == "2026-03-04T05:00:00"
    assert (second["defect_id"], second["cost"]) == (None, 0.1)
    defects = pl.DataFrame({"defect_id": ["a"], "element": [["#a", ".b"]], "dose": [Decimal("0.50")]})
    [defect] = load(tmp_path, {"defects.parquet": as_parquet(defects)})
    assert (json.loads(defect["element"]), defect["dose"]) == (["#a", ".b"], "0.50")


def test_a_workbook_gives_numbers_as_it_shows_them(tmp_path):
    rows = [["Planted defects"], [], ["Defect ID", "Dose", "Blind", "When"]]
    rows += [[7.0, 0.5, True, date(2026, 3, 4)], [], [7, 0.1 + 0.2, "no"]]
    book = as_workbook(Notes=[["Read me"]], Data=rows)
    book["Data"]["B4"].number_format = "0.00"
    book["Data"]["A6"].number_format = "000"
    loaded = load(tmp_path, {"defects.xlsx": saved(book)})
    assert [(row["defect_id"], row["dose"], row["blind"]) for row in loaded] == [
        ("7", "0.50", True),
        ("007", "0.3", False),
    ]
    assert loaded[0]["extra"] == {"When": "2026-03-04T00:00:00"}


def test_flags_counts_doses_and_replicates(tmp_path):
    text = "run_id;session_id;seq;valid\nr;s;1.0;YES\nr;s;1,200;0\nr;s;1e1;\nr;s;-1;Falsch\n"
    rows = load(tmp_path, {"events.csv": text})
    assert column(rows, "seq") == [1, 1200, 10, -1]
    assert column(rows, "valid") == [True, False, True, False]
    rows = load(tmp_path, {"defects.csv": "defect_id;dose\na;0,50\nb;0.50\nc;1,000 ms\n"})
    assert column(rows, "dose") == ["0.50", "0.50", "1,000 ms"]
    rows = load(tmp_path, {"runs.csv": "run_id,replicate\n1.0,1.0\n1,1.10\n"})
    assert (column(rows, "run_id"), column(rows, "replicate")) == (["1.0", "1"], ["1", "1.10"])


def test_tsv_without_quoting(tmp_path):
    rows = load(tmp_path, {"defects.tsv": 'defect_id\tdescription\na\t"Save" does nothing\nb\t5" wide\n'})
    assert column(rows, "description") == ['"Save" does nothing', '5" wide']


def test_other_columns_without_a_title_or_with_the_same_one(tmp_path):
    [row] = load(tmp_path, {"runs.csv": ",run_id,it's,it's,\n0,r,x,y,\n"})
    assert row["extra"] == {"column 1": "0", "it's": "x", "it's (4)": "y"}


def test_the_users_own_column_names(tmp_path):
    toml = '[columns.findings]\nfinding_id = "No."\ntype = "Rule"\n'
    files = {
        "findings.csv": "run_id,no,rule,type\nr,1,image-alt,error\n",
        "findings/imported.csv": "run_id,finding_id,type\nr,2,label\n",
    }
    rows = load(tmp_path, files, toml)
    assert column(rows, "type") == ["image-alt", "label"]
    assert column(rows, "extra") == [{"type": "error"}, None]


def test_a_mapped_column_that_no_file_has(tmp_path):
    problem = refusal(load, tmp_path, {"runs.csv": "run_id,Arm\nr,a\n"}, '[columns.runs]\ndefect_id = "Amr"')
    assert problem == "study.toml, [columns.runs]: defect_id is 'Amr', but the table has no such column."


def test_file_names_are_not_patterns(tmp_path):
    names = ["a1", "a[1]", "a*", "a?", "it's", "{a,b}", "cost=1/x"]
    files = {
        f"runs/{name}.{form}": in_form([["run_id"], [name + form]], form)
        for form in ("csv", "parquet")
        for name in names
    }
    rows = load(tmp_path / "study [1]", files)
    assert column(rows, "run_id") == [name + form for form in ("csv", "parquet") for name in names]
    assert set(column(rows, "cost")) == {None}


def test_many_small_files_of_several_shapes_keep_their_order(tmp_path):
    shapes = ["run_id\n{}\n", "note,run_id\nx,{}\n", "Title\nrun_id;cost\n{};1,5\n"]
    files = {f"runs/{n:03}.csv": shapes[n % 3 if n > 100 else 0].format(n) for n in range(200)}
    assert column(load(tmp_path, files), "run_id") == [str(n) for n in range(200)]


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("length", [400_000, 3_000_000])
def test_a_very_long_summary(tmp_path, form, length):
    rows = [["run_id", "finding_id", "type", "summary"], ["r", "f", "t", "é" * 1000 + "x" * length]]
    assert column(load(tmp_path, {f"findings.{form}": in_form(rows, form)}), "summary") == [rows[1][3]]


@pytest.mark.slow
@pytest.mark.parametrize("content", ["run_id,finding_id,type\n", "", "\n"])
def test_a_study_without_findings_opens(worked, content):
    (worked / "findings.csv").write_text(content)
    (worked / "evidence.csv").unlink()
    scored = reviewer_json("score", "-C", worked)
    assert scored["verdicts"] and not scored["findings"]
    (worked / "findings").mkdir()
    (worked / "findings" / "a.csv").write_text("run_id,finding_id,type\n002,f,t\n")
    assert len(reviewer_json("score", "-C", worked)["findings"]) == 1


def test_a_sessions_table_without_rows_counts_as_absent(worked):
    (worked / "sessions.csv").write_text("run_id,session_id\n")
    events = rows_of(DATA / "worked-example" / "events.csv")[1:]
    sessions = Workspace(worked).store.rows("SELECT run_id, session_id FROM sessions WHERE usable")
    assert {tuple(row[:2]) for row in events} <= {tuple(row.values()) for row in sessions}


def test_page_aliases_and_routes(tmp_path):
    verdicts = {
        "/item/18": "hit",
        "https://a.example/p/9/?x=1": "hit",
        "/item/18/reviews": "miss",
        "/item/new": "miss",
    }
    write_study(
        tmp_path,
        '[pages]\nroutes = ["/item/new", "/item/:id"]\n[pages.aliases]\n"/p/9" = "/item/9"\n',
        defects="defect_id,page\nd,/item/17",
        runs=[{"run_id": page, "defect_id": "d"} for page in verdicts],
        findings=[{"run_id": page, "finding_id": "f", "type": "t", "page": page} for page in verdicts],
    )
    rows = Workspace(tmp_path).store.rows("FROM verdicts")
    assert {row["run_id"]: row["verdict"] for row in rows} == verdicts

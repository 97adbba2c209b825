import gzip
import io
import random
import sys
import zipfile
from contextlib import suppress

import polars as pl
import pytest

from reviewer.common import limits
from reviewer.common.errors import ReviewerError
from reviewer.study.settings import parse_settings
from reviewer.tables.frames import read_text_frame
from tests.support import DATA, start_reviewer
from tests.tables.support import as_parquet, in_form, load, refusal
from tests.tables.test_forms import RUNS

pytestmark = pytest.mark.real_build

LONG = "x" * (limits.ROW_CHARACTERS + 1)


def workbook_with(change):
    """A workbook whose parts went through `change(name, content)`."""
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(in_form(RUNS, "xlsx"))) as before,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as after,
    ):
        for name in before.namelist():
            after.writestr(name, change(name, before.read(name)))
    return content.getvalue()


def workbook_ending(rows):
    return workbook_with(lambda name, xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


def repeated_text(rows, length):
    note = pl.lit("x" * length).cast(pl.Categorical)
    return as_parquet(pl.DataFrame({"run_id": range(rows)}).with_columns(note=note))


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("runs.csv", lambda: f"run_id\n{LONG}\n", "4,000,000 characters"),
        ("runs.csv", lambda: LONG, "4,000,000 characters"),
        ("runs.csv", lambda: 'run_id\n"' + f"{'x' * 99}\n" * 50_000, "4,000,000 characters"),
        ("runs.jsonl", lambda: f'{{"run_id": "{LONG * 3}"}}', "4,000,000 characters"),
        ("runs.parquet", lambda: in_form([["run_id"], [LONG]], "parquet"), "4,000,000 characters"),
        ("runs.csv", lambda: "run_id" + ",x" * 1000, "1,000 columns"),
        ("runs.jsonl", lambda: "".join(f'{{"run_id": 1, "{n}": 1}}\n' for n in range(2000)), "1,000 columns"),
        ("runs.json", lambda: "[" * 100_000, "64 levels"),
        ("runs.jsonl", lambda: '{"run_id": ' + "[" * 65 + "]" * 65 + "}", "64 levels"),
        ("runs.xlsx", lambda: workbook_with(lambda name, xml: xml + b" " * 2_000_000), "200 times its size"),
        ("runs.xlsx", lambda: workbook_ending(b"<a>" * 100), "64 levels"),
        ("runs.xlsx", lambda: workbook_ending(b"<row>" + b"<c/>" * 600_000), "500,000 elements"),
        ("runs.xlsx", lambda: workbook_ending(b'<row><c r="XFD9"><v>1</v></c></row>'), "1,000 columns"),
        ("runs.parquet", lambda: repeated_text(200_000, 50_000), "8,000 MB"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, name, content, limit):
    problem = refusal(load, tmp_path, {name: content()})
    assert problem.startswith(name) and f"the limit of {limit}" in problem


@pytest.mark.slow
@pytest.mark.parametrize("name", ["runs.csv", "runs.csv.gz"])
@pytest.mark.parametrize("shape", ["b,{}", "b,{}\n\n", "b,{}\nc,d\n", 'b,"{}"\n', "quoted lines"])
def test_a_row_longer_than_duckdbs_buffer_is_refused_wherever_it_is(tmp_path, name, shape):
    row = 'b,"' + "c,d\n" * 10_000_000 + '"\n' if shape == "quoted lines" else shape.format("x" * 40_000_000)
    content = f"run_id,target\na,t\n{row}".encode()
    files = {name: gzip.compress(content, 0) if name.endswith(".gz") else content}
    assert "row 3: the row is longer than the limit" in refusal(load, tmp_path, files)
    assert "row 3: the row is longer than the limit" in refusal(read_text_frame, tmp_path / name)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_a_gzip_bomb_is_refused_under_a_memory_cap(worked):
    import resource

    (worked / "events.csv.gz").write_bytes(gzip.compress(b"002,a,1\n" * 1_250_000) * 500)
    cap = (1 << 30, 1 << 30)
    process = start_reviewer(
        "score", "-C", worked, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, cap)
    )
    assert "events.csv.gz unpacks to more than the limit" in process.communicate()[1]
    assert process.returncode == 2


@pytest.mark.parametrize(
    ("toml", "limit"),
    [
        ("#" * 1_000_001, "1 MB"),
        ("a = " + "[" * 5000, "64 levels"),
        ("a." * 200_000 + "a = 1", "64 levels"),
        ("[" + "'a' . " * 100_000 + "a]", "64 levels"),
    ],
    ids=["size", "lists", "key", "section"],
)
def test_settings_past_a_limit_are_refused(toml, limit):
    assert f"the limit of {limit}" in refusal(parse_settings, toml.encode())


PIECES = [*(bytes([byte]) for byte in b'",;\t\n\r\0[]{}:\\ -.0e<>\xff\xc3'), b"\\ud800", b"9" * 5000, b"null"]


def damaged(content, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content) + 1)
        start = chance.randrange(len(content) + 1)
        piece = chance.choice([b"", chance.choice(PIECES), chance.randbytes(1), content[start : start + 30]])
        content = content[:at] + piece + content[at + chance.choice([0, 1, len(piece), 20]) :]
    return content


def fuzzed(form, chance):
    if form == "xlsx" and chance.random() < 0.8:
        return workbook_with(lambda name, xml: damaged(xml, chance) if chance.random() < 0.2 else xml)
    return damaged(in_form(RUNS, form), chance)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["csv", "tsv", "json", "jsonl", "csv.gz", "parquet", "xlsx"])
def test_a_fuzzed_table_gives_rows_or_a_problem_that_names_it(tmp_path, form):
    chance = random.Random(form)
    for _ in range(15):
        try:
            assert all(row["run_id"] for row in load(tmp_path, {f"runs.{form}": fuzzed(form, chance)}))
        except ReviewerError as error:
            assert error.problems[0].startswith(f"runs.{form}")
        with suppress(ReviewerError):
            read_text_frame(tmp_path / f"runs.{form}")


def test_fuzzed_settings_give_settings_or_a_problem_that_names_them():
    chance = random.Random(1)
    for _ in range(1000):
        try:
            parse_settings(damaged((DATA / "worked-example" / "study.toml").read_bytes(), chance))
        except ReviewerError as error:
            assert str(error).startswith("study.toml")

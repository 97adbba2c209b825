from datetime import UTC, datetime

import polars as pl
import pytest

from reviewer.tables.frames import parse_moments, parse_numbers, read_text_frame
from tests.tables.support import FORMS, as_csv, in_form, refusal

LOG = [["Request ID", "latency", "state"], ["007", "1.50", "on"], ["008", "", "off"], ["009", "3", "on"]]
FILES = {f"log.{form}": in_form(LOG, form) for form in FORMS} | {
    "semicolons.csv": as_csv(LOG, delimiter=";").encode("utf-16"),
    "titled.txt": ("Latency, by request\nExported,today\n,,\n" + as_csv(LOG) + "\n,,\n").encode(),
    "titled-semicolons.csv": ("Latency, by request\n" + as_csv(LOG, delimiter=";")).encode(),
    "trailing.csv": as_csv([[*row, ""] for row in LOG]).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_any_form_gives_text_under_its_own_titles(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    frame = read_text_frame(tmp_path / name)
    assert frame.columns == LOG[0]
    assert frame.rows() == [("007", "1.50", "on"), ("008", None, "off"), ("009", "3", "on")]


def test_semicolons_with_decimal_commas_in_every_row(tmp_path):
    (tmp_path / "log.csv").write_text("time;latency, ms\n1;1,5\n2;2,5\n")
    assert read_text_frame(tmp_path / "log.csv").columns == ["time", "latency, ms"]


def test_a_broken_or_missing_log(tmp_path):
    (tmp_path / "log.csv").write_text("a,b\n1,2\n3\n4,5\n")
    assert "log.csv, row 3: '3' has 1 cell" in refusal(read_text_frame, tmp_path / "log.csv")
    assert refusal(read_text_frame, tmp_path / "gone.csv").startswith("Can't read")


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T15:04:00Z",
        "2026-03-14 15:04:00.000",
        "2026-03-14T20:34:00+05:30",
        "2026-03-14 16:04:00 +0100",
        "2026-03-14 15:04:00 UTC",
        "2026/03/14 15:04",
        "14.03.2026 15:04",
        "14/03/2026 15:04",
        "3/14/26 3:04 PM",
        "14-Mar-2026 15:04",
        "March 14th, 2026 at 3:04 pm",
        "Sat, 14 Mar 2026 15:04:00 GMT",
        "Sat Mar 14 15:04:00 2026",
        "14/Mar/2026:08:04:00 -0700",
        "1773500640",
        "1773500640000",
    ],
)
def test_spellings_of_a_moment(text):
    moments = parse_moments(pl.Series([text, "soon", "2026-02-30", "2026-03-14 15:04 EST", None]))
    assert moments.to_list() == [datetime(2026, 3, 14, 15, 4, tzinfo=UTC), None, None, None, None]


def test_the_column_decides_the_order_of_day_and_month():
    assert parse_moments(pl.Series(["03/04/2026", "13/04/2026"]))[0].month == 4
    assert parse_moments(pl.Series(["03/04/2026", "03/13/2026"]))[0].month == 3
    assert "could be 3 April or 4 March" in refusal(parse_moments, pl.Series(["03/04/2026", "04/04/2026"]))


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1.234", "-2e3", "$5", "１２"], [1.234, -2000, 5, 12]),
        (["1,5", "1,234", "1.234", "1.234,5", "1\u00a0234,5"], [1.5, 1.234, 1234, 1234.5, 1234.5]),
        (["1,234", "1,234.5"], [1234, 1234.5]),
        (["0,125"], [0.125]),
        (["nan", "inf", "1e999", "12 ms", "1,2,3", None], [None] * 6),
    ],
)
def test_spellings_of_numbers(texts, numbers):
    assert parse_numbers(pl.Series(texts)).to_list() == numbers


def test_a_comma_that_could_be_either_mark():
    assert "could be 1234 or 1.234" in refusal(parse_numbers, pl.Series(["1,234", "12"]))

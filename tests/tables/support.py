"""Writes tables in each form, and reads back what was loaded."""

import csv
import gzip
import io
import json
from contextlib import contextmanager
from functools import cache

import openpyxl
import polars as pl
import pytest

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.store.load import load_table
from reviewer.study.schema import TABLES
from reviewer.study.settings import parse_settings
from reviewer.workspace import Workspace

FORMS = ["csv", "tsv", "json", "jsonl", "parquet", "xlsx", "csv.gz", "tsv.gz", "json.gz", "jsonl.gz"]


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def as_parquet(frame):
    content = io.BytesIO()
    frame.write_parquet(content)
    return content.getvalue()


def in_form(rows, form):
    """The bytes of a file that holds the rows, the first of which is the header."""
    if form.endswith(".gz"):
        return gzip.compress(in_form(rows, form.removesuffix(".gz")), mtime=0)
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    if form == "xlsx":
        return saved(as_workbook(Sheet1=rows))
    if form == "parquet":
        return as_parquet(pl.DataFrame(records, schema=dict.fromkeys(rows[0], pl.String)))
    if form == "json":
        return json.dumps(records, indent=1).encode()
    if form == "jsonl":
        return "".join(json.dumps(record) + "\n" for record in records).encode()
    return as_csv(rows, delimiter="\t" if form == "tsv" else ",").encode()


_shared_connection = cache(connect)


@contextmanager
def empty_database():
    """Connecting takes longer than loading a small table, so the tests share one connection."""
    connection = _shared_connection()
    connection.execute("ATTACH ':memory:' AS scratch")
    try:
        with connection.cursor() as cursor:
            yield cursor.execute("USE scratch")
    finally:
        connection.execute("DETACH scratch")


def load(folder, files, toml=""):
    """The rows that these files (name: content) give. The first file's name says which table they are."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    table = next(iter(files)).replace("/", ".").split(".")[0]
    with empty_database() as connection:
        load_table(connection, TABLES[table], folder, list(files), parse_settings(toml.encode()))
        result = connection.execute(f"FROM raw_{table} ORDER BY rowid")
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def column(rows, name):
    return [row[name] for row in rows]


def refusal(action, *arguments):
    with pytest.raises(ReviewerError) as raised:
        action(*arguments)
    return str(raised.value)


def contents(folder):
    """Every table of the study's cache. Those with a meaningful order keep it."""
    store = Workspace(folder).store
    tables = store.rows("SELECT table_name FROM duckdb_tables() WHERE table_name <> 'provenance'")
    ordered = {f"raw_{name}" for name in TABLES if name != "events"} | {"runs", "findings", "verdicts"}
    return {
        name: store.rows(f"FROM {name} ORDER BY {'rowid' if name in ordered else 'ALL'}")
        for name in column(tables, "table_name")
    }

"""Each domain type says what its query gives."""

import re
from datetime import datetime
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import pytest

from reviewer.rulings.subjects import FINDING_CALLS, VERDICT_CALLS
from reviewer.store.caveats import CAVEATS
from reviewer.store.sql import model_sources
from reviewer.study import domain
from reviewer.workspace import Workspace
from tests.support import copy_study

TABLES = {
    "verdicts": domain.Verdict,
    "ruled_verdicts": domain.RuledVerdict,
    "findings": domain.Finding,
    "runs": domain.Run,
    "defects": domain.Defect,
    "sessions": domain.Session,
}
SQL_TYPES = {
    "VARCHAR": str,
    "VARCHAR[]": list,
    "INTEGER": int,
    "BIGINT": int,
    "DOUBLE": float,
    "BOOLEAN": bool,
    "TIMESTAMP": datetime,
    "MAP(VARCHAR, VARCHAR)": dict,
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return Workspace(copy_study("worked-example", tmp_path_factory.mktemp("domain") / "study")).record.ruled()


def options(hint):
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def python_type(hint):
    (kind,) = {str if get_origin(one) is Literal else get_origin(one) or one for one in options(hint)} - {
        NoneType
    }
    return kind


def fits(value, hint):
    def fits_one(option):
        if get_origin(option) is Literal:
            return value in get_args(option)
        if get_origin(option) is list:
            return all(fits(item, *get_args(option)) for item in value)
        return isinstance(value, get_origin(option) or option)

    return any(map(fits_one, options(hint)))


@pytest.mark.parametrize("table", TABLES)
def test_a_type_has_the_columns_of_its_query(store, table):
    hints = get_type_hints(TABLES[table])
    columns = {row["column_name"]: SQL_TYPES[row["column_type"]] for row in store.rows(f"DESCRIBE {table}")}
    assert columns.items() >= {name: python_type(hint) for name, hint in hints.items()}.items()
    rows = store.rows(f"FROM {table}")
    assert rows
    assert [(name, row[name]) for row in rows for name in hints if not fits(row[name], hints[name])] == []


def test_the_vocabularies_are_those_of_the_queries():
    def words(model, pattern):
        return set(re.findall(pattern, model_sources()[model]))

    results = r"(?:THEN|ELSE) '(\w+)'"
    assert words("outcomes", results) == {*get_args(domain.VerdictName), *get_args(domain.Reason)}
    assert words("classes", results) == set(get_args(domain.FindingClass))
    assert words("caveats", r"defect_id, '(\w+)'") == set(get_args(domain.Caveat)) == set(CAVEATS)
    assert (get_args(domain.FindingCall), get_args(domain.VerdictCall)) == (FINDING_CALLS, VERDICT_CALLS)


def test_the_store_finds_each_by_its_ids(store):
    run, defect = store.runs()[1], store.defects()[0]
    assert (store.run("002"), store.defect("dead_chip")) == (run, defect)
    finding, session = store.rows("FROM findings")[0], store.rows("FROM sessions")[0]
    assert store.finding(finding["run_id"], finding["finding_id"]) == finding
    assert store.session(session["run_id"], session["session_id"]) == session
    assert store.finding("no such run", finding["finding_id"]) is None

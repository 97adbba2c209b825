"""Filters, and lists that page."""

import pytest

from reviewer.common.job import Job
from reviewer.store.filters import Filters, exactly, matches, parse_filter
from reviewer.store.groups import Groups
from reviewer.store.listing import PAGE, Listing
from reviewer.workspace import Workspace
from tests.support import copy_study, reviewer, write_study


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return Workspace(copy_study("worked-example", tmp_path_factory.mktemp("lists") / "study")).record.ruled()


def found(store, kind, text):
    rows = Listing(store, kind, Filters(store, kind).condition(text)).finish()
    return sorted("/".join(filter(None, (row["run_id"], row.get("finding_id")))) for row in rows)


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("finding", "LOOPS cart", ["007/f1"]),
        ("finding", '"twice the"', ["004/f2"]),
        ("finding", "[/saved] -class:hit -run:002", ["004/f1"]),
        ("finding", "page:/", ["002/f1", "002/f4", "008/f1"]),
        ("finding", "page:/ca", ["007/f1", "009/f2"]),
        ("finding", "page=/ca", []),
        ("finding", "caveat:single_session", ["009/f2"]),
        ("finding", "defect:fewer_entries", ["004/f1", "004/f2"]),
        ("finding", "%", []),
        ("finding", "'; DROP TABLE findings; --", []),
        ("verdict", "basis:page", ["003", "009"]),
        ("verdict", "caveat:no_c", ["010"]),
        ("verdict", "basis= population:reseed", ["008"]),
        ("verdict", "thumb verdict:hit", ["009"]),
        ("verdict", "run:010 basis:", ["010"]),
        ("run", "control:true", ["001", "007"]),
    ],
)
def test_filters(example, kind, text, expected):
    assert found(example, kind, text) == expected


def test_filters_on_calls(worked):
    reviewer("rule", "finding:003/f1", "--as", "false_alarm", "-C", worked)
    store = Workspace(worked).record.ruled()
    assert found(store, "finding", "call:false") == found(store, "finding", "call:any") == ["003/f1"]
    assert len(found(store, "finding", "call:none")) == 12
    assert found(store, "verdict", "verdict:hit as_ruled:miss") == ["003"]


@pytest.mark.slow
def test_a_users_own_columns_are_filterable(tmp_path):
    study = write_study(
        tmp_path,
        "format = 2",
        defects="defect_id,page,WCAG Failure\nd,/,F3",
        runs="run_id,defect_id,browser\na,d,firefox\nb,d,chromium",
        findings="run_id,finding_id,type,it's {x},severity\na,1,a:hover,red,grave\nb,1,t,blue,",
    )
    store = Workspace(study).record.ruled()
    assert found(store, "finding", "blue") == found(store, "finding", "browser:chrom") == ["b/1"]
    assert found(store, "finding", "a:hover") == found(store, "finding", "grave") == ["a/1"]
    assert found(store, "finding", "severity=") == ["b/1"]
    assert found(store, "verdict", "wcag_failure:F3") == ["a", "b"]


@pytest.mark.parametrize("value", ["plain", "two words", 'a "quote"', "-x:y=z", ""])
def test_an_exact_term_matches_its_value_alone(value):
    terms = parse_filter(exactly("name", value), ["name"])
    assert matches(terms, {"name": value})
    assert not matches(terms, {"name": value + "!"})


@pytest.fixture
def long_store(tmp_path):
    findings = [
        {"run_id": "r", "finding_id": n, "type": f"t{n % 3}", "page": f"/{n % 200}"} for n in range(1000)
    ]
    return Workspace(write_study(tmp_path, defects="defect_id\nd", runs="run_id\nr", findings=findings)).store


def test_a_long_filtered_list_starts_with_one_page_and_then_has_every_row_in_order(long_store):
    rows = Listing(long_store, "finding", "type = 't1'")
    assert (len(rows), rows.complete) == (PAGE, False)
    assert [row["finding_id"] for row in rows.finish()] == [str(n) for n in range(1, 1000, 3)]
    assert rows.index_of("r", "997") == 332
    assert [member["id"] for member in rows.members([0, 332], False, 10)] == ["1", "997"]
    assert len(rows.members([0], True, 1000)) == 332


def test_a_long_filtered_list_counts_only_its_own_settled_calls(long_store, tmp_path):
    reviewer("rule", *(f"finding:r/{n}" for n in (0, 1, 4, 997)), "--as", "confirmed", "-C", tmp_path)
    reviewer("rule", "finding:r/4", "--as", "false_alarm", "--author", "Second", "-C", tmp_path)
    store = Workspace(tmp_path).record.ruled()
    assert Listing(store, "finding", "type = 't1'").finish().count_ruled() == 2
    assert Listing(store, "finding").count_ruled() == 3
    assert Listing(store, "finding", "page = '/1'").count_ruled() == 1
    assert Groups(store, "finding", "type = 't1'", Job()).count_ruled() == 2


def test_groups_hold_every_row_once(long_store):
    groups = Groups(long_store, "finding", "", Job())
    assert (len(groups), sum(group["count"] for group in groups)) == (600, 1000)
    assert [row["finding_id"] for row in groups.rows_in(300)] == ["300", "900"]


def test_scratch_tables_go_with_their_lists(long_store):
    for _ in range(5):
        Listing(long_store, "finding", "true").finish()
    assert long_store.value("SELECT count(*) FROM duckdb_tables() WHERE table_name LIKE 'scratch%'") == 1

import json
import random
from itertools import groupby

import pytest

from reviewer.workspace import Workspace
from tests.statistics.studies import CHIP, NO_FINDINGS, STREAK_OF_3, events_of, stats, store_of
from tests.support import write_study

COUNTS = ("arrived", "reached", "qualifying", "masked")


def chip_study(folder, toml=STREAK_OF_3, **tables):
    return write_study(
        folder,
        toml,
        **{"defects": CHIP, "runs": "run_id,defect_id\nr,chip", "findings": NO_FINDINGS} | tables,
    )


def counts(folder):
    return {row["defect_id"]: tuple(row[key] for key in COUNTS) for row in stats(folder)["sessions"]}


@pytest.mark.parametrize("key", ["sessions", "survival", "stability"])
def test_worked_example(example, key):
    expected = json.loads((example.folder / "expected.json").read_text())[key]
    found = [{name: row[name] for name in expected[0]} for row in stats(example.folder)[key]]
    assert sorted(found, key=str) == sorted(expected, key=str)


SESSIONS = {
    "only looks": ("-", (1, 0, 0, 0)),
    "only invalid events": ("!- !chip", (0, 0, 0, 0)),
    "the element on another page": ("chip:/b chip:/b chip:/b", (0, 0, 0, 0)),
    "one short of a streak": ("chip chip", (1, 1, 0, 0)),
    "a streak": ("chip chip chip", (1, 1, 1, 0)),
    "one page spelled three ways": ("chip:/?a chip:/#top chip", (1, 1, 1, 0)),
    "an invalid event doesn't break it": ("chip !menu chip !- chip", (1, 1, 1, 0)),
    "an invalid click doesn't make it": ("chip !chip chip", (1, 1, 0, 0)),
    "a look breaks it": ("chip chip - chip", (1, 1, 0, 0)),
    "another click breaks it": ("chip chip menu chip", (1, 1, 0, 0)),
    "a new state breaks it": ("chip chip chip::open", (1, 1, 0, 0)),
    "first streak elsewhere": ("menu menu menu chip chip chip", (1, 1, 0, 1)),
    "first streak on another page": ("chip:/b chip:/b chip:/b chip chip chip", (1, 1, 0, 1)),
    "later streak elsewhere": ("chip chip chip menu menu menu chip chip chip", (1, 1, 1, 0)),
    "clicks on nothing are no streak": (":/ :/ :/ chip chip chip", (1, 1, 1, 0)),
    "only a streak elsewhere": ("menu menu menu chip", (1, 1, 0, 0)),
}


@pytest.mark.slow
def test_each_kind_of_session(tmp_path):
    events = events_of("r", **{name: words for name, (words, _) in SESSIONS.items()})
    rows = store_of(chip_study(tmp_path, events=events)).query(
        "verdict_sessions", run_id="r", defect_id="chip"
    )
    found = {row["session_id"]: tuple(row[key] for key in COUNTS) for row in rows}
    assert found == {name: expected for name, (_, expected) in SESSIONS.items()}


@pytest.mark.slow
def test_a_caught_session_is_never_masked(tmp_path):
    chip_study(
        tmp_path,
        events=events_of("r", a="menu menu menu chip chip chip"),
        findings="run_id,finding_id,type,page,element\nr,f,rage,/,#chip",
        evidence="run_id,finding_id,session_id\nr,f,a",
    )
    assert counts(tmp_path) == {"chip": (1, 1, 1, 0)}


@pytest.mark.slow
def test_streak_length_is_the_least_that_the_defect_expects(tmp_path):
    chip_study(
        tmp_path,
        "[signals.two]\nstreak = 2\n[signals.four]\nstreak = 4\n[signals.plain]\n",
        defects="""defect_id,page,element,expects
            both,/,#chip,four;two
            long,/,#chip,four;plain
            any,/,#chip,
            undeclared,/,#chip,plain;other
            whole_page,/,,two
            nowhere,,#chip,two
            respelled,/,"[""#other"", ""#chip""]",two""",
        runs="run_id,defect_id\nr,*",
        events=events_of("r", a="chip chip chip"),
    )
    assert counts(tmp_path) == {
        "both": (1, 1, 1, 0),
        "long": (1, 1, 0, 0),
        "any": (1, 1, 1, 0),
        "undeclared": (1, 1, None, None),
        "whole_page": (1, 1, None, None),
        "nowhere": (0, 0, 0, 0),
        "respelled": (1, 1, 1, 0),
    }


@pytest.mark.slow
def test_unusable_sessions_are_listed_but_not_counted(tmp_path):
    chip_study(
        tmp_path, sessions="run_id,session_id,usable\nr,a,false", events=events_of("r", a="chip chip chip")
    )
    assert counts(tmp_path) == {"chip": (0, 0, 0, 0)}
    (row,) = store_of(tmp_path).query("verdict_sessions", run_id="r", defect_id="chip")
    assert (row["usable"], row["caught"], row["reached"]) == (False, False, None)


@pytest.mark.slow
def test_a_run_without_sessions_still_has_its_row(tmp_path):
    (row,) = stats(chip_study(tmp_path))["sessions"]
    assert row == {"run_id": "r", "defect_id": "chip", "usable": 0, "caught": 0} | dict.fromkeys(COUNTS)


@pytest.mark.slow
def test_caught_follows_counting_sites_even_in_a_miss(tmp_path):
    chip_study(
        tmp_path,
        findings="run_id,finding_id,type,page,element\nr,f,rage,/,#chip\nr,g,rage,/,\nr,h,other,/,#chip",
        evidence="run_id,finding_id,session_id\nr,f,a\nr,g,a\nr,g,b\nr,h,c",
    )
    assert stats(tmp_path, "--set", "min_support=9")["sessions"][0]["caught"] == 2
    assert stats(tmp_path, "--set", "page_signals=false")["sessions"][0]["caught"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("length", [1, 2, 3])
def test_random_sessions_match_a_plain_reading_of_the_rules(tmp_path, length):
    dice = random.Random(length)
    words = ["chip"] * 6 + ["menu"] * 4 + ["-", "!chip", "!menu", "chip::open", "chip:/b", ":/"]
    walks = {f"s{n}": dice.choices(words, k=dice.randint(1, 14)) for n in range(400)}
    events = events_of("r", **{name: " ".join(walk) for name, walk in walks.items()})
    store = store_of(chip_study(tmp_path, f"[signals.rage]\nstreak = {length}", events=events))
    rows = store.query("verdict_sessions", run_id="r", defect_id="chip")
    for row in rows:
        valid = [word for word in walks[row["session_id"]] if word[0] != "!"]
        streaks = [word for word, alike in groupby(valid) if word[0].isalpha() and len([*alike]) >= length]
        on_chip = [word in ("chip", "chip::open") for word in streaks]
        assert row["clicks"] == valid.count("chip") + valid.count("chip::open")
        assert (row["masked"], row["qualifying"]) == (any(on_chip) and not on_chip[0], on_chip[:1] == [True])
    assert len(rows) == 400 and any(row["masked"] for row in rows)


@pytest.mark.parametrize("view", ["session_counts", "encounters", "streaks"])
def test_asking_for_one_run_filters_every_scan_of_the_events(example, view, monkeypatch):
    # It matters only in a large study, whose queries are planned in full.
    monkeypatch.setattr("reviewer.store.small.FEW_ROWS", 0)
    store = Workspace(example.folder).store
    query = f"EXPLAIN (FORMAT json) FROM {view} WHERE run_id = '002'"
    waiting, scans = json.loads(store.cursor.execute(query).fetchone()[1]), []
    while waiting:
        node = waiting.pop()
        waiting += node["children"]
        if "raw_events" in node["extra_info"].get("Table", ""):
            scans.append(str(node["extra_info"].get("Filters")))
    assert scans and all("002" in filters for filters in scans)

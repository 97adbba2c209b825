"""A long list looks for a word only where the index says that it can be, and finds the same rows."""

from reviewer.store import word_index
from reviewer.store.filters import Filters
from reviewer.store.listing import Listing
from reviewer.workspace import Workspace
from tests.support import write_study

WORDS = [
    "zebra",
    "ÉCOLE",
    "-école",
    "t1",
    "seeded",
    "dead_pay",
    "firefox",
    "99",
    "x77",
    "absent",
    '"a zeb"',
    '"zebra a"',
    '" "',
    '"e éc"',
    "%",
]


def test_the_index_narrows_the_search_and_loses_no_row(tmp_path, monkeypatch):
    findings = [
        {
            "run_id": "seeded" if n % 50 else "clean",
            "finding_id": n,
            "type": f"t{n % 3}",
            "summary": {0: "A zebra", 119: "une école", 120: "Une École"}.get(n, ""),
            "own": f"x{n}" * 20,
        }
        for n in range(120 + 1)
    ]
    runs = "run_id,defect_id,browser\nseeded,dead_pay,chromium\nclean,,firefox"
    study = write_study(tmp_path, defects="defect_id\ndead_pay", runs=runs, findings=findings)

    def search():
        store = Workspace(study).store
        Filters(store, "finding").index_words()
        conditions = {word: Filters(store, "finding").condition(word) for word in WORDS}
        rows = {word: list(Listing(store, "finding", sql).finish()) for word, sql in conditions.items()}
        return conditions, rows

    _, expected = search()
    monkeypatch.setattr(word_index, "BLOCK", 40)
    monkeypatch.setattr(word_index, "_LONGEST_TEXT", 1000)
    conditions, rows = search()
    assert rows == expected and [len(rows[word]) for word in WORDS[:3]] == [1, 2, 119]
    assert "summary" in conditions["zebra"] and "summary" not in conditions["absent"]

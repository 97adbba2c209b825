"""Every published total, computed from the sample's rows."""

from collections import Counter, defaultdict
from statistics import median

import pytest

from reviewer.study.settings import read_settings

FIRST, RETENTION = ("first", "activation"), ("first", "retention")
RESEED_1, RESEED_2, MIX = OTHERS = [
    (name, "activation") for name in ("reseed_1", "reseed_2", "archetype_mix")
]
GROUPS = [FIRST, RETENTION, *OTHERS]
HALF, FULL, ERROR = "dead_chip_half", "dead_chip_full", "server_error"
ALL_REMOVED, HALF_REMOVED = "entries_removed_all", "entries_removed_half"


def across(by_arm, defect_id, *keys):
    """A row of the study's grid: for each group that ran the defect, the values of these keys."""
    rows = [by_arm[*group, defect_id] for group in GROUPS if (*group, defect_id) in by_arm]
    return [tuple(row[key] for key in keys) if keys[1:] else row[keys[0]] for row in rows]


def hits(sample, score):
    return {sample.arm(row): row for row in score["verdicts"] if row["verdict"] == "hit"}


def findings(sample, kind=None, **wanted):
    return [
        row
        for row in sample.score["findings"]
        if kind in (None, row["class"]) and wanted.items() <= row.items()
    ]


@pytest.mark.slow
def test_it_says_that_it_is_synthetic(dead_chip):
    settings = read_settings(dead_chip.folder)
    assert settings.synthetic
    assert settings.analysis.bootstrap_seed == 20261006


def test_sessions_and_personas(dead_chip):
    arms = defaultdict(list)
    for session in dead_chip.table("sessions"):
        arms[dead_chip.arm(session)].append(session)
    assert Counter(arm[:2] for arm in arms) == {FIRST: 6, RETENTION: 6, RESEED_1: 5, RESEED_2: 5, MIX: 5}
    for arm, sessions in arms.items():
        assert len(sessions) == len({s["persona"] for s in sessions}) == (17 if arm[:2] == RETENTION else 19)
        assert len({s["archetype"] for s in sessions}) == 3
    assert Counter(arm[0] == "first" for arm, rows in arms.items() for _ in rows) == {True: 216, False: 285}
    personas = {group: {session["persona"] for session in arms[*group, ""]} for group in GROUPS}
    assert [len(personas[group] & (personas[FIRST] | personas[RETENTION])) for group in OTHERS] == [0, 0, 12]


def test_verdicts(dead_chip):
    verdicts = dead_chip.by_arm(dead_chip.score["verdicts"])
    element, page, miss = ("hit", "element"), ("hit", "page"), ("miss", None)
    assert {defect: across(verdicts, defect, "verdict", "basis") for *_, defect in verdicts} == {
        HALF: [element, miss, miss, miss, miss],
        FULL: [element, miss, element, element, element],
        ERROR: [miss, miss, miss, miss, page],
        ALL_REMOVED: [page] * 5,
        HALF_REMOVED: [("not_scoreable", None)] * 2,
    }


def test_the_signals_behind_hits_and_near_misses(dead_chip):
    assert Counter((dead_chip.arm(row)[2], row["type"]) for row in findings(dead_chip, "hit")) == {
        (HALF, "rage_click"): 1,
        (FULL, "rage_click"): 4,
        (ERROR, "confusion_topology"): 1,
        (ALL_REMOVED, "findability_gap"): 5,
    }
    near = findings(dead_chip, "near_miss")
    assert [dead_chip.arm(row) for row in near] == [(*FIRST, HALF_REMOVED), (*RETENTION, HALF_REMOVED)]


def test_caveats(dead_chip):
    assert {dead_chip.arm(row): row["caveats"] for row in dead_chip.score["verdicts"] if row["caveats"]} == {
        (*FIRST, HALF): ["not_reproduced", "single_session"],
        (*MIX, ERROR): ["fires_without_defect", "not_reproduced"],
        **{(*group, ALL_REMOVED): ["fires_without_defect", "nobody_arrived"] for group in GROUPS},
    }


def test_each_page_signal_fires_at_saved_in_one_arm_with_no_defect_there(dead_chip):
    strays = [row for row in findings(dead_chip, page="/saved") if dead_chip.arm(row)[2] in (HALF, FULL)]
    assert {row["type"]: dead_chip.arm(row) for row in strays} == {
        "findability_gap": (*RETENTION, FULL),
        "confusion_topology": (*MIX, HALF),
    }
    visited = {
        event["page"] for event in dead_chip.table("events") if dead_chip.arm(event) == (*RETENTION, FULL)
    }
    assert "/saved" not in visited
    assert len(visited) > 5


def test_no_control_has_a_finding_at_a_seeded_place(dead_chip):
    in_controls = findings(dead_chip, "control")
    assert len({row["run_id"] for row in in_controls}) == 5
    assert not {row["page"] for row in in_controls} & {"/", "/saved"}


def test_false_positives(dead_chip):
    false = findings(dead_chip, "false_positive")
    assert Counter(dead_chip.arm(row)[0] for row in false) == {
        "first": 9,
        "reseed_1": 1,
        "reseed_2": 5,
        "archetype_mix": 3,
    }
    itinerary = findings(dead_chip, type="findability_gap", page="/itinerary")
    assert [dead_chip.arm(row)[:2] for row in itinerary if row in false] == [FIRST] * 5
    assert [dead_chip.arm(row)[:2] for row in itinerary if row["class"] == "control"] == [RESEED_1, MIX]


def test_sessions_behind_the_verdicts(dead_chip):
    counts = dead_chip.by_arm(dead_chip.stats["sessions"])
    assert across(counts, HALF, "caught", "reached") == [(1, 19), (0, 17), (0, 19), (0, 19), (0, 19)]
    assert across(counts, FULL, "caught", "reached") == [(9, 19), (0, 10), (18, 19), (18, 19), (18, 19)]
    assert across(counts, ERROR, "arrived", "usable")[:2] == [(11, 19), (11, 17)]
    assert across(counts, ALL_REMOVED, "arrived") + across(counts, HALF_REMOVED, "arrived") == [0] * 7
    assert sum(row["qualifying"] or 0 for row in counts.values()) == 64
    assert sum(row["masked"] or 0 for row in counts.values()) == 1


def test_on_the_chips_the_caught_are_exactly_those_whose_first_streak_is_there(dead_chip):
    first_streaks, recent = {}, []
    for event in (row for row in dead_chip.table("events") if row["valid"] == "true"):
        step = tuple(event[key] for key in ("run_id", "session_id", "action", "page", "element", "state"))
        recent = [*recent[-2:], step]
        if event["action"] == "click" and recent == [step] * 3:
            first_streaks.setdefault(step[:2], event["element"])
    caught = {
        (r["run_id"], r["session_id"]) for r in dead_chip.table("evidence") if r["element"] == "#coffee-chip"
    }
    assert caught == {session for session, element in first_streaks.items() if element == "#coffee-chip"}
    assert len(caught) == 64


def test_survival(dead_chip):
    results = Counter((row["defect_id"], row["result"]) for row in dead_chip.stats["survival"])
    assert results == {
        (FULL, "survived"): 3,
        (ALL_REMOVED, "survived"): 3,
        (HALF, "lost"): 3,
        (ERROR, "absent"): 2,
        (ERROR, "gained"): 1,
    }


@pytest.mark.parametrize(("group", "catches"), [(FIRST, 1), (RESEED_1, 7)])
def test_power_users_on_the_full_chip(dead_chip, group, catches):
    def sessions(table, column, value):
        rows = dead_chip.table(table)
        return {
            row["session_id"] for row in rows if row[column] == value and dead_chip.arm(row) == (*group, FULL)
        }

    power_users = sessions("sessions", "archetype", "power_user")
    assert (len(power_users & sessions("evidence", "element", "#coffee-chip")), len(power_users)) == (
        catches,
        7,
    )


def test_median_clicks_a_session(dead_chip):
    clicks = defaultdict(Counter)
    for event in dead_chip.table("events"):
        if (event["action"], event["element"]) == ("click", "#coffee-chip"):
            clicks[dead_chip.arm(event)][event["session_id"]] += 1
    assert [median(clicks[*group, FULL].values()) for group in (FIRST, RETENTION)] == [82, 1]
    # Retention's is the same over all 17 sessions as over the 10 that clicked.
    assert median([*clicks[*RETENTION, FULL].values(), *[0] * 7]) == 1
    on_half = [median(clicks[*group, HALF].values()) for group in (FIRST, *OTHERS)]
    assert (min(on_half), max(on_half)) == (18, 31)


def test_rates(dead_chip):
    rates = dead_chip.by_arm(dead_chip.stats["rates"])
    assert [round(100 * end, 1) for end in rates[*FIRST, FULL]["interval"]] == [26.3, 68.4]
    assert [rates[*FIRST, defect]["sessions_for_power"] for defect in (FULL, HALF)] == [12, 145]
    assert across(rates, HALF, "ceiling") == [0.629, 0.512, 0.629, 0.629, 0.629]
    assert across(rates, FULL, "ceiling") == [1] * 5


def test_requiring_arrival_removes_the_entry_removal_hits(dead_chip):
    before = hits(dead_chip, dead_chip.score)
    after = hits(dead_chip, dead_chip.ask("score", "--set", "arrival_required=true"))
    assert after.keys() == {arm for arm in before if arm[2] != ALL_REMOVED}


def test_turning_page_signals_off_removes_every_page_hit(dead_chip):
    before = hits(dead_chip, dead_chip.score)
    after = hits(dead_chip, dead_chip.ask("score", "--set", "page_signals=false"))
    assert after.keys() == {arm for arm, row in before.items() if row["basis"] == "element"}

"""The streaks that the session counts rest on are the ones that `detect` calls rage clicks."""

from random import Random

from reviewer.sessions.signals.detection import detect
from tests.support import write_study


def random_step(pick):
    return {
        "action": pick(["click"] * 12 + ["view"]),
        "page": pick(["/item/1"] * 12 + ["/item/2"]),
        "to_page": pick([None] * 12 + ["/item/1", "/item/2"]),
        "element": pick(["#a"] * 12 + ["#b", None]),
        "spellings": pick([None, *['["li"]'] * 8, '["li + li"]']),
        "state": pick(["x"] * 6 + ["y", None]),
        "changed": pick([None, None, None, False, False, False, True]),
        "valid": pick([True] * 9 + [False]),
    }


def test_both_find_the_same_streaks(tmp_path, in_memory):
    pick = Random(1).choice
    events = [
        {"run_id": "r", "session_id": f"s{session}", "seq": seq, **random_step(pick)}
        for session in range(60)
        for seq in range(12)
    ]
    study = write_study(
        tmp_path,
        defects="defect_id",
        runs="run_id\nr",
        findings="run_id,finding_id,type",
        events=events,
    )
    store = in_memory(study)
    findings, evidence = detect([], events, store.settings)
    rage = {finding["finding_id"] for finding in findings if finding["type"] == "rage_click"}
    detected = {(row["session_id"], row["seq"]) for row in evidence if row["finding_id"] in rage}
    streaks = store.rows("SELECT session_id, first_seq FROM streaks WHERE clicks >= 3")
    assert len(detected) > 15
    assert {tuple(row.values()) for row in streaks} == detected

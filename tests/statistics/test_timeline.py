import pytest

from reviewer.common.errors import ReviewerError
from reviewer.render.timeline import timeline


def outline(found):
    return [(step.first_seq, step.last_seq, step.count, step.marks) for step in found.steps]


def test_repeated_clicks_fold_into_the_evidence(example):
    found = timeline(example.store, "002", "b", "dead_chip", "f1")
    assert outline(found) == [(1, 1, 1, ["arrival"]), (2, 5, 4, ["streak of 4", "evidence"])]
    assert (found.archetype, found.streak_length, found.masked_because) == ("novice", 3, None)


def test_a_streak_runs_on_past_an_invalid_event(example):
    assert outline(timeline(example.store, "002", "a", "dead_chip", None))[1:] == [
        (2, 3, 2, ["streak of 3", "evidence"]),
        (4, 4, 1, ["invalid"]),
        (5, 5, 1, ["streak of 3", "evidence"]),
    ]


def test_a_masked_streak_is_pointed_out(example):
    found = timeline(example.store, "002", "c", "dead_chip", None)
    assert outline(found)[1:] == [(2, 4, 3, ["streak of 3"]), (5, 7, 3, ["masked streak of 3"])]
    assert "first streak was on #menu at / (step 2)" in found.masked_because


def test_a_finding_without_a_defect_marks_its_own_evidence(example):
    found = timeline(example.store, "002", "c", None, "f4")
    assert [step.marks for step in found.steps] == [["arrival"], ["streak of 3", "evidence"], ["streak of 3"]]
    assert found.masked_because is None


def test_an_invalid_event_is_no_arrival(example):
    assert [step.marks for step in timeline(example.store, "003", "c", "no_entry", "f1").steps] == [
        [],
        ["invalid"],
    ]


def test_sessions_without_events_or_use(example):
    store = example.store
    assert timeline(store, "009", "a", "tiny_button", "f2").steps == []
    unusable = timeline(store, "008", "c", "dead_chip", "f1")
    assert not unusable.usable and not any(step.evidence for step in unusable.steps)
    with pytest.raises(ReviewerError, match="has no session 'z'"):
        timeline(store, "002", "z", None, None)

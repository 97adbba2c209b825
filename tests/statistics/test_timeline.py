import pytest

from reviewer.common.errors import ReviewerError
from reviewer.render.timeline import control_timeline, timeline
from reviewer.render.timeline_text import parting, side_by_side, timeline_lines
from reviewer.workspace import Workspace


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


@pytest.fixture(scope="module")
def walked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walked")
    tables = {
        "defects": "defect_id,page,element\nd,/cart,[data-testid=pay]",
        "runs": "run_id,defect_id\nclean,\nseeded,d",
        "sessions": "run_id,session_id,persona\nclean,1,Kim\nclean,2,Lee\nseeded,1,Lee\nseeded,2,Max",
        "findings": "run_id,finding_id,type,page,element\nseeded,f,dead_click,/cart,#pay",
        "evidence": "run_id,finding_id,session_id,seq\nseeded,f,1,4",
        "events": """run_id,session_id,seq,action,page,element,to_page,changed,page_error,agent_note,spellings
clean,2,1,click,/,#cart,/cart,true,,,
clean,2,2,click,/cart,#more,,true,,,
clean,2,3,click,/cart,#pay,,true,,,
seeded,1,1,click,/,#cart,/cart,true,,,
seeded,1,2,click,/cart,#more,,true,,,
seeded,1,3,click,/cart,#pay,,false,,,
seeded,1,4,click,/cart,#pay,,false,[b]Boom,I try again.,"[""[data-testid='pay']""]\"""",
    }
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text + "\n")
    return Workspace(folder).store


def plain(lines):
    return [line.plain.rstrip() for line, _ in lines]


def test_each_step_shows_its_effect_error_and_words(walked):
    found = timeline(walked, "seeded", "1", "d", "f")
    assert plain(timeline_lines(found, 74)) == [
        "  on /",
        "1 ▶ click #cart  → /cart  arrival",
        "2 │ click #more  changed",
        "3 │ click #pay  no effect",
        "4 ● click #pay  no effect  evidence",
        "  │   error: [b]Boom",
        "  │   “I try again.”",
    ]
    assert [step.on_defect for step in found.steps] == [False, False, False, True]


def test_the_same_persona_in_the_control_parts_where_the_answer_differs(walked):
    found = timeline(walked, "seeded", "1", "d", "f")
    control = control_timeline(walked, found)
    assert (control.run_id, control.session_id) == ("clean", "2")
    assert parting(found, control) == (3, 3, "the same step has an effect in only one")
    lines = plain(side_by_side(found, control, 74))
    rule = next(number for number, line in enumerate(lines) if "They part here" in line)
    assert "#more" in lines[rule - 1] and "no effect" in lines[rule + 1] and "changed" in lines[rule + 1]
    assert all(line.cell_len <= 30 for line, _ in side_by_side(found, control, 30))
    assert parting(control, control) is None
    assert control_timeline(walked, timeline(walked, "seeded", "2")) is None

import pytest

from tests.traces.support import columns, events_of, found, read, saved

BUTTON = {"tag_name": "button", "xpath": "html/body/button", "attributes": {"id": "go"}}
CLICK, RAN = {"click_element": {"index": 1}}, {"extracted_content": "Clicked"}


def item(actions, results, listing=None, url="http://site/", element=BUTTON, **output):
    message = listing and f"<browser_state>\n{listing}\n</browser_state>"
    state = {"url": url, "interacted_element": [element] * len(actions)}
    return {
        "model_output": {"action": actions, **output},
        "result": results,
        "state": state,
        "state_message": message,
    }


def events(tmp_path, *items):
    return events_of(saved(tmp_path, {"history": items}))


def test_only_actions_with_a_result_ran(tmp_path):
    steps = events(
        tmp_path,
        item([CLICK] * 3, [RAN]),
        item([CLICK] * 2, [RAN, {"extracted_content": "Something new appeared after action 1 / 2"}]),
        item([CLICK], [{"extracted_content": "Element index 1 not available - page may have changed."}]),
        {
            "model_output": None,
            "result": [{"error": "Could not parse\nmore"}],
            "state": {"url": "http://site/"},
        },
    )
    assert columns(steps, "action", "valid", "changed") == [
        ("click", True, None),
        ("click", True, True),
        ("click", False, None),
        ("none", False, None),
    ]
    assert steps[-1]["failure"] == "Could not parse"


def test_the_earliest_files_have_objects_for_lists(tmp_path):
    output = {"current_state": {"next_goal": "Go on"}, "action": {"done": None, **CLICK}}
    old = {"model_output": output, "result": RAN, "state": {"url": "/a", "interacted_element": BUTTON}}
    steps = events(tmp_path, old, item([{"done": {}}], [{"is_done": True}], url="/b"))
    assert columns(steps, "element", "agent_note", "to_page", "changed")[0] == ("#go", "Go on", "/b", True)


def test_indexes_marks_and_clocks_are_no_part_of_the_state(tmp_path):
    listings = [
        "[1]<button />\n10:00:01",
        "*[7]<button />\n10:00:04",
        "[9]<button />\n10:00:09",
        "[9]<button />\nSaved",
    ]
    steps = events(tmp_path, *(item([CLICK], [RAN], listing) for listing in listings))
    assert len({event["state"] for event in steps[:3]}) == 1
    assert [event["changed"] for event in steps[:3]] == [None, None, True]


def test_an_effect_is_not_pinned_on_one_action_of_several(tmp_path):
    typing = {"input_text": {"index": 2, "text": "abc"}}
    steps = events(tmp_path, item([CLICK, typing], [RAN, RAN], "a"), item([CLICK], [RAN], "b"))
    assert columns(steps, "changed", "state")[0] == (None, None)


def test_a_wait_between_clicks_leaves_them_in_a_row(tmp_path):
    wait = item([{"wait": {"seconds": 1}}], [RAN], "a", next_goal="Wait.")
    steps = events(tmp_path, item([CLICK], [RAN], "a"), wait, item([CLICK], [RAN], "a", next_goal="Again."))
    assert columns(steps, "action", "agent_note") == [("click", None), ("click", "Wait. Again.")]


@pytest.mark.parametrize(
    ("result", "more", "outcome"),
    [
        ({"is_done": True}, {}, "done"),
        ({"is_done": True, "success": False}, {}, "gave_up"),
        ({"is_done": True, "success": False}, {"state_message": "<step_info>Step5 maximum:5"}, "limit"),
        (
            {"is_done": True, "success": False},
            {"model_output": {"thinking": "This is the last step."}},
            "limit",
        ),
        ({"error": "Failed to complete task in maximum steps"}, {}, "limit"),
        ({"error": "Rate limit"}, {}, "broken"),
    ],
)
def test_outcomes(tmp_path, result, more, outcome):
    history = [item([CLICK], [RAN]), item([{"done": {}}], [result]) | more]
    assert read(saved(tmp_path, {"history": history}))[1][0].session["outcome"] == outcome


def click_at(x, y):
    return item([{"click": {"index": None, "coordinate_x": x, "coordinate_y": y}}], [RAN], "a", element=None)


def test_clicks_by_coordinates_are_named_by_their_point(tmp_path):
    same_spot = [click_at(100, 200), click_at(103, 198), click_at(100, 200), item([{"done": {}}], [{}], "a")]
    assert found(saved(tmp_path, {"history": same_spot})) == {
        ("dead_click", "point=100,200", "possible"),
        ("rage_click", "point=100,200", "possible"),
    }
    apart = [click_at(100, 200), click_at(100, 300), click_at(100, 400)]
    assert "rage_click" not in {kind for kind, _, _ in found(saved(tmp_path, {"history": apart}))}


def test_no_picture_is_kept_once_something_was_typed(tmp_path):
    history = [item([plan], [RAN]) for plan in (CLICK, {"input": {"index": 2, "text": "abc"}}, CLICK)]
    for turn in history:
        turn["state"]["screenshot"] = "iVBORw=="
    pictures = columns(events_of(saved(tmp_path, {"history": history}), screenshots=True), "screenshot")
    assert pictures == [(b"\x89PNG",), (None,), (None,)]

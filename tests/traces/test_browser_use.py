import pytest

from tests.traces.support import columns, events_of, read, saved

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
    found = events(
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
    assert columns(found, "action", "valid", "changed") == [
        ("click", True, None),
        ("click", True, True),
        ("click", False, None),
        ("none", False, None),
    ]
    assert found[-1]["failure"] == "Could not parse"


def test_the_earliest_files_have_objects_for_lists(tmp_path):
    output = {"current_state": {"next_goal": "Go on"}, "action": {"done": None, **CLICK}}
    old = {"model_output": output, "result": RAN, "state": {"url": "/a", "interacted_element": BUTTON}}
    found = events(tmp_path, old, item([{"done": {}}], [{"is_done": True}], url="/b"))
    assert columns(found, "element", "agent_note", "to_page", "changed")[0] == ("#go", "Go on", "/b", True)


def test_indexes_marks_and_clocks_are_no_part_of_the_state(tmp_path):
    listings = [
        "[1]<button />\n10:00:01",
        "*[7]<button />\n10:00:04",
        "[9]<button />\n10:00:09",
        "[9]<button />\nSaved",
    ]
    found = events(tmp_path, *(item([CLICK], [RAN], listing) for listing in listings))
    assert len({event["state"] for event in found[:3]}) == 1
    assert [event["changed"] for event in found[:3]] == [None, None, True]


def test_an_effect_is_not_pinned_on_one_action_of_several(tmp_path):
    typing = {"input_text": {"index": 2, "text": "abc"}}
    found = events(tmp_path, item([CLICK, typing], [RAN, RAN], "a"), item([CLICK], [RAN], "b"))
    assert columns(found, "changed", "state")[0] == (None, None)


def test_a_wait_between_clicks_leaves_them_in_a_row(tmp_path):
    wait = item([{"wait": {"seconds": 1}}], [RAN], "a", next_goal="Wait.")
    found = events(tmp_path, item([CLICK], [RAN], "a"), wait, item([CLICK], [RAN], "a", next_goal="Again."))
    assert columns(found, "action", "agent_note") == [("click", None), ("click", "Wait. Again.")]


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

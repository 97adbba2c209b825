import base64
import gzip
import json

import pytest

from reviewer.common.errors import ReviewerError
from tests.traces.support import RECORDINGS, columns, events_of, findings_in, saved


def element(number, tag, children=(), **attributes):
    return {"type": 2, "id": number, "tagName": tag, "attributes": attributes, "childNodes": list(children)}


def text(number, content):
    return {"type": 3, "id": number, "textContent": content}


def click(number):
    return {"source": 2, "type": 2, "id": number}


def retext(content):
    return {"source": 0, "texts": [{"id": 3, "value": content}]}


def replay(tmp_path, nodes, *timed):
    """Return each click's `changed`, on a page that has these nodes and the text with the id 3."""
    page = element(1, "body", [element(2, "p", [text(3, "0")]), *nodes])
    start = [
        {"type": 4, "timestamp": 0, "data": {"href": "http://site/"}},
        {"type": 2, "timestamp": 0, "data": {"node": page}},
    ]
    rest = [{"type": 3, "timestamp": time, "data": data} for time, data in (*timed, (60_000, {"source": 1}))]
    return events_of(saved(tmp_path, start + rest))[1:]


def signals(*replays):
    found = findings_in(*(({}, events) for events in replays))
    return [{(finding["type"], finding["certainty"]) for finding in findings} for findings in found]


def changed(events):
    """List each step's `changed`, or STILL for a click that is possibly dead."""
    return [STILL if event["doubt"] else event["changed"] for event in events]


STILL = "possibly dead"
BUTTON = element(10, "button", [element(11, "span", [text(12, "Save")])])
THREE_CLICKS = [(time, click(10)) for time in (1000, 2000, 3000)]


def test_a_click_climbs_to_its_control(tmp_path):
    assert replay(tmp_path, [BUTTON], (1000, click(11)))[0]["element"] == 'role=button[name="Save"]'


@pytest.mark.parametrize("clicks", [1, 2])
def test_a_lone_still_click_is_only_possibly_dead(tmp_path, clicks):
    alone = replay(tmp_path, [BUTTON], *THREE_CLICKS[:clicks])
    other = element(20, "button", id="other")
    events = replay(tmp_path, [BUTTON, other], *THREE_CLICKS[:clicks], (9000, click(20)), (9010, retext("A")))
    assert signals(alone, events) == [{("dead_click", "possible")}] * 2


@pytest.mark.parametrize(
    "classes", ["", "focus:ring-2 print:hidden data-[state=open]:bg", "focus-ring mat-warn"]
)
def test_three_still_clicks_are_certain_only_on_a_control_that_shows_its_state(tmp_path, classes):
    button = element(10, "button", **{"class": classes})
    plain = replay(tmp_path, [button], *THREE_CLICKS)
    button["attributes"]["aria-expanded"] = "false"
    thrice, twice = (replay(tmp_path, [button], *THREE_CLICKS[:clicks]) for clicks in (3, 2))
    assert signals(plain, thrice, twice) == [
        {("dead_click", "possible"), ("rage_click", "possible")},
        {("dead_click", "certain"), ("rage_click", "certain")},
        {("dead_click", "possible")},
    ]


def test_focus_that_leaves_and_returns_was_in_another_window(tmp_path):
    def focus(delay, kind, node):
        return [(time + delay, {"source": 2, "type": kind, "id": node}) for time, _ in THREE_CLICKS]

    clicks_and_blurs = [*THREE_CLICKS, *focus(80, 6, 10)]
    assert changed(replay(tmp_path, [BUTTON], *clicks_and_blurs, *focus(700, 5, 10))) == [True] * 3
    assert changed(replay(tmp_path, [BUTTON], *clicks_and_blurs, *focus(81, 5, 2))) == [STILL] * 3


def test_clicks_after_another_tab_was_recorded_are_on_their_own_page(tmp_path):
    page = element(1, "body", [element(2, "p", [text(3, "0")]), BUTTON, element(20, "button", id="docs")])
    timed = [
        (4, 0, {"href": "http://site/"}),
        (2, 0, {"node": page}),
        (3, 100, click(20)),
        (4, 200, {"href": "http://site/docs"}),
        (2, 200, {"node": element(1, "body")}),
        *((3, time, data) for time, data in THREE_CLICKS),
    ]
    recording = [{"type": kind, "timestamp": time, "data": data} for kind, time, data in timed]
    assert columns(events_of(saved(tmp_path, recording)), "page", "element", "changed", action="click") == [
        ("http://site/", "#docs", True),
        *[("http://site/", 'role=button[name="Save"]', None)] * 3,
    ]


def test_editable_text_never_names_what_is_around_it(tmp_path):
    note = element(20, "p", [text(21, "Note:"), element(22, "b", [text(23, "quince")], contenteditable="")])
    assert "quince" not in repr(replay(tmp_path, [note], (1000, click(20)), (2000, click(22))))


def test_rows_that_share_a_test_id_have_different_spellings(tmp_path):
    rows = [element(number, "button", **{"data-testid": "row"}) for number in (20, 21)]
    first, second = replay(tmp_path, rows, (1000, click(20)), (2000, click(21)))
    assert first["element"] == second["element"] and first["spellings"] != second["spellings"]


def test_a_ticking_number_hides_no_dead_click_and_a_stepper_is_no_clock(tmp_path):
    clicks = [(time, click(10)) for time in (3100, 4100, 5100)]
    ticks = [(time, retext(str(time))) for time in range(500, 9000, 500)]
    assert changed(replay(tmp_path, [BUTTON], *clicks, *ticks)) == [STILL] * 3
    steps = [(time + 5, retext(str(time))) for time, _ in clicks]
    assert changed(replay(tmp_path, [BUTTON], *clicks, *steps)) == [True] * 3


def test_focus_and_ripples_are_no_answer(tmp_path):
    feedback = {
        "source": 0,
        "attributes": [{"id": 10, "attributes": {"class": "Mui-focusVisible"}}],
        "adds": [{"parentId": 10, "node": element(30, "span", **{"class": "ripple"})}],
    }
    assert changed(replay(tmp_path, [BUTTON], *THREE_CLICKS, (1010, feedback))) == [STILL] * 3


def test_a_slow_answer_may_belong_to_an_earlier_click(tmp_path):
    clicks = [(time, click(10)) for time in (1000, 1600, 2200)]
    assert changed(replay(tmp_path, [BUTTON], *clicks, (2900, retext("Saved")))) == [None, None, True]
    assert signals(replay(tmp_path, [BUTTON], *clicks, (2210, retext("Saved")))) == [
        {("dead_click", "possible")}
    ]


def test_two_still_clicks_and_one_that_may_be_answered_late_are_not_certain(tmp_path):
    clicks = [(time, click(10)) for time in (1000, 5000, 9000, 9500)]
    events = replay(tmp_path, [BUTTON], *clicks, (10_200, retext("Saved")))
    assert signals(events) == [{("dead_click", "possible"), ("rage_click", "possible")}]


def test_an_answer_may_come_as_the_button_goes_down(tmp_path):
    press = (1000, {"source": 2, "type": 1, "id": 10})
    assert changed(replay(tmp_path, [BUTTON], press, (1005, retext("Menu")), (1090, click(10)))) == [True]


def test_a_submit_that_the_browser_holds_back_is_not_dead(tmp_path):
    form = element(20, "form", [element(21, "input", required=""), BUTTON])
    assert changed(replay(tmp_path, [form], (1000, click(10)))) == [True]


def test_a_click_that_a_script_passes_on_is_one_answered_click(tmp_path):
    assert changed(replay(tmp_path, [BUTTON], (1000, click(10)), (1002, click(-1)))) == [True]


def test_a_button_beside_a_hidden_file_input_may_work_it(tmp_path):
    nodes = [element(20, "input", type="file", hidden=""), BUTTON]
    assert "picked" in replay(tmp_path, nodes, *THREE_CLICKS)[0]["doubt"]


def test_a_click_on_an_unknown_node_has_no_effect_either_way(tmp_path):
    assert columns(replay(tmp_path, [], (1000, click(99))), "element", "changed") == [(None, None)]


def test_timestamps_in_seconds_are_refused(tmp_path):
    event = {"type": 4, "timestamp": 1_800_000_000, "data": {"href": "http://site/"}}
    with pytest.raises(ReviewerError, match="in seconds"):
        events_of(saved(tmp_path, [event]))


def _compressed(event):
    if event["type"] != 2:
        return event
    return event | {
        "cv": "2024-10",
        "data": gzip.compress(json.dumps(event["data"]).encode()).decode("latin-1"),
    }


@pytest.mark.parametrize(
    "wrap",
    [
        lambda events: json.dumps({"events": events}),
        lambda events: json.dumps(
            {"data": {"snapshots": [_compressed(e) | {"windowId": "w"} for e in events]}}
        ),
        lambda events: json.dumps({"version": "2022-12-02", "data": {"snapshotsByWindowId": {"w": events}}}),
        lambda events: "\n".join(json.dumps(["w", event]) for event in events),
        lambda events: "\n".join(json.dumps({"window_id": "w", "data": [event]}) for event in events),
    ],
)
def test_every_wrapping_gives_the_same_events(tmp_path, wrap):
    plain = RECORDINGS / "rrweb-faults.json"
    (tmp_path / "export.json").write_text(wrap(json.loads(plain.read_bytes())))
    assert events_of(tmp_path / "export.json") == events_of(plain)


def test_a_compressed_file_that_is_cut_short_is_refused(tmp_path):
    packed = gzip.compress((RECORDINGS / "rrweb-faults.json").read_bytes())
    (tmp_path / "cut.json.gz").write_bytes(packed + packed[:-20])
    with pytest.raises(ReviewerError, match="cut short"):
        events_of(tmp_path / "cut.json.gz")


def test_the_limit_is_on_the_sum_of_the_compressed_events(tmp_path):
    packed = base64.b64encode(
        gzip.compress(json.dumps([{"id": 3, "value": "a" * 3_000_000}]).encode())
    ).decode()
    event = {"type": 3, "timestamp": 5, "cv": "2024-10", "data": {"source": 0, "texts": packed}}
    assert events_of(saved(tmp_path, {"snapshots": [event] * 3})) == []
    with pytest.raises(ReviewerError, match="200 times its size"):
        events_of(saved(tmp_path, {"snapshots": [event] * 4}))


@pytest.mark.parametrize(
    ("tag", "attributes", "is_answer"),
    [
        ("img", {"width": "1", "height": "1"}, False),
        ("img", {"style": "display:none"}, False),
        ("iframe", {"style": "width: 0px; border: 0"}, False),
        ("img", {"style": "position: absolute; left: -9999px"}, False),
        ("script", {}, False),
        ("img", {"width": "100", "style": "border-width: 1px; opacity: 0.5; height: 1.5em"}, True),
        ("link", {"rel": "stylesheet"}, True),
    ],
)
def test_a_tracking_pixel_is_no_answer(tmp_path, tag, attributes, is_answer):
    added = {"source": 0, "adds": [{"parentId": 1, "node": element(30, tag, **attributes)}]}
    pointed = {"source": 0, "attributes": [{"id": 30, "attributes": {"src": "/track?n=2"}}]}
    events = replay(tmp_path, [BUTTON], *THREE_CLICKS[:2], (1005, added), (2005, pointed))
    assert changed(events) == [True if is_answer else STILL] * 2


def test_a_pixel_in_a_hidden_holder_is_no_answer(tmp_path):
    holder = {"parentId": 1, "node": element(30, "div", style="display: none")}
    added = {"source": 0, "adds": [holder, {"parentId": 30, "node": element(31, "img")}]}
    assert changed(replay(tmp_path, [BUTTON], THREE_CLICKS[0], (1005, added))) == [STILL]


@pytest.mark.parametrize(("beside", "expected"), [("canvas", STILL), ("p", False)])
def test_a_tab_may_have_redrawn_a_canvas(tmp_path, beside, expected):
    nodes = [element(10, "div", role="tab"), element(20, beside)]
    assert changed(replay(tmp_path, nodes, *THREE_CLICKS)) == [expected] * 3


def test_a_hidden_picture_that_comes_to_show_is_an_answer(tmp_path):
    shown = {"source": 0, "attributes": [{"id": 30, "attributes": {"hidden": None}}]}
    nodes = [BUTTON, element(30, "img", hidden="")]
    assert changed(replay(tmp_path, nodes, (1000, click(10)), (1005, shown))) == [True]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"source": 13, "id": 5, "set": {"property": "color", "value": "red"}}, True),
        ({"source": 15, "id": 1, "styleIds": [1]}, True),
        ({"source": 8, "id": 5, "removes": [{"index": 0}]}, True),
        ({"source": 8, "id": 5, "adds": [{"rule": ".MuiTouchRipple-child { opacity: 1 }"}]}, STILL),
    ],
)
def test_a_change_in_a_style_sheet_is_an_answer_unless_it_is_for_a_ripple(tmp_path, data, expected):
    assert changed(replay(tmp_path, [BUTTON], (1000, click(10)), (1005, data))) == [expected]


def test_an_answer_to_pointerdown_comes_just_before_the_recorded_press(tmp_path):
    press = (9000, {"source": 2, "type": 1, "id": 10})
    assert changed(replay(tmp_path, [BUTTON], (8998, retext("Menu")), press, (10_500, click(10)))) == [True]


def test_a_link_that_only_opens_a_dialog_leads_nowhere(tmp_path):
    dialog = {"source": 0, "adds": [{"parentId": 1, "node": element(30, "dialog")}]}
    events = replay(tmp_path, [element(10, "a", href="http://site/login")], (1000, click(10)), (1005, dialog))
    assert columns(events, "changed", "to_page") == [(True, None)]


def test_a_control_in_a_shadow_root_goes_by_its_host_only_if_it_shows_the_hosts_content(tmp_path):
    inner = element(21, "button", [element(22, "slot")])
    button = element(20, "x-button", [element(23, "b", [text(24, "Pay")]), inner], id="pay")
    parts = [element(31, "p", [text(32, "Terms")]), element(33, "button", id="close"), element(34, "slot")]
    clicks = [(1000 * number, click(node)) for number, node in enumerate((21, 23, 31, 33), 1)]
    events = replay(tmp_path, [button, element(30, "x-card", parts, id="card")], *clicks)
    assert [event["element"] for event in events] == ["#pay", "#pay", "text=Terms", "#close"]


def test_a_control_is_excused_only_while_its_last_result_still_shows(tmp_path):
    answered = [(1000, click(10)), (1005, retext("Saved")), (2000, click(10))]
    undone = [(3000, click(20)), (3005, retext("Draft")), (4000, click(10))]
    events = replay(tmp_path, [BUTTON, element(20, "button")], *answered, *undone)
    assert changed(events) == [True, True, True, STILL]


@pytest.mark.parametrize(("name", "expected"), [("reset", True), ("pay", STILL)])
def test_a_clock_answers_only_a_control_that_works_it(tmp_path, name, expected):
    timed = [(500, retext("0:00:09")), (1000, click(10)), (1005, retext("0:00:00"))]
    assert changed(replay(tmp_path, [element(10, "button", id=name)], *timed)) == [expected]


def test_escapes_and_padding_around_compressed_events_buy_them_no_room(tmp_path):
    packed = gzip.compress(json.dumps([{"id": 3, "value": "a" * 3_000_000}]).encode()).decode("latin-1")
    event = {"type": 3, "timestamp": 5, "cv": "2024-10", "data": {"source": 0, "texts": packed}}
    with pytest.raises(ReviewerError, match="200 times its size"):
        events_of(saved(tmp_path, {"snapshots": [event] * 6, "padding": " " * 200_000}))

"""Traces that the real tools wrote: ours, made by tests/traces/record, and public ones."""

from collections import Counter

import pytest

from reviewer.sessions.traces.detecting import detect_runs
from reviewer.workspace import Workspace
from tests.support import reviewer
from tests.traces.record.server import COOKIE
from tests.traces.support import RECORDINGS, certain, columns, events_of, found, read

SURE_FORMATS = ["playwright.zip", "playwright-hurried.zip", "browser-use.json.gz"]
FORMATS = [*SURE_FORMATS, "rrweb.json"]


def test_rrweb_reports_the_dead_button_but_is_never_sure_of_a_button():
    assert ("dead_click", "#dead", "possible") in found(RECORDINGS / "rrweb.json")
    assert certain(RECORDINGS / "rrweb.json") == set()


@pytest.mark.parametrize("name", SURE_FORMATS)
def test_only_the_dead_button_is_certain(name):
    assert certain(RECORDINGS / name) - {("dead_click", "#dead")} == {("rage_click", "#dead")}


@pytest.mark.parametrize("name", FORMATS)
def test_a_false_alarm_that_the_format_can_tell_is_an_answer(name):
    clicks = columns(events_of(RECORDINGS / name), "element", "changed", action="click")
    for element in (
        "more-nights",
        "next-month",
        "star",
        "agree",
        "menu",
        "help",
        "secret",
        "draft",
        "home",
        "hours",
    ):
        assert clicks.count((f"#{element}", True)) == 3, element


def test_each_format_gives_the_faults_that_it_records():
    dead_field = {("dead_input", "#street")}
    assert certain(RECORDINGS / "playwright-faults.zip") == dead_field | {
        ("error_click", "#throws"),
        ("error_page", None),
    }
    assert certain(RECORDINGS / "rrweb-faults.json") == dead_field
    assert certain(RECORDINGS / "browser-use-faults.json") == dead_field


def test_each_format_gives_the_troubles_that_it_can_tell():
    """A request that was called off, a wait with a sign, a banner and hidden pictures give nothing."""
    requests = {("failed_request", "#save", "certain"), ("failed_request", "#sign-in", "possible")}
    assert found(RECORDINGS / "playwright-troubles.zip") == requests | {
        ("failed_request", "#offline", "certain"),
        ("covered_control", "#covered", "certain"),
        ("unreachable_control", "#away", "certain"),
        ("slow_answer", "#quote", "possible"),
        ("broken_image", "#suite", "certain"),
        ("dead_click", "#tracked", "certain"),
    }
    assert found(RECORDINGS / "rrweb-troubles.json") == requests | {("dead_click", "#tracked", "possible")}


@pytest.mark.slow
@pytest.mark.parametrize("name", SURE_FORMATS)
def test_an_imported_dead_button_is_a_hit_on_the_element(tmp_path, name):
    (tmp_path / "defects.csv").write_text("defect_id,page,element\nd,/,[id='dead']\n")
    reviewer("import", RECORDINGS / name, "--run", "seeded", "--defect", "d", "-C", tmp_path)
    assert Workspace(tmp_path).store.rows("SELECT verdict, basis FROM verdicts") == [
        {"verdict": "hit", "basis": "element"}
    ]
    assert [run.action for run in detect_runs(tmp_path, []).runs] == ["unchanged"]


def test_no_typed_text_cookie_or_picture_is_kept():
    traces, sessions = read(RECORDINGS)
    text = repr(sessions).lower()
    assert traces.formats == {"playwright": 4, "rrweb": 3, "browser-use": 2}
    assert "/found?city=[typed]" in text and "cannot count [typed]" in text
    for secret in ("plum", "quince", "elm row", COOKIE, "\\xff\\xd8"):
        assert secret not in text


def test_screenshots_are_copied_when_asked_unless_they_may_show_typed_text():
    events = events_of(RECORDINGS / "playwright-faults.zip", screenshots=True)
    pictures = [(event["action"], event["screenshot"][:2]) for event in events if event["screenshot"]]
    assert pictures == [("switch", b"\xff\xd8"), ("view", b"\xff\xd8"), ("type", b"\xff\xd8")]


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("browser-use.json", {"view": 1, "done": 1}),
        ("playwright-v7.zip", {"switch": 1, "view": 1, "expect": 1}),
        (
            "playwright-v8.zip",
            {"switch": 1, "view": 1, "type": 1, "check": 1, "script": 1, "wait": 2, "click": 1},
        ),
        ("rrweb-1.json", {"view": 1, "type": 3, "click": 25}),
        ("rrweb-2.json", {"view": 1, "click": 13}),
    ],
)
def test_public_traces(shared_data, name, actions):
    events = events_of(shared_data / "traces" / name)
    assert Counter(event["action"] for event in events) == actions
    assert found(shared_data / "traces" / name) == set()

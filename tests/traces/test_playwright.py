import json
import zipfile

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.sessions.traces import limits
from tests.traces.support import columns, events_of, read

PAGE = "http://site/"


def archive(tmp_path, entries, **members):
    path = tmp_path / "trace.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("trace.trace", "\n".join(map(json.dumps, entries)))
        for name, content in members.items():
            file.writestr(name.replace("_", "."), content)
    return path


def call(number, method, start, error=None, log=(), **parameters):
    facts = {"callId": f"call@{number}", "class": "Frame", "method": method, "params": parameters}
    ending = {
        "type": "after",
        "callId": f"call@{number}",
        "log": list(log),
        "error": error and {"message": error},
    }
    return [{"type": "before", "startTime": start, **facts}, ending]


def snapshot(name, time, html):
    facts = {"pageId": "p", "frameId": "f", "frameUrl": PAGE, "isMainFrame": True}
    return {
        "type": "frame-snapshot",
        "snapshot": {"snapshotName": name, "timestamp": time, "html": html, **facts},
    }


def watched_click(mark="call@1", label="Go"):
    body = ["HTML", {}, ["BUTTON", {"id": "go", "__playwright_target__": mark}, label]]
    return [snapshot("input@call@1", 10, body), snapshot("after@call@1", 900, [[1, 2]])]


def test_a_call_of_version_3_is_one_entry(tmp_path):
    facts = {
        "id": "call@1",
        "type": "Frame",
        "method": "click",
        "startTime": 1,
        "params": {"selector": "text=Go"},
    }
    entries = [*watched_click("input@call@1"), {"type": "action", "metadata": facts}]
    assert columns(events_of(archive(tmp_path, entries)), "element", "page", "changed") == [
        ("#go", PAGE, False)
    ]


def test_half_of_a_surrogate_pair_is_read(tmp_path):
    entries = [*call(1, "click", 1), *watched_click(label="Go \ud83d")]
    assert columns(events_of(archive(tmp_path, entries)), "element", "changed") == [("#go", False)]


def test_a_click_that_timed_out_never_reached_the_page(tmp_path):
    entries = [
        *call(1, "click", 1, "Timeout 500ms exceeded.\nlog", selector='internal:testid=[data-testid="go"s]'),
        *call(2, "click", 600, "Timeout", ["  click action done"], selector="#slow"),
    ]
    assert columns(events_of(archive(tmp_path, entries)), "element", "valid", "failure") == [
        ('[data-testid="go"]', False, "Timeout 500ms exceeded."),
        ("#slow", True, "Timeout"),
    ]


def test_a_click_whose_request_is_unanswered_is_not_dead(tmp_path):
    request = {"request": {"url": "/api"}, "response": {"status": 200}, "_monotonicTime": 20, "time": 2000}
    network = json.dumps({"type": "resource-snapshot", "snapshot": request})
    path = archive(tmp_path, [*call(1, "click", 1), *watched_click()], trace_network=network)
    assert events_of(path)[0]["changed"] is None


@pytest.mark.parametrize(("version", "changed"), [(6, None), (10, False)])
def test_an_export_button_is_dead_only_where_downloads_are_recorded(tmp_path, version, changed):
    entries = [
        {"type": "context-options", "version": version},
        *call(1, "click", 1),
        *watched_click(label="Export"),
    ]
    assert events_of(archive(tmp_path, entries))[0]["changed"] is changed


def test_without_snapshots_effects_are_unknown_and_it_says_so(tmp_path):
    entries = [
        {"type": "context-options", "version": 11},
        *call(1, "goto", 1, url=PAGE),
        *call(2, "click", 9, selector="#go"),
    ]
    traces, ((_, events),) = read(archive(tmp_path, entries))
    assert columns(events, "page", "element", "changed", action="click") == [(PAGE, "#go", None)]
    assert "newer than version 10" in traces.notes[0] and "no snapshots" in traces.notes[1]


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("TRACE_BYTES", 10**6, "limit of 1 MB"),
        ("ARCHIVE_MEMBERS", 1, "members"),
        ("ARCHIVE_INDEX_BYTES", 10, "members"),
    ],
)
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, message):
    archive(tmp_path, [], trace_network=" " * 2_000_000)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ReviewerError, match=message):
        read(tmp_path)


def test_an_archive_that_grows_too_much_is_refused(tmp_path):
    with pytest.raises(ReviewerError, match="200 times its size"):
        read(archive(tmp_path, [], trace_network=" " * 11_000_000))

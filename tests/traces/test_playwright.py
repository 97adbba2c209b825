import json
import zipfile

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.sessions.traces import limits
from reviewer.sessions.traces.recognising import read_playwright_file
from tests.traces.support import columns, events_of, found, read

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


def request(url, start, status=200, kind="fetch", time=5, **response):
    facts = {"request": {"url": url}, "response": {"status": status, **response}, "_resourceType": kind}
    return {"type": "resource-snapshot", "snapshot": facts | {"_monotonicTime": start, "time": time}}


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
    path = archive(tmp_path, [*call(1, "click", 1), *watched_click(), request("/api", 20, time=2000)])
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


def clicked_in(tmp_path, before, after=None, more=(), wrapper="DIV", **members):
    """Return `changed` and `doubt` of a click on a button that has these elements beside it."""
    pages = [
        ["HTML", {}, [wrapper, {}, ["BUTTON", {"id": "go", **mark}, "Go"], *nodes]]
        for mark, nodes in (({"__playwright_target__": ""}, before), ({}, before if after is None else after))
    ]
    snapshots = [snapshot("input@call@1", 10, pages[0]), snapshot("after@call@1", 900, pages[1])]
    event = events_of(archive(tmp_path, [*call(1, "click", 1), *snapshots, *more], **members))[-1]
    return "possibly dead" if event["doubt"] else event["changed"]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([], [["IMG", {"width": "1", "height": "1"}]], False),
        ([["IMG", {"hidden": "", "src": "/a"}]], [["IMG", {"hidden": "", "src": "/b"}]], False),
        ([["IMG", {"hidden": ""}]], [["IMG", {}]], True),
        ([["STYLE", {}, "p {}"]], [["STYLE", {}, "p {}\np { color: red }"]], True),
        ([["STYLE", {}, "p {}"]], [["STYLE", {}, "p {}\n.ripple { opacity: 1 }"]], False),
        ([["STYLE", {}, "p {}"]], [["STYLE", {}, "p {}\np, a:hover { color: red }"]], True),
        ([], [["DIV", {"style": "display:none"}, ["IMG", {"src": "/t.gif"}]]], False),
        ([], [["DIV", {"style": "display:none"}, "One more in the bag"]], True),
        ([["CANVAS"]], None, "possibly dead"),
        ([["VIDEO"]], None, "possibly dead"),
    ],
)
def test_what_counts_as_an_answer(tmp_path, before, after, expected):
    assert clicked_in(tmp_path, before, after) == expected


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ({"required": "", "__playwright_value_": "Kim"}, False),
        ({"required": "", "__playwright_value_": ""}, True),
        ({"required": "", "disabled": ""}, False),
        ({"type": "email", "__playwright_value_": "kim@@site"}, "possibly dead"),
        ({"pattern": "[0-9]+", "__playwright_value_": "a"}, "possibly dead"),
        ({"type": "checkbox", "required": "", "__playwright_checked_": "false"}, "possibly dead"),
        ({"type": "checkbox", "required": "", "__playwright_checked_": "true"}, False),
        ({"aria-invalid": "true"}, "possibly dead"),
    ],
)
def test_a_submit_button_is_certainly_dead_only_if_its_form_is_valid(tmp_path, field, expected):
    assert clicked_in(tmp_path, [["INPUT", field]], wrapper="FORM") == expected


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ({}, "possibly dead"),
        ({"a_js": "go.onclick = () => print()"}, "possibly dead"),
        ({"a_js": "go.onclick = () => navigator.clipboard?.writeText(code)"}, "possibly dead"),
        ({"a_js": "1"}, False),
    ],
)
def test_a_button_may_work_unseen_unless_the_scripts_show_that_it_cannot(tmp_path, stored, expected):
    script = request("/a.js", 0, kind="script", content={"mimeType": "text/javascript", "_file": "a.js"})
    assert clicked_in(tmp_path, [], more=[script], **stored) == expected


@pytest.mark.parametrize(
    ("shown", "is_kept"),
    [
        (["INPUT", {"type": "password", "__playwright_value_": "4111222233334444"}], True),
        (["INPUT", {"__playwright_value_": "4111222233334444"}], False),
        (["P", {}, "Card ", ["B", {}, "4111 2222"], "-3333 4444"], False),
        (["P", {}, "Your new token: ", ["CODE", {}, "ghp_" + "a1B2c3" * 6]], False),
        (["P", {}, "Thank you"], True),
    ],
)
def test_a_picture_is_left_out_while_the_page_shows_typed_text(tmp_path, shown, is_kept):
    entries = [
        *call(1, "fill", 1, selector="#card", value="4111222233334444"),
        snapshot("after@call@1", 5, ["HTML", {}, shown]),
        {"type": "screencast-frame", "timestamp": 8, "file": "a.jpeg"},
        *call(2, "click", 10, selector="#go"),
    ]
    events = events_of(archive(tmp_path, entries, a_jpeg=b"\xff\xd8"), screenshots=True)
    assert bool(events[1]["screenshot"]) is is_kept


def failed_request(tmp_path, *requests):
    return events_of(archive(tmp_path, [*call(1, "click", 1), *watched_click(), *requests]))[0][
        "failed_request"
    ]


def test_a_failed_request_is_the_steps_only_if_it_began_it_and_the_site_is_the_apps(tmp_path):
    worst = [request(f"{PAGE}a", 20, 404), request(f"{PAGE}b?token=x", 30, 503)]
    assert failed_request(tmp_path, *worst) == "GET /b: 503"
    assert failed_request(tmp_path, request(f"{PAGE}a", 5000, 500)) is None
    assert (
        failed_request(tmp_path, request(f"{PAGE}poll?1", 20, 500), request(f"{PAGE}poll?2", 5000, 500))
        is None
    )
    assert failed_request(tmp_path, request("http://ads.test/a", 20, 500)) is None
    assert failed_request(tmp_path, request(f"{PAGE}a", 20, 500, "document")) is None


@pytest.mark.parametrize(
    ("more", "certainty"),
    [
        ([], "possible"),
        ([snapshot("before@call@9", 2000, [[1, 2]])], "certain"),
        ([{"type": "screencast-frame", "timestamp": 40}], "certain"),
        ([{"type": "screencast-frame", "timestamp": 2000}], "possible"),
    ],
)
def test_a_slow_answer_is_certain_only_if_the_page_was_seen_to_stay_still(tmp_path, more, certainty):
    answer = snapshot("after@call@1", 6100, ["HTML", {}, "Done"])
    entries = [*call(1, "click", 1), watched_click()[0], *more, answer, request(PAGE, 20, time=6000)]
    assert found(archive(tmp_path, entries)) == {("slow_answer", "#go", certainty)}


@pytest.mark.parametrize(
    ("veil", "logged", "expected"),
    [
        (["DIV", {"style": "position: fixed; inset: 0"}], "<div></div>", "certain"),
        (["DIV", {"id": "v", "style": "opacity: 0"}, "Old"], '<div id="v">Old</div>', "certain"),
        (
            ["DIV", {"class": "backdrop"}],
            '<div class="backdrop"></div> from <main>…</main> subtree',
            "possible",
        ),
        (["DIV", {"style": "position: fixed; background: gray"}], "<div></div>", "possible"),
        (["DIV", {"style": "position: fixed; opacity: 0.9"}, "Cookies"], "<div>Cookies</div>", None),
    ],
)
def test_a_control_is_certainly_covered_only_by_what_does_not_show(tmp_path, veil, logged, expected):
    page = ["HTML", {}, ["BUTTON", {"id": "go", "__playwright_target__": ""}], veil]
    click = call(
        1, "click", 1, "Timeout", [f"  {logged} intercepts pointer events", "retrying"], selector="#go"
    )
    entries = [*call(0, "goto", 0, url=PAGE), *click, snapshot("input@call@1", 10, page)]
    assert found(archive(tmp_path, entries)) == (
        {("covered_control", "#go", expected)} if expected else set()
    )


@pytest.mark.parametrize(("status", "certainty"), [(422, "possible"), (404, "certain"), (500, "certain")])
def test_a_form_that_is_refused_is_only_possibly_an_error_page(tmp_path, status, certainty):
    sent = request(PAGE, 20, status, "document")
    sent["snapshot"] |= {"request": {"method": "POST", "url": PAGE}, "_frameref": "f"}
    assert found(archive(tmp_path, [*call(1, "click", 1), *watched_click(), sent])) == {
        ("error_page", None, certainty)
    }


@pytest.mark.parametrize(("statuses", "is_broken"), [([404], True), ([503, 200], False), ([200], False)])
def test_a_picture_is_broken_only_if_it_never_loaded(tmp_path, statuses, is_broken):
    loads = [request(f"{PAGE}a.png", 20, status, "image") for status in statuses]
    shown = snapshot("after@call@1", 900, ["HTML", {}, ["IMG", {"src": "a.png"}]])
    expected = {("broken_image", 'img[src="a.png"]', "certain")} if is_broken else set()
    assert found(archive(tmp_path, [*call(1, "click", 1), watched_click()[0], shown, *loads])) == expected


def test_a_step_tells_its_row_and_the_texts_that_followed_it(tmp_path):
    def page(mark, *more):
        return ["HTML", {}, ["LI", {}, "Tea towel", ["P", {}, "$3", ["BUTTON", mark, "Add"]]], *more]

    before = snapshot("input@call@1", 10, page({"__playwright_target__": ""}))
    after = snapshot("after@call@1", 90, page({}, ["P", {}, " 1  item "], ["P", {"hidden": ""}, "Empty"]))
    (step,) = read_playwright_file(archive(tmp_path, [*call(1, "click", 1), before, after])).steps
    assert (step.row_text(), step.new_texts()) == ("Tea towel $3", ["1 item"])


def test_a_step_tells_what_it_chose(tmp_path):
    calls = [*call(1, "selectOption", 1, options=[{"valueOrLabel": "Large"}]), *call(2, "uncheck", 2)]
    assert [step.chosen for step in read_playwright_file(archive(tmp_path, calls)).steps] == [
        "Large",
        "false",
    ]


def test_a_reference_to_a_snapshot_of_an_earlier_trace_is_passed_over(tmp_path):
    assert clicked_in(tmp_path, [[[3, 0]]]) is False


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<script>go.onclick = () => search.focus()</script>", "possibly dead"),
        ("<script>go.onclick = () => new AudioContext()</script>", "possibly dead"),
        ("<button>Listen</button><script>new AudioContext()</script>", False),
    ],
)
def test_the_scripts_of_a_page_that_a_test_set_count_too(tmp_path, html, expected):
    assert clicked_in(tmp_path, [], more=call(0, "setContent", 0, html=html)) == expected


def test_an_answer_without_content_leads_to_no_page(tmp_path):
    sent = request(f"{PAGE}vote", 20, 204, "document")
    sent["snapshot"]["_frameref"] = "f"
    events = events_of(archive(tmp_path, [*call(1, "click", 1), *watched_click(), sent]))
    assert columns(events, "to_page", "http_status") == [(None, None)]


def test_an_empty_required_field_excuses_no_button_that_skips_validation(tmp_path):
    button = ["BUTTON", {"formnovalidate": "", "__playwright_target__": ""}, "Keep as a draft"]
    page = ["HTML", {}, ["FORM", {}, button, ["INPUT", {"required": ""}]]]
    snapshots = [snapshot("input@call@1", 10, page), snapshot("after@call@1", 900, [[1, 4]])]
    assert columns(events_of(archive(tmp_path, [*call(1, "click", 1), *snapshots])), "changed") == [(False,)]

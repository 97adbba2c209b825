"""The traces in tested/ are those of record/shop.spec.mjs."""

import shutil
from pathlib import Path

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.sessions.traces.failed_tests import failure_in
from tests.traces.support import read
from tests.traces.test_playwright import PAGE, archive, call

TESTED = Path(__file__).parent / "tested"


@pytest.mark.parametrize(
    ("name", "message", "page", "element"),
    [
        ("absent", "TimeoutError: locator.click", "/troubles", 'role=button[name="Check out"]'),
        ("assertion", "Error: expect(locator).toHaveValue(expected) failed", "/troubles", "#card"),
        ("timeout", "Test timeout of 2500ms exceeded.", "/troubles", "#covered"),
        ("plain", "Error: expect(received).toBe(expected)", "/help", ""),
    ],
)
def test_a_failure_is_placed_on_the_call_that_raised_it(name, message, page, element):
    failure = failure_in(TESTED / f"{name}.zip")
    assert (failure.test, failure.element) == (f"shop.spec.mjs › Shop › {name}", element)
    assert failure.message.startswith(message) and failure.page.endswith(page)


def test_each_failed_test_is_a_finding_and_a_caught_or_expected_error_is_none():
    traces, sessions = read(TESTED)
    tests = traces.tables
    outcomes = {row["test"].rpartition(" ")[2]: row["outcome"] for row in tests.tested}
    assert outcomes == dict.fromkeys(["absent", "assertion", "plain", "timeout"], "failed") | dict.fromkeys(
        ["caught", "expected"], "passed"
    )
    assert [(row["type"], row["certainty"]) for row in tests.findings] == [("test_failed", "certain")] * 4
    events = {(session["session_id"], event["seq"]): event for session, own in sessions for event in own}
    cited = [events[row["session_id"], row["seq"]]["action"] for row in tests.evidence]
    assert cited == ["click", "expect", "read", "click"]
    assert "plum" not in repr([tests.findings, sessions]).lower()


@pytest.mark.parametrize(("passed_in", "certainty"), [("pay-retry1", "possible"), ("pay-phone", "certain")])
def test_a_test_that_passed_on_a_retry_is_only_possible(tmp_path, passed_in, certainty):
    options = {"type": "context-options", "version": 10, "title": "a.spec.ts:3 › pays"}
    runner = '{"type": "before", "callId": "t", "class": "Test", "method": "hook", "startTime": 0}\n'
    for folder, error in (("pay", '{"type": "error", "message": "Wrong total"}'), (passed_in, "")):
        (tmp_path / folder).mkdir()
        archive(tmp_path / folder, [options, *call(1, "goto", 1, url=PAGE)], test_trace=runner + error)
    (finding,) = read(tmp_path)[0].tables.findings
    assert (finding["fingerprint"], finding["certainty"]) == ("a.spec.ts › pays", certainty)


def test_without_a_runner_only_an_error_at_the_end_is_a_failure(tmp_path):
    failed = [*call(1, "goto", 1, url=PAGE), *call(2, "click", 5, "Timeout", selector="#pay")]
    failure = failure_in(archive(tmp_path, [*failed, *call(3, "screenshot", 9)]))
    assert (failure.message, failure.page, failure.element) == ("Timeout", PAGE, "#pay")
    failure = failure_in(archive(tmp_path, [*failed, *call(3, "click", 9, selector="#next")]))
    assert (failure.message, failure.page, failure.element) == ("", PAGE, "")


def test_a_file_that_is_no_trace_is_refused(tmp_path):
    path = shutil.make_archive(tmp_path / "other", "zip", TESTED, "plain.zip")
    with pytest.raises(ReviewerError, match="not a Playwright trace"):
        failure_in(Path(path))

"""Tells from a Playwright trace whether its test failed, and at which call."""

import re
from collections.abc import Mapping
from math import inf

from reviewer.scanners.cases import error_text
from reviewer.sessions.traces.playwright_archive import BrowserCall, TraceEntries
from reviewer.sessions.traces.steps import Ending, Step

_LINE_NUMBER = re.compile(r":\d+(?::\d+)?(?= › )")
# Before this version the test runner's part of a trace didn't hold the test's errors.
_FIRST_WITH_ERRORS = 6


def ending_of(entries: TraceEntries, steps: Mapping[str, Step]) -> Ending:
    """Say how the test ended. `steps` has each call's step, by the call's id."""
    calls = [entries.calls[call_id] for call_id in steps]
    is_runners = bool(entries.runner_steps) and entries.version >= _FIRST_WITH_ERRORS
    error, failed, moment = _by_runner(entries, calls) if is_runners else _by_last_call(calls, steps)
    earlier = [steps[call.id] for call in calls if call.start <= moment]
    step = steps[failed.id] if failed else next(reversed(earlier), None)
    # Without an error, only Playwright's own runner tells that the test passed.
    test = _LINE_NUMBER.sub("", entries.title, count=1) if error or is_runners else ""
    if step is None:
        return Ending(test, error)
    if failed is None:
        return Ending(test, error, step.to_page or step.page, step)
    # A page that didn't load is at fault, and not the one that asked for it.
    page = failed.parameters.get("url") if step.action == "view" else step.page
    return Ending(test, error, page, step, step.target)


def _by_runner(entries: TraceEntries, calls: list[BrowserCall]) -> tuple[str, BrowserCall | None, float]:
    """Return the test's first error, the call that raised it if one did, and when that was."""
    if entries.expected_to_fail or not entries.test_errors:
        return "", None, inf
    error = error_text(entries.test_errors[0]).partition("\n")[0] or "The test failed."
    for message in entries.test_errors:
        # The steps around the one that failed have its error too, and began earlier.
        raising = [step for step in entries.runner_steps.values() if step.whole_error == message]
        if raising:
            start, end = raising[-1].start, raising[-1].end
            inside = (call for call in calls if start <= call.start <= end and call.has_failed)
            return error, next(inside, None), start
    hooks = [step.start for step in entries.runner_steps.values() if step.title == "After Hooks"]
    moment = min(hooks, default=inf)
    return error, next((call for call in calls if call.start < moment < call.end), None), moment


def _by_last_call(
    calls: list[BrowserCall], steps: Mapping[str, Step]
) -> tuple[str, BrowserCall | None, float]:
    """Other runners leave no word in a trace. A script that did nothing after an error has failed."""
    for call in reversed(calls):
        if call.error is not None:
            return call.error, call, call.start
        # A runner may look at the page after a failure, as to take a screenshot.
        if steps[call.id].action != "read":
            break
    return "", None, inf

"""Tells from a Playwright trace whether its test failed, and at which call."""

import re
from math import inf

from reviewer.scanners.cases import error_text
from reviewer.sessions.traces.playwright_archive import TraceEntries
from reviewer.sessions.traces.playwright_calls import CallStep
from reviewer.sessions.traces.steps import Ending

_LINE_NUMBER = re.compile(r":\d+(?::\d+)?(?= › )")
# Before this version the test runner's part of a trace didn't hold the test's errors.
_FIRST_WITH_ERRORS = 6


def ending_of(entries: TraceEntries, steps: list[CallStep]) -> Ending:
    """Say how the test ended. The steps are in the order of their calls."""
    is_runners = bool(entries.runner_steps) and entries.version >= _FIRST_WITH_ERRORS
    error, failed, moment = _by_runner(entries, steps) if is_runners else _by_last_call(steps)
    step = failed or next((step for step in reversed(steps) if step.call.start <= moment), None)
    # Without an error, only Playwright's own runner tells that the test passed.
    test = _LINE_NUMBER.sub("", entries.title, count=1) if error or is_runners else ""
    if step is None:
        return Ending(test, error)
    if failed is None:
        return Ending(test, error, step.to_page or step.page, step)
    # A page that didn't load is at fault, and not the one that asked for it.
    page = step.call.parameters.get("url") if step.action == "view" else step.page
    return Ending(test, error, page, step, step.target)


def _by_runner(entries: TraceEntries, steps: list[CallStep]) -> tuple[str, CallStep | None, float]:
    """Return the test's first error, the step that raised it if one did, and when that was."""
    if entries.expected_to_fail or not entries.test_errors:
        return "", None, inf
    error = error_text(entries.test_errors[0]).partition("\n")[0] or "The test failed."
    for message in entries.test_errors:
        # The steps around the one that failed have its error too, and began earlier.
        raising = [step for step in entries.runner_steps.values() if step.whole_error == message]
        if raising:
            start, end = raising[-1].start, raising[-1].end
            inside = (step for step in steps if start <= step.call.start <= end and step.call.has_failed)
            return error, next(inside, None), start
    hooks = [step.start for step in entries.runner_steps.values() if step.title == "After Hooks"]
    moment = min(hooks, default=inf)
    return error, next((step for step in steps if step.call.start < moment < step.call.end), None), moment


def _by_last_call(steps: list[CallStep]) -> tuple[str, CallStep | None, float]:
    """Other runners leave no word in a trace. A script that did nothing after an error has failed."""
    for step in reversed(steps):
        if step.call.error is not None:
            return step.call.error, step, step.call.start
        # A runner may look at the page after a failure, as to take a screenshot.
        if step.action != "read":
            break
    return "", None, inf

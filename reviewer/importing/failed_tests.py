"""Makes a finding of each failed test, at the place that its trace or its error names."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from reviewer.redaction import Redactor
from reviewer.scanners.cases import FAILED, FLAKY, SKIPPED, Case, distinct_tests
from reviewer.scanners.error_places import ErrorPlace, having, place_in
from reviewer.scanners.scan import TEST_FAILED, Reported, Scan, spellings_cell
from reviewer.sessions.signals.elements import TEST_ID_ATTRIBUTES, name_element

_LONGEST_MESSAGE = 500
# What follows the message: a log of calls, which holds the typed text, the page's content, or a stack.
_AFTER_MESSAGE = re.compile(
    r"^\s*(?:Call log:|=+ logs =+|Aria snapshot:|Stacktrace:|\(Session info|at \S.*[:(]|>? *\d+ \|)",
    re.MULTILINE,
)
# File systems keep times to the nearest two seconds at worst.
_CLOCK_SLACK = 2


def add_failed_tests(
    scans: Sequence[Scan], rewrite: Callable[[str], str], folders: Sequence[Path]
) -> list[Case]:
    """Add each failed test to its report as a finding, and return all the tests of the run.

    `rewrite` is applied to their names. Traces are looked for beside a report, and then in the `folders`.
    """
    redactor = Redactor()
    cases = [case._replace(report=number) for number, scan in enumerate(scans) for case in scan.cases]
    tests = distinct_tests(cases, lambda name: redactor.text(rewrite(name)))
    for number, test in enumerate(tests):
        scan = scans[test.report]
        found = (_find(path, scan.path.parent, folders) for path in test.traces)
        tests[number] = test = test._replace(traces=tuple(dict.fromkeys(filter(None, found))))
        if test.outcome in (FAILED, FLAKY):
            scan.add(_finding(test, scan, redactor))
        else:
            scan.left[test.outcome] += 1
    _judge_completeness([scan for scan in scans if scan.is_of_tests], tests)
    return tests


def _judge_completeness(scans: Sequence[Scan], tests: Sequence[Case]) -> None:
    """A suite that ran nothing, or stopped while it was green, has missed nothing."""
    ran = [test for test in tests if test.is_a_test and test.outcome != SKIPPED]
    if scans and not ran:
        errors = [test.error for test in tests if test.error]
        reasons = [*errors, *(reason for scan in scans for reason in scan.unfinished)]
        why = f" ({reasons[0].splitlines()[0]})" if reasons else ""
        scans[0].breakdowns.append(f"no test ran{why}")
    elif all(test.outcome != FAILED for test in tests):
        for scan in scans:
            scan.breakdowns += [f"{scan.name}: {reason}" for reason in dict.fromkeys(scan.unfinished)]


def _find(trace: Path, beside: Path, folders: Sequence[Path]) -> Path | None:
    """Find a trace, which may have been moved with its report. Its own folder's name says whose it is."""
    parts = trace.parts[1:] if trace.is_absolute() else trace.parts
    endings = [Path(*parts[start:]) for start in range(max(0, len(parts) - 6), len(parts) - 1)]
    moved = [folder / ending for folder in (beside, *folders) for ending in endings]
    as_named = [folder / trace for folder in (beside, *folders)]
    return next((path for path in (*moved, *as_named) if os.path.isfile(path)), None)  # noqa: PTH113


def _finding(test: Case, scan: Scan, redactor: Redactor) -> Reported:
    place = place_in(test.error)
    page, names = place.page or test.page, _names(place)
    message = _AFTER_MESSAGE.split(test.error, maxsplit=1)[0].strip()
    message = " ".join(redactor.text(message).split())[:_LONGEST_MESSAGE]
    if test.outcome == FLAKY:
        message = f"It passed on another try. {message}"
    return Reported(
        TEST_FAILED,
        page,
        element=names[0] if names else "",
        summary=f"{test.name}: {message}" if message else test.name,
        certainty="possible" if test.outcome == FLAKY else "certain",
        fingerprint=test.name,
        spellings=spellings_cell(names[1:]),
    )


def _names(place: ErrorPlace) -> list[str]:
    """Spell the element that an error names: as the test did, and as the walker would."""
    names = list(place.selectors)
    attributes = dict(place.attributes)
    if place.test_id:
        # Which attribute holds test ids is a setting that the error doesn't give, unless it shows the tag.
        holders = [
            name for name, value in place.attributes if name.startswith("data-") and value == place.test_id
        ]
        names[:0] = [having(name, place.test_id) for name in holders or TEST_ID_ATTRIBUTES]
    if place.tag:
        named = name_element(place.tag, attributes)
        names += [named.element, *named.spellings]
    return list(dict.fromkeys(names))

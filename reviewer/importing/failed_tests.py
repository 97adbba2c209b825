"""Makes a finding of each failed test, at the place that its trace or its error names."""

import os
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.times import parse_iso
from reviewer.redaction import Kept, Redactor, is_secret_name
from reviewer.scanners.cases import FAILED, FLAKY, SKIPPED, Case, distinct_tests
from reviewer.scanners.error_places import ErrorPlace, having, place_in
from reviewer.scanners.scan import TEST_FAILED, Reported, Scan, cell, spellings_cell
from reviewer.scanners.scan_tables import OutputOptions
from reviewer.sessions.signals.elements import TEST_ID_ATTRIBUTES, name_element
from reviewer.sessions.traces.failed_tests import Failure, failure_in

_LONGEST_MESSAGE = 500
_SECONDS_TO_COPY = 1
# What follows the message: a log of calls, which holds the typed text, the page's content, or a stack.
_AFTER_MESSAGE = re.compile(
    r"^\s*(?:Call log:|=+ logs =+|Aria snapshot:|Stacktrace:|\(Session info|at \S.*[:(]|>? *\d+ \|)",
    re.MULTILINE,
)
_VALUE_OF_A_FIELD = re.compile(r"have[ ._]?value", re.IGNORECASE)


def add_failed_tests(scans: Sequence[Scan], options: OutputOptions) -> list[Case]:
    """Add each failed test to its report as a finding, and return all the tests of the run."""
    redactor = Redactor(kept=options.kept)
    cases = [case._replace(report=number) for number, scan in enumerate(scans) for case in scan.cases]
    tests = distinct_tests(cases, lambda name: cell(redactor.text(options.rewritten(name))))
    for number, test in enumerate(tests):
        scan = scans[test.report]
        found = (_find(path, [scan.path.parent, *options.trace_folders]) for path in test.traces)
        tests[number] = test = test._replace(traces=tuple(dict.fromkeys(filter(None, found))))
        if test.outcome in (FAILED, FLAKY):
            scan.add(_finding(test, _traced(test, scan, options.kept), redactor))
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


def _find(trace: Path, folders: Sequence[Path]) -> Path | None:
    """Find a trace, which may have been moved with its report. Its own folder's name says whose it is."""
    parts = trace.parts[1:] if trace.is_absolute() else trace.parts
    endings = [Path(*parts[start:]) for start in range(max(0, len(parts) - 6), len(parts) - 1)]
    moved = [folder / ending for folder in folders for ending in endings]
    as_named = [folder / trace for folder in folders]
    return next((path for path in (*moved, *as_named) if os.path.isfile(path)), None)  # noqa: PTH113


def _traced(test: Case, scan: Scan, kept: Kept) -> Failure | None:
    """Read where the test's first usable trace ends."""
    for path in test.traces:
        try:
            failure = failure_in(path, kept)
        except ReviewerError as error:
            scan.notes.append(f"A trace can't be read, so it places no failure. {error}")
            continue
        if failure.started_at and _is_of_another_run(path, failure.started_at, scan):
            scan.notes.append(f"The trace {path} is from another run of the suite, so it places no failure.")
        # A trace that shows no error may be that of the attempt which passed.
        elif failure.message or test.outcome == FAILED:
            return failure
    return None


def _is_of_another_run(trace: Path, recorded_at: datetime, scan: Scan) -> bool:
    """Each run of a suite writes its traces to the same paths."""
    # Copying makes a file seem newer, and unzipping may shift both files, so the trace's clock must agree.
    written_at = min(trace.stat().st_mtime - _SECONDS_TO_COPY, recorded_at.timestamp())
    if scan.path.is_file() and written_at > scan.path.stat().st_mtime:
        return True
    began = min(filter(None, map(parse_iso, scan.times)), default=recorded_at)
    return recorded_at < began and not trace.resolve().is_relative_to(scan.path.resolve().parent)


def _finding(test: Case, traced: Failure | None, redactor: Redactor) -> Reported:
    place = place_in(test.error)
    page, names = place.page or test.page, _names(place)
    if traced:
        page = traced.page or page
    if traced and traced.element:
        in_trace = [traced.element, *traced.spellings]
        # The trace may be of a retry, which failed at another element than the error names.
        is_the_same = any(name.removesuffix(" >> nth=0") in names for name in in_trace)
        names = list(dict.fromkeys(in_trace + names)) if is_the_same else in_trace
    message = _AFTER_MESSAGE.split(test.error, maxsplit=1)[0]
    message = " ".join(redactor.text(message).split())[:_LONGEST_MESSAGE]
    if _VALUE_OF_A_FIELD.search(message) and any(map(is_secret_name, names)):
        message = "The field had another value."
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

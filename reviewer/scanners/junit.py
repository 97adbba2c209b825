"""JUnit XML. It has no standard, so what a name means, and how a retry shows, depends on the runner."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from reviewer.common.fingerprints import digest
from reviewer.common.text import pluralise
from reviewer.common.words import slug
from reviewer.scanners.cases import FAILED, FLAKY, PASSED, SKIPPED, STEP, Case, error_text, playwright_name
from reviewer.scanners.scan import Scan

NAME = "JUnit XML"
ROOTS = ("testsuites", "testsuite")
_FAILURES = ("failure", "error")
# Surefire's elements for the other attempts. Gradle, nextest and Playwright write them too.
_OTHER_ATTEMPTS = ("flakyFailure", "flakyError", "rerunFailure", "rerunError")
_STATUSES = {"failed": FAILED, "fail": FAILED, "error": FAILED} | dict.fromkeys(
    ("skipped", "notrun", "disabled", "untested", "pending"), SKIPPED
)
_SCRIPT = re.compile(r"\.(?:[cm]?[jt]sx?|rb|feature)$")
_ATTACHMENT = re.compile(r"\[\[ATTACHMENT\|([^\n]{1,1000}?)\]\]")
# Unless told to, Playwright doesn't say that a test passed on a retry. What it attached gives that away.
_OF_A_FAILED_ATTEMPT = re.compile(r"-retry\d+[/\\]|error-context\.md$|test-failed-\d+\.png$")
_PYTEST_PAGE = re.compile(r"<(?:Page|Frame name=\S{0,100}) url='([^'\n]{0,2000})'>")
# Surefire gives no name to the entry for a whole class, as when its set-up fails.
_NO_NAME = "(no name)"
# What pytest, Go, JUnit and Jest call the entry for tests that couldn't be loaded.
_STAND_INS = {
    *("collection failure", "internal error", "Build error", "Runtime error", "TestMain"),
    *("initializationError", "Test suite failed to run", _NO_NAME),
}


class _Suite(NamedTuple):
    """A <testsuite>, with the names of those around it and its own, and the file that it is in."""

    element: Element
    names: tuple[str, ...] = ()
    file: str = ""


def read(root: Element, scan: Scan) -> None:
    """Add the report's tests to the scan."""
    scan.format, scan.is_of_tests, scan.lists_every_page = NAME, True, False
    # Cypress names the file only in an empty suite that comes first.
    first = root.find("testsuite[@name='Root Suite']")
    for suite in _suites(_Suite(root, file="" if first is None else first.get("file", ""))):
        scan.times.add(_zoned_time(suite.element))
        listed = suite.element.findall("testcase")
        entries = [entry for entry in listed if entry.get("name") or entry.get("classname") or len(entry)]
        if len(entries) < len(listed):
            scan.unfinished.append("it has a test without a name, as an interrupted run leaves")
        if any(child.tag in _FAILURES for child in suite.element):
            scan.unfinished.append("it has an error outside the tests")
        for case in _cases(root, suite, entries):
            scan.add_case(case)
    counts = [suite.get(key, "") for suite in root.iter("testsuite") for key in ("failures", "errors")]
    counted = sum(int(count) for count in counts if re.fullmatch("[0-9]{1,9}", count))
    if counted and all(case.outcome in (PASSED, SKIPPED) for case in scan.cases):
        scan.unfinished.append(f"it counts {pluralise(counted, 'failure')}, but names no test that failed")


def _cases(root: Element, suite: _Suite, entries: list[Element]) -> Iterable[Case]:
    name = suite.element.get("name", "")
    if root.get("name") == "pytest tests" or name == "pytest":
        return _pytest_cases(entries)
    is_a_file = _SCRIPT.search(name) and all(entry.get("classname") == name for entry in entries)
    if is_a_file and "id" in root.attrib and "hostname" in suite.element.attrib:
        return (_playwright_case(entry, suite) for entry in entries)
    neighbours = digest(sorted(re.sub(r"\d", "", entry.get("name", "")) for entry in entries))
    return (_case(entry, suite, f"the group {neighbours[:6]}") for entry in entries)


def _suites(suite: _Suite) -> Iterator[_Suite]:
    element = suite.element
    if element.tag == "testsuite":
        suite = _Suite(element, (*suite.names, element.get("name", "")), element.get("file", suite.file))
    yield suite
    for child in element:
        if child.tag in ROOTS:
            yield from _suites(suite._replace(element=child))


def _zoned_time(suite: Element) -> str:
    """Some runners write local time and others UTC, so a time without a zone says too little."""
    time = suite.get("timestamp", "")
    return time if re.search(r"(?:Z|[+-]\d\d:\d\d)$", time) else ""


def _result(entry: Element) -> Case:
    """Read what all runners write alike."""
    failures = [child for child in entry if child.tag in _FAILURES]
    others = [child for child in entry if child.tag in _OTHER_ATTEMPTS]
    outcome = _STATUSES.get(entry.get("status", "").lower(), PASSED)
    if failures:
        outcome = FAILED
    elif entry.find("skipped") is not None:
        outcome = SKIPPED
    elif others:
        outcome = FLAKY
    name = entry.get("name", "").strip() or _NO_NAME
    attached = [path for path in _attachments(entry) if path.endswith(".zip")]
    words = {name, entry.get("classname"), *(failure.get("message") for failure in failures)}
    # Vitest's stand-in is named after its file.
    is_a_file = name == entry.get("classname") and _SCRIPT.search(name)
    return Case(
        name,
        outcome,
        seconds=_seconds(entry.get("time", "")),
        error=error_text("\n\n".join(map(_error, failures or others[:1]))),
        traces=tuple(Path(path.replace("\\", "/")) for path in attached),
        is_a_test=not (failures and (is_a_file or words & _STAND_INS)),
        file=entry.get("file", ""),
        title=name,
    )


def _error(failure: Element) -> str:
    """The message is often only the first line of the text, which may have a heading before it."""
    message = error_text(failure.get("message", ""))
    text = error_text(failure.findtext("stackTrace") or failure.text or "")
    start = text.find(message) if message else 0
    return text[start:] if start >= 0 else f"{message}\n{text}"


def _attachments(entry: Element) -> list[str]:
    printed = [path for out in entry.iter("system-out") for path in _ATTACHMENT.findall(out.text or "")]
    properties = entry.findall("properties/property")
    kinds = ("attachment", "playwright_trace")
    return printed + [one.get("value", "") for one in properties if one.get("name", "").startswith(kinds)]


def _seconds(text: str) -> float | None:
    """Surefire has written 1,234.5, and runners in other locales 0,5."""
    try:
        seconds = float(text.replace(",", "" if "." in text else "."))
    except ValueError:
        return None
    return seconds if math.isfinite(seconds) and seconds >= 0 else None


def _case(entry: Element, suite: _Suite, neighbours: str) -> Case:
    """Name a test by its class and its own name. Where tests have titles, their file stands for the class."""
    case = _result(entry)
    name, owner = case.name, entry.get("classname", "").strip()
    file = (case.file or suite.file).replace("\\", "/")
    repeats_name = owner == name or name.endswith(f" {owner}")
    # Node's own runner gives every test the class "test".
    has_title = repeats_name or " " in owner or owner in ("", "test") or bool(_SCRIPT.search(owner))
    if owner.endswith(f" {name}"):
        parts = [owner]
    elif repeats_name or name.startswith(f"{owner}."):
        parts = [name]
    elif owner in ("", "test"):
        parts = [*map(_last_part, suite.names[-1:]), name]
    else:
        parts = [owner, name]
    if has_title and _SCRIPT.search(file) and not _SCRIPT.search(owner):
        parts.insert(0, _last_part(file))
    # A name in code is unique in its class, so there a repeat is a retry. Gradle numbers a test's arguments.
    is_code = " " not in name or suite.names[-1:] == (owner,)
    is_unique = is_code and not has_title and not _SCRIPT.search(file) and not re.match(r"\[\d+\]", name)
    # Surefire has elements for retries, and repeats a name for each row of a test's data.
    is_surefire = any("surefire-test-report" in value for value in suite.element.attrib.values())
    return case._replace(
        name=STEP.join(filter(None, parts)),
        suite=STEP.join(map(_last_part, suite.names)),
        neighbours=neighbours if has_title else "",
        may_have_namesakes=is_surefire or not is_unique,
        file=file,
    )


def _last_part(name: str) -> str:
    """Of a path from the root, only the file's name is the same in another checkout."""
    is_from_root = re.match(r"(?:[A-Za-z]:)?[/\\].*\.\w+$", name)
    return re.split(r"[/\\]", name)[-1] if is_from_root else name


def _playwright_case(entry: Element, suite: _Suite) -> Case:
    """Playwright writes a suite for each file and project, with the project as its host."""
    case = _result(entry)
    project, file = suite.element.attrib["hostname"], suite.element.attrib["name"]
    title = case.name.removeprefix(f"[{project}] ")
    is_meant_to_fail = entry.find("properties/property[@name='fail']") is not None
    has_failed = any(map(_OF_A_FAILED_ATTEMPT.search, _attachments(entry)))
    if case.outcome == PASSED and has_failed and not is_meant_to_fail:
        case = case._replace(outcome=FLAKY)
    return case._replace(name=playwright_name(project, file, title), file=file, title=title, project=project)


def _pytest_cases(entries: list[Element]) -> list[Case]:
    """An attempt that was run again has an empty entry, like a pass. A failed teardown gets a second one."""
    cases: dict[str, Case] = {}
    for entry in entries:
        case = _pytest_case(entry)
        if earlier := cases.get(case.name):
            if earlier.outcome == FAILED and case.outcome == FAILED:
                case = earlier
            elif case.outcome == PASSED:
                case = earlier._replace(outcome=FLAKY)
        cases[case.name] = case
    return list(cases.values())


def _pytest_case(entry: Element) -> Case:
    case = _result(entry)
    owner = entry.get("classname", "")
    failure = next((child for child in entry if child.tag in _FAILURES), None)
    if failure is not None:
        # The text is the test's source, with any errors that it caught. The message is the error itself.
        pages = set(_PYTEST_PAGE.findall(failure.text or ""))
        page = pages.pop() if len(pages) == 1 else ""
        error = error_text(failure.get("message", "")) or case.error
        case = case._replace(error=error, page="" if "..." in page else page)
    if not case.traces:
        # Where pytest-playwright keeps a trace, which its earlier versions don't name.
        node = re.sub(r"(?=\.[A-Z])|$", ".py", owner, count=1)
        folder = slug(f"{node} {case.name}", 255)
        case = case._replace(traces=(Path("test-results", folder, "trace.zip"),))
    return case._replace(name=f"{owner}::{case.name}" if owner else case.name)

"""The tests of a suite's reports: one result for each, under a name that is the same in every run."""

import re
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from reviewer.common.sequences import group_by

PASSED, FAILED, FLAKY, SKIPPED = "passed", "failed", "flaky", "skipped"
STEP = " › "
_WORST_FIRST = (FAILED, FLAKY, PASSED, SKIPPED)
_LONGEST_NAME = 2000
_LONGEST_ERROR = 20_000
_COLOUR = re.compile(r"(?:\x1b|#x1B|\\e)\[[0-9;]*m")

_PORT = re.compile(r"(localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[::1?\]|//[\w.-]{1,255}):\d{2,5}\b")
_TEMPORARY = re.compile(
    rf"""(?<![\w.])(?:{re.escape(tempfile.gettempdir())}|(?:/private)?(?:/var)?/tmp
        |(?:/private)?/var/folders/[^/]+/[^/]+/T|[A-Za-z]:(?:\\+[^\\]{{1,60}}){{0,4}}\\+Temp)
    [/\\]+(?:pytest-of-[^/\\]+[/\\]+pytest-\d+(?:[/\\]+popen-gw\d+)?|[\w.~-]+)""",
    re.VERBOSE,
)
# How Python, Ruby and Java print an object that has no text of its own.
_ADDRESS = re.compile(r"(?:(?<= at )|(?<=\w:)|(?<=/))0x[0-9a-fA-F]{8,16}\b|(?<=[\w;])@[0-9a-f]{6,8}(?![\w.])")


class Case(NamedTuple):
    """One entry of a report, or all the entries of one test.

    `suite` and `neighbours` tell apart tests of one name, and are left out of any other name, since they
    may change with the shard. `may_have_namesakes` says that the runner lets two tests have one name.
    Otherwise a repeated entry is another attempt.
    """

    name: str
    outcome: str
    seconds: float | None = None
    error: str = ""
    # The page, where the report gives it apart from the error.
    page: str = ""
    # Its Playwright traces: as the report names them, until they are looked for.
    traces: tuple[Path, ...] = ()
    suite: str = ""
    neighbours: str = ""
    may_have_namesakes: bool = False
    # False for a stand-in, such as that for a file of tests that didn't load.
    is_a_test: bool = True
    # What the runner itself needs to choose this test, as far as the report says.
    file: str = ""
    line: int | None = None
    title: str = ""
    project: str = ""
    started_at: datetime | None = None
    # The position of its report among those of the run.
    report: int = 0


def error_text(text: str) -> str:
    """Return the start of an error, without a terminal's colours."""
    return _COLOUR.sub("", text[:_LONGEST_ERROR]).strip()


def playwright_name(project: str, file: str, title: str) -> str:
    """Name a test as Playwright does, less its line, so that its JSON and its XML give one name."""
    parts = [f"[{project}]"] if project else []
    return STEP.join([*parts, file.replace("\\", "/"), title])


def distinct_tests(cases: Iterable[Case], rewrite: Callable[[str], str] = str) -> list[Case]:
    """Join the attempts of each test, and give each test a name of its own. The order makes no difference."""
    attempts: dict[Hashable, list[Case]] = defaultdict(list)
    for position, case in enumerate(cases):
        attempts[position if case.may_have_namesakes else (case.name, case.suite)].append(case)
    tests = [_joined(same) for same in attempts.values()]
    tests = [test._replace(name=_steady(test.name, rewrite)) for test in tests]
    tests = _told_apart(tests, lambda test: _steady(test.suite, rewrite))
    tests = _told_apart(tests, lambda test: test.neighbours)
    return sorted(_numbered(tests), key=lambda test: test.name)


def _joined(attempts: list[Case]) -> Case:
    worst = min(attempts, key=lambda case: (_WORST_FIRST.index(case.outcome), not case.error))
    outcomes = {case.outcome for case in attempts}
    has_passed_too = FAILED in outcomes and not outcomes.isdisjoint((PASSED, FLAKY))
    traces = dict.fromkeys(path for case in (worst, *attempts) for path in case.traces)
    return worst._replace(
        outcome=FLAKY if has_passed_too else worst.outcome,
        traces=tuple(traces),
        line=next((case.line for case in attempts if case.line), None),
    )


def _steady(name: str, rewrite: Callable[[str], str]) -> str:
    """Take out of a name what says only where and when the test ran."""
    name = " ".join(unicodedata.normalize("NFC", name[: 2 * _LONGEST_NAME]).split())
    name = _ADDRESS.sub("@", _PORT.sub(r"\1", name))
    return rewrite(_TEMPORARY.sub("<temp>", name))[:_LONGEST_NAME].strip()


def _by_name(tests: Iterable[Case]) -> Iterable[list[Case]]:
    return group_by(tests, lambda test: test.name).values()


def _told_apart(tests: list[Case], detail: Callable[[Case], str]) -> list[Case]:
    """Add a detail to the names of those namesakes that differ in it."""
    named = []
    for namesakes in _by_name(tests):
        if len(namesakes) > 1 and len(set(map(detail, namesakes))) > 1:
            named += [test._replace(name=f"{test.name} (in {detail(test)})") for test in namesakes]
        else:
            named += namesakes
    return named


def _numbered(tests: list[Case]) -> list[Case]:
    """Number the namesakes that nothing tells apart, the worst first.

    By their order, a test that is always red could trade names with a green one, and seem newly broken.
    """
    taken = {test.name for test in tests}
    named = []
    for namesakes in _by_name(tests):
        first, *others = sorted(namesakes, key=lambda test: (_WORST_FIRST.index(test.outcome), test.error))
        named.append(first)
        number = 1
        for test in others:
            name = test.name
            while name in taken:
                number += 1
                name = f"{test.name} ({number})"
            taken.add(name)
            named.append(test._replace(name=name))
    return named

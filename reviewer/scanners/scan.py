"""What the reader of a scanner's format gives back."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.shape import Node
from reviewer.scanners.cases import Case

PASSED = "passed"
NEEDS_REVIEW = "needing review"
NOT_APPLICABLE = "not applicable"
INFORMATIONAL = "informational"
ON_ERROR_PAGE = "on an error page"
NO_RULE_ID = "no-rule-id"
TEST_FAILED = "test_failed"

MAX_SUMMARY = 500_000
MAX_CELL = 50_000
# SARIF shares text by reference, so a small file could otherwise ask for any amount of it.
MAX_TEXT = 250_000_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LINE_BREAK = re.compile("[\r\n]+")
_MOST_SPELLINGS = 40
_LONGEST_SPELLING = 500
# The end of a selector such as "main > div > button#pay".
_OWN_ID = re.compile(r"(?:^|>\s)[\w-]+(#[^\s>]+)$")
# What Chrome and Firefox show when a page doesn't load, and where WebDriver starts.
_BROWSER_ERROR = re.compile(r"chrome-error:|about:(?:neterror|certerror|blocked|httpsonlyerror)|data:,$")


class Reported(NamedTuple):
    """A finding as a scanner reported it. The fields are the columns that are written.

    `fingerprint` is empty unless the tool gave one. `spellings` and `also_at` are JSON lists.
    """

    type: str
    page: str = ""
    element: str = ""
    summary: str = ""
    snippet: str = ""
    severity: str = ""
    line: str = ""
    certainty: str = "certain"
    fingerprint: str = ""
    spellings: str = ""
    also_at: str = ""


class Look(NamedTuple):
    """A row of the `scanned` table. An empty `type` stands for every rule."""

    page: str
    type: str = ""
    ok: bool = True


def cell(text: str, limit: int = MAX_CELL) -> str:
    """Make text what a table gives back: one trimmed line that can be encoded."""
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    return text.strip() if text.isprintable() else _UNSTORABLE.sub("�", _LINE_BREAK.sub(" ", text)).strip()


def by_own_id(selector: str) -> list[str]:
    """Some tools give a path even to an element with an id, which others name by that id alone."""
    own = _OWN_ID.search(selector)
    return [own[1], own[0].removeprefix(">").strip()] if own else []


def spellings_cell(spellings: Sequence[str]) -> str:
    """Spell an element's other names as a `spellings` cell. Those that don't fit in one are left out."""
    fitting = [name for name in spellings[:_MOST_SPELLINGS] if len(name) <= _LONGEST_SPELLING]
    return json.dumps([cell(name) for name in fitting], ensure_ascii=False) if fitting else ""


def places_cell(places: Sequence[tuple[str, str]]) -> str:
    """Spell pages, each with its element, as an `also_at` cell. Those that don't fit in one are left out."""
    room, listed = MAX_CELL, []
    for page, element in places:
        entry = json.dumps([cell(page), cell(element) or None])
        room -= len(entry) + 2
        if room < 0:
            break
        listed.append(entry)
    return f"[{', '.join(listed)}]" if listed else ""


@dataclass
class Spent:
    """What the reports of one run have come to so far. The limits are on these sums."""

    unpacked_bytes: int = 0
    characters: int = 0


@dataclass
class Scan:
    """One report file. `left` counts the results that aren't findings, by the reason."""

    name: str
    # Those of Lighthouse's categories that were asked for.
    categories: tuple[str, ...] = ()
    path: Path = Path()
    spent: Spent = field(default_factory=Spent)
    format: str = ""
    findings: list[Reported] = field(default_factory=list)
    # What the scanner couldn't decide, by the reason under which `left` counts it.
    undecided: list[tuple[str, Reported]] = field(default_factory=list)
    left: Counter[str] = field(default_factory=Counter)
    # Every page that the report names, for whatever reason.
    pages: set[str] = field(default_factory=set)
    looks: list[Look] = field(default_factory=list)
    # Whether `looks` has every page that was scanned, and not only those where something broke.
    lists_every_page: bool = True
    # A bare [], which names no tool.
    is_blank: bool = False
    detectors: set[str] = field(default_factory=set)
    times: set[str] = field(default_factory=set)
    # Where the scanner says that it didn't finish, so that no finding doesn't mean nothing to find.
    breakdowns: list[str] = field(default_factory=list)
    # Failures that --accept-failed passes over: those with no cause given, and those with an error.
    unexplained_failures: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Whole sentences about the file itself, such as its encoding.
    reading_notices: list[str] = field(default_factory=list)
    # A test suite's report has cases, which become findings once all the run's reports are read.
    is_of_tests: bool = False
    cases: list[Case] = field(default_factory=list)
    # Why the suite may have stopped early. Stopping at a red test is no failure of the run.
    unfinished: list[str] = field(default_factory=list)
    _error_pages: set[str] = field(default_factory=set)

    def made_by(self, tool: str, version: str, time: str) -> None:
        if version:
            self.detectors.add(cell(f"{tool} {version}"))
        self.times.add(time)

    def looked_at(self, page: str, error: str = "") -> None:
        """Record a page before its findings. `error` says why it was not the page that was asked for."""
        if _BROWSER_ERROR.match(page):
            error = "the browser showed its error page"
        self.pages.add(page)
        self.looks.append(Look(cell(page), ok=not error))
        if error:
            self._error_pages.add(page)
            self.notes.append(f"{page or 'The page'} didn't load: {error}. Nothing on it is a miss.")
        else:
            self._error_pages.discard(page)

    def rule_broke(self, page: str, rule: str, error: str) -> None:
        """Record that one rule, or with no `rule` every rule, couldn't run on a page."""
        self.looks.append(Look(cell(page), cell(rule), ok=False))
        self.notes.append(
            f"{rule or 'The tool'} couldn't run on {page or 'the page'}: {error or 'no reason given'}."
        )

    def add(self, finding: Reported) -> None:
        if finding.page in self._error_pages:
            self.left[ON_ERROR_PAGE] += 1
        else:
            self.pages.add(finding.page)
            self.findings.append(self._storable(finding))

    def add_undecided(self, finding: Reported, reason: str = NEEDS_REVIEW) -> None:
        """Keep a result for --needs-review, which takes it as a possible finding."""
        self.left[reason] += 1
        if finding.page not in self._error_pages:
            self.undecided.append((reason, self._storable(finding._replace(certainty="possible"))))

    def add_case(self, case: Case) -> None:
        self._spend(len(case.name) + len(case.suite) + len(case.error))
        self.cases.append(case)

    def _spend(self, characters: int) -> None:
        self.spent.characters += characters
        if self.spent.characters > MAX_TEXT:
            raise ReviewerError(
                f"{self.name}: the run's findings hold more than the limit of {MAX_TEXT:,} characters. "
                "Split it into several runs."
            )

    def _storable(self, finding: Reported) -> Reported:
        self._spend(sum(map(len, finding)))
        return Reported(*map(cell, finding))._replace(
            summary=cell(" ".join(finding.summary.split()), MAX_SUMMARY),
            snippet=cell(" ".join(finding.snippet.split())),
        )


class ReportFormat(NamedTuple):
    """A scanner's format. To add one, write its two functions and list it in `reports.FORMATS`.

    `recognises` looks at a document's shape, and never raises. `read` fills the scan from it. A file that
    holds a list is read an item at a time, unless `reads_lists` is true.
    """

    name: str
    recognises: Callable[[Node], bool]
    read: Callable[[Node, Scan], None]
    reads_lists: bool = False

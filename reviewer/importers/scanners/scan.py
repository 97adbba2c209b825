"""What every importer gives back."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.common.errors import ReviewerError

PASSED = "passed"
NEEDS_REVIEW = "needing review"
NOT_APPLICABLE = "not applicable"
INFORMATIONAL = "informational"

MAX_SUMMARY = 500_000
MAX_CELL = 50_000
# SARIF shares text by reference, so a small file could otherwise ask for any amount of it.
MAX_TEXT = 250_000_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LINE_BREAK = re.compile("[\r\n]+")


class Finding(NamedTuple):
    """The fields are the columns that are written."""

    type: str
    page: str = ""
    element: str = ""
    summary: str = ""
    snippet: str = ""
    severity: str = ""
    line: str = ""


def cell(text: str, limit: int = MAX_CELL) -> str:
    """Text as a table gives it back: one trimmed line that can be encoded."""
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    return text.strip() if text.isprintable() else _UNSTORABLE.sub("�", _LINE_BREAK.sub(" ", text)).strip()


@dataclass
class Scan:
    """One report file. `left` counts the results that aren't failures, by the reason."""

    name: str
    # Those of Lighthouse's categories that were asked for.
    categories: tuple[str, ...] = ()
    format: str = ""
    findings: list[Finding] = field(default_factory=list)
    left: Counter[str] = field(default_factory=Counter)
    # Every page that was scanned, as far as the report says.
    pages: set[str] = field(default_factory=set)
    detectors: set[str] = field(default_factory=set)
    times: set[str] = field(default_factory=set)
    # Where the scanner says that it didn't finish, so that no finding doesn't mean nothing to find.
    breakdowns: list[str] = field(default_factory=list)
    _characters: int = 0

    def made_by(self, tool: str, version: str, time: str) -> None:
        if version:
            self.detectors.add(cell(f"{tool} {version}"))
        self.times.add(time)

    def add(self, finding: Finding) -> None:
        self._characters += sum(map(len, finding))
        if self._characters > MAX_TEXT:
            raise ReviewerError(
                f"{self.name}: its findings hold more than the limit of {MAX_TEXT:,} characters. Split it."
            )
        self.pages.add(finding.page)
        self.findings.append(
            Finding(*map(cell, finding))._replace(
                summary=cell(" ".join(finding.summary.split()), MAX_SUMMARY),
                snippet=cell(" ".join(finding.snippet.split())),
            )
        )

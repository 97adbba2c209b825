"""What the trace of a test says of its failure: for a test report, and as findings of their own."""

import re
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from reviewer.common.fingerprints import digest
from reviewer.redaction import Kept, Redactor
from reviewer.runs.tables import Cells, RunTables
from reviewer.scanners.scan import TEST_FAILED
from reviewer.sessions.signals.elements import Named
from reviewer.sessions.traces.recognising import read_playwright_file
from reviewer.sessions.traces.rows import event_rows, moment_of, names_of, page_of, prose, redactor_for
from reviewer.sessions.traces.steps import RecordedTrace

_RETRY = re.compile(r"-retry\d+(?=/|$)")


class Failure(NamedTuple):
    """Where a test ended, without anything that it typed. `message` is "" if the trace shows no failure.

    `page` is that of the call that failed, or else the last. `element` is "" unless a call on one failed.
    """

    test: str
    message: str
    page: str
    element: str
    spellings: tuple[str, ...]
    started_at: datetime | None


def failure_in(path: Path, kept: Kept | None = None) -> Failure:
    """Read where the test of a Playwright trace ended."""
    trace = read_playwright_file(path)
    redactor = redactor_for(trace, kept or Kept())
    # Going through the steps tells the redactor what was typed when.
    list(event_rows(trace, redactor, screenshots=False))
    return _failure_of(trace, redactor)


def _failure_of(trace: RecordedTrace, redactor: Redactor) -> Failure:
    ending = trace.ending
    named = names_of(ending.target, redactor) if ending.target else Named("")
    return Failure(
        ending.test,
        prose(ending.error, redactor) or "",
        page_of(ending.page, redactor) or "",
        named.element,
        named.spellings,
        moment_of(trace, trace.steps[0]) if trace.steps else None,
    )


class FailedTests:
    """Gathers one finding for each test that failed in a run's traces, with a row of evidence for each."""

    def __init__(self) -> None:
        # For each test, the failure and the evidence of each session that failed, and the ids of the others.
        self._failures: dict[str, list[tuple[Failure, Cells]]] = {}
        self._passed: dict[str, set[str]] = {}

    def note(self, session_id: str, trace: RecordedTrace, redactor: Redactor) -> None:
        """Note how the test of a trace ended, once its events have been read."""
        ending = trace.ending
        if ending.error:
            failure = _failure_of(trace, redactor)
            seq = ending.step.seq if ending.step else None
            place = {"page": failure.page, "element": failure.element}
            cited = {"session_id": session_id, "seq": seq or None, **place}
            self._failures.setdefault(ending.test or _RETRY.sub("", session_id), []).append((failure, cited))
        elif ending.test:
            self._passed.setdefault(ending.test, set()).add(session_id)

    def fill(self, tables: RunTables) -> None:
        """Give a run its findings, evidence and tests. One that passed when tried again is only possible."""
        findings, evidence = [], []
        tested = [{"test": test, "outcome": "passed"} for test in self._passed if test not in self._failures]
        for test, failures in self._failures.items():
            retried = {_RETRY.sub("", name) for name in self._passed.get(test, ()) if _RETRY.search(name)}
            lasting = [
                failure for failure, cited in failures if _RETRY.sub("", cited["session_id"]) not in retried
            ]
            failure = lasting[0] if lasting else failures[0][0]
            finding_id = f"t{digest(test)[:10]}"
            findings.append(
                {
                    "finding_id": finding_id,
                    "type": TEST_FAILED,
                    "page": failure.page,
                    "element": failure.element,
                    "summary": f"{test}: {failure.message}",
                    "affected": len({_RETRY.sub("", cited["session_id"]) for _, cited in failures}),
                    "certainty": "certain" if lasting else "possible",
                    "fingerprint": test,
                    "spellings": failure.spellings,
                }
            )
            evidence += [{"finding_id": finding_id, **cited} for _, cited in failures]
            tested.append({"test": test, "outcome": "failed" if lasting else "flaky"})
        tables.findings, tables.evidence, tables.tested = findings, evidence, tested

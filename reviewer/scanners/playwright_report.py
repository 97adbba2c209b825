"""The report of Playwright Test's JSON reporter."""

from collections.abc import Iterator
from pathlib import Path

from reviewer.common.shape import Node
from reviewer.scanners.cases import FAILED, FLAKY, PASSED, SKIPPED, STEP, Case, error_text, playwright_name
from reviewer.scanners.scan import ReportFormat, Scan

_NAME = "Playwright Test"
# A test that is marked to fail, and does, is `expected`.
_OUTCOMES = {"expected": PASSED, "unexpected": FAILED, "flaky": FLAKY, "skipped": SKIPPED}


def _recognises(document: Node) -> bool:
    return document.has("config", "suites")


def _read(document: Node, scan: Scan) -> None:
    scan.is_of_tests, scan.lists_every_page = True, False
    scan.made_by(_NAME, document["config"]["version"].text, document["stats"]["startTime"].text)
    for error in document["errors"].items:
        scan.unfinished.append(_message(error).partition("\n")[0] or "an error outside the tests")
    for file in document["suites"].items:
        for spec, titles in _specs(file, ()):
            for test in spec["tests"].items:
                _read_test(test, spec, file["title"].text or file["file"].text, titles, scan)


def _specs(suite: Node, above: tuple[str, ...]) -> Iterator[tuple[Node, tuple[str, ...]]]:
    for spec in suite["specs"].items:
        yield spec, (*above, spec["title"].text)
    for inner in suite["suites"].items:
        title = inner["title"].text
        yield from _specs(inner, (*above, title) if title else above)


def _read_test(test: Node, spec: Node, file: str, titles: tuple[str, ...], scan: Scan) -> None:
    outcome = _OUTCOMES[test["status"].one_of(*_OUTCOMES)]
    results = test["results"].items
    if outcome == SKIPPED and test["expectedStatus"].text not in ("", "skipped"):
        scan.unfinished.append("it stopped before all of its tests had run")
    failed = [result for result in results if result["status"].text in ("failed", "timedOut")]
    error = ""
    if outcome in (FAILED, FLAKY) and failed:
        error = "\n\n".join(map(_message, failed[0]["errors"].items or [failed[0]["error"]]))
    attachments = [attachment for result in results for attachment in result["attachments"].items]
    paths = [attachment["path"].text for attachment in attachments if attachment["name"].text == "trace"]
    project, title = test["projectName"].text, STEP.join(titles)
    scan.add_case(
        Case(
            playwright_name(project, file, title),
            outcome,
            seconds=round(sum(max(0, result["duration"].number or 0) for result in results)) / 1000,
            error=error_text(error),
            traces=tuple(Path(path.replace("\\", "/")) for path in paths if path),
            file=spec["file"].text,
            line=spec["line"].optional(int),
            title=title,
            project=project,
            started_at=test["results"].first["startTime"].moment,
        )
    )


def _message(error: Node) -> str:
    return error_text(error["message"].text or error["value"].text or error["stack"].text)


FORMAT = ReportFormat(_NAME, _recognises, _read)

"""Ways to name a page. Pages link to each other in circles, so each is imported when it is first built."""

from importlib import import_module

from reviewer.rulings.subjects import Subject
from reviewer.store.store import Row
from reviewer.tui.pages.page import Page, Source


def _to(module: str, function: str, *arguments: object) -> Source:
    def source(page: Page) -> None:
        getattr(import_module(f"reviewer.tui.pages.{module}"), function)(page, *arguments)

    return source


def verdict(run_id: str, defect_id: str) -> Source:
    return _to("verdict", "verdict_page", run_id, defect_id)


def finding(run_id: str, finding_id: str) -> Source:
    return _to("finding", "finding_page", run_id, finding_id)


def run(run_id: str, finding_id: str | None = None) -> Source:
    """The run, with the cursor on one of its findings."""
    return _to("run", "run_page", run_id, finding_id)


def session(
    run_id: str, session_id: str, defect_id: str | None = None, finding_id: str | None = None
) -> Source:
    return _to("session", "session_page", run_id, session_id, defect_id, finding_id)


def proof(caveat: str, verdict_row: Row) -> Source:
    return _to("proofs", "proof_page", caveat, verdict_row)


def verdicts(title: str, filter_text: str) -> Source:
    return _to("lists", "verdicts_page", title, filter_text)


def ruling(ruling_id: str) -> Source:
    return _to("ruling", "ruling_page", ruling_id)


def subject_of(row: Row) -> Subject:
    """The finding or verdict that a row stands for."""
    if "finding_id" in row:
        return Subject("finding", row["run_id"], row["finding_id"])
    return Subject("verdict", row["run_id"], row["defect_id"])


def subject(named: Subject) -> Source:
    return (finding if named.kind == "finding" else verdict)(named.scope, named.id)


def opening(row: Row) -> tuple[Source, Subject]:
    """What a table's row opens, and what a call on it rules."""
    named = subject_of(row)
    return subject(named), named

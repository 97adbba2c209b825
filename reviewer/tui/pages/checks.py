"""The freeze, its amendments, and the checks on them."""

from functools import partial
from typing import TYPE_CHECKING

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.text import one_line, pluralise
from reviewer.tui.pages.page import Page
from reviewer.tui.state.health import Health

if TYPE_CHECKING:
    from reviewer.freeze.manifest import Amendment, Manifest
    from reviewer.freeze.problems import Problem

_DIFFS_SHOWN = 3


def checks_page(page: Page, health: Health) -> None:
    page.title = "checks"
    if health.unloadable:
        page.say(
            ("The newest files can't be read, so you see the study as it was before.", "bold"),
            lead=("✗ ", "bold red"),
        )
        page.prose(health.unloadable, lead="  ")
    if health.failure:
        page.prose(health.failure, lead=("✗ ", "bold red"))
    verification = health.verification
    if verification is None and not health.failure:
        page.say(
            "The study is not frozen, so there is nothing to verify; a freezes it."
            if health.checked
            else "Checking…"
        )
    elif verification and verification.ok:
        page.say(("The record is intact.", "bold"), lead=("✓ ", "green"))
    for number, problem in enumerate(verification.problems[:200] if verification else ()):
        page.gap()
        heading = page.link(
            partial(problem_page, problem=problem), (f"{problem.code}  {one_line(problem.path)}", "bold")
        )
        page.say(heading, lead=("✗ ", "bold red"))
        if number < _DIFFS_SHOWN:
            _explain(page, problem)
    if notes := [*health.notices, *(verification.notes if verification else ())]:
        page.heading("Notes")
        for note in notes[:200]:
            page.prose(note, lead="· ")
    if verification:
        from reviewer.freeze.verifying import CANNOT_PROVE

        page.gap()
        page.say((CANNOT_PROVE, "dim"))


def problem_page(page: Page, problem: "Problem") -> None:
    page.title = f"{problem.code} · {one_line(problem.path)}"
    _explain(page, problem)


def _explain(page: Page, problem: "Problem") -> None:
    from reviewer.freeze.problem_diffs import problem_diff

    page.prose(problem.message)
    page.diff(problem_diff(page.review.folder, problem).rstrip())


def freeze_page(page: Page, manifest: "Manifest") -> None:
    page.title = "freeze"
    when = (
        "before any finding: a pre-registration"
        if manifest.preregistered
        else "with findings already made: not a pre-registration"
    )
    page.say((f"Frozen on {manifest.frozen_on}", "bold"), f", {when}.")
    page.facts([("commit", manifest.commit)])
    page.heading("Items", pluralise(len(manifest.items), "file"))
    page.table(["", ""], [[item.path, (item.sha256[:16], "dim")] for item in manifest.items[:500]])


def amendment_page(page: Page, amendment: "Amendment") -> None:
    from reviewer.tui.pages.document import MOST_CHARACTERS, show_document

    page.title = f"amendment {amendment.number}"
    try:
        with safe_path(page.review.folder, amendment.file).open(encoding="utf-8", errors="replace") as file:
            show_document(page, file.read(MOST_CHARACTERS + 1))
    except OSError as error:
        raise ReviewerError(f"Can't read {amendment.file}: {error.strerror}.") from error

"""The freeze, its amendments, and the checks on them."""

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.text import one_line, pluralise
from reviewer.freeze.health import Health
from reviewer.freeze.manifest import Amendment, Manifest
from reviewer.freeze.problems import Problem
from reviewer.render import answer_text
from reviewer.results.answer import Answer
from reviewer.results.assertions import CheckedAssertion
from reviewer.rulings.subjects import Subject, ruling_subject
from reviewer.tui import symbols
from reviewer.tui.pages.page import MOST_ROWS, StudyPage

_DIFFS_SHOWN = 3
_MOST_LISTED = 200
_ASSERTION_MEANINGS = {
    "holds": "Its query gives true.",
    "fails": "Its query does not give true, which halts the harness. Only a deviation (d) overrides that.",
    "pending": "The runs that it asks about are still missing.",
    "overridden": "Its query does not give true, but a deviation overrides it.",
}


def checks_page(page: StudyPage, health: Health) -> None:
    """Write the checks that failed, with their diffs, and then the notices."""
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
    problems = verification.problems if verification else []
    for number, problem in enumerate(problems[:_MOST_LISTED]):
        page.gap()
        heading = page.link(problem, (f"{problem.code}  {one_line(problem.path)}", "bold"))
        page.say(heading, lead=("✗ ", "bold red"))
        if number < _DIFFS_SHOWN:
            _explain(page, problem)
    page.more(len(problems) - _MOST_LISTED)
    if health.assertions:
        page.heading("Assertions")
    for assertion in health.assertions:
        text, style = symbols.ASSERTIONS[assertion.result]
        subject = Subject("assertion", "", assertion.id)
        says = page.link(assertion, one_line(assertion.says, 400), subject=subject)
        page.say(says, lead=(text.ljust(14), style))
    if notes := [*health.notes, *answer_text.notes(Answer.of(page.review.ruled()))]:
        page.heading("Notices")
        for note in notes[:_MOST_LISTED]:
            page.prose(note, lead="· ")
        page.more(len(notes) - _MOST_LISTED)
    if verification:
        from reviewer.freeze.verifying import CANNOT_PROVE

        page.gap()
        page.say((CANNOT_PROVE, "dim"))


def problem_page(page: StudyPage, problem: Problem) -> None:
    page.title = f"{problem.code} · {one_line(problem.path)}"
    _explain(page, problem)


def assertion_page(page: StudyPage, assertion: CheckedAssertion) -> None:
    page.title = f"assertion {one_line(assertion.id)}"
    page.subjects = [Subject("assertion", "", assertion.id)]
    page.prose(assertion.says, "bold")
    text, style = symbols.ASSERTIONS[assertion.result]
    page.say(_ASSERTION_MEANINGS[assertion.result], lead=(f"{text}  ", style))
    if assertion.error:
        page.prose(assertion.error, "red")
    if assertion.deviation:
        deviation = page.review.record.find(assertion.deviation)
        by = symbols.dotted(deviation.author_name, deviation.date)
        page.offer(ruling_subject(deviation.id), f"The deviation, by {by}", lead="  ")
        page.prose(deviation.why, lead="  ")
    page.heading("Its query")
    page.prose(assertion.sql.strip(), "cyan")


def _explain(page: StudyPage, problem: Problem) -> None:
    from reviewer.freeze.problem_diffs import problem_diff

    page.prose(problem.message)
    page.diff(problem_diff(page.review.folder, problem).rstrip())


def freeze_page(page: StudyPage, manifest: Manifest) -> None:
    page.title = "freeze"
    when = (
        "before any finding: a pre-registration"
        if manifest.preregistered
        else "with findings already made: not a pre-registration"
    )
    page.say((f"Frozen on {manifest.frozen_on}", "bold"), f", {when}.")
    page.facts([("commit", manifest.commit)])
    page.heading("Items", pluralise(len(manifest.items), "file"))
    page.table(["", ""], [[item.path, (item.sha256[:16], "dim")] for item in manifest.items[:MOST_ROWS]])
    page.more(len(manifest.items) - MOST_ROWS)


def amendment_page(page: StudyPage, amendment: Amendment) -> None:
    from reviewer.tui.pages.document import MOST_CHARACTERS, show_document

    page.title = f"amendment {amendment.number}"
    try:
        with safe_path(page.review.folder, amendment.file).open(encoding="utf-8", errors="replace") as file:
            show_document(page, file.read(MOST_CHARACTERS + 1))
    except OSError as error:
        raise ReviewerError(f"Can't read {amendment.file}: {error.strerror}.") from error

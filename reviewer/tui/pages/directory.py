"""Which function writes the page at each address."""

from reviewer.freeze.health import Health
from reviewer.freeze.manifest import Amendment, Manifest
from reviewer.freeze.problems import Problem
from reviewer.results.assertions import CheckedAssertion
from reviewer.rulings.subjects import Subject
from reviewer.tui.pages import (
    case,
    checks,
    finding,
    links,
    lists,
    proofs,
    ruling,
    run,
    session,
    source_file,
    survey,
)
from reviewer.tui.pages.page import StudyPage


def write_page(page: StudyPage, address: links.Address) -> None:
    """Write the page that an address names."""
    match address:
        case Subject("finding", run_id, finding_id):
            finding.finding_page(page, run_id, finding_id)
        case Subject("verdict", run_id, defect_id):
            case.case_page(page, defect_id, [run_id])
        case Subject():
            ruling.ruling_page(page, address.id)
        case links.ToCase():
            case.case_page(page, *address)
        case links.ToRun():
            run.run_page(page, *address)
        case links.ToSession():
            session.session_page(page, address)
        case links.ToProof():
            proofs.proof_page(page, *address)
        case links.ToSurvey():
            survey.survey_page(page)
        case links.ToGroup():
            lists.group_page(page, *address)
        case links.ToFile():
            source_file.file_page(page, *address)
        case Health():
            checks.checks_page(page, address)
        case Manifest():
            checks.freeze_page(page, address)
        case Amendment():
            checks.amendment_page(page, address)
        case Problem():
            checks.problem_page(page, address)
        case CheckedAssertion():
            checks.assertion_page(page, address)
        case str():
            page.say((address, "dim"))
        case _:
            lists.board_item_page(page, address)

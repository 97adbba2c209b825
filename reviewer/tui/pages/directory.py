"""Which function writes the page at each address."""

from typing import assert_never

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
        case links.ToCase(defect_id, run_ids):
            case.case_page(page, defect_id, run_ids)
        case links.ToFinding(run_id, finding_id):
            finding.finding_page(page, run_id, finding_id)
        case links.ToRun(run_id, finding_id):
            run.run_page(page, run_id, finding_id)
        case links.ToSession():
            session.session_page(page, address)
        case links.ToProof(caveat, run_id, defect_id):
            proofs.proof_page(page, caveat, run_id, defect_id)
        case links.ToSurvey():
            survey.survey_page(page)
        case links.ToGroup(groups, number):
            lists.group_page(page, groups, number)
        case links.ToRuling(ruling_id):
            ruling.ruling_page(page, ruling_id)
        case links.ToChecks(health):
            checks.checks_page(page, health)
        case links.ToRecordEntry(entry):
            checks.entry_page(page, entry)
        case links.ToBoardItem(item):
            lists.board_item_page(page, item)
        case links.ToFile(path, line):
            source_file.file_page(page, path, line)
        case links.ToRemark(text):
            page.say((text, "dim"))
        case _:
            assert_never(address)

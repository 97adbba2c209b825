"""A page shows all of a long list, or says how much of it is left out."""

import pytest

from reviewer.common.job import Job
from reviewer.rulings.subjects import Subject
from reviewer.tui.pages import links
from reviewer.tui.pages.directory import write_page
from reviewer.tui.pages.page import Page
from reviewer.tui.state.open_study import Review
from reviewer.workspace import Workspace
from tests.support import write_study


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    """The run `all` has 510 defects and 520 sessions, which all back its first finding. Nothing is a hit."""
    wrong_names = [{"finding_id": f"w{n}", "page": "/p0", "element": f"#other{n}"} for n in range(30)]
    folder = write_study(
        tmp_path_factory.mktemp("long"),
        defects=[{"defect_id": f"d{n}", "page": f"/p{n}", "element": "#pay"} for n in range(510)],
        runs=[
            {"run_id": "all", "defect_id": "*"},
            *({"run_id": f"r{n}", "defect_id": "d1"} for n in range(140)),
        ],
        sessions=[{"run_id": "all", "session_id": f"s{n}"} for n in range(520)],
        findings=[{"run_id": "all", "type": "slow", **row} for row in [{"finding_id": "1"}, *wrong_names]],
        evidence=[
            {"run_id": "all", "finding_id": "1", "session_id": f"s{n}", "page": f"/elsewhere/{n % 60}"}
            for n in range(520)
        ],
    )
    review = Review(Workspace(folder), "Tester")
    review.wait_for_record()
    return review


def written(review, address):
    page = Page(review, 120, 40, True, Job())
    write_page(page, address)
    return page, [line.plain.strip() for line in page.lines]


def test_a_run_counts_the_verdicts_and_sessions_that_it_leaves_out(review):
    page, lines = written(review, links.ToRun("all"))
    assert sum(bool(link.subject and link.subject.kind == "verdict") for link in page.links) == 500
    assert [line for line in lines if line.startswith("and ")] == ["and 10 more", "and 20 more"]


def test_a_proof_lists_every_run(review):
    page, _ = written(review, links.ToProof("no_control", "all", "d1"))
    assert len(page.links) == 141


def test_proofs_count_the_findings_and_pages_that_they_leave_out(tmp_path):
    alarm = {"type": "slow", "page": "/pay"}
    many = range(505)
    folder = write_study(
        tmp_path,
        defects=[{"defect_id": "d", "page": "/pay"}],
        runs=[{"run_id": run, "defect_id": "d"} for run in ("hit", "unsure", "lost")]
        + [{"run_id": "clean", "defect_id": "", "population": "others"}],
        findings=[
            {"run_id": "hit", "finding_id": "1", **alarm},
            *({"run_id": "clean", "finding_id": f"c{n}", "element": f"#e{n}", **alarm} for n in many),
            *({"run_id": "unsure", "finding_id": f"u{n}", "certainty": "possible", **alarm} for n in many),
        ],
        events=[{"run_id": "lost", "session_id": "s", "seq": n, "page": f"/p{n}"} for n in many],
    )
    review = Review(Workspace(folder), "Tester")
    review.wait_for_record()
    for caveat, run, rest in (
        ("fires_without_defect", "hit", "and 305 more"),
        ("needs_review", "unsure", "and 5 more"),
        ("nobody_arrived", "lost", "and 5 more"),
    ):
        assert rest in written(review, links.ToProof(caveat, run, "d"))[1]


def test_a_finding_counts_all_its_sessions(review):
    _, lines = written(review, Subject("finding", "all", "1"))
    assert "Evidence  520 sessions" in lines
    assert [line for line in lines if line.startswith("and ")] == ["and 10 more", "and 20 more"]


def test_a_miss_counts_all_the_findings_that_may_be_it(review):
    _, lines = written(review, Subject("verdict", "all", "d0"))
    assert "29 others like it; open one to use that instead:" in lines

"""The sample that `reviewer plant` made has the verdicts that its suite's source leads one to expect."""

from reviewer.harness.proxy.operators import OPERATORS
from tests.support import reviewer_json

NOTICED = (
    "dead_control covered_control missing_element dropped_row failed_request slow_request wrong_json "
    "lost_save no_label offscreen_on_phone"
)


def test_each_operator_was_live_and_has_its_verdict_and_its_picture(copies):
    study = copies / "planted"
    query = """
        SELECT operator, exposed, noticed, screenshot
        FROM verdicts JOIN runs USING (run_id) JOIN defects ON defects.defect_id = verdicts.defect_id
    """
    rows = reviewer_json("sql", "-C", study, query)["rows"]
    assert sorted(row["operator"] for row in rows) == sorted(OPERATORS)
    assert {row["operator"] for row in rows if row["noticed"]} == set(NOTICED.split())
    assert all(row["exposed"] and (study / row["screenshot"]).is_file() for row in rows)

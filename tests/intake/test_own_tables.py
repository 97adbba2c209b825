"""The tables that a detector writes itself are checked before they reach the study."""

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.importing.output import OutputOptions, read_output
from reviewer.study.settings import Settings
from tests.support import write_study


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        ({"findings": "finding_id,type\n1,a\n1,b"}, "duplicate finding_id '1'"),
        (
            {"evidence": "finding_id,session_id\n2,s"},
            "finding_id '2' of run 'this run' is not in the findings",
        ),
    ],
)
def test_a_repeated_or_dangling_id_is_refused(tmp_path, tables, problem):
    write_study(tmp_path, **{"findings": "finding_id,type\n1,a"} | tables)
    with pytest.raises(ReviewerError, match=problem):
        read_output(tmp_path, Settings(), OutputOptions())

"""Doing what a halt advises is no edit to the results, but editing them afterwards still is."""

import pytest

from tests.harness.support import Bench
from tests.publish.support import replace_in, written
from tests.support import commit_all, reviewer, reviewer_json


@pytest.mark.slow
@pytest.mark.parametrize("advice", ["mend it", "go on without it"])
def test_following_a_halts_advice_edits_no_result(tmp_path, advice):
    bench = Bench(tmp_path, a="bad #new")
    study, patch = bench.study, bench.study / "a.patch"
    replace_in(patch, " bad #old", " not there")
    reviewer("freeze", "-C", commit_all(study))
    bench.run(status=1)
    flags = []
    if advice == "mend it":
        replace_in(patch, " not there", " bad #old")
    else:
        flags = ["--override", bench.deviation()]
    reviewer("amend", "-C", study, "--why", "Answer the halt")
    bench.run(*flags)
    assert reviewer_json("verify", "-C", study)["edited_runs"] == []
    # An arm that stays failed is as the first amendment recorded it.
    reviewer("amend", "-C", study, "--why", "Record the runs", status=0 if advice == "mend it" else 2)
    assert "edited" not in written(study)
    if advice == "mend it":
        for findings in (study / "findings").glob("*.csv"):
            findings.write_text(findings.read_text().replace("#new", "#other"))
        reviewer("amend", "-C", study, "--why", "Tidy")
        assert "were edited" in written(study)

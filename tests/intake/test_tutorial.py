import os
import shutil

import pytest

from tests.support import ROOT, reviewer_json, rulings, run_shell_blocks

PACKAGES = ROOT / "docs" / "tutorial" / "detector" / "node_modules"
# The copied packages stand in for the first, and the app has tests of its own.
NOT_RUN = ("npm install --prefix detector\n", "reviewer\n")


@pytest.mark.slow
def test_the_tutorials_own_commands_give_what_it_says(own_home):
    for program in ("node", os.environ.get("CHROMIUM", "chromium")):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    if not (PACKAGES / "axe-core").is_dir():
        pytest.skip("the detector's packages are missing: npm install --prefix docs/tutorial/detector")
    run_shell_blocks(ROOT / "docs" / "tutorial-scanner.md", ROOT, NOT_RUN)

    study = own_home / "reviewer-tutorial" / "study"
    first = reviewer_json("score", "-C", study, "--set", "margin=0")["verdicts"]
    assert {v["defect_id"]: (v["verdict"], v["basis"], v["as_ruled"]) for v in first} == {
        "no_alt": ("hit", "element", "hit"),
        "vague_alt": ("miss", None, "miss"),
        "no_label": ("hit", "element", "hit"),
        "faint_hours": ("hit", "element", "miss"),
    }
    assert [v["defect_id"] for v in first if "in_baseline" in v["caveats"]] == ["faint_hours"]
    assert "The clean site fails the same check" in (study / "rulings.md").read_text("utf-8")
    (amendment,) = (study / "freeze" / "amendments").iterdir()
    assert "faint_hours" in amendment.read_text("utf-8")
    calls = rulings(study, "triage")
    assert {call["call"]: call["status"] for call in calls} == {"upheld": "current", "overturned": "agreed"}

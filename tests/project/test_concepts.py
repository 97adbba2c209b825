import re

import pytest

from tests.support import ROOT, reviewer_json, run_shell_blocks

PAGE = ROOT / "docs" / "concepts.md"


@pytest.mark.slow
def test_the_tiny_study_gives_what_the_page_says(tmp_path):
    run_shell_blocks(PAGE, tmp_path)
    scored = reviewer_json("score", "-C", tmp_path)
    verdicts = {verdict["defect_id"]: verdict for verdict in scored["verdicts"]}
    assert {name: (v["verdict"], v["basis"]) for name, v in verdicts.items()} == {
        "dead_pay": ("hit", "element"),
        "lost_help": ("hit", "page"),
    }
    assert "in_baseline" in verdicts["lost_help"]["caveats"]
    assert [f["class"] for f in scored["findings"] if f["element"] == "#filter"] == ["false_positive"]


@pytest.mark.parametrize(
    "word", ["arm", "population", "pairing", "site", "basis", "call", "ruling", "freeze", "seal", "stamp"]
)
def test_a_word_is_defined_where_it_first_appears(word):
    prose = re.sub(r"(?s)```.*?```|\n#[^\n]*", "", PAGE.read_text("utf-8"))
    assert re.search(rf"(\*\*)?\b{word}s?\b", prose)[1] == "**"

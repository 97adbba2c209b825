import pytest

from tests.freeze.support import append, clone, edit
from tests.support import commit_all, git, reviewer, reviewer_json, write_study

HEADER = "run_id,finding_id,type,page,element,summary\n"
ROWS = [
    "r,1,rage,/,#chip,3 clicks by 1 user",
    "r,2,slow,/a,,Twin",
    "r,3,slow,/a,,Twin",
    "r,4,loop,/b,,Loops 2 times",
    "r,5,loop,/b,,Stalls for 9 s",
]
NOTHING = {"new": [], "gone": [], "changed": []}


@pytest.fixture
def study(tmp_path):
    folder = write_study(
        tmp_path / "repo" / "study",
        defects="defect_id,page,element\nchip,/,#chip",
        runs="run_id,defect_id\nc,\nr,chip",
        findings=HEADER + "\n".join(ROWS),
    )
    commit_all(folder.parent)
    return folder


def changes(study, rows):
    write_study(study, findings=HEADER + "\n".join(rows))
    findings = reviewer_json("diff", "-C", study, "HEAD")["findings"]
    return {state: [row["finding_id"] for row in listed] for state, listed in findings.items() if listed}


def renumbered(rows):
    return [f"r,n{number}{row[3:]}" for number, row in enumerate(reversed(rows))]


@pytest.mark.slow
def test_order_numbers_and_hosts_do_not_matter(study):
    assert changes(study, [row.replace(",/b", ",http://localhost:81/b/") for row in renumbered(ROWS)]) == {}


@pytest.mark.slow
def test_a_count_in_a_message_makes_no_new_finding(study):
    rows = [
        ROWS[0].replace("1 user", "12 users"),
        *ROWS[1:3],
        "r,4,loop,/b,,Loops 1 time",
        ROWS[4].replace("9", "1.5"),
    ]
    assert changes(study, renumbered(rows)) == {"changed": ["n0", "n1", "n4"]}
    first = reviewer_json("diff", "-C", study, "HEAD")["findings"]["changed"][0]
    assert (first["differs_in"], first["before"]["finding_id"]) == (["summary"], "5")


@pytest.mark.slow
def test_identical_twins_are_counted(study):
    assert changes(study, [ROWS[0], *ROWS[2:]]) == {"gone": ["2"]}
    assert changes(study, ["r,0,slow,/a,,Twin", *ROWS]) == {"new": ["0"]}


def test_a_new_message_is_a_change_unless_the_finding_has_twins(study):
    rows = ["r,1,rage,/,#chip,Reworded", *ROWS[1:4], "r,5,loop,/b,,Reworded"]
    assert changes(study, rows) == {"changed": ["1"], "new": ["5"], "gone": ["5"]}


@pytest.mark.slow
def test_another_element_is_another_finding_and_moves_the_verdict(study):
    assert changes(study, [ROWS[0].replace("#chip", "#other"), *ROWS[1:]]) == {"new": ["1"], "gone": ["1"]}
    append(study / "runs.csv", "s,chip\n")
    verdicts = reviewer_json("diff", "-C", study, "HEAD")["verdicts"]
    assert [(row["before"]["verdict"], row["after"]["verdict"]) for row in verdicts["changed"]] == [
        ("hit", "miss")
    ]
    assert [row["run_id"] for row in verdicts["new"]] == ["s"]
    assert "Verdicts: 1 new, 0 gone, 1 changed" in reviewer("diff", "-C", study, "HEAD").stdout


@pytest.mark.slow
def test_each_side_has_its_own_settings_and_evidence(committed):
    append(committed / "study.toml", "min_support = 3\n")
    edit(committed / "evidence.csv", "002,f1,b,,#coffee\n", "")
    printed = reviewer_json("diff", "-C", commit_all(committed), "HEAD~1")
    assert len(printed["verdicts"]["changed"]) == 3
    assert printed["findings"]["changed"][0]["differs_in"] == ["evidence", "class"]
    assert git(committed, "status", "--porcelain") == ""


@pytest.mark.slow
def test_converted_line_endings_are_no_change(study, tmp_path):
    edit(study / "findings.csv", "Loops 2 times", '"Loops\ntwice"')
    windows = clone(commit_all(study.parent), tmp_path / "windows", "--config", "core.autocrlf=true")
    printed = reviewer_json("diff", "-C", windows / "study", "HEAD")
    assert (printed["findings"], printed["verdicts"]) == (NOTHING, NOTHING)


def test_refusals(study, worked):
    assert "needs git" in reviewer("diff", "-C", worked, "HEAD", status=2).stderr
    assert (
        "'--output=x' is not a commit" in reviewer("diff", "-C", study, "--", "--output=x", status=2).stderr
    )
    git(study, "rm", "--quiet", "--cached", "runs.csv")
    git(study, "commit", "--quiet", "-m", "Lose a table")
    assert "no runs table" in reviewer("diff", "-C", study, "HEAD", status=2).stderr

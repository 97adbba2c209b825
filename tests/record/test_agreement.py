import random

import pytest

from reviewer.estimators.agreement import cohens_kappa, krippendorffs_alpha
from reviewer.render.agreement_text import agreement_lines
from reviewer.results.agreement import agreement
from tests.record.support import FIRST, HIT, SECOND, SHORT, THIRD, Desk
from tests.support import reviewer, reviewer_json

F1, F2, F3, F4 = (f"finding:002/f{number}" for number in (1, 2, 3, 4))
# The two readers of 50 grant proposals, the usual textbook example.
PROPOSALS = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15


def units(*raters):
    return [tuple(value for value in unit if value != ".") for unit in zip(*raters, strict=True)]


def test_kappa_and_its_interval_match_the_textbook():
    kappa = cohens_kappa(PROPOSALS, 1, 10_000)
    assert kappa.value == pytest.approx(0.4)
    # The large-sample standard error of this table is 0.127.
    assert kappa.interval == pytest.approx((0.4 - 1.96 * 0.127, 0.4 + 1.96 * 0.127), abs=0.02)
    assert kappa == cohens_kappa(reversed(PROPOSALS), 1, 10_000) != cohens_kappa(PROPOSALS, 2, 10_000)


@pytest.mark.parametrize(
    ("raters", "alpha"),
    [
        # Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers, missing data.
        (("123321412...", "1233224125.3", ".3332342251.", "12332441251."), 0.743),
        # The computational example in Wikipedia's article.
        ((".....34121133.3", "1.213343.......", "..21344.21133.4"), 0.691),
    ],
)
def test_alpha_matches_published_examples(raters, alpha):
    assert krippendorffs_alpha(units(*raters), 1, 100).value == pytest.approx(alpha, abs=0.0005)


@pytest.mark.slow
def test_the_interval_covers_a_known_kappa():
    chance, covered = random.Random(3), 0
    for seed in range(200):
        sample = chance.choices([("y", "y"), ("y", "n"), ("n", "y"), ("n", "n")], [4, 1, 1, 4], k=80)
        low, high = cohens_kappa(sample, seed, 500).interval
        covered += low <= 0.6 <= high
    assert 180 <= covered < 200


@pytest.fixture
def two_reviewers(worked):
    first, second = Desk(worked), Desk(worked, SECOND)
    first.rule(f"{F1} {F2} finding:003/f1", "confirmed", blind=True)
    first.rule(f"{F3} {F4}", "false_alarm", blind=True)
    second.rule(F1, "confirmed", blind=True)
    second.rule(f"{F2} {F3} {F4}", "false_alarm")
    return worked


def test_two_authors_get_kappa_and_the_table(two_reviewers):
    document = reviewer_json("agreement", "-C", two_reviewers)
    findings = document["findings"]
    assert [findings[key] for key in ("subjects", "agreed", "raw_agreement")] == [4, 3, 0.75]
    assert (findings["coefficient"], findings["value"]) == ("cohens_kappa", 0.5)
    assert (findings["calls_made_blind"], findings["calls_made_after_others"]) == (5, 3)
    assert {"authors": [FIRST, SECOND], "calls": ["confirmed", "false_alarm"], "count": 1} in findings[
        "table"
    ]
    assert findings["authors"][FIRST] == {"confirmed": 3, "false_alarm": 2}
    assert document["verdicts"]["why_not"] == "Nobody has made a call on a verdict."
    assert "Cohen's kappa 0.50, 95% interval" in reviewer("agreement", "-C", two_reviewers).stdout


@pytest.mark.parametrize(
    ("author", "settle"), [(FIRST, True), (THIRD, True), (SECOND, False), (FIRST, False)]
)
def test_ending_a_dispute_does_not_make_it_an_agreement(two_reviewers, author, settle):
    before = agreement(Desk(two_reviewers).workspace)
    desk = Desk(two_reviewers, author)
    desk.rule(F2, "false_alarm" if author == FIRST else "confirmed", settle=settle)
    assert desk.call(F2) != "disputed"
    assert agreement(desk.workspace) == before


def test_an_undone_call_or_an_unaided_correction_is_not_counted(worked):
    first, second = Desk(worked), Desk(worked, SECOND)
    first.rule(F1, "unsure")
    first.rule(F1, "confirmed")
    second.writer.withdraw(second.rule(F1, "duplicate").id)
    second.rule(F1, "confirmed")
    findings = agreement(second.workspace)["findings"]
    assert (findings.subjects, findings.agreed, findings.value) == (1, 1, None)
    assert "Every call is the same" in findings.why_not


def test_three_authors_get_alpha_and_verdicts_are_counted_apart(two_reviewers):
    Desk(two_reviewers).rule(SHORT, "overturned", to="hit")
    desk = Desk(two_reviewers, THIRD)
    desk.rule(F1, "confirmed")
    desk.rule(SHORT, "overturned", to="miss")
    findings, verdicts = agreement(desk.workspace).values()
    assert (findings.coefficient, findings.value) == ("krippendorffs_alpha", pytest.approx(0.6))
    assert verdicts.table == {(FIRST, THIRD): {("overturned_to_hit", "overturned_to_miss"): 1}}
    assert verdicts.interval is None


def test_it_says_why_there_is_no_figure(worked):
    Desk(worked).rule(HIT, "upheld")
    Desk(worked).rule(F1, "confirmed")
    Desk(worked, SECOND).rule(F2, "confirmed")
    said = reviewer("agreement", "-C", worked).stdout
    assert "No finding has two authors' calls." in said
    assert "Only one author has made calls on verdicts." in said


def test_lines_fit_their_width_and_show_names_literally(two_reviewers):
    desk = Desk(two_reviewers, "[/red]\x1b[31m 表" * 9)
    for subject, call in ((F1, "pre_existing"), (F2, "duplicate"), (F3, "unsure")):
        desk.rule(subject, call)
    for width in (40, 78, 200):
        lines = agreement_lines(agreement(desk.workspace), width)
        assert max(line.cell_len for line in lines) <= width
        assert any("[/red]␛[31m" in line.plain for line in lines)


@pytest.mark.slow
def test_the_real_study_differs_from_its_authors_in_17_hits_and_19_baseline_hits(ma11y, shared_data):
    arguments = ("agreement", "-C", ma11y, "--with", shared_data / "ma11y" / "authors-verdicts.csv")
    first, revised = reviewer_json(*arguments)["columns"]
    assert (first["column"], revised["column"]) == ("killed_first", "killed_revised")
    assert revised["compared"] == 1173
    hits = [row for row in revised["differences"] if row["verdict"] == "hit"]
    assert [(row["defect_id"], row["population"]) for row in hits] == [("RAS", "QualWeb")] * len(hits)
    assert (len(hits), len(revised["differences"]) - len(hits)) == (17, 19)
    said = reviewer(*arguments, "--column", "killed_revised").stdout
    assert "36 verdicts differ" in said
    assert all(row["run_id"] in said for row in revised["differences"])


def compare(folder, text, *options, status=0):
    (folder / "theirs.csv").write_text(text)
    arguments = ("agreement", "-C", folder, "--with", folder / "theirs.csv", *options)
    return reviewer(*arguments, status=2).stderr if status else reviewer_json(*arguments)


def test_their_table_may_be_spelled_their_way(worked):
    text = "Run ID;Defect ID;Found;Comment\n002;;Yes;fine\n008;;TRUE;\n"
    text += "009;no_entry;no;\n005;;0;\n999;;1;\n003;;;\n"
    document = compare(worked, text)
    (found,) = document["columns"]
    assert (found["compared"], found["agreed"]) == (4, 2)
    assert [(row["run_id"], row["theirs"]) for row in found["differences"]] == [
        ("008", "TRUE"),
        ("009", "no"),
    ]
    assert [note.split(":")[0] for note in document["notes"]] == [
        "Left out, with no verdict here",
        "Left out, with no row in the file",
        "The column 'Comment' is not compared",
    ]


def test_a_column_in_our_own_words_is_compared_exactly(worked):
    (column,) = compare(worked, "run_id,a,b\n005,miss,1\n006,short,1\n", "--column", "a")["columns"]
    assert [row["verdict"] for row in column["differences"]] == ["no_effect"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("run,found\n002,1\n", (), "no run_id column"),
        ("run_id,found\n009,1\n", (), "the run '009' has several defects"),
        ("run_id,found\n002,1\n002,0\n", (), "two rows for 'verdict:002/dead_chip'"),
        ("run_id,found\n2,1\n", (), "It has: '2'"),
        ("run_id,found\n002,maybe\n", (), "for the run '002' it has 'maybe'"),
        ("run_id,found\n002,1\n", ("--column", "fond"), "Did you mean 'found'?"),
    ],
)
def test_a_table_that_cannot_be_compared_says_why(worked, text, options, message):
    assert message in compare(worked, text, *options, status=2)

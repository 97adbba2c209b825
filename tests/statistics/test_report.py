import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.publish.report.figures import FIGURES
from reviewer.publish.report.rendering import render
from reviewer.publish.report.sources import Sources
from tests.statistics.studies import CHIP, NO_FINDINGS, awkward_study, crowded_study, sample
from tests.support import ROOT, commit_all, copy_study, git, reviewer, reviewer_json, write_study


def written(folder, template=None):
    if template is not None:
        (folder / "report").mkdir(exist_ok=True)
        (folder / "report" / "template.md.jinja").write_text(template, encoding="utf-8")
    reviewer("report", "-C", folder)
    return (folder / "report" / "report.md").read_text(encoding="utf-8")


def files(folder):
    return {path.name: path.read_bytes() for path in (folder / "report").iterdir()}


def problems(folder):
    return reviewer_json("report", "-C", folder, "--check", status=1)["problems"]


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def chart_texts(folder, name):
    return [node.text for node in ElementTree.parse(folder / "report" / f"{name}.svg").iter() if node.text]


def test_the_sample_has_its_figures_charts_and_limits(tmp_path):
    folder = sample("dead-chip", tmp_path)
    report = written(folder)
    for expected in (
        "synthetic",
        "26.3%–68.4%",
        "6 of 9 survival tests",
        "(rates_chart.svg)",
        "also in first",
    ):
        assert expected in report
    assert {"9 of 19", "Nobody reached the defect.", "Synthetic data."} <= set(
        chart_texts(folder, "rates_chart")
    )
    assert chart_texts(folder, "survival_chart").count("survived") == 6


def test_the_real_study_has_a_grid_and_says_why_it_has_no_rates(ma11y):
    assert "This study has no sessions" in written(ma11y)
    assert files(ma11y).keys() == {"template.md.jinja", "report.md", "survival_chart.svg"}


def test_the_same_study_gives_the_same_bytes(worked, tmp_path):
    other = copy_study("worked-example", tmp_path / "elsewhere")
    written(worked)
    written(other)
    assert files(worked) == files(other)


def test_check_passes_in_a_clone_with_windows_line_endings(worked, tmp_path):
    written(worked)
    git(tmp_path, "clone", "--quiet", "-c", "core.autocrlf=true", commit_all(worked), "clone")
    assert all(b"\r\n" in content for content in files(tmp_path / "clone").values())
    reviewer("report", "-C", tmp_path / "clone", "--check")


def test_check_names_the_line_and_figure_of_an_edit(worked):
    written(
        worked,
        "# Mine\n\nIt found {{ hits }} in {{ runs + 0 }} runs.\n{% for l in limits %}\n{{ l }}\n{% endfor %}",
    )
    report = worked / "report" / "report.md"
    replace_in(report, "found 4", "found 5")
    replace_in(report, "# Mine\n", "# Mine\nTyped in.\n")
    replace_in(report, "no control", "a control")
    before = files(worked)
    typed, number, limit = problems(worked)
    assert typed == "report/report.md, line 2: the line 'Typed in.' is not in the template."
    assert number.startswith("report/report.md, line 4 (figures hits, runs): it has 'It found 5")
    assert "(figure limits)" in limit
    assert files(worked) == before


def test_check_names_an_edited_or_missing_chart(worked):
    assert "report/report.md is missing." in problems(worked)
    written(worked)
    replace_in(worked / "report" / "rates_chart.svg", "2 of 3", "3 of 3")
    (worked / "report" / "survival_chart.svg").unlink()
    assert problems(worked) == [
        "report/rates_chart.svg: the figure rates_chart is not what the study gives.",
        "report/survival_chart.svg: the figure survival_chart is missing.",
    ]


def test_check_fails_once_the_data_moves_and_passes_when_written_again(worked):
    written(worked)
    replace_in(worked / "evidence.csv", "002,f1,b,,#coffee\n", "")
    assert any("rates_table" in problem for problem in problems(worked))
    written(worked)
    reviewer("report", "-C", worked, "--check")


def test_deviations_and_rulings_are_reported(worked):
    told = ["--planned", "a | b", "--did", "<b>c</b>", "--why", "one\ntwo", "--seen", "data"]
    reviewer("deviation", "-C", worked, *told)
    reviewer("rule", "-C", worked, "verdict:002/dead_chip", "--as", "overturned", "--why", "weak")
    assert r"| a \| b | &lt;b&gt;c&lt;/b&gt; | one<br>two | data |" in written(worked)
    assert written(worked, "{{ hits }} {{ hits_as_ruled }}") == "4 3"


def test_a_change_since_the_freeze_is_said(worked):
    reviewer("freeze", "-C", commit_all(worked))
    assert "unamended" not in written(worked).lower()
    replace_in(worked / "study.toml", "min_sessions = 2", "min_sessions = 1")
    assert "unamended" in written(worked).lower()


def test_awkward_text_stays_text_in_markdown_and_svg(tmp_path):
    html = MarkdownIt("commonmark").enable("table").render(written(awkward_study(tmp_path)))
    assert "&lt;script&gt;" in html and "a|b *c*" in html
    assert not re.search("<script|<em>|\x1b", html)
    for chart in ("rates_chart", "survival_chart"):
        assert any("<script>&]]>" in text for text in chart_texts(tmp_path, chart))


def test_every_figure_is_documented_and_renders_for_any_study(tmp_path):
    manual = (ROOT / "docs" / "report.md").read_text(encoding="utf-8")
    assert [name for name in FIGURES if not re.search(rf"`{name}[`(]", manual)] == []
    everything = "\n".join(f"{{{{ {name} }}}}" for name in FIGURES if name != "rate")
    empty = write_study(tmp_path / "empty", defects=CHIP, runs="run_id", findings=NO_FINDINGS)
    assert "None" not in written(empty, everything)
    assert "Not drawn: 282 more rates." in written(crowded_study(tmp_path / "crowded"), everything)


def test_a_template_can_quote_one_rate(worked):
    assert (
        written(worked, '{% set r = rate("002", "dead_chip") %}{{ r.caught }}, {{ r.rate }}')
        == "2 of 3, 66.7%"
    )


@pytest.mark.parametrize(
    ("template", "said"),
    [
        ("{{ hit }}", "Did you mean 'hits'"),
        ("{% if %}", "Expected an expression"),
        ("{{ hits / 0 }}", "division by zero"),
        ("{{ rate('002', 'other').rate }}", "has no rate for 'other'"),
        ("{{ rate('002', 'dead_chip').rat }}", "rat"),
        ("{{ rate.__globals__ }}", "unsafe"),
        ("{{ ''.__class__.__mro__ }}", "unsafe"),
        ("{% include 'study.toml' %}", "can't read other files"),
        ("{{ 'x' * 10000000000 }}", "repeating"),
        ("{{ 9 ** 9 ** 9 ** 9 }}", "range"),
    ],
)
def test_a_bad_template_is_refused_by_line(example, template, said):
    with pytest.raises(ReviewerError, match=f"^mine, line 2: .*{said}"):
        render(f"Fine\n{template}", "mine", Sources(example, Job()))


def test_a_bad_template_leaves_the_last_report(worked):
    written(worked, "Fine")
    (worked / "report" / "template.md.jinja").write_text("{{ 1 / 0 }}")
    assert "report/template.md.jinja, line 1: " in reviewer("report", "-C", worked, status=2).stderr
    (worked / "report" / "template.md.jinja").write_text("")
    assert "is empty" in reviewer("report", "-C", worked, status=2).stderr
    assert files(worked)["report.md"] == b"Fine"


def test_someone_elses_report_is_not_overwritten(worked):
    (worked / "report").mkdir()
    (worked / "report" / "report.md").write_text("A draft")
    reviewer("report", "-C", worked, status=2)
    assert files(worked) == {"report.md": b"A draft"}

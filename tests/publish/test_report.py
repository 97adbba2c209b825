import re

import pytest
from markdown_it import MarkdownIt

from reviewer.common.job import Job
from reviewer.publish.report.figures import FIGURES
from reviewer.publish.report.rendering import render
from reviewer.publish.report.sources import Sources
from reviewer.scanners.matrix import MatrixOptions, import_matrix
from reviewer.study.create import create_study
from reviewer.workspace import Workspace
from tests.publish.support import DEFAULT_TEMPLATE, files, filled, problems, replace_in, texts_in, written
from tests.record.support import HIT, Desk
from tests.statistics.studies import CHIP, NO_FINDINGS, awkward_study, crowded_study, sample
from tests.support import ROOT, commit_all, copy_study, git, reviewer, write_study


def chart_texts(folder, name):
    return texts_in((folder / "report" / f"{name}.svg").read_text(encoding="utf-8"))


@pytest.mark.slow
def test_the_sample_has_its_figures_charts_and_limits(dead_chip):
    report, charts, *_ = render(DEFAULT_TEMPLATE, "default", dead_chip)
    opening = report.partition("\n## ")[0]
    for expected in ("synthetic", "noticed 2.2 of 5 planted defects"):
        assert expected in opening
    for expected in ("26.3%–68.4%", "(rates_chart.svg)", "also in first", "**64 of 64**", "Total cost"):
        assert expected in report
    assert "As frozen" not in report
    assert {"9 of 19", "11 of 19", "Synthetic data."} <= set(texts_in(charts["rates_chart.svg"]))
    assert texts_in(charts["survival_chart.svg"]).count("2 of 3") == 3


def test_the_survival_chart_tells_a_page_hit_from_an_element_hit(dead_chip):
    def chart(defect):
        (drawn,) = render(f'{{{{ survival_chart("{defect}") }}}}', "mine", dead_chip).charts.values()
        return drawn

    on_page, on_element = chart("entries_removed_all"), chart("dead_chip_full")
    assert "●" not in on_page and "○" not in on_element
    assert texts_in(on_page).count(" page") == texts_in(on_element).count(" element") == 4
    assert {"(reference)", "first", " [ab]"} <= set(texts_in(on_page))
    assert "[b] No session arrived on the defect's page." in texts_in(on_page)


@pytest.mark.slow
def test_reruns_are_not_blamed_on_a_changed_detector(tmp_path):
    report = filled(DEFAULT_TEMPLATE, Sources(Workspace(sample("shop", tmp_path)), Job()))
    assert report.count("| Reached a different verdict |") == 4 and "detector changed" not in report
    assert "| Defect | Run 1 | Run 2 |" in report and "| form-reset | ○ page | × short |" in report


@pytest.mark.slow
def test_detectors_are_ranked_and_never_added_up(tmp_path):
    create_study(tmp_path)
    rows = "".join(f"d{n},{'ab'[n % 2]},{'yn'[n >= 2]},{'yn'[n >= 9]}\n" for n in range(10))
    (tmp_path / "in.csv").write_text(f"defect,kind,weak,strong\n{rows}")
    import_matrix(tmp_path, tmp_path / "in.csv", MatrixOptions(("y",), (), ("kind",)), {})
    sources = Sources(Workspace(tmp_path), Job())
    report, charts, *_ = render(DEFAULT_TEMPLATE, "default", sources)
    assert "strong noticed 9 and weak 2" in report and "| strong | 10 | 9 | 55–100% |" in report
    assert "| weak | 7:0 | \\+70.0 |" in report and "| 0.016 |" in report
    assert not re.search(r"\b11 (of|hits)", report) and charts.keys() == {"answer_chart.svg"}
    assert {"strong: 9 of 10 noticed", "weak: 2 of 10 noticed"} <= set(texts_in(charts["answer_chart.svg"]))
    assert filled('{{ groups_table("kind") }}', sources).endswith(
        "| a | 5 | 100% | 20% |\n| b | 5 | 80% | 20% |"
    )


@pytest.mark.slow
def test_the_record_is_reported_with_its_reasons(worked):
    with (worked / "study.toml").open("a", encoding="utf-8") as file:
        for name, answer in (("sound", "true"), ("hopeful", "false"), ("excused", "false")):
            file.write(f'\n[[assertions]]\nid = "{name}"\nsays = "It is so."\nsql = "SELECT {answer}"\n')
    reviewer("freeze", "-C", commit_all(worked))
    commit = git(worked, "rev-parse", "HEAD")
    told = ["--planned", "a | b", "--did", "<b>c</b>", "--why", "one\ntwo", "--seen", "results"]
    reviewer("deviation", "assertion:excused", "-C", worked, *told)
    desk = Desk(worked)
    desk.rule(HIT, "qualified", "Withdrawn later")
    desk.rule(HIT, "overturned", "Too weak")
    desk.rule("finding:003/f1", "false_alarm", "Noise")
    desk.writer.outcome(desk.writer.decision("Cache it?", "Yes").id, "It got faster")
    replace_in(worked / "evidence.csv", "002,f1,a,,#coffee\n", "002,f1,a,/,#coffee\n")
    reviewer("amend", "-C", worked, "--why", "Tidy the evidence")
    report = written(worked)
    for expected in (
        "1 holds, 1 fails and 1 failed and was overridden",
        "| hopeful | It is so. | fails |",
        "excused failed, and was overridden",
        *(r"**Planned:** a \| b", "&lt;b&gt;c&lt;/b&gt;", "one<br>two"),
        *("| Too weak |", "| Noise |", "### Cache it?", "It got faster", "**Why:** Tidy the evidence"),
        *("Some results were edited", "edited: 002"),
    ):
        assert expected in report
    ending = report.rpartition("\n## ")[2]
    assert commit in ending and "Only git's dates" in ending and "reviewer verify" in ending
    assert "Withdrawn later" not in report and written(worked, "{{ hits }} {{ hits_as_ruled }}") == "4 2"


@pytest.mark.slow
def test_the_real_study_has_a_grid_and_says_why_it_has_no_rates(ma11y):
    report = written(ma11y)
    assert " of 391 (" in report and "| ● 16 of 18" in report
    assert "This study has no sessions" in written(ma11y, "{{ rates_chart }}\n{{ survival_chart }}")
    assert files(ma11y).keys() == {"template.md.jinja", "report.md", "survival_chart.svg"}


@pytest.mark.slow
def test_the_same_study_gives_the_same_bytes(worked, tmp_path):
    other = copy_study("worked-example", tmp_path / "elsewhere")
    written(worked)
    written(other)
    assert files(worked) == files(other)


@pytest.mark.slow
def test_check_passes_in_a_clone_with_windows_line_endings(worked, tmp_path):
    written(worked)
    git(tmp_path, "clone", "--quiet", "-c", "core.autocrlf=true", commit_all(worked), "clone")
    assert all(b"\r\n" in content for content in files(tmp_path / "clone").values())
    reviewer("report", "-C", tmp_path / "clone", "--check")


@pytest.mark.slow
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


@pytest.mark.slow
def test_check_names_an_edited_or_missing_chart(worked):
    assert "report/report.md is missing." in problems(worked)
    written(worked)
    replace_in(worked / "report" / "rates_chart.svg", "2 of 3", "3 of 3")
    (worked / "report" / "survival_chart.svg").unlink()
    assert problems(worked) == [
        "report/rates_chart.svg: the figure rates_chart is not what the study gives.",
        "report/survival_chart.svg: the figure survival_chart is missing.",
    ]


@pytest.mark.slow
def test_check_fails_once_the_data_moves_and_passes_when_written_again(worked):
    written(worked)
    replace_in(worked / "evidence.csv", "002,f1,b,,#coffee\n", "")
    assert any("rates_chart" in problem for problem in problems(worked))
    written(worked)
    reviewer("report", "-C", worked, "--check")


@pytest.mark.slow
def test_a_change_since_the_freeze_is_said(worked):
    reviewer("freeze", "-C", commit_all(worked))
    assert "unamended" not in written(worked).lower()
    replace_in(worked / "study.toml", "min_sessions = 2", "min_sessions = 1")
    assert "unamended" in written(worked).lower()


@pytest.mark.slow
def test_a_half_run_study_says_what_is_missing(tmp_path):
    findings = "run_id,finding_id,type,page\nr,1,t,/"
    defects, plan = "defect_id,page\na,/\nb,/", "defect_id\na\nb"
    write_study(tmp_path, defects=defects, plan=plan, runs="run_id,defect_id\nr,a", findings=findings)
    opening = filled("{{ summary }}", Sources(Workspace(tmp_path), Job()))
    assert (
        "1 of 1 planted" in opening
        and "no run of 1 of the 2 defects" in opening
        and "1 planned run" in opening
    )


@pytest.mark.slow
def test_an_edit_to_a_sealed_run_is_said(worked):
    reviewer("freeze", "-C", commit_all(worked))
    reviewer("seal", "--all", "-C", worked)
    assert "has been edited" not in written(worked, "{{ summary }}")
    replace_in(worked / "evidence.csv", "002,f1,b,,#coffee\n", "")
    assert "has been edited" in written(worked)


@pytest.mark.slow
def test_awkward_text_stays_text_in_markdown_and_svg(tmp_path):
    html = MarkdownIt("commonmark").enable("table").render(written(awkward_study(tmp_path)))
    assert "&lt;script&gt;" in html and "a|b *c*" in html
    assert not re.search("<script|<em>|\x1b", html)
    for chart in ("rates_chart", "survival_chart"):
        assert any("<script>&]]>" in text for text in chart_texts(tmp_path, chart))


@pytest.mark.slow
def test_every_figure_is_documented_and_renders_for_any_study(tmp_path):
    manual = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    assert [name for name in FIGURES if not re.search(rf"`{name}[`(]", manual)] == []
    everything = "\n".join(
        f"{{{{ {name} }}}}"
        for name in FIGURES
        if name not in ("rate", "sql", "session_counts", "groups_table")
    )
    empty = write_study(tmp_path / "empty", defects=CHIP, runs="run_id", findings=NO_FINDINGS)
    assert "None" not in written(empty, everything)
    assert "Not drawn: 282 more rates." in written(crowded_study(tmp_path / "crowded"), everything)


@pytest.mark.slow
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

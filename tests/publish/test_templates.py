"""What a template can ask for: SQL, session counts and a chart's rows."""

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.publish.report import fence
from reviewer.publish.report.rendering import render
from tests.publish.support import files, filled, problems, replace_in, texts_in, written
from tests.support import reviewer

HITS = "sql('SELECT count(*) AS count FROM verdicts WHERE verdict = \\'hit\\'')"
RUNS = "sql('SELECT run_id, 1000 AS n FROM runs ORDER BY run_id LIMIT 2')"


@pytest.mark.parametrize(
    ("template", "text"),
    [
        (f"{{{{ {HITS} }}}}", "4"),
        (
            f"{{{{ {HITS} * 1000 }}}} {{{{ ({HITS} / 6) | percent(1) }}}} {{{{ {HITS} > 3 }}}}",
            "4,000 66.7% True",
        ),
        (f"{{{{ {HITS}.count }}}} {{{{ {HITS}[0][0] }}}} {{{{ {HITS} | counted('hit') }}}}", "4 4 4 hits"),
        (f"{{% for row in {HITS} %}}{{{{ row.count }}}}{{% endfor %}}", "4"),
        (f"{{% for id, n in {RUNS} %}}{{{{ id }}}}={{{{ n }}}} {{% endfor %}}", "001=1,000 002=1,000 "),
        (f"{{{{ {RUNS} }}}}", "| run_id | n |\n| --- | --- |\n| 001 | 1,000 |\n| 002 | 1,000 |"),
        ("{{ sql('SELECT 0.1::DOUBLE + 0.2') }} {{ sql('SELECT 2 / 3') | round(2) }}", "0.3 0.67"),
        ("{{ sql('SELECT NULL') }} {{ sql('SELECT 1 > 2') }} {{ sql('SELECT [1, 2]') }}", "– false 1, 2"),
        ("{{ 'a' if sql('SELECT false') or sql('SELECT 0') or sql('FROM runs LIMIT 0') else 'b' }}", "b"),
        ("{{ sql(\"SELECT '<b>|*'\") }} {{ sql(\"SELECT 'a'\") == 'a' }}", r"&lt;b&gt;\|\* True"),
        ("{{ sql('SELECT length(' ~ sql(\"SELECT '<''>'\") | literal ~ ')') }}", "3"),
        ("{{ sql('SELECT DISTINCT unnest([10, 9, 2, 9])') | join(' ') }}", "2 9 10"),
    ],
)
def test_sql_gives_a_value_rows_or_a_table(example, template, text):
    assert filled(template, example) == text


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
        ("{{ verdict_grid._sources }}", "unsafe"),
        ("{% include 'study.toml' %}", "can't read other files"),
        ("{{ sql }}", "needs calling"),
        ("{{ sql('DROP VIEW runs') }}", "only reads"),
        ("{{ sql(\"FROM read_text('study.toml')\") }}", "can't read or write files"),
        ("{{ sql('FROM run') }}", "The views are"),
        ("{{ sql('FROM range(10001)') }}", "the limit of 10,000 rows"),
        ("{{ sql('FROM runs')[0].runid }}", "Did you mean 'run_id'"),
        ("{{ sql('FROM runs').value }}", "one value is needed"),
        ("{{ rates_chart('dead_chips') }}", "Did you mean 'dead_chip'"),
        ("{{ rates_chart(poplation='a') }}", "Did you mean 'population'"),
        ("{{ comparison_chart('dead_chip') }}", "only by population"),
    ],
)
def test_a_bad_template_is_refused_by_line(example, template, said):
    with pytest.raises(ReviewerError, match=f"^mine, line 2: .*{said}"):
        filled(f"Fine\n{template}", example)


def test_a_template_can_quote_one_rate(example):
    template = '{% set r = rate("002", "dead_chip") %}{{ r.caught }}, {{ r.rate }}'
    assert filled(template, example) == "2 of 3, 66.7%"


@pytest.mark.parametrize("count", ["usable", "arrived", "reached", "caught", "qualifying", "masked"])
def test_a_session_count_is_what_the_public_view_adds_up_to(dead_chip, count):
    query = f"SELECT sum({count}) FROM session_counts JOIN runs USING (run_id) WHERE population = 'first'"
    ours, views = filled(
        f'{{{{ session_counts(population="first").{count} }}}} {{{{ sql("{query}") }}}}', dead_chip
    ).split()
    assert ours == views


def test_a_chart_has_the_chosen_rows_in_the_chosen_order(dead_chip):
    template = """{{ rates_chart }}
        {{ rates_chart("server_error", "dead_chip_full", pairing="activation", population=["first"]) }}"""
    whole, chosen = render(template, "mine", dead_chip).charts.items()
    assert whole[0] == "rates_chart.svg" and "18 of 19" in texts_in(whole[1])
    assert [text for text in texts_in(chosen[1]) if " of " in text] == ["0 of 11", "9 of 19"]


@pytest.mark.slow
def test_check_covers_queries_and_chosen_charts(worked):
    (worked / "queries").mkdir()
    (worked / "queries" / "cited.sql").write_text("SELECT count(*) FROM evidence")
    written(worked, '{{ sql("cited") }}\n\n{{ rates_chart(run="002") }}')
    (chart,) = (name for name in files(worked) if name.endswith(".svg"))
    replace_in(worked / "evidence.csv", "002,f1,b,,#coffee\n", "")
    of_chart, of_query = problems(worked)
    assert (
        of_chart.startswith(f"report/{chart}: the figure rates_chart") and "line 1 (figure sql)" in of_query
    )
    written(worked, "No chart")
    assert chart not in files(worked)


def test_counts_and_sums_print_with_their_thousands_marked(dead_chip):
    template = "{{ hits }} {{ (hits / scoreable * 100) | round(1) }} {{ sessions * 10 }} {{ 2026 }}"
    assert filled(template, dead_chip) == "11 55.0 5,010 2026"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "limit"),
    [
        ("{% for a in range(90000) %}{% for b in range(90000) %}{% endfor %}{% endfor %}", "1 seconds"),
        ("{{ 9 ** (9 ** 9) }}", "1 seconds"),
        ("{{ sql('SELECT sum(hash(range)) FROM range(1000000000000000)') }}", "1 seconds"),
        ("{{ 'x' | center(900000000) | upper | length }}", "MB of memory"),
    ],
)
def test_a_template_is_stopped_at_its_limits(worked, monkeypatch, template, limit):
    monkeypatch.setattr(
        fence,
        "SECONDS" if "seconds" in limit else "MEGABYTES",
        (1, 0, 1) if "seconds" in limit else (50, 0, 50),
    )
    (worked / "report").mkdir()
    (worked / "report" / "template.md.jinja").write_text(template)
    said = " ".join(reviewer("report", "-C", worked, status=2).stderr.split())
    assert "report/template.md.jinja was stopped" in said and limit in said
    assert files(worked).keys() == {"template.md.jinja"}


@pytest.mark.slow
def test_a_study_supplies_no_module(worked, monkeypatch):
    (worked / "psutil.py").write_text("raise SystemExit(7)")
    monkeypatch.chdir(worked)
    assert written(worked, "Mine") == "Mine"


@pytest.mark.parametrize("link", ["report", "report/template.md.jinja", "report/report.md"])
@pytest.mark.parametrize("leads_to", ["outside", "study/.private"])
def test_no_link_leads_the_report_outside_or_to_a_hidden_file(worked, link, leads_to):
    private = worked.parent / leads_to
    private.mkdir()
    for name in ("template.md.jinja", "report.md"):
        (private / name).write_text("TOKEN=1")
    (worked / link).parent.mkdir(exist_ok=True)
    (worked / link).symlink_to(private / link.removeprefix("report").strip("/"))
    for flags in ([], ["--check"]):
        output = reviewer("report", "-C", worked, *flags, status=2).output
        assert "link" in output and "TOKEN" not in output
    assert [path.read_text() for path in private.iterdir()] == ["TOKEN=1"] * 2

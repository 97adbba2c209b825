"""Test suites as detectors.

The reports in data/suites are real output for a made-up shop: of Playwright Test 1.66 with retries and two
projects, of pytest with Playwright, Selenium and reruns, of jest-junit and of Vitest.
"""

import gzip
import json
import os
import random

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.importing.files import reports_among
from reviewer.importing.output import OutputOptions, exit_status_output, output_of_reports, read_output
from reviewer.scanners.error_places import place_in
from reviewer.study.settings import Settings
from reviewer.workspace import Workspace
from tests.support import DATA, copy_study, reviewer, reviewer_json, write_study

SUITES = DATA / "suites"
CART = "[desktop] › cart.spec.js › Cart › "
FAILURE = '<failure message="no"/>'


def read(*paths, **options):
    return output_of_reports(reports_among(paths, (), Settings()), OutputOptions(**options))


def outcomes(output):
    by_name = {row["test"]: row["outcome"] for row in output.tables.tested}
    assert len(by_name) == len(output.tables.tested)
    certainties = {"failed": "certain", "flaky": "possible"}
    assert {row["fingerprint"]: row["certainty"] for row in output.tables.findings} == {
        name: certainties[outcome] for name, outcome in by_name.items() if outcome in certainties
    }
    return by_name


def places(output):
    findings = output.tables.findings
    return {row["fingerprint"]: (row["page"].rpartition("/")[2], row["element"]) for row in findings}


def case(name, inside="", owner="shop.CartTest", more=""):
    return f'<testcase classname="{owner}" name="{name}" {more}>{inside}</testcase>'


def suite(*cases, name="shop.CartTest", more=""):
    return f'<testsuite name="{name}" {more}>{"".join(cases)}</testsuite>'


@pytest.fixture
def junit(tmp_path):
    def read_all(*reports, **options):
        paths = [tmp_path / f"{number}.xml" for number in range(len(reports))]
        for path, report in zip(paths, reports, strict=True):
            path.write_text(f"<testsuites>{report}</testsuites>", encoding="utf-8")
        return read(*paths, **options)

    return read_all


def test_each_of_playwrights_reports_gives_the_same_tests():
    folder = SUITES / "playwright"
    tests = outcomes(read(folder / "report.json.gz"))
    for paths in ([folder / "junit.xml.gz"], [folder / "with-retries.xml.gz"], list(folder.glob("*.gz"))):
        assert outcomes(read(*paths)) == tests
    assert len(tests) == 13 and tests["[phone] › cart.spec.js › Cart › shows the total"] == "failed"
    assert [tests[CART + title] for title in ("opens", "is flaky", "is skipped", "is known to fail")] == [
        *("passed", "flaky", "skipped", "passed")
    ]


@pytest.mark.parametrize("report", ["report.json.gz", "junit.xml.gz"])
def test_playwright_places_a_failure_by_its_trace_or_else_by_its_error(report):
    found = places(read(SUITES / "playwright" / report))
    assert found[CART + "shows the total"] == ("cart.html", '[data-test="total-label"]')
    # It caught a failed click first, and then failed a plain assertion beside a locator.
    assert found[CART + "once › counts rows"] == ("cart.html", "")
    assert found[CART + "once › checks out"] == ("cart.html", "")
    assert found[CART + "once › finishes"] == ("", 'role=button[name="Finish"]')
    assert found[CART + "once › removes"][1].startswith("locator('.row').filter(")


def test_a_trace_that_a_later_run_wrote_or_that_is_damaged_places_nothing(tmp_path):
    folder = copy_study(SUITES / "playwright", tmp_path / "out")
    os.utime(folder / "junit.xml.gz", (1e9, 1e9))
    next(folder.glob("results/*rows*/trace.zip")).write_bytes(b"PK")
    output = read(folder / "junit.xml.gz")
    assert places(output)[CART + "shows the total"] == ("", '[data-test="total-label"]')
    assert places(output)[CART + "once › counts rows"] == ("", "")
    assert "can't be read" in output.notes[0] and "another run" in output.notes[1]


def test_a_trace_that_an_earlier_run_left_elsewhere_places_nothing(tmp_path):
    report = gzip.decompress((SUITES / "playwright" / "junit.xml.gz").read_bytes())
    for year, page in ((b"2026", "cart.html"), (b"2027", "")):
        (tmp_path / "junit.xml").write_bytes(report.replace(b'timestamp="2026', b'timestamp="' + year))
        os.utime(tmp_path / "junit.xml", (2e9, 2e9))
        output = read(tmp_path / "junit.xml", trace_folders=(SUITES / "playwright",))
        assert places(output)[CART + "shows the total"][0] == page


def test_pytest_with_reruns_fixtures_and_both_drivers():
    output = read(SUITES / "pytest.xml.gz")
    tests = {name.partition("::")[2]: outcome for name, outcome in outcomes(output).items()}
    plain = ("flaky", "always", "both", "teardown", "setup", "xfail")
    assert [tests[f"test_{name}"] for name in plain] == ["flaky", *["failed"] * 4, "skipped"]
    assert {"test_param[<temp>/x.txt]", "test_param[http://127.0.0.1/a]"} < tests.keys()
    assert {name.removeprefix("tests.test_"): at for name, at in places(output).items() if any(at)} == {
        "pw::test_finish[chromium]": ("cart.html", 'role=button[name="Finish"]'),
        "pw::test_missing[chromium]": ("cart.html", '[data-testid="pay"]'),
        "pw::test_plain[chromium]": ("cart.html", ""),
        "pw::test_total[chromium]": ("cart.html", "#total"),
        "pw::test_url[chromium]": ("cart.html", ""),
        "pw::test_wait[chromium]": ("cart.html", "text=Paid"),
        "se::test_covered": ("", '[data-test="finish"]'),
        "se::test_id": ("", "#pay"),
        "se::test_link": ("", 'role=link[name="Help"]'),
        "se::test_xpath": ("", '//button[text()="Pay"]'),
    }


@pytest.mark.parametrize(("report", "tests", "failed"), [("jest", 8, 3), ("vitest", 9, 4)])
def test_tests_with_one_title_are_not_taken_for_retries(report, tests, failed):
    found = list(outcomes(read(SUITES / f"{report}.xml.gz")).values())
    assert (len(found), found.count("failed"), found.count("flaky")) == (tests, failed, 0)


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (
            suite(case("a", "<flakyError><stackTrace>x</stackTrace></flakyError>")),
            {"shop.CartTest › a": "flaky"},
        ),
        (suite(case("a", FAILURE + "<rerunFailure/>")), {"shop.CartTest › a": "failed"}),
        (
            suite(case("", "<error/>")) + suite(case("", "<skipped/>", "Off"), case("a", owner="On")),
            {"shop.CartTest › (no name)": "failed", "Off › (no name)": "skipped", "On › a": "passed"},
        ),
        (
            suite(case("a"), case("a", FAILURE), more='noNamespaceSchemaLocation="surefire-test-report.xsd"'),
            {"shop.CartTest › a": "failed", "shop.CartTest › a (2)": "passed"},
        ),
        (
            suite(case("pays by card", FAILURE), case("pays by card")),
            {"shop.CartTest › pays by card": "flaky"},
        ),
        (
            suite(case("[1] x", FAILURE), case("[1] x")),
            {"shop.CartTest › [1] x": "failed", "shop.CartTest › [1] x (2)": "passed"},
        ),
        (
            suite(case("a", FAILURE), name="Firefox") + suite(case("a"), name="Chrome"),
            {"shop.CartTest › a (in Firefox)": "failed", "shop.CartTest › a (in Chrome)": "passed"},
        ),
        (
            suite(name="Root Suite", more='file="e2e\\cart.cy.js"')
            + suite(case("Cart pays", FAILURE, "pays")),
            {"e2e/cart.cy.js › Cart pays": "failed"},
        ),
        (
            suite(case("a", more='status="notrun"'), case("shop.CartTest.b", "<error/>")),
            {"shop.CartTest › a": "skipped", "shop.CartTest.b": "failed"},
        ),
    ],
    ids=[
        "surefire flaky",
        "surefire rerun",
        "surefire class",
        "surefire rows of data",
        "gradle retry",
        "gradle arguments",
        "testng",
        "cypress",
        "others",
    ],
)
def test_each_runners_way_to_name_and_retry(junit, report, expected):
    assert outcomes(junit(report)) == expected


def test_names_are_the_same_in_any_order_shard_port_and_folder(junit):
    def run(chance):
        port, word = chance.randrange(1024, 65000), f"{chance.getrandbits(40):010x}"
        names = [f"opens[http://localhost:{port}/{page}]" for page in "ab"]
        names += [f"reads[/tmp/pytest-of-ci/pytest-{port}/{file}]" for file in "ab"]
        names += [f"saves[C:\\Users\\ci\\AppData\\Local\\Temp\\tmp{word}\\a]", f"takes[Cart@{word[:8]}]"]
        cases = [case(name) for name in names]
        cases.append(case("Cart pays", FAILURE, "pays", f'file="/{word}/cart.js"'))
        chance.shuffle(cases)
        cut = chance.randrange(len(cases))
        return outcomes(junit(suite(*cases[:cut], name="rspec1"), suite(*cases[cut:], name="rspec2")))

    runs = [run(random.Random(seed)) for seed in range(8)]
    assert all(run == runs[0] for run in runs) and len(runs[0]) == 7


def test_a_namesake_that_is_always_red_keeps_its_name_when_the_order_changes(junit):
    red, green = (case("Cart pays", inside, "Cart pays") for inside in (FAILURE, ""))
    assert outcomes(junit(suite(red, green))) == outcomes(junit(suite(green, red)))


@pytest.mark.parametrize(
    ("report", "why"),
    [
        ("", "no test ran"),
        (suite(case("a", "<skipped/>")), "no test ran"),
        (suite(case("", "<error/>")), "no test ran"),
        (suite(case("t", '<error message="collection failure"/>', ""), name="pytest"), "no test ran"),
        (suite(case("[build failed]", '<error message="Build error"/>')), "no test ran"),
        (suite(case("a"), '<testcase time="0"/>', name="pytest"), "interrupted"),
        (suite(case("a"), more='errors="1"'), "counts 1 failure"),
        (suite(case("a", FAILURE), '<testcase time="0"/>', name="pytest"), ""),
    ],
    ids=range(8),
)
def test_a_suite_that_ran_nothing_or_stopped_while_green_is_no_whole_run(junit, report, why):
    failure = junit(report).failure
    assert why in failure and bool(failure) == bool(why)


def test_playwright_that_was_interrupted_while_green_is_no_whole_run(tmp_path):
    tests = [{"status": status, "expectedStatus": "passed"} for status in ("expected", "skipped")]
    specs = [{"title": str(number), "tests": [test]} for number, test in enumerate(tests)]
    (tmp_path / "r.json").write_text(
        json.dumps({"config": {}, "suites": [{"title": "a.js", "specs": specs}]})
    )
    assert "stopped before" in read(tmp_path / "r.json").failure


@pytest.mark.parametrize(
    ("error", "named"),
    [
        ("Timed out retrying after 4000ms: Expected to find element: `.pay`, but never found it.", ".pay"),
        ("Timed out retrying: Expected to find element: '.pay', but never found it.", ".pay"),
        (
            '`cy.click()` failed because this element:\n\n`<a id="go">`\n\nis covered by `<div id="x">`',
            "go",
        ),
        ("Timed out retrying after 4000ms: expected '<span#sum.big>' to have text '1'", "sum"),
        ("Expected condition failed: waiting for element to be clickable: By.id: pay (tried for 5 s", "#pay"),
        ('Unable to locate element: {"method":"css selector","selector":"#first\\-name"}', "#first-name"),
        ("Message: Unable to locate element: .pay; For documentation on this error", ".pay"),
        ("Waiting for selector `#pay` failed: Waiting failed: 30000ms exceeded", "#pay"),
        ('element ("#pay") still not displayed after 5000ms', "#pay"),
        ('expected to find css "#pay" but there were no matches', "#pay"),
        ("page.goto: net::ERR_CONNECTION_REFUSED at http://localhost:1/cart", "http://localhost:1/cart"),
        ("expect(1).toBe(2)\n  4 | await page.locator('#pay').click();\n> 5 | expect(1).toBe(2)", ""),
        ("expected '#pay' to equal '#buy'", ""),
    ],
    ids=range(13),
)
def test_only_a_drivers_own_sentence_names_a_place(error, named):
    place = place_in(error)
    assert (*filter(None, (place.page, *place.selectors, dict(place.attributes).get("id"))), "")[0] == named


def test_what_a_test_typed_is_not_stored(junit):
    errors = [
        "expect(locator).toHaveValue() failed\nLocator: locator('#password')\nExpected: 'tulip-heron'",
        "locator.fill: Timeout\nCall log:\n  - waiting for locator('#name')\n  - fill('tulip-heron')",
    ]
    output = junit(suite(*(case(f"t{n}", f"<failure>{error}</failure>") for n, error in enumerate(errors))))
    assert [row["element"] for row in output.tables.findings] == ["#password", "#name"]
    assert "tulip" not in str(output.tables)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><testsuite>&b;</testsuite>', "declares an XML entity"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "other.txt">]><testsuite>&b;</testsuite>', "declares an XML entity"),
        ("<testsuite><testcase", "not valid XML"),
        ("<testsuite>" * 300 + "</testsuite>" * 300, "200 levels"),
        ("<TestRun/>", "not JUnit XML"),
    ],
    ids=range(5),
)
def test_bad_xml(tmp_path, content, message):
    (tmp_path / "a.xml").write_text(content)
    with pytest.raises(ReviewerError, match=message):
        read(tmp_path / "a.xml")


def test_xml_as_a_shell_redirects_it_with_colours(tmp_path):
    failure = "<failure>\x1b[31mnon\x00&#27;[0m payé</failure>"
    text = f'\n<?xml version="1.0" encoding="UTF-8"?>{suite(case("é", failure))}'
    (tmp_path / "a.xml").write_text(text, encoding="utf-16")
    assert read(tmp_path / "a.xml").tables.findings[0]["summary"] == "shop.CartTest › é: non payé"


def test_a_folder_with_a_report_and_its_traces_is_a_red_suite_and_no_sessions(tmp_path):
    folder = copy_study(SUITES / "playwright", tmp_path / "out")
    (folder / "junit.xml").write_bytes(gzip.decompress((folder / "junit.xml.gz").read_bytes()))
    (folder / "coverage.xml").write_text("<coverage><not closed>")
    for output in (read_output(folder, Settings(), OutputOptions()), read(folder)):
        assert (output.is_red, len(outcomes(output)), output.tables.detect) == (True, 13, None)
    assert [exit_status_output(status).is_red for status in (0, 3)] == [False, True]


@pytest.mark.slow
def test_an_imported_suite_is_scored(tmp_path):
    study = write_study(tmp_path, defects="defect_id,page,element\ntotal,/cart.html,#total\nother,/,#x")
    green = gzip.decompress((SUITES / "playwright" / "report.json.gz").read_bytes())
    (tmp_path / "green.json").write_bytes(green.replace(b'"status": "unexpected"', b'"status": "expected"'))
    (tmp_path / "none.xml").write_text("<testsuites/>")
    reviewer("import", tmp_path / "green.json", "--run", "clean", "-C", study)
    reviewer(
        "import", SUITES / "playwright" / "report.json.gz", "--run", "a", "--defect", "total", "-C", study
    )
    reviewer("import", tmp_path / "none.xml", "--run", "b", "--defect", "other", "-C", study)
    verdicts = reviewer_json("score", "-C", study)["verdicts"]
    assert [(row["verdict"], row["basis"]) for row in verdicts] == [("hit", "element"), ("short", None)]
    reviewer("import", SUITES / "playwright" / "results", "--run", "traces", "--population", "p", "-C", study)
    findings = Workspace(study).store.rows("FROM findings WHERE run_id = 'traces' AND type = 'test_failed'")
    assert len(findings) == 2

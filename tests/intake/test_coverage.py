"""What a scan is known to have looked at, and the flags that change what is taken from it."""

import pytest

from reviewer.common.fingerprints import text_fingerprint
from reviewer.scanners.scan_tables import OutputOptions, scan_tables
from tests.intake.reports import PAGE, axe, issue, lighthouse, pa11y_ci, result, sarif, save, scan_of, table
from tests.support import copy_study, reviewer, reviewer_json, write_study


def tables_of(tmp_path, *documents, **options):
    return scan_tables([scan_of(tmp_path, document) for document in documents], OutputOptions(**options))


def looks(output):
    return [tuple(row.values()) for row in output.tables.scanned]


def test_only_a_complete_list_says_what_was_scanned(tmp_path):
    with_artifacts = sarif(result(), artifacts=[{"location": {"uri": "src/a.py"}}])
    assert looks(tables_of(tmp_path, with_artifacts)) == []
    assert looks(tables_of(tmp_path, axe(), with_artifacts)) == []
    assert looks(tables_of(tmp_path, [issue()])) == []
    assert looks(tables_of(tmp_path, [issue()], page="/a")) == [("/a", "", True)]
    assert looks(tables_of(tmp_path, pa11y_ci(a=[], b=[issue()]))) == [("/a", "", True), ("/b", "", True)]


@pytest.mark.parametrize(
    "url", ["chrome-error://chromewebdata/", "about:neterror?e=connectionFailure", "data:,"]
)
def test_a_browsers_error_page_is_not_the_page(tmp_path, url):
    broken = axe(("region", "div"), url=url)
    alone = tables_of(tmp_path, broken, page="/a")
    assert (alone.tables.findings, looks(alone), alone.failure) == ([], [("/a", "", False)], "no page loaded")
    among_others = tables_of(tmp_path, [axe(("list", "ul")), broken])
    assert (len(among_others.tables.findings), among_others.failure) == (1, "")


@pytest.mark.parametrize(
    "more",
    [
        {"runWarnings": ["Lighthouse konnte die Seite nicht zuverlässig laden. (Statuscode: 503)"]},
        {"audits": lighthouse()["audits"] | {"http-status-code": {"score": 0, "displayValue": "503"}}},
    ],
)
def test_lighthouse_on_an_error_status(tmp_path, more):
    output = tables_of(tmp_path, lighthouse() | more)
    assert (output.tables.findings, looks(output)) == ([], [(PAGE, "", False)])
    assert "503" in output.notes[0]


def test_a_rule_that_threw_is_no_possible_finding(tmp_path):
    threw = {
        "id": "list",
        "result": "cantTell",
        "violations": [],
        "incomplete": [{"none": [{"id": "error-occurred"}]}],
    }
    output = tables_of(tmp_path, [threw], page="/a", needs_review=True)
    assert (output.tables.findings, looks(output)) == ([], [("/a", "", True), ("/a", "list", False)])


def test_a_file_that_ruff_could_not_parse_makes_no_miss(tmp_path):
    output = tables_of(tmp_path, sarif(result("invalid-syntax")))
    assert looks(output) == [("src/a.py", "", False), ("*", "", True)]


@pytest.mark.slow
def test_a_file_that_ruff_could_not_parse_hides_no_miss_in_another(tmp_path):
    study = tmp_path / "study"
    defects = "defect_id,page,expects\nbroken,src/a.py,S101\nsound,src/b.py,S101"
    write_study(study, defects=defects, runs="run_id", findings="run_id,finding_id,type")
    report = save(tmp_path / "ruff.json", sarif(result("invalid-syntax")))
    reviewer("import", report, "-C", study, "--run", "r", "--defect", "*")
    verdicts = reviewer_json("score", "-C", study)["verdicts"]
    assert {row["defect_id"]: row["verdict"] for row in verdicts} == {"broken": "short", "sound": "miss"}


@pytest.mark.parametrize(
    ("selector", "spellings"),
    [("main > div > button#pay", '["#pay", "button#pay"]'), ("div#pay > button", ""), ("#pay", "")],
)
def test_lighthouse_also_names_an_element_by_its_own_id(tmp_path, selector, spellings):
    report = lighthouse()
    name = report["categories"]["accessibility"]["auditRefs"][0]["id"]
    report["audits"][name] = {"score": 0, "details": table(selector)}
    findings = tables_of(tmp_path, report).tables.findings
    assert [row["spellings"] for row in findings if row["element"] == selector] == [spellings]


SECTIONS = {
    "type": "list",
    "items": [{"type": "list-section", "value": table(name)} for name in ("#a", "#b")],
}


@pytest.mark.parametrize(
    "report",
    [
        axe(("list", "ul")),
        sarif(result(), result(kind="review"), result(kind="pass")),
        lighthouse(label={"score": 0, "details": SECTIONS}),
        [issue(), issue("warning"), issue("notice")],
        [issue(), issue(runnerExtras={"needsFurtherReview": True})],
    ],
)
def test_undecided_results_are_possible_findings_when_asked_for(tmp_path, report):
    without, asked = (tables_of(tmp_path, report, needs_review=flag) for flag in (False, True))
    assert [finding["certainty"] for finding in without.tables.findings] == ["certain"]
    assert [finding["certainty"] for finding in asked.tables.findings] == ["certain", "possible"]
    assert asked.reports[0].left.total() == without.reports[0].left.total() - 1


def test_accept_failed_keeps_only_a_scan_that_found_something(tmp_path):
    failed = {"executionSuccessful": False}
    with_error = failed | {"toolExecutionNotifications": [{"level": "error", "message": {"text": "No disk"}}]}

    def accepted(invocation, *results):
        output = tables_of(tmp_path, sarif(*results, invocations=[invocation]), accept_failed=True)
        return bool(output.failure), [row["ok"] for row in output.tables.scanned]

    assert tables_of(tmp_path, sarif(result(), invocations=[failed])).failure
    assert accepted(failed, result()) == (False, [])
    assert accepted(failed) == (True, [])
    assert accepted(failed | {"exitSignalName": "SIGKILL"}, result()) == (True, [])
    assert accepted(with_error, result()) == (False, [False])


@pytest.mark.parametrize(
    ("uri", "root", "page"),
    [
        ("file:///ci/my%20job/src/a%20b.py", "/ci/my job", "src/a b.py"),
        ("/ci/job/src/a.py", "/ci/job/", "src/a.py"),
        ("file:///C:/ci/job/src/a.py", "c:\\ci\\job", "src/a.py"),
        ("file:///src/a.py", "/", "src/a.py"),
        ("file:///ci/job-10/a.py", "/ci/job-1", "file:///ci/job-10/a.py"),
    ],
)
def test_a_root_makes_the_paths_under_it_relative(tmp_path, uri, root, page):
    output = tables_of(tmp_path, sarif(result(artifact={"uri": uri})), roots=[root])
    assert output.tables.findings[0]["page"] == page
    assert bool(output.notes) == (page == uri)


def test_a_tools_fingerprint_counts_unless_it_says_nothing(tmp_path):
    def fingerprints(*results):
        return {finding["fingerprint"] for finding in tables_of(tmp_path, sarif(*results)).tables.findings}

    hashed = [
        result(partialFingerprints={"hash": value})
        for value in ("1a2b3c4d5e:1", "1a2b3c4d5e:2", "ffff0000aa:1")
    ]
    assert len(fingerprints(*hashed)) == 2
    withheld = {"fingerprints": {"matchBasedId/v1": "requires login"}}
    assert len(fingerprints(result(**withheld), result(message={"text": "Other"}, **withheld))) == 2


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (("1 user looped", "", "#a"), ("12 users looped", "", "#a"), True),
        (("Redefined from line 3", "", "line 9"), ("Redefined from line 5", "", "line 11"), True),
        (("x", '<input id=":r1:">', "#a"), ("x", '<input id=":r2c:">', "#b"), True),
        (
            ("x", '<a id="f-48213" href="http://localhost:81/">', ""),
            ("x", '<a id="f-905" href="/">', ""),
            False,
        ),
        (
            ("x", '<a id="f-48213" href="//localhost:81">', ""),
            ("x", '<a id="f-90577" href="//localhost:82">', ""),
            True,
        ),
        (("x", "<ul><li>a</li></ul>", "ul"), ("x", "<ul><li>b</li><li>a</li></ul>", "div > ul"), True),
        (("x", "<p>One</p>", "p"), ("x", "<p>Two</p>", "p"), False),
        (("x", '<img src="1.png">', "img"), ("x", '<img src="2.png">', "img"), False),
        (("tmp1 is unused", "", "line 1"), ("tmp2 is unused", "", "line 1"), False),
        (("Magic value `5`", "", "line 1"), ("Magic value `7`", "", "line 1"), False),
        (("x", "", "#a"), ("x", "", "#b"), False),
    ],
)
def test_what_a_fingerprint_ignores(one, other, is_same):
    assert (text_fingerprint(*one) == text_fingerprint(*other)) == is_same


@pytest.mark.slow
def test_events_are_imported_and_detected_unless_told_not_to(tmp_path):
    study = write_study(tmp_path / "study", defects="defect_id,page,element\nd,/,#buy")
    events = tmp_path / "clicks.csv"
    events.write_text("session_id,seq,action,page,element,changed\ns,1,click,/,#buy,false\n")
    flags = ("import", events, "--run", "r", "--defect", "d", "-C", study)
    first = reviewer_json(*flags, "--no-detect")
    assert (first["sessions"], first["events"], first["findings"]) == (1, 1, 0)
    assert [finding["type"] for finding in reviewer_json(*flags, "--replace")["new"]] == ["dead_click"]
    assert "only with" in reviewer(*flags, "--needs-review", status=2).stderr
    assert "separate runs" in reviewer(*flags, save(tmp_path / "axe.json", axe()), status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("case", ["semgrep-rule-timeout", "semgrep-parse-error"])
def test_a_file_that_semgrep_skipped_is_short_and_any_other_is_a_miss(tmp_path, case):
    study = copy_study(f"cases/scans/{case}", tmp_path / "study")
    reviewer("import", study / "clean.json", "--run", "clean", "-C", study)
    reviewer("import", study / "seeded.json", "--run", "seeded", "--defect", "*", "-C", study)
    verdicts = {row["defect_id"]: row["verdict"] for row in reviewer_json("score", "-C", study)["verdicts"]}
    assert verdicts == {"skipped": "short", "other_file": "miss"}


@pytest.mark.parametrize(
    ("messages", "skipped"),
    [
        (["Timeout when running a on my app/x.py:\n "], [("my app/x.py", "a")]),
        ([f"Timeout when running {rule} on x.py:\n " for rule in "abc"], [("x.py", "")]),
        (["Out of memory when running a on ./x.py:\n Heap space exceeded"], [("x.py", "")]),
        (["Lexical error at line C:\\src\\x.py:12:\n unrecognized symbol"], [("C:/src/x.py", "")]),
        (["Rule parse error in rule a:\n Missing field"], []),
    ],
)
def test_semgrep_names_what_it_skipped_in_a_message(tmp_path, messages, skipped):
    notifications = [{"level": "warning", "message": {"text": text}} for text in messages]
    invocation = {"executionSuccessful": True, "toolExecutionNotifications": notifications}
    rows = tables_of(tmp_path, sarif(driver={"name": "Semgrep OSS"}, invocations=[invocation])).tables.scanned
    assert [row["page"] for row in rows if row["ok"] and row["page"] != "*"] == [
        f for f, rule in skipped if rule
    ]
    assert [(row["page"], row["type"]) for row in rows if not row["ok"]] == skipped

from collections import Counter

import pytest

from reviewer.common.errors import ReviewerError
from reviewer.scanners.reports import read_report
from reviewer.scanners.scan_tables import OutputOptions, scan_tables
from tests.intake.reports import PAGE, axe, issue, lighthouse, pa11y_ci, places, result, sarif, scan_of, table


def test_real_axe_json_and_sarif_give_the_same_findings(shared_data):
    scans = [read_report(shared_data / "reports" / name) for name in ("axe.json", "axe.sarif")]
    first, second = (sorted(finding._replace(severity="") for finding in scan.findings) for scan in scans)
    assert first == second
    counts = Counter(finding.type for finding in first)
    assert counts.most_common(4) == [
        ("image-alt", 33),
        ("region", 22),
        ("link-name", 7),
        ("color-contrast", 2),
    ]
    assert counts.total() == 67
    assert scans[0].left == scans[1].left == {"passed": 590, "not applicable": 64, "needing review": 2}


def test_real_lighthouse_and_pa11y(shared_data):
    counts = Counter(f.type for f in read_report(shared_data / "reports" / "lighthouse.json").findings)
    assert counts == {"image-alt": 9, "label": 3, "link-name": 2, "html-has-lang": 1, "landmark-one-main": 1}
    assert [f.page for f in read_report(shared_data / "reports" / "pa11y.json").findings] == [""] * 7


def test_axe_list_with_frames_and_shadow_roots(tmp_path):
    scan = scan_of(
        tmp_path, [axe(("label", ["iframe", ["my-form", "input"]])), axe(("list", "ul"), url="/b")]
    )
    assert places(scan) == [("label", PAGE, "iframe;my-form,input"), ("list", "/b", "ul")]
    assert scan.left == {"passed": 4, "needing review": 2, "not applicable": 2}


def test_axe_raw_reporters(tmp_path):
    rules = [{"id": "label", "result": "failed", "violations": [{"node": {"selector": ["#a"]}}]}]
    assert places(scan_of(tmp_path, rules)) == [("label", "", "#a")]
    assert places(scan_of(tmp_path, {"raw": rules, "env": {"url": "/x"}})) == [("label", "/x", "#a")]


@pytest.mark.parametrize(
    ("fields", "left"),
    [
        ({}, None),
        ({"level": "note"}, None),
        ({"level": "none"}, "informational"),
        ({"kind": "review"}, "needing review"),
        ({"kind": "pass"}, "passed"),
        ({"baselineState": "absent"}, "only in the baseline"),
        ({"baselineState": "unchanged", "suppressions": []}, None),
        ({"suppressions": [{"kind": "inSource"}]}, "suppressed"),
        ({"suppressions": [{"status": "accepted"}, {"status": "rejected"}]}, None),
        ({"suppressions": [{"status": "underReview"}]}, None),
    ],
)
def test_sarif_takes_failures_only(tmp_path, fields, left):
    scan = scan_of(tmp_path, sarif(result(**fields)))
    assert (len(scan.findings), scan.left) == ((0, {left: 1}) if left else (1, {}))


def test_sarif_reads_every_run(tmp_path):
    log = sarif(result("A"))
    log["runs"] += sarif(result("B"), driver={"name": "other"})["runs"]
    scan = scan_of(tmp_path, log)
    assert [finding.type for finding in scan.findings] == ["A", "B"]
    assert scan.detectors == {"lint 1.0", "other 1.0"}


def test_sarif_rules_levels_and_messages(tmp_path):
    rules = [
        {
            "id": "A",
            "defaultConfiguration": {"level": "error"},
            "messageStrings": {"m": {"text": "{1} {{{0}}}"}},
        },
        {"id": "B", "defaultConfiguration": {"level": "error"}},
    ]
    override = {"descriptor": {"index": 1}, "configuration": {"level": "note"}}
    log = sarif(
        result(None, ruleIndex=0, message={"id": "m", "arguments": ["x", "y"]}),
        result("A/sub", ruleIndex=-1, message={"id": "shared"}),
        result("B"),
        result(None, rule={"index": 0, "toolComponent": {"index": 0}}),
        result(None),
        driver={"rules": rules, "globalMessageStrings": {"shared": {"text": "Shared"}}},
        extensions=[{"name": "pack", "rules": [{"id": "X"}]}],
        invocations=[{"executionSuccessful": True, "ruleConfigurationOverrides": [override]}],
    )
    assert [(f.type, f.severity, f.summary) for f in scan_of(tmp_path, log).findings] == [
        ("A", "error", "y {x}"),
        ("A/sub", "error", "Shared"),
        ("B", "note", "Bad"),
        ("X", "warning", "Bad"),
        ("no-rule-id", "warning", "Bad"),
    ]


def test_sarif_locations(tmp_path):
    log = sarif(
        result(artifact={"index": 0}),
        result(artifact={"uri": "a.html", "uriBaseId": "WEB"}, region={"snippet": {"text": " x  = 1\n"}}),
        result(artifact={"uri": "./b.py", "uriBaseId": "%SRCROOT%"}),
        result(locations=[{"logicalLocations": [{"index": 0}]}], analysisTarget={"uri": "lib.dll"}),
        result(locations=[]),
        artifacts=[{"location": {"uri": "my%20file.c", "uriBaseId": "SRC"}}],
        logicalLocations=[{"name": "f", "fullyQualifiedName": "N.f"}],
        originalUriBaseIds={
            "SRC": {"uri": "src/", "uriBaseId": "ROOT"},
            "ROOT": {"uri": "file:///build/77/"},
            "WEB": {"uri": "https://shop.example/help/"},
        },
    )
    assert [place[1:] for place in places(scan_of(tmp_path, log))] == [
        ("src/my file.c", "line 3"),
        ("https://shop.example/help/a.html", "x = 1"),
        ("b.py", "line 3"),
        ("lib.dll", "N.f"),
        ("", ""),
    ]


@pytest.mark.parametrize(
    "wrap", [lambda r: r, lambda r: [r], lambda r: {"lighthouseResult": r}, lambda r: {"steps": [{"lhr": r}]}]
)
def test_lighthouse_in_each_wrapper(tmp_path, wrap):
    scan = scan_of(tmp_path, wrap(lighthouse() | {"runtimeError": {"code": "NO_ERROR"}}))
    assert places(scan) == [("label", PAGE, "#a"), ("label", PAGE, "#b")]
    assert scan.left == {"passed": 1, "needing review": 1, "in other categories": 1}
    assert not scan.breakdowns


def test_lighthouse_other_categories(tmp_path):
    assert places(scan_of(tmp_path, lighthouse(), "seo"))[0] == ("meta-description", PAGE, "")
    assert len(scan_of(tmp_path, lighthouse(), "all").findings) == 3


def test_lighthouse_leaves_the_section_to_review(tmp_path):
    sections = [{"type": "list-section", "value": table(selector)} for selector in ("#sure", "#unsure")]
    scan = scan_of(tmp_path, lighthouse(label={"score": 0, "details": {"type": "list", "items": sections}}))
    assert places(scan) == [("label", PAGE, "#sure")]
    assert scan.left["needing review"] == 2


def test_lighthouse_2(tmp_path):
    audits = {
        "label": {"score": False, "details": {"type": "list", "items": [{"type": "node", "selector": "#a"}]}},
        "list": {"score": True},
        "focus": {"score": False, "manual": True, "informative": True},
    }
    categories = [{"id": "accessibility", "audits": [{"id": name} for name in audits]}]
    report = {"lighthouseVersion": "2.9.1", "url": PAGE, "audits": audits, "reportCategories": categories}
    assert places(scan_of(tmp_path, report)) == [("label", PAGE, "#a")]


def test_pa11y_takes_errors_only(tmp_path):
    issues = [issue(), issue("warning"), issue("notice"), issue(runnerExtras={"needsFurtherReview": True})]
    reports = {"": issues, "/p": {"pageUrl": "/p", "issues": issues}, "/ci": pa11y_ci(ci=issues, clean=[])}
    for page, report in reports.items():
        scan = scan_of(tmp_path, report)
        assert places(scan) == [("H37", page, "img")]
        assert scan.left == {"warnings": 1, "notices": 1, "needing review": 1}


@pytest.mark.parametrize(
    ("report", "reason"),
    [
        (sarif(invocations=[{"executionSuccessful": False, "exitCodeDescription": "No disk"}]), "No disk"),
        (sarif(results=None), "no list of results"),
        (lighthouse() | {"runtimeError": {"code": "NO_FCP"}, "categories": {}}, "NO_FCP"),
        (
            lighthouse(label={"scoreDisplayMode": "error"}, list={"scoreDisplayMode": "error"}),
            "any of the audits",
        ),
        (pa11y_ci(a=[issue()], b=[{"message": "net::ERR_FAILED"}]), "/b failed to load: net::ERR_FAILED"),
    ],
)
def test_a_scan_that_broke_says_so(tmp_path, report, reason):
    assert reason in scan_tables([scan_of(tmp_path, report)], OutputOptions()).failure


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ({"hello": 1}, "not a report of SARIF"),
        ({"version": "1.0.0", "runs": []}, "SARIF '1.0.0'"),
        (sarif(result(message="text")), r"at runs\[0\].results\[0\].message: expected an object"),
        (sarif(result(kind="Failed")), "'Failed' is not one of fail"),
        ([issue("Error")], "'Error' is not one of error"),
        ([axe(), {"error": "timeout"}], r"at \[1\]"),
        (lighthouse() | {"categories": {"seo": {}}}, "no category 'accessibility'. Known: seo"),
    ],
)
def test_refusals_name_the_place(tmp_path, report, message):
    with pytest.raises(ReviewerError, match=message):
        scan_of(tmp_path, report)

"""Secrets are planted in every field of every source. None reaches the study, the output or a model."""

import csv
import html
import json
import sys
import zipfile
from itertools import cycle

import pytest

from reviewer.harness.plant.pictures import Pictures
from reviewer.harness.plant.request import PlantRequest
from reviewer.redaction import Redactor
from reviewer.study.schema import TABLES
from tests.harness.support import Bench
from tests.intake import reports
from tests.personas.support import chat_reply, serving
from tests.planting.support import JSON, served
from tests.redaction.planting import Planter
from tests.support import ROOT, reviewer, write_study

RECORDINGS = ROOT / "tests" / "traces"
REPORTS = {
    "axe": reports.axe(("label", "#a", "No label"), ("label", "#b")),
    "sarif": reports.sarif(
        reports.result(region={"startLine": 3, "snippet": {"text": "x"}}, partialFingerprints={"a": "b"}),
        invocations=[
            {"executionSuccessful": True, "toolExecutionNotifications": [{"message": {"text": "Hm"}}]}
        ],
    ),
    "lighthouse": reports.lighthouse(),
    "pa11y": {"pageUrl": "/a", "documentTitle": "A", "issues": [reports.issue(context="<img>")]},
    "earl": {
        "@context": "https://act-rules.github.io/earl-context.json",
        "@graph": [
            {
                "@type": "Assertion",
                "assertedBy": {"title": "Checker"},
                "subject": {"source": "https://shop.example/"},
                "test": {"title": "label"},
                "result": {"outcome": "earl:failed", "description": "No label", "pointer": "#a"},
            }
        ],
    },
    "playwright": {
        "config": {"version": "1.62.0"},
        "stats": {"startTime": "2026-03-01T10:00:00.000Z"},
        "errors": [],
        "suites": [
            {
                "title": "a.spec.ts",
                "specs": [
                    {
                        "title": "pays",
                        "file": "a.spec.ts",
                        "tests": [
                            {
                                "projectName": "phone",
                                "status": "unexpected",
                                "results": [{"status": "failed", "errors": [{"message": "locator('#a')"}]}],
                            }
                        ],
                    }
                ],
            }
        ],
    },
}


@pytest.fixture
def planter(request):
    return Planter(request.node.name)


@pytest.fixture
def study(tmp_path):
    folder = write_study(tmp_path / "study", defects="defect_id,page\ndead,/bag")
    reviewer("init", folder)
    return folder


def check_import(planter, study, *words):
    said = [reviewer("import", *words, "--run", "r", "-C", study).output]
    assert planter.leaks(study, *said) == []
    assert any("[removed" in path.read_text("utf-8") for path in study.glob("*/*.csv"))


@pytest.mark.parametrize("name", REPORTS)
def test_reports(planter, study, unscored, tmp_path, name):
    structure = {
        "type",
        "scoreDisplayMode",
        "status",
        "timestamp",
        "startTime",
        "@context",
        "@type",
        "outcome",
    }
    structure |= {"sarif": {"version"}, "lighthouse": {"id"}, "axe": {"name"}}.get(name, set())
    report = reports.save(tmp_path / "report.json", planter.throughout(REPORTS[name], structure))
    check_import(planter, study, report)


def test_junit(planter, study, tmp_path):
    report = """<testsuite name="{}" hostname="{}"><properties><property name="a" value="{}"/></properties>
    <testcase classname="{}" name="pays {}" file="{}"><failure message="{}" type="{}">{}</failure>
    <system-out>{}</system-out></testcase>
    <testcase name="skips {}"><skipped message="{}"/></testcase></testsuite>"""
    (tmp_path / "junit.xml").write_text(report.format(*(html.escape(planter.secret(n)) for n in range(12))))
    check_import(planter, study, tmp_path / "junit.xml")


def test_a_table_of_events(planter, study, tmp_path):
    texts = [
        column.name for column in TABLES["events"].columns if column.kind == "text" and not column.choices
    ]
    texts += ["persona", "archetype", "outcome", "goal_page", "value", "Cookie", "device"]
    shared = {name: planter.secret(name) for name in texts if name not in ("time", "run_id", "screenshot")}
    shared["spellings"] = json.dumps([shared["spellings"]])
    shared["broken_images"] = json.dumps([[shared["broken_images"]]])
    rows = [shared | {"action": action, "changed": "false"} for action in ("view", "type", *["click"] * 4)]
    with (tmp_path / "log.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows([*rows, shared])
    check_import(planter, study, tmp_path / "log.csv")


@pytest.mark.slow
def test_a_browser_use_history(planter, study, tmp_path):
    history = json.loads((RECORDINGS / "recordings/browser-use-faults.json").read_text("utf-8"))
    planted = planter.throughout(history, {"screenshot", "screenshot_path"})
    check_import(planter, study, reports.save(tmp_path / "history.json", planted))


@pytest.mark.slow
def test_an_rrweb_recording(planter, study, tmp_path):
    events = json.loads((RECORDINGS / "recordings/rrweb-faults.json").read_text("utf-8"))
    planted = planter.throughout(events, {"tagName", "plugin", "level"})
    check_import(planter, study, reports.save(tmp_path / "events.json", planted))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["recordings/playwright-faults.zip", "tested/assertion.zip"])
def test_a_playwright_trace(planter, study, tmp_path, name):
    structure = {"type", "method", "class", "origin", "callId", "stepId", "parentId", "pageId", "frameId"}
    structure |= {
        "snapshotName",
        "beforeSnapshot",
        "inputSnapshot",
        "afterSnapshot",
        "pageref",
        "messageType",
    }
    with zipfile.ZipFile(RECORDINGS / name) as real, zipfile.ZipFile(tmp_path / "trace.zip", "w") as planted:
        for member in real.namelist():
            if member.endswith((".trace", ".network")):
                lines = (json.loads(line) for line in real.read(member).splitlines())
                planted.writestr(
                    member, "\n".join(json.dumps(planter.throughout(line, structure)) for line in lines)
                )
    check_import(planter, study, tmp_path / "trace.zip")


@pytest.mark.slow
@pytest.mark.parametrize("exit_status", [0, 3])
def test_a_detector_under_the_harness(tmp_path, monkeypatch, exit_status):
    planter, bench = Planter(3), Bench(tmp_path, zebra="bad #new")
    planter.planted["plain old words"] = "a variable"
    monkeypatch.setenv("DEPLOY_PASSWORD", "plain old words")
    finding = {name: planter.secret(name) for name in ("type", "page", "element", "summary", "note")}
    (tmp_path / "detector.py").write_text(f"""import csv, os, sys
print({planter.secret("stdout")!r}, os.environ["DEPLOY_PASSWORD"])
print({planter.secret("stderr")!r}, file=sys.stderr)
with open(os.environ["REVIEWER_OUTPUT"] + "/findings.csv", "w") as file:
    csv.writer(file).writerows([{list(finding)!r}, {list(finding.values())!r}])
sys.exit({exit_status} and os.rename(file.name, file.name + ".txt") or {exit_status})""")
    result = bench.run(command=(sys.executable, tmp_path / "detector.py"), status=min(exit_status, 1))
    assert planter.leaks(bench.study, result.output) == []


@pytest.mark.slow
def test_planting_in_an_api(planter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    planter.planted |= {"plain old words": "a variable", "AbQxWvBkZpLm": "a short link"}
    monkeypatch.setenv("DEPLOY_PASSWORD", "plain old words")
    paths = [f"/doc/{planter.token('path')}", f"/me?key={planter.token('query')}", "/reset/AbQxWvBkZpLm"]
    answer = json.dumps({"price": 3, planter.token("key"): 4, "about": planter.secret("value")})
    case = f'<testcase name="opens {html.escape(planter.secret("test"))}">%s</testcase>'
    (tmp_path / "suite.py").write_text(f"""import os, urllib.request
got = [urllib.request.urlopen(os.environ["REVIEWER_URL"] + path).read().decode() for path in {paths!r}]
red = "" if got == [{answer!r}] * 3 else f"<failure>{{got}} {{os.environ['DEPLOY_PASSWORD']}}</failure>"
open(os.environ["REVIEWER_OUTPUT"] + "/junit.xml", "w").write("<testsuite>" + {case!r} % red + "</testsuite>")
""")
    with served(lambda _: (200, JSON, answer)) as url:
        command = (sys.executable, "-S", "suite.py", f"--token={planter.token('argument')}")
        said = reviewer("plant", url, "--operator", "wrong_json", "--max-defects", 3, "--", *command).output
    assert "noticed 3 of 3" in said and planter.leaks(tmp_path / "study", said) == []


def test_the_picture_of_a_planted_defect_is_drawn_without_secrets_or_facts(planter, monkeypatch):
    monkeypatch.setenv("TOWN", "Little Snoring")
    request = PlantRequest("", None, walk_flags=("--fact", "name=Kim Heron", "--fact-env", "town=TOWN"))
    page = f"""<style>p > b::after {{content: "Kim Heron"}}</style><p data-v="Little Snoring">Hi, Kim Heron
    <input value="{planter.token("value")}"> {planter.secret("text")}"""
    drawn = Pictures(None, Redactor(request.secrets()), print)._redacted(page)
    assert [secret for secret in ("Heron", "Snoring", *planter.planted) if secret in drawn] == []
    assert 'p > b::after {content: "{name}"}' in drawn


@pytest.mark.slow
def test_a_walk_and_its_requests_to_a_model(study, has_browser):
    pytest.importorskip("openai", reason="the extra `model` is not installed")
    planter = Planter(4)

    def text(field):
        return html.escape(planter.secret(field))

    page = f"""<title>{text("title")}</title><h1>{text("heading")}</h1>
    <button id="{text("id")}" class="{text("class")}" title="{text("tip")}"
        onclick="throw Error('Denied: ' + this.dataset.why)"
        data-why="{text("error")}">{text("label")}</button>
    <button data-testid="{text("test id")}" aria-label="{text("aria")}">Dead</button>
    <button onclick="fetch('/fail?token={planter.token("request")}'); confirm(this.dataset.ask)"
        data-ask="{text("dialog")}">Send</button>
    <a href="/me?access_token={planter.token("query")}">Me</a>
    <a href="/bag;jsessionid={planter.token("path")}">Bag</a>
    <input name="{text("name")}" placeholder="{text("placeholder")}" value="{text("value")}">
    <select><option>{text("option")}</select><img alt="{text("alt")}" src="/{planter.token("image")}.png">"""
    moves = cycle([("click", number) for number in (1, 2, 2, 2, 3, 4, 5, 99)] + [("give_up", 0)])

    def answer(_):
        action, control = next(moves)
        return chat_reply(json.dumps({"action": action, "control": control, "why": planter.secret("answer")}))

    pages = dict.fromkeys(["/", "/me", "/bag"], page)
    with serving(pages) as site, serving({"/v1/chat/completions": answer}) as model:
        words = ("walk", f"{site.url}/?key={planter.token('start')}", "--want", "Launch", "-C", study)
        words += ("--until-text", "Well done", "--sessions", "1")
        said = [
            reviewer(*words, "--run", "personas").output,
            reviewer(*words, "--run", "model", "--model", "any", "--model-url", f"{model.url}/v1").output,
        ]
    said += [reviewer("sql", "FROM events", "-C", study).output, *(body for _, body, _ in model.requests)]
    assert len(model.requests) > 5 and planter.leaks(study, *said) == []
    stored = "".join(path.read_text("utf-8") for path in study.glob("events/*.csv"))
    assert all(kept in stored for kept in ("Denied", ",/me?", ",/bag,"))

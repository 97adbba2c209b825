"""`reviewer walk` as a user runs it: the study that it writes, its guards, a model, and being killed."""

import csv
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

import pytest
from click.testing import CliRunner

from reviewer.api import Study
from reviewer.cli.walk import walk_command
from reviewer.common.errors import ReviewerError
from reviewer.study.create import create_study
from tests.personas.support import Answer, chat_reply, serving

LAUNCH = ("--want", "Launch", "--until-text", "Well done")
WORKS = "<button id=it onclick=\"document.body.append('Well done')\">Launch</button>"
SECRET = "correct horse/9"
slow = pytest.mark.slow


@pytest.fixture
def walk(tmp_path):
    pytest.importorskip("playwright", reason="the extra `walk` is not installed")

    def run(*words, status=0):
        result = CliRunner().invoke(walk_command, ["-C", tmp_path / "study", *words], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def table(folder, name, run_id=None):
    rows = []
    for path in sorted(folder.glob(f"study/{name}/*.csv")):
        rows += csv.DictReader(path.read_text("utf-8").splitlines())
    return [row for row in rows if run_id is None or row.pop("run_id") == run_id]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["localhost:1", "--goal", "buy"], "--goal needs a goal"),
        (["localhost:1", "--want", "Launch"], "Say when they are done"),
        (LAUNCH, "Give the app's URL"),
        (["localhost:1", *LAUNCH, "--model", "any"], "Neither has a default"),
        (["localhost:1", *LAUNCH, "--fact", "name"], "--fact takes NAME=VALUE"),
        (["localhost:1", *LAUNCH, "--fact-env", "name=NOT_SET_HERE"], "which is not set"),
        (["localhost:1", *LAUNCH, "--defect", "dead"], "no study, and so no defect 'dead'"),
        (["--serve", "echo No such app; exit 3", *LAUNCH], "status 3 before it listened.\n. No such app"),
    ],
)
def test_a_bad_request_is_refused_and_leaves_nothing(walk, tmp_path, words, message):
    with pytest.raises(ReviewerError, match=message):
        walk(*words)
    assert not (tmp_path / "study").exists()


def test_an_app_that_is_not_running_is_named(walk):
    with serving() as stopped:
        pass
    with pytest.raises(ReviewerError, match=f"Nothing answers at {stopped.url}"):
        walk(stopped.url, *LAUNCH)


def test_without_the_extra_it_says_what_to_install(walk, monkeypatch):
    monkeypatch.setattr("reviewer.cli.walk.find_spec", lambda name: None)
    with pytest.raises(ReviewerError, match="pip install playwright snowballstemmer") as refusal:
        walk("localhost:1", *LAUNCH)
    assert "install reviewer" not in str(refusal.value)


def test_a_model_without_its_extra_says_what_to_install(walk, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    monkeypatch.delitem(sys.modules, "reviewer.sessions.walk.model", raising=False)
    with pytest.raises(ReviewerError, match=r"pip install '\.\[model\]'"):
        walk("localhost:1", *LAUNCH, "--model", "any", "--model-url", "http://localhost:1/v1")


@slow
def test_a_planted_defect_is_a_hit_and_a_harmless_one_has_no_effect(walk, has_browser, site, tmp_path):
    create_study(tmp_path / "study")
    (tmp_path / "study/defects.csv").write_text("defect_id,page,element\ndead,/,#it\nfaint,/,#it\n")
    site.pages["/"] = WORKS
    walk(site.url, *LAUNCH, "--sessions", "3", "--run", "clean")
    walk(site.url, *LAUNCH, "--sessions", "3", "--run", "faint", "--defect", "faint")
    site.pages["/"] = "<button id=it data-testid=launch>Launch</button>"
    said = walk(site.url, *LAUNCH, "--sessions", "3", "--run", "dead", "--defect", "dead").output
    assert "3 of 3 got stuck at step 1, 'Launch' (until text 'Well done').\n  On / they saw 'Launch'." in said
    verdicts = Study(tmp_path / "study").sql("SELECT defect_id, verdict, basis FROM verdicts ORDER BY 1")
    assert verdicts.rows() == [("dead", "hit", "element"), ("faint", "no_effect", None)]
    pictures = [event["screenshot"] for event in table(tmp_path, "events") if event["screenshot"]]
    assert len(pictures) == 1
    assert (tmp_path / "study" / pictures[0]).read_bytes().startswith(b"\x89PNG")


@slow
def test_a_seed_gives_the_same_events_however_many_walk_at_once(walk, has_browser, site, tmp_path):
    links = "".join(f"<a href=/{name}>{name}</a> " for name in ("", "news", "tools", "shop"))
    clock = "<p id=c></p><script>setInterval(() => c.textContent = new Date().toISOString(), 300)</script>"
    delays = cycle([0, 0.05, 0.01, 0.1, 0])
    site.pages["/data"] = lambda _: Answer("Well done", delay=next(delays))
    site.pages.update(dict.fromkeys(["/", "/news", "/shop"], links + clock))
    site.pages["/tools"] = f"""{links}{clock}<button onclick="Math.random() < 0.5 &&
        fetch('/data').then(r => r.text()).then(text => document.body.append(text))">Launch</button>"""
    for run_id, sessions, jobs, seed in (
        ("one", 6, 1, 1),
        ("all", 6, 6, 1),
        ("few", 2, 2, 1),
        ("other", 2, 2, 2),
    ):
        walk(site.url, *LAUNCH, *f"--run {run_id} --sessions {sessions} --jobs {jobs} --seed {seed}".split())
    one, together, few, other = (table(tmp_path, "events", run) for run in ("one", "all", "few", "other"))
    assert {event["changed"] for event in one if "Launch" in event["element"]} == {"true", "false", ""}
    for event in (*one, *together, *few, *other):
        event["screenshot"] = ""
    assert together == one
    assert few == one[: len(few)] != other


@slow
def test_a_replicate_keeps_the_personas_and_changes_their_draws(
    walk, has_browser, site, tmp_path, monkeypatch
):
    site.pages["/"] = """<button onclick="Math.random() < 0.5 && document.body.append('Well done')">Launch"""
    for replicate in "12":
        walk(site.url, *LAUNCH, "--sessions", "4", "--run", replicate, "--replicate", replicate)
    people = [[row["persona"] for row in table(tmp_path, "sessions", run)] for run in "12"]
    first, second = ([event["changed"] for event in table(tmp_path, "events", run)] for run in "12")
    assert people[0] == people[1]
    assert first != second
    monkeypatch.setenv("REVIEWER_OUTPUT", str(tmp_path))
    monkeypatch.setenv("REVIEWER_REPLICATE", "2")
    walk(site.url, *LAUNCH, "--sessions", "4")
    harnessed = csv.DictReader((tmp_path / "events.csv").read_text("utf-8").splitlines())
    assert [event["changed"] for event in harnessed] == second


@slow
@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"])
def test_the_browser_reaches_no_other_port_or_host_unless_it_is_allowed(walk, has_browser, site, host):
    with serving({"/": WORKS}, host=host) as other:
        endpoint = other.url.removeprefix("http://")
        site.pages["/away"] = Answer(status=302, headers={"Location": other.url})
        site.pages["/"] = f"""<a href=/away>Launch</a> <a href={other.url}>Launch there</a>
        <button onclick="window.open('{other.url}')">Launch a tab</button>
        <img src={other.url}/image><iframe src={other.url}/frame></iframe>
        <script>fetch('{other.url}/fetch'); navigator.sendBeacon('{other.url}/beacon');
        new WebSocket('{other.url.replace("http", "ws")}/socket');
        new Worker(URL.createObjectURL(new Blob(["fetch('{other.url}/worker')"])))</script>"""
        result = walk(site.url, *LAUNCH, "--sessions", "1", "--json")
        assert other.requests == []
        assert f"kept from '{endpoint}'" in result.stderr
        report = json.loads(result.stdout)
        assert report["outcomes"]["gave_up"] == 1
        assert [finding for finding in report["findings"] if finding["certainty"] == "certain"] == []
        assert "1 done" in walk(site.url, *LAUNCH, "--sessions", "1", "--allow-host", endpoint).output
        assert {"/fetch", "/beacon", "/socket", "/worker"} <= {path for path, _, _ in other.requests}


@slow
@pytest.mark.parametrize("user", [0, 1000])
def test_the_browser_keeps_its_sandbox_unless_it_is_root(walk, site, tmp_path, monkeypatch, user):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$@" > "$0.arguments"; exit 1')
    browser.chmod(0o755)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    with pytest.raises(ReviewerError, match="didn't start"):
        walk(site.url, *LAUNCH, "--browser", str(browser))
    arguments = (tmp_path / "browser.arguments").read_text().split()
    assert ("--no-sandbox" in arguments) == ("--in-process-gpu" in arguments) == (user == 0)
    assert "--site-per-process" in arguments


@slow
def test_a_password_in_the_url_logs_in_and_is_kept_nowhere(walk, has_browser, tmp_path):
    case = Path(__file__).parents[1] / "data/cases/walks/walk-basic-auth"
    flags = ["--serve", f"{shlex.join([sys.executable, str(case / 'serve.py')])} $PORT", "--json"]
    flags += ["--goals", case / "walk.toml", "--sessions", "1"]
    alive, dead = (walk(f"http://demo:plum-tree-7@127.0.0.1/{query}", *flags) for query in ("", "?dead"))
    assert (json.loads(alive.stdout)["outcomes"]["done"], json.loads(alive.stdout)["findings"]) == (1, [])
    found = [(row["type"], row["element"], row["certainty"]) for row in json.loads(dead.stdout)["findings"]]
    assert ("dead_click", "#total", "certain") in found
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("study/**/*") if path.is_file())
    assert b"plum-tree" not in stored + (alive.output + dead.output).encode()


@slow
def test_a_pages_tokens_are_gone_and_its_errors_are_no_formulas(walk, has_browser, site, tmp_path):
    token = "h4Tn8Wc2Lr6Yb9Kd3Fs7Gm5Xp1Vz0QeA"
    thrown = [f"Denied: Bearer {token}", f"Cookie: s={token}", "=1+1"]
    site.pages["/"] = f"<a href=/me?access_token={token}>Me</a> <a href='/bag;jsessionid={token}'>Bag</a>"
    site.pages["/"] += "".join(f"<button onclick=\"throw '{text}'\">{text[:2]}</button>" for text in thrown)
    said = walk(site.url).output
    stored = "".join(path.read_text("utf-8") for path in tmp_path.glob("study/**/*.csv"))
    assert token not in stored + said
    assert ",=1+1" not in stored
    events = Study(tmp_path / "study").sql("SELECT to_page, page_error FROM events").rows()
    assert {"/me", "/bag"} <= {re.split("[?;]", page or "")[0] for page, _ in events}
    assert {error[:6] for _, error in events if error} == {"=1+1", "Cookie", "Denied"}


@slow
def test_a_fact_reaches_no_table_picture_or_model(walk, has_browser, site, tmp_path, monkeypatch):
    monkeypatch.setenv("WALK_SECRET", SECRET)
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    site.pages["/"] = "<form action=/next><input name=code placeholder=Code><button>Launch</button></form>"
    site.pages[
        "/next"
    ] = """<body><input id=f><p id=p></p><p id=a></p><p id=q></p><p id=t></p><style id=s></style>
    <style>#a::before {content: attr(data-v); position: fixed; bottom: 0}</style>
    <button id=b onclick="throw Error(f.value)"></button>
    <script>f.value = p.textContent = new URLSearchParams(location.search).get('code');
    b.innerHTML = '<span style="display:inline-block;width:300px">Launch ' + f.value;
    f.style = 'display:block'; a.dataset.v = f.value; s.innerHTML = `#q::after {content: "${f.value}"}`;
    t.textContent = 'Bearer h4Tn8Wc2Lr6Yb9Kd3Fs7Gm5Xp1Vz0Qe' + f.value.length</script>"""
    script = [("type", 1, "{code}"), ("click", 2, ""), ("click", 2, ""), ("give_up", 0, "")]
    answers = cycle(
        json.dumps(dict(zip(("action", "control", "text"), move, strict=True))) for move in script
    )
    with serving({"/v1/chat/completions": lambda _: chat_reply(next(answers))}) as model:
        flags = (*LAUNCH, "--fact-env", "code=WALK_SECRET", "--sessions", "1")
        flags += ("--model", "stand-in", "--model-url", f"{model.url}/v1")
        said = walk(site.url, *flags).output
        monkeypatch.setenv("WALK_SECRET", "another value")
        walk(site.url, *flags)
    assert "/next?code=correct+horse%2F9" in [path for path, _, _ in site.requests]
    assert {headers["authorization"] for _, _, headers in model.requests} == {"Bearer made-up-key"}
    tables = "".join(path.read_text("utf-8") for path in tmp_path.glob("study/**/*.csv"))
    told = tables + said + "".join(body for _, body, _ in model.requests)
    assert "horse" not in told and "h4Tn8" not in told
    assert "Error: {code}" in tables
    first, second = (path.read_bytes() for path in tmp_path.glob("study/screenshots/*/*.png"))
    assert first == second


@slow
def test_a_malformed_answer_is_an_invalid_event_and_no_struggle(walk, has_browser, site, tmp_path):
    site.pages["/"] = WORKS
    answers = [
        "Sure!",
        '{"action": "click", "control": 9}',
        '```json\n{"action": "click", "control": 1, "note": "Go"}```',
    ]
    with serving({"/chat/completions": lambda _: chat_reply(answers.pop(0) if answers else "")}) as model:
        flags = (*LAUNCH, "--sessions", "1", "--model", "stand-in", "--model-url", model.url)
        walk(site.url, *flags, "--model-price", "2", "10", "--run", "some")
        walk(site.url, *flags, "--run", "all", status=1)
    events = table(tmp_path, "events", "some")
    assert [(event["action"], event["valid"]) for event in events[1:]] == [("invalid", "false")] * 2 + [
        ("click", "true")
    ]
    assert events[-1]["agent_note"] == "Go"
    [session], [run] = table(tmp_path, "sessions", "some"), table(tmp_path, "runs", "some")
    assert (session["outcome"], session["struggled"]) == ("done", "false")
    assert (run["tokens_in"], run["tokens_out"], float(run["cost"])) == ("300", "30", 0.0009)
    [session], [run] = table(tmp_path, "sessions", "all"), table(tmp_path, "runs", "all")
    assert (session["outcome"], session["usable"], session["struggled"], run["status"]) == (
        "broken",
        "false",
        "",
        "failed",
    )


@slow
def test_reset_comes_before_each_session(walk, has_browser, site, tmp_path):
    used = tmp_path / "used"
    site.pages["/"] = lambda _: "Sold out" if used.exists() else "<a href=/buy>Launch</a>"
    site.pages["/buy"] = lambda _: used.touch() or "Well done"
    assert "1 done, 1 gave up" in walk(site.url, *LAUNCH, "--sessions", "2", "--jobs", "1").output
    assert (
        "3 done"
        in walk(site.url, *LAUNCH, "--sessions", "3", "--reset", f"rm {shlex.quote(str(used))}").output
    )
    with pytest.raises(ReviewerError, match="--reset command ended with status 4"):
        walk(site.url, *LAUNCH, "--reset", "exit 4")


@slow
def test_under_the_harness_a_control_that_cannot_finish_halts_it(has_browser, tmp_path):
    app, study = tmp_path / "app", tmp_path / "study"
    app.mkdir()
    (app / "index.html").write_text(f"{WORKS}\n")
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *words], cwd=app, check=True)
    create_study(study)
    (study / "dead.patch").write_text(
        f"--- a/index.html\n+++ b/index.html\n@@ -1 +1 @@\n-{WORKS}\n+<button id=it>Launch</button>\n"
    )
    (study / "defects.csv").write_text("defect_id,page,element,patch\ndead,/,#it,dead.patch\n")
    (study / "plan.csv").write_text("defect_id,population,pairing,sessions\ndead,few,go,2\ndead,few,lost,2\n")
    (study / "walk.toml").write_text(
        "[populations.few]\nseed = 7\n"
        '[goals.go]\nsteps = [{ want = "Launch", until = { text = "Well done" } }]\n'
        '[goals.lost]\npersistence = 0.2\nsteps = [{ want = "Land", until = { page = "/moon" } }]\n'
    )
    reviewer = [sys.executable, "-m", "reviewer"]
    serve = f"{shlex.quote(sys.executable)} -m http.server --bind 127.0.0.1 $PORT"
    command = [*reviewer, "run", "-C", study, "--target", app, "--", *reviewer, "walk", "--serve", serve]
    source = {"PYTHONPATH": str(Path(__file__).parents[2])}
    ended = subprocess.run(command, capture_output=True, text=True, env=os.environ | source)
    assert ended.returncode == 1, ended.stderr
    assert "On / they saw 'Launch'." in ended.stdout + ended.stderr
    scored = Study(study)
    assert scored.sql("SELECT pairing, verdict, basis, support FROM verdicts").rows() == [
        ("go", "hit", "element", 2)
    ]
    assert all("-7-" in session["persona"] for session in table(tmp_path, "sessions"))


def processes_marked(mark):
    """The processes that have this text in their environment, which every child inherits."""
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        try:
            # The browser overwrites its environment, but names its profile, which is in TMPDIR.
            if mark.encode() in (path / "environ").read_bytes() + (path / "cmdline").read_bytes():
                found.append(int(path.name))
        except OSError:
            continue
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@slow
@pytest.mark.skipif(sys.platform != "linux", reason="it finds processes in /proc")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", None)])
def test_killing_it_leaves_no_browser_no_server_and_no_run(
    has_browser, site, tmp_path, tmp_path_factory, how
):
    scratch = str(tmp_path_factory.mktemp("kill"))
    (tmp_path / "index.html").write_text(f"<img src={site.url}/seen>{WORKS}")
    serve = (
        f"cd {shlex.quote(str(tmp_path))}; {shlex.quote(sys.executable)} -m http.server -b 127.0.0.1 $PORT"
    )
    command = [sys.executable, "-m", "reviewer", "walk", "127.0.0.1", *LAUNCH, "--sessions", "500"]
    command += ["--allow-host", site.url, "--serve", serve, "-C", tmp_path / "study"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": scratch}, stderr=subprocess.PIPE) as walker:
        try:
            wait_for(lambda: len(site.requests) >= 2)
            assert len(processes_marked(scratch)) >= 5
        finally:
            walker.send_signal(how)
        wait_for(lambda: not processes_marked(scratch))
        if how == signal.SIGINT:
            assert (walker.wait(), walker.stderr.read()) == (130, b"reviewer: interrupted.\n")
    assert not (tmp_path / "study").exists()

import signal
import sys
import time
from pathlib import Path

import pytest

from reviewer.harness.addresses import Addresses
from reviewer.harness.guards import version_change
from reviewer.harness.plan import pending_arms
from reviewer.runs.files import rows_of
from reviewer.workspace import Workspace
from tests.freeze.support import read_seals
from tests.harness.support import Bench, posix
from tests.support import commit_all, git, reviewer, reviewer_json, start_reviewer, write_study


def snapshot(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.slow
def test_the_plan_is_run_blind_and_the_checkout_is_untouched(tmp_path):
    bench = Bench(tmp_path, zebra="bad #new", yak="fine")
    crlf = bench.study / "yak.patch"
    crlf.write_bytes(crlf.read_bytes().replace(b"\n", b"\r\n"))
    commit_all(bench.study)
    reviewer("freeze", "--commit", "-C", bench.study)
    (bench.target / "page.txt").write_text("crash\n")
    before = snapshot(bench.target)
    assert "[3/3] p.q.yak: 1 finding" in bench.run().stdout
    assert snapshot(bench.target) == before
    assert bench.verdicts() == {"zebra": "hit", "yak": "miss"}
    assert {finding["page"] for finding in bench.rows("findings")} == {"/page.txt"}
    assert {run["commit"] for run in bench.rows("runs")} == {git(bench.target, "rev-parse", "HEAD")}
    seals = {seal.run_id: seal.seeded_runs for seal in read_seals(bench.study)}
    assert seals == {"p.q.control": 0, "p.q.zebra": 1, "p.q.yak": 2}
    reviewer("verify", "-C", bench.study)

    control, *seeded = bench.seen()
    assert (control["env"]["REVIEWER_POPULATION"], control["env"]["REVIEWER_PAIRING"]) == ("p", "q")
    assert "zebra" not in bench.diary.read_text()
    assert control["git"][1] and all(arm["git"] == control["git"] for arm in seeded)
    assert not any(Path(arm["cwd"]).exists() for arm in bench.seen())
    assert "Nothing in the plan is left" in bench.run().stdout
    assert len(bench.seen()) == 3


@pytest.mark.slow
def test_a_study_inside_the_target_is_hidden_from_the_detector(tmp_path):
    bench = Bench(tmp_path, "the site/study", zebra="bad #new")
    bench.run()
    assert bench.verdicts() == {"zebra": "hit"}
    assert not any("zebra" in name or "defects" in name for arm in bench.seen() for name in arm["files"])


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("crash", "| out of luck"),
        ("mute", "no report and no findings table"),
        ("garble", "more.json, line 1"),
        ("dangle", "'nothing'"),
        ("x\n@@ -9 +9 @@\n-absent\n+y", "broken.patch doesn't apply"),
    ],
)
@pytest.mark.slow
def test_a_broken_arm_halts_and_is_no_miss(tmp_path, line, said):
    bench = Bench(tmp_path, broken=line, later="bad #new")
    assert said in bench.run(status=1).stderr
    assert bench.verdicts() == {"broken": "short"}


@pytest.mark.slow
def test_a_halt_is_passed_only_by_mending_or_by_a_deviation(tmp_path, monkeypatch):
    bench = Bench(tmp_path, one="crash", two="crash")
    bench.run(status=1)
    decision = reviewer_json("decision", "--question", "q", "--answer", "a", "-C", bench.study)["id"]
    assert "decision" in bench.run("--override", decision, status=2).stderr
    deviation = bench.deviation()
    for _ in range(2):
        assert "'p.q.two' is recorded as failed" in bench.run("--override", deviation, status=1).stderr
    monkeypatch.setenv("MENDED", "1")
    bench.run()
    assert bench.verdicts() == {"one": "short", "two": "miss"}
    _, one, two = bench.rows("runs")
    assert (one["deviation"], two["attempts"], two["cost"]) == (deviation, 3, 4.5)


@pytest.mark.slow
def test_a_new_detector_version_needs_a_deviation(tmp_path):
    bench = Bench(tmp_path, one="upgrade", two="upgrade")
    assert "from '1.0' to '2.0'" in bench.run(status=1).stderr
    bench.run("--override", bench.deviation())
    assert bench.verdicts() == {"one": "miss", "two": "miss"}


def test_versions_are_compared_across_samples_of_one_tool():
    runs = [{"population": "a", "status": "ok", "started_at": None, "detector_version": "axe 4.1"}]
    assert version_change(runs, "b", "axe 4.2", are_samples=True)
    assert not version_change(runs, "b", "axe 4.2", are_samples=False)
    assert not version_change(runs, "b", "pa11y 9", are_samples=True)


@pytest.mark.slow
def test_a_failed_verify_halts_before_anything_runs(tmp_path):
    bench = Bench(tmp_path, one="fine")
    commit_all(bench.study)
    reviewer("freeze", "--commit", "-C", bench.study)
    patch = bench.study / "one.patch"
    patch.write_bytes(patch.read_bytes().replace(b"fine", b"bad #new"))
    assert "changed: one.patch" in bench.run(status=1).stderr
    assert not bench.seen()
    deviation = bench.deviation()
    bench.run("--override", deviation)
    assert [run["deviation"] for run in bench.rows("runs")] == [deviation] * 2


@posix
@pytest.mark.slow
def test_a_failed_check_cant_be_dodged(tmp_path):
    bench = Bench(tmp_path, one="bad #new")
    said = bench.run("--check", '! grep -q new "$REVIEWER_OUTPUT/report.json"', status=1).stderr
    assert "the check exited with status 1" in said
    assert "Give --check again" in bench.run(status=1).stderr
    assert bench.verdicts() == {"one": "short"}


@pytest.mark.slow
def test_the_budget_stops_it_and_the_commit_stays_pinned(tmp_path):
    bench = Bench(tmp_path, one="bad #new", two="fine")
    assert "has cost 3" in bench.run("--max-cost", "4", status=1).stderr
    (bench.target / "page.txt").write_text("crash\n")
    commit_all(bench.target)
    assert "Earlier runs were on" in bench.run("--revision", "HEAD", status=1).stderr
    bench.run("--max-cost", "4.5")
    assert bench.verdicts() == {"one": "hit", "two": "miss"}


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text().rpartition(")")[2].split()[0] != "Z"


@pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")
@pytest.mark.parametrize("ending", ["timeout", "SIGINT", "SIGTERM"])
@pytest.mark.slow
def test_nothing_outlives_an_arm_and_the_run_resumes(tmp_path, monkeypatch, ending):
    bench = Bench(tmp_path, one="hang")
    bench.run("--max-cost", 2, status=1)
    process = start_reviewer(
        *bench.words("--timeout", 4 if ending == "timeout" else 60),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    deadline = time.monotonic() + 120
    while len(bench.seen()) < 2:
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)
    if ending != "timeout":
        process.send_signal(getattr(signal, ending))
    said = process.communicate()[1]
    assert process.returncode == (1 if ending == "timeout" else 130), said
    assert not is_running(bench.seen()[1]["child"])
    assert not Path(bench.seen()[1]["cwd"]).exists()
    assert bench.verdicts() == ({"one": "short"} if ending == "timeout" else {})
    monkeypatch.setenv("MENDED", "1")
    bench.run()
    assert (len(bench.seen()), bench.verdicts()) == (3, {"one": "miss"})


@posix
@pytest.mark.slow
def test_our_own_tables_are_taken(tmp_path):
    bench = Bench(tmp_path, one="bad #new")
    (bench.study / "study.toml").write_text("[columns.runs]\npopulation = 'Who'")
    script = """
        echo '{"cost": 0.25}' > "$REVIEWER_OUTPUT/runs.json"
        grep -q new page.txt && row="f1;dead;http://localhost:$$/page.txt;#new;calm"
        cd "$REVIEWER_OUTPUT"
        printf 'Finding ID;Type;Page;Element;mood\\n%s\\n' "$row" > findings.csv
        echo '{"run_id": "theirs", "session_id": "007", "usable": true}' > sessions.jsonl
        printf 'session_id,seq,action,page\\n007,1,click,http://127.0.0.1:%s/\\n' $$ > events.csv
        [ -z "$row" ] || printf 'finding_id,session_id\\nf1,007\\n' > evidence.csv
        exit 3
    """
    bench.run("--allow-exit", 3, command=("sh", "-c", script))
    assert bench.verdicts() == {"one": "hit"}
    assert [run["cost"] for run in bench.rows("runs")] == [0.25, 0.25]
    assert [(f["page"], f["mood"]) for f in bench.rows("findings")] == [("/page.txt", "calm")]
    assert [(event["session_id"], event["page"]) for event in bench.rows("events")] == [("007", "/")] * 2


@pytest.mark.slow
def test_bad_input_is_refused_and_records_nothing(tmp_path):
    bench = Bench(tmp_path, one="fine")
    assert "no pairing 'z'" in bench.run("--pairing", "z", status=2).stderr
    assert "no commit 'nope'" in bench.run("--revision", "nope", status=2).stderr
    assert "Can't start" in bench.run(command=["./absent"], status=2).stderr
    for patch, said in [("", "has no patch"), ("gone.patch", "is not in"), ("../x.patch", "leads outside")]:
        write_study(bench.study, defects=f"defect_id,patch\none,{patch}")
        assert said in bench.run(status=2).stderr
    assert bench.rows("runs") == []


def test_each_pairing_runs_its_control_first(tmp_path):
    write_study(
        tmp_path,
        defects="defect_id\na\nb",
        plan="defect_id,pairing\na,x\na;b,y\n,x\na,x\na,z",
        runs="run_id,pairing\nmine,z",
        findings="run_id,finding_id,type",
    )
    store = Workspace(tmp_path).store
    arms = pending_arms(
        store.query("frozen_plan_rows"), rows_of(store.cursor.table("raw_runs")), lambda run: True
    )
    assert [arm.run_id for arm in arms] == ["x.control", "x.a", "x.a-2", "y.control", "y.a+b", "z.a"]


def test_paths_and_ports_are_taken_out(tmp_path):
    tree = tmp_path / "a b" / "target"
    for defect_page, page in [("/x", "/my docs/a.py"), ("src/x.py", "my docs/a.py")]:
        addresses = Addresses([tree], [defect_page])
        for written in ((tree / "my docs/a.py").as_uri(), str(tree / "my docs/a.py")):
            assert addresses.normalise_pages({"page": written}) == {"page": page}
    row = {"page": "http://[::1]:8123/cart?x=1", "element": f'a[href="http://localhost:8123/{tree.name}"]'}
    assert addresses.normalise_pages(row) == {
        "page": "/cart?x=1",
        "element": 'a[href="http://localhost/target"]',
    }
    assert (
        addresses.normalise_pages({"page": "https://localhost.example/a"})["page"]
        == "https://localhost.example/a"
    )


@posix
@pytest.mark.slow
def test_events_are_detected_under_the_frozen_settings(tmp_path):
    bench = Bench(tmp_path, one="bad #new")
    (bench.study / "study.toml").write_text(
        "[signals.rage_click]\nstreak = 2\n[[ceilings]]\ndefect_id = 'one'\nrate = 0.5\n"
    )
    (bench.study / "walk.toml").write_text("[goals.q]\n")
    script = """
        grep -q goals.q "$REVIEWER_WALK" && grep -q 'streak = 2' "$REVIEWER_SETTINGS" || exit 1
        grep -q ceilings "$REVIEWER_SETTINGS" && exit 1
        changed=true; grep -q new page.txt && changed=false
        cd "$REVIEWER_OUTPUT"
        echo picture > shot.png
        printf 'cost,seed,commit\\n0,7,theirs\\n' > runs.csv
        echo session_id,seq,action,page,element,changed,screenshot > events.csv
        for seq in 1 2; do
            echo "s,$seq,click,http://localhost:$$/page.txt,#new,$changed,shot.png" >> events.csv
        done
    """
    bench.run(command=("sh", "-c", script))
    assert bench.verdicts() == {"one": "hit"}
    assert {finding["type"] for finding in bench.rows("findings")} == {"rage_click", "dead_click"}
    assert {(bench.study / event["screenshot"]).read_text() for event in bench.rows("events")} == {
        "picture\n"
    }
    assert {(run["seed"], run["commit"]) for run in bench.rows("runs")} == {
        ("7", git(bench.target, "rev-parse", "HEAD"))
    }


@pytest.mark.slow
def test_a_failed_assertion_halts_until_a_deviation_names_it(tmp_path):
    bench = Bench(tmp_path, one="fine", two="fine")
    query = "SELECT bool_and(verdict = 'hit') FROM verdicts"
    (bench.study / "study.toml").write_text(
        f'[[assertions]]\nid = "caught"\nsays = "All are hits"\nsql = "{query}"\n'
    )
    assert "The assertion 'caught' fails: All are hits" in bench.run(status=1).stderr
    bench.run("--override", bench.deviation(), status=1)
    assert bench.verdicts() == {"one": "miss"}
    deviation = bench.deviation("assertion:caught")
    assert f"the deviation {deviation} overrides it" in bench.run().stderr
    assert bench.verdicts() == {"one": "miss", "two": "miss"}


@posix
@pytest.mark.slow
def test_a_red_test_is_a_result_but_a_suite_that_ran_nothing_is_not(tmp_path):
    bench = Bench(tmp_path, caught="bad #new", missed="fine", empty="mute")
    script = """
        grep -q new page.txt && failure='<failure message="wrong"/>'
        grep -q mute page.txt || cases="<testcase classname='c' name='t'>$failure</testcase>"
        echo "<testsuite name='s'>$cases</testsuite>" > "$REVIEWER_OUTPUT/junit.xml"
        test -z "$failure"
    """
    assert "no test ran" in bench.run(command=("sh", "-c", script), status=1).stderr
    verdicts = reviewer_json("score", "-C", bench.study)["verdicts"]
    assert {v["defect_id"]: v["noticed"] for v in verdicts} == {
        "caught": True,
        "missed": False,
        "empty": None,
    }


def test_a_run_of_many_defects_has_a_short_id():
    row = dict.fromkeys(("run_id", "replicate", "sessions", "target", "pairing")) | {"population": "axe"}
    plan = [row | {"defect_id": ";".join(f"wrong_total_{n + first}" for n in range(9))} for first in (0, 1)]
    _, one, other = (arm.run_id for arm in pending_arms(plan, [], lambda run: True))
    assert one.startswith("axe.9-defects-") and len(one) <= 20 and one != other

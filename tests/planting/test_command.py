"""`reviewer plant` from end to end, with a detector that needs no browser."""

import json
import re
import shutil
import signal
import sys
import time

import pytest

from reviewer.common.processes import free_port, is_listening
from tests.harness.support import posix
from tests.support import commit_all, git, reviewer, reviewer_json, start_reviewer

slow = pytest.mark.slow
PRICE, NAME = "price,wrong_json,/price,GET /price", "name,wrong_json,/name,GET /name"
SAVE = "save,lost_save,/notes,POST /notes"
TWO = ("--operator", "wrong_json")


def said(result):
    return " ".join(result.output.split())


@slow
def test_from_a_url_to_an_answer(api):
    result = api.plant(*TWO, "--operator", "lost_save")
    assert "detector noticed 1 of 3 planted defects" in said(result)
    assert "To do: After the request POST /notes, load the page again" in said(result)
    assert "Control 2 of 2" in result.stderr
    assert re.search(r"^\[1/3\] wrong_json-\S+: .*noticed \(about .* left\)$", result.stderr, re.MULTILINE)
    assert reviewer_json("verify", "-C", api.study)["ok"]
    reviewer("report", "-C", api.study)

    varying = {"http_proxy", "HTTP_PROXY", "PYTEST_ADDOPTS", "MOCHA_FILE", "REVIEWER_SETTINGS"}
    first, *others = api.starts()
    assert first["REVIEWER_URL"] == first["PLAYWRIGHT_TEST_BASE_URL"] == first["CYPRESS_BASE_URL"]
    assert first["PWD"] == str(api.study.parent)
    for other in others:
        differing = {name for name in first | other if first.get(name) != other.get(name)} - varying
        assert all(re.search("_URL$|_OUTPUT", name) for name in differing)
        assert not re.search("wrong_json|lost_save|control", json.dumps([other[name] for name in differing]))

    printed = json.loads(api.plant("--json", "--min-noticed", "34%", status=1).stdout)
    api.plant("--min-noticed", "0.33")
    assert len(api.starts()) == len(others) + 1
    assert (printed["tally"]["planted"], printed["tally"]["noticed"], printed["untouched"]) == (3, 1, [])
    keys = ("operator", "page", "element", "exposed", "noticed", "located")
    assert sorted([defect[key] for key in keys] for defect in printed["defects"]) == [
        ["lost_save", "/notes", "POST /notes", True, False, False],
        ["wrong_json", "/name", "GET /name", True, False, False],
        ["wrong_json", "/price", "GET /price", True, True, False],
    ]


@slow
def test_a_second_detector_meets_the_same_defects_and_misses_none_that_it_never_met(api):
    api.write_defects(PRICE, NAME)
    assert api.noticed() == {"price": True, "name": False}
    assert "--population" in api.plant(suite="weak price-only", status=2).stderr
    assert api.noticed("--population", "weak", suite="weak price-only") == {"price": False, "name": None}
    assert "Coverage is 1 of 2 (50%) for weak" in said(api.plant(suite="weak price-only"))
    assert reviewer_json("verify", "-C", api.study)["ok"]
    reviewer("compare", "-C", api.study)


@slow
@pytest.mark.parametrize("suite", ["flake-at-3", "flake-at-1 flake-at-3 flake-at-4 flake-at-5"])
def test_a_flaky_test_notices_nothing(api, suite):
    api.write_defects(NAME)
    assert api.noticed(suite=suite) == {"name": False}


@slow
def test_a_test_that_is_red_in_the_controls_notices_nothing(api):
    api.write_defects("other,failed_request,/other,GET /other")
    result = api.plant("--json", suite="red")
    assert "always red" in result.stderr
    assert not json.loads(result.stdout)["defects"][0]["noticed"]


@slow
@pytest.mark.parametrize(
    ("detector", "message"),
    [
        ({"suite": "no-proxy"}, "The proxy alone breaks the detector"),
        ({"suite": "no-proxy status"}, "The proxy alone breaks the detector"),
        ({"suite": "red status"}, "no test passes twice"),
        ({"command": [sys.executable, "-c", "pass"]}, "never reached the app"),
    ],
)
def test_a_control_that_proves_nothing_halts(api, detector, message):
    assert message in api.plant(status=1, **detector).stderr
    assert not (api.study / "freeze").exists()


@slow
def test_a_broken_second_control_names_its_own_log(api):
    said = api.plant("--timeout", 2, suite="hang-at-2 hang-at-3", status=1).stderr
    assert "ran past the time limit" in said
    assert "-control-2-" in said.partition("Its log is in")[2]


@slow
@pytest.mark.parametrize("way", ["status", "written in", "--url-env"])
def test_a_detector_as_people_have_it(api, monkeypatch, way):
    api.write_defects(PRICE, NAME)
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    flags = ("--url-env", "APP_URL") if way == "--url-env" else ()
    suite = {"status": "status", "written in": api.url}.get(way, "")
    assert api.noticed(*flags, "--jobs", 2, suite=suite) == {"price": True, "name": False}
    assert all(("APP_URL" in start) == bool(flags) for start in api.starts())


@slow
@posix
def test_a_reset_comes_before_each_start_and_a_resumed_study_can_still_lose_a_save(api):
    api.write_defects(SAVE, NAME)
    reset = ("--reset", "rm -f notes; echo >> resets")
    api.plant(*reset, "--freeze-only", suite="count")
    assert api.noticed(*reset, "--jobs", 2, suite="count") == {"save": True, "name": False}
    assert len((api.study.parent / "resets").read_text()) == len(api.starts())


@slow
def test_data_that_an_earlier_arm_spoilt_is_no_notice(api):
    api.write_defects(NAME)
    api.plant("--freeze-only")
    result = api.plant("--population", "detector", suite="flake-at-3 flake-at-4 flake-at-5", status=1)
    assert "now fails with nothing planted" in result.stderr and "--reset" in result.stderr


@slow
@posix
def test_serve_starts_the_app_and_ends_it(api, tmp_path):
    (tmp_path / "index.html").write_text("Tea")
    port = free_port()
    api.url = f"http://127.0.0.1:{port}"
    fetch = "import os, urllib.request as r; r.urlopen(os.environ['REVIEWER_URL'])"
    command = [sys.executable, "-S", "-c", fetch]
    assert "Nothing answers" in api.plant(command=command, status=2).stderr
    assert not api.study.exists()
    serve = f"{sys.executable} -m http.server -b 127.0.0.1 $PORT"
    assert api.noticed("--serve", serve, "--operator", "failed_request", command=command) == {
        "failed_request-get": True
    }
    assert not is_listening("127.0.0.1", port)


@slow
@posix
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_it_can_be_ended_and_resumes_with_the_arm_that_was_running(api, ending):
    api.write_defects(NAME, SAVE)
    process = start_reviewer(*api.words(suite="hang-at-4"))
    while not (line := process.stderr.readline()).startswith("[1/2] name"):
        assert line
    assert len(reviewer_json("score", "-C", api.study)["verdicts"]) == 1
    while len(api.starts()) < 4:
        time.sleep(0.05)
    process.send_signal(getattr(signal, ending))
    errors = process.communicate()[1]
    if ending == "SIGTERM":
        assert (process.returncode, "The same command resumes" in errors) == (130, True)
    result = api.plant(suite="hang-at-4")
    assert re.findall(r"^\[\S+ \w+", result.stderr, re.MULTILINE) == ["[1/1] save"]
    assert reviewer_json("verify", "-C", api.study)["ok"]


@slow
@pytest.mark.parametrize("way", ["git", "copying"])
def test_shards_merge_and_verify(api, tmp_path, way):
    api.write_defects(PRICE, NAME, SAVE)
    api.plant("--freeze-only")
    whole = commit_all(api.study) if way == "git" else api.study
    shards = [tmp_path / "one", tmp_path / "two"]
    for number, api.study in enumerate(shards, 1):
        if way == "git":
            git(tmp_path, "clone", "--quiet", whole, api.study)
        else:
            shutil.copytree(whole, api.study)
        assert sum(one is not None for one in api.noticed("--shard", f"{number}/2").values()) == 3 - number
    for shard in shards:
        if way == "git":
            git(whole, "pull", "--quiet", "--no-rebase", "--no-edit", commit_all(shard))
        else:
            shutil.copytree(shard, whole, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git"))
    api.study, starts = whole, len(api.starts())
    assert api.noticed() == {"price": True, "name": False, "save": False}
    assert len(api.starts()) == starts
    assert reviewer_json("verify", "-C", whole)["ok"]


@slow
def test_a_row_can_be_added_or_edited_until_its_arm_has_run(api):
    api.write_defects(NAME)
    api.plant("--freeze-only")
    api.write_defects("name,failed_request,/name,GET /name", PRICE)
    assert "reviewer amend" in api.plant(status=1).stderr
    reviewer("amend", "-C", api.study, "--why", "Other defects")
    assert api.noticed() == {"name": True, "price": True}
    api.write_defects(NAME, PRICE)
    reviewer("amend", "-C", api.study, "--why", "Back again")
    assert "was changed after its arm ran" in api.plant(status=2).stderr


@slow
@pytest.mark.parametrize("is_committed", [False, True])
def test_it_commits_on_the_users_branch_only_if_the_study_is_there_already(api, tmp_path, is_committed):
    (tmp_path / "app.js").touch()
    commit_all(tmp_path)
    api.write_defects(NAME)
    if is_committed:
        commit_all(tmp_path)
    before = git(tmp_path, "rev-parse", "HEAD")
    api.plant("--freeze-only")
    assert (git(tmp_path, "rev-parse", "HEAD") != before) == is_committed
    assert reviewer_json("verify", "-C", api.study)["ok"]


@slow
def test_pytest_runs_only_the_tests_that_met_the_place(api, tmp_path):
    helper = """
import json, os, pytest, urllib.request
def get(path):
    return json.load(urllib.request.urlopen(os.environ["REVIEWER_URL"] + path))
@pytest.fixture(scope="session", autouse=True)
def size():
    return get("/other")["size"]
@pytest.fixture(name="get")
def get_fixture(request):
    print(request.node.name, file=open("ran", "a"), end=" ")
    return get
"""
    tests = {
        "a": "get('/name')",
        "b": "assert get('/price')['price'] == 3",
        "c": "assert get('/price')['price'] == size + 2",
    }
    (tmp_path / "conftest.py").write_text(helper)
    for name, line in tests.items():
        (tmp_path / f"test_{name}.py").write_text(f"def test_{name}(get, size):\n    {line}\n")
    api.write_defects(PRICE, NAME, "size,wrong_json,/other,GET /other")
    command = [sys.executable, "-m", "pytest"]
    printed = json.loads(api.plant("--json", command=command).stdout)
    assert [(defect["noticed"], defect["closest_test"]) for defect in printed["defects"]] == [
        (True, "test_b::test_b"),
        (False, "test_a::test_a"),
        (True, "test_c::test_c"),
    ]
    # Two controls; b with the defect, without and with; a alone; and all, since all share a fixture.
    assert (tmp_path / "ran").read_text().replace("test_", "").replace(
        " ", ""
    ) == "abcabc" + "bbb" + "a" + "abccc"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["http://shop.invalid"], "--i-may-test-this-host"),
        (["localhost:3000"], "is not a web address"),
        (["URL", "--allow-host", "cdn.invalid"], "--i-may-test-this-host"),
        (["URL", "--operator", "dead_contrl"], "dead_control"),
        (["URL", "--shard", "3/2"], "K/N"),
        (["URL", "--min-noticed", "80"], "a share from 0 to 1"),
        (["URL", "--url-env", "A=b"], "name alone"),
        (["URL", "--want", "Tea"], "is for the personas"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(api, words, message):
    words = [api.url if word == "URL" else word for word in words]
    assert message in reviewer("plant", *words, "--", "true", status=2).stderr
    assert not api.study.exists()

"""`reviewer plant` with detectors that drive a browser: the personas, and Playwright Test."""

import json
import shutil
import sys

import pytest

from reviewer.common.processes import free_port
from reviewer.sessions.walk.browser import find_browser
from tests.planting.support import HTML, served
from tests.support import ROOT, reviewer, reviewer_json, write_study

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("has_browser")]
PAGE = """<!doctype html><html lang=en><title>Shop</title><h1>Tea shop</h1><p id="price">Only 3 coins</p>
<button id="brew" onclick="done.textContent = 'Thank you'">Brew tea</button><p id="done"></p>"""
DEFECTS = "defect_id,operator,page,element\ndead,dead_control,/,#brew\nprice,wrong_number,/,#price"
GOALS = '[[goals.brew.steps]]\nwant = "Brew tea"\nuntil = { text = "Thank you" }\n'
NODE_MODULES = ROOT / "tests" / "javascript" / "node_modules"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    write_study(tmp_path / "study", defects=DEFECTS)
    with served(lambda _: (200, HTML, PAGE)) as url:
        yield url


def outcomes(printed):
    return {one["defect_id"]: (one["exposed"], one["noticed"], one["located"]) for one in printed["defects"]}


@pytest.mark.parametrize("goal", ["--want", "walk.toml", "none"])
def test_the_personas_are_the_detector(shop, tmp_path, goal):
    flags = ("--want", "Brew tea", "--until-text", "Thank you") if goal == "--want" else ()
    if goal == "walk.toml":
        (tmp_path / "study" / "walk.toml").write_text(GOALS)
    result = reviewer("plant", shop, *flags, "--sessions", 2, "--json")
    printed = json.loads(result.stdout)
    assert "no picture" not in result.stderr
    assert outcomes(printed) == {"dead": (True, True, True), "price": (True, False, False)}
    assert all((tmp_path / "study" / defect["screenshot"]).is_file() for defect in printed["defects"])
    assert reviewer_json("verify", "-C", "study")["ok"]


def test_a_control_with_no_name_is_located_by_its_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    page = """<!doctype html><div id=tea>
    <select onchange="this.after('Thank', ' you')"><option>Black<option>Green</select>"""
    write_study(
        tmp_path / "study", defects="defect_id,operator,page,element\nstuck,dead_input,/,#tea > select"
    )
    with served(lambda _: (200, HTML, page)) as url:
        goal = ("--want", "Choose green", "--until-text", "Thank you")
        printed = json.loads(reviewer("plant", url, *goal, "--sessions", 1, "--json").stdout)
    assert outcomes(printed) == {"stuck": (True, True, True)}


def test_a_request_belongs_to_the_page_that_a_router_had_gone_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    page = """<!doctype html><button onclick="history.pushState(0, '', '/teas');
    fetch('/api').then((answer) => answer.ok && this.after('Thank', ' you'))">See the teas</button>"""
    goal = ("--want", "See the teas", "--until-text", "Thank you", "--operator", "failed_request")
    with served(lambda _: (200, HTML, page)) as url:
        printed = json.loads(reviewer("plant", url, *goal, "--sessions", 1, "--json").stdout)
    [defect] = [one for one in printed["defects"] if one["element"] == "GET /api"]
    assert (defect["page"], defect["located"]) == ("/teas", True)


def test_a_studys_goal_reads_no_variable_without_consent(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("DEPLOY_KEY", "Fig-Heron-2208")
    (tmp_path / "study" / "walk.toml").write_text(GOALS + 'facts = { town = { env = "DEPLOY_KEY" } }')
    said = reviewer("plant", shop, "--sessions", 1, status=1).stderr
    assert "DEPLOY_KEY" in said and "--fact-env" in said and "Fig-Heron" not in said


def test_a_cover_is_missed_by_a_detector_that_gives_up_and_not_by_one_that_never_tries(shop, tmp_path):
    script = f"""
import contextlib, os, playwright.sync_api as api
with api.sync_playwright() as driver, contextlib.suppress(api.TimeoutError):
    page = driver.chromium.launch(executable_path={find_browser(None)!r}).new_page()
    page.goto(os.environ["REVIEWER_URL"])
    page.click("#brew", timeout=5000)
"""
    rows = "defect_id,operator,page,element\ntried,covered_control,/,#brew\nleft,covered_control,/,#price"
    write_study(tmp_path / "study", defects=rows)
    printed = json.loads(reviewer("plant", shop, "--json", "--", sys.executable, "-c", script).stdout)
    assert outcomes(printed) == {"tried": (True, False, False), "left": (False, None, None)}


def test_playwright_test_with_its_own_server_and_address(tmp_path, monkeypatch):
    if not (NODE_MODULES / "@playwright" / "test").is_dir() or not shutil.which("npm"):
        pytest.skip("`npm install` has not been run in tests/javascript")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("npm_config_update_notifier", "false")
    url = f"http://localhost:{(port := free_port())}"
    config = {
        "use": {"baseURL": url, "launchOptions": {"executablePath": find_browser(None)}},
        "webServer": {"command": f"{sys.executable} -m http.server -b 127.0.0.1 {port}", "url": url},
    }
    files = {
        "index.html": PAGE + '<button id="help">Help</button>',
        "other.html": "<!doctype html><h1>Other</h1>",
        "package.json": json.dumps({"scripts": {"e2e": "playwright test"}}),
        "playwright.config.mjs": f"export default {json.dumps(config)}",
        "shop.spec.mjs": """
            import { appendFileSync } from "node:fs";
            import { expect, test } from "@playwright/test";
            test.beforeEach(({}, { title }) => appendFileSync("ran", title[0]));
            test("other", ({ page }) => page.goto("/other.html"));
            test.describe("a shop", { tag: "@smoke" }, () => {
              test("brewing (tea)", async ({ page }) => {
                await page.goto("/");
                await page.click("#brew");
                expect(await page.textContent("#done")).toBe("Thank you");
              });
              test("clicking", async ({ page }) => {
                await page.goto("/");
                await page.click("#brew");
              });
            });""",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    write_study(tmp_path / "study", defects=DEFECTS)
    printed = json.loads(reviewer("plant", url, "--jobs", 2, "--json", "--", "npm", "run", "e2e").stdout)
    assert [(one["exposed"], one["noticed"]) for one in printed["defects"]] == [(True, True), (True, False)]
    assert [control["element"] for control in printed["untouched"]] == ["#help"]
    # Two controls; the first red test with the defect, without and with; and those that saw the price.
    assert (tmp_path / "ran").read_text() == "obcobc" + "bbb" + "bc"

"""Walking without writing a goal: exploring, and a goal that is made from a Playwright trace."""

# A line of HTML is easier to read whole.
# ruff: noqa: E501

import json
import tomllib
from collections import Counter

import pytest
from click.testing import CliRunner

from reviewer.cli.walk import walk_command
from reviewer.common.errors import ReviewerError
from tests.personas.support import Answer

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("has_browser")]

NAV = (
    "<nav><a href=/>Home</a> <a href=/items>Items</a> <a href=/about>About</a> <a href=/logout>Bye</a></nav>"
)


def walk(*words):
    return CliRunner().invoke(walk_command, list(map(str, words)), catch_exceptions=False)


def test_exploring_tries_each_control_once_and_nothing_harmful(site, tmp_path):
    def calls(path, label, attributes=""):
        return f"<button {attributes} onclick=\"fetch('{path}'); this.after('+')\">{label}</button>"

    harmful = [calls("/harm", label) for label in ("Delete all", "Pay now", "Place order", "Sign out")]
    harmful += [
        calls("/harm", "&nbsp;", "class=icon-trash"),
        "<button onclick=\"confirm('Erase it?') && fetch('/harm')\">Tidy</button>",
    ]
    harmful += ["<form action=/harm><input placeholder='Card number'><button>Go on</button></form>"]
    site.pages.update(dict.fromkeys(["/harm", "/more", "/like", "/logout"], "OK"))
    site.pages["/"] = (
        f"{NAV}<details><summary>Tools</summary><a href=/about?2>Team</a>{calls('/more', 'Count')}</details>{''.join(harmful)}"
    )
    site.pages["/items"] = NAV + "<ul>" + "".join(f"<li>Item {n} {calls('/like', 'Like')}" for n in range(20))
    site.pages["/about"] = (
        f"{NAV}<button id=dead>Directions</button><form action=/sent><input name=a required><select><option>Any</select><button>Send</button></form>"
    )
    site.pages["/sent"] = Answer("Sorry", 500)
    report = json.loads(walk(site.url, "-C", tmp_path, "--json").stdout)
    asked = Counter(path for path, _, _ in site.requests)
    assert [asked[path] for path in ("/harm", "/logout", "/more", "/like", "/sent?a=Test+1")] == [
        0,
        0,
        1,
        1,
        1,
    ]
    certain = {
        (row["type"], row["page"].partition("?")[0], row["element"])
        for row in report["findings"]
        if row["certainty"] == "certain"
    }
    assert certain - {("rage_click", "/about", "#dead")} == {
        ("dead_click", "/about", "#dead"),
        ("error_page", "/sent", None),
    }
    assert report["outcomes"]["done"] == 1


def test_a_trace_becomes_a_goal_that_personas_finish_and_that_holds_no_secret(site, tmp_path):
    from playwright.sync_api import sync_playwright

    from reviewer.sessions.walk.browser import find_browser

    site.pages[
        "/"
    ] = """<form method=post action=/in><label>User <input name=u></label><label>Phrase <input name=p type=password></label>
    <label>Town <select name=t><option>Oak<option value=e>Elm</select></label><button>Enter</button></form>"""
    site.pages["/in"] = lambda body: Answer(
        status=302, headers={"Location": "/shop/1234567" if body == "u=demo&p=Fig-Heron-2208&t=e" else "/"}
    )
    rows = "".join(
        f"<li>{name} <button onclick=\"m.textContent = '{name} is packed'\">Add</button>"
        for name in ("Tea", "Jam", "Oats")
    )
    site.pages["/shop/1234567"] = f"<ul>{rows}</ul><p id=m></p>"
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=find_browser(None)).new_context()
        context.tracing.start(snapshots=True)
        page = context.new_page()
        page.goto(site.url)
        page.get_by_label("User").fill("demo")
        page.get_by_label("Phrase").fill("Fig-Heron-2208")
        page.get_by_label("Town").select_option("e")
        page.get_by_role("button").click()
        page.wait_for_url("**/shop/*")
        page.get_by_role("button", name="Add").nth(1).click()
        page.get_by_text("Jam is packed").wait_for()
        context.tracing.stop(path=tmp_path / "jam.zip")
    study = tmp_path / "study"
    study.mkdir()
    (study / "walk.toml").write_text("# Mine\n[goals.other]\n")
    result = walk(site.url, "--like", tmp_path / "jam.zip", "-C", study, "--sessions", "3")
    assert "3 done" in result.stdout
    assert "--fact-env Phrase=WALK_PHRASE" in result.stderr
    written = (study / "walk.toml").read_text()
    assert written.startswith("# Mine\n[goals.other]")
    assert tomllib.loads(written)["goals"]["jam"]["steps"] == [
        {
            "want": "Enter",
            "facts": {"User": "demo", "Phrase": {"env": "WALK_PHRASE"}, "Town": "e"},
            "until": {"page": "/shop/:id"},
        },
        {"want": "Add: Jam", "until": {"text": "Jam is packed"}},
    ]
    stored = b"".join(path.read_bytes() for path in study.rglob("*") if path.is_file())
    assert b"Heron" not in stored + result.output.encode()
    walk("--like", tmp_path / "jam.zip", "-C", study)
    assert (study / "walk.toml").read_text() == written
    with pytest.raises(ReviewerError, match="already has another goal 'other'"):
        walk("--like", tmp_path / "jam.zip", "-C", study, "--goal", "other")

"""What an import of an events table removes, and that what a study needs is still there."""

import csv
import json

import pytest

from tests.support import reviewer, reviewer_json, write_study

pytestmark = pytest.mark.usefixtures("unscored")

TOKEN = "h4Tn8Wc2Lr6Yb9Kd3Fs7Gm5Xp1Vz0QeA"
NAMES = ("code", "key", "sig", "ticket", "pass")


def imported(tmp_path, events, toml=None):
    """Return the stored events, and all that was stored or said."""
    study = write_study(tmp_path / "study", toml, defects="defect_id,page\ndead,/bag")
    write_study(tmp_path, log=events)
    said = reviewer("import", tmp_path / "log.csv", "--run", "r", "-C", study).output
    (stored,) = study.glob("events/*.csv")
    everything = said + "".join(path.read_text("utf-8") for path in study.glob("*/*.csv"))
    return list(csv.DictReader(stored.read_text("utf-8").splitlines())), everything


def test_addresses_and_errors_lose_their_tokens_and_nothing_else(tmp_path):
    pages = {f"/cb?{name}={TOKEN}&sort=new": f"/cb?{name}=[removed]&sort=new" for name in NAMES}
    pages |= {
        f"/in?next=%2Fme%3Ftoken%3D{TOKEN}": "/in?next=%2Fme%3Ftoken%3D[removed]",
        f"/invite/{TOKEN}": "/invite/[removed-5a39b3a0de]",
        f"/bag;jsessionid={TOKEN}": "/bag",
        "/post/42/a-long-readable-title": "/post/42/a-long-readable-title",
        "/exam?assessment=12&sessionid=abc": "/exam?assessment=12&sessionid=[removed]",
    }
    more = {"action": "view", "goal_page": f"/bill?token={TOKEN}", "page_error": f"Denied: Bearer {TOKEN}"}
    rows = [{"page": page} | more for page in pages]
    events, everything = imported(tmp_path, rows, '[pages]\nkeep_query = ["assessment"]')
    assert [event["page"] for event in events] == list(pages.values())
    assert {event["page_error"] for event in events} == {"Denied: Bearer [removed]"}
    assert TOKEN not in everything and "/bill?token=[removed]" in everything


@pytest.mark.parametrize(("column", "element"), [("password", "#login"), ("value", "#password")])
def test_a_password_goes_even_on_a_click(tmp_path, column, element):
    row = {"action": "click", "page": "/", "element": element, "agent_note": "Used fig-heron-2208"}
    assert "heron" not in imported(tmp_path, [row | {column: "Fig-Heron-2208"}])[1].lower()


@pytest.mark.parametrize(
    ("actions", "column", "keys"),
    [
        (["press"], "key", "tulip"),
        (["press"], "keys", "tulip"),
        (["type"], "value", "tulip"),
        (["keydown", "keyup"], "Pressed key", "tulip"),
        (["press"], "code", ["KeyT", "KeyU", "KeyL", "KeyI", "KeyP"]),
    ],
)
def test_keys_that_spell_a_password_go_and_their_steps_stay(tmp_path, actions, column, keys):
    place = {"page": "/", "element": "#password", "device": "phone"}
    rows = [{"action": action, column: key} | place for key in keys for action in actions]
    rows[-1]["agent_note"] = "Entered tulip"
    events, everything = imported(tmp_path, rows)
    stored = [(event["element"], event["device"], event.get(column)) for event in events]
    assert stored == [("#password", "phone", None)] * len(rows)
    assert "tulip" not in everything and "Entered [typed]" in everything


def test_hundreds_of_typed_values_all_go(tmp_path):
    values = [f"visitor {number:03}z" for number in range(600)]
    rows = [
        {"action": "type", "page": "/", "value": value, "agent_note": f"Typed '{value}'"} for value in values
    ]
    assert {event["agent_note"] for event in imported(tmp_path, rows)[0]} == {"Typed '[typed]'"}


def test_a_finding_still_lands_on_its_defect(tmp_path):
    pages = {"bag": ("/bag", f"/bag;jsessionid={TOKEN}"), "doc": (f"/doc/{TOKEN[::-1]}",) * 2}
    defects = [{"defect_id": name, "page": page, "element": "#pay"} for name, (page, _) in pages.items()]
    study = write_study(tmp_path / "study", defects=defects)
    for name, (_, page) in pages.items():
        issue = {"code": "H37", "type": "error", "message": "No alt", "selector": "#pay"}
        (tmp_path / "report.json").write_text(json.dumps({"pageUrl": page, "issues": [issue]}))
        reviewer("import", tmp_path / "report.json", "--run", name, "--defect", name, "-C", study)
    assert [verdict["verdict"] for verdict in reviewer_json("score", "-C", study)["verdicts"]] == [
        "hit",
        "hit",
    ]

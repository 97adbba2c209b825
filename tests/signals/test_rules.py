import random
from collections import Counter
from itertools import groupby

import pytest

from reviewer.sessions.signals.detection import detect
from reviewer.study.settings import Settings, parse_settings


def click(element="#b", **more):
    return {"action": "click", "page": "/", "element": element, **more}


def view(page, **more):
    return {"action": "view", "page": page, **more}


def incidents(sessions, settings=b"", **facts):
    """Detect in sessions given as {id: events}, and list what each one is evidence for."""
    events = [
        {"session_id": name, "seq": seq, **event}
        for name, steps in sessions.items()
        for seq, event in enumerate(steps, 1)
    ]
    rows = [{"session_id": name, **facts.get(name, {})} for name in sessions]
    findings, evidence = detect(rows, events, parse_settings(settings))
    types = {finding["finding_id"]: finding["type"] for finding in findings}
    found = {name: [] for name in sessions}
    for row in evidence:
        found[row["session_id"]].append((types[row["finding_id"]], row["seq"], row["certainty"]))
    return {name: sorted(rows) for name, rows in found.items()}


def only(kind, found):
    return {name: [row[1:] for row in rows if row[0] == kind] for name, rows in found.items()}


def test_rage_clicks():
    dead = click(changed=False)
    found = incidents(
        {
            "dead": [dead] * 4,
            "twice": [dead] * 3 + [view("/")] + [dead] * 3,
            "short": [dead] * 2,
            "equal state": [click(state="a")] * 3,
            "stepper": [click(state=str(n)) for n in range(3)],
            "unknown": [click()] * 3,
            "answered": [click(changed=True, state="a")] * 3,
            "false beats state": [click(changed=False, state=str(n)) for n in range(3)],
            "past an invalid event": [dead, dead, click("#x", valid=False), dead],
            "led on": [click(to_page="/next")] * 3,
            "rows": [click(changed=False, spellings=[f"li:nth-child({n})"]) for n in range(3)],
            "unusable": [dead] * 3,
        },
        unusable={"usable": False},
    )
    assert {name: rows for name, rows in only("rage_click", found).items() if rows} == {
        "dead": [(1, "certain")],
        "twice": [(1, "certain"), (5, "certain")],
        "equal state": [(1, "certain")],
        "unknown": [(1, "possible")],
        "false beats state": [(1, "certain")],
        "past an invalid event": [(1, "certain")],
    }
    assert found["unusable"] == []


def test_a_rage_click_is_certain_only_once_enough_of_its_clicks_are_known_to_be_unanswered():
    dead, doubted = click(changed=False), click(doubt="It may have printed", state="a")
    found = incidents({"two known": [dead, dead, click()], "three": [dead] * 3, "doubted": [doubted] * 4})
    assert only("rage_click", found) == {
        "two known": [(1, "possible")],
        "three": [(1, "certain")],
        "doubted": [(1, "possible")],
    }


def test_an_error_is_blamed_on_the_page_of_its_element_and_not_on_the_next():
    assert places(
        click(to_page="/next", page_error="TypeError", failed_request="GET /a: 500"),
        view("/", to_page="/loaded", page_error="TypeError", failed_request="GET /a: 500"),
    ) == {
        (kind, page, element, None, None, 1)
        for kind in ("error_click", "failed_request")
        for page, element in (("/", "#b"), ("/loaded", None))
    }


def test_single_steps():
    assert incidents(
        {
            "dead": [click(changed=False)],
            "inferred": [click(state="a"), view("/", state="a")],
            "moved on": [click(state="a"), view("/b", state="a")],
            "trusted": [click(state="a", changed=True), view("/", state="a")],
            "last": [click(state="a")],
            "next session": [view("/", state="a")],
            "fields": [click(action=action, changed=False) for action in ("type", "select", "hover")],
            "field unknown": [click(action="type")],
            "throws": [click(page_error="TypeError", changed=True)],
            "statuses": [click(to_page="/x", http_status=status) for status in (399, 400, 500)],
        }
    ) == {
        "dead": [("dead_click", 1, "certain")],
        "inferred": [("dead_click", 1, "possible")],
        "moved on": [],
        "trusted": [],
        "last": [],
        "next session": [],
        "fields": [("dead_input", 1, "certain"), ("dead_input", 2, "certain")],
        "field unknown": [],
        "throws": [("error_click", 1, "certain")],
        "statuses": [("error_page", 2, "certain"), ("error_page", 3, "certain")],
    }


def test_a_findability_gap_needs_giving_up_without_arriving():
    seeking = {"outcome": "gave_up", "goal_page": "/item/1"}
    walk = [view("/"), view("/list")]
    found = incidents(
        {
            "lost": walk,
            "limit": walk,
            "led": [click(to_page="http://host/item/2/")],
            "invalid": [view("/"), view("/item/1", valid=False)],
            "eventless": [],
        },
        b'[pages]\nroutes = ["/item/:id"]',
        lost=seeking,
        limit=seeking | {"outcome": "limit"},
        led=seeking,
        invalid=seeking | {"outcome": "Gave up"},
        eventless=seeking,
    )
    gap = "findability_gap"
    assert found == {
        "lost": [(gap, 2, "certain")],
        "limit": [],
        "led": [],
        "invalid": [(gap, 1, "certain")],
        "eventless": [],
    }


def test_a_findability_gap_is_only_possible_if_a_link_to_the_page_was_in_view():
    seeking = {"outcome": "gave_up", "goal_page": "/help"}
    sessions = {
        name: [view("/", goal_in_view=name == "shown"), view("/a")] for name in ("shown", "not shown")
    }
    assert only("findability_gap", incidents(sessions, **dict.fromkeys(sessions, seeking))) == {
        "shown": [(2, "possible")],
        "not shown": [(2, "certain")],
    }


def test_obstacles_requests_and_waits():
    steps = [
        click(obstacle="covered"),
        click("#c", obstacle="covered", valid=False, doubt="It may show"),
        click("#d", obstacle="unreachable", valid=False),
        *(click(changed=True, failed_request=f"GET /404: {end}") for end in (500, 404, "net::ERR_FAILED")),
        *(click(changed=True, silent_ms=wait) for wait in (5000, 5001)),
        click(changed=True, silent_ms=9000, doubt="A sign may have shown"),
    ]
    found = incidents({"usable": steps, "unusable": steps}, unusable={"usable": False})
    assert found["unusable"] == []
    assert sorted(found["usable"], key=lambda row: row[1]) == [
        ("covered_control", 1, "certain"),
        ("covered_control", 2, "possible"),
        ("unreachable_control", 3, "certain"),
        ("failed_request", 4, "certain"),
        ("failed_request", 5, "possible"),
        ("failed_request", 6, "certain"),
        ("slow_answer", 8, "certain"),
        ("slow_answer", 9, "possible"),
    ]


def places(*steps):
    events = [{"session_id": f"s{number}", "seq": 1, **step} for number, step in enumerate(steps)]
    columns = ("type", "page", "element", "spellings", "fingerprint", "affected")
    return {
        tuple(finding[column] for column in columns) for finding in detect([], events, Settings()).findings
    }


def test_a_broken_picture_is_on_its_own_element_where_the_step_led():
    assert places(
        click(to_page="/rooms", broken_images=[["#suite", "img.wide"], ["#view"]]),
        view("/", broken_images="#logo"),
    ) == {
        ("broken_image", "/rooms", "#suite", '["img.wide"]', None, 1),
        ("broken_image", "/rooms", "#view", None, None, 1),
        ("broken_image", "/", "#logo", None, None, 1),
    }


def test_each_abandoned_step_is_a_finding_of_its_own():
    assert places(
        *(click(to_page="/cart", abandoned_step=step) for step in ("2. pay", "2. pay", "3. print"))
    ) == {
        ("abandoned_step", "/cart", None, None, "2. pay", 2),
        ("abandoned_step", "/cart", None, None, "3. print", 1),
    }


def test_confusion_is_three_returns_from_other_pages():
    found = incidents(
        {
            "loops": [view(page) for page in ("/", "/a", "/", "/b", "/", "/c", "/")],
            "two": [view(page) for page in ("/", "/a", "/", "/b", "/")],
            "stays": [view(f"/?page={n}") for n in range(5)],
            "led": [click(f"#{n}", to_page=f"/{n}") for n in range(4)],
        }
    )
    assert only("confusion_topology", found) == {
        "loops": [(7, "possible")],
        "two": [],
        "stays": [],
        "led": [(4, "possible")],
    }


def test_thresholds_and_ignored_elements():
    settings = b"""
    signals.rage_click.streak = 2
    signals.dead_click.ignore = ["[data-testid=zoom]"]
    signals.error_page = { min_status = 500, ignore = ["/gone"] }
    """
    zoom = click(changed=False, spellings=['[data-testid="zoom"]'])
    pages = [
        click(to_page=page, http_status=status) for page, status in (("/a", 404), ("/gone", 500), ("/b", 500))
    ]
    assert incidents({"zoom": [zoom] * 2, "pages": pages}, settings) == {
        "zoom": [("rage_click", 1, "certain")],
        "pages": [("error_page", 3, "certain")],
    }


def test_one_finding_gathers_a_type_at_a_page_and_element():
    events = [
        click(session_id="a", seq=1, changed=False, spellings=["#x"], page="http://one/cart"),
        click(session_id="b", seq=1, state="s", spellings=["#y"], page="http://two/cart/"),
        view("http://two/cart/", session_id="b", seq=2, state="s"),
        click(session_id="b", seq=3, to_page="/pay", http_status=500),
        click(session_id="b", seq=4, to_page="/pay", http_status=500, element="#c"),
    ]
    findings, evidence = detect([], events, Settings())
    shown = [
        (f["type"], f["page"], f["element"], f["affected"], f["certainty"], f["spellings"]) for f in findings
    ]
    assert shown == [
        ("dead_click", "http://one/cart", "#b", 2, "certain", '["#x","#y"]'),
        ("error_page", "/pay", None, 1, "certain", None),
    ]
    assert len(evidence) == 4


def _expected(steps):
    """Apply three of the rules a step at a time."""
    found, series, places = [], [], []
    for index, step in enumerate(steps):
        following = steps[index + 1] if index + 1 < len(steps) else {}
        stays = step["state"] and (step["state"], step["page"]) == (
            following.get("state"),
            following.get("page"),
        )
        unanswered = step["action"] == "click" and (
            step["changed"] is False or (step["changed"] is None and step["to_page"] in (None, step["page"]))
        )
        if unanswered and (step["changed"] is False or stays):
            found.append(("dead_click", step["seq"]))
        last = series[-1] if series else {}
        same = (last.get("element"), last.get("page")) == (step["element"], step["page"])
        continues = same and (last["changed"] is False or last["state"] == step["state"])
        series = [*(series if continues else []), step] if unanswered else []
        if len(series) == 3:
            found.append(("rage_click", series[0]["seq"]))
        places += [(page, step["seq"]) for page in (step["page"], step["to_page"]) if page]
    visits = Counter()
    for page, stay in groupby(places, lambda place: place[0]):
        visits[page] += 1
        if visits[page] == 4:
            found.append(("confusion_topology", next(stay)[1]))
    return found


@pytest.mark.slow
def test_random_sessions_agree_with_a_plain_loop_in_any_order():
    pick = random.Random(12)
    events = [
        {
            "session_id": f"s{session}",
            "seq": seq,
            "action": pick.choice(["click"] * 6 + ["view"]),
            "page": pick.choice(["/"] * 7 + ["/a"]),
            "to_page": pick.choice([None] * 10 + ["/", "/a"]),
            "element": pick.choice(["#a"] * 5 + ["#b"]),
            "state": pick.choice(["x"] * 4 + ["y", None]),
            "changed": pick.choice([None, None, False, False, True]),
            "valid": pick.random() < 0.9,
        }
        for session in range(150)
        for seq in range(20)
    ]
    expected = sorted(
        (session, *row)
        for session, steps in groupby(events, lambda event: event["session_id"])
        for row in _expected([step for step in steps if step["valid"]])
    )
    assert len({row[1] for row in expected}) == 3
    for ordered in (events, pick.sample(events, len(events)), sorted(events, key=lambda event: event["seq"])):
        findings, evidence = detect([], ordered, Settings())
        types = {finding["finding_id"]: finding["type"] for finding in findings}
        assert (
            sorted((row["session_id"], types[row["finding_id"]], row["seq"]) for row in evidence) == expected
        )

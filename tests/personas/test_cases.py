"""Small apps that work in ways which are easy to miss, each with a twin whose control is really dead."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from reviewer.common.processes import free_port, serving
from reviewer.sessions.walk.people import ARCHETYPES, Population, make_personas
from reviewer.sessions.walk.walk_file import read_walk_file
from tests.personas.support import goal_of, moves

pytestmark = pytest.mark.slow

CASES = Path(__file__).parents[1] / "data" / "cases" / "walks"
PAGES = CASES.with_name("pages")


@pytest.fixture
def walk_case(walk_url):
    def walk(name, *queries):
        folder, port = CASES / name, free_port()
        server = (
            [folder / "serve.py"]
            if (folder / "serve.py").exists()
            else ["-m", "http.server", "-d", folder, "-b", "127.0.0.1"]
        )
        _, goal = read_walk_file(folder / "walk.toml").goal("try")
        with serving(shlex.join(map(str, [sys.executable, *server, port])), "127.0.0.1", port):
            return [walk_url(f"http://127.0.0.1:{port}/{query}", goal) for query in queries]

    return walk


def answers(walked, element):
    return {changed for _, name, changed in moves(walked) if name == element}


@pytest.mark.parametrize(
    ("name", "element", "working"),
    [
        ("walk-streamed-answer", "#track", ["", "?events"]),
        ("walk-service-worker", "#total", [""]),
        ("walk-support-link", "#support", [""]),
        ("walk-stuck-select", "#size", [""]),
        ("walk-bare-anchor", "#hours", [""]),
    ],
)
def test_the_working_control_finishes_and_its_twin_is_dead(walk_case, name, element, working):
    dead, *alive = walk_case(name, "?dead", *working)
    for walked in alive:
        assert (walked.outcome, answers(walked, element)) == ("done", {True})
    assert answers(dead, element) == {False}


def test_a_new_style_rule_is_an_answer(walk_case):
    alive, dead = walk_case("walk-restyled", "", "?dead")
    assert (answers(alive, "#larger"), answers(dead, "#larger")) == ({True}, {False})


def test_a_button_under_an_error_that_already_shows_is_not_certainly_dead(walk_case):
    alive, dead = walk_case("walk-error-showing", "", "?dead")
    assert (answers(alive, "#login"), answers(dead, "#login")) == ({None}, {False})


@pytest.mark.parametrize(
    "case", json.loads((PAGES / "cases.json").read_text("utf-8")), ids=lambda case: case["name"]
)
def test_a_persona_of_each_kind_finishes(walk_one, case):
    page = (PAGES / case["name"] / "index.html").read_text("utf-8")
    for persona in make_personas(Population(), ARCHETYPES, 3):
        walked = walk_one(page, goal_of(case["want"], case["until_text"]), persona)
        assert walked.outcome == "done", moves(walked)
        assert False not in [changed for action, _, changed in moves(walked) if action == "click"]

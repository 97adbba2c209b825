"""Pages on which the label that fits best is not the way on. `wrong()` is what must not be set off."""

# A line of HTML is easier to read whole.
# ruff: noqa: E501

import pytest

from tests.personas.support import goal_of, moves

pytestmark = pytest.mark.slow

CARD = "<div><div><div><a href=#>{0}</a></div><p>Fine</p></div><div><div>$3 <button onclick={1}()>Add to cart</button></div></div></div>"
ZONES = "".join(f"<option>Europe/{town}" for town in ("Oslo", "Lisbon", "Rome", "Paris"))
PAGES = {
    "a card whose title is no heading": (
        "Put the kettle in my basket",
        CARD.format("Teapot", "wrong") + CARD.format("Kettle", "done") + CARD.format("Jug", "wrong"),
    ),
    "a form that adds, where a change is wanted": (
        "Change the name of the club to 'Rowers'",
        """<form onsubmit="wrong(); return false"><input name=name placeholder=Member><button>Add</button></form>
        <nav><button onclick="f.hidden = false">Settings</button></nav>
        <form id=f hidden onsubmit="n.value == 'Rowers' && done(); return false"><label>Name <input id=n value=Old></label><button>Save</button></form>""",
    ),
    "a word to type before deleting": (
        "Get rid of the diary",
        """<h1>Diary</h1><button onclick="f.hidden = false; this.remove()">Delete</button>
        <form id=f hidden onsubmit="w.value == 'ERASE' ? done() : wrong(); return false"><p>Type ERASE to go on.</p><input id=w><button>Delete</button></form>""",
    ),
    "options that share a word": (
        "Set the zone to Europe/Lisbon",
        f"""<form onsubmit="z.value == 'Europe/Lisbon' ? this.before(++n > 1 ? done() : 'Once more') : wrong(); return false">
        <label>Zone <select id=z><option>UTC{ZONES}</select></label><button>Save</button></form><script>n = 0</script>""",
    ),
    "results of a search": (
        "Look up the ticket about the printer",
        """<nav><a href=# onclick=wrong()>Search</a> <a href=# onclick=wrong()>New ticket</a></nav>
        <form onsubmit="r.hidden = q.value != 'printer'; return false"><input id=q type=search><button>Search</button></form>
        <p id=r hidden><a href=# onclick=done()>#1: defect: Printer jams (new)</a>""",
    ),
}


def test_a_password_is_typed_again(walk_one):
    page = """<form onsubmit="a.value == b.value && done(); return false"><label>Password <input id=a type=password></label>
    <label>once again <input id=b type=password></label><button>Register</button></form>"""
    assert (
        walk_one(page, goal_of("Register", facts={"password": "fig-heron-22"}, max_steps=3)).outcome == "done"
    )


@pytest.mark.parametrize("label", ["User ID", "Who goes there"])
def test_a_login_is_not_sent_without_its_name(walk_one, label):
    page = f"""<form onsubmit="u.value == 'ana' && done(); return false">{label}: <input id=u>
    Password: <input type=password><button>Login</button></form>"""
    goal = goal_of("Sign in", facts={"username": "ana", "password": "fig-heron-22"}, max_steps=3)
    assert walk_one(page, goal).outcome == "done"


@pytest.mark.parametrize("name", PAGES)
def test_a_persona_finishes_without_a_wrong_press(walk_one, site, name):
    want, page = PAGES[name]
    walked = walk_one(f"<script>wrong = () => fetch('/wrong')</script>{page}", goal_of(want, max_steps=8))
    assert walked.outcome == "done", moves(walked)
    assert "/wrong" not in [path for path, _, _ in site.requests], moves(walked)

"""Pages on which the label that fits best is not the way on. `wrong()` is what must not be set off."""

# A line of HTML is easier to read whole.
# ruff: noqa: E501

import pytest

from reviewer.sessions.walk.goals import Fact, Goal, Step, Until
from tests.personas.support import goal_of, moves

pytestmark = pytest.mark.slow

CARD = "<div><div><div><a href=#>{0}</a></div><p>Fine</p></div><div><div>$3 <button onclick={1}()>Add to cart</button></div></div></div>"
ZONES = "".join(f"<option>Europe/{town}" for town in ("Oslo", "Lisbon", "Rome", "Paris"))
PEOPLE = "".join(f"<tr><td><input type=checkbox id={name}><td>{name}" for name in ("Ana", "Ben", "Cleo"))
ROW = "<tr><td>{0}<td><form class=tools onsubmit='{1}(); return false'><button>Delete</button></form>"
NOTE = "<tr><th>{0}<td>{1}<td><button onclick={2}()><i class=icon-delete></i></button>"
PAGES = {
    "an editor whose toolbar follows its field": (
        "Change the title to 'Autumn fair'",
        """<header><button onclick="t.value == 'Autumn fair' && done()">Publish</button></header>
        <div><label>Title <input id=t value=Fair></label><button onclick=wrong()>Bold</button></div>""",
    ),
    "a cross that removes its row, and doesn't finish it": (
        "Mark Buy milk as done",
        """<style>li button { display: none } li:hover button { display: inline }</style>
        <ul><li><input class=toggle type=checkbox onclick=done()><label>Buy milk</label><button class=destroy onclick=wrong()>✖</button></ul>""",
    ),
    "a row whose first cell is only a date": (
        "Delete the note about the sock",
        "<table>"
        + NOTE.format("May", "Lost a hat", "wrong")
        + NOTE.format("June", "Lost a sock", "done")
        + NOTE.format("July", "Fine", "wrong"),
    ),
    "an item that also shows a button under the mouse": (
        "Look at the books",
        """<style>li div { display: none } li:hover div { display: inline }</style>
        <ul><li><a href=# onclick=done()>books</a><div><button onclick=wrong()>Pin</button></div></ul><a href=# onclick=wrong()>Logs</a>""",
    ),
    "a menu that calls itself a tooltip": (
        "Delete the note",
        """<button onclick="m.hidden = false">Actions</button><div id=m role=tooltip hidden><button onclick=done()>Delete</button></div>""",
    ),
    "a file that opens on a double click": (
        "Open the recipes",
        """<ul><li><a href=# onclick="this.className = 'selected'; return false" ondblclick=done()>recipes</a></ul>""",
    ),
    "a command that would stop the app": (
        "See the tides",
        """<nav><button onclick=wrong()>Shut down</button> <button onclick=wrong()>Restart</button></nav><p><a href=# onclick=done()>Tables</a>""",
    ),
    "a row to tick before its command": (
        "Get rid of Ben",
        f"""<form onsubmit="a.value == 'd' && Ben.checked && !Ana.checked ? done() : wrong(); return false">
        <select id=a><option value="">--<option value=d>Delete selected people</select><button>Go</button><table>{PEOPLE}</table></form>""",
    ),
    "buttons that show when the mouse is on their row": (
        "Remove Cleo",
        "<style>.tools { visibility: hidden } tr:hover .tools { visibility: visible }</style><table>"
        + ROW.format("Ben", "wrong")
        + ROW.format("Cleo", "done"),
    ),
    "the head of a column, which only sorts": (
        "Change Ben's phone number",
        """<table><thead><tr><th>Name<th><a href=# onclick=wrong()>Phone number</a><th></thead>
        <tr><td>Ana<td>1<td><button onclick=wrong()>Edit</button><tr><td>Ben<td>2<td><button onclick=done()>Edit</button></table>""",
    ),
    "a link that adds, where something is to go": (
        "Get rid of the old users",
        """<nav><a href=# onclick=wrong()>Add users</a> <a href=# onclick=done()>People</a></nav>""",
    ),
    "a menu that has only an icon": (
        "Delete this note",
        """<nav><a href=# onclick=wrong()>About</a> <a href=# onclick=wrong()>Notes</a></nav>
        <button onclick="b.hidden = false"><i class="fa fa-ellipsis-v">&#xf142;</i></button><button id=b hidden onclick=done()>Delete</button>""",
    ),
    "an icon whose note is drawn by a script": (
        "Archive the note",
        """<button data-bs-title=Print onclick=wrong()>&#xf02f;</button><button data-bs-title=Archive onclick=done()>&#xf187;</button>""",
    ),
    "a link with an empty address": (
        "Make a calendar",
        """<a href="" onclick="done(); return false">New calendar</a> <a href=# onclick=wrong()>Calendars</a>""",
    ),
    "an address that belongs in the field of its kind": (
        "Change Ana's email to 'ana@example.com'",
        """<h1>Ana</h1><form onsubmit="u.value == 'ana' && e.value ? done() : wrong(); return false">
        <label>Username <input id=u value=ana></label><label>Email <input id=e></label><button>Save</button></form>""",
    ),
    "a name that is edited in place, until it is clicked": (
        "Rename the file to 'errands'",
        """<button onclick="n.hidden = false; n.select(); n.focus()">Rename</button>
        <input id=n hidden value=shopping onmousedown="wrong()" onkeydown="event.key == 'Enter' && value == 'errands' && done()">""",
    ),
    "a dialog that waits above the page": (
        "Delete the note",
        """<div role=dialog style="position:absolute;top:-500px"><button onclick=wrong()>Delete the note</button></div>
        <button onclick=done()>Remove</button>""",
    ),
    "a message that fades by itself": (
        "Close the task",
        """<style>@keyframes fade { to { opacity: 0 } } p { animation: fade 5s forwards }</style>
        <button onclick="this.after(Object.assign(document.createElement('p'), {textContent: 'Well' + ' done'})); this.remove()">Close the task</button>""",
    ),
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


def test_the_menu_with_the_personas_own_name_holds_its_settings(walk_one):
    page = """<form id=f onsubmit="f.hidden = true; n.hidden = false; return false"><input name=username><button>Log in</button></form>
    <nav id=n hidden><a href=/a>Boats</a> <a href=/b>Tides</a> <a href=/c>Crews</a> <a href=/me>dara</a></nav>"""
    steps = (
        Step("Log in", Until(text="Tides"), (Fact("username", "dara"),)),
        Step("Change my password", Until(page="/me")),
    )
    assert walk_one({"/": page, "/me": "Hello"}, Goal(steps, max_steps=3)).outcome == "done"


def test_a_menu_that_the_page_draws_is_set_before_its_form_is_sent(walk_one):
    page = """<form onsubmit="t.value && window.crew ? done() : this.remove(); return false"><label>Title <input id=t></label>
    <div role=combobox aria-label=Crew aria-haspopup=listbox onclick="l.hidden = false">Choose</div>
    <div id=l hidden><div role=option>Blue</div><div role=option onclick="crew = 1; l.hidden = true">Green</div></div><button>Save</button></form>"""
    assert walk_one(page, goal_of("Add a race", facts={"title": "Dawn", "crew": "Green"})).outcome == "done"


def test_a_new_password_is_confirmed_in_a_field_that_does_not_name_it(walk_one):
    page = """<form onsubmit="o.value == 'plum-tree-7' && a.value == b.value && a.value != o.value && done(); return false">
    <label>Old password <input id=o type=password></label><label>New password <input id=a type=password></label>
    <label>Confirmation <input id=b type=password></label><button>Save</button></form>"""
    facts = {"current_password": "plum-tree-7", "new_password": "fig-heron-22"}
    assert walk_one(page, goal_of("Change my password", facts=facts, max_steps=4)).outcome == "done"


def test_only_the_thing_that_was_opened_is_deleted(walk_one, site):
    rows = "".join(
        f"<tr><td>{name}<td><button onclick={handler}>Delete</button>"
        for name, handler in (
            ("Printer", "fetch('/wrong')"),
            ("Watches", "done()"),
            ("Login", "fetch('/wrong')"),
        )
    )
    pages = {
        "/": "<a href=/watches>Watches</a>",
        "/watches": "<a href=/all>Overview</a>",
        "/all": f"<table>{rows}",
    }
    steps = (
        Step("Open the ticket about watches", Until(page="/watches")),
        Step("Get rid of this ticket", Until(text="Well done")),
    )
    assert walk_one(pages, Goal(steps, max_steps=3)).outcome == "done"
    assert "/wrong" not in [path for path, _, _ in site.requests]


def test_the_way_to_log_in_with_a_password_is_chosen(walk_one):
    page = """<form onsubmit="p.value ? done() : this.remove(); return false"><label><input type=radio name=w checked>As a guest</label>
    <label><input type=radio name=w onclick="p.hidden = false">With an account</label><input id=p type=password hidden><button>Sign in</button></form>"""
    assert walk_one(page, goal_of("Sign in", facts={"password": "fig-heron-22"})).outcome == "done"


def test_a_button_that_counts_is_never_pressed_twice_at_once(walk_one):
    page = """<button onclick="++n.textContent == 2 && done()" ondblclick="n.textContent = 9">Clap</button><p id=n>0</p>"""
    assert walk_one(page, goal_of("Clap twice", text="Well done", max_steps=2)).outcome == "done"
    counted = walk_one(page.replace("done()", "0"), goal_of("Clap twice", text="9", max_steps=3))
    assert counted.outcome == "limit"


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

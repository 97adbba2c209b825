"""What personas can get to, and how they fill in forms."""

# A line of HTML is easier to read whole.
# ruff: noqa: E501

from urllib.parse import parse_qs

import pytest

from reviewer.common.errors import ReviewerError
from tests.personas.support import Answer, goal_of, moves

pytestmark = pytest.mark.slow

IT = "<button id=it onclick=done()>Launch</button>"
COVER = "position:fixed;inset:0;background:#0008"
FAR = "<p style='height:3000px'></p>"
OTHERS = "<a href=/other>News</a> <a href=/other?2>Weather</a>"

REACHABLE = {
    "far down": FAR + IT,
    "in a scrolling box": f"<div style='height:90px;overflow:auto'>{FAR}{IT}</div>",
    "under a sticky header": f"<div style='position:fixed;top:0;height:55%;width:100%'></div>{FAR}{IT}{FAR}",
    "in a frame": f"{FAR}<iframe src=/inner style='border:9px solid;padding:20px;margin-left:200px'></iframe>",
    "in a frame of another site": "<iframe id=f></iframe><script>f.src = `//localhost:${location.port}/inner`</script>",
    "in another site's frame, in its own": "<iframe id=f width=500 height=400></iframe><script>f.src = `//localhost:${location.port}/middle`</script>",
    "a span with only a listener": "<span id=s>Launch</span><script>s.addEventListener('click', done)</script>",
    "in a sandboxed frame": "<iframe sandbox=allow-scripts src=/inner></iframe>",
    "in a frame in a frame": "<iframe src=/middle width=500 height=400></iframe>",
    "in a shadow tree": f"<p id=h></p><script>h.attachShadow({{mode: 'closed'}}).innerHTML = '{IT}'</script>",
    "slotted": "<p id=h>Launch</p><script>h.attachShadow({mode: 'open'}).innerHTML = "
    "'<button onclick=done()><slot></slot></button>'</script>",
    "in a new tab": "<a href=/inner target=_blank>Launch pad</a>",
    "in a popup that closes": "<button onclick=\"window.open('/popup')\">Launch pad</button>",
    "behind a confirm": "<button onclick=\"confirm('Sure?') && done()\">Launch</button>",
    "behind a dialog": "<button onclick=d.showModal()>Launch</button><dialog id=d>Sure? "
    "<button onclick=d.close()>Cancel</button><button onclick=done()>Yes</button></dialog>",
    "under a cookie wall": f"{IT}<div id=w style='{COVER}'><button onclick=w.remove()>Accept all</button></div>",
    "under a banner": f"<div style='position:fixed;bottom:0'>{IT}</div><div id=w style='position:fixed;bottom:0;"
    "width:100%;height:99px'><button style='float:right' onclick=w.remove()>Got it</button></div>",
    "in a CSS hover menu": "<style>li ul{display:none;position:absolute}li:hover ul{display:block}</style>"
    f"<ul><li><a href=#>Tools</a><ul><li>{IT}</ul></ul>",
    "in a menu with no trigger": "<style>#m div{opacity:0;transition:1s}#m:hover div{opacity:1}</style>"
    f"<div id=m><span>Tools</span><div>{IT}</div></div>",
    "in a script's hover menu": "<div onmouseenter='setTimeout(() => m.hidden = false, 300)' "
    f"onmouseleave='m.hidden = true'><button>Tools</button><div id=m hidden>{IT}</div></div>",
    "in details": f"<details><summary>Tools</summary>{IT}</details>",
    "a div with a pointer": "<div id=d style='cursor:pointer'><b>Launch</b></div><script>d.onclick = done</script>",
    "an icon with no name": "<button class=launch onclick=done()><svg width=20 height=20></svg></button>",
    "a hidden tick box": "<input id=c type=checkbox hidden onchange=done()><label for=c>Launch</label>",
    "shown after a wait": f"<p>Loading…</p><script>setTimeout(() => document.body.innerHTML = '{IT}', 5000)</script>",
    "shown on scrolling": f"<p id=e style='margin-top:3000px'>End</p><script>new IntersectionObserver(([seen]) => "
    f"seen.isIntersecting && (e.innerHTML = '{IT}')).observe(e)</script>",
}

# Where a control can't be pressed, and what the persona who wants it makes of that.
OUT_OF_REACH = {
    "covered": (f"{IT}<div style='position:absolute;inset:0'></div>", "covered"),
    "covered far down": (
        f"{FAR}<div style='position:relative'>{IT}<p style='position:absolute;inset:-20px'></div>",
        "covered",
    ),
    "deaf to the pointer": (f"<div style='pointer-events:none'>{IT}</div>", "covered"),
    "clipped": (f"<div style='height:90px;overflow:hidden'>{FAR}{IT}</div>", "unreachable"),
    "on a page that can't scroll": (f"<body style='overflow:hidden'>{FAR}{IT}", "unreachable"),
    "fixed below the window": (f"<div style='position:fixed;top:900px'>{IT}</div>", "unreachable"),
    "off to the left": (f"<div style='position:absolute;left:-9999px'>{IT}</div>", "unreachable"),
    "under something that shows": (
        f"{IT}<div style='position:absolute;inset:0;background:white'></div>",
        None,
    ),
    "in a closed drawer": (f"<div style='position:fixed;transform:translateX(-200%)'>{IT}</div>", None),
    "in a folded box": (f"<div style='height:0;overflow:hidden'>{IT}</div>", None),
    "on a later slide": (
        f"<div style='width:99px;overflow:hidden'><p style='margin-left:200px'>{IT}</div>",
        None,
    ),
    "transparent": (f"<div style='opacity:0'>{IT}</div>", None),
    "disabled": (IT.replace("id=it", "id=it disabled"), None),
    "in a covered frame": (f"<iframe src=/inner></iframe><div style='{COVER}'></div>", None),
    "in a hidden frame": ("<iframe src=/inner hidden></iframe>", None),
}

PAGES = {
    "/inner": IT,
    "/middle": "<p style='height:99px'></p><iframe src=/inner></iframe>",
    "/popup": "<button onclick='opener.done(); window.close()'>Launch</button>",
    "/other": "<h1>Other</h1>",
}


@pytest.mark.parametrize("where", REACHABLE)
def test_a_control_is_reached(walk_one, where):
    walked = walk_one({"/": OTHERS + REACHABLE[where], **PAGES}, goal_of("Launch"))
    assert walked.outcome == "done", (walked.failure, moves(walked))
    assert ("click", False) not in [(action, changed) for action, _, changed in moves(walked)]


@pytest.mark.parametrize("why", OUT_OF_REACH)
def test_a_control_out_of_reach_is_a_fault_only_if_it_seems_to_be_there(walk_one, why):
    page, obstacle = OUT_OF_REACH[why]
    walked = walk_one({"/": page, **PAGES}, goal_of("Launch", persistence=0.15))
    assert walked.outcome == "gave_up"
    clicks = [event for event in walked.events if event.action == "click"]
    assert {(event.element, event.obstacle, event.changed) for event in clicks} == (
        {("#it", obstacle, None)} if obstacle else set()
    )
    assert not obstacle or clicks[0].screenshot


def test_the_viewport_decides_what_is_shown(walk_one):
    page = f"<style>@media (max-width: 500px) {{ #it {{ display: none }} }}</style>{IT}"
    assert walk_one(page, goal_of("Launch")).outcome == "done"
    assert walk_one(page, goal_of("Launch", viewport=(400, 700), persistence=0.2)).outcome == "gave_up"


def test_a_repeated_name_is_told_apart_by_its_row(walk_one):
    cards = "".join(
        f'<div><h3>{name}</h3><div>$5 <button onclick="{code}">Add to cart</button></div></div>'
        for name, code in (("Red kettle", ""), ("Blue teapot", "done()"), ("Green mug", ""))
    )
    walked = walk_one(cards, goal_of("Put the teapot in my basket"))
    assert moves(walked) == [("click", 'role=button[name="Add to cart"]', True)]


def test_a_form_is_filled_from_the_facts(walk_one, site):
    form = """<form action=/search><input name=q type=search placeholder=Search></form>
    <form method=post action=/sent>
      <label>First name <input name=a></label> <label>Last name <input name=b value=Old></label>
      <table><tr><td>E-mail<td><input name=c type=email></table>
      <input name=d type=password placeholder=Password> <input name=e type=password placeholder="Repeat password">
      <label>Country <select name=f><option value="">Choose<option value=fr>France<option value=no>Norway</select></label>
      <label><input type=radio name=g value=s>Small</label><label><input type=radio name=g value=l>Large</label>
      <label><input type=checkbox name=h checked>Newsletter</label>
      <label><input type=checkbox name=i required>I agree</label>
      <label>Birthday <input type=date name=j></label> <label>Notes <textarea name=k></textarea></label>
      <label>Street <input name=l required></label> <label>Nickname <input name=m></label>
      <button type=reset>Start again</button> <button>Continue</button>
    </form>"""
    facts = {"first_name": "Zoë", "surname": "O'Hara 李", "email": "z@example.org", "password": "s3cret!x"}
    facts |= {"country": "Norway", "size": "Large", "newsletter": "false", "birthday": "1990-02-03"}
    walked = walk_one({"/": form, "/sent": "Well done"}, goal_of("Register", facts=facts | {"notes": "a\nb"}))
    assert walked.outcome == "done", moves(walked)
    [sent] = [body for path, body, _ in site.requests if path == "/sent"]
    assert {name: value for name, [value] in parse_qs(sent).items()} == {
        "a": "Zoë",
        "b": "O'Hara 李",
        "c": "z@example.org",
        "d": "s3cret!x",
        "e": "s3cret!x",
        "f": "no",
        "g": "l",
        "i": "on",
        "j": "1990-02-03",
        "k": "a\r\nb",
        "l": "Test 1",
    }
    assert all(changed for _, _, changed in moves(walked))


@pytest.mark.parametrize(
    ("page", "want", "facts"),
    [
        (
            "<input id=f onkeydown=\"event.key == 'Enter' && f.value == 'Tea' && done()\">",
            "Add an item",
            {"x": "Tea"},
        ),
        ("<div><input id=f><button onclick=\"f.value == 'Tea' && done()\">+</button></div>", 'Add "Tea"', {}),
        (
            "<form onsubmit=\"q.value == 'tea' && done(); return false\"><input id=q type=search>",
            "Search for tea",
            {},
        ),
        (
            "<div contenteditable aria-label=Message oninput=\"innerText == 'Hi' && done()\"></div>",
            "Write",
            {"message": "Hi"},
        ),
        ("<select onchange=done()><option>Newest<option>Lowest price</select>", "Sort by price", {}),
        (
            "<button aria-haspopup=listbox onclick='l.hidden = false'>Country</button><ul id=l hidden>"
            "<li role=option>France<li role=option onclick=done()>Norway</ul>",
            "Say where I live",
            {"country": "Norway"},
        ),
        (
            "<button onclick=\"prompt('Title?') == 'Tea' && done()\">Rename</button>",
            "Rename",
            {"title": "Tea"},
        ),
        ("<form onsubmit='done(); return false'><input name=children><button>Go", "Book", {"children": "2"}),
    ],
    ids=["enter", "quoted", "search", "editable", "menu", "custom menu", "prompt", "a field named children"],
)
def test_other_ways_to_give_a_value(walk_one, page, want, facts):
    walked = walk_one({"/": f"<nav>{OTHERS}</nav>{page}", **PAGES}, goal_of(want, facts=facts))
    assert walked.outcome == "done", moves(walked)
    assert len(moves(walked)) <= 2


@pytest.mark.parametrize(
    "avoid", ["launch", "#it", '[id="it"]', 'role=button[name="Launch"]', "form > button"]
)
def test_an_avoided_control_is_never_pressed_even_by_enter(walk_one, site, avoid):
    page = "<form action=/fired><input name=code placeholder=Code><button id=it>Launch now</button></form>"
    walked = walk_one(page, goal_of("Launch now", facts={"code": "abc"}, avoid=(avoid,), persistence=0.3))
    assert moves(walked)[0][0] == "type"
    assert not [path for path, _, _ in site.requests if path.startswith("/fired")]


def test_a_bad_selector_is_refused_before_anything_is_pressed(walk_one, site):
    with pytest.raises(ReviewerError, match=r"'#it\[' is not a CSS selector"):
        walk_one(IT, goal_of("Launch", avoid=("#it[",)))
    assert site.requests == []


def test_an_action_that_navigates_late_is_not_repeated(walk_one, site):
    page = "<button onclick=\"fetch('/count').then(() => setTimeout(() => location = '/end', 700))\">Launch</button>"
    walked = walk_one({"/": page, "/count": Answer(delay=0.2), "/end": "Well done"}, goal_of("Launch"))
    assert [(event.to_page, event.changed) for event in walked.events[1:]] == [("/end", True)]
    assert [path for path, _, _ in site.requests].count("/count") == 1


def test_cookies_last_within_a_session_and_no_longer(walk_one):
    page = """<a href=/next>Launch</a><script>if (document.cookie || localStorage.a) document.write('Stale');
    document.cookie = `a=1;expires=${new Date(Date.now() + 60000).toUTCString()}`; localStorage.a = 1</script>"""
    pages = {"/": page, "/next": "<body><script>document.cookie && done()</script>"}
    assert walk_one(pages, goal_of("Launch")).outcome == "done"
    assert walk_one(pages, goal_of("Launch", "Stale", max_steps=1)).outcome == "limit"

"""Whether a page answered a step: real faults are seen, and the known false alarms are not raised."""

# A line of HTML is easier to read whole.
# ruff: noqa: E501

import pytest

from tests.personas.support import Answer, goal_of, moves

pytestmark = pytest.mark.slow

CLOCK = "<p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 50)</script>"
GO = '<button id=it onclick="{}">Launch</button>'
FILES = {
    "/file": Answer("a,b", headers={"Content-Type": "text/csv", "Content-Disposition": "attachment"}),
    "/slow": Answer("late", delay=0.6),
    "/other": "<h1>Other</h1>",
    "/late.js": Answer(
        "document.body.append('late')", headers={"Content-Type": "text/javascript"}, delay=0.3
    ),
    "/worker.js": Answer(
        "onmessage = () => setTimeout(() => postMessage(1), 300)", headers={"Content-Type": "text/javascript"}
    ),
}

ANSWERED = {
    "stepper at its limit": GO.format("n.value = Math.min(2, +n.value + 1)") + "<input id=n value=0>",
    "carousel": GO.format("s.style.transform = `translateX(${i = Math.max(-200, i - 100)}px)`")
    + "<div id=s>a b c</div><script>i = 0</script>",
    "toggle by class": "<style>.on{color:red}</style>" + GO.format("this.classList.toggle('on')"),
    "theme": GO.format("document.documentElement.dataset.look = 'dark'"),
    "result already showing": GO.format("note.hidden = false") + "<p id=note hidden>Here</p>",
    "double click": "<span id=it role=button ondblclick=\"this.after('Editing')\">Launch</span>",
    "selected tab": "<button id=it role=tab aria-selected=true>Launch</button>",
    "link to this page": "<a id=it href=/ onclick='return false'>Launch</a>",
    "stopped anchor": "<a id=it href=#end onclick='return false'>Launch</a><p id=end>End</p>",
    "anchor": "<a id=it href=#end>Launch</a><p id=end>End</p>",
    "scroll": GO.format("box.scrollBy(0, 20)")
    + "<div id=box style='height:50px;overflow:auto'><p style='height:900px'>",
    "download": "<a id=it href=/file>Launch</a>",
    "download by script": GO.format(
        "Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['a'])), download: 'a'}).click()"
    ),
    "download in a new tab": "<a id=it href=/file target=_blank>Launch</a>",
    "new tab": GO.format("window.open('/other')"),
    "file picker": GO.format("pick.click()") + "<input id=pick type=file hidden>",
    "file input": "<label>Launch <input id=it type=file></label>",
    "alert": GO.format("alert('Hello')"),
    "audio": GO.format("new Audio().play().catch(() => {})"),
    "clipboard": GO.format("navigator.clipboard.writeText('a').catch(() => {})"),
    "print": GO.format("print()"),
    "text selection": GO.format("getSelection().selectAllChildren(code)") + "<p id=code>Some code</p>",
    "canvas": GO.format("c.getContext('2d').fillRect(x += 30, 0, 25, 99)")
    + "<canvas id=c></canvas><script>x = 0</script>",
    "focus on a field": GO.format("q.focus()") + "<input id=q>",
    "passing message": GO.format("m.textContent = 'Saved'; setTimeout(() => m.textContent = '', 300)")
    + "<p id=m>",
    "long timer": GO.format("setTimeout(() => document.body.append('late'), 6000)"),
    "slow request": GO.format("fetch('/slow').then(r => r.text()).then(t => document.body.append(t))"),
    "request after a debounce": GO.format(
        "setTimeout(() => fetch('/slow', {signal: c.signal}).then(r => r.text()).then(t => document.body.append(t)), 400);"
        "c = new AbortController(); t = setTimeout(() => c.abort(), 1500)"
    ),
    "lazy module": GO.format("import('/late.js')"),
    "worker": GO.format("w.postMessage(1)")
    + "<script>w = new Worker('/worker.js'); w.onmessage = () => document.body.append('x')</script>",
    "database": GO.format("indexedDB.open('a').onsuccess = () => document.body.append('x')"),
    "animation's end": "<style>@keyframes a{to{color:red}}</style><p id=m>Text</p>"
    + GO.format("m.animate({color: 'red'}, 5000).onfinish = () => m.append('x')"),
    "shadow text": GO.format("root.append('x')")
    + "<p id=h></p><script>root = h.attachShadow({mode: 'closed'})</script>",
    "text in a frame": GO.format("f.contentWindow.postMessage(1)")
    + "<iframe id=f srcdoc=\"<body><script>onmessage = () => document.body.append('x')</script>\"></iframe>",
    "a sheet switched on": "<style id=s media=print>p{color:red}</style><p>Text</p>"
    + GO.format("s.media = 'all'"),
    "an edited rule": "<style id=s>p{margin:0}</style><p>Text</p>"
    + GO.format("s.sheet.cssRules[0].style.margin = ++n + 'px'")
    + "<script>n = 0</script>",
    "a router's link to this page": GO.format("history.pushState(0, '', location.href)"),
    "fetched and drawn the same": GO.format("fetch('/other').then(() => m.innerHTML = '<b>Same</b>')")
    + "<p id=m><b>Same</b></p>",
    "invalid form": "<form><input type=email value=a><button id=it>Launch</button></form>",
}

DEAD = {
    "plain": "<button id=it>Launch</button>",
    "beside a clock": "<button id=it>Launch</button>" + CLOCK,
    "beside an animation": "<button id=it>Launch</button><p id=p>a</p>"
    "<script>(function f(t) { p.style.marginLeft = t % 99 + 'px'; requestAnimationFrame(f) })(0)</script>",
    "beside a poll": "<button id=it>Launch</button><p id=p></p>"
    "<script>setInterval(() => fetch('/other').then(() => p.textContent = Date.now()), 400)</script>",
    "with a ripple": GO.format(
        "this.append(Object.assign(document.createElement('span'), {className: 'ripple'}))"
    ),
    "with an unnamed ripple": GO.format(
        "const s = this.appendChild(document.createElement('span')); s.style = 'position:absolute';"
        "setTimeout(() => s.remove(), 500)"
    ),
    "pressed for a moment": GO.format(
        "this.classList.add('down'); setTimeout(() => this.classList.remove('down'), 150)"
    ),
    "with focus and hover": '<button id=it onfocus="this.className=\'focused\'" onmouseover="tip.hidden=false">Launch'
    "</button><p id=tip hidden>A tip</p>",
    "that only logs": GO.format("fetch('/other')"),
    "with a tracking pixel": GO.format(
        "document.body.append(Object.assign(new Image(1, 1), {src: '/other?' + Math.random()}))"
    ),
    "with a pixel of a refused host": GO.format("new Image().src = 'http://127.0.0.2:' + location.port"),
    "with a hidden frame": GO.format("f.src = '/other?' + Math.random()") + "<iframe id=f hidden></iframe>",
    "with a rule for nothing": GO.format("s.sheet.insertRule(`.r${++n} {color: red}`)")
    + "<style id=s></style><script>n = 0</script>",
    "that draws the same again": GO.format("m.innerHTML = '<b>Same</b>'") + "<p id=m><b>Same</b></p>",
    "a link to #": "<a id=it href=#>Launch</a>",
    "a link that is stopped": "<a id=it href=/other onclick='return false'>Launch</a>",
    "a tab that stays shut": "<a id=it href=#end onclick='return false'>Launch</a><p id=end hidden>End</p>",
    "a tick box": "<label><input id=it type=checkbox onclick='return false'>Launch</label>",
    "under a polyfill": "<button id=it>Launch</button><script>Map = Set = Promise = JSON = Array.from = null;"
    "Element.prototype.matches = Array.prototype.map = null</script>",
}


def clicks_on_it(walk_one, page):
    walked = walk_one({"/": page, **FILES}, goal_of("Launch", max_steps=4))
    assert walked.outcome != "broken", walked.failure
    return [changed for action, element, changed in moves(walked) if (action, element) == ("click", "#it")]


@pytest.mark.parametrize("kind", ANSWERED)
def test_no_false_alarm(walk_one, kind):
    assert set(clicks_on_it(walk_one, ANSWERED[kind])) == {True}


@pytest.mark.parametrize("kind", DEAD)
def test_a_dead_control_is_seen_and_retried(walk_one, kind):
    assert clicks_on_it(walk_one, DEAD[kind])[:3] == [False] * 3


@pytest.mark.parametrize(
    "page",
    [
        GO.format("n++") + "<p id=p></p><script>n = 0; setInterval(() => p.textContent = n, 100)</script>",
        "<div><input placeholder=Note readonly><button id=it>Launch</button></div>",
        "<a id=it href=#open onclick='return false'>Launch</a><h2>Launch</h2>",
        "<div id=it>Launch</div><script>it.addEventListener('mousedown', () => {})</script>",
    ],
    ids=["drawn by a loop that was running", "nothing to send", "names a heading", "there to be dragged"],
)
def test_a_doubtful_click_is_unknown(walk_one, page):
    assert set(clicks_on_it(walk_one, page)) == {None}


@pytest.mark.parametrize(
    ("attributes", "took"),
    [
        ("", True),
        ("maxlength=2", True),
        ("maxlength=2 value=Ex", True),
        ("oninput='this.value = this.value.toUpperCase()'", True),
        ("onkeydown='return false'", False),
        ("oninput=\"this.value = ''\"", False),
        ("oninput=\"setTimeout(() => this.value = '', 200)\"", False),
        ("onfocus='this.blur()'", False),
        ("readonly", False),
    ],
)
def test_whether_a_field_took_its_value(walk_one, attributes, took):
    page = f"<label>Last name <input id=last-name {attributes}></label>" + CLOCK
    walked = walk_one(page, goal_of("Register", facts={"last_name": "Example"}, max_steps=1))
    assert moves(walked) == [("type", "#last-name", took)]


@pytest.mark.parametrize(
    "handler",
    [
        "missing()",
        "setTimeout(() => missing(), 500)",
        "(async () => missing())()",
        "fetch('/').then(r => r.text()).then(() => missing())",
    ],
)
def test_an_error_belongs_to_the_click(walk_one, handler):
    walked = walk_one(GO.format(handler), goal_of("Launch", max_steps=1))
    assert walked.events[1].page_error == "ReferenceError: missing is not defined"


def test_a_change_that_is_drawn_in_slices_is_awaited(walk_one):
    script = """<script>channel = new MessageChannel()
    channel.port1.onmessage = () => performance.now() > end ? done() : channel.port2.postMessage(0)</script>"""
    page = script + GO.format(
        "history.pushState(0, '', '/next'); end = performance.now() + 600; channel.port2.postMessage(0)"
    )
    assert walk_one(page, goal_of("Launch", max_steps=1)).outcome == "done"


def test_errors_of_a_loading_page_or_a_loop_blame_no_click(walk_one):
    noisy = "<script>setInterval(() => missing(), 200); missing()</script>"
    pages = {"/": f"<a href=/next>Launch</a>{noisy}", "/next": GO.format("done()") + noisy}
    walked = walk_one(pages, goal_of("Launch"))
    assert walked.outcome == "done"
    blamed = [(event.action, event.page) for event in walked.events if event.page_error]
    assert blamed == [("view", "/"), ("view", "/next")]


@pytest.mark.parametrize("body", ["<h1>Sorry</h1>", ""])
def test_an_error_page_has_its_status_and_is_left(walk_one, body):
    walked = walk_one(
        {"/": "<a href=/bad>Launch</a>", "/bad": Answer(body, 500)}, goal_of("Launch", max_steps=2)
    )
    assert [(event.action, event.to_page, event.http_status) for event in walked.events] == [
        ("view", "/", 200),
        ("click", "/bad", 500),
        ("back", "/", 200),
    ]


def test_a_wizards_second_next_is_dead_though_the_first_ones_result_shows(walk_one):
    page = """<form onsubmit="s.innerHTML = '<input placeholder=Town>'; this.onsubmit = () => false; return false">
    <p id=s><input placeholder=Name></p><button>Next</button></form>"""
    walked = walk_one(page, goal_of("Register", facts={"name": "Example", "town": "Larkhaven"}, max_steps=4))
    assert [changed for action, _, changed in moves(walked) if action == "click"] == [True, False]


@pytest.mark.parametrize(
    "page",
    [
        "<input type=search placeholder=Search><a href=/>Home</a><button>Find</button><button id=it>Launch</button>",
        "<form onsubmit='return false'><input placeholder='Coupon code'><button id=it>Launch</button></form>",
        "<form onsubmit='return false'><input placeholder=Name><button id=it>Launch</button></form>",
    ],
)
def test_an_empty_field_nearby_does_not_excuse_a_dead_button(walk_one, page):
    assert False in clicks_on_it(walk_one, page)


def test_a_request_that_never_ends_is_waited_for_once_and_makes_no_dead_click(walk_one, monkeypatch):
    monkeypatch.setattr("reviewer.sessions.walk.traffic.REQUEST_SECONDS", 0.3)
    pages = {"/": GO.format("fetch('/poll')"), "/poll": Answer(delay=30)}
    assert moves(walk_one(pages, goal_of("Launch", max_steps=1))) == [("click", "#it", None)]


def test_an_answer_that_is_never_read_is_not_waited_for(walk_one):
    pages = {
        "/": GO.format("fetch('/log')"),
        "/log": Answer("a" * 10**6, headers={"Cache-Control": "no-store"}),
    }
    assert moves(walk_one(pages, goal_of("Launch", max_steps=1))) == [("click", "#it", False)]


def test_a_page_that_hangs_breaks_its_session_only(walk_one, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("reviewer.sessions.walk.crowd.STEP_SECONDS", 1)
        walked = walk_one(GO.format("while (true);"), goal_of("Launch"))
    assert (walked.outcome, walked.failure) == ("broken", "the page didn't respond for 1 s")
    webgl = GO.format("document.createElement('canvas').getContext('webgl').clear(16384); done()")
    assert walk_one(webgl, goal_of("Launch")).outcome == "done"


def test_a_server_that_drops_the_connection_breaks_the_session(walk_one):
    walked = walk_one({"/": "<a href=/drop>Launch</a>", "/drop": lambda _: None}, goal_of("Launch"))
    assert (walked.outcome, walked.failure) == (
        "broken",
        "a page could not be loaded (net::ERR_EMPTY_RESPONSE)",
    )

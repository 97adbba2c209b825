"""What stopped a persona, from the page to the finding, and what a finisher did by mistake."""

# A line of HTML is easier to read whole.
# ruff: noqa: E501

import pytest

from reviewer.study.settings import Settings
from tests.personas.support import Answer, goal_of

pytestmark = pytest.mark.slow

GO = '<button id=it onclick="{}">Launch</button>'
SEND = "fetch('/api', {method: 'POST'}).then(r => m.textContent = r.ok ? 'Well done' : 'Sorry')"
SVG = Answer("<svg xmlns='http://www.w3.org/2000/svg'/>", headers={"Content-Type": "image/svg+xml"})


@pytest.fixture
def found(walk_one):
    """Walk, and list the findings as (type, page, element, certainty). Each on an element has a picture."""
    from reviewer.sessions.walk.record import record

    def find(pages, goal=None):
        walked = walk_one(pages, goal or goal_of("Launch", max_steps=1))
        sessions, findings = record([walked], Settings())
        assert any(event["screenshot"] for event in sessions[0].events) or not any(
            row["element"] for row in findings
        )
        listed = {(row["type"], row["page"], row["element"], row["certainty"]) for row in findings}
        return listed if goal else {row for row in listed if row[0] != "abandoned_step"}

    return find


@pytest.mark.parametrize(
    ("style", "signal"),
    [
        ("position:absolute;inset:0;margin:0", "covered_control"),
        ("position:relative;left:-300vw", "unreachable_control"),
    ],
)
def test_an_obstacle_is_one_finding_on_its_control(found, style, signal):
    page = f"<p style='{style}'></p><button id=it>Launch</button>"
    if signal == "unreachable_control":
        page = f"<button id=it style='{style}'>Launch</button>"
    assert found(page) == {(signal, "/", "#it", "certain")}


def test_a_clear_layer_that_passes_the_press_on_is_no_fault(found):
    assert (
        found(
            "<p onclick=done() style='position:relative'><button>Launch</button><i style='position:absolute;inset:0'></i></p>"
        )
        == set()
    )


@pytest.mark.parametrize(
    ("answer", "certainty"),
    [
        (Answer(status=500), "certain"),
        (lambda _: None, "certain"),
        (Answer(status=401), "possible"),
        (Answer(status=501), "possible"),
    ],
)
def test_a_failed_request_is_on_the_control_that_began_it(found, answer, certainty):
    pages = {"/": GO.format(SEND + ".catch(() => m.append('Sorry'))") + "<p id=m>", "/api": answer}
    assert found(pages) == {("failed_request", "/", "#it", certainty)}


def test_a_control_is_also_known_by_its_failed_request(walk_one):
    pages = {"/": GO.format(SEND.replace("/api", "/api/12/")) + "<p id=m>", "/api/12/": Answer(status=500)}
    assert "POST /api/:id" in walk_one(pages, goal_of("Launch", max_steps=1)).events[1].spellings


def test_a_slow_page_is_found_on_its_link_and_on_itself(found):
    assert found({"/": "<a id=it href=/far>Launch</a>", "/far": Answer("Well done", delay=5.3)}) == {
        ("slow_answer", "/", "#it", "certain"),
        ("slow_answer", "/far", None, "certain"),
    }


def test_a_dialog_that_waits_above_the_page_is_no_fault(found):
    assert (
        found("<div role=dialog style='position:absolute;top:-100%'><button>Launch</button></div>") == set()
    )


def test_a_request_of_a_poll_or_of_the_next_page_blames_no_control(found):
    poll = "<script>setInterval(() => fetch('/api'), 300)</script>"
    assert found({"/": GO.format("done()") + poll, "/api": Answer(status=500)}, goal_of("Launch")) <= {
        ("failed_request", "/", None, "certain")
    }
    pages = {"/": "<a href=/next>Launch</a>", "/next": "<script>fetch('/api')</script>Well done"}
    assert found(pages) == {("failed_request", "/next", None, "certain")}


@pytest.mark.parametrize(
    ("handler", "is_slow"),
    [
        ("setTimeout(done, 7000)", True),
        ("setTimeout(done, 4000)", False),
        ("m.append('Wait…'); setTimeout(done, 7000)", False),
        (SEND, True),
        (f"setTimeout(() => m.append('Wait'), 300); {SEND}", False),
    ],
)
def test_an_answer_is_slow_only_without_a_sign_of_progress(found, handler, is_slow):
    pages = {"/": GO.format(handler) + "<p id=m>", "/api": Answer(delay=5.3)}
    assert found(pages) == ({("slow_answer", "/", "#it", "certain")} if is_slow else set())


@pytest.mark.parametrize(("placeholder", "is_slow"), [("", True), ("Loading…", False)])
def test_a_page_that_stalls_as_it_loads_is_slow(found, placeholder, is_slow):
    page = f"<p id=m>{placeholder}</p><script>{SEND}</script>"
    slow = {("slow_answer", "/", None, "certain")}
    assert found({"/": page, "/api": Answer(delay=5.3)}) == (slow if is_slow else set())


def test_only_a_picture_that_is_shown_is_broken(found):
    pictures = "<img id=lost src=/no.png alt=Map><img src=/no.png hidden><img src=/no.png width=1 height=1><img src=/ok.svg><img alt=None>"
    pictures += "<img src='http://127.0.0.2:9/refused.png' alt=Advert>"
    pages = {"/": "<a href=/next>Launch</a>", "/next": f"Well done {pictures}", "/ok.svg": SVG}
    assert found(pages) == {("broken_image", "/next", "#lost", "certain")}


def test_a_step_is_abandoned_where_the_scent_ran_out(found):
    pages = {
        "/": "<a href=/pad>Launch pad</a> <a href=/news>News</a>",
        "/pad": "Nothing here",
        "/news": "None",
    }
    assert ("abandoned_step", "/pad", None, "possible") in found(pages, goal_of("Launch", persistence=0.3))


@pytest.mark.parametrize(("link", "certainty"), [("", "certain"), ("<a href=/moon>Log out</a>", "possible")])
def test_a_page_whose_link_was_in_view_is_only_possibly_unfindable(found, link, certainty):
    goal = goal_of("Land", text="", page="/moon", persistence=0.1)
    assert ("findability_gap", "/moon", None, certainty) in found(f"<p>Nothing{link}", goal)


def test_a_page_that_follows_an_action_is_only_possibly_unfindable(found):
    goal = goal_of("Add a crater", text="", page="/moon", persistence=0.1)
    assert ("findability_gap", "/moon", None, "possible") in found("<p>Nothing", goal)


@pytest.mark.parametrize(("finishers", "certainty"), [(1, "certain"), (2, "possible")])
def test_a_page_that_most_find_is_only_possibly_unfindable(walk_one, finishers, certainty):
    from reviewer.sessions.walk.record import record

    goal = goal_of("Land", text="", page="/moon", persistence=0.1)
    walks = [walk_one({"/": "<a href=/moon>Land</a>", "/moon": "Here"}, goal)] * finishers
    findings = record([*walks, walk_one("<p>Nothing", goal)], Settings()).findings
    assert [row["certainty"] for row in findings if row["type"] == "findability_gap"] == [certainty]


def test_a_refused_form_is_only_possibly_an_error_page(found):
    form = "<form method=post action=/in><button id=it>Launch</button><input value=a></form>"
    assert found({"/": form, "/in": Answer(form, 422)}) == {("error_page", "/in", None, "possible")}


@pytest.mark.parametrize(
    ("answer", "certainty"),
    [
        (Answer("Gone", 404), "certain"),
        (Answer("Gone <a href=/new>Create it</a>", 404), "possible"),
        (Answer("<h1>Page not found</h1>" + "<a href=/>Home</a>" * 4, 404), "certain"),
        (Answer("<h1>Links to here</h1>" + "<a href=/>Home</a>" * 4, 404), "possible"),
        (Answer("Staff only", 403), "possible"),
    ],
)
def test_a_refusal_that_may_be_right_is_only_possibly_an_error_page(found, answer, certainty):
    pages = {"/": "<a href=/in>Launch</a>", "/in": answer}
    assert found(pages) == {("error_page", "/in", None, certainty)}


@pytest.mark.parametrize(
    ("page", "certainty"),
    [
        ("<button id=it>Remove rocket</button>", "certain"),
        # Each of these may rightly do nothing.
        ("<button id=it>Fuel gauge</button>", "possible"),
        ("<nav><button id=it>Remove column</button></nav><textarea>Draft</textarea>", "possible"),
        ("<button id=it>Remove</button><ul>" + "<li><input type=checkbox> One of many" * 3, "possible"),
        ("<li id=it role=treeitem>Remove rocket <a href=/r>x</a>", "possible"),
        ("<p id=it>Remove rocket</p><script>it.addEventListener('click', () => {})</script>", "possible"),
    ],
)
def test_a_click_is_certainly_dead_only_where_an_answer_was_due(found, page, certainty):
    findings = found(page, goal_of("Remove the rocket", max_steps=1))
    assert {row for row in findings if row[0] == "dead_click"} == {("dead_click", "/", "#it", certainty)}


@pytest.mark.parametrize(
    "page",
    [
        "<form><input readonly aria-label=Rocket><div id=it onclick='' style='cursor:pointer'>Add</div></form>",
        "<button id=it onclick='++n > 1 && done()'>Add</button><script>n = 0</script>",
        "<button id=it onclick='done(); Promise.reject()'>Add</button>",
    ],
)
def test_what_may_be_the_apps_right_answer_gives_no_certain_signal(found, page):
    findings = found(page, goal_of("Add", max_steps=2))
    assert "certain" not in {certainty for *_, certainty in findings}


def test_a_button_that_ignores_two_presses_is_certainly_dead_though_it_then_works(found):
    page = GO.format("++n > 2 && done()") + "<script>n = 0</script>"
    assert found(page, goal_of("Launch")) == {("dead_click", "/", "#it", "certain")}


def test_a_menu_that_does_not_open_is_certainly_dead(found):
    assert found("<button id=it aria-expanded=false>Other</button>") == {
        ("dead_click", "/", "#it", "certain")
    }


def test_the_margin_of_a_notice_only_possibly_covers_a_control(found):
    page = "<button id=it>Launch</button><div style='position:absolute;inset:0;padding:200px'><p>Saved</div>"
    findings = found(page)
    assert ("covered_control", "/", "#it", "possible") in findings
    assert {certainty for *_, certainty in findings} == {"possible"}


def test_what_a_page_does_by_itself_is_found_on_the_page(found):
    assert found("<script>missing()</script>") == {("error_click", "/", None, "certain")}
    polling = "<script>setInterval(() => fetch('/api'), 2300)</script>" + GO.format("done()")
    assert found({"/": polling, "/api": Answer(status=500)}) == {("failed_request", "/", None, "certain")}


def test_trouble_after_a_scripts_change_of_page_is_found_on_the_new_page(found):
    page = GO.format(f"history.pushState(0, '', '/pad'); this.remove(); {SEND}") + "<p id=m>"
    assert found({"/": page, "/api": Answer(status=500)}) == {
        ("failed_request", "/", "#it", "certain"),
        ("failed_request", "/pad", None, "certain"),
    }
    assert found({"/": page, "/api": Answer(delay=5.3)}) == {("slow_answer", "/pad", None, "certain")}


def test_a_request_is_blamed_on_the_page_that_made_it_though_a_script_went_on(found):
    page = "<script>fetch('/api').then(() => { history.replaceState(0, '', '/pad'); done() })</script><p>"
    assert found({"/": page, "/api": Answer(status=500)}) == {("failed_request", "/", None, "certain")}


def test_a_form_that_the_server_fails_to_take_is_found_on_its_button(found):
    form = "<form method=post action=/in><button id=it>Launch</button></form>"
    assert ("failed_request", "/", "#it", "certain") in found({"/": form, "/in": Answer("Sorry", 500)})


@pytest.mark.parametrize(
    "handler", ["navigator.clipboard.writeText('a').then(done)", "done(); navigator.clipboard.readText()"]
)
def test_what_only_a_headless_browser_refuses_is_no_error(found, handler):
    assert found(GO.format(handler), goal_of("Launch", max_steps=1)) == set()


def test_a_slow_page_that_leads_on_is_blamed_itself(found):
    pages = {"/": Answer(status=302, headers={"Location": "/home"}, delay=5.3), "/home": "Well done"}
    assert found(pages) == {("slow_answer", "/", None, "certain")}


def test_a_page_is_only_possibly_unfindable_while_sections_are_untried(found):
    links = "".join(f"<a href=/{name}>{name}</a> " for name in ("tides", "crews", "boats", "races"))
    # Nobody has to open every row of a list, or the small print.
    links = f"<nav>{links}</nav><footer><a href=/terms>Terms</a></footer>"
    pages = dict.fromkeys(("/", "/tides", "/crews", "/boats", "/races"), links)
    for persistence, certainty in ((0.1, "possible"), (1, "certain")):
        goal = goal_of("Land", text="", page="/moon", persistence=persistence)
        assert ("findability_gap", "/moon", None, certainty) in found(pages, goal)


def test_a_finishers_stray_change_is_a_mistake(walk_one):
    page = f"""<button id=wrong onclick="{SEND.replace("Well done", "Sent")}; b.hidden = false">Ping</button>
    <button id=b hidden onclick="{SEND}">Launch</button><p id=m>"""
    walked = walk_one({"/": page, "/api": "OK"}, goal_of("Launch"))
    assert walked.outcome == "done"
    assert [event.element for event in walked.events if event.mistaken] == ["#wrong"]

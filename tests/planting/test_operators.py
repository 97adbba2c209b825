"""Each operator's examples, in a real browser."""

import pytest

from reviewer.harness.proxy.operators import OPERATORS
from reviewer.harness.proxy.places import Place, Stage
from tests.planting.support import HTML, JSON, defect, planter_for, proxied, served

pytestmark = pytest.mark.slow
EXAMPLES = [
    pytest.param(name, example, id=f"{name}-{number}")
    for name, operator in OPERATORS.items()
    for number, example in enumerate(operator.examples, 1)
]
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><rect width="40" height="40"/></svg>'


@pytest.fixture(scope="module")
def page(has_browser):
    from playwright.sync_api import sync_playwright

    from reviewer.sessions.walk.browser import find_browser

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(None))
        yield browser.new_page(viewport={"width": 400, "height": 600})
        browser.close()


def app_of(html, headers=None):
    notes = []

    def answer(request):
        if request.path == "/notes":
            notes.extend(["one"] * (request.command == "POST"))
            return (201 if request.command == "POST" else 200), {}, f"{len(notes)} saved"
        if request.path == "/":
            notes.clear()
            return (
                200,
                HTML | (headers or {}),
                f"<!doctype html><html><head></head><body>{html}</body></html>",
            )
        files = {
            "/api/cart": (JSON, '{"id":7,"item":"Tea","price":3}'),
            "/logo.svg": ({"Content-Type": "image/svg+xml"}, LOGO),
        }
        return 200, *files.get(request.path, (HTML, "<!doctype html>Another page"))

    return served(answer)


def visit(page, url, example):
    page.goto(url)
    if example.act:
        box = page.locator(example.element).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    if example.act == "type":
        page.keyboard.type("Leeds")
    if "href" in example.html:
        page.wait_for_url(lambda now: now != f"{url}/")
    return page.evaluate(f"async () => String({example.look})")


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_an_example_does_what_it_says_and_is_proven_live(page, name, example):
    planted = defect(name, example.element, dose=example.dose)
    with app_of(example.html) as app:
        planter = planter_for(app)
        with proxied(planter, watch=[planted]) as (url, _):
            assert visit(page, url, example) == example.clean
        with proxied(planter, planted) as (url, sightings):
            assert visit(page, url, example) == example.planted
            page.evaluate("0")
    assert sightings.stage >= planted.operator.needs


@pytest.mark.parametrize(
    ("name", "html", "stage"),
    [
        ("dead_control", '<button id="a">Never pressed</button>', Stage.SHOWN),
        ("wrong_text", '<p id="a" hidden>Never shown</p>', Stage.APPLIED),
        ("missing_element", '<button id="a" hidden>Hidden anyway</button>', Stage.APPLIED),
        ("wrong_number", '<p id="a">No number</p>', Stage.ALIVE),
        ("no_alt", '<img id="a" src="/logo.svg">', Stage.ALIVE),
        ("wrong_text", "<p>Another element</p>", Stage.ALIVE),
    ],
)
def test_a_defect_that_was_not_met_is_not_proven(page, name, html, stage):
    with app_of(html) as app, proxied(planter_for(app), defect(name, "#a")) as (url, sightings):
        page.goto(url)
    assert sightings.stage == stage < OPERATORS[name].needs


def test_a_defect_holds_under_a_policy_in_a_shadow_root_and_after_each_render(page):
    html = """<div id="host"></div><script nonce="n">
        host.attachShadow({mode: "open"}).innerHTML = '<p id="count">1 item</p>';
        show = (text) => host.shadowRoot.firstChild.firstChild.nodeValue = text;
    </script>"""
    policy = {"Content-Security-Policy": "default-src 'none'; script-src 'nonce-n'"}
    with app_of(html, policy) as app, proxied(planter_for(app), defect("wrong_number", "#count")) as (url, _):
        page.goto(url)
        assert page.inner_text("#count") == "2 item"
        page.evaluate("show('2 item')")
        assert page.inner_text("#count") == "3 item"
        assert page.locator("script").count() == 1
        page.evaluate("history.pushState({}, '', '/other'); show('5 item')")
        assert page.inner_text("#count") == "5 item"


def test_the_owner_of_a_dropped_row_can_still_move_and_remove_it(page):
    html = '<ul id="list"><li>a</li><li>b</li></ul>'
    script = """() => {
        const b = new Option("b"), text = () => list.textContent;
        return [text(), (list.insertBefore(b, first), text()), list.removeChild(first) === first];
    }"""
    html += "<script>first = document.createElement('li'); list.replaceChildren(first)</script>"
    with app_of(html) as app, proxied(planter_for(app), defect("dropped_row", "#list")) as (url, _):
        page.goto(url)
        assert page.evaluate(script) == ["", "b", True]


def test_a_defect_holds_in_a_page_that_a_service_worker_serves(page):
    worker = """oninstall = (event) => event.waitUntil(caches.open("a").then((cache) => cache.add("/")));
        const answer = async (request) => await caches.match(request) ?? fetch(request);
        onfetch = (event) => event.respondWith(answer(event.request))"""
    html = "<!doctype html><p id=count>1 item</p><script>navigator.serviceWorker.register('/w.js')</script>"
    asked = []

    def answer(request):
        asked.append(request.path)
        return 200, *(({"Content-Type": "text/javascript"}, worker) if "js" in request.path else (HTML, html))

    with served(answer) as app, proxied(planter_for(app), defect("wrong_number", "#count")) as (url, _):
        page.goto(url)
        page.evaluate("navigator.serviceWorker.ready.then(() => 0)")
        asked.clear()
        page.goto(url)
        assert (page.inner_text("#count"), "/" in asked) == ("2 item", False)


def test_the_survey_tells_what_was_shown_and_what_was_used(page):
    html = """<button id="pay">Pay</button><button id="help">Help</button><button id="no" hidden>No</button>
        <ul class="cart"><li><span class="price">3</span></li><li><span class="price">4</span></li></ul>"""
    with app_of(html) as app, proxied(planter_for(app), survey=True) as (url, sightings):
        page.goto(url)
        page.click("#pay")
    used = {place.element: element.is_used for place, element in sightings.elements.items()}
    assert (used["#pay"], used["#help"], "#no" in used) == (True, False, False)
    assert sightings.elements[Place("/", "body > ul.cart > li > span.price")].text == "3"

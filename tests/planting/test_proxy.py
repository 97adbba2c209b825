"""The proxy, as a client without a browser meets it."""

import gzip
import json
import shutil
import socket
import ssl
import subprocess
import threading
from http.client import HTTPConnection
from urllib.parse import urlsplit

import aiohttp
import brotli
import pytest
from aiohttp import web

from reviewer.common.errors import ReviewerError
from reviewer.harness.proxy.injecting import amended_header, page_script, with_script
from reviewer.harness.proxy.operators import OPERATORS
from reviewer.harness.proxy.places import Stage
from tests.planting.support import HTML, JSON, defect, planter_for, proxied, served

PAGE = "<!doctype html><html><head><meta charset=utf-8><title>Shop</title></head><body>Tea</body></html>"


def ask(url, target="/", method="GET", body=None, **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request(method, target, body, headers)
    return connection.getresponse()


@pytest.mark.parametrize(("name", "compress"), [("gzip", gzip.compress), ("br", brotli.compress)])
def test_a_page_that_is_compressed_unasked_gets_the_script(name, compress):
    headers = HTML | {"Content-Encoding": name, "ETag": '"1"'}
    with (
        served(lambda _: (200, headers, compress(PAGE.encode()))) as app,
        proxied(planter_for(app)) as (url, _),
    ):
        answer = ask(url)
        assert answer.read().replace(b"<script>%s</script>" % page_script(), b"") == PAGE.encode()
    assert (answer.getheader("Content-Encoding"), answer.getheader("ETag")) == (None, None)


def test_the_script_follows_the_charset_and_stays_out_of_fragments():
    assert b"charset=utf-8><script>" in with_script(PAGE.encode(), "http://localhost:1", True)
    assert with_script(b"<li>Tea</li>", "http://localhost:1", False) == b"<li>Tea</li>"


@pytest.mark.parametrize(
    ("name", "value", "has", "lacks"),
    [
        ("Content-Security-Policy", "default-src 'self'", "script-src 'self' 'sha256-", "unsafe"),
        ("Content-Security-Policy", "script-src 'unsafe-inline'", "'unsafe-inline'", "sha256"),
        ("Content-Security-Policy", "connect-src 'none'", "connect-src http://localhost:1/", "none"),
        ("Permissions-Policy", "sync-xhr=(), usb=()", "usb=()", "sync-xhr"),
        ("Feature-Policy", "usb 'none'; sync-xhr 'none'", "usb 'none'", "sync-xhr"),
    ],
)
def test_a_policy_is_widened_just_for_the_script(name, value, has, lacks):
    amended = amended_header(name, value, "http://localhost:1")
    assert has in amended and lacks not in amended


def test_a_page_and_its_headers_are_the_same_whatever_is_planted():
    defects = [defect(name, "#pay") for name in ("dead_control", "wrong_text")]
    seen = set()
    with served(lambda _: (200, HTML | {"Content-Security-Policy": "script-src 'self'"}, PAGE)) as app:
        for planted in (None, *defects, defect("failed_request", "GET /api")):
            with proxied(planter_for(app), planted) as (url, _):
                answer = ask(url)
                seen.add((answer.read(), *(pair for pair in answer.getheaders() if pair[0] != "Date")))
    assert len(seen) == 1


def test_the_app_seems_to_be_at_the_proxys_address_and_no_cookie_is_shared():
    def answer(request):
        body = json.dumps([app, f"{app}1", request.headers["Host"], request.headers["Cookie"]])
        return 302, JSON | {"Location": f"{app}/next", "Set-Cookie": "visitor=1"}, body

    with served(answer) as app, proxied(planter_for(app)) as (url, _):
        ask(url).read()
        second = ask(url)
        assert (second.status, second.getheader("Location")) == (302, f"{url}/next")
        assert json.load(second) == [url, f"{app}1", urlsplit(url).netloc, None]


def test_it_forwards_only_to_the_app_and_the_allowed_hosts():
    strays = []
    with (
        served(lambda _: (200, {}, "app")) as app,
        served(lambda _: (200, {}, "allowed")) as allowed,
        served(lambda request: strays.append(request.path)) as other,
        proxied(planter_for(app, allowed)) as (url, sightings),
    ):
        host = urlsplit(other).netloc
        assert [ask(url, f"{origin}/").read() for origin in (app, allowed)] == [b"app", b"allowed"]
        refusals = [ask(url, f"{other}/"), ask(url, Host=host), ask(url, host, "CONNECT")]
        assert [answer.status for answer in refusals] == [403] * 3
        assert urlsplit(url).hostname == "127.0.0.1"
    assert (strays, sightings.refused) == ([], {host: 3})


def test_an_api_on_another_port_sees_the_apps_own_origin():
    def api(request):
        return 200, {"Access-Control-Allow-Origin": app}, request.headers["Origin"]

    with served(None) as app, served(api) as other, proxied(planter_for(app, other)) as (url, _):
        answer = ask(url, f"{other}/", Origin=url)
        assert (answer.getheader("Access-Control-Allow-Origin"), answer.read().decode()) == (url, app)


def test_an_https_app_is_served_over_http(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")

    def answer(request):
        is_own = request.headers["Origin"] == app
        return 200, JSON | {"Set-Cookie": "id=1; Secure; Path=/"}, json.dumps({"price": 3, "own": is_own})

    planted = defect("wrong_json", "GET /", dose="price")
    with served(answer, tls) as app, proxied(planter_for(app), planted) as (url, _):
        got = ask(url, Origin=url)
        assert (json.load(got), got.getheader("Set-Cookie")) == ({"price": 4, "own": True}, "id=1; Path=/")


def test_a_stream_is_passed_on_as_it_comes():
    has_arrived = threading.Event()

    def events():
        yield b"data: first\n"
        yield b"data: after\n" if has_arrived.wait(20) else b"data: too late\n"

    kind = {"Content-Type": "text/event-stream"}
    with served(lambda _: (200, kind, events())) as app, proxied(planter_for(app)) as (url, _):
        answer = ask(url)
        assert answer.readline() == b"data: first\n"
        has_arrived.set()
        assert answer.read() == b"data: after\n"


async def test_a_websocket_goes_both_ways():
    async def shout(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_str((await socket.receive_str()).upper())
        return socket

    runner = web.ServerRunner(web.Server(shout), shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    with proxied(planter_for(f"http://127.0.0.1:{runner.addresses[0][1]}")) as (url, _):
        async with aiohttp.ClientSession() as session, session.ws_connect(url) as socket:
            await socket.send_str("tea")
            assert await socket.receive_str() == "TEA"
    await runner.cleanup()


def test_a_defect_is_planted_in_a_tunnel_to_the_app():
    with (
        served(lambda _: (200, {}, "fine")) as app,
        proxied(planter_for(app), defect("failed_request", "GET /item/:id")) as (url, sightings),
    ):
        connection = HTTPConnection(urlsplit(url).netloc)
        connection.set_tunnel(urlsplit(app).netloc)
        for path, status, stage in [("/item/new", 200, Stage.NONE), ("/item/7", 500, Stage.TRIGGERED)]:
            connection.request("GET", path)
            answer = connection.getresponse()
            assert (answer.status, bool(answer.read()), sightings.stage) == (status, True, stage)


def test_a_lost_save_echoes_the_new_values_and_never_reaches_the_app():
    saved = []

    def answer(request):
        saved.append(request.body)
        return 201, JSON, request.body

    with served(answer) as app:
        planter = planter_for(app)
        with proxied(planter) as (url, _):
            ask(url, "/notes", "POST", '{"text": "Buy tea"}').read()
        with proxied(planter, defect("lost_save", "POST /notes")) as (url, _):
            lost = ask(url, "/notes", "POST", '{"text": "Buy jam"}')
            assert (lost.status, json.load(lost), len(saved)) == (201, {"text": "Buy jam"}, 1)


def test_an_app_that_is_down_is_noted():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with proxied(planter_for(f"http://127.0.0.1:{closed.getsockname()[1]}")) as (url, sightings):
            assert ask(url).status == 502
    assert sightings.outage


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (("dead_contrl", "#pay"), "dead_control"),
        (("", "#pay"), "has no operator"),
        (("dead_control", ""), "takes a CSS selector"),
        (("dead_control", "a { } <script>"), "takes a CSS selector"),
        (("wrong_link", "a", "/", "javascript:alert(1)"), "a path of the app"),
        (("slow_request", "GET /", "/", "soon"), "a number of seconds"),
        (("failed_request", "#pay"), "names no request"),
        (("no_alt", "img", "cart"), "Write its path"),
    ],
)
def test_a_row_that_cant_be_planted_says_why(row, said):
    with pytest.raises(ReviewerError, match=said):
        defect(*row)


def test_every_operator_has_an_example():
    assert len(OPERATORS) == 19
    assert all(operator.examples and operator.__doc__ for operator in OPERATORS.values())

"""The proxy's one port: a reverse proxy for the app, and a forward proxy for it and the allowed hosts."""

import asyncio
import base64
import json
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import aiohttp
import msgspec
from aiohttp import web
from yarl import URL

from reviewer.common.beacon import BEACON_PATH
from reviewer.harness.proxy.exchanges import SavedAnswers
from reviewer.harness.proxy.relay import Relay, Route
from reviewer.harness.proxy.rewriting import Disguise
from reviewer.harness.proxy.sightings import Beacon, Sightings
from reviewer.harness.proxy.tunnels import splice
from reviewer.sessions.walk.hosts import Allowed, is_loopback

_LOOPBACK = "127.0.0.1"
_OWN_NAMES = (_LOOPBACK, "localhost")
_LONGEST_HEADER = 65536
_LARGEST_BEACON = 20_000_000
# A browser that is closed in the middle of a request is no error of ours.
_QUIET = logging.Logger("proxy", logging.CRITICAL)


class App(NamedTuple):
    """The app's address, and all that the proxy may forward to."""

    url: URL
    allowed: Allowed

    def is_at(self, url: URL) -> bool:
        hosts = {url.host, self.url.host}
        is_same_host = len(hosts) == 1 or hosts == set(_OWN_NAMES)
        return is_same_host and url.port == self.url.port


@asynccontextmanager
async def proxying(app: App, sightings: Sightings, saved: SavedAnswers) -> AsyncIterator[URL]:
    """Listen on a free port of loopback, and give the proxy's origin."""
    session = aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, resolver=_Resolver()),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(sock_connect=30),
        skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
    )
    proxy = _Proxy(app, sightings, Relay(session, sightings, saved))
    server = web.Server(
        proxy.handle,
        handler_cancellation=True,
        auto_decompress=False,
        access_log=None,
        logger=_QUIET,
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
    )
    runner = web.ServerRunner(server, shutdown_timeout=0.01)
    async with session:
        await runner.setup()
        try:
            await web.TCPSite(runner, _LOOPBACK, 0).start()
            proxy.port = runner.addresses[0][1]
            # Cookies go by host, so those that a suite saved earlier still apply.
            host = "localhost" if app.url.host == "localhost" else _LOOPBACK
            yield URL.build(scheme="http", host=host, port=proxy.port)
        finally:
            await runner.cleanup()


def _system_name(host: str) -> str:
    """A browser takes any name under .localhost for this machine, but the system may not."""
    return "localhost" if host.endswith(".localhost") else host


class _Resolver(aiohttp.ThreadedResolver):
    async def resolve(self, host: str, port: int = 0, family: int = 0) -> list[aiohttp.abc.ResolveResult]:
        return await super().resolve(_system_name(host), port, family)  # type: ignore[arg-type]


def _tls(url: URL) -> ssl.SSLContext | None:
    """A server for development signs its own certificate, and nobody stands between us and loopback."""
    if url.scheme != "https":
        return None
    if not is_loopback(url.host or ""):
        return ssl.create_default_context()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class _Proxy:
    def __init__(self, app: App, sightings: Sightings, relay: Relay) -> None:
        self._app = app
        self._sightings = sightings
        self._relay = relay
        self._app_tls = _tls(app.url)
        self.port = 0

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            if request.method == "CONNECT":
                return await self._tunnel(request, URL(f"http://{request.raw_path}"))
            origin, path = _addressed(request)
        except ValueError:
            return web.Response(status=400, text="That is no address.")
        route = self._route(origin, request.headers.get("Origin", ""))
        if route is None:
            # A browser calls its maker's hosts, and Selenium bids its driver goodbye. The app needs neither.
            return self._refusal(origin, is_noted=not _is_browsers_own(request) and path != "/shutdown")
        if route.is_app and path == BEACON_PATH and request.method == "POST":
            return await self._hear(request)
        if "Upgrade" in request.headers and request.headers["Upgrade"].lower() == "websocket":
            return await self._upgrade(request, route, path)
        return await self._relay.relay(request, route, path)

    def _is_own(self, url: URL) -> bool:
        return url.host in _OWN_NAMES and url.port == self.port

    def _route(self, origin: URL, asker: str) -> Route | None:
        """`asker` is the origin of the page that makes the request, if it says."""
        app = self._app.url.origin()
        if self._is_own(origin):
            keeps_host = app.scheme == "http" and app.host in _OWN_NAMES
            return Route(origin, app, self._app_tls, True, Disguise(str(app), str(origin), keeps_host))
        if self._app.is_at(origin) and origin.scheme == app.scheme:
            return Route(origin, app, self._app_tls, True, None)
        if self._app.allowed.admits(str(origin)):
            # An API on another port lets in the app's origin by CORS, and has never heard of ours.
            is_ours = asker in (f"http://{name}:{self.port}" for name in _OWN_NAMES)
            disguise = Disguise(str(app), asker, keeps_host=False) if is_ours else None
            return Route(origin, origin, _tls(origin), False, disguise)
        return None

    def _refusal(self, url: URL, is_noted: bool) -> web.Response:
        if is_noted:
            self._sightings.refused[f"{url.host_subcomponent}:{url.port}"] += 1
        return web.Response(status=403, text="The proxy forwards only to the app, and to each --allow-host.")

    async def _hear(self, request: web.BaseRequest) -> web.Response:
        body = await request.clone(client_max_size=_LARGEST_BEACON).read()
        try:
            # Not msgspec's own parser, which refuses the half of an emoji that a page may hold.
            text = json.dumps(json.loads(body), ensure_ascii=False).encode(errors="replace")
            beacon = msgspec.json.decode(text, type=Beacon)
        except (ValueError, msgspec.DecodeError):
            return web.Response(status=400)
        # Encoded, so that an agent which reads the network's log doesn't come upon the defect.
        answer = base64.b64encode(json.dumps(self._sightings.hear(beacon)).encode())
        return web.Response(body=answer, content_type="text/plain", headers={"Cache-Control": "no-store"})

    async def _tunnel(self, request: web.BaseRequest, target: URL) -> web.StreamResponse:
        """Some clients tunnel plain http too. For the app that leads back here, where defects are planted."""
        if self._is_own(target) or (self._app.is_at(target) and self._app.url.scheme == "http"):
            host, port = _LOOPBACK, self.port
        elif target.host and target.port and self._app.allowed.admits(str(target)):
            host, port = _system_name(target.host), target.port
        else:
            return self._refusal(target, is_noted=True)
        try:
            far = await asyncio.open_connection(host, port)
        except OSError:
            return web.Response(status=502)
        await splice(request, far, b"HTTP/1.1 200 Connection established\r\n\r\n")
        return web.Response()

    async def _upgrade(self, request: web.BaseRequest, route: Route, path: str) -> web.StreamResponse:
        headers = list(request.headers.items())
        if route.disguise:
            headers = route.disguise.request_headers(headers)
        if not any(name.lower() == "host" for name, _ in headers):
            headers.append(("Host", route.far.host_port_subcomponent or ""))
        try:
            far = await asyncio.open_connection(
                _system_name(route.far.host or ""), route.far.port, ssl=route.tls
            )
        except OSError:
            return web.Response(status=502)
        lines = [f"GET {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers), "", ""]
        far[1].write("\r\n".join(lines).encode(errors="surrogateescape"))
        await splice(request, far)
        return web.Response()


def _is_browsers_own(request: web.BaseRequest) -> bool:
    is_browser = request.headers.get("User-Agent", "").startswith("Mozilla/")
    return is_browser and {"Referer", "Origin", "Upgrade-Insecure-Requests"}.isdisjoint(request.headers)


def _addressed(request: web.BaseRequest) -> tuple[URL, str]:
    """Give the origin that a request is for, and its path and query just as they were sent."""
    target = request.raw_path
    if target.startswith("/"):
        return URL(f"http://{request.host}").origin(), target
    url = URL(target, encoded=True)
    return url.origin(), url.raw_path_qs

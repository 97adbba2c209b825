"""Carries one request to the app and its answer back, as streams, and plants a defect that is in it."""

import asyncio
import json
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

import aiohttp
from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

from reviewer.harness.proxy.exchanges import Answer, Asked, SavedAnswers, parsed_json
from reviewer.harness.proxy.injecting import END_OF_HEAD, amended_header, with_script
from reviewer.harness.proxy.operators import RequestOperator
from reviewer.harness.proxy.places import Stage
from reviewer.harness.proxy.rewriting import HOP_BY_HOP, Disguise, Headers, without
from reviewer.harness.proxy.sightings import Sightings

# No more than this of a request or an answer is ever held in memory.
_MOST_HELD = 4_000_000
_LONGEST_HEAD = 300_000
_PAUSE_SECONDS = 0.25
_TEXT = re.compile(r"^text/(?:html|css|javascript|event-stream|x-component)|javascript|json|xml")
_ASSET = re.compile(r"^(?:text/css|image/|font/)|font")
_CONDITIONS = ("if-none-match", "if-modified-since")
_OF_THE_BODY = ("content-length", "etag", "last-modified")


class Route(NamedTuple):
    """`near` is the origin that the client asked for, and `far` the one that answers."""

    near: URL
    far: URL
    tls: ssl.SSLContext | None
    is_app: bool
    disguise: Disguise | None


class _Stream(NamedTuple):
    status: int
    headers: Headers
    chunks: AsyncIterator[bytes]

    def header(self, name: str) -> str:
        return next((value.lower() for other, value in self.headers if other.lower() == name), "")


class Relay:
    def __init__(self, session: aiohttp.ClientSession, sightings: Sightings, saved: SavedAnswers) -> None:
        self._session = session
        self._sightings = sightings
        self._saved = saved

    async def relay(self, request: web.BaseRequest, route: Route, path: str) -> web.StreamResponse:
        is_held = request.can_read_body and (request.content_length or _MOST_HELD) < _MOST_HELD
        body = await request.content.read() if is_held else b""
        asked = Asked(request.method, path, _is_document(request), body, request.cookies.keys())
        sightings = self._sightings
        sightings.note_asked(asked)
        defect = sightings.defect if sightings.defect and sightings.defect.is_in(asked) else None
        if defect and isinstance(defect.operator, RequestOperator):
            if seconds := defect.operator.seconds_to_wait(defect.dose):
                sightings.reach(Stage.TRIGGERED)
                await asyncio.sleep(seconds)
            if answer := defect.operator.answer_instead(asked, self._saved):
                sightings.reach(Stage.TRIGGERED)
                stream = _Stream(answer.status, _sized(answer.headers, answer.body), _chunks(answer.body))
                return await self._send(request, route, asked, stream)
        headers = without(request.headers.items(), *HOP_BY_HOP, "accept-encoding")
        if defect or asked.is_document:
            headers = without(headers, *_CONDITIONS)
        if route.disguise:
            headers = route.disguise.request_headers(headers)
        try:
            far = await self._session.request(
                request.method,
                URL(f"{route.far}{path}", encoded=True),
                headers=[*headers, ("Accept-Encoding", "identity")],
                data=request.content if request.can_read_body else body or None,
                allow_redirects=False,
                ssl=route.tls or True,
            )
        except aiohttp.ClientError as error:
            if route.is_app and isinstance(error, aiohttp.ClientConnectorError):
                sightings.outage = str(error.os_error)
            return web.Response(status=502, text="The proxy got no answer.")
        if route.is_app:
            sightings.outage = ""
            sightings.answered += 1
        async with far:
            return await self._send(request, route, asked, await self._read(request, route, asked, far))

    async def _read(
        self, request: web.BaseRequest, route: Route, asked: Asked, far: aiohttp.ClientResponse
    ) -> _Stream:
        headers = without(far.headers.items(), *HOP_BY_HOP)
        if far.headers.get("Content-Encoding", "").lower() in ("gzip", "deflate", "br", "zstd"):
            headers = without(headers, "content-encoding", "content-length")
        stream = _Stream(far.status, headers, far.content.iter_any())
        defect = self._sightings.defect
        if defect is None:
            return stream._replace(chunks=self._noted(request, route, asked, stream))
        if _ASSET.search(stream.header("content-type")) and far.status == 200:
            return stream._replace(chunks=self._kept(f"{route.near}{asked.path}", stream))
        operator = defect.operator
        if isinstance(operator, RequestOperator) and operator.changes_json and defect.is_in(asked):
            if "json" not in stream.header("content-type"):
                return stream
            body = await _start_of(stream.chunks, _MOST_HELD)
            document = parsed_json(body)
            if (changed := operator.change_json(document, defect.dose)) != document:
                self._sightings.reach(Stage.TRIGGERED)
                body = json.dumps(changed, separators=(",", ":")).encode()
                headers = _sized(headers, body)
            return _Stream(far.status, headers, _chunks(body, stream.chunks))
        return stream

    async def _noted(
        self, request: web.BaseRequest, route: Route, asked: Asked, stream: _Stream
    ) -> AsyncIterator[bytes]:
        """With nothing planted, learn which requests there are, and how the app answers a write."""
        kind = stream.header("content-type")
        is_data = request.headers.get("Sec-Fetch-Dest", "empty") == "empty" and not _ASSET.search(kind)
        is_place = stream.status < 400 and asked.method not in ("HEAD", "OPTIONS")
        is_place = (
            is_place and (asked.is_document or is_data) and not re.search("javascript|event-stream", kind)
        )
        is_wanted = not asked.is_read or (is_place and "json" in kind and self._sightings.survey)
        copy = bytearray()
        try:
            async for chunk in stream.chunks:
                if is_wanted and len(copy) < _MOST_HELD:
                    copy += chunk
                yield chunk
        finally:
            # A browser needn't read the body of a redirect.
            if not asked.is_read and len(copy) < _MOST_HELD:
                headers = [
                    (name, value.replace(str(route.near), ""))
                    if name.lower() == "location"
                    else (name, value)
                    for name, value in stream.headers
                ]
                self._saved.add(asked, Answer(stream.status, headers, bytes(copy)))
            if is_place and self._sightings.survey:
                referer = request.headers.get("Referer", "")
                self._sightings.note_answered(asked, referer, bytes(copy) if "json" in kind else b"")

    async def _kept(self, address: str, stream: _Stream) -> AsyncIterator[bytes]:
        copy = bytearray()
        async for chunk in stream.chunks:
            if len(copy) < _MOST_HELD:
                copy += chunk
            yield chunk
        if len(copy) < _MOST_HELD:
            kind = [("Content-Type", stream.header("content-type"))]
            self._sightings.keep_asset(address, Answer(stream.status, kind, bytes(copy)))

    async def _send(
        self, request: web.BaseRequest, route: Route, asked: Asked, stream: _Stream
    ) -> web.StreamResponse:
        status, headers, chunks = stream
        kind = stream.header("content-type")
        has_body = request.method != "HEAD" and status not in (204, 304)
        may_change = (
            has_body and status != 206 and not stream.header("content-disposition").startswith("attachment")
        )
        if route.disguise:
            headers = route.disguise.answer_headers(headers)
            if may_change and _TEXT.search(kind):
                headers, chunks = without(headers, "content-length"), route.disguise.body(chunks)
        if route.is_app and may_change and kind.startswith("text/html"):
            origin = str(route.near)
            headers = [
                (name, amended_header(name, value, origin)) for name, value in without(headers, *_OF_THE_BODY)
            ]
            chunks = _with_script(chunks, origin, asked.is_document)
            self._sightings.reach(Stage.SERVED)
        response = web.StreamResponse(status=status, headers=CIMultiDict(headers))
        try:
            await response.prepare(request)
            async for chunk in chunks:
                if chunk:
                    await response.write(chunk)
            await response.write_eof()
        except (aiohttp.ClientError, ConnectionError):
            # An answer that broke off must not look whole.
            if request.transport:
                request.transport.abort()
        return response


def _is_document(request: web.BaseRequest) -> bool:
    if mode := request.headers.get("Sec-Fetch-Mode"):
        return mode == "navigate"
    return request.headers.get("Accept", "").startswith("text/html")


def _sized(headers: Headers, body: bytes) -> Headers:
    return [*without(headers, *_OF_THE_BODY), ("Content-Length", str(len(body)))]


async def _chunks(first: bytes, rest: AsyncIterator[bytes] | None = None) -> AsyncIterator[bytes]:
    yield first
    if rest:
        async for chunk in rest:
            yield chunk


async def _start_of(chunks: AsyncIterator[bytes], size: int) -> bytes:
    start = bytearray()
    while len(start) < size and (chunk := await anext(chunks, None)) is not None:
        start += chunk
    return bytes(start)


async def _with_script(chunks: AsyncIterator[bytes], origin: str, is_document: bool) -> AsyncIterator[bytes]:
    """Hold a page back until its head is whole, or until the app pauses after a tag."""
    start = b""
    coming = asyncio.ensure_future(anext(chunks, None))
    try:
        while len(start) < _LONGEST_HEAD and not END_OF_HEAD.search(start):
            may_pause = start.rstrip().endswith(b">")
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.shield(coming), _PAUSE_SECONDS if may_pause else None)
            if not coming.done() or (chunk := coming.result()) is None:
                break
            start += chunk
            coming = asyncio.ensure_future(anext(chunks, None))
        yield with_script(start, origin, is_document) if start else b""
        yield await coming or b""
    finally:
        coming.cancel()
    async for chunk in chunks:
        yield chunk

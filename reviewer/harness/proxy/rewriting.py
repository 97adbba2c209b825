"""Makes the app seem to be at the proxy's own address, to a detector that was given that address."""

import re
from collections.abc import AsyncIterator, Iterable

# These are about one connection, and not about the message.
HOP_BY_HOP = (
    "connection",
    "keep-alive",
    "proxy-connection",
    "proxy-authorization",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "expect",
)
_OF_THE_HOST = ("strict-transport-security", "alt-svc")
_COOKIE_SCOPE = re.compile(r";\s*domain=[^;]*", re.IGNORECASE)
_COOKIE_SECURITY = re.compile(r";\s*(?:secure|samesite=none|partitioned)\s*(?=;|$)", re.IGNORECASE)

Headers = list[tuple[str, str]]


def without(headers: Iterable[tuple[str, str]], *names: str) -> Headers:
    return [(name, value) for name, value in headers if name.lower() not in names]


class Disguise:
    """Swaps the app's origin for the proxy's. `keeps_host` lets the app see the proxy's as its own."""

    def __init__(self, app: str, proxy: str, keeps_host: bool) -> None:
        self._app, self._proxy, self._keeps_host = app, proxy, keeps_host
        # JSON may escape its slashes, and a page may open a WebSocket to the same host.
        pairs = [
            (app, proxy),
            (app.replace("/", r"\/"), proxy.replace("/", r"\/")),
            (f"ws{app[4:]}", f"ws{proxy[4:]}"),
        ]
        self._swaps = {theirs.encode(): ours.encode() for theirs, ours in pairs}
        self._origin = re.compile(b"(?:%s)(?![\\w:-]|\\.\\w)" % b"|".join(map(re.escape, self._swaps)))
        self._longest = max(map(len, self._swaps)) + 1

    def request_headers(self, headers: Headers) -> Headers:
        if self._keeps_host:
            return headers
        return [
            (name, value.replace(self._proxy, self._app) if name.lower() in ("origin", "referer") else value)
            for name, value in without(headers, "host")
        ]

    def answer_headers(self, headers: Headers) -> Headers:
        return [
            (name, self._answer_header(name.lower(), value))
            for name, value in without(headers, *_OF_THE_HOST)
        ]

    def _answer_header(self, name: str, value: str) -> str:
        if name != "set-cookie":
            return self._swapped(value.encode(errors="surrogateescape")).decode(errors="surrogateescape")
        if self._keeps_host:
            return value
        value = _COOKIE_SCOPE.sub("", value)
        # A browser refuses a cookie with such a prefix unless it is Secure, and takes that on loopback.
        return value if value.startswith(("__Secure-", "__Host-")) else _COOKIE_SECURITY.sub("", value)

    def _swapped(self, text: bytes) -> bytes:
        return self._origin.sub(lambda match: self._swaps[match[0]], text)

    async def body(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        """Swap origins in a stream, holding back only an end that may be the start of one."""
        held = b""
        async for chunk in chunks:
            text = held + chunk
            starts = range(max(0, len(text) - self._longest), len(text))
            cut = next((at for at in starts if self._may_go_on(text[at:])), len(text))
            held = text[cut:]
            yield self._swapped(text[:cut])
        yield self._swapped(held)

    def _may_go_on(self, end: bytes) -> bool:
        return any((origin + b".").startswith(end) for origin in self._swaps)

"""Which hosts and ports the browser, or a proxy in front of the app, may reach."""

import ipaddress
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.redaction import redact

PERMISSION_FLAG = "--i-may-test-this-host"
_USUAL_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}


class Endpoint(NamedTuple):
    """A host as the browser spells it, and a port. A port of None stands for any."""

    host: str
    port: int | None

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port is None else f"{host}:{self.port}"


class Allowed(NamedTuple):
    """The app's own endpoint, and those of --allow-host."""

    own: Endpoint
    others: tuple[Endpoint, ...] = ()

    def admits(self, address: str) -> bool:
        """Tell whether an http, https, ws or wss address may be reached."""
        there = endpoint_of(address)
        if there is None:
            return False
        return there == self.own or there in self.others or Endpoint(there.host, None) in self.others

    def is_loopback(self) -> bool:
        return all(is_loopback(endpoint.host) for endpoint in (self.own, *self.others))


def endpoint_of(address: str) -> Endpoint | None:
    """Return where a web address leads, or None if it is no such address."""
    try:
        parts = urlsplit(address)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return None
    # The browser reads a backslash as a slash, and so would see another host than Python does.
    if parts.scheme not in _USUAL_PORTS or "\\" in parts.netloc or not re.fullmatch(r"[a-z0-9_.:-]+", host):
        return None
    return Endpoint(host, port or _USUAL_PORTS[parts.scheme])


def is_loopback(host: str) -> bool:
    """Tell whether a host is this machine. No name is looked up, because its answer could change."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def allowed_origins(url: str, others: Iterable[str], has_permission: bool) -> Allowed:
    """Read the app's URL and the values of --allow-host. Refuse a host that the user may not test."""
    own = endpoint_of(url)
    if own is None or not url.lower().startswith("http"):
        raise ReviewerError(
            f"{quoted(redact(url))} is not a web address. Give one such as http://localhost:8000."
        )
    allowed = Allowed(own, tuple(map(_allowed_endpoint, others)))
    for host, _ in (own, *allowed.others):
        if not is_loopback(host) and not has_permission:
            raise ReviewerError(
                f"{quoted(host)} is not this machine. Buttons are pressed and forms are submitted for real, "
                f"so add {PERMISSION_FLAG} only if it is yours to test."
            )
    return allowed


def _allowed_endpoint(given: str) -> Endpoint:
    """Read a host, a host with its port, or an address. A host alone allows any of its ports."""
    if "://" in given and (endpoint := endpoint_of(given)):
        return endpoint
    for address in (f"http://{given}", f"http://[{given}]"):
        if "://" not in given and (endpoint := endpoint_of(address)):
            return endpoint._replace(port=urlsplit(address).port)
    raise ReviewerError(f"--allow-host takes HOST or HOST:PORT, with no wildcard, not {quoted(given)}.")


def guard_arguments(allowed: Allowed) -> list[str]:
    """Return the browser's arguments that cut it off from everything else.

    The rule is in the network stack, so it holds for redirects, frames, workers and sockets alike.
    """
    endpoints = (allowed.own, *allowed.others)
    # The first MAP that fits is taken, and an EXCLUDE overrides them all but can't name a port.
    rules = [f"MAP {endpoint} {endpoint}" for endpoint in endpoints if endpoint.port is not None]
    rules += ["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host, port in endpoints if port is None)]
    return [
        f"--host-resolver-rules={', '.join(rules)}",
        # A proxy would look names up for the browser, and WebRTC needs no look-up.
        "--no-proxy-server",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    ]

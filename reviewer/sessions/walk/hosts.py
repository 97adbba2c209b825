"""Which hosts the browser may reach."""

import ipaddress
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted

PERMISSION_FLAG = "--i-may-test-this-host"


def host_of(address: str) -> str:
    """Return the host of an http or https address as the browser spells it, or "" for any other."""
    try:
        parts = urlsplit(address)
        host = (parts.hostname or "").encode("idna").decode()
        _ = parts.port
    except ValueError:
        return ""
    # The browser reads a backslash as a slash, and so would see another host than Python does.
    if parts.scheme not in ("http", "https") or "\\" in parts.netloc:
        return ""
    return host if re.fullmatch(r"[a-z0-9_.:-]+", host) else ""


def is_loopback(host: str) -> bool:
    """Tell whether a host is this machine. No name is looked up, because its answer could change."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def allowed_hosts(url: str, others: Iterable[str], has_permission: bool) -> frozenset[str]:
    """Return the URL's own host and the others, or refuse one that the user hasn't said they may test."""
    if not host_of(url):
        raise ReviewerError(f"{quoted(url)} is not a web address. Give one such as http://localhost:8000.")
    hosts = [host_of(url)]
    for other in others:
        host = host_of(other) or host_of(f"http://{other}") or host_of(f"http://[{other}]")
        if not host:
            raise ReviewerError(f"--allow-host takes one host's name, with no wildcard, not {quoted(other)}.")
        hosts.append(host)
    for host in hosts:
        if not is_loopback(host) and not has_permission:
            raise ReviewerError(
                f"{quoted(host)} is not this machine. Personas press buttons and submit forms for real, "
                f"so add {PERMISSION_FLAG} only if it is yours to test."
            )
    return frozenset(hosts)


def guard_arguments(hosts: Iterable[str]) -> list[str]:
    """Return the browser's arguments that cut it off from every other host.

    The rule is in the network stack, so it holds for redirects, frames, workers and sockets alike.
    """
    exceptions = "".join(f", EXCLUDE {host}" for host in sorted(hosts))
    return [
        f"--host-resolver-rules=MAP * ~NOTFOUND{exceptions}",
        # A proxy would look names up for the browser, and WebRTC needs no look-up.
        "--no-proxy-server",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    ]

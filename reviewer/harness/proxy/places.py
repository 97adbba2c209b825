"""Where a defect can be: an element on a page, or a request."""

import re
from enum import IntEnum
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import msgspec

from reviewer.redaction import redact
from reviewer.store.scoring import route_pattern

_ID = re.compile(r"\d+|(?=.*\d)[0-9a-fA-F-]{8,}|(?=(?:.*\d){3})(?=.*[A-Za-z])\w{12,}")


class Stage(IntEnum):
    """How far a detector met a defect. Each stage implies those before it."""

    NONE = 0
    SERVED = 1
    ALIVE = 2
    APPLIED = 3
    SHOWN = 4
    TRIGGERED = 5


class Place(NamedTuple):
    """`element` is a CSS selector, or a request such as `GET /api/items`, which is met on any page."""

    page: str
    element: str


class Element(msgspec.Struct):
    """An element as the page script describes it."""

    selector: str
    kinds: list[str]
    tag: str
    attributes: dict[str, str] = {}
    name: str = ""
    text: str = ""
    leads_to: str = ""
    is_disabled: bool = False
    on_phone: bool = False
    is_used: bool = False

    @property
    def is_interactive(self) -> bool:
        return "control" in self.kinds or "field" in self.kinds


class Request(msgspec.Struct):
    """A kind of request that the app answered well. `values` has what its JSON answers held, by key."""

    page: str
    is_document: bool
    is_save: bool
    values: dict[str, set[str]] = {}


def page_of(address: str) -> str:
    """Spell a page as scoring does: its path, and its `#/` route."""
    parts = urlsplit(address)
    route = parts.fragment.partition("?")[0].rstrip("/") if parts.fragment.startswith("/") else ""
    return unquote((parts.path.rstrip("/") or "/") + (route and f"#{route}"))


def route_of(page: str) -> str:
    """Put `:id` for each part of a page that may differ from run to run, or that is a secret."""
    route: list[str] = []
    for part in page.split("/"):
        part = part.partition(";")[0]
        # The words before a part may give it away, as /reset/ does.
        is_secret = not redact("/".join(["", *route[-2:], part])).endswith(part)
        route.append(":id" if is_secret or _ID.fullmatch(part) else part)
    return "/".join(route)


def pages_pattern(route: str) -> str:
    """Write a defect's page as the regular expression that scoring uses. No page means any."""
    return route_pattern(route) if route else ".*"

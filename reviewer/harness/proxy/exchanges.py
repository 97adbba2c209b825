"""Requests and answers, as operators see them."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl

from reviewer.harness.proxy.places import page_of, route_of
from reviewer.redaction import is_secret_name

READ_METHODS = ("GET", "HEAD", "OPTIONS")
_NO_SAVE = re.compile(
    r"log[-_]?(?:in|out|on)\b|sign[-_]?(?:in|out)|authenticate|sessions?$|token|search|socket\.io",
    re.IGNORECASE,
)
_PLUMBING_KEY = re.compile(
    r"(?i:(?:^|[_-])(?:ids?|uuid|pk|key|slug|type|kind|url|href|src|version|at|ms))$|[a-z](?:Ids?|Url|Type|At)$|^_"
)
_MOST_KEPT = 50


class Asked(NamedTuple):
    """A request. `body` is empty if it was too large to hold."""

    method: str
    path: str
    is_document: bool
    body: bytes = b""
    cookies: Collection[str] = ()

    @property
    def name(self) -> str:
        """The same for all requests that differ only in an id or in their query."""
        return f"{self.method} {route_of(page_of(self.path))}"

    @property
    def fields(self) -> dict[str, str]:
        """What its JSON or its form holds."""
        document = parsed_json(self.body)
        if document is None:
            return dict(parse_qsl(self.body.decode(errors="replace")))
        return {key: str(value) for key, value in leaves(document)}

    @property
    def is_read(self) -> bool:
        # GraphQL sends its reads by POST too.
        return self.method in READ_METHODS or bool(
            re.match(r"\s*(?:query\b|\{)", self.fields.get("query", ""))
        )

    @property
    def is_save(self) -> bool:
        """Whether it seems to store something, which logging in and searching don't."""
        return not self.is_read and not _NO_SAVE.search(page_of(self.path))


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class SavedAnswers:
    """How the app answered writes. They may hold secrets, so they are only ever in memory."""

    def __init__(self) -> None:
        self._by_name: dict[str, deque[tuple[dict[str, str], Answer]]] = defaultdict(
            lambda: deque(maxlen=_MOST_KEPT)
        )

    def add(self, asked: Asked, answer: Answer) -> None:
        self._by_name[asked.name].appendleft((asked.fields, answer))

    def names(self) -> list[str]:
        return list(self._by_name)

    def like(self, asked: Asked) -> Answer | None:
        """Imitate the answer to the most similar write, with this one's values in place of its own."""
        if asked.name not in self._by_name:
            return None
        fields = asked.fields
        earlier, answer = max(
            list(self._by_name[asked.name]), key=lambda pair: len(pair[0].items() & fields.items())
        )
        body = answer.body
        for key, value in earlier.items():
            if len(value) > 2 and key in fields:
                body = body.replace(_escaped(value), _escaped(fields[key]))
        # A cookie that the visitor already has is their session, and the earlier one was someone else's.
        headers = [
            (name, value)
            for name, value in answer.headers
            if name.lower() != "set-cookie" or value.partition("=")[0] not in asked.cookies
        ]
        return Answer(answer.status, headers, body)


def _escaped(value: str) -> bytes:
    return json.dumps(value, ensure_ascii=False)[1:-1].encode(errors="replace")


def parsed_json(body: bytes) -> object:
    """Give None for what isn't JSON."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def leaves(document: object, key: str = "") -> Iterator[tuple[str, object]]:
    """List the plain values in some JSON, each with the nearest key above it."""
    if isinstance(document, dict):
        for name, inner in document.items():
            yield from leaves(inner, name)
    elif isinstance(document, list):
        for inner in document:
            yield from leaves(inner, key)
    else:
        yield key, document


def is_plumbing(key: str, value: object) -> bool:
    """Tell whether a value is for the app's own use, as an id or an address is, and not for people."""
    if value in (None, "") or isinstance(value, bool) or str(value).startswith(("/", "http")):
        return True
    return bool(_PLUMBING_KEY.search(key)) or is_secret_name(key)

"""Keeps the values of facts out of the study's tables, and out of what a model is sent."""

import html
import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus, unquote, unquote_plus, urlsplit

from reviewer.common.words import parse_flag
from reviewer.sessions.walk.forms import is_secret
from reviewer.sessions.walk.goals import Fact

_SHORTEST = 3
_LONG = 8
_OPENING = 24


class Redactor:
    """Replaces a fact's value with its name in braces, however a page has spelled or encoded it."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self._facts = [fact for fact in facts if parse_flag(fact.value) is None or is_secret(fact)]
        # The longest go first, since one fact may be part of another.
        ordered = sorted(self._facts, key=lambda fact: -len(fact.value))
        self._patterns = [(fact, _pattern(fact)) for fact in ordered if len(fact.value) >= _SHORTEST]
        self.values = [fact.value for fact, _ in self._patterns]
        self._given: set[Fact] = set()
        self._own_parts: set[str] = set()
        self.in_paths: set[str] = set()

    def text(self, text: str) -> str:
        """Redact every fact."""
        for fact, pattern in self._patterns:
            text = pattern.sub(f"{{{fact.name}}}".replace("\\", r"\\"), text)
        return text

    def note_given(self, fact: Fact) -> None:
        """Note that the app has now been told this fact."""
        self._given.add(fact)

    def markup(self, part: str) -> str:
        """Redact an id or a part of a path, unless it is the app's own word.

        A user named "admin" must not rename /admin/, or findings there would miss their defects. So a
        part that was seen before its fact was typed stays as it is.
        """
        if part in self._own_parts:
            return part
        found = [fact for fact, pattern in self._patterns if pattern.search(part)]
        is_echo = any(fact in self._given or (fact.variable and len(fact.value) >= _LONG) for fact in found)
        if is_echo:
            return self.text(part)
        self._own_parts.add(part)
        return part

    def page(self, address: str) -> str:
        """Return an address as the study holds it: without its origin, and without facts."""
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https"):
            return f"{parts.scheme}:"
        page = self._path(parts.path) + self._query(parts.query)
        route, _, route_query = parts.fragment.partition("?")
        if route.startswith(("/", "!/")):
            page += f"#{self._path(route)}{self._query(route_query)}"
        return page

    def sought_page(self, page: str) -> str:
        """Redact a page that a goal names, where it isn't made of the app's own words."""
        path = re.sub(r"^https?://[^/]*", "", page)
        return "/".join(part if part in self._own_parts else self.text(part) for part in path.split("/"))

    def _path(self, path: str) -> str:
        parts = []
        for part in path.split("/"):
            redacted = self.markup(unquote(part))
            parts.append(part if redacted == unquote(part) else redacted)
        redacted = "/".join(parts)
        if redacted != path:
            self.in_paths.add(redacted)
        return redacted

    def _query(self, query: str) -> str:
        pairs = []
        for pair in filter(None, query.split("&")):
            key, equals, value = pair.partition("=")
            whole = [
                fact for fact in self._facts if fact in self._given and fact.value == unquote_plus(value)
            ]
            if whole:
                value = f"{{{whole[0].name}}}"
            elif self.markup(unquote_plus(value)) != unquote_plus(value):
                value = self.text(value)
            pairs.append(self.markup(key) + equals + value)
        return "?" + "&".join(pairs) if pairs else ""


def _pattern(fact: Fact) -> re.Pattern[str]:
    value = fact.value
    twice_encoded = quote(quote(value, safe=""))
    spellings = {
        value,
        quote(value),
        quote_plus(value),
        twice_encoded,
        html.escape(value),
        json.dumps(value)[1:-1],
    }
    choices = [re.escape(spelling) for spelling in sorted(spellings, key=lambda text: (-len(text), text))]
    # Pages make slugs of names, and put spaces into card numbers.
    pieces = re.findall(r"[^\W\d_]+|\d", value)
    if len("".join(pieces)) >= _SHORTEST:
        choices.append(r"(?:[\W_]|%[0-9a-f]{2}){0,3}".join(map(re.escape, pieces)))
    # A long value may be shown cut short.
    if len(value) > _OPENING:
        choices.append(re.escape(value[:_OPENING]) + ".*")
    pattern = "|".join(choices)
    if len(value) < _LONG:
        pattern = rf"(?<![^\W_])(?<!\{{)(?:{pattern})(?![^\W_])"
    return re.compile(pattern, re.IGNORECASE)

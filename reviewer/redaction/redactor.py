"""The one redactor. Each method is for one kind of text, and all take time in proportion to its length."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

from reviewer.redaction.assignments import named_secrets
from reviewer.redaction.known import DISTINCTIVE, KnownValues, Secret
from reviewer.redaction.names import is_secret_name
from reviewer.redaction.shapes import REMOVED, home_folders, shaped_secrets
from reviewer.redaction.spans import Span, readings, replaced

_ORIGIN = re.compile(r"(?:[A-Za-z][\w+.-]*:)?//[^/?#]*")
_PARAMETER = re.compile(r"(?<=[?&#;])([^=&#?;/]*)=([^&#]*)")
_NUMBER_OR_TIME = re.compile(r"[\d.]+|\d{4}-\d\d-\d\d[\d :.TZ+-]*")
_QUOTES_THE_PAGE = re.compile(r"text[=(]|(?:role|label|value|title|placeholder|href)=")
# What the user called a run or its arm, and what we named, must go on matching other tables and files.
_GIVEN_COLUMNS = frozenset(
    {"run_id", "defect_id", "finding_id", "session_id", "population", "pairing", "replicate", "screenshot"}
)
# These say where or what a finding is. /home/feed is a page there, and no one's home folder.
_PLACE_COLUMNS = frozenset(
    {"page", "to_page", "goal_page", "element", "spellings", "also_at", "broken_images", "type", "target"}
)
_LIST_COLUMNS = ("spellings", "also_at", "broken_images")


class Kept(NamedTuple):
    """What a study needs: its `keep_query` keys, and the pages and elements that its own files name."""

    query: Collection[str] = ()
    places: Collection[str] = ()


class Redactor:
    """Removes what looks like a secret or is named as one, and the `secrets` that its source knows of.

    Use one for each session, and call `note_typed` as the session goes. Notes and errors lose every known
    value. A path or an id loses one only after it was typed, and only if the app didn't use the word before,
    so that a user named "admin" doesn't rename /admin/.
    """

    def __init__(self, secrets: Iterable[Secret] = (), kept: Kept | None = None) -> None:
        kept = kept or Kept()
        self._keep_query = frozenset(kept.query)
        self._known = KnownValues(secrets)
        self._typed: set[str] = set()
        self._apps_own: set[str] = set()
        self._public: set[str] = set()
        # The paths that lost a known value, as they now read.
        self.renamed_pages: set[str] = set()
        self._cell = lru_cache(maxsize=4096)(self._redact_cell)
        for place in kept.places:
            spans = _named_or_shaped(place, self._keep_query)
            self._public.update(place[span.start : span.end] for span in spans)
            self._apps_own.update(seen.secrets[0].value for seen in self._known.sightings(place))

    def note_typed(self, value: str) -> None:
        """Note that the app has now been given this value, which is one of the secrets."""
        self._typed.add(value)

    def text(self, text: str) -> str:
        """Redact a note, an error, a log or a request to a model."""
        known = [seen.span for seen in self._known.sightings(text)]
        return replaced(text, [*known, *self._unknown(text), *home_folders(text)])

    def label(self, text: str) -> str:
        """Redact the words on an element. They can't repeat what is only typed later."""
        known = [
            seen.span
            for seen in self._known.sightings(text)
            if any(secret.name or self._is_given(secret) for secret in seen.secrets)
        ]
        return replaced(text, [*known, *self._unknown(text), *home_folders(text)])

    def identifier(self, text: str) -> str:
        """Redact an id, a class or a test id. Typing the plain word "milk" doesn't rename `#add-milk`."""
        echoes = self._echoes(text, plain_words=False) if self._known.sightings(text) else ()
        return replaced(text, [*echoes, *self._unknown(text)])

    def selector(self, text: str) -> str:
        """Redact a selector. One that quotes the page's words is redacted as a label is."""
        return self.label(text) if _QUOTES_THE_PAGE.search(text) else self.identifier(text)

    def address(self, address: str) -> str:
        """Redact an address, with or without its origin."""
        if address.startswith(("data:", "blob:", "javascript:")):
            return address.partition(":")[0] + ":"
        spans = [*self._known_in_address(address), *self._unknown(address)]
        if not address.startswith(("http", "/")):
            spans += home_folders(address)
        cleaned = replaced(address, spans)
        path = cleaned.partition("?")[0]
        if path.count("[typed]") + path.count("{") > address.count("[typed]") + address.count("{"):
            self.renamed_pages.add(path)
        return cleaned

    def row(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        """Redact a row of any table by names and shapes. Redacting it again changes nothing."""
        return {column: value and self._value(column, value) for column, value in cells.items()}

    def _value(self, column: str, value: Any) -> Any:
        if isinstance(value, str):
            return self._cell(column, value)
        if isinstance(value, (list, tuple)):
            return [self._value(column, item) for item in value]
        if isinstance(value, dict):
            return self.row(value)
        return value

    def _redact_cell(self, column: str, cell: str) -> str:
        if not cell or column in _GIVEN_COLUMNS:
            return cell
        if is_secret_name(column):
            return REMOVED
        if _NUMBER_OR_TIME.fullmatch(cell):
            return cell
        if column not in _PLACE_COLUMNS:
            return self.text(cell)
        spans = self._unknown(cell)
        if spans and column in _LIST_COLUMNS and (items := _json_list(cell)):
            return json.dumps(self._value(column, items), ensure_ascii=False)
        return replaced(cell, spans)

    def _unknown(self, text: str) -> list[Span]:
        spans = _named_or_shaped(text, self._keep_query)
        if not self._public:
            return spans
        return [span for span in spans if not span.mark or text[span.start : span.end] not in self._public]

    def _is_given(self, secret: Secret) -> bool:
        """Whether the app may be repeating this value. It may know a password from before the session."""
        is_unmistakable = secret.private and len(secret.value) >= DISTINCTIVE and not _is_word(secret.value)
        return is_unmistakable or secret.value in self._typed

    def _echoes(self, text: str, plain_words: bool) -> Iterator[Span]:
        """Find the known values that the app put into a path or an id after it was given them."""
        for span, secrets in self._known.sightings(text):
            secret = next(filter(self._is_given, secrets), None)
            if "/" in text[span.start : span.end] and "/" not in secrets[0].value:
                continue
            if secret is None:
                self._apps_own.add(secrets[0].value)
            elif secrets[0].value not in self._apps_own and (
                plain_words or secret.name or secret.private or not secret.value.isalpha()
            ):
                yield span

    def _known_in_address(self, address: str) -> Iterator[Span]:
        if not self._known or not ("=" in address or self._known.sightings(address)):
            return
        origin = _ORIGIN.match(address)
        done = origin.end() if origin else 0
        for parameter in _PARAMETER.finditer(address, done):
            yield from self._echoes_between(address, done, parameter.start(2))
            done = parameter.end()
            value = unquote_plus(parameter[2])
            secrets = self._known.starting_with(value)
            secrets = secrets or next((seen.secrets for seen in self._known.sightings(parameter[2])), [])
            if parameter[1] in self._keep_query and not any(map(self._is_given, secrets)):
                continue
            if secrets:
                yield Span(*parameter.span(2), secrets[0].mark)
        yield from self._echoes_between(address, done, len(address))

    def _echoes_between(self, address: str, start: int, end: int) -> Iterator[Span]:
        for span in self._echoes(address[start:end], plain_words=True):
            yield Span(start + span.start, start + span.end, span.mark)


def redact(text: str) -> str:
    """Redact a message for the user's own terminal, by names and shapes. Its paths stay as they are."""
    return replaced(text, _named_or_shaped(text, frozenset()))


# The sessions of a run repeat the same addresses and selectors.
@lru_cache(maxsize=4096)
def _named_or_shaped(text: str, keep_query: frozenset[str]) -> list[Span]:
    found = (
        reading.locate(span)
        for reading in readings(text)
        for span in (*named_secrets(reading.text, keep_query), *shaped_secrets(reading.text))
    )
    # Of two marks for one stretch the first counts, and a name's needs no number.
    return sorted(found, key=lambda span: span.mark != REMOVED)


def _is_word(value: str) -> bool:
    return value.isalpha() and (value.islower() or value.istitle()) and len(value) <= 12


def _json_list(cell: str) -> list[Any]:
    try:
        items = json.loads(cell)
    except (ValueError, RecursionError):
        return []
    return items if isinstance(items, list) else []

"""Finds values that are known to be secret, however a page has spelled, encoded or shortened them."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import ahocorasick  # type: ignore[import-not-found,unused-ignore]

from reviewer.redaction.names import is_secret_name
from reviewer.redaction.spans import Reading, Rewritten, Span, readings

TYPED = "[typed]"
_SHORTEST = 3
# From this length a value is removed even from inside a longer word.
DISTINCTIVE = 8
# A long value is sought in overlapping pieces, since a page may show only a part of it.
_PIECE = 24
_STRIDE = 8
# Of the values that share a piece, the earliest stand for all, so that a sighting costs a fixed time.
_MOST_SHARERS = 16
_MOST_REMEMBERED = 1000
_UNFOLDED = re.compile(r"[A-Z]|[^\x00-\x7f]")
_PUNCTUATION = re.compile(r"[\W_]+")
_QUOTED = re.compile(r"""(?<=(["']))[^"']{1,2}(?=\1)""")


class Secret(NamedTuple):
    """A value to remove. One with a `name` becomes `{name}`, and any other becomes `[typed]`.

    A `private` one is a password or the like, and not merely text that someone typed.
    """

    value: str
    name: str = ""
    private: bool = False

    @property
    def mark(self) -> str:
        return f"{{{self.name}}}" if self.name else TYPED


class Sighting(NamedTuple):
    span: Span
    secrets: list[Secret]


class _Piece(NamedTuple):
    length: int
    following: str
    secrets: list[Secret]


def environment_secrets(environment: Mapping[str, str]) -> list[Secret]:
    """List the values of the variables whose names say that they are secret."""
    return [
        Secret(value, name, private=True)
        for name, value in environment.items()
        if is_secret_name(name) and len(value) >= DISTINCTIVE and not name.endswith(("OLDPWD", "SESSION"))
        if name != "PWD"
    ]


class KnownValues:
    """Searches a text for any number of values in one pass."""

    def __init__(self, secrets: Iterable[Secret]) -> None:
        self._whole: dict[str, list[Secret]] = {}
        self._automaton = ahocorasick.Automaton()
        for secret in dict.fromkeys(secrets):
            if whole := folded(secret.value):
                self._whole.setdefault(whole, []).append(secret)
            lines = {line.strip() for line in (secret.value, *secret.value.splitlines())}
            for spelling in {reading.text for line in lines for reading in _spellings(line)}:
                if len(spelling) >= _SHORTEST:
                    self._add(spelling, secret)
        self._automaton.make_automaton()
        self._sorted = sorted(self._whole)
        self._remembered = lru_cache(_MOST_REMEMBERED)(lambda text: list(self._sightings(text)))

    def __bool__(self) -> bool:
        return bool(self._whole)

    def _add(self, spelling: str, secret: Secret) -> None:
        last = max(0, len(spelling) - _PIECE)
        for start in (*range(0, last, _STRIDE), last):
            end = start + _PIECE
            key = spelling[start:end]
            if key not in self._automaton:
                self._automaton.add_word(key, _Piece(len(key), spelling[end : end + _STRIDE], []))
            sharers = self._automaton.get(key).secrets
            if len(sharers) < _MOST_SHARERS:
                sharers.append(secret)

    def sightings(self, text: str) -> Sequence[Sighting]:
        """Find the values in a text. One of under three characters is found only where it is quoted."""
        return self._remembered(text) if self._whole else ()

    def _sightings(self, text: str) -> Iterator[Sighting]:
        for match in _QUOTED.finditer(text):
            if secrets := self._whole.get(folded(match[0])):
                yield Sighting(Span(*match.span(), secrets[0].mark), secrets)
        for decoded in readings(text) if len(self._automaton) else ():
            lowered = folded(decoded.text)
            # Most texts hold none, which is quicker to tell than where one is.
            if any(self._automaton.iter(f"{lowered}\0{_PUNCTUATION.sub('', lowered)}")):
                for reading in _plain_forms(decoded):
                    yield from self._in_reading(reading, decoded)

    def _in_reading(self, reading: Reading, decoded: Reading) -> Iterator[Sighting]:
        for last, piece in self._automaton.iter(reading.text):
            end = last + 1
            further = zip(piece.following, reading.text[end : end + _STRIDE], strict=False)
            agreeing = list(takewhile(lambda pair: pair[0] == pair[1], further))
            span = reading.locate(Span(end - piece.length, end + len(agreeing), piece.secrets[0].mark))
            if piece.length >= DISTINCTIVE or _stands_alone(decoded.text, span):
                yield Sighting(decoded.locate(span), piece.secrets)

    def starting_with(self, value: str) -> list[Secret]:
        """List the secrets that are this value, or start with it as a search does while it is typed."""
        start = folded(value)
        at = bisect_left(self._sorted, start)
        for whole in self._sorted[at : at + 1]:
            if whole == start or (len(start) >= _SHORTEST and whole.startswith(start)):
                return self._whole[whole]
        return []


def folded(text: str) -> str:
    if text.isascii():
        return text.strip().lower()
    return _UNFOLDED.sub(lambda match: _fold(match[0]), text.strip())


@lru_cache(maxsize=4096)
def _fold(character: str) -> str:
    """Drop a letter's case and accents, as a slug does."""
    parts = unicodedata.normalize("NFKD", character.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part)).lower()


def _plain_forms(reading: Reading) -> tuple[Reading, Reading]:
    """Fold a text, and then drop its punctuation too: pages make slugs, and put spaces in card numbers."""
    lowered = Rewritten(Reading(reading.text), _UNFOLDED, _fold)
    return lowered, Rewritten(lowered, _PUNCTUATION, lambda _: "")


def _spellings(value: str) -> Iterator[Reading]:
    for decoded in readings(value):
        yield from _plain_forms(decoded)


def _stands_alone(text: str, span: Span) -> bool:
    return not (text[span.start - 1 : span.start].isalnum() or text[span.end : span.end + 1].isalnum())

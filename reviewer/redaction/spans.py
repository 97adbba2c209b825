"""Stretches of a text to remove, and readings of a text that remember where each character came from."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

_MOST_LAYERS = 3
_ESCAPE = re.compile(
    r"""%[0-7][0-9a-f]|%[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3}
    |&(?:\#\d{1,6}|\#x[0-9a-f]{1,5}|[a-z]{2,8});
    |(?-i:\\u[0-9a-fA-F]{4}|\\[nrt"'/\\])""",
    re.VERBOSE | re.IGNORECASE,
)
_BACKSLASHED = {"n": "\n", "r": "\r", "t": "\t"}


class Span(NamedTuple):
    """A stretch of text, and the mark that takes its place."""

    start: int
    end: int
    mark: str


class Reading:
    """A text, or what a substitution made of another reading."""

    def __init__(self, text: str) -> None:
        self.text = text

    def locate(self, span: Span) -> Span:
        """Return the stretch of the first text that this stretch was read from."""
        return span


class Rewritten(Reading):
    def __init__(self, source: Reading, pattern: re.Pattern[str], rewrite: Callable[[str], str]) -> None:
        super().__init__(pattern.sub(lambda match: rewrite(match[0]), source.text))
        self._source = source
        self._pattern = pattern
        self._rewrite = rewrite

    def locate(self, span: Span) -> Span:
        return self._source.locate(
            Span(self._origins[span.start][0], self._origins[span.end - 1][1], span.mark)
        )

    @cached_property
    def _origins(self) -> list[tuple[int, int]]:
        origins: list[tuple[int, int]] = []
        done = 0
        for match in self._pattern.finditer(self._source.text):
            origins += ((at, at + 1) for at in range(done, match.start()))
            origins += [match.span()] * len(self._rewrite(match[0]))
            done = match.end()
        return origins + [(at, at + 1) for at in range(done, len(self._source.text))]


def readings(text: str) -> Iterator[Reading]:
    """Give the text, and then the text with each layer of percent, HTML and backslash escapes undone."""
    reading = Reading(text)
    yield reading
    for _ in range(_MOST_LAYERS):
        if not _ESCAPE.search(reading.text):
            return
        reading = Rewritten(reading, _ESCAPE, _unescaped)
        yield reading


def _unescaped(escape: str) -> str:
    if escape[0] == "%":
        return unquote(escape)
    if escape[0] == "&":
        return html.unescape(escape)
    if escape[1] == "u":
        return chr(int(escape[2:], 16))
    return _BACKSLASHED.get(escape[1], escape[1])


def replaced(text: str, spans: Sequence[Span]) -> str:
    """Put each span's mark in its place. Spans that overlap get one mark: that of the first and longest."""
    if not spans:
        return text
    parts = []
    done = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= done:
            parts += [text[done : span.start], span.mark]
        done = max(done, span.end)
    return "".join(parts) + text[done:]

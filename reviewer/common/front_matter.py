"""Markdown files with YAML front matter, read and written so that text stays text.

Values are made straight from the parser's events. YAML's own typing would read the id 007 as 7 and
`no` as false, and its aliases would let a small file stand for a huge one.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted

MAX_DEPTH = 32
MAX_VALUES = 4_000_000
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?(.*)", re.DOTALL | re.MULTILINE)
_PLAIN_WORD = re.compile(r"(?!(?:null|true|false|yes|no|on|off|y|n)$)[a-z][a-z_0-9]*")
_NUMBER = re.compile(r"-?\d[-+\d.e]{0,39}", re.ASCII)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_KEYWORD_FIELDS = ("kind", "call", "to", "seen", "direction")
_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DUMPER: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def render(fields: dict[str, Any], body: str) -> str:
    """`fields` holds what JSON can. All text is quoted, but for keys and keywords that need no quotes."""

    def events() -> Iterator[yaml.Event]:
        yield from (yaml.StreamStartEvent(), yaml.DocumentStartEvent())
        yield from _events(fields)
        yield from (yaml.DocumentEndEvent(), yaml.StreamEndEvent())

    front = yaml.emit(events(), Dumper=_DUMPER, allow_unicode=True, width=10**9)
    return f"---\n{front}---\n" + (f"\n{body}\n" if body else "")


def _events(value: Any, is_keyword: bool = False) -> Iterator[yaml.Event]:
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True)
        for key, item in value.items():
            yield _scalar(key, is_keyword=True)
            yield from _events(item, key in _KEYWORD_FIELDS)
        yield yaml.MappingEndEvent()
    elif isinstance(value, list | tuple):
        yield yaml.SequenceStartEvent(None, None, True)
        for item in value:
            yield from _events(item)
        yield yaml.SequenceEndEvent()
    else:
        yield _scalar(value, is_keyword)


def _scalar(value: Any, is_keyword: bool) -> yaml.ScalarEvent:
    if value is None or isinstance(value, int | float):
        text, style = "null" if value is None else str(value).lower(), None
    else:
        text = str(value).encode("utf-8", "backslashreplace").decode()
        style = None if is_keyword and _PLAIN_WORD.fullmatch(text) else '"'
    return yaml.ScalarEvent(None, None, (True, True), text, style=style)


def parse(text: str) -> tuple[dict[str, Any] | None, str]:
    """The front matter, None if the file has none, and the body. Raises with a clause about "it"."""
    text = text.replace("\r\n" if "\n" in text else "\r", "\n").lstrip()
    if text.partition("\n")[0].rstrip() != "---":
        return None, text.strip()
    match = _FRONT_MATTER.match(text)
    if not match:
        raise ReviewerError("its front matter has no closing '---' line")
    try:
        events = _checked_events(match[1])
        documents = [_value(event, events, 1) for event in events]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 2}" if mark else ""
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise ReviewerError(f"its front matter is not valid YAML{place}: {cause}") from error
    if len(documents) > 1 or not all(isinstance(document, dict) for document in documents):
        raise ReviewerError("its front matter is not a list of 'key: value' lines")
    return (documents[0] if documents else None), match[2].strip()


def _checked_events(front: str) -> Iterator[Any]:
    """The events that start or end a value."""
    for number, event in enumerate(yaml.parse(front, Loader=_LOADER)):
        if number > MAX_VALUES:
            raise ReviewerError(f"its front matter has more than {MAX_VALUES:,} values")
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            raise ReviewerError("its front matter uses a YAML alias or tag; write the value out")
        if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
            yield event


def _value(start: Any, events: Iterator[Any], depth: int) -> Any:
    if isinstance(start, yaml.ScalarEvent):
        return start.value if start.style else _unquoted(start.value)
    if depth > MAX_DEPTH:
        raise ReviewerError(f"its front matter is nested more than {MAX_DEPTH} deep")
    items, mapping = [], {}
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        if isinstance(start, yaml.SequenceStartEvent):
            items.append(_value(event, events, depth + 1))
        elif not isinstance(event, yaml.ScalarEvent):
            raise ReviewerError("its front matter has a key that is not text")
        elif event.value in mapping:
            raise ReviewerError(f"its front matter has the key {quoted(event.value)} twice")
        else:
            mapping[event.value] = _value(next(events), events, depth + 1)
    return items if isinstance(start, yaml.SequenceStartEvent) else mapping


def _unquoted(text: str) -> Any:
    """A number only if it would be written back the same: 007, 0.50 and 591e985 are text."""
    for convert in (int, float) if _NUMBER.fullmatch(text) else ():
        with suppress(ValueError):
            if str(number := convert(text)) == text and math.isfinite(number):
                return number
    return _WORDS.get(text.lower(), text)

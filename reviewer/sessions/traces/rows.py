"""Turns a recorded session into rows of the events table, with names for elements and no typed text."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from reviewer.sessions.signals.elements import TEST_ID_ATTRIBUTES, name_element
from reviewer.sessions.traces.controls import Target
from reviewer.sessions.traces.pictures import is_picture
from reviewer.sessions.traces.redaction import Redactor, segments_of
from reviewer.sessions.traces.steps import PASSIVE_ACTIONS, RecordedStep, RecordedTrace, same_target

_LONGEST_NOTE = 1000
_IDENTIFIERS = frozenset({"id", "class", "name", "type", "role", *TEST_ID_ATTRIBUTES})
_NAMING = _IDENTIFIERS | {"aria-label", "placeholder", "title", "href"}


class SessionCleaner:
    """Removes a session's typed text, a step at a time.

    Notes, errors and queries lose all of it. A path or an element's name loses only what was typed before
    it first appeared, so that typing "admin" doesn't rename the page /admin on which it was typed.
    """

    def __init__(self, all_values: set[str]) -> None:
        self.everything = Redactor(all_values)
        self.renamed_pages = False
        self._typed: set[str] = set()
        self._so_far = Redactor(())
        self._known: set[str] = set()
        self._addresses: dict[str, str] = {}

    def note_typing(self, values: Sequence[str]) -> None:
        """Take these values as typed from now on."""
        if not self._typed.issuperset(values):
            self._typed.update(values)
            self._so_far = Redactor(self._typed)

    def prose(self, text: str | None) -> str | None:
        """Clean a note or an error, and cut it to a length that a table can show."""
        if not text:
            return None
        cleaned = " ".join(self.everything.prose(text[: 20 * _LONGEST_NOTE]).split())
        return cleaned if len(cleaned) <= _LONGEST_NOTE else cleaned[: _LONGEST_NOTE - 1] + "…"

    def address(self, written: str | None) -> str | None:
        """Clean an address. A blank tab is no page."""
        if not written or written.startswith(("about:", "chrome:", "chrome-error:")):
            return None
        if written not in self._addresses:
            without_query = self.everything.query(written)
            cleaned = self._so_far.path(without_query, self._known)
            self.renamed_pages |= cleaned.partition("?")[0] != without_query.partition("?")[0]
            self._known.update(segments_of(cleaned))
            self._addresses[written] = cleaned
        return self._addresses[written]

    def label(self, text: str) -> str:
        """Clean the words on an element."""
        return self._so_far.prose(text)

    def identifier(self, text: str) -> str:
        """Clean an id or a selector. A plain word stays: typing "password" doesn't rename `#password`."""
        if self._so_far.words(text) == text:
            return text
        return Redactor([value for value in self._typed if not value.isalpha()]).words(text)

    def selector(self, text: str) -> str:
        """Clean a selector. One that quotes the page's text is cleaned as a label is."""
        quotes_text = any(sign in text for sign in ("text=", "text(", "role=", "label=", "value="))
        return self.label(text) if quotes_text else self.identifier(text)


def event_rows(trace: RecordedTrace, cleaner: SessionCleaner, screenshots: bool) -> Iterator[dict[str, Any]]:
    """Give one row for each step."""
    names: dict[Any, tuple[str | None, str | None]] = {}
    previous = None
    for seq, step in enumerate(_without_pauses(trace.steps), 1):
        page = cleaner.address(step.page)
        element = spellings = None
        if step.target is not None:
            # Focus may add a class, and a repeated click must still have the same spellings.
            key = (step.page, step.target.identity)
            if key not in names or previous is None or previous.changed or not same_target(previous, step):
                names[key] = _names(step.target, cleaner)
            element, spellings = names[key]
        cleaner.note_typing(step.typed)
        row: dict[str, Any] = {
            "seq": seq,
            "time": moment_of(trace, step),
            "action": step.action,
            "page": page,
            "element": element,
            "state": step.state,
            "valid": step.valid,
            "to_page": cleaner.address(step.to_page) if step.valid else None,
            "changed": step.changed if step.valid else None,
            "page_error": cleaner.prose(step.page_error),
            "http_status": step.http_status,
            "agent_note": cleaner.prose(step.note),
            "spellings": spellings,
            "failure": cleaner.prose(step.failure and step.failure.strip().partition("\n")[0]),
        }
        if screenshots and step.screenshot and (picture := step.screenshot()) and is_picture(picture):
            row["screenshot"] = picture
        previous = step
        yield row


def moment_of(trace: RecordedTrace, step: RecordedStep) -> datetime | None:
    """Return when a step was taken, if the trace has a real clock."""
    if step.time is None or trace.epoch is None:
        return None
    try:
        return datetime.fromtimestamp((trace.epoch + step.time) / 1000, UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _without_pauses(steps: Sequence[RecordedStep]) -> list[RecordedStep]:
    """Leave out the waits and looks between two clicks on one element, so that those clicks are in a row."""
    kept: list[RecordedStep] = []
    acted = -1
    for step in steps:
        if step.action not in PASSIVE_ACTIONS:
            if acted >= 0 and same_target(kept[acted], step):
                notes = [pause.note for pause in kept[acted + 1 :] if pause.note]
                step.note = " ".join([*notes, step.note or ""]).strip() or None
                del kept[acted + 1 :]
            acted = len(kept)
        kept.append(step)
    return kept


def _names(target: Target, cleaner: SessionCleaner) -> tuple[str | None, str | None]:
    attributes = []
    for name, value in target.attributes.items():
        if name == "href":
            attributes.append((name, cleaner.label(cleaner.everything.query(value))))
        elif name in _NAMING:
            attributes.append(
                (name, cleaner.identifier(value) if name in _IDENTIFIERS else cleaner.label(value))
            )
    selectors = tuple(map(cleaner.selector, target.selectors))
    return _named(target.tag, tuple(attributes), cleaner.label(target.label), selectors)


@lru_cache(maxsize=4096)
def _named(
    tag: str, attributes: tuple[tuple[str, str], ...], label: str, selectors: tuple[str, ...]
) -> tuple[str | None, str | None]:
    named = name_element(tag, dict(attributes), label, others=selectors)
    return named.element or None, named.cell()

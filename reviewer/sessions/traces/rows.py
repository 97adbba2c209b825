"""Turns a recorded session into rows of the events table, with names for elements and no typed text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from typing import Any

from reviewer.common.text import one_line
from reviewer.redaction import Kept, Redactor, Secret, is_secret_name
from reviewer.sessions.event import Target
from reviewer.sessions.signals.elements import TEST_ID_ATTRIBUTES, Named, name_element
from reviewer.sessions.traces.pictures import take_pictures
from reviewer.sessions.traces.steps import PASSIVE_ACTIONS, RecordedTrace, Step, same_target

_LONGEST_NOTE = 1000
_IDENTIFIERS = frozenset({"id", "class", "name", "type", "role", *TEST_ID_ATTRIBUTES})
_LABELS = ("aria-label", "placeholder", "title", "alt")
_PROSE_COLUMNS = ("state", "agent_note", "page_error", "failure", "failed_request", "abandoned_step")
_CHARACTER_KEY = re.compile(r"(?:Shift\+)?(?:Key|Digit|Numpad)?(.)", re.DOTALL)


def redactor_for(trace: RecordedTrace, kept: Kept) -> Redactor:
    """Make the redactor that knows the session's cookies and all that it typed."""
    _join_keys(trace.steps)
    secrets = [Secret(value, private=True) for value in trace.secrets]
    for step in trace.steps:
        secrets += [Secret(value, private=_is_secret_field(step)) for value in step.typed]
    return Redactor(secrets, kept)


def _character(step: Step) -> str | None:
    """Return the one character that a step typed, or "" for a key that goes with typing."""
    if step.key in ("Shift", "Backspace", "Space"):
        return " " if step.key == "Space" else ""
    match = _CHARACTER_KEY.fullmatch(step.key or "".join(step.typed))
    return match[1] if match else None


def _join_keys(steps: Sequence[Step]) -> None:
    """Take each series of single keys as one typed text. A log may have each key going down and up."""
    acting = (step for step in steps if step.action not in PASSIVE_ACTIONS)
    for is_typing, series in groupby(acting, lambda step: _character(step) is not None):
        texts: dict[str, str] = defaultdict(str)
        for step in series if is_typing else ():
            for action in ("", step.action):
                text = texts[action]
                texts[action] = text[:-1] if step.key == "Backspace" else text + (_character(step) or "")
        if texts:
            step.typed += tuple(dict.fromkeys(filter(None, texts.values())))


def _is_secret_field(step: Step) -> bool:
    if not step.typed:
        return False
    names = [step.element or ""]
    if target := step.target:
        names += [target.label, *target.selectors[:1]]
        names += [target.attributes.get(name, "") for name in ("type", "name", "id")]
    return any(map(is_secret_name, names))


def event_rows(trace: RecordedTrace, redactor: Redactor, screenshots: bool) -> Iterator[dict[str, Any]]:
    """Give one row for each step."""
    if screenshots:
        take_pictures(trace.steps, redactor)
    previous = None
    for position, step in enumerate(_without_pauses(trace.steps), 1):
        step.seq = step.seq if trace.is_numbered else position
        if previous and not previous.changed and same_target(previous, step):
            # Focus may add a class, and a repeated click must still have the same spellings.
            step.element, step.spellings = previous.element, previous.spellings
        elif step.target:
            step.element, step.spellings = names_of(step.target, redactor)
        if step.broken:
            names = (names_of(picture, redactor) for picture in step.broken)
            step.broken_images = [(element, *spellings) for element, spellings in names]
        step.time = step.time or moment_of(trace, step)
        step.failure = step.failure and step.failure.strip().partition("\n")[0]
        previous = step
        yield _redacted(step, redactor)


def _redacted(step: Step, redactor: Redactor) -> dict[str, Any]:
    """Give a step's row, and note what it typed."""
    row: dict[str, Any] = step.cells()
    row["page"] = page_of(step.page, redactor)
    for column in ("element", "spellings", "broken_images"):
        # A table gives these as text. Those of a trace were named from redacted parts.
        if step.target is None and isinstance(row[column], str):
            row[column] = redactor.selector(row[column])
    for value in step.typed:
        redactor.note_typed(value)
    row["to_page"] = page_of(step.to_page, redactor)
    for column in _PROSE_COLUMNS:
        row[column] = row[column] and prose(row[column], redactor)
    return row | {title: prose(cell, redactor) for title, cell in step.extra.items() if title not in row}


def prose(text: str | None, redactor: Redactor) -> str | None:
    """Redact a note or an error, and cut it to a length that a table can show."""
    return one_line(" ".join(redactor.text(text).split()), _LONGEST_NOTE) if text else None


def page_of(address: str | None, redactor: Redactor) -> str | None:
    """Redact an address. A blank tab is no page."""
    if not address or address.startswith(("about:", "chrome:", "chrome-error:")):
        return None
    return redactor.address(address)


def moment_of(trace: RecordedTrace, step: Step) -> datetime | None:
    """Return when a step was taken, if the trace has a real clock."""
    if trace.epoch is None or not trace.epoch + step.at:
        return None
    try:
        return datetime.fromtimestamp((trace.epoch + step.at) / 1000, UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _without_pauses(steps: Sequence[Step]) -> list[Step]:
    """Leave out the waits and looks between two clicks on one element, so that those clicks are in a row."""
    kept: list[Step] = []
    acted = -1
    for step in steps:
        if step.action not in PASSIVE_ACTIONS:
            if acted >= 0 and same_target(kept[acted], step):
                notes = [pause.agent_note for pause in (*kept[acted + 1 :], step) if pause.agent_note]
                step.agent_note = " ".join(notes) or None
                del kept[acted + 1 :]
            acted = len(kept)
        kept.append(step)
    return kept


def names_of(target: Target, redactor: Redactor) -> Named:
    """Name an element, without any typed text that the page put into its words or attributes."""
    attributes = []
    for name, value in target.attributes.items():
        if name in ("href", "src"):
            attributes.append((name, redactor.address(value)))
        elif name in _IDENTIFIERS:
            attributes.append((name, redactor.identifier(value)))
        elif name in _LABELS:
            attributes.append((name, redactor.label(value)))
    selectors = tuple(map(redactor.selector, target.selectors))
    return _named(target.tag, tuple(attributes), redactor.label(target.label), selectors)


@lru_cache(maxsize=4096)
def _named(
    tag: str, attributes: tuple[tuple[str, str], ...], label: str, selectors: tuple[str, ...]
) -> Named:
    return name_element(tag, dict(attributes), label, others=selectors)

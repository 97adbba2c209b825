"""The screenshots of a trace. They can't be painted over, so one that may show a secret is left out."""

import re
from collections.abc import Sequence
from pathlib import Path

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.redaction import Redactor
from reviewer.sessions.traces.limits import PICTURE_BYTES
from reviewer.sessions.traces.steps import Step

_NOT_A_LETTER = re.compile(r"[\W_]+")
_SHORTEST_ECHO = 3


def take_pictures(steps: Sequence[Step], redactor: Redactor) -> None:
    """Give each step its picture, unless that may show a secret, or what the session has typed so far."""
    typed: set[str] = set()
    for step in steps:
        # A page may put spaces or dashes into a number.
        typed.update(map(_letters, step.typed))
        if step.key and len(step.key) == 1:
            typed.add(step.key)
        if step.picture is None:
            continue
        text = step.pictured_text()
        if text is None:
            is_safe = not typed
        else:
            letters = _letters(text)
            is_echoed = any(len(value) >= _SHORTEST_ECHO and value in letters for value in typed)
            is_safe = not is_echoed and redactor.label(text) == text
        if is_safe and (picture := step.picture()) and _is_picture(picture):
            step.screenshot = picture


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.casefold())


def _is_picture(content: bytes) -> bool:
    """Tell whether the bytes are a PNG or a JPEG."""
    return content.startswith((b"\x89PNG", b"\xff\xd8"))


def picture_beside(trace: Path, stored: str) -> bytes | None:
    """Return the picture at a path in or under the trace's folder, or None if there is none."""
    try:
        content = read_bytes(safe_path(trace.parent, stored), stored, PICTURE_BYTES)
    except ReviewerError:
        return None
    return content if _is_picture(content) else None

"""Reads a screenshot that a trace names. Only a picture in or under the trace's own folder is read."""

from pathlib import Path

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.sessions.traces.limits import PICTURE_BYTES


def is_picture(content: bytes) -> bool:
    """Tell whether the bytes are a PNG or a JPEG."""
    return content.startswith((b"\x89PNG", b"\xff\xd8"))


def picture_beside(trace: Path, stored: str) -> bytes | None:
    """Return the picture at a path from the trace's folder, or None if there is none."""
    try:
        content = read_bytes(safe_path(trace.parent, stored), stored, PICTURE_BYTES)
    except ReviewerError:
        return None
    return content if is_picture(content) else None

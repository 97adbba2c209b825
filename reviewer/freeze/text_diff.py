"""Unified diffs of files that may be anything."""

import difflib
from itertools import islice

from reviewer.common.decoding import decode

_MOST_BYTES = 2 * 2**20
_MOST_LINES = 5000


def unified(path: str, before: bytes | None, after: bytes | None) -> str:
    """Give a diff, or a sentence that says why there is none. None is a file that isn't there."""
    if max(len(before or b""), len(after or b"")) > _MOST_BYTES:
        return f"The file is larger than {_MOST_BYTES // 2**20} MiB, so no diff is shown."
    old, new = _lines(before), _lines(after)
    if old is None or new is None:
        return "The file is not text, so no diff is shown."
    names = ("/dev/null" if before is None else f"a/{path}", "/dev/null" if after is None else f"b/{path}")
    diff = difflib.unified_diff(old, new, *names, lineterm="")
    lines = list(islice(diff, _MOST_LINES))
    if left := sum(1 for _ in diff):
        lines.append(f"… and {left:,} more lines")
    return "\n".join(lines) or "No line differs, other than in its ending or its encoding."


def is_diff(text: str) -> bool:
    """Tell a diff that `unified` gave from one of its sentences."""
    return text.startswith("--- ")


def _lines(content: bytes | None) -> list[str] | None:
    text = decode(content or b"")
    if "\0" in text:
        return None
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []

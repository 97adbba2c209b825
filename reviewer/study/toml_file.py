"""Parses a TOML file of a study, within limits, and quotes the line that is wrong."""

import re
import tomllib
import unicodedata
from typing import Any

from reviewer.common.bounded import check_size
from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.limits import NESTING, SETTINGS_BYTES
from reviewer.common.text import quoted

_KEY_PART = r"""[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\."""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}){{{NESTING}}}", re.MULTILINE)


def parse_toml(content: bytes, name: str) -> dict[str, Any]:
    """Parse TOML in whichever encoding it was saved. Errors call the file `name`."""
    check_size(name, len(content), SETTINGS_BYTES)
    text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", decode(content)))
    too_deep = ReviewerError(f"{name} is nested deeper than the limit of {NESTING} levels.")
    # The parser's time and memory grow with the square of the parts in a dotted key.
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        line = _line_at_fault(text, error).replace("\u00a0", "<no-break space>")
        raise ReviewerError(f"{name} is not valid TOML: {error}. The line is {quoted(line)}.") from error


def _line_at_fault(text: str, error: ValueError) -> str:
    lines = text.rstrip("\n").split("\n")
    named = re.search(r"at line (\d+)", str(error))
    number = int(named[1]) if named else len(lines)
    return lines[number - 1] if number <= len(lines) else ""

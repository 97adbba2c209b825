"""Lets the app work in terminals that don't speak UTF-8, or that report the mouse in the old way."""

import codecs
import io
import re
import sys
from functools import partial

from rich.cells import cell_len

# A plain character, and the signs of the app that it stands in for.
_PLAIN_FOR_SIGNS = {
    "-": "─–—−╸▔",
    "=": "━",
    "|": "│▏▊▎",
    "+": "╭╮╰╯┌┐└┘┬┴┼├┤◇±",
    "#": "▁▂▃▄▅▆▇█≠",
    ">": "▌▶→›↳≥",
    "<": "←≤",
    "^": "↑",
    "v": "↓✓",
    "x": "×✗",
    "@": "●",
    "o": "○",
    "0": "∅",
    ".": "·┈",
    ":": "◌□",
    "*": "◆▪",
    "~": "≈…",
    "%": "↻",
    "/": "↵",
    '"': "“”",
}
_STAND_INS = {ord(sign): plain for plain, signs in _PLAIN_FOR_SIGNS.items() for sign in signs}
_STAND_IN_HANDLER = "reviewer.stand_in"
# An X10 mouse report is ESC [ M, then the button, column and line as one byte each, offset by 32.
_OLD_REPORT = re.compile(rb"\x1b\[M(.)(.)(.)", re.DOTALL)
_UNFINISHED_OLD_REPORT = re.compile(rb"\x1b\[M.{0,2}\Z", re.DOTALL)
_RELEASE, _MOTION_OR_WHEEL = 3, 32 | 64


def adapt_to_terminal() -> None:
    """Make Textual read and write the terminal's own encoding, whatever that can't express."""
    screen = sys.__stderr__
    if isinstance(screen, io.TextIOWrapper) and not codecs.lookup(screen.encoding).name.startswith("utf"):
        # Signs become ASCII even where the encoding has them, which also suits a locale that is set wrongly.
        codecs.register_error(_STAND_IN_HANDLER, partial(stand_in, screen.encoding))
        screen.reconfigure(encoding="ascii", errors=_STAND_IN_HANDLER)
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        # The driver takes all input for strict UTF-8, and has no setting for that.
        encoding = sys.stdin.encoding
        linux_driver.getincrementaldecoder = lambda _: lambda: InputDecoder(encoding)  # type: ignore[attr-defined,assignment]


def stand_in(encoding: str, error: UnicodeError) -> tuple[bytes, int]:
    """Encode what isn't ASCII. Signs, and what the encoding lacks, get plain characters of the same width."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    characters = error.object[error.start : error.end].translate(_STAND_INS)
    return b"".join(
        each.encode(encoding, "ignore") or b"?" * cell_len(each) for each in characters
    ), error.end


class InputDecoder:
    """Turns the terminal's bytes into text, and old mouse reports into the form that Textual reads."""

    def __init__(self, encoding: str) -> None:
        self._text = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._held = b""

    def decode(self, data: bytes, final: bool = False) -> str:
        """Decode the next bytes. A report that was cut short waits for its end."""
        data, self._held = _OLD_REPORT.sub(_as_sgr_report, self._held + data), b""
        if unfinished := _UNFINISHED_OLD_REPORT.search(data):
            data, self._held = data[: unfinished.start()], unfinished.group()
        return self._text.decode(data, final)


def _as_sgr_report(report: re.Match[bytes]) -> bytes:
    button, column, line = (ord(byte) - 32 for byte in report.groups())
    if button < 0 or column < 1 or line < 1:
        return b""  # A position beyond 223 doesn't fit in its byte.
    if button & _RELEASE == _RELEASE and not button & _MOTION_OR_WHEEL:
        return b"\x1b[<0;%d;%dm" % (column, line)
    return b"\x1b[<%d;%d;%dM" % (button, column, line)

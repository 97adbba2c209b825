"""What differs between terminals: their encoding, how they report the mouse, and their graphics."""

import codecs
import io
import re
import sys
import threading
from collections.abc import Callable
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
_ANSWER = re.compile(rb"\x1b\[(?:6;(\d{1,4});(\d{1,4})t|\?([\d;]*)c)")
_UNFINISHED = re.compile(rb"\x1b\[(M.{0,2}|6;[\d;]*|\?[\d;]*)\Z", re.DOTALL)
_RELEASE, _MOTION_OR_WHEEL = 3, 32 | 64


class Graphics:
    """What the terminal says that it can draw. It is asked once, when there is first a picture to show."""

    def __init__(self) -> None:
        self.can_be_asked = self.has_sixels = False
        self.cell = (10, 20)
        self.answered = threading.Event()
        self.answered.set()

    def ask(self, write: Callable[[str], object]) -> None:
        """Ask for the size of a cell in pixels, and then for the features, which every terminal gives."""
        if self.can_be_asked:
            self.can_be_asked = False
            self.answered.clear()
            write("\x1b[16t\x1b[c")

    def take(self, answer: re.Match[bytes]) -> bytes:
        """Take an answer out of the input, where its letters would pass for keys."""
        height, width, features = answer.groups()
        if features is None:
            self.cell = (int(width) or 10, int(height) or 20)
        else:
            self.has_sixels = b"4" in features.split(b";")[1:]
            self.answered.set()
        return b""


GRAPHICS = Graphics()


def speaks_unicode() -> bool:
    """Say whether the terminal takes any character."""
    return not sys.__stderr__ or codecs.lookup(sys.__stderr__.encoding).name.startswith("utf")


def adapt_to_terminal() -> None:
    """Make Textual read and write the terminal's own encoding, whatever that can't express."""
    screen = sys.__stderr__
    if isinstance(screen, io.TextIOWrapper) and not speaks_unicode():
        # Signs become ASCII even where the encoding has them, which also suits a locale that is set wrongly.
        codecs.register_error(_STAND_IN_HANDLER, partial(stand_in, screen.encoding))
        screen.reconfigure(encoding="ascii", errors=_STAND_IN_HANDLER)
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        # The driver takes all input for strict UTF-8, and has no setting for that.
        encoding, GRAPHICS.can_be_asked = sys.stdin.encoding, True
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
        data = _ANSWER.sub(GRAPHICS.take, data)
        if unfinished := _UNFINISHED.search(data):
            data, self._held = data[: unfinished.start()], unfinished.group()
        return self._text.decode(data, final)


def _as_sgr_report(report: re.Match[bytes]) -> bytes:
    button, column, line = (ord(byte) - 32 for byte in report.groups())
    if button < 0 or column < 1 or line < 1:
        return b""  # A position beyond 223 doesn't fit in its byte.
    if button & _RELEASE == _RELEASE and not button & _MOTION_OR_WHEEL:
        return b"\x1b[<0;%d;%dm" % (column, line)
    return b"\x1b[<%d;%d;%dM" % (button, column, line)

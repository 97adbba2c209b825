"""Tells the user when a file's accents may have been misread, and how to put that right."""

import codecs
import re
from collections.abc import Callable, Iterable
from itertools import chain

from reviewer.common.decoding import WINDOWS_1252, encoding_of
from reviewer.common.text import quoted

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def choose_encoding(
    name: str, sample: bytes, blocks: Callable[[], Iterable[bytes]], setting: str | None
) -> tuple[str, str | None]:
    """Return the encoding to read a file in, and a notice if the user should check the result.

    `sample` decides the encoding, and `blocks` gives the whole file. `setting` is `encoding` in study.toml.
    It takes the place of Windows-1252, and leaves Unicode files alone, such as those that `import` writes.
    """
    encoding = encoding_of(sample)
    if encoding == WINDOWS_1252 and not setting:
        return encoding, _read_as_windows_1252(name, sample, blocks())
    if encoding == WINDOWS_1252 and setting:
        encoding = setting
    fault = None if sample.isascii() else _first_fault(blocks(), encoding)
    if fault is None:
        return encoding, None
    line, text = fault
    return encoding, (
        f"{name}, line {line}: some bytes are not valid {encoding}, and were read as"
        f" {quoted(text.decode(encoding, 'replace'))}. Correct them, and save the file as UTF-8."
    )


def _read_as_windows_1252(name: str, sample: bytes, blocks: Iterable[bytes]) -> str:
    line, text = _first_fault(blocks, "utf-8") or (1, b"")
    notice = (
        f"{name} was read as Windows-1252, because line {line} is not UTF-8:"
        f" {quoted(text.decode(WINDOWS_1252, 'replace'))}."
    )
    if letter := _NOT_ASCII.search(sample.decode("utf-8-sig", "ignore")):
        misread = letter[0].encode().decode(WINDOWS_1252, "replace")
        notice += f" Other parts do look like UTF-8, and there {quoted(letter[0])} became {quoted(misread)}."
    return f'{notice} Save it as UTF-8, or name its encoding in study.toml, such as encoding = "cp1252".'


def _first_fault(blocks: Iterable[bytes], encoding: str) -> tuple[int, bytes] | None:
    """Find the first bytes that the encoding can't read: their line, and the part of it around them."""
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    for block in chain(blocks, [b""]):
        try:
            decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            before, after = error.object[: error.start], error.object[error.start :]
            around = before[-45:].rpartition(b"\n")[2] + after[:30].splitlines()[0]
            return line + before.count(b"\n"), around
        except UnicodeError:  # UTF-16 was named, and the file has no byte-order mark.
            return line, block[:60]
        line += block.count(b"\n")
    return None

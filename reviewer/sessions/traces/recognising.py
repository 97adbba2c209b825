"""Finds the files in a folder, and tells from its content which kind of trace a file is."""

import gc
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from reviewer.common.bounded import read_bytes
from reviewer.common.decoding import decode
from reviewer.common.encoding_notice import choose_encoding
from reviewer.common.errors import ReviewerError
from reviewer.sessions.traces import limits
from reviewer.sessions.traces.browser_use import history_in, read_browser_use
from reviewer.sessions.traces.playwright import read_playwright
from reviewer.sessions.traces.playwright_archive import (
    opened_archive,
    read_entries,
    read_picture,
    trace_members,
)
from reviewer.sessions.traces.rrweb import read_rrweb
from reviewer.sessions.traces.rrweb_events import events_in
from reviewer.sessions.traces.steps import DamagedTrace, RecordedTrace
from reviewer.study.settings import Settings

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_HEAD_BYTES = 200_000
_TRACE_WORDS = re.compile(
    r'"model_output"\s*:|"interacted_element"\s*:|"rrweb_data"\s*:|"childNodes"\s*:\s*\[|^[^{[]*\{\s*"history"\s*:\s*\[\s*\]'
    r'|"data"\s*:\s*\{\s*"(?:href"\s*:\s*"[^"]*"\s*,\s*"width"|source"\s*:\s*\d|height"\s*:\s*\d+\s*,\s*"href")'
    r'|"snapshots"\s*:\s*\[|"window_?[iI]d"\s*:|"snapshotsByWindowId"\s*:|\[\s*"x(?:Â?\x9c|\\u009c)'
)
# What a reader raises on meeting a value of another shape than its format has.
_WRONG_SHAPE = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def files_under(folder: Path) -> Iterator[Path]:
    """List a folder's files at any depth, in order of name. Hidden files and folders are left out."""

    def refuse(error: OSError) -> None:
        raise ReviewerError(f"Can't open {error.filename}: {error.strerror}.") from error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        # A link to a folder may loop, so it is listed like a file, and passed over.
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted(names + links) if not name.startswith("."))


def is_json(path: Path) -> bool:
    """Tell whether a file's name says that it is JSON, or JSON Lines."""
    return path.name.lower().removesuffix(".gz").endswith(_JSON_SUFFIXES)


def is_zip(path: Path) -> bool:
    """Tell whether a file's name says that it is a zip file."""
    return path.suffix.lower() == ".zip"


def head_of(path: Path) -> str:
    """Read a file's start, to look for ASCII words in. Dropping the zero bytes reads UTF-16 too."""
    if not path.is_file():
        return ""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if path.suffix.lower() == ".gz":
            head = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(head, _HEAD_BYTES)
    except zlib.error:
        return ""
    except OSError as error:
        raise ReviewerError(f"Can't read {path}: {error.strerror}.") from error
    return head.replace(b"\0", b"").decode("latin-1")


def is_recording(path: Path) -> bool:
    """Tell from its start or its index alone whether a file is a recorder's trace."""
    if is_zip(path) and path.is_file():
        with opened_archive(path, path.name) as archive:
            return bool(trace_members(archive))
    return is_json(path) and _TRACE_WORDS.search(head_of(path)) is not None


def read_trace(path: Path, name: str, settings: Settings, notices: list[str]) -> RecordedTrace | None:
    """Read a file as whichever recorder's trace it is. Return None if it is none of them."""
    if is_zip(path):
        return _read_zip(path, name)
    return _read_json(path, name, settings, notices) if is_json(path) else None


def read_playwright_file(path: Path) -> RecordedTrace:
    """Read a file that must be a Playwright trace. Its steps still hold what was typed."""
    with reading_a_trace(path.name):
        found = _read_zip(path, path.name)
    if found is None:
        raise DamagedTrace(f"{path.name} is not a Playwright trace.")
    return found


@contextmanager
def reading_a_trace(name: str) -> Iterator[None]:
    """Within this, a value of a shape that the readers don't know is reported as damage to the trace."""
    # Parsed JSON has no cycles, and searching it for them takes as long as parsing it.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except RecursionError:
        raise DamagedTrace(f"{name} is nested too deeply to read.") from None
    except _WRONG_SHAPE as error:
        raise DamagedTrace(
            f"{name} looks like a trace, but a part of it has an unknown shape "
            f"({type(error).__name__}: {error})."
        ) from error
    finally:
        if was_collecting:
            gc.enable()


def _read_zip(path: Path, name: str) -> RecordedTrace | None:
    with opened_archive(path, name) as archive:
        if not trace_members(archive):
            return None
        allowance = limits.Allowance(name, path.stat().st_size)
        entries = read_entries(archive, allowance)
    return read_playwright(entries, partial(read_picture, path, allowance))


def _read_json(path: Path, name: str, settings: Settings, notices: list[str]) -> RecordedTrace | None:
    allowance = limits.Allowance(name, path.stat().st_size)
    try:
        document = _parse(path, allowance, settings, notices)
    except (ReviewerError, RecursionError, ValueError) as error:
        if not is_recording(path):
            return None
        if not isinstance(error, json.JSONDecodeError):
            raise
        place = f"{name}, line {error.lineno}, column {error.colno}"
        raise DamagedTrace(f"{place}: not valid JSON ({error.msg}). It may have been cut short.") from error
    if (history := history_in(document)) is not None:
        return read_browser_use(history, path)
    if events := events_in(document, allowance):
        return read_rrweb(events, allowance)
    if is_recording(path):
        notices.append(f"{name} has some of a trace's keys, but not its shape, and was passed over.")
    return None


def _parse(path: Path, allowance: limits.Allowance, settings: Settings, notices: list[str]) -> Any:
    name = allowance.name
    content = read_bytes(path, name, limits.TRACE_BYTES, limits.ADVICE)
    if path.suffix.lower() == ".gz":
        try:
            content = allowance.unpack(content)
        except (EOFError, zlib.error) as error:
            raise DamagedTrace(f"{name} can't be unpacked: {error}.") from error
    elif len(content) > limits.TRACE_VALUES:
        allowance.count_values(content)
    # orjson is twice as quick, but takes only strict JSON in UTF-8.
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(content)
    encoding, notice = choose_encoding(name, content, partial(iter, [content]), settings.encoding)
    notices += [notice] if notice else []
    text = decode(content, encoding)
    del content
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    return [json.loads(line, strict=False) for line in text.split("\n") if line.strip()]

"""Opens a Playwright trace.zip, and gives its entries in one shape whichever version wrote them."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any

import orjson

from reviewer.common.errors import ReviewerError
from reviewer.sessions.traces import limits
from reviewer.sessions.traces.steps import DamagedTrace

NEWEST_VERSION = 10
Entry = dict[str, Any]
_UNRECORDED_CALL = re.compile(
    rb"clipboard\??\.write|execCommand\(|print\(|requestFullscreen|(?:setCustom|report)Validity|Notification\b"
    rb"|\.(?:animate|focus|select|share|showPicker|vibrate)\(|getSelection|\.indeterminate|mode: ?.closed"
)
_SOUND_CALL = re.compile(rb"speechSynthesis|AudioContext")
_SOUND_BUTTON = re.compile(rb"(?i)<button[^<]*\b(?:play|listen|hear|sound|audio|speak|beep|pronounce)")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@dataclass(slots=True)
class BrowserCall:
    """One call from the script to the browser. Times are milliseconds on the trace's own clock."""

    id: str
    owner: str
    method: str
    parameters: Entry
    start: float
    title: str = ""
    end: float = inf
    error: str | None = None
    whole_error: str | None = None
    log: list[str] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        return self.error is not None or self.end == inf


@dataclass
class TraceEntries:
    """What a trace holds, by kind. `epoch` is the Unix time in milliseconds at which its clock reads zero."""

    calls: dict[str, BrowserCall] = field(default_factory=dict)
    snapshots: list[Entry] = field(default_factory=list)
    events: list[Entry] = field(default_factory=list)
    requests: list[Entry] = field(default_factory=list)
    frames: list[Entry] = field(default_factory=list)
    # What Playwright's own test runner adds.
    runner_steps: dict[str, BrowserCall] = field(default_factory=dict)
    test_errors: list[str] = field(default_factory=list)
    expected_to_fail: bool = False
    title: str = ""
    epoch: float | None = None
    version: int = 0
    cut_short: bool = False
    may_use_device: bool = False


@contextmanager
def opened_archive(path: Path, name: str) -> Iterator[zipfile.ZipFile]:
    """Open a zip file, unless its index alone is past the limits."""
    too_many = ReviewerError(f"{name} has more than the limit of {limits.ARCHIVE_MEMBERS:,} members.")
    try:
        if _index_size(path) > limits.ARCHIVE_INDEX_BYTES:
            raise too_many
        with zipfile.ZipFile(path) as archive:
            if len(archive.filelist) > limits.ARCHIVE_MEMBERS:
                raise too_many
            yield archive
    except RecursionError:
        raise
    except _ZIP_ERRORS as error:
        raise DamagedTrace(f"{name} can't be unpacked: {error}.") from error
    except OSError as error:
        raise ReviewerError(f"Can't read {name}: {error.strerror or error}.") from error


def _index_size(path: Path) -> int:
    """zipfile loads a whole index at once, so its size is read from the record that ends the file."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 66_000))
        tail = file.read()
    start = tail.rfind(b"PK\x05\x06")
    size = int.from_bytes(tail[start + 12 : start + 16], "little") if start >= 0 else 0
    if size == 0xFFFFFFFF and (start := tail.rfind(b"PK\x06\x06")) >= 0:
        size = int.from_bytes(tail[start + 40 : start + 48], "little")
    return size


def trace_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """List the members that hold entries. There are none in a zip file that isn't a trace."""
    members = [
        member
        for member in archive.filelist
        if member.filename.endswith((".trace", ".network"))
        and not member.filename.rpartition("/")[2].startswith(".")
    ]
    return members if any(member.filename.endswith(".trace") for member in members) else []


def read_entries(archive: zipfile.ZipFile, allowance: limits.Allowance) -> TraceEntries:
    """Read every entry of the trace."""
    name, members = allowance.name, trace_members(archive)
    allowance.take(sum(member.file_size for member in members))
    if len({member.filename.rpartition("/")[0] for member in members}) > 1:
        raise DamagedTrace(f"{name} holds several traces, in folders. Give each a zip file of its own.")
    entries = TraceEntries()
    for member in members:
        is_runners = member.filename.endswith("test.trace") and len(members) > 1
        content = _content(archive, member)
        if allowance.may_hold_too_many_values:
            allowance.count_values(content)
        lines = [line for line in content.split(b"\n") if line and not line.isspace()]
        for number, line in enumerate(lines, 1):
            try:
                entry = _parsed(line)
            except ValueError as error:
                if number < len(lines):
                    raise DamagedTrace(f"{name}: line {number} of {member.filename} is not JSON.") from error
                entries.cut_short = True
            else:
                _file_entry(entries, entry, is_runners)
    entries.may_use_device = any(_may_use_device(archive, request, allowance) for request in entries.requests)
    for call in entries.calls.values():
        if call.method == "setContent":
            entries.may_use_device |= _has_unrecorded_call(ascii(call.parameters).encode())
    return entries


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        # Reading no more than the index states keeps a false index from unpacking without end.
        return file.read(member.file_size)


def _may_use_device(archive: zipfile.ZipFile, request: Entry, allowance: limits.Allowance) -> bool:
    """Tell whether a page or script may do what leaves no mark in a trace. Most traces lack the scripts."""
    content = (request.get("response") or {}).get("content") or {}
    kind = str(content.get("mimeType"))
    if "html" not in kind and "script" not in kind:
        return False
    member = archive.NameToInfo.get(content.get("_file") or f"resources/{content.get('_sha1')}")
    if member is None:
        return "script" in kind
    allowance.take(member.file_size)
    return _has_unrecorded_call(_content(archive, member))


def _has_unrecorded_call(source: bytes) -> bool:
    # A button that is named for a sound accounts for it, and is doubted by its name.
    makes_sound = _SOUND_CALL.search(source) and not _SOUND_BUTTON.search(source)
    return bool(makes_sound or _UNRECORDED_CALL.search(source))


def _parsed(line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        # A page's text may hold half of a surrogate pair, which only the slower parser accepts.
        return json.loads(line.decode(errors="replace"))


def _file_entry(entries: TraceEntries, entry: Entry, is_runners: bool) -> None:
    kind = entry.get("type")
    calls = entries.runner_steps if is_runners else entries.calls
    if kind == "log":
        if call := calls.get(entry.get("callId", "")):
            call.log.append(entry.get("message", ""))
    elif kind == "frame-snapshot":
        entries.snapshots.append(entry["snapshot"])
    elif kind in ("before", "action"):
        # Until version 3 a call was one entry, with everything under `metadata`.
        facts = entry.get("metadata") or entry
        owner = facts.get("class") or facts["type"]
        call_id = facts.get("callId") or facts["id"]
        call = BrowserCall(call_id, owner, facts["method"], facts.get("params") or {}, facts["startTime"])
        call.title = facts.get("title") or facts.get("apiName") or ""
        if not facts.get("internal"):
            calls[call_id] = call
        if kind == "action":
            _finish(call, facts)
        if entries.epoch is None and facts.get("wallTime"):
            entries.epoch = facts["wallTime"] - call.start
    elif kind == "after":
        if call := calls.get(entry["callId"]):
            _finish(call, entry)
    elif kind == "event":
        facts = entry.get("metadata") or entry
        entries.events.append({**facts, "time": facts.get("time", facts.get("startTime", 0))})
    elif kind == "resource-snapshot":
        entries.requests.append(entry["snapshot"])
    elif kind == "screencast-frame":
        entries.frames.append(entry)
    elif kind == "error":
        entries.test_errors.append(str(entry.get("message") or ""))
    elif kind == "context-options":
        entries.title = entries.title or str(entry.get("title") or "")
        entries.expected_to_fail |= any(note.get("type") == "fail" for note in entry.get("annotations") or ())
        entries.version = max(entries.version, entry.get("version", 0))
        if entry.get("monotonicTime") and entry.get("wallTime"):
            entries.epoch = entry["wallTime"] - entry["monotonicTime"]


def _finish(call: BrowserCall, facts: Entry) -> None:
    call.end = facts.get("endTime", call.start)
    call.log += facts.get("log") or []
    if error := facts.get("error"):
        call.error = error_text(error)
        call.whole_error = error.get("message") if isinstance(error, dict) else None
    elif call.method == "expect" and (facts.get("result") or {}).get("matches") is bool(
        call.parameters.get("isNot")
    ):
        # Older releases give a failed assertion as a result.
        call.error = "Expect failed"


def error_text(error: Any) -> str:
    """Return the first line of an error, which Playwright wraps once or twice."""
    while isinstance(error, dict):
        error = (
            error.get("error")
            or error.get("message")
            or error.get("value")
            or error.get("s")
            or error.get("name")
        )
    return str(error or "").strip().partition("\n")[0] or "An error with no message"


def read_picture(path: Path, allowance: limits.Allowance, member: str) -> bytes | None:
    """Return one picture of the trace, or None if it isn't there."""
    with opened_archive(path, allowance.name) as archive:
        found = archive.NameToInfo.get(member)
        if found is None or found.file_size > limits.PICTURE_BYTES:
            return None
        allowance.take(found.file_size)
        return _content(archive, found)

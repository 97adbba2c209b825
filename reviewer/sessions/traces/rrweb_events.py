"""Finds rrweb's events in a JSON document, however an export has wrapped or compressed them."""

import base64
import json
import zlib
from collections.abc import Iterator
from typing import Any

from reviewer.sessions.traces.limits import Allowance
from reviewer.sessions.traces.steps import DamagedTrace

RrwebEvent = dict[str, Any]

# rrweb's numbers for the types of event.
FULL_SNAPSHOT, INCREMENTAL, META, CUSTOM, PLUGIN = 2, 3, 4, 5, 6
_WRAPPERS = ("events", "rrweb_data", "snapshots", "data", "session", "recording")
# PostHog's older export, and its API, have a list of events for each window.
_BY_WINDOW = ("snapshotsByWindowId", "snapshot_data_by_window_id")
# How the events that @rrweb/packer has compressed begin.
_PACKED = ("x\x9c", "x\x01", "x^", "x\xda")


def events_in(document: Any, allowance: Allowance) -> list[RrwebEvent]:
    """Return the rrweb events of a JSON document, or none if it is something else."""
    events = list(_unwrapped(document, None, 0, allowance))
    is_recording = any(
        (event["type"] == FULL_SNAPSHOT and (isinstance(event["data"], str) or "node" in event["data"]))
        or (event["type"] == INCREMENTAL and "source" in event["data"])
        or (event["type"] == META and "href" in event["data"])
        for event in events
    )
    return events if is_recording else []


def _unwrapped(value: Any, window: Any, depth: int, allowance: Allowance) -> Iterator[RrwebEvent]:
    if depth > 4:
        return
    if isinstance(value, list):
        # A line of a PostHog export may be a pair of a window's id and an event.
        if len(value) == 2 and isinstance(value[0], str) and not value[0].startswith(_PACKED):
            window = value[0]
        for written in value:
            is_packed = isinstance(written, str) and written.startswith(_PACKED) and not written.isprintable()
            item = _inflate(written, allowance) if is_packed else written
            if not _is_event(item):
                yield from _unwrapped(item, window, depth + 1, allowance)
            else:
                yield item if window is None else {"windowId": window, **item}
    elif isinstance(value, dict):
        for key in _BY_WINDOW:
            for window_id, events in (value.get(key) or {}).items():
                yield from _unwrapped(events, window_id, depth + 1, allowance)
        for key in _WRAPPERS:
            inner = value.get(key)
            inner = [inner] if _is_event(inner) else inner
            yield from _unwrapped(inner, value.get("window_id", window), depth + 1, allowance)


def _is_event(item: Any) -> bool:
    return (
        type(item) is dict
        and type(item.get("type")) in (int, float)
        and type(item.get("timestamp")) in (int, float)
        and type(item.get("data")) in (dict, str)
    )


def inflated(data: Any, allowance: Allowance) -> Any:
    """Unpack an event's data. PostHog compresses a full snapshot, and each list of a mutation."""
    if isinstance(data, str):
        return _inflate(data, allowance)
    lists = ("adds", "removes", "texts", "attributes")
    return {
        key: _inflate(value, allowance) if key in lists and isinstance(value, str) else value
        for key, value in data.items()
    }


def _inflate(packed: str, allowance: Allowance) -> Any:
    try:
        content = base64.b64decode(packed) if packed.startswith("H4sI") else packed.encode("latin-1")
        return json.loads(allowance.unpack(content))
    except (ValueError, EOFError, zlib.error) as error:
        problem = f"{allowance.name} has a compressed event that can't be unpacked: {error}."
        raise DamagedTrace(problem) from error

"""Finds rrweb's events in a JSON document, however an export has wrapped or compressed them."""

import base64
import json
import zlib
from collections.abc import Iterator
from typing import Any

from reviewer.sessions.traces.limits import unpack_text
from reviewer.sessions.traces.steps import DamagedTrace

RrwebEvent = dict[str, Any]

# rrweb's numbers for the types of event.
FULL_SNAPSHOT, INCREMENTAL, META, CUSTOM = 2, 3, 4, 5
_WRAPPERS = ("events", "rrweb_data", "snapshots", "data", "session", "recording")


def events_in(document: Any) -> list[RrwebEvent]:
    """Return the rrweb events of a JSON document, or none if it is something else."""
    events = list(_unwrapped(document, None, 0))
    is_recording = any(
        (event["type"] == FULL_SNAPSHOT and (isinstance(event["data"], str) or "node" in event["data"]))
        or (event["type"] == INCREMENTAL and "source" in event["data"])
        or (event["type"] == META and "href" in event["data"])
        for event in events
    )
    return events if is_recording else []


def _unwrapped(value: Any, window: Any, depth: int) -> Iterator[RrwebEvent]:
    if depth > 4:
        return
    if isinstance(value, list):
        # A line of a PostHog export may be a pair of a window's id and an event.
        if len(value) == 2 and isinstance(value[0], str):
            window = value[0]
        for item in value:
            if not _is_event(item):
                yield from _unwrapped(item, window, depth + 1)
            else:
                yield item if window is None else {"windowId": window, **item}
    elif isinstance(value, dict):
        for key in _WRAPPERS:
            inner = value.get(key)
            inner = [inner] if _is_event(inner) else inner
            yield from _unwrapped(inner, value.get("window_id", window), depth + 1)


def _is_event(item: Any) -> bool:
    return (
        type(item) is dict
        and type(item.get("type")) in (int, float)
        and type(item.get("timestamp")) in (int, float)
        and type(item.get("data")) in (dict, str)
    )


def inflated(data: Any, name: str) -> Any:
    """Unpack an event's data. PostHog compresses a full snapshot, and each list of a mutation."""

    def inflate(packed: str) -> Any:
        try:
            content = base64.b64decode(packed) if packed.startswith("H4sI") else packed.encode("latin-1")
            return json.loads(unpack_text(content, name))
        except (ValueError, zlib.error) as error:
            raise DamagedTrace(f"{name} has a compressed event that can't be unpacked: {error}.") from error

    if isinstance(data, str):
        return inflate(data)
    lists = ("adds", "removes", "texts", "attributes")
    return {
        key: inflate(value) if key in lists and isinstance(value, str) else value
        for key, value in data.items()
    }

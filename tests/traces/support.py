import json
from pathlib import Path

from reviewer.sessions.traces.reading import open_traces
from reviewer.study.settings import Settings

RECORDINGS = Path(__file__).parent / "recordings"


def read(*paths, **options):
    """Return the traces, and the sessions as (row, events)."""
    traces = open_traces(paths, Settings(), **options)
    return traces, list(traces.sessions)


def events_of(path, **options):
    ((_, events),) = read(path, **options)[1]
    return events


def saved(folder, document, name="trace.json"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def columns(events, *names, action=None):
    return [tuple(event.get(name) for name in names) for event in events if action in (None, event["action"])]

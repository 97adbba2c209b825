import json
from functools import cache
from pathlib import Path

from reviewer.scanners.scan_tables import OutputOptions
from reviewer.sessions.signals.detection import detect
from reviewer.sessions.traces.reading import read_traces
from reviewer.study.settings import Settings

RECORDINGS = Path(__file__).parent / "recordings"


def read(*paths, job=None, **options):
    """Return the traces, and the sessions as (row, events)."""
    traces = read_traces(paths, Settings(), OutputOptions(**options), job)
    return traces, list(traces.tables.sessions)


def events_of(path, **options):
    ((_, events),) = read(path, **options)[1]
    return events


@cache
def _findings_in(path, content):
    ((session, events),) = read(path)[1]
    rows = [{**event, "session_id": session["session_id"]} for event in events]
    return detect([session], rows, Settings()).findings


def findings_of(path):
    return _findings_in(path, path.read_bytes())


def found(path):
    return {(row["type"], row["element"], row["certainty"]) for row in findings_of(path)}


def certain(path):
    return {(kind, element) for kind, element, certainty in found(path) if certainty == "certain"}


def saved(folder, document, name="trace.json"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def columns(events, *names, action=None):
    return [tuple(event.get(name) for name in names) for event in events if action in (None, event["action"])]

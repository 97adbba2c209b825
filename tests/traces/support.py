import json
import tempfile
from functools import cache
from pathlib import Path

from reviewer.common.job import Job
from reviewer.runs.csv_files import write_table
from reviewer.scanners.scan_tables import OutputOptions
from reviewer.sessions.signals.detection import detect_in_study
from reviewer.sessions.traces.reading import read_traces, trace_files
from reviewer.study.settings import Settings

RECORDINGS = Path(__file__).parent / "recordings"
CASES = Path(__file__).parent / "cases"


def read(*paths, job=None, **options):
    """Return the traces, and the sessions as (row, events)."""
    traces = read_traces(paths, Settings(), OutputOptions(**options), job)
    return traces, list(traces.tables.sessions)


def events_of(path, **options):
    ((_, events),) = read(path, **options)[1]
    return events


def findings_in(*sessions):
    """Detect the signals in each session, as a run of its own. All of them cost about as much as one."""
    runs = {str(number): session for number, session in enumerate(sessions)}
    rows = [{**session, "run_id": run, "session_id": "s"} for run, (session, _) in runs.items()]
    events = [{**event, "run_id": run, "session_id": "s"} for run, (_, own) in runs.items() for event in own]
    with tempfile.TemporaryDirectory() as scratch:
        write_table(Path(scratch, "sessions.csv"), "sessions", rows, Settings())
        write_table(Path(scratch, "events.csv"), "events", events, Settings())
        signals = detect_in_study(Path(scratch), Settings(), (), Job()).signals
    return [signals[run].findings if run in signals else [] for run in runs]


@cache
def _findings_under(folder):
    paths = trace_files(folder)
    return dict(zip(paths, findings_in(*(read(path)[1][0] for path in paths)), strict=True))


def findings_of(path):
    for folder in (RECORDINGS, CASES):
        if folder in path.parents:
            return _findings_under(folder)[path]
    (findings,) = findings_in(*read(path)[1])
    return findings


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

"""Turns walked sessions into the rows of a run, and says where personas got stuck."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.common.files import write_atomically
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.runs.csv_files import write_table
from reviewer.runs.tables import Cells, RecordedSession
from reviewer.sessions.signals.detection import detect
from reviewer.sessions.walk.goals import Goal
from reviewer.sessions.walk.session import Walked
from reviewer.study.settings import Settings

STUCK_FILE = "stuck.txt"
_MOST_LABELS = 25


class Recording(NamedTuple):
    """A run's sessions with their events, and what the signals find in them."""

    sessions: list[RecordedSession]
    findings: Sequence[Cells]


class Mistake(NamedTuple):
    page: str
    element: str
    sessions: int


def record(walks: Sequence[Walked], settings: Settings) -> Recording:
    """Fill in `struggled`, and keep only the screenshot of each finding's first evidence."""
    _doubt_the_few(walks)
    sessions = [_session_row(number, walked, len(walks)) for number, walked in enumerate(walks, 1)]
    events = {
        row["session_id"]: [event.cells() | {"session_id": row["session_id"]} for event in walked.events]
        for row, walked in zip(sessions, walks, strict=True)
    }
    findings, evidence = detect(sessions, (event for own in events.values() for event in own), settings)
    signalled = {row["session_id"] for row in evidence}
    first_evidence: dict[str, tuple[str, int]] = {}
    for row in evidence:
        first_evidence.setdefault(row["finding_id"], (row["session_id"], row["seq"]))
    for session in sessions:
        session_id = session["session_id"]
        if session["usable"]:
            session["struggled"] = session["outcome"] != "done" or session_id in signalled
        # A session pictures each trouble once, and its first evidence may be a later time.
        pictures: dict[tuple[object, ...], object] = {}
        for event in events[session_id]:
            place = (event["page"], event.get("element"))
            if event.get("screenshot"):
                pictures[place] = event["screenshot"]
            is_first = (session_id, event["seq"]) in first_evidence.values()
            event["screenshot"] = pictures.get(place) if is_first else None
    return Recording([RecordedSession(row, events[row["session_id"]]) for row in sessions], findings)


def _doubt_the_few(walks: Sequence[Walked]) -> None:
    """A page that most personas found is not certainly hard to find."""
    usable = [walked for walked in walks if walked.outcome != "broken"]
    for walked in usable:
        if walked.outcome == "gave_up" and 2 * sum(other.step > walked.step for other in usable) > len(
            usable
        ):
            walked.events[-1].doubt = "most of the other sessions got past this step"


def _session_row(number: int, walked: Walked, count: int) -> dict[str, Any]:
    return {
        "session_id": f"s{number:0{max(2, len(str(count)))}}",
        "persona": walked.persona.name,
        "archetype": walked.persona.archetype,
        "usable": walked.outcome != "broken",
        "struggled": None,
        "outcome": walked.outcome,
        "goal_page": walked.goal_page,
        "failure": walked.failure,
    }


def failures(walks: Sequence[Walked]) -> list[str]:
    """Say why sessions broke, a line for each cause."""
    causes = Counter(walked.failure for walked in walks if walked.outcome == "broken")
    return [f"{pluralise(count, 'session')} broke: {cause}." for cause, count in causes.most_common(5)]


def where_stuck(walks: Sequence[Walked], goal: Goal, has_cause: bool) -> list[str]:
    """Say at which steps and pages the unfinished sessions ended, and which labels they saw there."""
    stuck = [walked for walked in walks if walked.outcome in ("gave_up", "limit")]
    lines = []
    for number, count in sorted(Counter(walked.step for walked in stuck).items()):
        step = goal.steps[number]
        until = ", ".join(f"{part} {quoted(value)}" for part, value in step.until._asdict().items() if value)
        lines.append(
            f"{count} of {len(walks)} got stuck at step {number + 1}, {quoted(step.want)} (until {until})."
        )
        pages: Counter[str] = Counter()
        labels: dict[str, list[str]] = {}
        for walked in stuck:
            if walked.step == number:
                pages.update(walked.labels.keys())
                labels = walked.labels | labels
        for page, _ in pages.most_common(3):
            seen = ", ".join(quoted(one_line(label, 40)) for label in labels[page][:_MOST_LABELS])
            more = len(labels[page]) - _MOST_LABELS
            rest = f" and {more} more" if more > 0 else ""
            lines.append(f"  On {one_line(page)} they saw {seen or 'no controls'}{rest}.")
    if lines and not has_cause:
        lines.append("No control was seen to fail. If the page has what they need, split the step in two.")
    return lines


def mistaken_presses(walks: Sequence[Walked]) -> list[Mistake]:
    """List what the personas who finished changed on their way without meaning to."""
    counts = Counter(
        place
        for walked in walks
        for place in dict.fromkeys((e.page or "", e.element or "") for e in walked.events if e.mistaken)
    )
    return [Mistake(page, element, sessions) for (page, element), sessions in counts.most_common()]


def write_output(folder: Path, recording: Recording, run: Cells, stuck: Sequence[str]) -> None:
    """Write a run where the harness expects it. The harness detects the findings itself."""
    events = [dict(event) for _, own_events in recording.sessions for event in own_events]
    for event in events:
        if picture := event["screenshot"]:
            event["screenshot"] = f"screenshots/{event['session_id']}-{event['seq']}.png"
            write_atomically(folder / event["screenshot"], picture)
    if stuck:
        write_atomically(folder / STUCK_FILE, "\n".join(stuck) + "\n")
    sessions = [session for session, _ in recording.sessions if session]
    for table, rows in (("runs", [run]), ("sessions", sessions), ("events", events)):
        write_table(folder / f"{table}.csv", table, rows, Settings())

"""One session, step by step, with what matters to a verdict marked. timeline_text.py draws it."""

from dataclasses import dataclass, field
from itertools import groupby

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.store.store import Row, Store

_REACHING_ACTIONS = ("click", "type", "select", "check")
# Clicks in a row are shown as one step if they differ only in these.
_INCIDENTAL = ("seq", "time", "screenshot")


@dataclass
class Step:
    """An event, or several identical clicks in a row. `time` is that of the first."""

    first_seq: int
    last_seq: int
    count: int
    time: str | None
    action: str | None
    page: str | None
    element: str | None
    state: str | None
    valid: bool
    # The first valid step on the defect's page or leading to it, or with no defect the finding's page.
    arrival: bool = False
    # A valid step that used the defect's element.
    on_defect: bool = False
    # The clicks in the streak that this is part of. Invalid events can split one over several steps.
    streak: int | None = None
    masked: bool = False
    evidence: bool = False
    to_page: str | None = None
    changed: bool | None = None
    page_error: str | None = None
    http_status: int | None = None
    agent_note: str | None = None
    # A path inside the study.
    screenshot: str | None = None
    # Why an imported step failed, in its recorder's words.
    failure: str | None = None
    doubt: str | None = None
    obstacle: str | None = None
    failed_request: str | None = None
    is_slow: bool = False
    broken_images: bool = False
    abandoned_step: str | None = None
    mistaken: bool | None = None
    on_element: bool = False
    seqs: list[int] = field(default_factory=list)

    @property
    def marks(self) -> list[str]:
        """What is special about it, in words."""
        marks = {
            "invalid": not self.valid,
            "arrival": self.arrival,
            f"control {self.obstacle}": self.obstacle,
            "slow answer": self.is_slow,
            "broken picture": self.broken_images,
            "by mistake": self.mistaken,
            f"{'masked streak' if self.masked else 'streak'} of {self.streak}": self.streak,
            "evidence": self.evidence,
        }
        return [mark for mark, applies in marks.items() if applies]


@dataclass
class Timeline:
    """A session's steps, and what is known of the session."""

    run_id: str
    session_id: str
    defect_id: str | None
    # The clicks that make a streak here. None where no signal declares one.
    streak_length: int | None
    steps: list[Step]
    masked_because: str | None
    persona: str | None
    archetype: str | None
    usable: bool
    outcome: str | None
    goal_page: str | None


def timeline(
    store: Store,
    run_id: str,
    session_id: str,
    defect_id: str | None = None,
    finding_id: str | None = None,
    with_streaks: bool = True,
) -> Timeline:
    """Read a session's steps, and mark the finding's evidence, or else all that counts for the defect.

    Finding the streaks takes most of the time.
    """
    session = {"run_id": run_id, "session_id": session_id}
    run = store.run_numbers.get(run_id, -1)
    found = store.query("session_focus", **session, run=run, defect_id=defect_id, finding_id=finding_id)
    if not found:
        raise ReviewerError(f"The run {quoted(run_id)} has no session {quoted(session_id)}.")
    focus = found[0]
    steps = _folded(store.query("session_events", **session, defect_id=defect_id))
    length = (focus["streak"] or _declared_streak(store, focus["type"])) if with_streaks else None
    streaks = store.query("session_streaks", **session, length=length) if length and steps else []

    valid = [step for step in steps if step.valid]
    _mark_streaks(valid, streaks)
    _mark_defect(valid, focus)
    for page, element, seq in focus["cited"] or ():
        if seq is None:
            _mark_place([step for step in valid if page in (step.page, step.to_page)], element)
        for step in steps:
            step.evidence |= seq in step.seqs

    masked_because = None
    if streaks and defect_id and store.query("session_masked", **session, defect_id=defect_id):
        for step in valid:
            step.masked = step.on_defect and step.streak is not None
        if hidden := next((step for step in valid if step.masked), None):
            masked_because = _masking(streaks[0], hidden)
    known = {key: focus[key] for key in ("persona", "archetype", "usable", "outcome", "goal_page")}
    return Timeline(run_id, session_id, defect_id, length, steps, masked_because, **known)


def control_timeline(store: Store, session: Timeline) -> Timeline | None:
    """Read the same persona's session in the run's control, if there is one."""
    twins = store.query("session_in_control", run_id=session.run_id, session_id=session.session_id)
    if not twins:
        return None
    twin, has_streaks = twins[0], session.streak_length is not None
    return timeline(store, twin["run_id"], twin["session_id"], session.defect_id, with_streaks=has_streaks)


def _folded(events: list[Row]) -> list[Step]:
    def likeness(event: Row) -> object:
        if event["action"] != "click":
            return event["seq"]
        return [value for column, value in event.items() if column not in _INCIDENTAL]

    steps = []
    for _, group in groupby(events, likeness):
        alike = list(group)
        seqs = [event.pop("seq") for event in alike]
        shown = alike[0]
        shown["screenshot"] = next((event["screenshot"] for event in alike if event["screenshot"]), None)
        shown["abandoned_step"] = alike[-1]["abandoned_step"]
        steps.append(Step(seqs[0], seqs[-1], len(seqs), **shown, seqs=seqs))
    return steps


def _declared_streak(store: Store, finding_type: str | None) -> int | None:
    declared = {name: signal.streak for name, signal in store.settings.signals.items() if signal.streak}
    return declared.get(finding_type or "") or min(declared.values(), default=None)


def _mark_streaks(steps: list[Step], streaks: list[Row]) -> None:
    waiting = streaks[::-1]
    for step in steps:
        while waiting and waiting[-1]["last_seq"] < step.first_seq:
            waiting.pop()
        if waiting and waiting[-1]["first_seq"] <= step.first_seq:
            step.streak = waiting[-1]["clicks"]


def _mark_defect(steps: list[Step], focus: Row) -> None:
    page = focus["defect_page"] or focus["finding_page"]
    there = [step for step in steps if page and page in (step.page, step.to_page)]
    for step in there:
        step.arrival = step is there[0]
        step.on_defect = step.page == page and step.on_element and step.action in _REACHING_ACTIONS


def _mark_place(on_page: list[Step], element: str | None) -> None:
    """Mark evidence that names a place and no step: the streaks there, or else the first step there."""
    there = [step for step in on_page if element in (None, step.element)]
    streaks = [step for step in there if step.streak and element]
    for step in streaks or there[:1]:
        step.evidence = True


def _masking(first: Row, hidden: Step) -> str:
    place = one_line(first["element"], 60) + (f" at {one_line(first['page'], 60)}" if first["page"] else "")
    return (
        f"Its first streak was on {place} (step {first['first_seq']}). A recorder that keeps only first"
        f" incidents hides the later one on the defect ({hidden.streak} clicks from step {hidden.first_seq})."
    )

"""One session, step by step, with what matters to a verdict marked."""

from dataclasses import dataclass
from itertools import groupby

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.store.store import Row, Store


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
    # The first valid step on the defect's page, or with no defect on the finding's.
    arrival: bool = False
    # A valid click on the defect's element.
    on_defect: bool = False
    # The clicks in the streak that this is part of. Invalid events can split one over several steps.
    streak: int | None = None
    masked: bool = False
    evidence: bool = False

    @property
    def marks(self) -> list[str]:
        """What is special about it, in words."""
        marks = {
            "invalid": not self.valid,
            "arrival": self.arrival,
            f"{'masked streak' if self.masked else 'streak'} of {self.streak}": self.streak,
            "evidence": self.evidence,
        }
        return [mark for mark, applies in marks.items() if applies]


@dataclass
class Timeline:
    run_id: str
    session_id: str
    persona: str | None
    archetype: str | None
    usable: bool
    outcome: str | None
    # The clicks that make a streak here. None where no signal declares one.
    streak_length: int | None
    steps: list[Step]
    masked_because: str | None


def timeline(
    store: Store, run_id: str, session_id: str, defect_id: str | None = None, finding_id: str | None = None
) -> Timeline:
    """The evidence marked is the finding's, or with no finding all that counts for the defect."""
    session = {"run_id": run_id, "session_id": session_id}
    run = store.run_numbers.get(run_id, -1)
    found = store.query("session_focus", **session, run=run, defect_id=defect_id, finding_id=finding_id)
    if not found:
        raise ReviewerError(f"The run {quoted(run_id)} has no session {quoted(session_id)}.")
    focus = found[0]
    steps = _folded(store.query("session_events", **session))
    length = focus["streak"] or _declared_streak(store, focus["type"])
    streaks = store.query("session_streaks", **session, length=length) if length and steps else []

    valid = [step for step in steps if step.valid]
    _mark_streaks(valid, streaks)
    _mark_defect(valid, focus)
    for page, element in focus["cited"] or ():
        _mark_evidence([step for step in valid if step.page == page], element)

    masked_because = None
    if streaks and defect_id and store.query("session_masked", **session, defect_id=defect_id):
        for step in valid:
            step.masked = step.on_defect and step.streak is not None
        masked_because = _masking(streaks[0], next(step for step in valid if step.masked))
    return Timeline(
        run_id,
        session_id,
        focus["persona"],
        focus["archetype"],
        focus["usable"],
        focus["outcome"],
        length,
        steps,
        masked_because,
    )


def _folded(events: list[Row]) -> list[Step]:
    def likeness(event: Row) -> object:
        if event["action"] != "click":
            return event["seq"]
        return (event["page"], event["element"], event["state"], event["valid"])

    steps = []
    for _, alike in groupby(events, likeness):
        first, *rest = alike
        shown = {key: value for key, value in first.items() if key != "seq"}
        steps.append(Step(first["seq"], (rest or [first])[-1]["seq"], 1 + len(rest), **shown))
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
    on_page = [step for step in steps if page and step.page == page]
    for step in on_page:
        step.arrival = step is on_page[0]
        step.on_defect = step.action == "click" and step.element in focus["elements"]


def _mark_evidence(on_page: list[Step], element: str | None) -> None:
    """Evidence names a place, not a moment: mark the streaks there, or else the first step there."""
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

"""One session's timeline, alone or beside the same persona's session in the control."""

from collections.abc import Sequence
from dataclasses import replace

from reviewer.common.text import one_line
from reviewer.render.timeline import Timeline, control_timeline, timeline
from reviewer.render.timeline_text import StepLine, parting, side_by_side, timeline_lines
from reviewer.rulings.subjects import Subject
from reviewer.tui import symbols
from reviewer.tui.pages import parts
from reviewer.tui.pages.links import Screenshot, ToSession
from reviewer.tui.pages.page import StudyPage

_MOST_STEPS = 2_000
_STRUGGLED = {True: "struggled", False: "did not struggle", None: None}


def session_page(page: StudyPage, address: ToSession) -> None:
    """Write a session step by step. Each step that has a screenshot is a link to it."""
    run_id, session_id, defect_id, finding_id, beside_control = address
    session = timeline(page.store, run_id, session_id, defect_id, finding_id)
    row = parts.present(page.store.session(run_id, session_id), "this session")
    page.title = symbols.dotted(f"session {session_id}", f"run {run_id}")
    if about_id := finding_id or defect_id:
        page.subjects = [Subject("finding" if finding_id else "verdict", run_id, about_id)]
        page.title = one_line(f"session {session_id}: {page.review.name(page.subjects[0])}")
    outcome = session.outcome and symbols.words(session.outcome)
    if about := symbols.dotted(session.persona, session.archetype, outcome, _STRUGGLED[row["struggled"]]):
        page.say((about, "bold"))
    page.facts(
        [("looking for", session.goal_page), ("failure", row["failure"]), *(row["extra"] or {}).items()]
    )
    if not session.usable:
        page.say("This session is unusable, and counts for nothing.", lead=("× ", "magenta"))
    if session.masked_because:
        page.say(("Masked. ", "bold magenta"), session.masked_because, lead=("! ", "bold magenta"))

    control = control_timeline(page.store, session) if beside_control else None
    if beside_control and control is None:
        who = one_line(session.persona or session_id)
        page.say(f"No control of this run has a session of {who} to set beside it.", lead=("= ", "yellow"))
    page.gap()
    if control:
        point = parting(session, control)
        lines = side_by_side(_shortened(session), _shortened(control), page.width)
        _write_steps(page, lines, point.seq if point else None)
    elif session.steps:
        evidence = next((step.first_seq for step in session.steps if step.evidence or step.masked), None)
        _write_steps(page, timeline_lines(_shortened(session), page.width), evidence)
    else:
        page.say(("The study has no events for this session, so there is no timeline.", "dim"))
    if len(session.steps) > _MOST_STEPS:
        page.say((f"and {len(session.steps) - _MOST_STEPS:,} more steps; SQL (:) has them all", "dim"))


def _shortened(session: Timeline) -> Timeline:
    return replace(session, steps=session.steps[:_MOST_STEPS])


def _write_steps(page: StudyPage, lines: Sequence[StepLine], start_seq: int | None) -> None:
    """Add the steps, and open the page on the one that has `start_seq`."""
    previous = None
    for line, step in lines:
        if step and step is not previous:
            if start_seq is not None and step.last_seq >= start_seq:
                page.start_here()
                start_seq = None
            if step.screenshot:
                line = page.link(Screenshot(step.screenshot), line)
        page.lines.append(line)
        previous = step

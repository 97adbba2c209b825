"""One session's timeline."""

from reviewer.common.text import one_line
from reviewer.render.timeline import Step, timeline
from reviewer.tui import symbols
from reviewer.tui.pages.page import Page

_MOST_STEPS = 5_000


def session_page(
    page: Page, run_id: str, session_id: str, defect_id: str | None, finding_id: str | None
) -> None:
    session = timeline(page.store, run_id, session_id, defect_id, finding_id)
    (row,) = page.store.query("app/run_sessions", run_id=run_id, session_id=session_id)
    page.title = symbols.dotted(f"session {session_id}", f"run {run_id}")
    struggled = {True: "struggled", False: "did not struggle", None: None}[row["struggled"]]
    if about := symbols.dotted(session.persona, session.archetype, session.outcome, struggled):
        page.say((about, "bold"))
    page.facts((row["extra"] or {}).items())
    if not session.usable:
        page.say("This session is unusable, and counts for nothing.", lead=("× ", "magenta"))
    if session.masked_because:
        page.say(("Masked. ", "bold magenta"), session.masked_because, lead=("! ", "bold magenta"))
    page.gap()
    if not session.steps:
        page.say(("The study has no events for this session, so there is no timeline.", "dim"))
    states_differ = len({step.state for step in session.steps}) > 1
    page.table(
        ["step", "time", "", "action", "page", "element", "state", ""],
        [_cells(step, states_differ) for step in session.steps[:_MOST_STEPS]],
    )
    if len(session.steps) > _MOST_STEPS:
        page.say((f"and {len(session.steps) - _MOST_STEPS:,} more steps; SQL (:) has them all", "dim"))


def _cells(step: Step, with_state: bool) -> list[object]:
    if not step.valid:
        sign, style = "×", "dim"
    elif step.masked:
        sign, style = "◆", "bold magenta"
    elif step.evidence:
        sign, style = "●", "bold green"
    elif step.streak:
        sign, style = "◆", "yellow"
    else:
        sign, style = ("▶", "cyan") if step.arrival else ("│", "")
    return [
        (f"{step.first_seq}–{step.last_seq}" if step.count > 1 else str(step.first_seq), "dim"),
        (one_line(step.time).rpartition("T")[2], "dim"),
        (sign, style or "dim"),
        (one_line(step.action) + (f" ×{step.count}" if step.count > 1 else ""), style),
        (step.page, style),
        (step.element, style or ("cyan" if step.on_defect else "")),
        (step.state if with_state else "", "dim"),
        (", ".join(step.marks), style),
    ]

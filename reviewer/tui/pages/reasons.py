"""What one verdict rests on, or how near the detector came, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewer.common.text import one_line, pluralise
from reviewer.store.store import Row
from reviewer.study.domain import Defect, RuledVerdict, Run
from reviewer.tui.pages import parts
from reviewer.tui.pages.page import StudyPage

_NO_FAIR_TRY = {
    "no_page": "The defect has no page.",
    "unlocatable": "No signal that it expects can name a place.",
    "no_control_for_margin": "A margin is set, and this run has no control.",
    "failed": "The run failed.",
    "no_usable_session": "None of the run's sessions is usable.",
    "too_few_sessions": "The run has fewer usable sessions than the criterion asks for.",
    "not_scanned": "The detector never looked there, so it can't have missed it.",
    "not_exposed": "The detector never met the defect, so it can't have missed it.",
}


class Trial(NamedTuple):
    """One run's try at a defect. `findings` bear on it, the most telling first. Some of them `landed`."""

    verdict: RuledVerdict
    run: Run
    landed: list[Row]
    findings: list[Row]
    sessions: list[Row]


def trial_of(page: StudyPage, verdict: RuledVerdict, defect: Defect, with_sessions: bool = True) -> Trial:
    """Read what a run reported, and what its sessions did."""
    store, defect_id = page.store, defect["defect_id"]
    run = parts.run_named(store, verdict["run_id"])
    landed = store.query("app/landed_findings", runs=[run["run"]], defect_id=defect_id)
    findings = [row for row in landed if row["passes"]]
    if not findings:
        others = store.query("app/case_findings", run=run["run"], page=defect["page"])
        # In a run of many defects, what is on another page is most likely about another defect.
        near = [row for row in others if row["on_its_page"] or run["defect_id"] == defect_id]
        findings = [row for row in others if row["counts"]] or [*landed, *near]
    sessions = []
    if with_sessions and (run["usable_sessions"] or run["no_usable_session"]):
        sessions = page.review.sessions_of(run["run_id"], defect_id)
    return Trial(verdict, run, landed, findings, sessions)


def rests_on(page: StudyPage, trial: Trial, defect: Defect) -> tuple[str, str]:
    """Return the name of what a verdict rests on, and the sentences that explain it."""
    verdict = trial.verdict
    rate = page.store.settings.ceiling(verdict["defect_id"], verdict["pairing"] or "")
    predicted = "" if rate is None else f" The prediction was {rate:.0%}."
    match verdict["outcome"]:
        case "element":
            return "The element", f"It names what is broken{_how_many(trial)}.{predicted}"
        case "page" if defect["by_name"]:
            return "Its name only", "The defect has no page, and a finding has the type that it expects."
        case "page":
            names = "the page, and not what is broken" if defect["element"] else "the defect's page"
            return "The page only", f"It names {names}{_how_many(trial)}.{predicted}"
        case "elsewhere":
            return "Something elsewhere", "It raised an alarm that its controls don't, but not on the defect."
        case None:
            failure = f" {one_line(trial.run['failure'], 400)}" if trial.run["failure"] else ""
            return "No fair try", _NO_FAIR_TRY[verdict["reason"]] + failure
        case _:
            name = "No effect" if verdict["outcome"] == "no_effect" else "Missed"
            return name, " ".join(filter(None, (_nearest(page, trial), _reach(trial, defect)))) + predicted


def _how_many(trial: Trial) -> str:
    best = trial.landed[0]
    if not (best["has_evidence"] and trial.sessions):
        verb = "in" if best["has_evidence"] else "said to affect"
        return f", {verb} {pluralise(best['support'], 'session')}" if best["counts_sessions"] else ""
    usable = [session for session in trial.sessions if session["usable"]]
    caught = [session for session in usable if session["caught"]]
    if all(session["reached"] for session in caught):
        return f", in {len(caught)} of the {pluralise(_count(usable, 'reached'), 'session')} that reached it"
    return f", in {len(caught)} of {pluralise(len(usable), 'session')}"


def _nearest(page: StudyPage, trial: Trial) -> str:
    """Say what came nearest to a hit."""
    verdict, run = trial.verdict, trial.run
    if verdict["reason"] == "in_baseline":
        return "A finding lands on it, but the control has that too."
    if trial.landed:
        best = max(trial.landed, key=lambda row: row["support"])
        why = parts.obstacle_in_words(best["obstacle"], best["support"], verdict["needed_support"])
        if not best["obstacle"] and page.store.settings.criterion.margin:
            why += f", as the control has {verdict['control_support']}"
        return f"{one_line(best['type'])} lands on it, but {why}."
    if run["closest_test"]:
        return f"The closest test, “{one_line(run['closest_test'], 200)}”, met it and passed."
    if trial.findings:
        nearest = trial.findings[0]
        where = "on its page" if nearest["on_its_page"] else "on another page"
        why = "is only possible" if nearest["certainty"] == "possible" else "may be noise"
        return f"Its nearest finding is {where}, and {why}."
    return "No session struggled." if verdict["reason"] == "nobody_struggled" else "No finding is near it."


def _reach(trial: Trial, defect: Defect) -> str:
    usable = [session for session in trial.sessions if session["usable"]]
    if all(session["arrived"] is None for session in usable):
        return ""
    came = f"{_count(usable, 'arrived')} of {pluralise(len(usable), 'session')} came to its page"
    if not defect["element"]:
        return f"{came}."
    return f"{came}, and {_count(usable, 'reached')} used the element."


def _count(sessions: Sequence[Row], stage: str) -> int:
    return sum(bool(session[stage]) for session in sessions)

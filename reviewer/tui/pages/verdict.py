"""What a verdict rests on."""

from collections.abc import Sequence

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.rulings.subjects import Subject
from reviewer.store.caveats import CAVEATS
from reviewer.store.store import Row
from reviewer.study.domain import Defect, RuledVerdict, Run
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.page import StudyPage, whole
from reviewer.tui.pages.proofs import caveat_sentence

_FALLS_SHORT = {"wrong_type": "◌ not expected", "possible": "? possible"}
_REASONS = {
    "no_page": "the defect has no page.",
    "unlocatable": "no signal that it expects can name a place.",
    "no_control_for_margin": "a margin is set, and this run has no control.",
    "failed": "the run failed. That is the harness's fault.",
    "no_usable_session": "none of the run's sessions is usable. That is the harness's fault.",
    "not_scanned": "the detector never looked there, so it can't have missed it.",
    "nobody_struggled": "no session struggled, so the fault is the fixture's and not the detector's.",
}


def verdict_page(page: StudyPage, run_id: str, defect_id: str) -> None:
    """Write a verdict with its caveats and calls, the findings that land on it, and its sessions."""
    run = parts.run_named(page.store, run_id)
    verdict = parts.verdict_named(page.review, run_id, defect_id)
    defect = parts.defect_named(page.store, defect_id)
    landed = page.store.query("app/landed_findings", runs=[run["run"]], defect_id=defect_id)
    sessions = []
    if run["usable_sessions"] or run["no_usable_session"]:
        sessions = page.store.query("verdict_sessions", run_id=run_id, defect_id=defect_id)
    page.title = symbols.dotted(defect_id, *parts.run_names(run)[1:], f"run {run_id}")
    page.subject = Subject("verdict", run_id, defect_id)

    if verdict["verdict"] == "hit":
        sentence = _hit_sentence(page, verdict, defect, landed[0], sessions)
    else:
        name = symbols.words(verdict["verdict"]).capitalize()
        sentence = Text.assemble((f"{name}: ", "bold"), _why_no_hit(page, verdict, run, landed, sessions))
    sign, style = symbols.verdict_mark(verdict)
    page.say(sentence, lead=(sign[:2], style))
    for caveat in sorted(verdict["shown_caveats"], key=list(CAVEATS).index):
        proof = page.link(links.ToProof(caveat, run_id, defect_id), caveat_sentence(page, caveat, verdict))
        page.say(proof, lead=("! ", "bold yellow"))
    parts.calls(page, page.subject)
    if verdict["as_ruled"] != verdict["verdict"]:
        because = "" if verdict["call"] else ": each finding behind it was ruled out"
        page.say((f"As ruled it is a {verdict['as_ruled']}{because}.", "bold"), lead="  ")
    if verdict["verdict"] == "miss":
        parts.other_spellings(page, run["run"], defect_id=defect_id)
    if landed:
        page.heading("Findings that land on it")
        # The stray is the first thing to see about such a hit; otherwise it is the finding.
        _landed_table(page, landed, start_on=None if "fires_without_defect" in verdict["caveats"] else 0)
    _defect(page, defect)
    if sessions:
        page.heading("Sessions")
        page.say(_session_counts(sessions))
        parts.session_table(page, verdict, sessions)
    page.gap()
    whole_run = f"The whole run: {pluralise(run['findings'], 'finding')} ›"
    page.say(page.link(links.ToRun(run_id), (whole_run, "blue")))


def _hit_sentence(
    page: StudyPage, verdict: RuledVerdict, defect: Defect, best: Row, sessions: Sequence[Row]
) -> Text:
    name, element = "Hit on the page only: ", None
    if verdict["basis"] == "element":
        name, element = "Hit: ", defect["element"]
    where = symbols.place_in_words(defect["page"], element)
    how_many = _how_many(best, sessions) + _prediction(page, verdict)
    return Text.assemble((name, "bold"), one_line(best["type"]), where, how_many, ".")


def _why_no_hit(
    page: StudyPage, verdict: RuledVerdict, run: Run, landed: Sequence[Row], sessions: Sequence[Row]
) -> str:
    if verdict["reason"] in _REASONS:
        return _REASONS[verdict["reason"]]
    if verdict["reason"] == "too_few_sessions":
        has, needs = (
            pluralise(run["usable_sessions"], "usable session"),
            page.store.settings.criterion.min_sessions,
        )
        return f"it has {has} of {needs}. That is the harness's fault."
    return _why_missed(page, verdict, landed) + _reach(sessions) + _prediction(page, verdict) + "."


def _how_many(best: Row, sessions: Sequence[Row]) -> str:
    if not best["has_evidence"]:
        return f", said to affect {pluralise(best['support'], 'session')}" if best["counts_sessions"] else ""
    usable = [session for session in sessions if session["usable"]]
    caught = [session for session in usable if session["caught"]]
    if all(session["reached"] for session in caught):
        reached = pluralise(sum(bool(session["reached"]) for session in usable), "session")
        return f", in {len(caught)} of the {reached} that reached it"
    return f", in {len(caught)} of {pluralise(len(usable), 'session')}"


def _why_missed(page: StudyPage, verdict: RuledVerdict, landed: Sequence[Row]) -> str:
    if not landed:
        return "no finding lands on it"
    best = max(landed, key=lambda row: row["support"])
    why = parts.obstacle_in_words(best["obstacle"], best["support"], verdict["needed_support"])
    if not best["obstacle"] and page.store.settings.criterion.margin:
        why += f", as the control has {verdict['control_support']}"
    return f"{one_line(best['type'])} lands on it, but {why}"


def _reach(sessions: Sequence[Row]) -> str:
    known = [
        session["reached"] for session in sessions if session["usable"] and session["reached"] is not None
    ]
    return f"; {sum(known)} of {pluralise(len(known), 'session')} reached it" if known else ""


def _prediction(page: StudyPage, verdict: RuledVerdict) -> str:
    rate = page.store.settings.ceiling(verdict["defect_id"], verdict["pairing"] or "")
    return "" if rate is None else f" (predicted {rate:g})"


def _landed_table(page: StudyPage, landed: Sequence[Row], start_on: int | None) -> None:
    def counts(row: Row) -> symbols.Mark:
        if row["passes"]:
            return symbols.VERDICTS[row["basis"]]
        return _FALLS_SHORT.get(row["obstacle"], "◌ falls short"), "cyan"

    cells = [
        [
            symbols.call_mark(page.review.call(links.subject_of(row))),
            counts(row),
            row["type"],
            (f"support {row['support']}" if row["counts_sessions"] else "", ""),
            (row["summary"], "dim"),
        ]
        for row in landed
    ]
    page.table([whole(), whole(), "", whole(), ""], cells, [links.opening(row) for row in landed], start_on)


def _defect(page: StudyPage, defect: Defect) -> None:
    page.heading("The defect")
    page.facts(
        [
            ("is", defect["description"]),
            ("page", defect["page"]),
            *(("element", spelling) for spelling in defect["elements"]),
            ("expects", ", ".join(defect["expects"]) or "any type"),
            ("dose", defect["dose"]),
            ("patch", defect["patch"]),
            *(defect["extra"] or {}).items(),
        ]
    )


def _session_counts(sessions: Sequence[Row]) -> str:
    usable = [session for session in sessions if session["usable"]]
    stages = ("arrived", "reached", "qualifying", "masked", "caught")
    known = [stage for stage in stages if any(session[stage] is not None for session in usable)]
    return symbols.dotted(
        f"{len(usable)} usable", *(f"{sum(bool(s[stage]) for s in usable)} {stage}" for stage in known)
    )

"""What a verdict rests on."""

from collections.abc import Sequence

from rich.text import Text

from reviewer.common.text import one_line, pluralise, quoted
from reviewer.rulings.subjects import Subject
from reviewer.store.caveats import CAVEATS
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.page import Page
from reviewer.tui.pages.proofs import caveat_sentence


def verdict_page(page: Page, run_id: str, defect_id: str) -> None:
    run = parts.run_row(page.store, run_id)
    found = page.review.ruled().query("app/verdict", run=run["run"], defect_id=defect_id)
    verdict = parts.only(found, f"a verdict on {quoted(defect_id)} in {quoted(run_id)}")
    defect = page.store.query("app/defect", defect_id=defect_id)[0]
    landed = page.store.query("app/landed_findings", runs=[run["run"]], defect_id=defect_id)
    sessions = (
        page.store.query("verdict_sessions", run_id=run_id, defect_id=defect_id)
        if run["usable_sessions"]
        else []
    )
    page.title = symbols.dotted(defect_id, run["population"], run["pairing"], f"run {run_id}")
    page.subject = Subject("verdict", run_id, defect_id)

    sign, style = symbols.verdict_mark(verdict)
    page.say(_sentence(page, verdict, defect, run, landed, sessions), lead=(sign[:2], style))
    for caveat in sorted(verdict["caveats"], key=list(CAVEATS).index):
        page.say(
            page.link(links.proof(caveat, verdict), caveat_sentence(page, caveat, verdict)),
            lead=("! ", "bold yellow"),
        )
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
    page.say(
        page.link(links.run(run_id), (f"The whole run: {pluralise(run['findings'], 'finding')} ›", "blue"))
    )


def _sentence(
    page: Page, verdict: Row, defect: Row, run: Row, landed: Sequence[Row], sessions: Sequence[Row]
) -> Text:
    criterion = page.store.settings.criterion
    match verdict["verdict"]:
        case "hit":
            best = landed[0]
            where = defect if verdict["basis"] == "element" else {"page": defect["page"], "element": None}
            name = "Hit: " if verdict["basis"] == "element" else "Hit on the page only: "
            how_many = _how_many(best, sessions) + _prediction(page, verdict)
            return Text.assemble(
                (name, "bold"), one_line(best["type"]), symbols.place_in_words(where), how_many, "."
            )
        case "miss":
            name, why = (
                "Miss",
                _why_missed(page, verdict, landed) + _reach(sessions) + _prediction(page, verdict) + ".",
            )
        case "no_effect":
            name, why = (
                "No effect",
                "no session struggled, so the fault is the fixture's and not the detector's.",
            )
        case "short":
            few = f"it has {pluralise(run['usable_sessions'], 'usable session')} of {criterion.min_sessions}"
            name, why = (
                "Short",
                f"{'the run failed' if run['status'] == 'failed' else few}. That is the harness's fault.",
            )
        case _:
            name, why = "Not scoreable", "a margin is set, and this run has no control."
            if not defect["locatable"]:
                why = (
                    "no signal that it expects can name a place."
                    if defect["page"]
                    else "the defect has no page."
                )
    return Text.assemble((f"{name}: ", "bold"), why)


def _how_many(best: Row, sessions: Sequence[Row]) -> str:
    if not best["has_evidence"]:
        return f", said to affect {pluralise(best['support'], 'session')}" if best["counts_sessions"] else ""
    usable = [session for session in sessions if session["usable"]]
    caught = [session for session in usable if session["caught"]]
    if all(session["reached"] for session in caught):
        reached = pluralise(sum(bool(session["reached"]) for session in usable), "session")
        return f", in {len(caught)} of the {reached} that reached it"
    return f", in {len(caught)} of {pluralise(len(usable), 'session')}"


def _why_missed(page: Page, verdict: Row, landed: Sequence[Row]) -> str:
    criterion = page.store.settings.criterion
    expected = [row for row in landed if row["expected"]]
    if not landed:
        return "no finding lands on it"
    if not expected:
        return f"{one_line(landed[0]['type'])} lands on it, but is not a type that it expects"
    best = max(expected, key=lambda row: row["support"])
    if best["basis"] == "page" and not criterion.page_signals:
        return f"{one_line(best['type'])} names only the page, and page signals are off"
    needed = max(1, criterion.min_support, criterion.margin and verdict["control_support"] + criterion.margin)
    against = f", as the control has {verdict['control_support']}" if criterion.margin else ""
    return f"{one_line(best['type'])} has a support of {best['support']} and needs {needed}{against}"


def _reach(sessions: Sequence[Row]) -> str:
    known = [
        session["reached"] for session in sessions if session["usable"] and session["reached"] is not None
    ]
    return f"; {sum(known)} of {pluralise(len(known), 'session')} reached it" if known else ""


def _prediction(page: Page, verdict: Row) -> str:
    rate = page.store.settings.ceiling(verdict["defect_id"], verdict["pairing"])
    return "" if rate is None else f" (predicted {rate:g})"


def _landed_table(page: Page, landed: Sequence[Row], start_on: int | None) -> None:
    def counts(row: Row) -> symbols.Mark:
        if row["passes"]:
            return symbols.VERDICTS[row["basis"]]
        return ("◌ falls short" if row["expected"] else "◌ not expected", "cyan")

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
    page.table([""] * 5, cells, [links.opening(row) for row in landed], start_on)


def _defect(page: Page, defect: Row) -> None:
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

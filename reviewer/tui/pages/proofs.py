"""Each caveat in a sentence, and the rows that prove it."""

from typing import assert_never

from reviewer.common.text import one_line, pluralise
from reviewer.rulings.subjects import Subject
from reviewer.store.caveats import CAVEATS
from reviewer.store.filters import exactly
from reviewer.store.store import Row
from reviewer.study.domain import Caveat, RuledVerdict
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.links import Queue
from reviewer.tui.pages.lists import filtered
from reviewer.tui.pages.page import MOST_ROWS, StudyPage, whole


def caveat_sentence(page: StudyPage, caveat: Caveat, verdict: RuledVerdict) -> str:
    """Say what a caveat means for this verdict."""
    if caveat == "fires_without_defect" and (strays := _strays(page, verdict)):
        fired, without = strays[0]["runs_fired"], strays[0]["runs_without"]
        return f"{CAVEATS[caveat]}, in {fired:,} of {pluralise(without, 'run')}."
    return f"{CAVEATS[caveat]}."


def _strays(page: StudyPage, verdict: RuledVerdict) -> list[Row]:
    return page.store.query(
        "app/strays",
        run=verdict["run"],
        defect_id=verdict["defect_id"],
        page=parts.defect_named(page.store, verdict["defect_id"])["page"],
        target=verdict["target"],
        population=verdict["population"],
        pairing=verdict["pairing"],
    )


def proof_page(page: StudyPage, caveat: Caveat, run_id: str, defect_id: str) -> None:
    """Write a caveat of a verdict, with the rows that show it to be true."""
    verdict = parts.verdict_named(page.review, run_id, defect_id)
    page.subjects = [Subject("verdict", run_id, defect_id)]
    page.title = f"{symbols.words(caveat)}: {one_line(page.review.name(page.subjects[0]))}"
    page.say((caveat_sentence(page, caveat, verdict), "bold"), lead=("! ", "bold yellow"))
    page.gap()
    defect = exactly("defect_id", defect_id)
    population = exactly("population", verdict["population"])
    pairing = exactly("pairing", verdict["pairing"])
    match caveat:
        case "fires_without_defect":
            _stray_table(page, verdict)
        case "in_baseline":
            _in_the_control(page, verdict)
        case "not_scanned":
            _what_was_scanned(page, verdict)
        case "needs_review":
            _possible_findings(page, verdict)
        case "fires_everywhere":
            _spread_of_types(page, verdict)
        case "not_reproduced":
            parts.verdict_table(page, filtered(page, "verdict", f"{defect} {pairing} -{population}"))
        case "unstable":
            parts.verdict_table(page, filtered(page, "verdict", f"{defect} {pairing} {population}"))
        case "silent" | "no_control":
            _run_table(page, f"{population} {pairing}")
        case "not_blind" | "expected_miss":
            page.say("The Overview also counts the hits without the defects so marked. This one's verdicts:")
            parts.verdict_table(page, filtered(page, "verdict", defect))
        case "nobody_arrived" | "single_session" | "single_archetype" | "invalid_evidence":
            _sessions(page, caveat, verdict)
        case _:
            assert_never(caveat)


def _in_the_control(page: StudyPage, verdict: RuledVerdict) -> None:
    controls = parts.controls_of(page.store, parts.run_named(page.store, verdict["run_id"]))
    runs = [control["run"] for control in controls]
    landed = page.store.query("app/landed_findings", runs=runs, defect_id=verdict["defect_id"])
    page.say(f"Support is {verdict['support']} here, and {verdict['control_support']} in the control:")
    parts.finding_table(page, [row for row in landed if row["support"]], with_run=True)


def _what_was_scanned(page: StudyPage, verdict: RuledVerdict) -> None:
    def outcome(scan: Row) -> str:
        if not scan["looked_at"] and not scan["broke"]:
            return "the scan failed"
        ran = "every rule" if scan["every_rule"] else ", ".join(scan["ran"])
        return symbols.dotted(scan["broke"] and f"broke: {', '.join(scan['broke'])}", ran and f"ran: {ran}")

    defect = parts.defect_named(page.store, verdict["defect_id"])
    page.facts([("its page", defect["page"]), ("it expects", ", ".join(defect["expects"]) or "any type")])
    page.heading("What the run scanned")
    scans = page.store.query("app/scanned_pages", run_id=verdict["run_id"], page=defect["page"])
    page.table(["", ""], [[(scan["page"], "cyan"), outcome(scan)] for scan in scans])
    page.more(scans[0]["total"] - len(scans) if scans else 0)
    page.gap()
    page.say(("Scan the page again and import it with --replace, or mend its address in [pages].", "dim"))


def _possible_findings(page: StudyPage, verdict: RuledVerdict) -> None:
    landed = page.store.query("app/landed_findings", runs=[verdict["run"]], defect_id=verdict["defect_id"])
    parts.finding_table(page, [row for row in landed if row["certainty"] == "possible"])
    page.gap()
    advice = "If one is right, overturn the miss. To count them all, try that in What if (w)."
    page.say((advice, "dim"))


def _spread_of_types(page: StudyPage, verdict: RuledVerdict) -> None:
    scanned = parts.run_named(page.store, verdict["run_id"])["scanned_pages"]
    spread = page.store.query("app/type_spread", run=verdict["run"], defect_id=verdict["defect_id"])
    page.table(
        ["type", whole("fires on")],
        [[row["type"], f"{pluralise(row['pages'], 'page')}; {scanned:,} were scanned"] for row in spread],
        [
            Queue("finding", f"{exactly('run', verdict['run_id'])} {exactly('type', row['type'])}")
            for row in spread
        ],
    )
    page.gap()
    page.say(("Give the defect the types that it `expects`, so that only those can hit it.", "dim"))


def _stray_table(page: StudyPage, verdict: RuledVerdict) -> None:
    strays = _strays(page, verdict)
    found = page.store.query("app/numbered_findings", findings=[stray["finding"] for stray in strays])
    by_number = {finding["finding"]: finding for finding in found}
    strays = [stray | by_number[stray["finding"]] for stray in strays]
    page.table(
        ["run", "planted there", page.review.population_word, "pairing", "signal", "place"],
        [
            [
                row["run_id"],
                row["planted"] or ("nothing: a control", "dim"),
                row["population"],
                row["pairing"],
                row["type"],
                (symbols.place(row), "cyan"),
            ]
            for row in strays
        ],
        [links.ToRun(row["run_id"], row["finding_id"]) for row in strays],
    )
    page.more(strays[0]["total"] - len(strays) if strays else 0)


def _run_table(page: StudyPage, filter_text: str) -> None:
    matching = filtered(page, "run", filter_text)
    runs = matching[:MOST_ROWS]
    page.table(
        ["run", "planted", "status", "findings"],
        [
            [run["run_id"], run["defect_id"] or "nothing: a control", run["status"], run["findings"]]
            for run in runs
        ],
        [links.ToRun(run["run_id"]) for run in runs],
    )
    page.more(len(matching) - MOST_ROWS)


def _sessions(page: StudyPage, caveat: Caveat, verdict: RuledVerdict) -> None:
    sessions = page.review.sessions_of(verdict["run_id"], verdict["defect_id"])
    if caveat == "nobody_arrived":
        visited = [
            one_line(row["page"]) for row in page.store.query("app/arrivals", run_id=verdict["run_id"])
        ]
        defect = parts.defect_named(page.store, verdict["defect_id"])
        went_to = "  ".join(visited[:MOST_ROWS]) or "no page"
        page.facts([("the defect", defect["page"]), ("they went to", went_to)])
        page.more(len(visited) - MOST_ROWS)
    elif caveat == "invalid_evidence":
        page.say("Open a caught session to see its steps. The malformed ones are marked ×.")
    elif not any(session["caught"] for session in sessions):
        page.say("The finding gives a count of sessions, and no evidence rows that name them.")
    page.gap()
    parts.session_table(page, verdict, sessions)

"""Each caveat in a sentence, and the rows that prove it."""

from reviewer.common.text import one_line, pluralise
from reviewer.store.caveats import CAVEATS
from reviewer.store.filters import exactly
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.lists import filtered
from reviewer.tui.pages.page import Page


def caveat_sentence(page: Page, caveat: str, verdict: Row) -> str:
    strays = _strays(page, verdict) if caveat == "fires_without_defect" else []
    often = (
        f", in {strays[0]['runs_fired']:,} of {pluralise(strays[0]['runs_without'], 'run')}" if strays else ""
    )
    return f"{CAVEATS[caveat]}{often}."


def _strays(page: Page, verdict: Row) -> list[Row]:
    keys = ("run", "defect_id", "page", "target", "population", "pairing")
    return page.store.query("app/strays", **{key: verdict[key] for key in keys})


def proof_page(page: Page, caveat: str, verdict: Row) -> None:
    page.title = caveat
    page.say((caveat_sentence(page, caveat, verdict), "bold"), lead=("! ", "bold yellow"))
    page.gap()
    defect, population, pairing = (
        exactly(key, verdict[key]) for key in ("defect_id", "population", "pairing")
    )
    match caveat:
        case "fires_without_defect":
            _stray_table(page, verdict)
        case "in_baseline":
            controls = [
                control["run"] for control in parts.run_row(page.store, verdict["run_id"])["controls"]
            ]
            landed = page.store.query("app/landed_findings", runs=controls, defect_id=verdict["defect_id"])
            page.say(
                f"Support is {verdict['support']} here, and {verdict['control_support']} in the control:"
            )
            parts.finding_table(page, [row for row in landed if row["support"]], with_run=True)
        case "not_reproduced":
            parts.verdict_table(page, filtered(page, "verdict", f"{defect} {pairing} -{population}"))
        case "unstable":
            parts.verdict_table(page, filtered(page, "verdict", f"{defect} {pairing} {population}"))
        case "silent" | "no_control":
            _run_table(page, f"{population} {pairing}")
        case "not_blind" | "expected_miss":
            page.say("The Overview also counts the hits without the defects so marked. This one's verdicts:")
            parts.verdict_table(page, filtered(page, "verdict", defect))
        case _:
            _sessions(page, caveat, verdict)


def _stray_table(page: Page, verdict: Row) -> None:
    strays = _strays(page, verdict)
    page.table(
        ["run", "planted there", "population", "pairing", "signal", "place"],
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
        [(links.run(row["run_id"], row["finding_id"]), links.subject_of(row)) for row in strays],
    )


def _run_table(page: Page, filter_text: str) -> None:
    runs = filtered(page, "run", filter_text)
    page.table(
        ["run", "planted", "status", "findings"],
        [
            [run["run_id"], run["defect_id"] or "nothing: a control", run["status"], run["findings"]]
            for run in runs
        ],
        [(links.run(run["run_id"]), None) for run in runs],
    )


def _sessions(page: Page, caveat: str, verdict: Row) -> None:
    sessions = page.store.query("verdict_sessions", run_id=verdict["run_id"], defect_id=verdict["defect_id"])
    if caveat == "nobody_arrived":
        visited = [
            one_line(row["page"]) for row in page.store.query("app/arrivals", run_id=verdict["run_id"])
        ]
        defect = page.store.query("app/defect", defect_id=verdict["defect_id"])[0]
        page.facts([("the defect", defect["page"]), ("they went to", "  ".join(visited) or "no page")])
    elif not any(session["caught"] for session in sessions):
        page.say("The finding gives a count of sessions, and no evidence rows that name them.")
    page.gap()
    parts.session_table(page, verdict, sessions)

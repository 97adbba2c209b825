"""One run: what was planted, and what was found."""

from reviewer.common.text import pluralise
from reviewer.store.listing import Listing
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.page import Page


def run_summary(run: Row) -> str:
    replicate = run["replicate"] and f"replicate {run['replicate']}"
    sessions = run["usable_sessions"] and pluralise(run["usable_sessions"], "session")
    failed = run["status"] == "failed" and "FAILED"
    return symbols.dotted(
        run["defect_id"] or "control", run["population"], run["pairing"], replicate, sessions, failed
    )


def run_page(page: Page, run_id: str, finding_id: str | None) -> None:
    run = parts.run_row(page.store, run_id)
    page.title = symbols.dotted(f"run {run_id}")
    page.say((run_summary(run), "bold"))
    columns = ("target", "detector_version", "started_at", "cost")
    page.facts([*((symbols.words(name), run[name]) for name in columns), *(run["extra"] or {}).items()])
    if verdicts := list(Listing(page.store, "verdict", f"run = {run['run']}")):
        page.heading("Verdicts")
        parts.verdict_table(page, verdicts, without=("run_id", "population", "pairing"))
    findings = list(Listing(page.store, "finding", f"run = {run['run']}"))
    if finding_id and all(row["finding_id"] != finding_id for row in findings):
        findings[:0] = page.store.query("app/finding", run=run["run"], finding_id=finding_id)
    page.heading(
        "Findings",
        f"{len(findings)} of {run['findings']:,}"
        if len(findings) < run["findings"]
        else ""
        if findings
        else "none",
    )
    start_on = next((number for number, row in enumerate(findings) if row["finding_id"] == finding_id), None)
    parts.finding_table(page, findings, start_on=start_on)
    if run["controls"]:
        page.heading("Controls")
        for control in run["controls"][:50]:
            page.say(
                page.link(links.run(control["run_id"]), (symbols.dotted(control["run_id"]) + " ›", "blue"))
            )
    if sessions := page.store.query("app/run_sessions", run_id=run_id, session_id=None):
        page.heading("Sessions")
        page.table(
            ["session", "persona", "archetype", "outcome", ""],
            [
                [
                    s["session_id"],
                    s["persona"],
                    s["archetype"],
                    s["outcome"],
                    "" if s["usable"] else "× unusable",
                ]
                for s in sessions
            ],
            [(links.session(run_id, session["session_id"]), None) for session in sessions],
        )

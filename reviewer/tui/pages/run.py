"""One run: what was planted, and what was found."""

from collections.abc import Mapping
from typing import Any

from reviewer.common.text import one_line, pluralise
from reviewer.store.listing import Listing
from reviewer.study.domain import Run
from reviewer.study.schema import TABLES
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.page import StudyPage

_MOST_CONTROLS = 50


def run_summary(run: Run) -> str:
    """Describe a run in a line."""
    replicate = run["replicate"] and f"replicate {run['replicate']}"
    sessions = run["usable_sessions"] and pluralise(run["usable_sessions"], "session")
    failed = run["status"] == "failed" and "FAILED"
    return symbols.dotted(
        run["defect_id"] or "control", run["population"], run["pairing"], replicate, sessions, failed
    )


def run_page(page: StudyPage, run_id: str, finding_id: str | None) -> None:
    """Write a run's verdicts, findings, controls and sessions, with the cursor on one finding if given."""
    run = parts.run_named(page.store, run_id)
    page.title = symbols.dotted(f"run {run_id}")
    page.say((run_summary(run), "bold"))
    page.facts(
        [
            ("target", run["target"]),
            ("detector version", run["detector_version"]),
            ("started at", run["started_at"]),
            ("cost", run["cost"]),
            ("failure", run["failure"]),
            ("a copy of", run["copy_of"]),
            ("closest test", run["closest_test"]),
            ("commit", run["commit"]),
            ("seed", run["seed"]),
            ("attempts", run["attempts"]),
            ("deviation", run["deviation"]),
            ("scanned", pluralise(run["scanned_pages"], "page") if run["scanned_pages"] else None),
            *TABLES["runs"].other_cells(run).items(),
        ]
    )
    if verdicts := Listing.of_runs(page.store, "verdict", [run["run"]]).finish(page.job):
        page.heading("Verdicts")
        parts.verdict_table(page, verdicts, without=("run", "population", "pairing"))
    _findings(page, run, finding_id)
    if controls := parts.controls_of(page.store, run):
        page.heading("Controls")
        for control in controls[:_MOST_CONTROLS]:
            page.offer(links.ToRun(control["run_id"]), one_line(control["run_id"]))
        page.more(len(controls) - _MOST_CONTROLS)
    if sessions := page.store.query("app/run_sessions", run_id=run_id):
        page.heading("Sessions")
        page.table(
            ["session", "persona", "archetype", "outcome", ""],
            [
                [
                    s["session_id"],
                    s["persona"],
                    s["archetype"],
                    s["outcome"] and symbols.words(s["outcome"]),
                    "" if s["usable"] else "× unusable",
                ]
                for s in sessions
            ],
            [links.ToSession(run_id, session["session_id"]) for session in sessions],
        )
        page.more(sessions[0]["total"] - len(sessions))


def _findings(page: StudyPage, run: Run, finding_id: str | None) -> None:
    findings: list[Mapping[str, Any]] = list(Listing.of_runs(page.store, "finding", [run["run"]]))
    ids = [row["finding_id"] for row in findings]
    start_on = ids.index(finding_id) if finding_id in ids else None
    if finding_id and start_on is None and (wanted := page.store.finding(run["run_id"], finding_id)):
        findings.insert(0, wanted)
        start_on = 0
    if len(findings) < run["findings"]:
        page.heading("Findings", f"{len(findings)} of {run['findings']:,}")
    else:
        page.heading("Findings", "" if findings else "none")
    parts.finding_table(page, findings, start_on=start_on)

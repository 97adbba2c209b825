"""What a finding says, and why it has its class."""

from collections.abc import Sequence

from reviewer.common.text import one_line, pluralise, quoted
from reviewer.rulings.subjects import Subject
from reviewer.store.store import Row
from reviewer.study.domain import Finding
from reviewer.study.schema import TABLES
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.pages.proofs import caveat_sentence


def finding_page(page: StudyPage, run_id: str, finding_id: str) -> None:
    """Write a finding with its class, its calls, its twins in the controls, and its evidence."""
    run = parts.run_named(page.store, run_id)
    finding = parts.present(page.store.finding(run_id, finding_id), f"the finding {quoted(finding_id)}")
    page.subjects = [Subject("finding", run_id, finding_id)]
    page.title = symbols.dotted(f"finding {finding_id}", *parts.run_names(run))
    evidence = page.store.query("app/finding_evidence", finding=finding["finding"], run_id=run_id)
    page.say((one_line(finding["type"]), "bold"), symbols.place_in_words(finding["page"], finding["element"]))
    if finding["summary"]:
        page.prose(finding["summary"])

    landings = page.store.query("app/finding_landings", finding=finding["finding"], run=run["run"])
    sites = page.store.query("app/finding_sites", finding=finding["finding"])
    others = []
    if finding["class"] in ("false_positive", "unchecked"):
        others = page.store.query("app/other_controls", target=run["target"], control_set=run["control_set"])
    twins = _twins_in(page, parts.controls_of(page.store, run), finding, bool(sites))
    elsewhere = _twins_in(page, others, finding, bool(sites))
    if page.review.first_look.size.defects or finding["class"] != "control":
        sign, style = symbols.class_mark(finding)
        name, why = _why(page, finding, landings)
        also = _how_common(elsewhere, others, run["pairing"])
        page.say((f"{name}: ", "bold"), why, also, lead=(sign[:2], style))
    if finding["certainty"] == "possible":
        page.say("The detector is not sure of it, and leaves it to a person.", lead=("? ", "cyan"))
    parts.calls(page, page.subjects)
    if finding["class"] not in ("hit", "control"):
        parts.other_spellings(page, run["run"], finding=finding["finding"])
    for defect_id in [landing["defect_id"] for landing in landings] or filter(None, [finding["defect_id"]]):
        _verdict_link(page, run_id, defect_id)
    _twin_table(page, "Its twin in the control", twins)
    _twin_table(page, "Other controls that have it", elsewhere)
    page.heading("Sites", "" if sites else "none")
    page.table(
        [""] * 2,
        [
            [
                (symbols.place(site), "cyan"),
                (site["sessions"] and pluralise(site["sessions"], "session")) or "",
            ]
            for site in sites
        ],
    )
    page.more(sites[0]["total"] - len(sites) if sites else 0)
    _evidence(page, finding, evidence)
    if cells := TABLES["findings"].other_cells(finding):
        page.heading("Other columns")
        page.facts(list(cells.items()))
    page.gap()
    page.offer(links.ToRun(run_id, finding_id), "The whole run")


def _verdict_link(page: StudyPage, run_id: str, defect_id: str) -> None:
    verdict = parts.verdict_named(page.review, run_id, defect_id)
    words = f"The verdict on {one_line(defect_id)}: {symbols.words(verdict['verdict'])}"
    is_overturned = verdict["call"] == "overturned"
    if is_overturned:
        words += f", overturned to {verdict['as_ruled']}"
    elif verdict["call"]:
        words += f", {symbols.words(verdict['call'])}"
    page.offer(links.subject_of(verdict), words, lead=("✗ ", "bold red") if is_overturned else "  ")
    if is_overturned and verdict["why"]:
        page.prose(verdict["why"], lead="  ")
    for caveat in verdict["shown_caveats"]:
        proof = page.link(links.ToProof(caveat, run_id, defect_id), caveat_sentence(page, caveat, verdict))
        page.say(proof, lead=("! ", "bold yellow"))


def _why(page: StudyPage, finding: Finding, landings: Sequence[Row]) -> tuple[str, str]:
    """Return the name of a finding's class, and why it has it."""
    match finding["class"]:
        case "hit":
            names = "its element" if finding["basis"] == "element" else "only its page"
            return "Hit", f"it passes for {one_line(finding['defect_id'])}, and names {names}."
        case "side_effect":
            return "Side effect", "it is off the defect, but its controls don't have it. So the run noticed."
        case "near_miss":
            return (
                "Near miss",
                f"it lands on {one_line(landings[0]['defect_id'])}, but {_short_of(landings[0])}.",
            )
        case "baseline":
            return "Baseline", "the control has the same finding, with nothing planted."
        case "control":
            return "Control", "it was reported with nothing planted."
        case "unchecked" if finding["certainty"] == "possible":
            return "Possible", "it lands on no defect, and counts as no false positive."
        case "unchecked":
            return "Unchecked", "it lands on no defect, and its run has no control to compare with."
        case "discarded":
            (discard,) = page.store.query("app/discard_cause", finding=finding["finding"])
            if discard["cause"] == "unusable":
                return "Discarded", "all its evidence is from unusable sessions."
            return "Discarded", "nobody arrived on its page."
        case "false_positive":
            why = "it lands on no defect, and differs from the control. That is not proof of error."
            return "False positive", why


def _short_of(landing: Row) -> str:
    if not landing["obstacle"] and not landing["scoreable"]:
        return f"the verdict there is {symbols.words(landing['verdict'])}"
    return parts.obstacle_in_words(landing["obstacle"], landing["support"], landing["needed_support"])


def _twins_in(page: StudyPage, controls: Sequence[Row], finding: Finding, has_sites: bool) -> list[Row]:
    if not (runs := [control["run"] for control in controls]):
        return []
    alike = {"finding": finding["finding"], "type": finding["type"], "has_sites": has_sites}
    alike |= {"page": finding["page"], "fingerprint": finding["fingerprint"]}
    return page.store.query("app/control_twins", **alike, runs=runs, first_run=min(runs), last_run=max(runs))


def _how_common(twins: Sequence[Row], controls: Sequence[Row], pairing: str | None) -> str:
    """Count the other controls that have it, among this pairing's if it is in any: they are the fairest."""
    having = {twin["run_id"] for twin in twins}
    alike = {control["run_id"] for control in controls if control["pairing"] == pairing}
    if having & alike:
        return f" It is in {len(having & alike)} of {pluralise(len(alike), 'other control')} of this pairing."
    return f" It is in {len(having)} of {pluralise(len(controls), 'other control')}." if having else ""


def _twin_table(page: StudyPage, heading: str, twins: Sequence[Row]) -> None:
    if shown := twins[: 50 if page.full else 5]:
        page.heading(heading)
        cells = [[twin["run_id"], (twin["summary"], "dim")] for twin in shown]
        page.table([""] * 2, cells, [links.subject_of(twin) for twin in shown])
        page.more(len(twins) - len(shown))


def _evidence(page: StudyPage, finding: Finding, evidence: Sequence[Row]) -> None:
    if not evidence:
        affected = finding["affected"]
        if affected is not None:
            page.heading("Evidence", f"no rows; said to affect {pluralise(affected, 'session')}")
        return
    session = links.ToSession(finding["run_id"], "", finding["defect_id"], finding["finding_id"])
    page.heading("Evidence", pluralise(evidence[0]["sessions"], "session"))
    page.table(
        ["session", "step", "persona", "archetype", "place", "", ""],
        [
            [
                row["session_id"],
                row["seq"],
                row["persona"],
                row["archetype"],
                (symbols.place(row), "cyan"),
                ("" if row["usable"] else "× unusable", "dim"),
                (symbols.dotted(*TABLES["evidence"].other_cells(row).values()), "dim"),
            ]
            for row in evidence
        ],
        [session._replace(session_id=row["session_id"]) for row in evidence],
        start_on=0,
    )
    page.more(evidence[0]["total"] - len(evidence))

"""What a finding says, and why it has its class."""

from collections.abc import Sequence

from rich.text import Text

from reviewer.common.text import one_line, pluralise, quoted
from reviewer.rulings.blinding import blind_label
from reviewer.rulings.subjects import Subject
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.pages import links, parts
from reviewer.tui.pages.page import Page


def finding_page(page: Page, run_id: str, finding_id: str) -> None:
    run = parts.run_row(page.store, run_id)
    found = page.store.query("app/finding", run=run["run"], finding_id=finding_id)
    finding = parts.only(found, "this finding" if page.review.blind else f"the finding {quoted(finding_id)}")
    page.subject = Subject("finding", run_id, finding_id)
    evidence = page.store.query("app/finding_evidence", finding=finding["finding"], run_id=run_id)
    page.say((one_line(finding["type"]), "bold"), symbols.place_in_words(finding))
    if finding["summary"]:
        page.prose(finding["summary"])
    if page.review.blind:
        _blind(page, finding, evidence)
        return

    page.title = symbols.dotted(f"finding {finding_id}", f"run {run_id}", run["population"], run["pairing"])
    landings = page.store.query("app/finding_landings", finding=finding["finding"], run=run["run"])
    sites = page.store.query("app/finding_sites", finding=finding["finding"])
    others = []
    if finding["class"] in ("false_positive", "unchecked"):
        others = page.store.query("app/other_controls", target=run["target"], control_set=run["control_set"])
    twins, elsewhere = (_twins_in(page, runs, finding, bool(sites)) for runs in (run["controls"], others))
    also = _how_common(elsewhere, others, run["pairing"])
    sign, style = symbols.class_mark(finding)
    page.say(_why(page, finding, landings, sites), also, lead=(sign[:2], style))
    parts.calls(page, page.subject)
    if finding["class"] not in ("hit", "control"):
        parts.other_spellings(page, run["run"], finding=finding["finding"])
    for landing in landings:
        verdict = f"{one_line(landing['defect_id'])}: {symbols.words(landing['verdict'])}"
        page.say(
            page.link(links.verdict(run_id, landing["defect_id"]), (f"The verdict on {verdict} ›", "blue")),
            lead="  ",
        )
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
    _evidence(page, finding, evidence)
    if extra := [(name, value) for name, value in (finding["extra"] or {}).items() if value]:
        page.heading("Other columns")
        page.facts(extra)
    page.gap()
    page.say(page.link(links.run(run_id, finding_id), ("The whole run ›", "blue")))


def _blind(page: Page, finding: Row, evidence: Sequence[Row]) -> None:
    seed = page.store.settings.analysis.bootstrap_seed
    page.title = f"finding {blind_label(seed, finding['run_id'], finding['finding_id'])}"
    assert page.subject
    parts.calls(page, page.subject)
    sessions = len({row["session_id"] for row in evidence}) or finding["affected"]
    page.gap()
    places = dict.fromkeys(filter(None, map(symbols.place, evidence)))
    page.facts([("sessions", sessions), *(("seen at", place) for place in places)])


def _why(page: Page, finding: Row, landings: Sequence[Row], sites: Sequence[Row]) -> Text:
    match finding["class"]:
        case "hit":
            best = next(row for row in landings if row["defect_id"] == finding["defect_id"])
            names = "its element" if best["basis"] == "element" else "only its page"
            name, why = "Hit", f"it passes for {one_line(best['defect_id'])}, and names {names}."
        case "near_miss":
            name, why = (
                "Near miss",
                f"it lands on {one_line(landings[0]['defect_id'])}, but {_short_of(page, landings[0])}.",
            )
        case "baseline":
            name, why = (
                "Baseline",
                f"the control has this type {'at the same place' if sites else 'with no place'} too.",
            )
        case "control":
            name, why = "Control", "it was reported with nothing planted."
        case "unchecked":
            name, why = "Unchecked", "it lands on no defect, and its run has no control to compare with."
        case "discarded":
            unusable = finding["discarded_because"] == "unusable"
            name = "Discarded"
            why = "all its evidence is from unusable sessions." if unusable else "nobody arrived on its page."
        case _:
            name = "False positive"
            why = "it lands on no defect, and differs from the control. That is not proof of error."
    return Text.assemble((f"{name}: ", "bold"), why)


def _short_of(page: Page, landing: Row) -> str:
    if not landing["expected"]:
        return "is not a type that it expects"
    if landing["verdict"] in ("not_scoreable", "short"):
        return f"the verdict there is {symbols.words(landing['verdict'])}"
    if landing["basis"] == "page" and not page.store.settings.criterion.page_signals:
        return "names only the page, and page signals are off"
    return f"its support of {landing['support']} is too little"


def _twins_in(page: Page, controls: Sequence[Row], finding: Row, has_sites: bool) -> list[Row]:
    if not (runs := [control["run"] for control in controls]):
        return []
    alike = {"finding": finding["finding"], "type": finding["type"], "has_sites": has_sites}
    return page.store.query("app/control_twins", **alike, runs=runs, first_run=min(runs), last_run=max(runs))


def _how_common(twins: Sequence[Row], controls: Sequence[Row], pairing: str | None) -> str:
    """Among this pairing's other controls if it is in any of them: they are the fairest comparison."""
    having = {twin["run_id"] for twin in twins}
    alike = {control["run_id"] for control in controls if control["pairing"] == pairing}
    if having & alike:
        return f" It is in {len(having & alike)} of {pluralise(len(alike), 'other control')} of this pairing."
    return f" It is in {len(having)} of {pluralise(len(controls), 'other control')}." if having else ""


def _twin_table(page: Page, heading: str, twins: Sequence[Row]) -> None:
    if shown := twins[: 50 if page.full else 5]:
        page.heading(heading)
        cells = [[twin["run_id"], (twin["summary"], "dim")] for twin in shown]
        page.table([""] * 2, cells, [links.opening(twin) for twin in shown])


def _evidence(page: Page, finding: Row, evidence: Sequence[Row]) -> None:
    if not evidence:
        affected = finding["affected"]
        page.heading(
            "Evidence",
            "no rows" + ("" if affected is None else f"; said to affect {pluralise(affected, 'session')}"),
        )
        return
    page.heading("Evidence", pluralise(len({row["session_id"] for row in evidence}), "session"))
    page.table(
        ["session", "persona", "archetype", "place", "", ""],
        [
            [
                row["session_id"],
                row["persona"],
                row["archetype"],
                (symbols.place(row), "cyan"),
                ("" if row["usable"] else "× unusable", "dim"),
                (symbols.dotted(*(row["extra"] or {}).values()), "dim"),
            ]
            for row in evidence
        ],
        [
            (
                links.session(
                    finding["run_id"], row["session_id"], finding["defect_id"], finding["finding_id"]
                ),
                None,
            )
            for row in evidence
        ],
        start_on=0,
    )

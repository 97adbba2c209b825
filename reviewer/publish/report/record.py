"""The study's record, for a template to loop over: assertions, calls, deviations, decisions and amendments.

Only what still stands is here. The export has the rest.
"""

from reviewer.common import markdown
from reviewer.publish.export import without_heading
from reviewer.publish.export_calls import as_it_was
from reviewer.publish.export_tallies import results_changed
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import Escaped
from reviewer.rulings.listing import claim_state
from reviewer.rulings.ruling import Ruling

Entry = dict[str, object]
_SEEN = {"nothing": "before seeing any data", "data": "after seeing data", "results": "after seeing results"}


def _signed(ruling: Ruling, *keys: str) -> Entry:
    texts = {key: ruling.text(key) for key in ("id", "date", *keys)}
    texts |= {"why": without_heading(ruling), "author": ruling.author_name}
    return {key: Escaped(text) for key, text in texts.items()}


def _deviation(ruling: Ruling) -> Entry:
    entry = _signed(ruling, "planned", "did", "seen", "direction")
    return entry | {
        "when": _SEEN.get(ruling.text("seen"), ""),
        "touches": Escaped(", ".join(ruling.subjects)),
    }


def deviations(sources: Sources) -> list[Entry]:
    return [_deviation(ruling) for ruling in sources.workspace.record.current("deviation")]


def decisions(sources: Sources) -> list[Entry]:
    standing = sources.workspace.record.standing
    return [
        _signed(ruling, "answer", "informed_by")
        | {
            "question": Escaped(ruling.headline),
            "outcomes": [_signed(one) for one in standing.outcomes(ruling)],
        }
        for ruling in sources.workspace.record.current("decision")
    ]


def amendments(sources: Sources) -> list[Entry]:
    return [
        {
            "number": amendment.number,
            "date": amendment.date,
            "why": Escaped(amendment.why),
            "changed": Escaped(", ".join(change.path for change in amendment.changes)),
            "results": Escaped(results_changed(amendment)),
        }
        for amendment in (sources.manifest.amendments if sources.manifest else ())
    ]


def assertions(sources: Sources) -> list[Entry]:
    by_id = {ruling.id: ruling for ruling in sources.workspace.record.current("deviation")}
    return [
        {
            "id": Escaped(assertion.id),
            "says": Escaped(assertion.says),
            "query": markdown.fenced(assertion.sql.strip(), "sql"),
            "result": assertion.result,
            "error": Escaped(assertion.error or ""),
            "override": _deviation(by_id[assertion.deviation]) if assertion.deviation else None,
        }
        for assertion in sources.assertions
    ]


def calls(sources: Sources) -> list[Entry]:
    """List the calls that qualify or overturn a verdict, or that dismiss the findings behind a hit."""
    record = sources.workspace.record
    undermined = {
        (verdict["run_id"], verdict["defect_id"])
        for verdict in sources.verdicts
        if verdict["implied"] and verdict["outcome_as_ruled"] != verdict["outcome"]
    }
    behind = {
        (row["run_id"], row["finding_id"]): row["defect_id"]
        for row in (sources.store.query("report_passing") if undermined else ())
        if (row["run_id"], row["defect_id"]) in undermined
    }
    entries: list[Entry] = []
    for ruling in (one for one in record.rulings if one.kind == "triage" and one.call != "upheld"):
        subjects: dict[tuple[str, str, bool], list[str]] = {}
        for claim in record.standing.claims_of(ruling):
            subject, state = claim.target, claim_state(claim, record.standing)
            if subject is None or state not in ("current", "disputed"):
                continue
            defect = subject.id if subject.kind == "verdict" else behind.get((subject.scope, subject.id))
            if defect and subject.kind in ("verdict", "finding"):
                subjects.setdefault((defect, as_it_was(claim), state == "disputed"), []).append(subject.scope)
        for (defect, was, is_disputed), runs in subjects.items():
            call = f"{ruling.headline} (disputed)" if is_disputed else ruling.headline
            texts = {"defect": defect, "runs": ", ".join(dict.fromkeys(runs)), "was": was, "call": call}
            entries.append(_signed(ruling) | {key: Escaped(text) for key, text in texts.items()})
    return entries

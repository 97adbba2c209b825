"""Rulings as lists show them."""

import json
from collections import Counter
from typing import Any

from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import DISPUTED

NO_OUTCOME = "not yet recorded"
COMMON_KEYS = {"format", "id", "kind", "date", "recorded_at", "author", "commit", "subjects", "supersedes"}
_KEYS_OF_KIND = {
    "triage": {"call", "to", "settles", "blind", "anchors"},
    "deviation": {"planned", "did", "seen", "direction"},
    "decision": {"question", "answer", "informed_by"},
}


def ruling_json(ruling: Ruling, standing: Standing) -> dict[str, Any]:
    """Describe a ruling as `rulings --json` lists it."""
    document = dict.fromkeys(("recorded_at", "author")) | ruling.fields
    document |= {
        "why": ruling.why,
        "status": standing.status(ruling),
        "file": ruling.path,
        "recorded_later": ruling.recorded_later,
    }
    if ruling.kind == "decision":
        document["outcomes"] = [outcome.id for outcome in standing.outcomes(ruling)]
    if ruling.kind == "triage":
        document["applies_to"] = [
            {
                "subject": claim.written,
                "now": claim.target and str(claim.target),
                "status": standing.claim_status(claim),
                "note": claim.note or None,
            }
            for claim in standing.claims_of(ruling)
        ]
    return document


def made(ruling: Ruling) -> list[str]:
    """Say how a ruling was made, where that is out of the ordinary."""
    marks = {
        "made blind": ruling.is_blind,
        "made to settle": ruling.settles,
        f"recorded later, on {ruling.moment[:10]}": ruling.recorded_later,
    }
    return [mark for mark, applies in marks.items() if applies]


def notes(ruling: Ruling) -> list[str]:
    return made(ruling) + [f"{key}: {value}" for key, value in other_fields(ruling).items()]


def claim_state(claim: Claim, standing: Standing) -> str:
    """Give a call's status on one subject, which is `disputed` while a differing call stands beside it."""
    status = standing.claim_status(claim)
    is_disputed = status == "current" and claim.target and standing.is_disputed(claim.target)
    return DISPUTED if is_disputed else status


def state(ruling: Ruling, standing: Standing) -> str:
    """Give a ruling's status, or for a call whose subjects differ in it, how many have each."""
    status = standing.status(ruling)
    states = Counter(claim_state(claim, standing) for claim in standing.claims_of(ruling))
    if len(states) < 2:
        return next(iter(states), status)
    return ", ".join(f"{count:,} {name}" for name, count in sorted(states.items()))


def other_fields(ruling: Ruling) -> dict[str, str]:
    """Return the keys that this release doesn't know, each with its value as text."""
    known = COMMON_KEYS | _KEYS_OF_KIND.get(ruling.kind, set())
    return {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in ruling.fields.items()
        if key not in known and value is not None and (key, value) != ("why", ruling.why)
    }


def about(ruling: Ruling, standing: Standing) -> str:
    """Name a ruling's subjects in a few words, or a decision's outcome."""
    if ruling.kind == "decision":
        outcomes = standing.outcomes(ruling)
        return f"outcome: {outcomes[-1].headline if outcomes else NO_OUTCOME}"
    subjects = ruling.subjects
    return f"{subjects[0]} and {len(subjects) - 1:,} more" if len(subjects) > 2 else ", ".join(subjects)

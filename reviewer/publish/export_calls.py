"""The export's tables of calls: one for each run, and one for the changes and audit items."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from reviewer.common import markdown
from reviewer.rulings.anchors import describe_verdict
from reviewer.rulings.listing import claim_state, notes
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import Subject

_HEADER = ("Subject", "When ruled", "Call", "Reason", "Status", "By", "Date", "Ruling")
_LONGEST_REPEATED = 500


def call_blocks(rulings: Sequence[Ruling], standing: Standing) -> Iterator[str]:
    by_run: dict[str, list[Claim]] = defaultdict(list)
    followed_up: list[Claim] = []
    for claim in (claim for ruling in rulings for claim in standing.claims_of(ruling)):
        in_a_run = claim.subject.kind in ("finding", "verdict")
        (by_run[claim.subject.scope] if in_a_run else followed_up).append(claim)
    groups = [(f"Run {run_id}", by_run[run_id]) for run_id in sorted(by_run, key=_natural)]
    groups += [("Changes and audit items", followed_up)] if followed_up else []
    explained: set[str] = set()
    for heading, claims in groups:
        yield f"### {markdown.escape(heading)}"
        yield markdown.table(
            _HEADER, [_row(claim, standing, explained) for claim in sorted(claims, key=_turn)]
        )


def _natural(name: str) -> tuple[str, str]:
    """Sorts run 2 before run 10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(30), name), name


def _subject_now(claim: Claim) -> Subject:
    return claim.target or claim.subject


def _turn(claim: Claim) -> tuple[bool, str, tuple[str, str]]:
    subject = _subject_now(claim)
    return subject.kind != "verdict", subject.scope, _natural(subject.id)


def _row(claim: Claim, standing: Standing, explained: set[str]) -> list[str]:
    """`explained` gathers the rulings whose reason has been given, so that a long one is given once."""
    ruling, subject = claim.ruling, _subject_now(claim)
    is_repeat = ruling.id in explained and len(ruling.why) > _LONGEST_REPEATED
    explained.add(ruling.id)
    name = f"{subject.scope}/{subject.id}" if subject.kind == "audit" else subject.id
    return [
        f"{subject.kind} {name}",
        _as_it_was(claim),
        ruling.headline,
        f"As given above for ruling {ruling.id}." if is_repeat else ruling.why,
        "; ".join(filter(None, [claim_state(claim, standing), claim.note, *notes(ruling)])),
        ruling.author_name,
        ruling.date,
        ruling.id,
    ]


def _as_it_was(claim: Claim) -> str:
    anchor = claim.anchor
    if anchor.get("verdict"):
        return describe_verdict(anchor)
    parts = (("", "type"), ("at ", "page"), ("on ", "element"))
    return " ".join(word + anchor[key] for word, key in parts if anchor.get(key))

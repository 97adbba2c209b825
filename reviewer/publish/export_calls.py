"""The export's table of calls, in the order of their runs. Calls on changes and audit items come last."""

import re
from collections.abc import Iterator, Sequence

from reviewer.common import markdown
from reviewer.rulings.anchors import describe_verdict
from reviewer.rulings.listing import claim_state, notes
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import Subject

_HEADER = ("Run", "Subject", "When ruled", "Call", "Reason", "Status", "By", "Date", "Ruling")
_LONGEST_REPEATED = 500


def call_blocks(rulings: Sequence[Ruling], standing: Standing) -> Iterator[str]:
    """Write the table, if there is any call."""
    claims = sorted((claim for ruling in rulings for claim in standing.claims_of(ruling)), key=_turn)
    explained: set[str] = set()
    if claims:
        yield markdown.table(_HEADER, [_row(claim, standing, explained) for claim in claims])


def _natural(name: str) -> tuple[str, str]:
    """Sorts run 2 before run 10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(30), name), name


def _subject_now(claim: Claim) -> Subject:
    return claim.target or claim.subject


def _run_of(subject: Subject) -> str:
    return subject.scope if subject.kind in ("finding", "verdict") else ""


def _turn(claim: Claim) -> tuple[bool, tuple[str, str], bool, tuple[str, str]]:
    subject = _subject_now(claim)
    return not _run_of(subject), _natural(subject.scope), subject.kind != "verdict", _natural(subject.id)


def _row(claim: Claim, standing: Standing, explained: set[str]) -> list[str]:
    """`explained` gathers the rulings whose reason has been given, so that a long one is given once."""
    ruling, subject = claim.ruling, _subject_now(claim)
    is_repeat = ruling.id in explained and len(ruling.why) > _LONGEST_REPEATED
    explained.add(ruling.id)
    name = f"{subject.scope}/{subject.id}" if subject.kind == "audit" else subject.id
    return [
        _run_of(subject),
        f"{subject.kind} {name}",
        as_it_was(claim),
        ruling.headline,
        f"As given above for ruling {ruling.id}." if is_repeat else ruling.why,
        "; ".join(filter(None, [claim_state(claim, standing), claim.note, *notes(ruling)])),
        ruling.author_name,
        ruling.date,
        ruling.id,
    ]


def as_it_was(claim: Claim) -> str:
    """Describe the verdict or finding as it was when the call was made."""
    anchor = claim.anchor
    if anchor.get("verdict"):
        return describe_verdict(anchor)
    parts = (("", "type"), ("at ", "page"), ("on ", "element"))
    return " ".join(word + anchor[key] for word, key in parts if anchor.get(key))

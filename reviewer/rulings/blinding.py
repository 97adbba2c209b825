"""Blind triage: who is blind, and the pseudonyms that they see."""

import hashlib
from typing import TYPE_CHECKING

from reviewer.rulings.record import Record
from reviewer.rulings.ruling import UNBLINDING, Ruling

if TYPE_CHECKING:
    from reviewer.rulings.writer import RulingWriter


def blind_label(seed: int, run_id: str, finding_id: str) -> str:
    """Make a finding's pseudonym. DuckDB's md5 gives the same, so a query can sort by it."""
    return hashlib.md5(f"{seed}/{run_id}/{finding_id}".encode(), usedforsecurity=False).hexdigest()[:8]


def unblind(writer: "RulingWriter", why: str = "") -> Ruling:
    """Record that the writer's author has stopped ruling blind."""
    with writer.record.writing():
        return writer.write(UNBLINDING, UNBLINDING, why)


def is_blinded(record: Record, author: str) -> bool:
    """Tell whether an author has made blind calls, and not unblinded since."""
    own = rulings_by(record, author)
    last_blind = max((ruling.moment for ruling in own if ruling.is_blind), default="")
    return last_blind > max((ruling.moment for ruling in own if ruling.kind == UNBLINDING), default="")


def rulings_by(record: Record, author: str) -> list[Ruling]:
    return [ruling for ruling in record.rulings if ruling.author == author]

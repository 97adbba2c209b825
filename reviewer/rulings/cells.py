"""Overturning all the runs in which a detector was shown a defect, as one ruling with one undo."""

from collections.abc import Sequence

from reviewer.rulings.record import Record
from reviewer.rulings.subjects import Subject


def overturnings(record: Record, verdicts: Sequence[Subject]) -> dict[str, list[Subject]]:
    """Give the verdicts that overturning to "miss" and to "hit" would change. The likelier wish is first.

    Where any run has credit, that is to take it away. A run with no fair try is changed only among its like.
    """
    anchors = record.anchors.make(verdicts)
    fair = {one: now for one, now in anchors.items() if now["verdict"] != "short"} or anchors
    to_hit = [one for one, now in fair.items() if now["verdict"] != "hit"]
    if credited := [one for one, now in fair.items() if now["verdict"] == "hit" or now.get("noticed")]:
        ways = {"miss": credited, "hit": to_hit}
    else:
        ways = {"hit": to_hit, "miss": [one for one, now in fair.items() if now["verdict"] != "miss"]}
    return {to: subjects for to, subjects in ways.items() if subjects}

"""Marks that depend on the rulings as well as on the row."""

from collections.abc import Mapping
from typing import Any

from reviewer.rulings.subjects import Subject
from reviewer.tui import symbols
from reviewer.tui.state.open_study import Review


def ruled_class_mark(review: Review, finding: Mapping[str, Any]) -> symbols.Mark:
    """Return a finding's class, which also says so if the verdict that it bears on was overturned."""
    text, style = symbols.class_mark(finding)
    defect_id = finding["defect_id"]
    if defect_id and review.call(Subject("verdict", finding["run_id"], defect_id)) == "overturned":
        if finding["class"] == "hit":
            return "✗ hit, overturned", "red"
        return "◌ miss overturned", "green"
    return text, style

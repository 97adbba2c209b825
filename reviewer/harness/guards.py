"""What must stay the same through a study, and what it may cost."""

import re
from collections.abc import Sequence
from typing import Any

from reviewer.common.text import quoted
from reviewer.harness.halt import Halt
from reviewer.store.store import Row

VERSION_CHANGED = "the detector's version changed"
_TOOL = re.compile(r"\D*")
# Costs such as 0.1 don't add up exactly.
_ROUNDING = 1e-9


def latest(runs: Sequence[Row], column: str) -> Any:
    """Find a column's value in the last run that worked and has one."""
    having = [run for run in runs if run["status"] == "ok" and run.get(column)]
    in_order = sorted(having, key=lambda run: str(run["started_at"] or ""))
    return in_order[-1][column] if in_order else None


def version_change(runs: Sequence[Row], population: str, version: str, are_samples: bool) -> str | None:
    """Describe how a version differs from earlier runs', if it does.

    Populations that are samples share a detector, unless their versions name different tools.
    """
    expected = latest([run for run in runs if (run["population"] or "") == population], "detector_version")
    if expected is None and are_samples:
        same_tool = [run for run in runs if _tool(run["detector_version"] or "") == _tool(version)]
        expected = latest(same_tool, "detector_version")
    if expected in (None, version):
        return None
    return f"{VERSION_CHANGED} from {quoted(expected)} to {quoted(version)}"


def _tool(version: str) -> list[str]:
    return _TOOL.findall(version)[:1]


def check_budget(runs: Sequence[Row], most: float, unpriced: str | None) -> None:
    """Stop before an arm that would pass the limit if it cost as much as the dearest so far."""
    if unpriced:
        raise Halt(
            f"The run {quoted(unpriced)} reported no cost, so --max-cost can't be kept.",
            "Have the command write a cost in $REVIEWER_OUTPUT/runs.csv, or leave --max-cost out.",
        )
    total = sum(run["cost"] or 0 for run in runs)
    dearest = max(((run["cost"] or 0) / attempts(run) for run in runs), default=0)
    if total >= most or total + dearest > most + _ROUNDING:
        raise Halt(
            f"The study has cost {total:g}, and another arm may cost {dearest:g}: --max-cost is {most:g}.",
            "Raise it and run again to carry on.",
        )


def attempts(run: Row) -> int:
    """Count how many times a run's arm ran to an end."""
    return int(run.get("attempts") or 1)

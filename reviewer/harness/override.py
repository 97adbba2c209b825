"""Going on past a halt, which takes a deviation on the record."""

from reviewer.common.errors import ReviewerError
from reviewer.store.store import Row
from reviewer.workspace import Workspace

HOW = (
    "record why with `reviewer deviation --planned … --did … --why … --seen …`, "
    "and run again with --override ID."
)


def checked_deviation(workspace: Workspace, ruling_id: str) -> str:
    """Give the full id of a deviation, after checking that it stands."""
    ruling = workspace.record.find(ruling_id)
    status = workspace.record.standing.status(ruling)
    if ruling.kind != "deviation" or status != "current":
        raise ReviewerError(f"The ruling {ruling.id} is a {status} {ruling.kind}. To override a halt, {HOW}")
    return ruling.id


def is_settled(workspace: Workspace, run: Row) -> bool:
    """Tell whether a run worked, or a deviation that still stands leaves it failed."""
    if run["status"] == "ok":
        return True
    standing = workspace.record.standing
    deviation = standing.by_id.get(run.get("deviation") or "")
    return deviation is not None and not standing.is_withdrawn(deviation.id)

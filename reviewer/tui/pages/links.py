"""Where a link can lead. Pages link to each other in circles, so a link is only data.

directory.py says which function writes each page.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from reviewer.rulings.subjects import DISPUTED, Subject

if TYPE_CHECKING:
    from reviewer.followup.views.board import AuditItem, ChangeItem
    from reviewer.freeze.health import Health
    from reviewer.freeze.manifest import Amendment, Manifest
    from reviewer.freeze.problems import Problem
    from reviewer.results.assertions import CheckedAssertion
    from reviewer.store.groups import Groups
    from reviewer.study.domain import Caveat


class Queue(NamedTuple):
    """A view of the Triage tab."""

    kind: Literal["finding", "verdict"] = "finding"
    filter: str = ""
    grouped: bool = False


DISPUTES = f"call:{DISPUTED}"


class Screenshot(NamedTuple):
    """A picture, by its path in the study. It opens outside the app."""

    path: str
    shows: str = ""


class Task(NamedTuple):
    """One of the TASKS."""

    name: str


TASKS = {
    "plant": "Plant defects in a running app, and test a detector",
    "walk": "Walk an app with personas",
    "import": "Import reports or traces",
    "report": "Write the report",
    "open": "Open another study",
}


class ToCase(NamedTuple):
    """A defect's verdicts in some runs, of which the first is explained."""

    defect_id: str
    run_ids: Sequence[str]


class ToRun(NamedTuple):
    """A run, perhaps with the cursor on one of its findings."""

    run_id: str
    finding_id: str | None = None


class ToSession(NamedTuple):
    """A session's timeline, with what matters to a defect or a finding marked."""

    run_id: str
    session_id: str
    defect_id: str | None = None
    finding_id: str | None = None
    beside_control: bool = False


class ToProof(NamedTuple):
    caveat: "Caveat"
    run_id: str
    defect_id: str


class ToSurvey(NamedTuple):
    """What a study has while it has no verdicts."""


class ToGroup(NamedTuple):
    groups: "Groups"
    number: int


class ToFile(NamedTuple):
    path: Path
    line: int | None


# Most pages are about one thing, which is then their address. A Subject is a finding, a verdict or a
# ruling. Health leads to the checks, and a string is a remark that is shown as it is.
Address: TypeAlias = """(
    Subject | Health | Manifest | Amendment | Problem | CheckedAssertion | ChangeItem | AuditItem | str
    | ToCase | ToRun | ToSession | ToProof | ToSurvey | ToGroup | ToFile
)"""
Destination: TypeAlias = "Address | Queue | Screenshot | Task"


def subject_of(row: Mapping[str, Any]) -> Subject:
    """Return the finding or verdict that a row stands for. A blind row has no run."""
    if "finding_id" in row:
        return Subject("finding", row.get("run_id", ""), row["finding_id"])
    return Subject("verdict", row["run_id"], row["defect_id"])

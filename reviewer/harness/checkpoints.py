"""What must hold before the first arm and after each: the study's record, and its assertions."""

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.freeze.manifest import read_manifest
from reviewer.freeze.problems import Problem
from reviewer.freeze.state import frozen_assertions
from reviewer.freeze.verifying import verify
from reviewer.harness import override
from reviewer.harness.halt import Halt
from reviewer.results.assertions import CheckedAssertion, check_assertions, how_to_override
from reviewer.workspace import Workspace

_MOST_PROBLEMS = 20


def record_problems(workspace: Workspace) -> set[Problem]:
    """Find what `verify` would report. A study that isn't frozen has no problems."""
    try:
        return set(verify(workspace.folder, workspace).problems)
    except ReviewerError:
        # Only `verify` tells a study that was never frozen from one whose manifest was deleted.
        if read_manifest(workspace.folder) is None:
            return set()
        raise


def require_intact(workspace: Workspace, tolerated: set[Problem]) -> None:
    """Halt if the study fails `verify` in any other way than those tolerated."""
    if problems := sorted(record_problems(workspace) - tolerated):
        raise Halt(
            "The study fails `reviewer verify`:",
            *(f"  {p.code}: {one_line(p.path)}. {p.message}" for p in problems[:_MOST_PROBLEMS]),
            "If you changed a frozen file on purpose, record that with `reviewer amend --why TEXT`.",
            f"To run in spite of it, {override.HOW}",
        )


def require_assertions(workspace: Workspace) -> list[CheckedAssertion]:
    """Halt if an assertion fails, and otherwise return them all. No flag of the harness gets past this."""
    checked = check_assertions(workspace, assertions=frozen_assertions(workspace))
    lines = []
    for assertion in checked:
        if assertion.result == "fails":
            lines.append(f"The assertion {quoted(assertion.id)} fails: {one_line(assertion.says, 1000)}")
            lines += (assertion.error or "").splitlines()
            lines.append(f"To go on in spite of it, record `{how_to_override(assertion.id)}`, and run again.")
    if lines:
        raise Halt(*lines, "If its runs are not all made yet, its query should give null until they are.")
    return checked

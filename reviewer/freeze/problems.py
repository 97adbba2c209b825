"""What a check found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Code = Literal[
    "changed",
    "missing",
    "commit_mismatch",
    "chain_broken",
    "ruling_changed",
    "baseline_changed",
    "results_changed",
    "stamp_invalid",
]


class Problem(NamedTuple):
    code: Code
    path: str
    message: str


@dataclass
class Verification:
    """Problems fail it. Notes say what else a reader should know, and what it couldn't check."""

    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The runs that were edited or removed after they were on record. An amendment doesn't clear this.
    edited_runs: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems

    def fail(self, code: Code, path: str, message: str) -> None:
        self.problems.append(Problem(code, path, message))

    def as_json(self) -> dict[str, object]:
        problems = [problem._asdict() for problem in self.problems]
        return {"ok": self.ok, "problems": problems, "notes": self.notes, "edited_runs": self.edited_runs}


def some_of(names: Sequence[str], most: int = 10) -> str:
    """Join the first few names, and count the rest."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest

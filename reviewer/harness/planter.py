"""What the harness asks of a way to plant defects."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from reviewer.common.processes import Tick
from reviewer.harness.plan import Arm
from reviewer.store.store import Row


@dataclass(frozen=True)
class Site:
    """Where a detector meets an arm's defects.

    Its command runs in `folder`, with `variables` added to its environment. Paths in its results are
    made relative to the `roots`.
    """

    folder: Path
    variables: Mapping[str, str]
    roots: Sequence[Path]


class Planter(Protocol):
    # The columns that it gives each run.
    facts: Row

    def prepare(self, arms: Sequence[Arm], runs: Sequence[Row], may_deviate: bool) -> bool:
        """Raise unless it can plant all these arms. Tell whether they depart from the earlier runs."""

    def planted(self, defects: Sequence[str], scratch: Path, tick: Tick) -> AbstractContextManager[Site]:
        """Keep these defects in place for the length of a block. Raises BrokenArm."""

"""Trying another criterion."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from reviewer.common.job import Job
from reviewer.results.tally import Tallies
from reviewer.store.store import Row, Store
from reviewer.study.settings import Criterion, Settings, with_criterion
from reviewer.workspace import Workspace


class Trial(NamedTuple):
    """What another criterion would do. `moves` has each verdict that differs, as it is and as it would be."""

    before: Criterion
    after: Criterion
    moves: list[tuple[Row, Row]]
    # The tallies that it would give, as ruled.
    tallies: Tallies

    @property
    def changes(self) -> dict[str, Any]:
        return {
            key: value for key, value in self.after._asdict().items() if value != getattr(self.before, key)
        }

    def wording(self, criterion: Criterion) -> str:
        return ", ".join(f"{key} = {str(getattr(criterion, key)).lower()}" for key in self.changes)

    @property
    def direction(self) -> str:
        """Say whom the change would favour, in the words of a deviation."""
        steps = {_credit(after) - _credit(before) for before, after in self.moves}
        gained, lost = max(steps, default=0) > 0, min(steps, default=0) < 0
        if gained != lost:
            return "favourable" if gained else "conservative"
        return "unknown" if self.moves else "neutral"


def _credit(verdict: Row) -> int:
    """Locating a defect is worth more than noticing it, and that more than neither."""
    return bool(verdict["noticed"]) + bool(verdict["verdict"] == "hit")


@contextmanager
def ruled_under(workspace: Workspace, settings: Settings, job: Job | None = None) -> Iterator[Store]:
    """Give the store with its calls, scored again if these settings aren't the study's."""
    if settings == workspace.settings:
        yield workspace.record.ruled()
        return
    with workspace.store.rescored(settings, job) as trial:
        yield workspace.record.ruled_on(trial)


def try_criterion(workspace: Workspace, values: Mapping[str, Any], job: Job | None = None) -> Trial:
    """Score the study with some of its criterion changed. This writes nothing."""
    settings = with_criterion(workspace.settings, values, "The criterion")
    with ruled_under(workspace, settings, job) as trial:
        pairs = zip(workspace.store.query("tried_verdicts"), trial.query("tried_verdicts"), strict=True)
        moves = [(old, new) for old, new in pairs if old != new]
        return Trial(workspace.settings.criterion, settings.criterion, moves, Tallies.of(trial))

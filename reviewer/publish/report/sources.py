"""What the report's figures are worked out from. Each part is read once, and only if it is used."""

from functools import cached_property

from reviewer.common.job import Job
from reviewer.results.statistics import Statistics
from reviewer.results.tally import Tallies
from reviewer.rulings.ruling import Ruling
from reviewer.store.store import Row
from reviewer.workspace import Workspace


class Sources:
    def __init__(self, workspace: Workspace, job: Job) -> None:
        self.workspace = workspace
        self.store = workspace.store
        self.job = job

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies.of(self.workspace.record.ruled())

    @cached_property
    def statistics(self) -> Statistics:
        return Statistics.of(self.store, self.job)

    @cached_property
    def sizes(self) -> Row:
        return self.store.query("report_sizes")[0]

    @cached_property
    def rate_verdicts(self) -> dict[tuple[str, str], Row]:
        return {(row["run_id"], row["defect_id"]): row for row in self.store.query("rate_verdicts")}

    @cached_property
    def deviations(self) -> list[Ruling]:
        """Those that stand, oldest first."""
        record = self.workspace.record
        return [r for r in record.rulings if r.kind == "deviation" and record.standing.status(r) == "current"]

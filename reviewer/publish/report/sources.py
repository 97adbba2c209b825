"""What the report's figures are worked out from. Each part is read once, and only if it is used."""

from functools import cached_property

from reviewer.common.job import Job
from reviewer.freeze.manifest import Manifest, read_manifest
from reviewer.freeze.state import frozen_assertions
from reviewer.results.answer import DefectAnswer, DetectorAnswer, defect_answers
from reviewer.results.assertions import CheckedAssertion, check_assertions
from reviewer.results.compare import Comparison
from reviewer.results.gathering import gathered
from reviewer.results.statistics import Statistics
from reviewer.results.tally import Tallies
from reviewer.results.user_sql import UserSql
from reviewer.store.store import Row
from reviewer.workspace import Workspace


class Sources:
    """One open study, and the results that its report has asked for so far."""

    def __init__(self, workspace: Workspace, job: Job) -> None:
        self.workspace = workspace
        self.store = workspace.record.ruled()
        self.job = job
        # The charts that the template has drawn, by the name of their file.
        self.charts: dict[str, str] = {}
        # The named figures that are worked out already.
        self.figures: dict[str, object] = {}

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies.of(self.store)

    @property
    def leader(self) -> DetectorAnswer:
        """The only detector, or the best of several."""
        return next(iter(self.tallies.answer.detectors), self.tallies.answer.whole)

    @cached_property
    def defect_answers(self) -> dict[str, dict[str | None, DefectAnswer]]:
        """Each defect that has a run, with what each of the answer's detectors made of it."""
        by_defect: dict[str, dict[str | None, DefectAnswer]] = {}
        for one in defect_answers(self.store, self.tallies.answer.is_pooled):
            by_defect.setdefault(one.defect_id, {})[one.population] = one
        return by_defect

    @cached_property
    def statistics(self) -> Statistics:
        return Statistics.of(self.store, self.job)

    @property
    def comparison(self) -> Comparison:
        return self.statistics.comparison

    @property
    def compares_detectors(self) -> bool:
        """Whether the populations are different tools, whose hits must not be added up."""
        return self.tallies.answer.rivals

    @cached_property
    def sizes(self) -> Row:
        return self.store.query("report_sizes")[0]

    @cached_property
    def verdicts(self) -> list[Row]:
        return self.store.query("report_verdicts")

    @property
    def has_one_run_each(self) -> bool:
        """Whether each defect has exactly one verdict, so that there is nothing to add up."""
        return len(self.verdicts) == len({one["defect_id"] for one in self.verdicts}) == self.sizes["defects"]

    @cached_property
    def rate_verdicts(self) -> dict[tuple[str, str], Row]:
        return {(row["run_id"], row["defect_id"]): row for row in self.store.query("rate_verdicts")}

    @cached_property
    def session_counts(self) -> list[Row]:
        with gathered(self.store):
            return self.store.query("report_sessions")

    @cached_property
    def screenshots(self) -> list[Row]:
        return self.store.query("report_screenshots")

    @cached_property
    def manifest(self) -> Manifest | None:
        return read_manifest(self.workspace.folder)

    @cached_property
    def assertions(self) -> list[CheckedAssertion]:
        return check_assertions(self.workspace, self.job, frozen_assertions(self.workspace))

    @cached_property
    def user_sql(self) -> UserSql:
        return UserSql(self.workspace)

    def chart_notes(self, *notes: str | None) -> list[str]:
        """List a chart's notes. It may be pasted elsewhere, so it carries its own warning."""
        kept = [note for note in notes if note]
        return [*kept, "Synthetic data."] if self.workspace.settings.synthetic else kept

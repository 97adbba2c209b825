"""One start of the detector, and what came of it. An arm may take several."""

import tempfile
import time
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from reviewer.common.fingerprints import digest
from reviewer.common.processes import Tick
from reviewer.harness.attempt import Attempt, Detector
from reviewer.harness.briefing import Briefing
from reviewer.harness.halt import BrokenArm
from reviewer.harness.plan import Arm
from reviewer.harness.plant.suites import Launch, Start, Suite
from reviewer.harness.proxy.planter import ProxySite
from reviewer.harness.proxy.sightings import Sightings
from reviewer.importing.output import EXIT_STATUS_TEST, Output
from reviewer.runs.tables import Cells
from reviewer.scanners.cases import FAILED, PASSED
from reviewer.scanners.scan import TEST_FAILED
from reviewer.store.store import Row


def alarm_of(finding: Cells) -> str:
    """Name a finding so that its repeat has the same name. That of a failed test is the test's."""
    if finding["type"] == TEST_FAILED and finding.get("fingerprint"):
        return str(finding["fingerprint"])
    return digest([finding.get(column) or "" for column in ("type", "page", "element")])


@dataclass
class Trial:
    """`starts` are in order of time."""

    output: Output
    sightings: Sightings
    facts: Row
    starts: list[Start]
    was_in_order: bool
    seconds: float
    last_lines: list[str]

    @property
    def outcomes(self) -> dict[str, str]:
        return {row["test"]: row["outcome"] for row in self.output.tables.tested}

    @property
    def passed(self) -> set[str]:
        return {name for name, outcome in self.outcomes.items() if outcome == PASSED}

    @property
    def failed(self) -> set[str]:
        return {name for name, outcome in self.outcomes.items() if outcome == FAILED}

    @property
    def alarms(self) -> set[str]:
        return {alarm_of(row) for row in self.output.tables.findings if row.get("certainty") != "possible"}

    @property
    def is_status_only(self) -> bool:
        return EXIT_STATUS_TEST in self.outcomes

    def start_before(self, moment: float) -> Start | None:
        position = bisect_right(self.starts, moment, key=lambda start: start.time)
        return self.starts[position - 1] if position else None

    def test_at(self, moment: float) -> str | None:
        """Name the test that was running, if tests ran in order. It is None before the first."""
        start = self.start_before(moment)
        return start.name if start else None


@dataclass(frozen=True)
class Trier:
    """Starts the detector for one arm, in folders under `scratch`. The last log goes to `kept`.

    `told` is the arm as the detector's variables have it.
    """

    arm: Arm
    told: Arm
    suite: Suite
    detector: Detector
    briefing: Briefing
    scratch: Path
    kept: Path
    tick: Tick
    reports_in_control: int = 0

    def run(
        self,
        planted: AbstractContextManager[ProxySite],
        handles: Sequence[str] | None = None,
        in_order: bool = False,
    ) -> Trial:
        """Raises BrokenArm."""
        started = time.monotonic()
        scratch = Path(tempfile.mkdtemp(dir=self.scratch))
        attempt = Attempt(self.told, self.briefing, scratch)
        launch = Launch(attempt.output_folder, scratch, handles, in_order)
        try:
            with planted as site:
                words = [
                    word.replace("{url}", site.variables["REVIEWER_URL"]).replace(
                        "{output}", str(launch.output)
                    )
                    for word in self.suite.command
                ]
                detector = self.detector._replace(command=(*words, *self.suite.arguments(launch)))
                variables = {
                    name: value
                    for name, value in site.variables.items()
                    if self.suite.uses_forward_proxy or "proxy" not in name.lower()
                }
                site = replace(site, variables=variables | self.suite.variables(launch))
                output = attempt.run(detector, site, self.reports_in_control, self.tick)
        finally:
            attempt.keep_output(self.kept)
        if site.sightings.outage:
            raise BrokenArm(
                f"the app doesn't answer ({site.sightings.outage})", "Start it, or let --serve start it."
            )
        starts = sorted(self.suite.starts(output.tests, launch), key=lambda start: start.time)
        return Trial(
            output,
            site.sightings,
            attempt.facts,
            starts,
            in_order or len({start.name for start in starts}) == 1,
            time.monotonic() - started,
            attempt.last_lines,
        )

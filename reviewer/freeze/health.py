"""The state of a study's record at a glance: its checks, its notices, and what awaits an amendment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.rulings.subjects import DISPUTED, Subject
from reviewer.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.freeze.manifest import Manifest
    from reviewer.freeze.problems import Verification
    from reviewer.results.assertions import CheckedAssertion
    from reviewer.results.tally import Tallies
    from reviewer.rulings.record import Record
    from reviewer.rulings.status import Standing


class Health(NamedTuple):
    """`failure` says why the checks could not run, `unloadable` why the newest files can't be read."""

    checked: bool = False
    manifest: "Manifest | None" = None
    verification: "Verification | None" = None
    failure: str = ""
    unamended: bool = False
    first_registered: "Tallies | None" = None
    notices: tuple[str, ...] = ()
    assertions: "tuple[CheckedAssertion, ...]" = ()
    unloadable: str = ""

    @property
    def next_step(self) -> str:
        """What the key for amending does."""
        return "freeze" if self.checked and not self.manifest and not self.failure else "amend"

    @property
    def faults(self) -> list[str]:
        """A line for each check that failed."""
        faults = [fault for fault in (self.unloadable, self.failure) if fault]
        if self.verification:
            faults += [f"{problem.code}: {problem.path}" for problem in self.verification.problems]
        return faults

    @property
    def notes(self) -> list[str]:
        """What is probably a mistake, or should be known, though it fails no check."""
        return [*self.notices, *(self.verification.notes if self.verification else ())]

    @property
    def edited_runs(self) -> Sequence[str]:
        """The runs whose results were edited or removed after they went on record."""
        return self.verification.edited_runs if self.verification else ()

    @property
    def failed_assertions(self) -> "list[CheckedAssertion]":
        """Those that fail, and that no deviation overrides."""
        return [assertion for assertion in self.assertions if assertion.result == "fails"]


class Backlog(NamedTuple):
    """Rulings that no amendment holds, subjects in dispute by kind, and calls that went stale."""

    pending: int = 0
    disputed: Counter[str] = Counter()
    stale: int = 0


def has_manifest(workspace: Workspace) -> bool:
    """Say whether the study was ever frozen, without loading the code that reads a manifest."""
    return (workspace.folder / "freeze" / "MANIFEST.json").exists()


def check_health(workspace: Workspace) -> Health:
    """Gather the notices, check the assertions, and verify the record if the study is frozen."""
    from reviewer.freeze.manifest import read_manifest
    from reviewer.freeze.state import first_registered, frozen_assertions, is_unamended
    from reviewer.freeze.verifying import verify
    from reviewer.results.assertions import check_assertions

    health = Health(checked=True, notices=tuple(workspace.notices()))
    try:
        health = health._replace(manifest=read_manifest(workspace.folder))
        assertions = check_assertions(workspace, None, frozen_assertions(workspace))
        health = health._replace(assertions=tuple(assertions))
        health = health._replace(verification=verify(workspace.folder, workspace))
        return health._replace(
            unamended=is_unamended(workspace.folder), first_registered=first_registered(workspace)
        )
    except ReviewerError as error:
        # A study that was never frozen has nothing to verify, and that is no fault.
        return health._replace(failure=str(error)) if has_manifest(workspace) else health


def count_backlog(record: "Record", health: Health, passed_on: Mapping[Subject, str]) -> Backlog:
    """Count the rulings that are pending, and the calls that are disputed or stale."""
    standing = record.standing
    # A dispute between a hit and its findings is one dispute, and is counted on the hit.
    disputed = {one for one, call in passed_on.items() if call == DISPUTED and one.kind == "verdict"}
    stale = 0
    for subject in standing.subjects():
        claims = standing.history(subject)
        if len(claims) > 1 and standing.call(subject) == DISPUTED:
            disputed.add(subject)
        stale += sum(claim.target is None and standing.claim_status(claim) == "stale" for claim in claims)
    pending = pending_rulings(standing, health.manifest)
    return Backlog(len(pending), Counter(one.kind for one in disputed), stale)


def pending_rulings(standing: "Standing", manifest: "Manifest | None") -> set[str]:
    """Give the ids of the rulings that await an amendment."""
    from reviewer.rulings.status import ruling_subjects

    unheld = set(standing.by_id) - manifest.held_rulings if manifest else set()
    # A ruling that was undone before any amendment held it leaves nothing to amend, and nor does its undoing.
    undone = {id for id in unheld if standing.is_withdrawn(id)}
    undoing = {id for id in unheld if undone.intersection(ruling_subjects(standing.by_id[id]))}
    return unheld - undone - undoing

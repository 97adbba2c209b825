"""The state of the record, as the top of the screen shows it at all times."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.rulings.subjects import DISPUTED
from reviewer.tui.state.open_study import Review

if TYPE_CHECKING:
    from reviewer.freeze.manifest import Manifest
    from reviewer.freeze.problems import Verification
    from reviewer.results.tally import Tallies


class Health(NamedTuple):
    """`failure` says why the checks could not run, `unloadable` why the newest files can't be read."""

    checked: bool = False
    manifest: "Manifest | None" = None
    verification: "Verification | None" = None
    failure: str = ""
    unamended: bool = False
    first_registered: "Tallies | None" = None
    notices: tuple[str, ...] = ()
    unloadable: str = ""

    @property
    def next_step(self) -> str:
        """What the key for amending does."""
        return "freeze" if self.checked and not self.manifest and not self.failure else "amend"

    @property
    def faults(self) -> list[str]:
        problems = [f"{p.code}: {p.path}" for p in self.verification.problems] if self.verification else []
        return [fault for fault in (self.unloadable, self.failure, *problems) if fault]


class Backlog(NamedTuple):
    """Rulings that no amendment holds, subjects in dispute by kind, and calls that went stale."""

    pending: int = 0
    disputed: Counter[str] = Counter()
    stale: int = 0


def check_health(review: Review) -> Health:
    from reviewer.freeze.manifest import read_manifest
    from reviewer.freeze.state import first_registered, is_unamended
    from reviewer.freeze.verifying import verify

    review.wait_for_record()
    health = Health(checked=True, notices=tuple(review.workspace.notices()))
    try:
        health = health._replace(manifest=read_manifest(review.folder))
        health = health._replace(verification=verify(review.folder, review.workspace))
        return health._replace(
            unamended=is_unamended(review.folder), first_registered=first_registered(review.workspace)
        )
    except ReviewerError as error:
        # A study that was never frozen has nothing to verify, and that is no fault.
        never_frozen = not (review.folder / "freeze" / "MANIFEST.json").exists()
        return health if never_frozen else health._replace(failure=str(error))


def count_backlog(review: Review, health: Health) -> Backlog:
    standing = review.record.standing
    held = health.manifest.held_rulings if health.manifest else None
    disputed, stale = Counter[str](), 0
    for subject in standing.subjects():
        claims = standing.history(subject)
        if len(claims) > 1 and standing.call(subject) == DISPUTED:
            disputed[subject.kind] += 1
        stale += sum(claim.target is None and standing.claim_status(claim) == "stale" for claim in claims)
    return Backlog(0 if held is None else len(set(standing.by_id) - held), disputed, stale)

"""What a change to the frozen items does to verdicts, and to the calls made on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reviewer.common.errors import ReviewerError
from reviewer.freeze.entries import Change, Item
from reviewer.freeze.rescoring import is_criterion, is_scored, scored_under
from reviewer.results.diff import VerdictChange, verdict_changes
from reviewer.rulings.anchors import Anchors
from reviewer.rulings.status import Claim, Standing
from reviewer.store.store import Row
from reviewer.workspace import Workspace


@dataclass(frozen=True)
class Effects:
    """What the changes to items do. Only without `unknown` does an empty list mean no change.

    `scored_before` and `scored_after` are all of today's verdicts, under the old items and the new.
    """

    verdicts: list[VerdictChange] = field(default_factory=list)
    stale: list[Claim] = field(default_factory=list)
    # Overturnings that the changes make redundant, since the verdict is now what the call said.
    agreed: list[Claim] = field(default_factory=list)
    unknown: str | None = None
    scored_before: list[Row] | None = field(default=None, repr=False)
    scored_after: list[Row] = field(default_factory=list, repr=False)


def effects_of(
    workspace: Workspace,
    changes: Sequence[Change],
    contents: Mapping[Item, bytes],
    unlike_disk: Mapping[str, str | None],
) -> Effects:
    """Score today's results under the items before and after the changes, and compare.

    `unlike_disk` has the items whose hash, once the changes are made, isn't that of the file on disk.
    """
    # A results table that is pinned for the first time was there before; a new defects file was not.
    before = {c.path: c.before for c in changes if is_criterion(c.path) or (is_scored(c.path) and c.before)}
    after = {path: sha256 for path, sha256 in unlike_disk.items() if is_scored(path)}
    on_disk = workspace.store.query("compared_verdicts")
    if not before and not after:
        return Effects(scored_before=on_disk, scored_after=on_disk)
    try:
        old_verdicts, old = _score(workspace, after | before, contents)
        new_verdicts, new = _score(workspace, after, contents)
    except ReviewerError as error:
        return Effects(unknown=error.problems[0], scored_after=on_disk)
    claims: dict[str, list[Claim]] = {"stale": [], "agreed": []}
    for ruling in new.by_id.values():
        for then, now in zip(old.claims_of(ruling), new.claims_of(ruling), strict=False):
            status = new.claim_status(now)
            if status in claims and old.claim_status(then) not in (status, "withdrawn", "superseded"):
                claims[status].append(now)
    return Effects(
        verdicts=verdict_changes(old_verdicts, new_verdicts),
        stale=claims["stale"],
        agreed=claims["agreed"],
        scored_before=old_verdicts,
        scored_after=new_verdicts,
    )


def _score(
    workspace: Workspace, versions: Mapping[str, str | None], contents: Mapping[Item, bytes]
) -> tuple[list[Row], Standing]:
    for path, sha256 in versions.items():
        if sha256 and Item(path, sha256) not in contents:
            raise ReviewerError(f"The earlier content of {path} is not in git's history.")
    files = {path: contents[Item(path, sha256)] if sha256 else None for path, sha256 in versions.items()}
    with scored_under(workspace, files) as store:
        return store.query("compared_verdicts"), Standing(workspace.record.rulings, Anchors(store))

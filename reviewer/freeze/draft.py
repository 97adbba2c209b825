"""An amendment before it is written: what it puts on record, and all that was found out about that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reviewer.common.text import pluralise
from reviewer.freeze.chain import chain_paths
from reviewer.freeze.entries import Amendment, Change, HeldRuling, HeldSeal, Item
from reviewer.freeze.impact import Effects
from reviewer.freeze.manifest import Manifest, link_name
from reviewer.freeze.problems import some_of
from reviewer.freeze.run_changes import RunChanges
from reviewer.freeze.seal_checks import BrokenSeal
from reviewer.freeze.superseding import Supersession
from reviewer.results.assertions import CheckedAssertion
from reviewer.workspace import Workspace


@dataclass(frozen=True)
class Additions:
    """What an amendment puts on record. `left_broken` are the broken seals that it doesn't supersede."""

    changes: Sequence[Change]
    rulings: Sequence[HeldRuling]
    seals: Sequence[HeldSeal]
    supersession: Supersession
    left_broken: Sequence[BrokenSeal] = ()
    # For one that is rejoined: what it was in the other chain, its file there if git still has that,
    # and the items whose hash, once it is applied, isn't that of the file on disk.
    first: Amendment | None = None
    first_text: bytes | None = None
    unlike_disk: Mapping[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Draft:
    """`manifest` ends with the amendment, and `contents` has the items before and after it."""

    workspace: Workspace
    manifest: Manifest
    additions: Additions
    contents: Mapping[Item, bytes]
    effects: Effects
    runs: RunChanges
    assertions: list[CheckedAssertion]
    markdown: str = ""

    @property
    def amendment(self) -> Amendment:
        return self.manifest.amendments[-1]

    @property
    def number(self) -> int:
        return self.amendment.number

    @property
    def since(self) -> str:
        return f"since {link_name(self.number - 1)}"

    @property
    def paths(self) -> list[str]:
        """What to commit, once it is written."""
        return chain_paths(self.workspace.folder, self.manifest)

    @property
    def warnings(self) -> list[str]:
        """What its author should be told, whatever they meant to amend."""
        runs, supersession, warnings = self.runs, self.additions.supersession, []
        for run_ids, what in ((runs.edited, "edited"), (runs.removed, "removed")):
            if run_ids:
                warnings.append(f"{pluralise(len(run_ids), 'run')} {what} {self.since}: {some_of(run_ids)}.")
        if runs.moved:
            warnings.append(f"Apart from the frozen items, {pluralise(len(runs.moved), 'verdict')} moved.")
        if runs.unknown:
            warnings.append(f"It can't be told what the results' own changes did. {runs.unknown}")
        if superseded := [seal.run_id for seal in supersession.superseded]:
            moved = pluralise(len(supersession.verdicts), "verdict")
            warnings.append(f"Superseded the seal of {some_of(superseded)}, which moved {moved}.")
        if left := [one.seal.run_id for one in self.additions.left_broken]:
            warnings.append(
                f"Still unlike its seal, so `reviewer verify` fails: {some_of(left)}. Restore it, or amend "
                "again with the reason for that change, which supersedes the seal."
            )
        return warnings

"""Checks runs against their seals, and seals against the manifest, the stamps and git's history."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository
from reviewer.common.text import quoted
from reviewer.freeze.entries import HeldSeal
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.history import Revision
from reviewer.freeze.manifest import Manifest
from reviewer.freeze.problems import Code, Verification, some_of
from reviewer.freeze.run_content import RunContent, read_contents, result_tables
from reviewer.freeze.seal_files import SEAL_FORMAT, SEALS, Seal, read_seal
from reviewer.freeze.seal_summaries import SealSummary, altered_seals, standing_seals
from reviewer.store.store import Store

# The seals that a store is known to match, so that the app needn't read its runs again.
_matched_in: WeakKeyDictionary[Store, set[SealSummary]] = WeakKeyDictionary()


class BrokenSeal(NamedTuple):
    """A seal whose run has changed. `present` is the run as it is now, or None if it is gone."""

    seal: Seal
    present: RunContent | None

    @property
    def difference(self) -> str:
        if self.present is None:
            return "the run is gone"
        return self.present.covered_by(self.seal.format).difference_from(self.seal.content)


def broken_seals(folder: Path, store: Store | None, seals: Mapping[str, SealSummary]) -> list[BrokenSeal]:
    """Find those of these seals whose runs are no longer as they were sealed."""
    matched = _matched_in.setdefault(store, set()) if store else set()
    unchecked: dict[str, list[str]] = {}
    for path, seal in seals.items():
        if seal not in matched:
            unchecked.setdefault(seal.run_id, []).append(path)
    if not unchecked:
        return []
    broken = []
    with result_tables(folder, store) as tables:
        for run_id, present in read_contents(tables, list(unchecked)):
            for path in unchecked.pop(run_id):
                if present.covered_by(seals[path].format).digest == seals[path].digest:
                    matched.add(seals[path])
                else:
                    broken.append(BrokenSeal(read_seal(folder, path), present))
    gone = [BrokenSeal(read_seal(folder, path), None) for paths in unchecked.values() for path in paths]
    return broken + gone


def check_seals(
    result: Verification,
    files: WorkingFiles,
    manifest: Manifest,
    store: Store | None,
    repository: Repository | None,
    history: Sequence[Revision],
    stamped: Sequence[HeldSeal],
) -> None:
    """Add to `result` what is wrong with the seals and their runs. `stamped` are those that stamps list."""
    seals = standing_seals(files, manifest)
    for path, first in altered_seals(files, repository, history, [*manifest.held_seals, *stamped]).items():
        how = "edited" if files.hashes(path) else "deleted"
        noun = _noun(first.is_control).lower()
        result.fail(_code(first.is_control), path, f"The seal of {noun} {quoted(first.run_id)} was {how}.")
        seals.pop(path, None)
    try:
        broken = broken_seals(files.folder, store, seals)
    except ReviewerError as error:
        has_control = any(seal.is_control for seal in seals.values())
        result.fail(_code(has_control), SEALS, f"The sealed runs can't be read. {error.problems[0]}")
        return
    for one in broken:
        seal, is_control = one.seal, one.seal.content.is_control
        result.edited_runs.append(seal.run_id)
        result.fail(
            _code(is_control),
            seal.path,
            f"{_noun(is_control)} {quoted(seal.run_id)} differs from its seal: {one.difference}. "
            "Restore it, or supersede the seal with `reviewer amend --supersede RUN --why TEXT`.",
        )
    result.notes += _notes(seals)


def late_seals_note(run_ids: list[str]) -> str:
    return f"Sealed when a seeded run of the same pairing was already there: {some_of(run_ids)}."


def _notes(seals: Mapping[str, SealSummary]) -> list[str]:
    notes = []
    controls = [seal for seal in seals.values() if seal.is_control]
    # A control that was sealed in time isn't late for having a fuller seal too.
    in_time = {seal.run_id for seal in controls if not seal.seeded_runs}
    if late := sorted({seal.run_id for seal in controls} - in_time):
        notes.append(late_seals_note(late))
    whole = {seal.run_id for seal in seals.values() if seal.format == SEAL_FORMAT}
    if partial := sorted({seal.run_id for seal in controls} - whole):
        notes.append(
            f"Sealed by the first release, which left out sessions and events: {some_of(partial)}. "
            "`reviewer seal --all` covers them too."
        )
    return notes


def _code(is_control: bool) -> Code:
    return "baseline_changed" if is_control else "results_changed"


def _noun(is_control: bool) -> str:
    return "Control" if is_control else "Run"

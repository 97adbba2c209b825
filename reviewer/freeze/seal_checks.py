"""Checks runs against their seals, and seals against the manifest, the stamps and git's history."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from duckdb import DuckDBPyConnection

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.freeze.cover import Cover, left_out
from reviewer.freeze.entries import HeldSeal
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.manifest import Manifest
from reviewer.freeze.problems import Code, Verification, some_of
from reviewer.freeze.run_content import picture_hash, read_contents, result_tables
from reviewer.freeze.seal_files import SEALS, Seal, read_seal
from reviewer.freeze.seal_summaries import SealSummary, altered_seals, standing_seals
from reviewer.store.store import Store

# The seals whose rows some tables are known to have, so that the app needn't read its runs again.
_matched_in: WeakKeyDictionary[DuckDBPyConnection, set[SealSummary]] = WeakKeyDictionary()


class BrokenSeal(NamedTuple):
    """A seal whose run has changed, with a phrase that says how."""

    seal: Seal
    difference: str


def broken_seals(
    folder: Path, tables: DuckDBPyConnection, seals: Mapping[str, SealSummary]
) -> list[BrokenSeal]:
    """Find those of these seals whose runs are no longer as they were sealed."""
    files, matched = WorkingFiles(folder), _matched_in.setdefault(tables, set())
    unchecked: dict[Cover, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path, seal in seals.items():
        if seal not in matched or any(picture_hash(files, name) != sha256 for name, sha256 in seal.pictures):
            unchecked[seal.cover][seal.run_id].append(path)
    broken = []
    for cover, by_run in unchecked.items():
        for run_id, present in read_contents(folder, tables, list(by_run), cover):
            for path in by_run.pop(run_id):
                if present.digest == seals[path].digest:
                    matched.add(seals[path])
                else:
                    sealed = read_seal(folder, path)
                    broken.append(BrokenSeal(sealed, present.difference_from(sealed.content)))
        gone = (path for paths in by_run.values() for path in paths)
        broken += [BrokenSeal(read_seal(folder, path), "the run is gone") for path in gone]
    return broken


def partly_sealed(tables: DuckDBPyConnection, seals: Collection[SealSummary]) -> dict[str, set[str]]:
    """Name what each of these seals' runs has that none of its seals covers, for those that have any."""
    gaps = {cover: left_out(tables, cover) for cover in {seal.cover for seal in seals}}
    # A later seal covers all that an earlier one does.
    fullest = {seal.run_id: seal.cover for seal in sorted(seals, key=lambda seal: seal.cover.size)}
    return {run_id: gaps[cover][run_id] for run_id, cover in fullest.items() if run_id in gaps[cover]}


def check_seals(
    result: Verification,
    files: WorkingFiles,
    manifest: Manifest,
    store: Store | None,
    stamped: list[HeldSeal],
) -> None:
    """Add to `result` what is wrong with the seals and their runs. `stamped` are those that stamps list."""
    seals = standing_seals(files, manifest)
    for path, first in altered_seals(files, [*manifest.held_seals, *stamped]).items():
        how = "edited" if files.hashes(path) else "deleted"
        noun = _noun(first.is_control).lower()
        result.fail(_code(first.is_control), path, f"The seal of {noun} {quoted(first.run_id)} was {how}.")
        seals.pop(path, None)
    if not seals:
        return
    try:
        with result_tables(files.folder, store) as tables:
            broken, partial = broken_seals(files.folder, tables, seals), partly_sealed(tables, seals.values())
    except ReviewerError as error:
        has_control = any(seal.is_control for seal in seals.values())
        result.fail(_code(has_control), SEALS, f"The sealed runs can't be read. {error.problems[0]}")
        return
    for seal, difference in broken:
        is_control = seal.content.is_control
        result.edited_runs.append(seal.run_id)
        result.fail(
            _code(is_control),
            seal.path,
            f"{_noun(is_control)} {quoted(seal.run_id)} differs from its seal: {difference}. "
            "Restore it, or supersede the seal with `reviewer amend --supersede RUN --why TEXT`.",
        )
    result.notes += _notes(seals, partial)


def late_seals_note(run_ids: list[str]) -> str:
    return f"Sealed when a seeded run of the same pairing was already there: {some_of(run_ids)}."


def _notes(seals: Mapping[str, SealSummary], partial: Mapping[str, set[str]]) -> list[str]:
    notes = []
    controls = [seal for seal in seals.values() if seal.is_control]
    # A control that was sealed in time isn't late for having a fuller seal too.
    in_time = {seal.run_id for seal in controls if not seal.seeded_runs}
    if late := sorted({seal.run_id for seal in controls} - in_time):
        notes.append(late_seals_note(late))
    if partial:
        names = ", ".join(sorted(set().union(*partial.values())))
        notes.append(
            f"Sealed by an earlier release, which left out {names}: {some_of(sorted(partial))}. "
            "`reviewer seal --all` covers them too."
        )
    return notes


def _code(is_control: bool) -> Code:
    return "baseline_changed" if is_control else "results_changed"


def _noun(is_control: bool) -> str:
    return "Control" if is_control else "Run"

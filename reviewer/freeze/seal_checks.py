"""Checks controls against their seals, and seals against git's history.

The app asks after every change, so digests are remembered, and rows are read again only to explain
a difference.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository
from reviewer.common.text import pluralise, quoted
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.history import Revision
from reviewer.freeze.problems import Verification, some_of
from reviewer.freeze.seals import (
    BASELINES,
    Ask,
    Baseline,
    Seal,
    parse_seal,
    present_baselines,
    read_seal,
    seal_paths,
)
from reviewer.store.sql import lookup, model_sources
from reviewer.store.store import Row, Store
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings, read_settings

_RUNS_AT_ONCE = 200


class _Summary(NamedTuple):
    run_id: str
    seeded_runs: int
    digest: str

    @classmethod
    def of(cls, seal: Seal) -> "_Summary":
        return cls(seal.run_id, seal.seeded_runs, seal.baseline.digest)


# By the hash of a seal's file, or its object id in git.
_summaries: dict[str, _Summary] = {}
_digests_in: WeakKeyDictionary[Store, dict[str, str | None]] = WeakKeyDictionary()


def check_baselines(
    result: Verification,
    files: WorkingFiles,
    store: Store | None,
    repository: Repository | None,
    history: Sequence[Revision],
) -> None:
    folder = files.folder
    seals = {path: _summary_on_disk(files, path) for path in seal_paths(folder)}
    for path, first in _first_summaries(repository, history).items() if repository else ():
        if (now := seals.get(path)) != first:
            fault = f"The seal of control {quoted(first.run_id)} was {'edited' if now else 'deleted'}."
            result.fail("baseline_changed", path, fault)
            seals.pop(path, None)
    if not seals:
        return
    try:
        with sealed_tables(folder, store) as ask:
            digests = _digests_in.setdefault(store, {}) if store else {}
            _add_digests(digests, ask, [seal.run_id for seal in seals.values()])
            changed = {
                path: seal.run_id for path, seal in seals.items() if digests[seal.run_id] != seal.digest
            }
            present = present_baselines(ask, list(changed.values()))
    except ReviewerError as error:
        result.fail("baseline_changed", BASELINES, f"The sealed controls can't be read. {error.problems[0]}")
        return
    for path, run_id in changed.items():
        how = _difference(read_seal(folder, path).baseline, present.get(run_id))
        result.fail("baseline_changed", path, f"Control {quoted(run_id)} differs from its seal: {how}.")
    if late := [seal.run_id for seal in seals.values() if seal.seeded_runs]:
        result.notes.append(late_seals_note(late))


def late_seals_note(run_ids: list[str]) -> str:
    return f"Sealed when a seeded run of the same pairing was already there: {some_of(run_ids)}."


def _summary_on_disk(files: WorkingFiles, path: str) -> _Summary:
    hashes = files.hashes(path)
    if hashes and hashes.exact in _summaries:
        return _summaries[hashes.exact]
    summary = _Summary.of(read_seal(files.folder, path))
    if hashes and hashes == files.hashes(path):
        _summaries[hashes.exact] = summary
    return summary


def _first_summaries(repository: Repository, history: Sequence[Revision]) -> dict[str, _Summary]:
    first = first_objects(history)
    unread = {path: name for path, name in first.items() if name not in _summaries}
    for (path, name), content in zip(unread.items(), repository.blobs(list(unread.values())), strict=True):
        with suppress(ReviewerError):
            same_bytes = _summaries.get(content_hash(content or b""))
            _summaries[name] = same_bytes or _Summary.of(parse_seal(path, content or b""))
    return {path: _summaries[name] for path, name in first.items() if name in _summaries}


def first_objects(history: Sequence[Revision]) -> dict[str, str]:
    """Each seal's object in git, as it was first committed."""
    first: dict[str, str] = {}
    for revision in history:
        if revision.after and PurePosixPath(revision.path).match(f"{BASELINES}/[!.]*.json"):
            first.setdefault(revision.path, revision.after)
    return first


def _add_digests(digests: dict[str, str | None], ask: Ask, run_ids: list[str]) -> None:
    wanted = [run_id for run_id in run_ids if run_id not in digests]
    for start in range(0, len(wanted), _RUNS_AT_ONCE):
        batch = wanted[start : start + _RUNS_AT_ONCE]
        found = {run_id: baseline.digest for run_id, baseline in present_baselines(ask, batch).items()}
        digests |= {run_id: found.get(run_id) for run_id in batch}


@contextmanager
def sealed_tables(folder: Path, store: Store | None = None) -> Iterator[Ask]:
    """Without a store, only the three tables that seals cover are read. They may load when the rest won't."""
    if store:
        yield store.query
        return
    from reviewer.store.load import load_table

    settings, files = Settings(), table_files(folder)
    with suppress(ReviewerError):
        settings = read_settings(folder)
    with connect() as connection:

        def ask(name: str, **parameters: Any) -> list[Row]:
            rows = connection.execute(lookup(name), parameters)
            names = [column[0] for column in rows.description]
            return [dict(zip(names, values, strict=True)) for values in rows.fetchall()]

        for name in ("runs", "findings", "evidence"):
            load_table(connection, TABLES[name], folder, files[name], settings)
        connection.execute(model_sources()["macros"])
        yield ask


def _difference(sealed: Baseline, now: Baseline | None) -> str:
    if now is None:
        return "the run is gone, failed, or no longer a control"
    before, after = (Counter(map(ascii, baseline.findings)) for baseline in (sealed, now))
    parts = [f"its {key} changed" for key in sealed.arm if sealed.arm[key] != now.arm[key]]
    if gone := (before - after).total():
        parts.append(f"{pluralise(gone, 'finding')} removed or changed")
    if new := (after - before).total():
        parts.append(f"{pluralise(new, 'finding')} that it didn't have")
    return ", ".join(parts)

"""Shows what is behind a problem that `verify` found."""

import json
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository
from reviewer.freeze.chain import committed_links
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.history import find_contents, frozen_contents, revisions
from reviewer.freeze.manifest import MANIFEST, Item, Manifest, read_manifest
from reviewer.freeze.problems import Problem
from reviewer.freeze.seal_checks import first_objects, sealed_tables
from reviewer.freeze.seals import BASELINES, Baseline, parse_seal, present_baselines, read_seal, seal_paths
from reviewer.freeze.text_diff import unified


def problem_diff(folder: Path, problem: Problem) -> str:
    """A unified diff from what is on record to what is there now, or a sentence where there can be none."""
    folder = folder.resolve()
    try:
        repository, manifest = Repository.find(folder), read_manifest(folder)
        if problem.code == "baseline_changed" and problem.path != BASELINES:
            return _baseline_diff(folder, repository, problem.path)
        if problem.code in ("baseline_changed", "stamp_invalid") or manifest is None:
            return problem.message
        if repository is None:
            raise ReviewerError("The study is in no git repository.")
        before = _recorded(repository, manifest, problem)
        return unified(problem.path, before, WorkingFiles(folder).content(problem.path))
    except ReviewerError as error:
        return f"{problem.message} There is no diff to show. {error.problems[0]}"


def _recorded(repository: Repository, manifest: Manifest, problem: Problem) -> bytes | None:
    path = problem.path
    if path == MANIFEST:
        links = committed_links(repository, revisions(repository, MANIFEST))
        lost = [link for link in links if link.hash not in manifest.hashes]
        if not links:
            raise ReviewerError("The manifest was never committed.")
        return repository.blobs([(lost or links)[-1].blob])[0]
    if problem.code == "commit_mismatch":
        return frozen_contents(repository, manifest, [path])[0]
    recorded = dict(manifest.latest)
    for amendment in manifest.amendments:
        recorded[amendment.file] = amendment.sha256
        recorded |= {ruling.file: ruling.sha256 for ruling in amendment.rulings if ruling.file}
    if path not in recorded and problem.code == "changed":
        return None
    item = Item(path, recorded.get(path, ""))
    if path in recorded and item in (found := find_contents(repository, manifest, [item])):
        return found[item]
    raise ReviewerError("Its recorded content is not in git's history.")


def _baseline_diff(folder: Path, repository: Repository | None, path: str) -> str:
    seal = read_seal(folder, path) if path in seal_paths(folder) else None
    if repository and (name := first_objects(revisions(repository, path)).get(path)):
        first = parse_seal(path, repository.blobs([name])[0] or b"")
        if first != seal:
            now = _lines(seal.run_id, seal.baseline) if seal else None
            return unified(path, _lines(first.run_id, first.baseline), now)
    if seal is None:
        raise ReviewerError("The seal is gone.")
    with sealed_tables(folder) as ask:
        present = present_baselines(ask, [seal.run_id]).get(seal.run_id)
    return unified(
        path, _lines(seal.run_id, seal.baseline), _lines(seal.run_id, present) if present else None
    )


def _lines(run_id: str, baseline: Baseline) -> bytes:
    """A line for the run, and one for each finding."""
    rows = [{"run_id": run_id, **baseline.arm}, *baseline.findings]
    filled = ({key: value for key, value in row.items() if value not in (None, [])} for row in rows)
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in filled).encode(
        "utf-8", "backslashreplace"
    )

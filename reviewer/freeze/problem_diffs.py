"""Shows what is behind a problem that `verify` found."""

import json
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.freeze.chain import committed_links
from reviewer.freeze.entries import Item
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.history import find_contents
from reviewer.freeze.manifest import MANIFEST, Manifest, read_manifest
from reviewer.freeze.problems import Problem
from reviewer.freeze.run_content import RunContent, read_contents, result_tables
from reviewer.freeze.seal_files import SEALS, parse_seal, read_seal, seal_paths
from reviewer.freeze.seal_summaries import first_objects
from reviewer.freeze.text_diff import unified


def problem_diff(folder: Path, problem: Problem) -> str:
    """Give a unified diff from what is on record to what is there now, or a sentence if there is none."""
    files = WorkingFiles(folder.resolve())
    try:
        manifest = read_manifest(files.folder)
        if problem.path.startswith(f"{SEALS}/"):
            return _seal_diff(files, problem.path)
        if problem.path == SEALS or problem.code == "stamp_invalid" or manifest is None:
            return problem.message
        return unified(problem.path, _recorded(files, manifest, problem), files.content(problem.path))
    except ReviewerError as error:
        return f"{problem.message} There is no diff to show. {error.problems[0]}"


def _recorded(files: WorkingFiles, manifest: Manifest, problem: Problem) -> bytes | None:
    if not (repository := files.repository):
        raise ReviewerError("The study is in no git repository.")
    path = problem.path
    if path == MANIFEST:
        links = committed_links(files)
        lost = [link for link in links if link.hash not in manifest.hashes]
        if not links:
            raise ReviewerError("The manifest was never committed.")
        return repository.blob((lost or links)[-1].blob)
    if problem.code == "commit_mismatch":
        return repository.contents_at(manifest.commit, [path], manifest.freeze_commit.study)[path]
    recorded = dict(manifest.latest)
    for amendment in manifest.amendments:
        recorded[amendment.file] = amendment.sha256
        recorded |= {ruling.file: ruling.sha256 for ruling in amendment.rulings if ruling.file}
    if path not in recorded and problem.code == "changed":
        return None
    wanted = [Item(path, recorded[path])] if path in recorded else []
    if found := find_contents(files, manifest, wanted):
        return found[wanted[0]]
    raise ReviewerError("Its recorded content is not in git's history.")


def _seal_diff(files: WorkingFiles, path: str) -> str:
    folder = files.folder
    seal = read_seal(folder, path) if path in seal_paths(folder) else None
    if files.repository and (name := first_objects(files).get(path)):
        first = parse_seal(path, files.repository.blob(name))
        if first != seal:
            now = _lines(seal.run_id, seal.content) if seal else None
            return unified(path, _lines(first.run_id, first.content), now)
    if seal is None:
        raise ReviewerError("The seal is gone.")
    with result_tables(folder) as tables:
        present = dict(read_contents(folder, tables, [seal.run_id], seal.cover)).get(seal.run_id)
    if present == seal.content:
        raise ReviewerError("The seal's earlier content is not in git's history.")
    now = _lines(seal.run_id, present) if present else None
    return unified(path, _lines(seal.run_id, seal.content), now)


def _lines(run_id: str, content: RunContent) -> bytes:
    """Write a line for the run, and one for each row of its parts."""
    lines = [json.dumps({"run_id": run_id, **content.run}, ensure_ascii=False)]
    for part, rows in content.parts.items():
        lines.append(f"{part}:")
        for row in rows:
            filled = {name: value for name, value in row.items() if value != []}
            lines.append(json.dumps(filled, ensure_ascii=False))
    return "\n".join(lines).encode("utf-8", "backslashreplace")

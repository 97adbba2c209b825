"""Questions about the freeze that screens and tallies ask often. Git is imported only where needed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from reviewer.common.errors import ReviewerError
from reviewer.freeze.entries import Item
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.history import find_contents
from reviewer.freeze.items import WALK_FILE, always_frozen, pending_changes
from reviewer.freeze.manifest import MANIFEST, Manifest, read_manifest, repository_root
from reviewer.freeze.rescoring import is_criterion, scored_under
from reviewer.results.tally import Tallies
from reviewer.store.inputs import Signature, signature_of
from reviewer.study.folder import SETTINGS_FILE, table_files
from reviewer.study.settings import Assertion, parse_settings
from reviewer.workspace import Workspace

_first_tallies: WeakKeyDictionary[Workspace, dict[tuple[Item, ...], Tallies | None]] = WeakKeyDictionary()


def is_unamended(folder: Path) -> bool:
    """Tell whether a frozen item differs from the manifest, or a new file has joined them."""
    if not (manifest := read_manifest(folder)):
        return False
    files = WorkingFiles(folder)
    if not manifest.folders:
        # Git is slow to load, and is needed only to say which files in a frozen folder are ignored.
        files.repository = None
    return bool(pending_changes(files, manifest))


def frozen_assertions(workspace: Workspace) -> tuple[Assertion, ...]:
    """List the assertions in force: study.toml's, but each as it is on record until that is amended.

    So editing or deleting a failed assertion doesn't get past it.
    """
    present = workspace.settings.assertions
    manifest = read_manifest(workspace.folder)
    if not manifest or SETTINGS_FILE not in manifest.latest:
        return present
    pinned = Item(SETTINGS_FILE, manifest.latest[SETTINGS_FILE])
    if not (contents := _recorded_contents(workspace.folder, manifest, (pinned,))):
        return present
    try:
        on_record = parse_settings(contents[SETTINGS_FILE]).assertions
    except ReviewerError:
        return present
    ids = {assertion.id for assertion in on_record}
    return (*on_record, *(assertion for assertion in present if assertion.id not in ids))


def first_registered(workspace: Workspace) -> Tallies | None:
    """Tally today's results under the items as first frozen, if an amendment moved a tally.

    It needs those items from git. No call is applied, so each state of the results is scored once.
    """
    manifest = read_manifest(workspace.folder)
    amendments = manifest.amendments if manifest else ()
    if not manifest or not any(is_criterion(change.path) for a in amendments for change in a.changes):
        return None
    first_items = tuple(item for item in manifest.items if is_criterion(item.path))
    remembered = _first_tallies.setdefault(workspace, {})
    if first_items not in remembered:
        contents = _recorded_contents(workspace.folder, manifest, first_items)
        if contents is None:
            return None
        remembered[first_items] = _moved_tallies(workspace, contents)
    return remembered[first_items]


def _recorded_contents(folder: Path, manifest: Manifest, wanted: tuple[Item, ...]) -> dict[str, bytes] | None:
    with suppress(ReviewerError):
        found = find_contents(WorkingFiles(folder), manifest, wanted)
        if len(found) == len(wanted):
            return {item.path: content for item, content in found.items()}
    return None


def _moved_tallies(workspace: Workspace, contents: dict[str, bytes]) -> Tallies | None:
    came_later = dict.fromkeys(filter(is_criterion, always_frozen(workspace.folder)))
    try:
        with scored_under(workspace, came_later | contents) as trial:
            trial.prepare_calls()
            first = Tallies.of(trial)
    except ReviewerError:
        return None
    workspace.store.prepare_calls()
    return None if _frozen_counts(first) == _frozen_counts(Tallies.of(workspace.store)) else first


def _frozen_counts(tallies: Tallies) -> object:
    hits = {label: (tally.hits, tally.scoreable, tally.bases) for label, tally in tallies.lines().items()}
    return hits, [(one.frozen.planted, one.frozen.noticed) for one in tallies.answer.populations]


def fingerprint(folder: Path) -> int:
    """Give a number that changes whenever the answer of `verify` might. It is quick, and never raises."""
    base = str(folder)
    manifest = signature_of(f"{base}/{MANIFEST}")
    if not any(manifest):
        return 0
    files, folders = _watched(folder, manifest)
    paths = [SETTINGS_FILE, WALK_FILE, *files]
    with suppress(ReviewerError):
        paths.extend(path for names in table_files(folder).values() for path in names)
    locations = [f"{base}/{path}" for path in paths]
    for child in (f"{base}/freeze", f"{base}/screenshots"):
        locations.extend(f"{child}/{path}" for path in _files_under(child))
    names = [tuple(_files_under(f"{base}/{path}")) for path in folders]
    return hash((*locations, *names, *map(signature_of, [*locations, *_head_files(folder)])))


def _files_under(top: str) -> Iterator[str]:
    for parent, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - {".git", ".reviewer"})
        yield from (f"{parent[len(top) :]}/{name}" for name in sorted(names))


@lru_cache(maxsize=1)
def _watched(folder: Path, _unchanged: Signature) -> tuple[list[str], list[str]]:
    """The files and the folders that the manifest names."""
    with suppress(ReviewerError):
        if manifest := read_manifest(folder):
            held = [r.file for amendment in manifest.amendments for r in amendment.rulings if r.file]
            return [*manifest.latest, *held], manifest.folders
    return [], []


def _head_files(folder: Path) -> list[str]:
    """The files that git writes when HEAD moves, or when a shallow clone is deepened."""
    own = repository_root(folder) / ".git"
    branch = "HEAD"
    with suppress(OSError, ValueError):
        if own.is_file():
            own = own.parent / own.read_text("utf-8").removeprefix("gitdir:").strip()
        branch = (own / "HEAD").read_text("utf-8").removeprefix("ref:").strip()
    shared = own.parent.parent if (own / "commondir").is_file() else own
    return [f"{own}/HEAD", *(f"{shared}/{name}" for name in (branch, "packed-refs", "shallow", "reftable"))]

"""What happened to the results since the last link of the chain, apart from any change to the items."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository
from reviewer.freeze.entries import Item, is_portable
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.history import find_contents
from reviewer.freeze.items import changed_tables
from reviewer.freeze.manifest import Manifest
from reviewer.freeze.rescoring import is_criterion, is_scored, scratch_study
from reviewer.freeze.run_states import present_hashes, recorded_verdicts
from reviewer.results.diff import VerdictChange, verdict_changes
from reviewer.store.store import Row, Store
from reviewer.study.folder import table_files
from reviewer.workspace import Workspace

_COMMITS_TRIED = 10
_ITEMS_LOST = "The earlier items are not in git's history."
_RESULTS_LOST = "The earlier results are not in git's history."


@dataclass(frozen=True)
class RunChanges:
    """The runs that changed, and the verdicts that this moved under the items as they were.

    `unknown` says why the runs, or only their verdicts, couldn't be compared.
    """

    added: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    verdicts: list[VerdictChange] = field(default_factory=list)
    unknown: str | None = None

    @classmethod
    def between(cls, earlier: Mapping[str, str | None], now: Mapping[str, str]) -> "RunChanges":
        """Compare two sets of runs, given the hash of each."""
        return cls(
            added=[run_id for run_id in now if run_id not in earlier],
            edited=[run_id for run_id in now if run_id in earlier and earlier[run_id] != now[run_id]],
            removed=[run_id for run_id in earlier if run_id not in now],
        )

    @property
    def runs(self) -> list[str]:
        return [*self.edited, *self.removed, *self.added]

    @property
    def moved(self) -> list[VerdictChange]:
        """The changes to verdicts that were there before, and so not those of added runs."""
        return [change for change in self.verdicts if change.before is not None]


class _Earlier(NamedTuple):
    """The runs' hashes and verdicts at the last link. Each is None if that is not known."""

    hashes: Mapping[str, str | None] | None = None
    verdicts: list[Row] | None = None


def _on_record(store: Store, manifest: Manifest) -> _Earlier:
    """Give the runs as the last link recorded them, without those that had halted and have since gone on.

    Such a run had no result to edit, so what it has now is added.
    """
    if manifest.run_states is None:
        return _Earlier()
    retried = {row["run_id"] for row in store.query("frozen_retried_runs")}
    retried -= {seal.run_id for seal in manifest.held_seals}
    now = present_hashes(store, manifest.cover)
    states = {
        run_id: state
        for run_id, state in manifest.run_states.items()
        if run_id not in retried
        or now[run_id] == state.sha256
        or state.verdicts is None
        or state.verdicts.keys() - {"short", "not_scoreable"}
    }
    return _Earlier({run_id: state.sha256 for run_id, state in states.items()}, recorded_verdicts(states))


def changed_runs(store: Store, manifest: Manifest) -> RunChanges:
    """Compare the runs' hashes with those that the last link recorded, and leave out the verdicts."""
    return RunChanges.between(_on_record(store, manifest).hashes or {}, present_hashes(store, manifest.cover))


def run_changes(
    store: Store, files: WorkingFiles, manifest: Manifest, verdicts: list[Row] | None
) -> RunChanges:
    """Compare the runs with the last link. `verdicts` are today's under that link's items, if known."""
    earlier, now = _on_record(store, manifest), present_hashes(store, manifest.cover)
    unknown = _ITEMS_LOST if verdicts is None else None
    if earlier.verdicts is None:
        if earlier.hashes == now or changed_tables(files, manifest) == []:
            return RunChanges()
        try:
            from_git = _from_history(files, manifest)
            if earlier.hashes not in (None, from_git.hashes):
                raise ReviewerError(_RESULTS_LOST)
            earlier = from_git
        except ReviewerError as error:
            unknown = error.problems[0]
    if earlier.hashes is None:
        return RunChanges(unknown=unknown)
    changes = RunChanges.between(earlier.hashes, now)
    if earlier.verdicts is None or verdicts is None:
        return replace(changes, unknown=unknown if changes.runs else None)
    return replace(changes, verdicts=verdict_changes(earlier.verdicts, verdicts))


def _from_history(files: WorkingFiles, manifest: Manifest) -> _Earlier:
    """Score the results that the last link saw, for a link that doesn't record their state."""
    wanted = [Item(path, sha256) for path, sha256 in manifest.latest.items() if is_criterion(path)]
    criterion = find_contents(files, manifest, wanted)
    if len(criterion) < len(wanted) or not (repository := files.repository):
        raise ReviewerError(_ITEMS_LOST)
    for commit, prefix in _likely_commits(repository, manifest):
        listed = repository.files_at(commit, prefix)
        paths = [path for path in listed if is_portable(path) and is_scored(path) and not is_criterion(path)]
        results = repository.contents_at(commit, paths, prefix)
        with scratch_study(results | {item.path: content for item, content in criterion.items()}) as folder:
            if changed_tables(WorkingFiles(folder), manifest):
                continue
            if not table_files(folder)["runs"]:
                return _Earlier({}, [])
            store = Workspace(folder).store
            return _Earlier(present_hashes(store, manifest.cover), store.query("compared_verdicts"))
    raise ReviewerError(_RESULTS_LOST)


def _likely_commits(repository: Repository, manifest: Manifest) -> Iterator[tuple[str, str]]:
    """Give the commits that may hold the last link's results, each with where the study was in it."""
    if not manifest.amendments:
        if repository.resolve(manifest.commit):
            yield manifest.commit, manifest.freeze_commit.study or repository.prefix
        return
    start = repository.resolve(str(manifest.amendments[-1].entry.get("commit")))
    if start is None:
        return
    yield start, repository.prefix
    # The results may have been committed with the amendment, or soon after it.
    later = repository.run("rev-list", "--reverse", f"{start}..HEAD", "--", ".").split()
    for commit in later[:_COMMITS_TRIED]:
        yield commit, repository.prefix

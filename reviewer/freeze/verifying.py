"""Checks a study against its record. It changes nothing, runs nothing of the study's, and uses no network."""

from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.git import PARTIAL_CLONE, Repository
from reviewer.common.text import pluralise
from reviewer.freeze import items
from reviewer.freeze.chain import chain_problems, committed_links, is_committed
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.history import last_commit_with_manifest
from reviewer.freeze.manifest import AMENDMENTS, MANIFEST, Manifest, read_manifest, require_manifest
from reviewer.freeze.notes import plan_notes, results_notes
from reviewer.freeze.problems import Problem, Verification, some_of
from reviewer.freeze.run_changes import RunChanges, changed_runs
from reviewer.freeze.seal_checks import check_seals
from reviewer.freeze.seal_files import seal_paths
from reviewer.freeze.stamps import check_stamps
from reviewer.rulings.files import RulingFiles
from reviewer.store.store import Store
from reviewer.study.folder import table_files
from reviewer.workspace import Workspace

CANNOT_PROVE = (
    "This shows that the files match their record. It can't show that nobody saw results before the "
    "freeze, that no run was left out, that the results are what the detector gave, or that git's history "
    "wasn't rewritten whole before anyone else had a copy or a timestamp of it."
)


def verify(folder: Path, workspace: Workspace | None = None, ca: Path | None = None) -> Verification:
    """Check a study against its manifest, seals and stamps, and those against git's history.

    Pass the open study if there is one. `ca` is a file of roots to trust instead of the public ones.
    """
    files = WorkingFiles(folder.resolve())
    if (commit := last_commit_with_manifest(files)) and read_manifest(files.folder) is None:
        fault = f"The manifest was deleted. Commit {commit[:10]} has it."
        return Verification([Problem("missing", MANIFEST, fault)])
    return _Verifier(files, require_manifest(files.folder, "verify")).run(workspace, ca)


class _Verifier:
    def __init__(self, files: WorkingFiles, manifest: Manifest) -> None:
        self.folder = files.folder
        self.manifest = manifest
        self.files = files
        self.result = Verification()

    def run(self, workspace: Workspace | None, ca: Path | None) -> Verification:
        result, manifest = self.result, self.manifest
        self._check_items()
        self._check_freeze_commit()
        result.problems += chain_problems(self.files, manifest)
        self._check_rulings(workspace)
        store = self._opened(workspace)
        stamps = check_stamps(self.folder, manifest, ca)
        check_seals(result, self.files, manifest, store, stamps.seals)
        self._note_loose_ends()
        if store:
            result.notes += plan_notes(store)
        self._note_edited_results(store)
        if not manifest.preregistered:
            result.notes.append("This is no pre-registration: the freeze didn't come before every finding.")
        result.problems += stamps.problems
        result.notes += stamps.notes
        return result

    def _opened(self, workspace: Workspace | None) -> Store | None:
        """Open the study if there is anything to compare. One that doesn't load can still be checked."""
        try:
            if workspace and not workspace.is_outdated():
                return workspace.store
            if table_files(self.folder)["plan"] or seal_paths(self.folder) or self._may_have_edits():
                return Workspace(self.folder).store
        except ReviewerError as error:
            self.result.notes.append(
                f"The runs weren't compared with the plan or the manifest. {error.problems[0]}"
            )
        return None

    def _may_have_edits(self) -> bool:
        return bool(self.manifest.run_states and items.changed_tables(self.files, self.manifest))

    def _note_edited_results(self, store: Store | None) -> None:
        manifest, result = self.manifest, self.result
        pending = changed_runs(store, manifest) if store and self._may_have_edits() else RunChanges()
        result.notes += results_notes(self.files, manifest, pending)
        amended = [run_id for amendment in manifest.amendments for run_id in amendment.altered_runs]
        result.edited_runs = sorted({*result.edited_runs, *amended, *pending.edited, *pending.removed})

    def _check_items(self) -> None:
        changes, fail = items.pending_changes(self.files, self.manifest), self.result.fail
        for change in changes:
            if change.after is None:
                fail("missing", change.path, "It is frozen, and gone. Restore it, or amend.")
            elif change.before is None:
                fail("changed", change.path, "It is new among the frozen files. Remove it, or amend.")
            else:
                fail("changed", change.path, "It differs from its frozen form. Restore it, or amend.")
        changed = {change.path for change in changes}
        if items.WALK_FILE not in {*changed, *self.manifest.latest} and self.files.hashes(items.WALK_FILE):
            self.result.notes.append(f"{items.WALK_FILE} is not frozen. The next amendment pins it.")
        converted = [
            path
            for path, sha256 in self.manifest.latest.items()
            if path not in changed and (hashes := self.files.hashes(path)) and hashes.exact != sha256
        ]
        if converted:
            self.result.notes.append(f"Only line endings differ, as git converts them: {some_of(converted)}.")

    def _check_freeze_commit(self) -> None:
        repository, manifest, result = self.files.repository, self.manifest, self.result
        if repository is None:
            result.notes.append("The study is in no git repository, so its history wasn't checked.")
            return
        before, short = len(result.problems), manifest.commit[:10]
        if repository.resolve(manifest.commit):
            result.problems += _commit_mismatches(repository, manifest)
            if repository.is_shallow():
                result.notes.append("This is a shallow clone: only the history that it has was checked.")
        elif repository.is_shallow():
            result.notes.append(
                f"This shallow clone lacks the freeze commit {short}, so the items weren't compared with it, "
                "and a dropped amendment may not show. `git fetch --unshallow` gets the rest."
            )
        else:
            fault = (
                f"The freeze commit {short} isn't in this repository: its history was rewritten or left out."
            )
            result.fail("commit_mismatch", MANIFEST, fault)
        if (place := manifest.freeze_commit.study) not in (None, repository.prefix):
            moved = f"The study was frozen in {place}/. Only its history since the move was checked."
            result.notes.append(moved)
        first = next((link for link in committed_links(self.files) if link.number == 0), None)
        if first and first.hash != manifest.hashes[0] and len(result.problems) == before:
            fault = f"The freeze is not the one that commit {first.commit[:10]} recorded."
            result.fail("commit_mismatch", MANIFEST, fault)

    def _check_rulings(self, workspace: Workspace | None) -> None:
        if workspace:
            rulings = list(workspace.record.standing.by_id.values())
        else:
            files = RulingFiles(self.folder)
            files.refresh()
            rulings = files.rulings
        # By id, since a file may be renamed, and since another with the same id may be the one that counts.
        paths = {ruling.id: ruling.path for ruling in rulings}
        if pending := len(paths.keys() - self.manifest.held_rulings):
            self.result.notes.append(
                f"No amendment holds {pluralise(pending, 'ruling')} yet, so edits wouldn't show."
            )
        for amendment in self.manifest.amendments:
            for held in amendment.rulings:
                path = paths.get(held.id) or held.file
                hashes = self.files.hashes(path) if path else None
                if not hashes:
                    fate = "deleted"
                elif held.sha256 not in hashes:
                    fate = "edited"
                elif held.id not in paths:
                    fate = "replaced by a link, or for another reason is no longer read, so it doesn't count"
                else:
                    continue
                self.result.fail(
                    "ruling_changed",
                    path or "rulings",
                    f"Ruling {held.id}, which amendment {amendment.number} holds, was {fate}. "
                    "Restore it; a later ruling can withdraw it.",
                )

    def _note_loose_ends(self) -> None:
        manifest, notes = self.manifest, self.result.notes
        if self.files.repository and self.result.ok and not is_committed(self.files, manifest):
            latest = f"Amendment {len(manifest.amendments)}" if manifest.amendments else "The manifest"
            notes.append(f"{latest} is not committed yet, so nothing would show if it were removed.")
        listed = {amendment.file for amendment in manifest.amendments}
        found = sorted(f"{AMENDMENTS}/{path.name}" for path in (self.folder / AMENDMENTS).glob("[0-9]*.md"))
        if strays := [path for path in found if path not in listed]:
            notes.append(
                f"The manifest doesn't list {pluralise(len(strays), 'amendment file')}, as when one is "
                f"interrupted or dropped: {some_of(strays)}."
            )


def _commit_mismatches(repository: Repository, manifest: Manifest) -> list[Problem]:
    problems = []
    paths = [item.path for item in manifest.items]
    then = set(repository.files_at(manifest.commit, manifest.freeze_commit.study))
    contents = repository.contents_at(manifest.commit, paths, manifest.freeze_commit.study)
    for item in manifest.items:
        content = contents[item.path]
        if content is None and item.path in then:
            raise ReviewerError(PARTIAL_CLONE)
        if content is None or content_hash(content) != item.sha256:
            fault = "The manifest's hash is not that of the file at the freeze commit: both were edited."
            problems.append(Problem("commit_mismatch", item.path, fault))
    problems.extend(
        Problem("commit_mismatch", path, "The freeze commit has it, but the manifest doesn't list it.")
        for path in sorted(then.difference(paths))
        if items.is_always_frozen(path, manifest.is_from_first_release)
    )
    return problems

"""Compares a study with itself at a git revision. Each is scored under its own settings."""

from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository
from reviewer.common.job import Job
from reviewer.common.sql_quoting import literal
from reviewer.common.text import quoted
from reviewer.freeze.entries import is_portable
from reviewer.freeze.rescoring import is_scored, scratch_study
from reviewer.results.diff import Comparison, finding_changes, verdict_changes
from reviewer.workspace import Workspace


def compare_with(workspace: Workspace, revision: str, job: Job | None = None) -> Comparison:
    """Find the findings and verdicts that are new, gone or changed since a revision."""
    repository = Repository.require(workspace.folder, "Comparing")
    if not (commit := repository.resolve(revision)):
        raise ReviewerError(f"{quoted(revision)} is not a commit in {repository.root}. `git log` lists them.")
    paths = [path for path in repository.files_at(commit) if is_scored(path) and is_portable(path)]
    if not paths:
        raise ReviewerError(f"At {quoted(revision)} there was no study in {workspace.folder}.")
    store = workspace.store
    with scratch_study(repository.contents_at(commit, paths)) as folder:
        try:
            earlier = Workspace(folder, job).store
        except ReviewerError as error:
            problems = (problem.replace(str(folder), "It") for problem in error.problems)
            raise ReviewerError(f"The study at {quoted(revision)} doesn't load.", *problems) from error
        verdicts = verdict_changes(earlier.query("compared_verdicts"), store.query("compared_verdicts"))
        store.cursor.execute(f"ATTACH {literal(str(earlier.path))} AS earlier (READ_ONLY)")
        try:
            findings = finding_changes(store.query("compared_findings"), workspace.settings.pages.keep_query)
            return Comparison(commit, findings, verdicts)
        finally:
            store.cursor.execute("DETACH earlier")

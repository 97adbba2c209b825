"""What the commands that pin files have in common."""

from pathlib import Path

from reviewer.cli.options import commit_written
from reviewer.cli.output import say, warn


def located(folder: Path, paths: tuple[str, ...]) -> list[Path]:
    """Take each path from the study, as `git -C` does, or failing that from where the command was typed."""
    given = map(Path, paths)
    return [path.absolute() if path.exists() and not (folder / path).exists() else path for path in given]


def commit_or_remind(
    folder: Path, paths: list[str], message: str, commit: bool, as_json: bool = False
) -> None:
    """Commit what a command wrote, or say that this is still to do."""
    if commit:
        commit_written(folder, paths, message)
        _note_uncommitted_results(folder, paths)
    elif not as_json:
        say("Commit it next; --commit does that in the same step.")


def _note_uncommitted_results(folder: Path, committed: list[str]) -> None:
    """Warn if seals are committed while results are not, since a clone would then fail `verify`."""
    from reviewer.common.git import Repository
    from reviewer.freeze.problems import some_of
    from reviewer.freeze.seal_files import SEALS
    from reviewer.study.folder import table_of
    from reviewer.study.schema import RESULT_TABLES

    if not any(path.startswith(SEALS) for path in committed):
        return
    repository = Repository.require(folder, "--commit")
    untracked = repository.listing("ls-files", "--others", "--exclude-standard", "-z")
    changed = repository.listing("diff", "HEAD", "--name-only", "--relative", "-z")
    # Ignored pictures too, since a seal covers them all the same.
    pictures = repository.listing("ls-files", "--others", "--modified", "-z", "--", "screenshots")
    if results := [path for path in (*changed, *untracked) if table_of(path) in RESULT_TABLES] + pictures:
        warn(f"Commit the results too, or a clone will have seals without their runs: {some_of(results, 3)}.")

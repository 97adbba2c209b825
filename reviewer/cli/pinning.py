"""What the commands that pin files have in common."""

from pathlib import Path

from reviewer.cli.options import commit_written
from reviewer.cli.output import say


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
    elif not as_json:
        say("Commit it next; --commit does that in the same step.")

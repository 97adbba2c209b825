"""Options that several commands share, and what they lead to."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from reviewer.cli.output import warn
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted

if TYPE_CHECKING:
    from reviewer.common.job import Job
    from reviewer.rulings.writer import RulingWriter
    from reviewer.store.store import Store
    from reviewer.workspace import Workspace

Command = TypeVar("Command", bound=Callable[..., Any])

study_option = click.option(
    "-C",
    "folder",
    metavar="DIR",
    default=".",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The study's folder. By default, this one.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
commit_option = click.option("--commit", is_flag=True, help="Commit what this writes, and nothing else.")
author_option = click.option("--author", help="Who is ruling. By default, git's identity.")
set_option = click.option(
    "--set", "changes", metavar="KEY=VALUE", multiple=True, help="Try another criterion. Repeatable."
)
_date_option = click.option(
    "--date",
    "day",
    metavar="YYYY-MM-DD",
    type=click.DateTime(["%Y-%m-%d"]),
    help="An earlier date. The entry shows as recorded later.",
)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Make one decorator of several options, which keep their order."""

    def add_to(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add_to


# It adds `folder`, `author`, `day`, `commit` and `as_json`.
ruling_options = together(study_option, author_option, _date_option, commit_option, json_option)


def example(*lines: str) -> str:
    """A command's epilog."""
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in lines)


@contextmanager
def shown_job() -> Iterator["Job"]:
    """A job whose progress shows on a terminal, and leaves nothing behind."""
    from reviewer.common.job import Job

    if not sys.stderr.isatty():
        yield Job()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    label = TextColumn("{task.description}", markup=False)
    with Progress(BarColumn(), label, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=1, visible=False)
        yield Job(
            lambda step, done: progress.update(task, description=one_line(step), completed=done, visible=True)
        )


def open_workspace(folder: Path, routine_notices: bool = False) -> "Workspace":
    """Open a study, showing progress and then its notices."""
    from reviewer.workspace import Workspace

    with shown_job() as job:
        workspace = Workspace(folder, job)
    for notice in workspace.notices(routine_notices):
        warn(notice)
    return workspace


def open_writer(folder: Path, author: str | None, day: datetime | None, commit: bool) -> "RulingWriter":
    from reviewer.common.git import Repository
    from reviewer.followup.changes.subjects import check_subject
    from reviewer.rulings.writer import RulingWriter

    if commit:
        Repository.require(folder, "--commit")
    return RulingWriter(
        open_workspace(folder).record, author, day.date() if day else None, check_follow_up=check_subject
    )


def commit_written(folder: Path, paths: Iterable[str], message: str) -> None:
    from reviewer.common.git import Repository

    try:
        Repository.require(folder, "--commit").commit(paths, message)
    except ReviewerError as error:
        raise ReviewerError("It is written, but not committed.", *error.problems) from error


def scored_with(workspace: "Workspace", changes: Iterable[str]) -> AbstractContextManager["Store"]:
    """Give the store with its calls, scored again if --set changes the criterion."""
    from reviewer.results.what_if import ruled_under
    from reviewer.study.settings import with_criterion

    values = {}
    for change in changes:
        key, equals, value = change.partition("=")
        if not equals:
            raise ReviewerError(f"--set takes KEY=VALUE, such as margin=1, not {quoted(change)}.")
        values[key.strip()] = value
    settings = with_criterion(workspace.settings, values)
    if values:
        warn(f"Scored with {', '.join(changes)}: this is not the frozen criterion.")
    return ruled_under(workspace, settings)

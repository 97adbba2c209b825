"""Commands that record a change with its prediction, and resolve it."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from reviewer.cli.attribute import log_options
from reviewer.cli.options import (
    author_option,
    commit_option,
    commit_written,
    example,
    json_option,
    open_workspace,
    open_writer,
    shown_job,
    study_option,
)
from reviewer.cli.output import print_json, print_lines, say, terminal_width, warn
from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted

_CHANGE_KEYS = ("id", "what", "before", "after", "revert", "made_at", "resolve_by")

_allow_option = click.option(
    "--allow",
    "allowed",
    metavar="PATH",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A log outside the repository, or a folder of them, that may be read. Repeatable.",
)


def _stored(folder: Path, given: str | None, allowed: tuple[Path, ...]) -> str | None:
    """Spell a path as the ledger keeps it: from the study, unless it is only found from where we are."""
    if not given:
        return None
    path = Path(given)
    is_allowed = any(path.resolve().is_relative_to(place.resolve()) for place in allowed)
    if is_allowed and not path.resolve().is_relative_to(folder):
        return path.resolve().as_posix()
    if path.is_absolute() or (path.exists() and not (folder / path).exists()):
        try:
            path = Path(os.path.relpath(path.resolve(), folder))
        except ValueError:
            return given  # It is on another drive, and the ledger will refuse it.
    return path.as_posix()


def _commit_id(folder: Path, revision: str) -> str:
    """Pin a revision, since HEAD or a branch will move. The change may also be in another repository."""
    from reviewer.common.git import Repository

    repository = Repository.find(folder)
    if found := repository and repository.resolve(revision):
        return found
    if not re.fullmatch(r"[0-9a-fA-F]{7,64}", revision):
        raise ReviewerError(f"--in-commit {quoted(revision)} is no commit here. Give the commit's hash.")
    warn(f"There is no commit {revision} here, so it is recorded as you gave it.")
    return revision


@click.command(
    "change",
    epilog=example(
        'reviewer change --what "Cache the snapshot" --why "Steps wait on it" --revert "Set CACHE=0" \\',
        "    --resolve-by 2027-01-31 --log steps.csv --time time --value seconds --state cache --at-most 0.9",
    ),
)
@click.option("--what", required=True, help="The change.")
@click.option("--why", required=True, help="The reason.")
@click.option("--revert", required=True, help="How to take it back.")
@click.option("--resolve-by", required=True, metavar="YYYY-MM-DD", help="When it should be settled.")
@click.option("--made-at", metavar="TIME", help="When it takes effect, in ISO 8601. By default, now.")
@click.option("--file", "files", metavar="PATH", multiple=True, help="A file that it changes. Repeatable.")
@click.option("--in-commit", metavar="REV", help="The commit that makes the change.")
@click.option("--decision", metavar="ID", help="The decision that it follows from.")
@click.option("--id", help="A name for it. By default, a random one.")
@click.option(
    "--log", required=True, metavar="FILE", help="The log that will show it. It need not exist yet."
)
@click.option("--value", metavar="COL", help="The column of the measure.")
@log_options
@click.option(
    "--measure",
    default="median_ratio",
    show_default=True,
    type=click.Choice(["median_ratio", "rate_ratio", "count"]),
    help="What the bound is on.",
)
@click.option("--event", metavar="VALUE", help="For a rate or a count, the value that counts.")
@click.option("--at-most", type=float, help="The predicted upper bound, on on ÷ off or on the count.")
@click.option("--at-least", type=float, help="The predicted lower bound.")
@_allow_option
@study_option
@author_option
@commit_option
@json_option
def change_command(
    folder: Path,
    author: str | None,
    commit: bool,
    as_json: bool,
    why: str,
    decision: str | None,
    allowed: tuple[Path, ...],
    **given: Any,
) -> None:
    """Record a change, and what you predict, before making it.

    It works in any folder: a ledger needs no study.
    """
    from reviewer.common.git import Repository, identity
    from reviewer.followup.changes.entry import Prediction
    from reviewer.followup.changes.ledger import Ledger
    from reviewer.followup.changes.outcomes import find_decision

    if commit:
        Repository.require(folder, "--commit")
    if given["pattern"]:
        from reviewer.followup.changes.log_files import check_pattern

        check_pattern(given["pattern"])
    fields = {key: given[key] for key in _CHANGE_KEYS} | {
        "author": (author or "").strip() or identity(folder)
    }
    fields["files"] = [_stored(folder, file, ()) for file in given["files"] if file]
    fields["commit"] = given["in_commit"] and _commit_id(folder, given["in_commit"].strip())
    if decision:
        fields["decision"] = find_decision(open_workspace(folder).record, decision).id
    fields["prediction"] = {key: given[key] for key in Prediction.__dataclass_fields__} | {
        "log": _stored(folder, given["log"], allowed),
        "switches": _stored(folder, given["switches"], allowed),
        "where": {c.key: list(c.values) if c.values[1:] else c.values[0] for c in given["where"]},
    }
    entry = Ledger(folder, allowed).add(fields, why)
    if as_json:
        print_json(
            entry.fields | {"why": entry.why, "file": entry.path, "recorded_later": entry.recorded_later}
        )
    else:
        say(f"Recorded {entry.subject} in {entry.path}\n{entry.prediction.sentence}")
    if entry.recorded_later:
        warn("The entry is written after its change, and will say so.")
    if commit:
        commit_written(folder, [entry.path], f"Record change {entry.id}")


@click.command("resolve", epilog=example("reviewer resolve", "reviewer resolve snapshot-cache --apply"))
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--apply", is_flag=True, help="Record each reading as its change's outcome.")
@click.option("--strict", is_flag=True, help="Exit 1 if an entry was wrong, is overdue or can't be read.")
@_allow_option
@study_option
@author_option
@commit_option
@json_option
def resolve_command(
    ids: tuple[str, ...],
    apply: bool,
    strict: bool,
    allowed: tuple[Path, ...],
    folder: Path,
    author: str | None,
    commit: bool,
    as_json: bool,
) -> None:
    """Say whether the ledger's predictions came true.

    It reads every change, or shows those named in full.
    """
    from reviewer.followup.changes.ledger import Ledger
    from reviewer.followup.changes.outcomes import record_outcome
    from reviewer.followup.changes.resolve import utc_today
    from reviewer.followup.views.board import ledger_headline, read_changes
    from reviewer.followup.views.change_views import brief_lines

    if commit and not apply:
        raise ReviewerError("--commit goes with --apply: without it, nothing is written.")
    ledger = Ledger(folder, allowed)
    entries = [ledger.find(entry_id) for entry_id in dict.fromkeys(ids)] or ledger.entries
    for problem in ledger.problems:
        warn(problem)
    items, outcomes = [], []
    if entries:
        writer = open_writer(folder, author, None, commit)
        with shown_job() as job:
            items = read_changes(ledger, entries, writer.record, job, utc_today())
        outcomes = [record_outcome(writer, item.reading) if apply else None for item in items]
    if as_json:
        pairs = zip(items, outcomes, strict=True)
        changes = [item.reading.as_json() | {"outcome": outcome and outcome.id} for item, outcome in pairs]
        print_json({"changes": changes, "unreadable": ledger.problems})
    elif not items:
        say("The ledger has no changes. Record one with `reviewer change`.")
    else:
        for item in items:
            print_lines(item.lines(terminal_width()) if ids else brief_lines(item.reading, terminal_width()))
            say()
        if not ids:
            say(f"{ledger_headline([item.reading for item in items])}.")
        for outcome in filter(None, outcomes):
            say(f"Recorded outcome {outcome.id} in {outcome.path}")
        if apply and not any(outcomes):
            say("These readings are already recorded.")
    if commit and (paths := [outcome.path for outcome in outcomes if outcome]):
        commit_written(folder, paths, "Record the outcome of changes")
    if strict and (ledger.problems or any(item.reading.needs_attention for item in items)):
        sys.exit(1)

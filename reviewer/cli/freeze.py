"""Commands that pin a study, amend it, and check it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli.options import (
    commit_option,
    commit_written,
    example,
    json_option,
    open_workspace,
    study_option,
)
from reviewer.cli.output import print_json, say, warn
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise, quoted

if TYPE_CHECKING:
    from reviewer.freeze.amending import Draft

_MOST_PROBLEMS = 50


def _located(folder: Path, paths: tuple[str, ...]) -> list[Path]:
    """A path is relative to the study, as with `git -C`; failing that, to where the command was typed."""
    given = map(Path, paths)
    return [path.absolute() if path.exists() and not (folder / path).exists() else path for path in given]


@click.command("freeze", epilog=example("reviewer freeze analysis/ protocol.md --commit"))
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@study_option
@commit_option
def freeze_command(paths: tuple[str, ...], folder: Path, commit: bool) -> None:
    """Pin the settings, defects, plan and patches as committed.

    Any files or folders named are pinned too.
    """
    from reviewer.freeze.freezing import freeze

    frozen = freeze(open_workspace(folder), _located(folder, paths))
    manifest = frozen.manifest
    say(f"Froze {pluralise(len(manifest.items), 'item')} at {manifest.commit[:10]}, {manifest.frozen_on}.")
    say(frozen.timing)
    _finish(folder, frozen.paths, "Freeze the study", commit)


@click.command("seal", epilog=example("reviewer seal --commit"))
@click.argument("run_ids", metavar="[RUN]...", nargs=-1)
@study_option
@commit_option
def seal_command(run_ids: tuple[str, ...], folder: Path, commit: bool) -> None:
    """Pin what each control found.

    Without RUN, every control that isn't sealed yet.
    """
    from reviewer.common.git import Repository
    from reviewer.freeze.seal_checks import late_seals_note
    from reviewer.freeze.seals import BASELINES, seal

    if commit:
        Repository.require(folder, "--commit")
    sealing = seal(open_workspace(folder), run_ids or None)
    if sealing.seals:
        say(f"Sealed {pluralise(len(sealing.seals), 'control')} in {BASELINES}/.")
    if sealing.already:
        say(f"Already sealed, and left as it was: {pluralise(len(sealing.already), 'control')}.")
    if late := [new.run_id for new in sealing.seals if new.seeded_runs]:
        warn(late_seals_note(late))
    if commit:
        commit_written(folder, sealing.paths, f"Seal {pluralise(len(sealing.seals), 'control')}")


@click.command(
    "amend",
    epilog=example('reviewer amend --why "Hits must beat the control" --commit', "reviewer amend --rejoin"),
)
@click.option("--why", default="", help="The reason.")
@click.option("--add", metavar="PATH", multiple=True, help="Also pin this file or folder. Repeatable.")
@click.option("--dry-run", is_flag=True, help="Print the amendment, and write nothing.")
@click.option("--rejoin", is_flag=True, help="Resolve a merge of two clones that each amended.")
@study_option
@commit_option
def amend_command(
    why: str, add: tuple[str, ...], dry_run: bool, rejoin: bool, folder: Path, commit: bool
) -> None:
    """Put changed items and new rulings on record."""
    from reviewer.freeze.amending import amend, draft_amendment

    if rejoin:
        if add:
            raise ReviewerError("--rejoin takes no --add. Rejoin first, then amend.")
        if why:
            warn("--why is not used: a rejoined amendment keeps its own reason.")
        _rejoin(folder, dry_run, commit)
    elif dry_run:
        say(draft_amendment(open_workspace(folder), why, _located(folder, add)).markdown.rstrip("\n"))
    else:
        draft = amend(open_workspace(folder), why, _located(folder, add))
        say(f"Wrote amendment {draft.number} in {draft.amendment.file}: {_summary(draft)}.")
        _finish(folder, draft.paths, f"Amend the freeze ({draft.number})\n\n{draft.amendment.why}", commit)


def _summary(draft: "Draft") -> str:
    amendment, effects = draft.amendment, draft.effects
    parts = [pluralise(len(amendment.changes), "item"), pluralise(len(amendment.rulings), "ruling")]
    if effects.unknown:
        parts.append("and it can't be told which verdicts changed")
    else:
        parts.append(
            f"{pluralise(len(effects.verdicts), 'verdict') if effects.verdicts else 'no verdict'} changed"
        )
    if effects.stale:
        parts.append(f"{pluralise(len(effects.stale), 'call')} now stale")
    return ", ".join(parts)


def _rejoin(folder: Path, dry_run: bool, commit: bool) -> None:
    from reviewer.freeze.rejoining import commit_rejoined, rejoin

    rejoined = rejoin(open_workspace(folder), dry_run=dry_run)
    for draft in rejoined.drafts:
        if dry_run:
            say(draft.markdown)
        else:
            say(f"Rejoined {quoted(draft.amendment.why)} as amendment {draft.number}: {_summary(draft)}.")
    if commit and not dry_run:
        commit_rejoined(folder, rejoined)
    elif not dry_run:
        say("It is staged. Finish with `git commit`, or `git rebase --continue` in a rebase.")


@click.command("verify", epilog=example("reviewer verify", "reviewer verify --ca authority-root.pem --json"))
@click.option(
    "--ca",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Root certificates to trust for timestamps, instead of the public ones.",
)
@study_option
@json_option
def verify_command(ca: Path | None, folder: Path, as_json: bool) -> None:
    """Check the study against its freeze. Exit 1 on a problem."""
    from reviewer.common.git import Repository
    from reviewer.freeze.manifest import require_manifest
    from reviewer.freeze.verifying import CANNOT_PROVE, verify

    result = verify(folder, ca=ca)
    if result.ok and not Repository.find(folder):
        raise ReviewerError(
            f"The files match the manifest, but {folder} is in no git repository, so the manifest itself "
            "can't be checked. Verify a clone of the study."
        )
    if as_json:
        print_json(result.as_json())
        sys.exit(0 if result.ok else 1)
    for problem in result.problems[:_MOST_PROBLEMS]:
        say(f"{problem.code}  {one_line(problem.path)}\n    {one_line(problem.message, 1000)}")
    if result.ok:
        manifest = require_manifest(folder, "verify")
        counts = [
            (manifest.latest, "item"),
            (manifest.amendments, "amendment"),
            (manifest.held_rulings, "held ruling"),
        ]
        holds = ", ".join(pluralise(len(things), noun) for things, noun in counts)
        say(f"Intact: frozen {manifest.frozen_on}, {holds}.")
    else:
        more = " --json lists them all." if len(result.problems) > _MOST_PROBLEMS else ""
        say(f"Failed: {pluralise(len(result.problems), 'problem')}.{more}")
    for note in result.notes:
        say(f"note: {one_line(note, 2000)}")
    if not result.ok:
        sys.exit(1)
    say(f"\n{CANNOT_PROVE}")


@click.command("stamp", epilog=example("reviewer stamp --tsa https://tsa.example.org --commit"))
@click.option("--tsa", "url", metavar="URL", required=True, help="An RFC 3161 timestamp authority.")
@study_option
@commit_option
def stamp_command(url: str, folder: Path, commit: bool) -> None:
    """Have an outside authority timestamp the record.

    Only a hash is sent. No other command uses the network.
    """
    from reviewer.freeze.stamps import stamp, utc_time

    made = stamp(folder, url)
    say(f"{made.authority} stamped {made.covers} at {utc_time(made.time)}, in {made.path}.")
    if not made.is_trusted:
        warn("That authority is not among the public roots. `reviewer verify` needs its root, with --ca.")
    _finish(folder, [made.path], f"Timestamp {made.covers}", commit)


def _finish(folder: Path, paths: list[str], message: str, commit: bool) -> None:
    if commit:
        commit_written(folder, paths, message)
    else:
        say("Commit it next; --commit does that in the same step.")

"""Commands that pin a study and its runs, and check them."""

import sys
from pathlib import Path

import click

from reviewer.cli.options import (
    commit_option,
    example,
    json_option,
    open_workspace,
    study_option,
)
from reviewer.cli.output import print_json, say, warn
from reviewer.cli.pinning import commit_or_remind, located
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise

_MOST_PROBLEMS = 50


@click.command("freeze", epilog=example("reviewer freeze analysis/ protocol.md --commit"))
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option(
    "--init-git", is_flag=True, help="Outside git, first start a repository and commit the study's files."
)
@study_option
@commit_option
@json_option
def freeze_command(paths: tuple[str, ...], init_git: bool, folder: Path, commit: bool, as_json: bool) -> None:
    """Pin the settings, defects, plan and patches as committed.

    So is walk.toml, if the study has one, and any files or folders that you name.
    """
    from reviewer.common.git import Repository
    from reviewer.freeze.freezing import freeze, uncommitted_freeze

    workspace, named = open_workspace(folder), located(folder, paths)
    if Repository.find(folder) is None and (init_git or (not as_json and _wants_repository(folder))):
        Repository.start(folder)
        warn(f"Started a git repository in {folder}, and committed its files.")
    interrupted = uncommitted_freeze(folder, named) if commit else None
    frozen = interrupted or freeze(workspace, named)
    manifest = frozen.manifest
    if not as_json:
        say(
            f"Froze {pluralise(len(manifest.items), 'item')} at {manifest.commit[:10]}, {manifest.frozen_on}."
        )
        say(frozen.timing)
    commit_or_remind(folder, frozen.paths, "Freeze the study", commit, as_json)
    if as_json:
        print_json(
            {
                "commit": manifest.commit,
                "frozen_on": manifest.frozen_on,
                "preregistered": manifest.preregistered,
                "items": manifest.document["items"],
                "hash": manifest.hashes[0],
                "committed": commit,
            }
        )


def _wants_repository(folder: Path) -> bool:
    """Ask, but only a person at a terminal."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    question = f"Freezing needs git. Start a repository in {one_line(folder)}, and commit all its files?"
    return click.confirm(question, err=True)


@click.command("seal", epilog=example("reviewer seal --commit", "reviewer seal --all"))
@click.argument("run_ids", metavar="[RUN]...", nargs=-1)
@click.option("--all", "every_run", is_flag=True, help="Seal the seeded runs too.")
@study_option
@commit_option
@json_option
def seal_command(
    run_ids: tuple[str, ...], every_run: bool, folder: Path, commit: bool, as_json: bool
) -> None:
    """Pin everything that scores a run, so that an edit shows.

    Without RUN or --all, it seals every control that isn't sealed yet.
    """
    from reviewer.common.git import Repository
    from reviewer.freeze.problems import some_of
    from reviewer.freeze.seal_checks import late_seals_note
    from reviewer.freeze.seal_files import SEALS
    from reviewer.freeze.seals import seal

    if run_ids and every_run:
        raise ReviewerError("Name the runs to seal or give --all, but not both.")
    if commit:
        Repository.require(folder, "--commit")
    sealing = seal(open_workspace(folder), run_ids or None, every_run=every_run)
    noun = "run" if run_ids or every_run else "control"
    if late := [new.run_id for new in sealing.seals if new.is_late and new.run_id not in sealing.widened]:
        warn(late_seals_note(late))
    if sealing.differing:
        warn(f"Changed since it was sealed: {some_of(sealing.differing)}. Only an amendment replaces a seal.")
    if sealing.seals and not as_json:
        say(f"Sealed {pluralise(len(sealing.seals), noun)} in {SEALS}/.")
    if sealing.already and not as_json:
        say(f"Already sealed, and left as it was: {pluralise(len(sealing.already), noun)}.")
    if commit:
        message = f"Seal {pluralise(len(sealing.seals or sealing.already), noun)}"
        commit_or_remind(folder, sealing.paths, message, commit)
    if as_json:
        sealed = [
            {
                "run_id": new.run_id,
                "path": new.path,
                "is_control": new.content.is_control,
                "late": new.run_id in late,
            }
            for new in sealing.seals
        ]
        print_json(
            {
                "sealed": sealed,
                "already": sealing.already,
                "differing": sealing.differing,
                "committed": commit,
            }
        )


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

    It covers the freeze, every amendment and every seal. Only one hash is sent.
    """
    from reviewer.freeze.stamps import stamp, utc_time

    made = stamp(folder, url)
    say(f"{made.authority} stamped {made.covers} at {utc_time(made.time)}, in {made.path}.")
    if not made.is_trusted:
        warn("That authority is not among the public roots. `reviewer verify` needs its root, with --ca.")
    commit_or_remind(folder, made.paths, f"Timestamp {made.covers}", commit)

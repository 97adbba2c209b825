"""`reviewer amend`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reviewer.cli.options import commit_option, example, json_option, open_workspace, study_option
from reviewer.cli.output import print_json, say, warn
from reviewer.cli.pinning import commit_or_remind, located
from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise, quoted

if TYPE_CHECKING:
    from reviewer.freeze.draft import Draft
    from reviewer.freeze.entries import Amendment


@click.command(
    "amend",
    epilog=example(
        'reviewer amend --why "Hits must beat the control" --commit',
        'reviewer amend --why "Detected again with a streak of 4" --supersede-all',
        "reviewer amend --rejoin",
    ),
)
@click.option("--why", default="", help="The reason.")
@click.option("--add", metavar="PATH", multiple=True, help="Also pin this file or folder. Repeatable.")
@click.option(
    "--supersede",
    metavar="RUN",
    multiple=True,
    help="Replace the seal of this run, which changed. Repeatable.",
)
@click.option("--supersede-all", is_flag=True, help="Replace the seal of every run that changed.")
@click.option("--dry-run", is_flag=True, help="Print the amendment, and write nothing.")
@click.option("--rejoin", is_flag=True, help="Resolve a merge of two clones that each amended.")
@study_option
@commit_option
@json_option
def amend_command(
    why: str,
    add: tuple[str, ...],
    supersede: tuple[str, ...],
    supersede_all: bool,
    dry_run: bool,
    rejoin: bool,
    folder: Path,
    commit: bool,
    as_json: bool,
) -> None:
    """Put changed items, changed runs and new rulings on record.

    If runs are all that changed, their seals are superseded. Otherwise that takes --supersede.
    """
    from reviewer.freeze.amending import NothingToAmend, Superseded, amend

    superseding: Superseded = "all" if supersede_all else supersede
    commit = commit and not dry_run
    if rejoin:
        if add or superseding:
            raise ReviewerError("--rejoin takes no --add or --supersede. Rejoin first, then amend.")
        if why:
            warn("--why is not used: a rejoined amendment keeps its own reason.")
    try:
        if rejoin:
            _rejoin(folder, dry_run, commit, as_json)
        else:
            draft = amend(open_workspace(folder), why, located(folder, add), None, superseding, dry_run)
            _report(folder, draft, dry_run, commit, as_json)
    except NothingToAmend:
        if not (commit and _commit_interrupted(folder, as_json, rejoin)):
            raise


def _report(folder: Path, draft: "Draft", dry_run: bool, commit: bool, as_json: bool) -> None:
    if not dry_run:
        if not as_json:
            say(f"Wrote amendment {draft.number} in {draft.amendment.file}: {_summary(draft)}.")
        for warning in draft.warnings:
            warn(warning)
        commit_or_remind(folder, draft.paths, _commit_message(draft.amendment), commit, as_json)
    if as_json:
        print_json(_as_json(draft) | {"written": not dry_run, "committed": commit})
    elif dry_run:
        say(draft.markdown.rstrip("\n"))


def _commit_interrupted(folder: Path, as_json: bool, is_rejoin: bool) -> bool:
    """Commit the last amendment if git lacks it, and tell whether it did."""
    from reviewer.freeze.amending import has_uncommitted_amendment
    from reviewer.freeze.chain import chain_paths
    from reviewer.freeze.manifest import require_manifest
    from reviewer.freeze.rejoining import commit_rejoined

    manifest = require_manifest(folder, "amend")
    if not has_uncommitted_amendment(folder, manifest):
        return False
    last, paths = manifest.amendments[-1], chain_paths(folder, manifest)
    if not is_rejoin:
        commit_or_remind(folder, paths, _commit_message(last), commit=True)
    elif last.rejoined:
        commit_rejoined(folder, paths)
    else:
        return False
    if as_json:
        print_json(_entry_json(last) | {"written": False, "committed": True})
    else:
        say(f"Amendment {last.number} was already written, with the reason {quoted(last.why)}. Committed it.")
    return True


def _rejoin(folder: Path, dry_run: bool, commit: bool, as_json: bool) -> None:
    from reviewer.freeze.rejoining import commit_rejoined, rejoin

    rejoined = rejoin(open_workspace(folder), dry_run=dry_run)
    if commit:
        commit_rejoined(folder, rejoined.paths)
    if as_json:
        drafts = [_as_json(draft) for draft in rejoined.drafts]
        print_json({"rejoined": drafts, "written": not dry_run, "committed": commit})
        return
    for draft in rejoined.drafts:
        if dry_run:
            say(draft.markdown)
        else:
            say(f"Rejoined {quoted(draft.amendment.why)} as amendment {draft.number}: {_summary(draft)}.")
    if not commit and not dry_run:
        say("It is staged. Finish with `git commit`, or `git rebase --continue` in a rebase.")


def _commit_message(amendment: "Amendment") -> str:
    return f"Amend the freeze ({amendment.number})\n\n{amendment.why}"


def _summary(draft: "Draft") -> str:
    amendment, effects = draft.amendment, draft.effects
    parts = [pluralise(len(amendment.changes), "item"), pluralise(len(amendment.rulings), "ruling")]
    if amendment.runs.added:
        parts.append(f"{pluralise(len(amendment.runs.added), 'run')} added")
    if amendment.altered_runs:
        parts.append(f"{pluralise(len(amendment.altered_runs), 'run')} edited or removed")
    if effects.unknown:
        parts.append("and it can't be told which verdicts changed")
    elif effects.verdicts:
        parts.append(f"{pluralise(len(effects.verdicts), 'verdict')} changed")
    elif not (draft.warnings or amendment.runs.added):
        parts.append("no verdict changed")
    if effects.stale:
        parts.append(f"{pluralise(len(effects.stale), 'call')} now stale")
    if effects.agreed:
        parts.append(f"{pluralise(len(effects.agreed), 'call')} now agreed")
    return ", ".join(parts)


def _entry_json(amendment: "Amendment") -> dict[str, Any]:
    return {
        "number": amendment.number,
        "date": amendment.date,
        "why": amendment.why,
        "file": amendment.file,
        "hash": amendment.hash,
        "changes": amendment.entry["changes"],
        "rulings": amendment.ruling_ids,
        "runs": {kind: getattr(amendment.runs, kind) for kind in ("added", "edited", "removed")},
        "superseded": amendment.entry.get("superseded", []),
    }


def _as_json(draft: "Draft") -> dict[str, Any]:
    """Describe an amendment. A list of verdicts is null where they couldn't be compared."""
    effects, runs = draft.effects, draft.runs
    return _entry_json(draft.amendment) | {
        "verdicts": None if effects.unknown else [change.as_json() for change in effects.verdicts],
        "verdicts_moved_by_runs": None if runs.unknown else [change.as_json() for change in runs.verdicts],
        "verdicts_moved_since_seals": [change.as_json() for change in draft.additions.supersession.verdicts],
        "stale_calls": len(effects.stale),
        "agreed_calls": len(effects.agreed),
        "assertions": [assertion._asdict() for assertion in draft.assertions],
        "warnings": draft.warnings,
        "markdown": draft.markdown,
    }

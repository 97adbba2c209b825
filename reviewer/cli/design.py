"""`reviewer design`."""

from pathlib import Path

import click
from rich.text import Text

from reviewer.cli.options import example, json_option, open_workspace, shown_job, study_option
from reviewer.cli.output import print_json, print_lines, say, terminal_width, warn
from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically

_MOST_CLICKS = 100_000


@click.command(
    "design",
    epilog=example(
        "reviewer design -C my-study",
        "reviewer design --clicks 10 --json",
        "reviewer design --write --population first --population reseed --replicates 2",
    ),
)
@study_option
@click.option(
    "--clicks",
    metavar="N",
    type=click.IntRange(1, _MOST_CLICKS),
    help="The clicks that a session has for making a streak. By default, those that the pilot's had.",
)
@click.option("--write", is_flag=True, help="Put the ceilings into study.toml and the arms into the plan.")
@click.option(
    "--population",
    "populations",
    metavar="NAME",
    multiple=True,
    help="With --write: plan for this population. Repeatable. By default, the plan's or the pilot's.",
)
@click.option(
    "--replicates", metavar="N", type=click.IntRange(1, 100), help="With --write: run each arm N times."
)
@click.option(
    "--sessions",
    metavar="N",
    type=click.IntRange(1, 10**6),
    help="With --write: give each arm N sessions. By default, enough for 80% power.",
)
@json_option
def design_command(
    folder: Path,
    clicks: int | None,
    write: bool,
    populations: tuple[str, ...],
    replicates: int | None,
    sessions: int | None,
    as_json: bool,
) -> None:
    """Plan a study from a pilot: where sessions go, and how many each arm needs."""
    from reviewer.freeze.manifest import read_manifest
    from reviewer.render.design_text import design_lines, proposal_lines
    from reviewer.results.design import Design
    from reviewer.results.design_proposal import ArmChoices, propose

    if not write and (populations or replicates or sessions):
        raise click.UsageError(
            "--population, --replicates and --sessions shape the plan, so they need --write."
        )
    if write and read_manifest(folder):
        raise ReviewerError(
            "The study is frozen, and --write would change its frozen predictions and plan. To change them"
            " all the same, edit the files, record a deviation and run `reviewer amend`."
        )
    workspace = open_workspace(folder)
    with shown_job() as job:
        design = Design.of(workspace.store, clicks, job)
    if design.why_none:
        raise ReviewerError(design.why_none)
    document, lines = design.as_json(), design_lines(design, terminal_width(), with_map=not write)
    if not write:
        if as_json:
            print_json(document)
        else:
            print_lines(lines)
        return

    names = list(dict.fromkeys(filter(None, map(str.strip, populations))))
    proposal = propose(workspace, design, ArmChoices(names, replicates, sessions))
    if not as_json:
        print_lines([*lines, Text(), *proposal_lines(proposal, terminal_width())])
    _write(workspace.folder, proposal.files)
    if as_json:
        for note in dict.fromkeys(proposal.notes):
            warn(note)
        print_json(document | {"written": list(proposal.files)})
    elif proposal.files:
        say(f"Wrote {' and '.join(proposal.files)}. Read them over, commit them, and run `reviewer freeze`.")
    else:
        say("There is nothing new to write.")


def _write(folder: Path, files: dict[str, str]) -> None:
    """Write the files. If the study would no longer open, put the old ones back."""
    from reviewer.workspace import Workspace

    before = {name: (folder / name).read_bytes() for name in files if (folder / name).exists()}
    written = []
    try:
        for name, text in files.items():
            write_atomically(safe_path(folder, name), text)
            written.append(name)
        Workspace(folder)
    except ReviewerError as error:
        for name in written:
            if name in before:
                write_atomically(folder / name, before[name])
            else:
                (folder / name).unlink()
        raise ReviewerError(
            "The design was not written, and nothing has changed.", *error.problems
        ) from error

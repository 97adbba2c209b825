"""`reviewer demo`."""

import os
import shlex
import subprocess
from pathlib import Path

import click

from reviewer.cli.options import example, shown_job
from reviewer.cli.output import say, warn
from reviewer.samples import DEFAULT, NAMES, write_sample


@click.command("demo", epilog=example("reviewer demo planted", "reviewer demo shop --to my-copy"))
@click.argument("name", type=click.Choice(NAMES), default=DEFAULT, metavar="[NAME]")
@click.option(
    "--to",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new or empty folder. By default, one here with the sample's name.",
)
def demo_command(name: str, folder: Path | None) -> None:
    """Write a sample study as a git repository with its own history.

    Two samples were really run: planted, in which `reviewer plant` tried a shop's test suite, and walked,
    in which simulated personas walked a site. The rows of dead-chip (the default) and shop are made up.
    """
    folder = folder or Path(name)
    with shown_job() as job:
        has_history = write_sample(name, folder, job)
    if not has_history:
        warn("git is not installed, so these are plain files, with no history and no freeze.")
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    kind = "sample" if name in ("planted", "walked") else "synthetic sample"
    say(f"Wrote the {kind} {name} to {folder}.")
    say(f"Open it with: {join(['reviewer', str(folder.absolute())])}")

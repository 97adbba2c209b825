"""`reviewer [DIR]`: the app."""

from pathlib import Path

import click

from reviewer.cli.options import author_option, example


@click.command("open", epilog=example("reviewer my-study", "reviewer my-study --blind"))
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--blind", is_flag=True, help="Triage findings without their arm, class, verdict or others' calls."
)
@click.option(
    "--target",
    metavar="DIR|URL",
    help="The folder or web address of what was scanned, where the key O finds a finding's page or file.",
)
@author_option
def open_command(folder: Path | None, blind: bool, target: str | None, author: str | None) -> None:
    """Open the app. `reviewer [DIR]` does the same.

    Without DIR it opens this folder if it is a study, and otherwise your own lasting copy of a sample.
    """
    from reviewer.tui.launch import launch

    launch(folder, author, blind, target)

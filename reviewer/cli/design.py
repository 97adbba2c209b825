"""`reviewer design`."""

import click

from reviewer.cli.options import example


@click.command("design", epilog=example("reviewer design"))
def design_command() -> None:
    """Plan a study from a pilot's sessions."""
    raise click.ClickException("This command is not built yet.")

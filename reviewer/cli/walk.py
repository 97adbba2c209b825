"""`reviewer walk`."""

import click

from reviewer.cli.options import example


@click.command("walk", epilog=example("reviewer walk"))
def walk_command() -> None:
    """Send personas through a web app, and record what they do."""
    raise click.ClickException("This command is not built yet.")

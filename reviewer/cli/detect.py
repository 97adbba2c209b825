"""`reviewer detect`."""

import click

from reviewer.cli.options import example


@click.command("detect", epilog=example("reviewer detect"))
def detect_command() -> None:
    """Find signs of struggle in a run's events."""
    raise click.ClickException("This command is not built yet.")

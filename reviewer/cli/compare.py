"""`reviewer compare`."""

import click

from reviewer.cli.options import example


@click.command("compare", epilog=example("reviewer compare"))
def compare_command() -> None:
    """Compare detectors on the same defects."""
    raise click.ClickException("This command is not built yet.")

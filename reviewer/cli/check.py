"""`reviewer check`."""

import click

from reviewer.cli.options import example


@click.command("check", epilog=example("reviewer check"))
def check_command() -> None:
    """Check the study's frozen assertions."""
    raise click.ClickException("This command is not built yet.")

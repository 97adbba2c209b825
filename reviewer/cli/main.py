"""The `reviewer` command."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

from reviewer.cli.exits import clear_exits
from reviewer.cli.options import example
from reviewer.cli.sections import COMMANDS, SECTIONS
from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import quoted
from reviewer.common.version import __version__


def command_named(name: str) -> click.Command:
    command: click.Command = resolve_name(f"reviewer.cli.{COMMANDS[name]}:{name}_command")
    return command


class _Reviewer(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_named(cmd_name) if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else None
        if ctx.resilient_parsing or first in (*COMMANDS, "-h", "--help", "--version"):
            return super().parse_args(ctx, args)
        if first and not first.startswith("-") and not Path(first).exists():
            raise ReviewerError(
                f"{quoted(first)} is neither a folder nor a command. {suggestion(first, COMMANDS)}"
            )
        return super().parse_args(ctx, ["open", *args])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name, command_named(name).get_short_help_str(200)) for name in names])

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows, click would replace the defect '*' with the names of the folder's files.
        kwargs["windows_expand_args"] = False
        with clear_exits():
            return super().main(*args, **kwargs)


@click.group(
    cls=_Reviewer,
    subcommand_metavar="[DIR] | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=example(
        "reviewer",
        "reviewer plant http://localhost:3000 -C study -- npx playwright test",
        "reviewer study",
    ),
)
@click.version_option(__version__, prog_name="reviewer")
def cli() -> None:
    """Plant defects in an app, and learn how many your tests, scanner or agent notice.

    `reviewer DIR` opens a study in the app, and `reviewer` alone opens a sample if this folder is no study.

    Exit status: 0 fine, 1 a check failed, 2 bad input or a refusal.
    """

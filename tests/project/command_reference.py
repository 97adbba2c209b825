"""Writes docs/commands.md from the commands themselves: `python -m tests.project.command_reference`."""

import inspect
import re

import click

from reviewer.cli.main import command_named
from reviewer.cli.sections import SECTIONS
from tests.support import ROOT

PAGE = ROOT / "docs" / "commands.md"
OPENING = """\
# Commands

<!-- Written by `python -m tests.project.command_reference`. Change a command's help, not this page. -->

This page repeats `reviewer COMMAND --help` for every command. `reviewer [DIR]` alone opens the app.

- A command works on the study in the current folder, unless `-C DIR` follows its name.
- With `--json`, it prints only JSON on standard output. Notes go to standard error.
- It exits with 0 when all is well, 1 when a check fails, and 2 on bad input or a refusal.
- `eval "$(reviewer completion bash)"` lets the shell complete commands and flags.
"""


def reference():
    parts = [OPENING]
    index = ["| To | Use |", "|---|---|"]
    for heading, commands in SECTIONS.items():
        links = ", ".join(f"[`{name}`](#reviewer-{name})" for name in commands)
        index.append(f"| {heading} | {links} |")
    parts.append("\n".join(index) + "\n")
    for heading, commands in SECTIONS.items():
        parts.append(f"## {heading}\n")
        for name in commands:
            parts += describe(name, command_named(name))
    return "\n".join(parts)


def describe(name, command):
    context = click.Context(command, info_name=f"reviewer {name}")
    usage = " ".join(["reviewer", name, *command.collect_usage_pieces(context)])
    parts = [f"### reviewer {name}\n", f"```text\n{usage}\n```\n"]
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        # Click's mark for a paragraph that is already laid out.
        if paragraph.startswith("\b"):
            parts.append(f"```text\n{paragraph[2:]}\n```\n")
        else:
            parts.append(as_text(paragraph) + "\n")
    records = [
        option.get_help_record(context) for option in command.params if isinstance(option, click.Option)
    ]
    rows = [f"| `{flag}` | {as_text(meaning)} |" for flag, meaning in map(in_cells, filter(None, records))]
    if rows:
        parts.append("\n".join(["| Flag | Meaning |", "|---|---|", *rows]) + "\n")
    examples = [line.removeprefix("  ") for line in command.epilog.splitlines() if line.startswith("  ")]
    parts.append("\n".join(["```sh", *examples, "```"]) + "\n")
    return parts


def in_cells(record):
    return [" ".join(text.split()).replace("|", "\\|") for text in record]


def as_text(text):
    """Escape what Markdown would take for a tag or for emphasis, other than in code."""
    return re.sub(r"(`[^`]*`)|([<*])", lambda match: match[1] or f"\\{match[2]}", text)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")

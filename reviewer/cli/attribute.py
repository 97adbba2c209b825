"""`reviewer attribute`, and the options that describe a log."""

from pathlib import Path
from typing import Any

import click

from reviewer.cli.options import example, json_option, study_option, together
from reviewer.cli.output import print_json, print_lines, terminal_width
from reviewer.common.errors import ReviewerError
from reviewer.followup.changes.conditions import typed_conditions

# How to read a log, which `attribute` and `change` share.
log_options = together(
    click.option("--time", required=True, metavar="COL", help="The column that says when."),
    click.option(
        "--state",
        metavar="COL",
        help="The column that says on or off, a column of versions, or a condition such as 'workers>4'.",
    ),
    click.option("--before", metavar="VERSION", help="The version before the change."),
    click.option("--after", metavar="VERSION", help="The version after the change."),
    click.option(
        "--switches", metavar="FILE", help="Instead of --state, a table with a row for each switch."
    ),
    click.option("--switch-time", metavar="COL", help="That table's column of times, if it has several."),
    click.option("--switch-state", metavar="COL", help="That table's column of states, if it has several."),
    click.option(
        "--pattern",
        metavar="REGEX",
        help="Read the log as plain text. Each named group, such as (?P<seconds>[0-9.]+), is a column.",
    ),
    click.option("--pair", metavar="COL", help="The column that names the input, if each ran both ways."),
    click.option(
        "--where",
        metavar="COL=VALUE",
        multiple=True,
        callback=lambda _context, _option, given: typed_conditions(given),
        help="Use only these rows. It also takes !=, <, <=, > and >=. Repeatable.",
    ),
    click.option(
        "--ignore", metavar="COL", multiple=True, help="A column that is no confounder. Repeatable."
    ),
    click.option("--threshold", default=1.1, show_default=True, help="The smallest ratio that matters."),
)


def found_from(folder: Path, path: Path) -> Path:
    """Give the file as it was named, unless it is only found from the study."""
    return folder / path if not path.exists() and (folder / path).exists() else path


@click.command(
    "attribute", epilog=example("reviewer attribute steps.csv --value seconds --time time --state cache")
)
@click.argument("log", type=click.Path(path_type=Path))
@click.option("--value", required=True, metavar="COL", help="The column of the measure, such as latency.")
@log_options
@study_option
@json_option
def attribute_command(
    log: Path,
    switches: str | None,
    before: str | None,
    after: str | None,
    threshold: float,
    folder: Path,
    as_json: bool,
    **columns: Any,
) -> None:
    """Say whether a change moved a measure in a log.

    The answer is caused, no_effect or cannot_tell, with whatever else could explain the move.
    """
    if bool(switches) == bool(columns["state"]):
        raise ReviewerError("Give the on and off history: either --state COL or --switches FILE.")
    if not 1 < threshold < float("inf"):
        raise ReviewerError(f"--threshold is a ratio above 1, such as 1.1 for 10%, not {threshold:g}.")
    from reviewer.followup.changes.measurement import measure
    from reviewer.followup.changes.source import LogSource
    from reviewer.followup.changes.states import Versions

    switches = switches and str(found_from(folder, Path(switches)))
    source = LogSource(log=str(found_from(folder, log)), switches=switches, **columns)
    measurement = measure(source, Versions(before or "", after or ""), threshold)
    if as_json:
        print_json(measurement.as_json())
    else:
        from reviewer.followup.views.change_views import measurement_lines

        print_lines(measurement_lines(measurement, terminal_width()))

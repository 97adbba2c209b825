"""`reviewer init` and `reviewer import`."""

from pathlib import Path
from typing import Any

import click

from reviewer.cli.options import example, json_option, study_option, together
from reviewer.cli.output import print_json, say

# How a detector's output is read, here and in `run` and `plant`. Each is a field of `OutputOptions`.
reading_options = together(
    click.option(
        "--page", default="", help="Reports: the page, where one names none, or one that you call otherwise."
    ),
    click.option(
        "--root",
        "roots",
        multiple=True,
        metavar="DIR",
        help="Reports: a folder in which the scan ran. Paths under it become relative. Repeatable.",
    ),
    click.option(
        "--category",
        "categories",
        multiple=True,
        metavar="NAME",
        help="Reports: Lighthouse's audits to take, or `all`. By default, accessibility. Repeatable.",
    ),
    click.option(
        "--needs-review", is_flag=True, help="Reports: take a scanner's undecided results as possible."
    ),
    click.option(
        "--accept-failed",
        is_flag=True,
        help="Reports: keep a scan whose tool reports failure merely because it found something.",
    ),
    click.option("--screenshots", is_flag=True, help="Traces: copy their screenshots into the study."),
    click.option("--goal-page", metavar="PAGE", help="Traces: the page that the sessions were looking for."),
)


@click.command("init", epilog=example("reviewer init my-study"))
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path))
@json_option
def init_command(folder: Path, as_json: bool) -> None:
    """Start a study from commented templates.

    A file that is already there is left as it is.
    """
    from reviewer.study.create import create_study

    written, kept = create_study(folder)
    if as_json:
        print_json({"written": written, "kept": kept})
        return
    if written:
        say(f"Wrote {', '.join(written)} in {folder.resolve()}.")
    if kept:
        say(f"Left as they were: {', '.join(kept)}.")
    say(
        "\nNext, in that folder, either have defects planted in a running app:\n"
        "  reviewer plant URL -- COMMAND\n"
        "or plant your own:\n"
        "  1. List your defects in the defects table, and look through study.toml.\n"
        "  2. Commit, and fix the rules before the results:  reviewer freeze\n"
        "  3. Add a suite's or scanner's reports:  reviewer import clean.xml --run control\n"
        "                                          reviewer import seeded.xml --run seeded --defect ID\n"
        "     or run your detector:                reviewer run --target REPO -- COMMAND\n"
        "  4. Open the study:                      reviewer"
    )


@click.command(
    "import",
    epilog=example(
        "reviewer import clean.json --run control --population axe",
        "reviewer import seeded.json --run seeded --population axe --defect no_alt",
        "reviewer import junit.xml --run dead-pay --population suite --defect dead_pay",
        "reviewer import traces/ --run agents --defect dead_button",
        "reviewer import audit.csv --matrix --hit error --hit warning --keep category",
    ),
)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--run", "run_id", metavar="ID", help="The run that the files make up. Not with --matrix.")
@click.option(
    "--defect", multiple=True, metavar="ID", help="What was planted; none in a control. Repeatable."
)
@click.option("--population", help="Who or what looked, such as the scanner's name.")
@click.option("--pairing", help="The task. A run's controls share its population and pairing.")
@click.option("--replicate", help="Tells identical reruns apart.")
@click.option("--replace", is_flag=True, help="Update a run that was imported before, keeping its rulings.")
@click.option("--no-detect", is_flag=True, help="Traces: save the sessions without looking for signals.")
@reading_options
@click.option(
    "--matrix", is_flag=True, help="Read a table with a row for each defect and a column for each detector."
)
@click.option(
    "--hit", multiple=True, metavar="WORD", help="Matrix: a cell that means the defect was found. Repeatable."
)
@click.option(
    "--possible", multiple=True, metavar="WORD", help="Matrix: a cell that means it needs review. Repeatable."
)
@click.option(
    "--keep", multiple=True, metavar="COLUMN", help="Matrix: a column that describes the defects. Repeatable."
)
@study_option
@json_option
def import_command(**given: Any) -> None:
    """Add reports, traces or a table of published results to the study.

    Reports are those of test suites (JUnit XML and Playwright's JSON) and of scanners (SARIF 2.1.0,
    axe-core, Lighthouse, pa11y, pa11y-ci and W3C EARL). Traces are browser-use histories, Playwright
    traces, rrweb recordings and tables of events. Each is recognised by its content, also in a folder,
    and together they make one run.
    """
    from reviewer.cli.importing import ImportRequest, carry_out
    from reviewer.importing.output import OutputOptions

    reading = {name: given.pop(name) for name in OutputOptions._fields if name in given}
    carry_out(ImportRequest(reading=OutputOptions(**reading), **given))

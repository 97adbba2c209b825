"""`reviewer stats`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.text import Text

from reviewer.cli.options import (
    example,
    json_option,
    open_workspace,
    scored_with,
    set_option,
    shown_job,
    study_option,
)
from reviewer.cli.output import print_lines, print_long_json, say, terminal_width

if TYPE_CHECKING:
    from reviewer.results.statistics import Statistics
    from reviewer.workspace import Workspace


@click.command("stats", epilog=example("reviewer stats -C my-study", "reviewer stats --json --set margin=1"))
@study_option
@set_option
@json_option
def stats_command(folder: Path, changes: tuple[str, ...], as_json: bool) -> None:
    """Show how much each hit can bear: rates, contrasts, survival and stability."""
    from reviewer.results.statistics import Statistics, every_figure

    workspace = open_workspace(folder)
    with scored_with(workspace, changes) as store, shown_job() as job:
        if as_json:
            figures = every_figure(store, job)
        else:
            statistics = Statistics.of(store, job)
    if as_json:
        encode = json.JSONEncoder(default=str, allow_nan=False).encode
        print_long_json({}, {key: ([encode(row)] for row in rows) for key, rows in figures.items()})
        return
    if notes := standing_notes(workspace, terminal_width()):
        print_lines(notes)
    _print_panels(statistics)


def standing_notes(workspace: "Workspace", width: int) -> list[Text]:
    """Lay out what a reader must know of the study before any of its figures."""
    from reviewer.freeze.state import is_unamended
    from reviewer.render.page import paragraph

    notes = []
    if workspace.settings.synthetic:
        notes.append("This study's rows are synthetic.")
    if is_unamended(workspace.folder):
        notes.append("These figures are unamended: a frozen file differs from the manifest.")
    return [line for note in notes for line in (*paragraph(note, width, ""), Text())]


def _print_panels(statistics: "Statistics") -> None:
    from reviewer.render.answer_text import answer_lines
    from reviewer.render.panels import shown_panels

    width = terminal_width()
    panels = shown_panels(statistics)
    has_design = panels.pop("Design", None)
    # The comparison opens with the answer itself.
    if statistics.comparison.detectors and "Comparison" not in panels:
        print_lines([*answer_lines(statistics.comparison.answer, width), Text()])
    for title, draw in panels.items():
        rule = Text.assemble((title, "bold"), " ", ("─" * (width - len(title) - 1), "dim"))
        print_lines([rule, *draw(statistics, width), Text()])
    if not panels:
        say("There are no statistics to show yet.")
        for reason in (statistics.no_rates, statistics.survival.why_none, statistics.stability.why_none):
            say(f"- {reason}")
    elif statistics.no_rates:
        say(statistics.no_rates)
    if has_design and not statistics.comparison.detectors:
        say("No defect has been run yet. `reviewer design` plans the study from these sessions.")

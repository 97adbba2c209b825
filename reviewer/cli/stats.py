"""`reviewer stats`."""

import shutil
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
from reviewer.cli.output import print_json, say, show

if TYPE_CHECKING:
    from reviewer.results.statistics import Statistics

_NARROWEST, _WIDEST = 40, 170


@click.command("stats", epilog=example("reviewer stats -C my-study", "reviewer stats --json --set margin=1"))
@study_option
@set_option
@json_option
def stats_command(folder: Path, changes: tuple[str, ...], as_json: bool) -> None:
    """Show how much each hit can bear: rates, survival and stability."""
    from reviewer.freeze.state import is_unamended
    from reviewer.results.rates import rates_of
    from reviewer.results.statistics import Statistics

    with scored_with(open_workspace(folder), changes) as store:
        if as_json:
            with shown_job() as job:
                rates = [rate.as_json() for rate in rates_of(store, job=job)]
                views = {name: store.query(f"stats_{name}") for name in ("sessions", "survival", "stability")}
            print_json(views | {"rates": rates})
        else:
            with shown_job() as job:
                statistics = Statistics.of(store, job)
            if store.settings.synthetic:
                say("This study's rows are synthetic.\n")
            if is_unamended(folder):
                say("These figures are unamended: a frozen file differs from the manifest.\n")
            _print_panels(statistics)


def _print_panels(statistics: "Statistics") -> None:
    from reviewer.render.panels import PANELS

    width = max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size((110, 24)).columns))
    previous = None
    for title, draw in PANELS.items():
        # Panels that are empty for one reason give it once.
        if (lines := draw(statistics, width)) == previous:
            continue
        previous = lines
        rule = Text.assemble((title, "bold"), " ", ("─" * (width - len(title) - 1), "dim"))
        show(Text("\n").join([rule, *lines, Text()]))

"""`reviewer report`."""

import sys
from pathlib import Path

import click

from reviewer.cli.options import example, json_option, open_workspace, shown_job, study_option
from reviewer.cli.output import print_json, say


@click.command(
    "report",
    epilog=example("reviewer report -C my-study", "reviewer report --html", "reviewer report --check"),
)
@click.option(
    "--check", is_flag=True, help="Write nothing. Exit 1 if the report isn't its template rendered."
)
@click.option(
    "--html",
    is_flag=True,
    help="Also write report/report.html: one page with its charts and screenshots inside.",
)
@study_option
@json_option
def report_command(check: bool, html: bool, folder: Path, as_json: bool) -> None:
    """Write the study's Markdown report and its charts, in report/.

    The first run also saves report/template.md.jinja. Edit that, and never the report itself.
    """
    from reviewer.publish.report.folder import REPORT, TEMPLATE, check_report, write_report

    workspace = open_workspace(folder)
    with shown_job() as job:
        lines = (check_report if check else write_report)(workspace, job, html)
    if as_json:
        print_json({"ok": not lines, "problems": lines} if check else {"written": lines})
    elif not check:
        say("\n".join(f"Wrote {name}" for name in lines))
    elif lines:
        command = "reviewer report --html" if html else "reviewer report"
        say("\n".join([*lines, f"Run `{command}`. To change its wording, edit {TEMPLATE}."]))
    else:
        say(f"{REPORT} and its figures match the study.")
    if check and lines:
        sys.exit(1)

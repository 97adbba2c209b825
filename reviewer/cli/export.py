"""`reviewer export`."""

from pathlib import Path

import click

from reviewer.cli.options import example, open_workspace, study_option
from reviewer.cli.output import print_json, say


@click.command("export", epilog=example("reviewer export -o appendix.md", "reviewer export --csv"))
@click.option("--csv", "as_csv", is_flag=True, help="A row for each verdict, in place of the document.")
@click.option("--json", "as_json", is_flag=True, help="The whole record as one JSON object.")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write it to this file.",
)
@study_option
def export_command(as_csv: bool, as_json: bool, output: Path | None, folder: Path) -> None:
    """Print the tallies and the rulings as Markdown, for an appendix."""
    from reviewer.publish.export import export_markdown
    from reviewer.publish.export_csv import export_csv
    from reviewer.publish.export_file import write_export
    from reviewer.publish.export_json import export_json

    if as_csv and as_json:
        raise click.UsageError("Give --csv or --json, and not both.")
    workspace = open_workspace(folder)
    if as_json:
        text = export_json(workspace)
    elif as_csv:
        text = export_csv(workspace)
    else:
        text = export_markdown(workspace)
    if output is None or str(output) == "-":
        # As bytes, so that no system changes the line endings.
        click.echo(text.encode(), nl=False)
    else:
        write_export(workspace, output.absolute(), text)
        if as_json:
            print_json({"written": [str(output)]})
        else:
            say(f"Wrote {output}")

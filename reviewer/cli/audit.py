"""`reviewer audit`."""

import sys
from pathlib import Path

import click

from reviewer.cli.attribute import found_from
from reviewer.cli.options import example, json_option, study_option
from reviewer.cli.output import print_json, print_table, say, warn
from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise


@click.command(
    "audit", epilog=example("reviewer audit results.json", "reviewer audit audit/trace.json --strict")
)
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(path_type=Path))
@click.option("--strict", is_flag=True, help="Exit 1 if there is a problem, or something went unchecked.")
@study_option
@json_option
def audit_command(files: tuple[Path, ...], strict: bool, folder: Path, as_json: bool) -> None:
    """Check that each interval and its p-value measure the same thing.

    A file is JSON results or a saved trace. With none, it reads the study's results.json and audit/*.json.
    """
    from reviewer.followup.audit.checks import UNTRACED, audit_file
    from reviewer.study.follow_up_files import audited_files

    paths = {str(file): found_from(folder, file) for file in files}
    paths = paths or {name: folder / name for name in audited_files(folder)}
    if not paths:
        raise ReviewerError(f"Name a results file: {folder} has no results.json and no audit/*.json.")
    audits = [audit_file(path, name) for name, path in paths.items()]
    problems = [problem._asdict() | {"file": audit.file} for audit in audits for problem in audit.problems]
    notes = [note for audit in audits for note in audit.notes]
    effects = sum(len(audit.reported) for audit in audits)
    if as_json:
        print_json({"problems": problems, "effects": effects, "notes": notes})
    else:
        for audit in audits:
            if audit.problems:
                print_table(["effect", "code", "what shows it"], audit.problems, audit.file)
        for note in notes:
            warn(note)
        unknown = sum(problem["code"] == UNTRACED for problem in problems)
        also = f", and {unknown:,} unknown," if unknown else ""
        say(f"{pluralise(len(problems) - unknown, 'problem')}{also} in {pluralise(effects, 'effect')}.")
    if strict and (problems or notes):
        sys.exit(1)

"""`reviewer sql`."""

import json
import sys
from pathlib import Path

import click

from reviewer.cli.options import example, json_option, open_workspace, study_option
from reviewer.cli.output import print_csv, print_json, print_table, say, warn
from reviewer.common.text import pluralise

_TABLE_ROWS = 1000


@click.command(
    "sql",
    epilog=example(
        'reviewer sql "SELECT verdict, count(*) FROM verdicts GROUP BY ALL"',
        'reviewer sql "FROM findings" --csv > ../findings.csv',
    ),
)
@click.argument("query", required=False)
@study_option
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print every row as CSV that a spreadsheet won't run.")
def sql_command(query: str | None, folder: Path, as_json: bool, as_csv: bool) -> None:
    """Ask the study a question in read-only SQL.

    QUERY is SQL, the name of a file in the study's queries/, or - for standard input.
    Without it, list the views and the saved queries. Ctrl+C cancels.
    """
    from reviewer.common.connection import interruptibly
    from reviewer.common.job import Job
    from reviewer.results.user_sql import VIEWS, UserSql, read_query, saved_queries

    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    saved = saved_queries(folder)
    if query is None:
        if as_json:
            print_json({"views": VIEWS, "queries": list(saved)})
        elif as_csv:
            print_csv(["view", "holds"], VIEWS.items())
        else:
            print_table(["view", "holds"], VIEWS.items())
            say(f"Saved queries: {', '.join(saved) or 'none in queries/'}.")
        return
    if query == "-":
        query = sys.stdin.read()
    elif path := saved.get(query.removeprefix("queries/").removesuffix(".sql")):
        query = read_query(path)
    user_sql, job, limit = UserSql(open_workspace(folder)), Job(), None if as_json or as_csv else _TABLE_ROWS
    result = interruptibly(lambda: user_sql.run(query, job, limit), job.cancel, lambda: None)
    if as_json:
        rows = [dict(zip(result.columns, row, strict=True)) for row in result.rows]
        print_json({"columns": result.columns, "rows": rows})
    elif as_csv:
        print_csv(result.columns, ([_shown(cell) for cell in row] for row in result.rows))
    elif result.columns == ["explain_key", "explain_value"]:
        say("\n".join(plan for _, plan in result.rows))
    else:
        print_table(result.columns, ([_shown(cell) for cell in row] for row in result.rows))
        say(pluralise(len(result.rows), "row"))
        if result.truncated:
            warn("There are more rows. --json and --csv print them all.")


def _shown(cell: object) -> object:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict | bool) else cell

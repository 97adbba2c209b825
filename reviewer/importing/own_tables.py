"""Reads the study's own kinds of table, where a detector wrote them into its output folder."""

from collections.abc import Collection
from itertools import count
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.text import pluralise, quoted
from reviewer.runs.draft import scratch_draft
from reviewer.runs.files import read_rows
from reviewer.sessions.traces.recognising import head_of
from reviewer.store.build import check_tables
from reviewer.store.inputs import read_inputs
from reviewer.store.store import Row
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES, Table
from reviewer.study.settings import Settings

_TABLES = ("sessions", "findings", "evidence", "events", "scanned", "tested")


def read_account(output: Path, settings: Settings) -> Row:
    """Read what the detector says of its own run, in a runs table of one row."""
    rows = read_rows(output, settings, _loosened("runs"), table_files(output)["runs"])
    if len(rows) > 1:
        raise ReviewerError(f"The runs table has {len(rows):,} rows, but an arm is one run.")
    return rows[0] if rows else {}


def read_tables(
    output: Path, settings: Settings, reports: Collection[str]
) -> tuple[dict[str, list[Row]], bool]:
    """Return the rows of each table, and whether there was a findings table. `reports` are no tables."""
    files = {
        table: [name for name in names if name not in reports] for table, names in table_files(output).items()
    }
    rows = {table: read_rows(output, settings, _loosened(table), files[table]) for table in _TABLES}
    taken = {row["finding_id"] for row in rows["findings"]}
    free = (id for id in map(str, count(1)) if id not in taken)
    for row in rows["findings"]:
        row["finding_id"] = row["finding_id"] or next(free)
    return rows, any(_is_written(output / name) for name in files["findings"])


def find_screenshots(output: Path, events: list[Row]) -> list[str]:
    """Turn each picture's name into its path, which has the run writer copy it. Return a note on the rest."""
    lost = []
    for event in events:
        if name := event["screenshot"]:
            path = (output / name.replace("\\", "/")).resolve()
            if path.is_relative_to(output) and path.is_file():
                event["screenshot"] = path
            else:
                lost.append(name)
    if not lost:
        return []
    return [
        f"{pluralise(len(lost), 'screenshot')}, such as {quoted(lost[0])}, can't be kept: "
        "there is no such file in $REVIEWER_OUTPUT."
    ]


def check_ids(tables: dict[str, list[Row]]) -> None:
    """Check the rows as a study of their own, so that no duplicate or dangling id reaches the real one."""
    with scratch_draft() as trial:
        write_atomically(trial.folder / "defects.csv", "defect_id\n")
        trial.write_table("runs", [{}])
        for table, rows in tables.items():
            if rows or table == "findings":
                trial.write_table(table, [row | {"screenshot": None} for row in rows])
        check_tables(read_inputs(trial.folder))


def _loosened(name: str) -> Table:
    """Make ids optional: the detector isn't told its run's id, and need not number its findings."""
    optional = ("run_id", "finding_id") if name == "findings" else ("run_id",)
    columns = tuple(c._replace(required=False) if c.name in optional else c for c in TABLES[name].columns)
    return TABLES[name]._replace(key=(), columns=columns)


def _is_written(table: Path) -> bool:
    """Tell a table from the blank file that a redirect leaves when its command dies."""
    # JSON Lines has no header, so there a blank file is an empty table.
    return table.suffix in (".jsonl", ".ndjson") or bool(head_of(table).strip())

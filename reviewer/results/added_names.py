"""Which verdicts depend on the tables and columns that came after the first release.

A study that was frozen before then may use those names for something else.
"""

import duckdb

from reviewer.common.job import Job
from reviewer.common.text import pluralise, quoted
from reviewer.store.sql import lookup
from reviewer.workspace import Workspace


def added_names_notice(workspace: Workspace, job: Job | None = None) -> str | None:
    """Score the study as if it had none of the added names, and describe any verdicts that then differ."""
    store = workspace.store
    names = [row["name"] for row in store.query("added_names_in_use")]
    if not names:
        return None
    with store.rescored(workspace.settings, job, prepare=_blank_them) as trial:
        earlier = trial.verdicts()
    moved = [
        (old, new)
        for old, new in zip(earlier, store.verdicts(), strict=True)
        if (old["verdict"], old["basis"]) != (new["verdict"], new["basis"])
    ]
    if not moved:
        return None
    old, new = moved[0]
    return (
        f"This study was frozen before {', '.join(names)} had a meaning, and that meaning moves"
        f" {pluralise(len(moved), 'verdict')}. For example, {quoted(new['defect_id'])} in run"
        f" {quoted(new['run_id'])} goes from {old['verdict']} to {new['verdict']}. If yours means something"
        ' else, rename the file, or put NAME = "" under [columns.TABLE] in study.toml.'
    )


def _blank_them(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(lookup("added_names_blanked"))

"""Builds a cache file from the study's files: load, check, score."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from itertools import accumulate
from pathlib import Path

import duckdb

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.sql_quoting import literal
from reviewer.store.incremental import (
    PER_RUN_MODELS,
    Growth,
    ReusableTables,
    drop_all_but,
    record_provenance,
    start_from,
)
from reviewer.store.inputs import Inputs, is_only_a_ledger
from reviewer.store.load import LOADERS
from reviewer.store.loader import Loader, Unplaced
from reviewer.store.scoring import score
from reviewer.store.small import tune_if_small
from reviewer.study.folder import missing_table
from reviewer.study.schema import TABLES
from reviewer.tables.source import Source

# How much of a build is done once the tables are read, and once they are checked.
_READ, _CHECKED = 0.6, 0.65


def build(inputs: Inputs, database: Path, job: Job, earlier: Sequence[Path] = ()) -> None:
    """An earlier cache only saves time: the result is the same without it."""
    missing = [name for name, table in TABLES.items() if table.required and not inputs.files[name]]
    if missing and (inputs.signatures or not is_only_a_ledger(inputs.folder)):
        raise ReviewerError(*(missing_table(inputs.folder, name) for name in missing))
    job.step("Opening the study", 0)
    if reusable := start_from(earlier, inputs, database):
        # The copy may be damaged, and only a reading of every file can say where a problem is.
        with suppress(Unplaced, duckdb.Error):
            _fill(inputs, database, job, reusable)
            return
        for leftover in database.parent.glob(f"{database.name}*"):
            leftover.unlink()
    _fill(inputs, database, job, ReusableTables())


def check_tables(inputs: Inputs) -> None:
    """Raise what a build would say of the files, without scoring them."""
    with connect() as connection:
        _check(_load(connection, inputs, {}, Job()), inputs)


def _fill(inputs: Inputs, database: Path, job: Job, reusable: ReusableTables) -> None:
    with connect(database, spill=database.with_name("spill")) as connection, job.watching(connection):
        # Merging uneven row groups would compress the large tables a second time.
        connection.execute("SET max_vacuum_tasks = 0; SET checkpoint_threshold = '1TB'")
        kept = [f"raw_{table}" for table in reusable.to_add]
        growth = Growth(connection) if reusable.only_grew else None
        if kept:
            drop_all_but(connection, [*kept, *PER_RUN_MODELS, "reading_notices"])
        loaders = _load(connection, inputs, reusable.to_add, job)
        if growth is None or not growth.is_only_new_runs():
            growth = None
            connection.execute("".join(f"DROP TABLE IF EXISTS {model};" for model in PER_RUN_MODELS))
        job.step("Checking the tables", _READ)
        # A small study is scored in one transaction, since a commit for each step would cost more than
        # the steps. A large one is not, since the planner has no statistics on uncommitted rows.
        if is_small := tune_if_small(connection):
            connection.begin()
        with growth.only_new_rows() if growth else nullcontext():
            _check(loaders, inputs)
        _keep_notices(connection, loaders, inputs, reusable.to_add)
        score(connection, inputs.settings, job, _CHECKED, growth.run_model if growth else None)
        record_provenance(connection, inputs)
        if is_small:
            connection.commit()
        # Closing would write this too, but would say nothing of a full disk.
        connection.execute("CHECKPOINT")


def _load(
    connection: duckdb.DuckDBPyConnection, inputs: Inputs, to_add: Mapping[str, list[str]], job: Job
) -> list[Loader]:
    files = {**inputs.files, **to_add}
    sizes = {name: inputs.signatures[name][0] for names in files.values() for name in names}
    before, total = dict(zip(sizes, accumulate(sizes.values(), initial=0), strict=False)), sum(sizes.values())

    def announce(sources: Sequence[Source], share: float) -> None:
        done = before[sources[0].name] + share * sum(sizes[source.name] for source in sources)
        job.step(f"Reading {sources[0].name}", _READ * done / (total or 1))

    loaders = []
    for name, table in TABLES.items():
        loader = LOADERS[inputs.settings.format](connection, table, inputs.folder, inputs.settings, announce)
        loaders.append(loader)
        load = loader.create if files[name] == inputs.files[name] else loader.append
        load(files[name])
    return loaders


def _keep_notices(
    connection: duckdb.DuckDBPyConnection,
    loaders: Sequence[Loader],
    inputs: Inputs,
    to_add: Mapping[str, list[str]],
) -> None:
    """Store what reading had to say, beside what an earlier build said of the files that it read."""
    reused = [table for table, files in to_add.items() if files != inputs.files[table]]
    statements = ["CREATE TABLE IF NOT EXISTS reading_notices (table_name VARCHAR, notice VARCHAR)"]
    if to_add:
        kept = ", ".join(map(literal, ["", *reused]))
        statements.append(f"DELETE FROM reading_notices WHERE table_name NOT IN ({kept})")
    for loader in loaders:
        statements += [
            f"INSERT INTO reading_notices VALUES ({literal(loader.table.name)}, {literal(notice)})"
            for notice in loader.problems.notices.messages()
        ]
    connection.execute(";".join(statements))


def _check(loaders: Sequence[Loader], inputs: Inputs) -> None:
    whole = [loader.table.name for loader in loaders if not loader.problems]
    for loader in loaders:
        if inputs.files[loader.table.name]:
            loader.check(whole)
    if problems := [message for loader in loaders for message in loader.problems.messages()]:
        raise ReviewerError(*problems)

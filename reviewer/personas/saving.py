"""Adds a walk to a study, and starts the study if there is none."""

from itertools import count
from pathlib import Path

from reviewer.importers.run_files import read_rows
from reviewer.importers.run_tables import Cells, RunTables
from reviewer.importers.run_writer import save_run
from reviewer.importers.traces.detecting import detect_in
from reviewer.personas.record import Recording
from reviewer.study.create import create_study
from reviewer.study.folder import is_study, table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import read_settings


def save_walk(folder: Path, run_id: str | None, run: Cells, recording: Recording, replace: bool) -> str:
    """Save the run with its findings, and return its id. Without one it gets the first that is free."""
    if not is_study(folder):
        create_study(folder)
    settings = read_settings(folder)
    runs = {
        row["run_id"]: row for row in read_rows(folder, settings, TABLES["runs"], table_files(folder)["runs"])
    }
    run_id = run_id or next(name for number in count(1) if (name := f"walk-{number}") not in runs)
    if run_id in runs and not replace:
        # Walking again with the same result changes nothing, not even the time.
        run = {column: value for column, value in run.items() if column != "started_at"}
    is_retry = run_id in runs and runs[run_id]["status"] == "failed"
    tables = RunTables(recording.sessions, detect=lambda draft: detect_in(draft, settings))
    return save_run(folder, run_id, run, tables, replace or is_retry).run_id

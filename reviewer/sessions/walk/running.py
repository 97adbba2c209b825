"""A whole run of the walker: it checks the request, walks, and saves to a study or for the harness."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import pluralise, quoted
from reviewer.common.version import __version__
from reviewer.runs.files import read_rows
from reviewer.runs.kept import kept_by
from reviewer.runs.tables import Cells, RunTables
from reviewer.runs.writer import check_run, save_run
from reviewer.sessions.signals.detection import detect_in
from reviewer.sessions.walk.crowd import Crowd, Outing, walk
from reviewer.sessions.walk.goals import plain_page
from reviewer.sessions.walk.record import (
    Mistake,
    Recording,
    failures,
    mistaken_presses,
    record,
    where_stuck,
    write_output,
)
from reviewer.sessions.walk.request import Request, plan_walk, with_plan
from reviewer.study.create import create_study
from reviewer.study.folder import is_study, table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import read_settings


class Summary(NamedTuple):
    """What a walk came to. `run_id` is None under the harness, which names the run itself."""

    run_id: str | None
    run: Cells
    outcomes: list[str]
    findings: list[Cells]
    stuck: list[str]
    mistakes: list[Mistake]
    # With no goal, how many pages were seen and how many controls were tried.
    explored: tuple[int, int] | None
    notes: list[str]


def run_walk(request: Request, job: Job) -> Summary:
    """Walk, and write nothing until every session has ended."""
    output = os.environ.get("REVIEWER_OUTPUT")
    if output:
        request = with_plan(request)
    outing, pairing, seed = plan_walk(request)
    settings = read_settings(request.folder)
    if request.folder.is_dir():
        outing = outing._replace(kept=kept_by(request.folder, settings))
    run: dict[str, Any] = {"detector_version": f"reviewer walk {__version__}", "seed": seed}
    if not output:
        run |= {"defect_id": request.defect, "population": request.population}
        # A run that the user has listed keeps the pairing that it has there.
        if request.goal or not (
            is_study(request.folder) and request.run_id in _runs(request.folder) and not request.replace
        ):
            run["pairing"] = pairing
        run |= {"replicate": request.replicate, "started_at": datetime.now(UTC)}
        _check_run(request, run)

    total = len(outing.personas)
    job.step("Starting the browser", 0)
    crowd = walk(outing, lambda finished: job.step(f"{finished} of {total} sessions", finished / total))

    recording = record(crowd.sessions, settings)
    run |= _spending(outing, request.model, request.model_price)
    outcomes: list[str] = [walked.outcome for walked in crowd.sessions]
    notes = [*failures(crowd.sessions), *_warnings(crowd, outing)]
    has_cause = any(
        row["certainty"] == "certain" and row["type"] != "findability_gap" for row in recording.findings
    )
    stuck = where_stuck(crowd.sessions, outing.goal, has_cause)
    run_id = None
    if output:
        write_output(Path(output), recording, run, [] if "done" in outcomes else [*stuck, *notes])
    else:
        if set(outcomes) == {"broken"}:
            run |= {"status": "failed", "failure": f"every session broke: {crowd.sessions[0].failure}"}
        if not is_study(request.folder):
            create_study(request.folder)
            notes.append(f"There was no study in {request.folder}, so one was started.")
        run_id = _save(request, run, recording)
    findings = sorted(recording.findings, key=lambda row: (row["certainty"], -row["affected"]))
    explored = _extent(crowd) if outing.goal.explores else None
    return Summary(run_id, run, outcomes, findings, stuck, mistaken_presses(crowd.sessions), explored, notes)


def _extent(crowd: Crowd) -> tuple[int, int]:
    events = [event for walked in crowd.sessions for event in walked.events]
    pages = {plain_page(event.to_page) for event in events if event.to_page}
    return len(pages), len({(event.page, event.element) for event in events if event.element})


def _check_run(request: Request, run: Cells) -> None:
    """Refuse now what would be refused after the walk."""
    if is_study(request.folder):
        check_run(request.folder, request.run_id or _free_id(_runs(request.folder)), run)
    elif request.defect:
        raise ReviewerError(
            f"{request.folder} has no study, and so no defect {quoted(request.defect)}. "
            "Start one with `reviewer init`, and add the defect to defects.csv."
        )


def _spending(outing: Outing, name: str | None, price: Sequence[float] | None) -> dict[str, Any]:
    model = outing.model
    if model is None:
        return {"cost": 0}
    cost = model.reported_cost
    if price:
        cost = (model.tokens_in * price[0] + model.tokens_out * price[1]) / 10**6
    return {"model": name, "tokens_in": model.tokens_in, "tokens_out": model.tokens_out, "cost": cost}


def _warnings(crowd: Crowd, outing: Outing) -> list[str]:
    """Say what could make the run's result mean something else than it seems to."""
    notes = []
    if crowd.refused_hosts:
        notes.append(
            f"The browser was kept from {quoted(', '.join(crowd.refused_hosts))}. "
            "If the app needs one of them to work, name it with --allow-host."
        )
    redacted = sorted({page for walked in crowd.sessions for page in walked.redacted_pages})
    if redacted:
        notes.append(
            f"A fact was part of a page's address, which is stored as {quoted(redacted[0])}. "
            "To match a defect there, give the page a route under [pages] in study.toml."
        )
    if outing.goal.explores and any(walked.was_cut_short for walked in crowd.sessions):
        notes.append(
            f"It stopped after {outing.goal.max_steps} moves, with more to try. --max-steps allows more."
        )
    for number, step in enumerate(outing.goal.steps):
        if skipped := sum(number in walked.skipped_steps for walked in crowd.sessions):
            notes.append(
                f"In {pluralise(skipped, 'session')}, step {number + 1} ({quoted(step.want)}) was met before "
                "anything was done for it. Check its `until`, or restore the app with --reset."
            )
    return notes


def _runs(folder: Path) -> dict[str, Cells]:
    rows = read_rows(folder, read_settings(folder), TABLES["runs"], table_files(folder)["runs"])
    return {row["run_id"]: row for row in rows}


def _free_id(runs: dict[str, Cells]) -> str:
    return next(name for number in count(1) if (name := f"walk-{number}") not in runs)


def _save(request: Request, run: Cells, recording: Recording) -> str:
    """Save the run with its findings, and return its id."""
    folder = request.folder
    runs = _runs(folder)
    run_id = request.run_id or _free_id(runs)
    replace = request.replace or (run_id in runs and runs[run_id]["status"] == "failed")
    if run_id in runs and not replace:
        # Walking again with the same result changes nothing, not even the time.
        run = {column: value for column, value in run.items() if column != "started_at"}
    settings = read_settings(folder)
    tables = RunTables(recording.sessions, detect=lambda draft: detect_in(draft, settings))
    return save_run(folder, run_id, run, tables, replace).run_id

"""The text that study.toml and the plan would have with a design's ceilings and arms in them.

No row of the plan is removed, and no number of sessions is lowered unless the user gives one. A plan file
with columns or a format of the user's own is never rewritten: new arms then go into a file beside it.
"""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import tomlkit
from tomlkit.items import AoT

from reviewer.common.bounded import read_text
from reviewer.common.errors import ReviewerError
from reviewer.common.spreadsheet import MARK, guarded, unguarded
from reviewer.common.text import one_line, pluralise
from reviewer.results.design import Design, Pilot
from reviewer.results.design_warnings import shortfall
from reviewer.results.settings_editing import edited_settings
from reviewer.results.survival import named
from reviewer.store.store import Row
from reviewer.study.folder import SETTINGS_FILE, table_files
from reviewer.study.settings import Ceiling
from reviewer.workspace import Workspace

_COLUMNS = ["defect_id", "population", "pairing", "replicate", "sessions"]
_PLAN_FILE, _ADDED_PLAN_FILE = "plan.csv", "plan/design.csv"
_MOST_PLAN_BYTES = 50_000_000


class PlannedArm(NamedTuple):
    """A row of the plan. A control has no defect."""

    defect_id: str | None
    population: str | None
    pairing: str | None
    replicate: str | None
    # None for a detector that has no sessions.
    sessions: int | None


class ArmChoices(NamedTuple):
    """Who walks each arm (by default, the pilot's populations), how often, and in how many sessions."""

    populations: Sequence[str] = ()
    replicates: int | None = None
    sessions: int | None = None


@dataclass
class Proposal:
    """What `--write` would change. Each ceiling comes with the rate that it replaces, if any."""

    plan_file: str
    ceilings: list[tuple[Ceiling, float | None]] = field(default_factory=list)
    added: list[PlannedArm] = field(default_factory=list)
    resized: list[PlannedArm] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The new text of each file that changes.
    files: dict[str, str] = field(default_factory=dict)


def propose(workspace: Workspace, design: Design, choices: ArmChoices) -> Proposal:
    """Work out what to write, and write nothing."""
    plan_file, own_rows = _own_plan(workspace.folder)
    proposal = Proposal(plan_file)
    _propose_ceilings(proposal, workspace, design)
    plan = workspace.store.query("design_plan")
    for pilot in design.pilots:
        for arm in _arms(workspace, design, pilot, plan, choices):
            _place(proposal, arm, plan, own_rows, exactly=choices.sessions is not None)
            _note_small_pilot(proposal, arm, pilot)
    if choices.sessions:
        _note_underpowered(proposal, design, choices.sessions)
    if proposal.added or proposal.resized:
        added = [[str(cell or "") for cell in arm] for arm in proposal.added]
        proposal.files[plan_file] = _plan_text([*own_rows, *added])
    return proposal


def _plan_text(rows: list[list[str]]) -> str:
    inert = [list(map(guarded, row)) for row in rows]
    lines = [_COLUMNS, *rows] if inert == rows else [[*_COLUMNS, MARK], *([*row, ""] for row in inert)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue()


def _propose_ceilings(proposal: Proposal, workspace: Workspace, design: Design) -> None:
    known = {(one.defect_id, one.pairing): one.rate for one in reversed(workspace.settings.ceilings)}
    for prospect in design.prospects:
        if prospect.ceiling is not None and prospect.reached:
            ceiling = Ceiling(prospect.defect.defect_id, round(prospect.ceiling, 4), prospect.pairing)
            if (old := known.get((ceiling.defect_id, ceiling.pairing))) != ceiling.rate:
                proposal.ceilings.append((ceiling, old))
    if ceilings := [ceiling for ceiling, _ in proposal.ceilings]:
        proposal.files[SETTINGS_FILE] = edited_settings(workspace.folder, partial(_set_ceilings, ceilings))


def _set_ceilings(ceilings: list[Ceiling], document: tomlkit.TOMLDocument) -> None:
    sections = document.setdefault("ceilings", tomlkit.aot())
    existing = {(section["defect_id"], section.get("pairing")): section for section in reversed(sections)}
    for ceiling in ceilings:
        if section := existing.get((ceiling.defect_id, ceiling.pairing)):
            section["rate"] = ceiling.rate
            continue
        section = tomlkit.table() if isinstance(sections, AoT) else tomlkit.inline_table()
        values = {"defect_id": ceiling.defect_id, "pairing": ceiling.pairing, "rate": ceiling.rate}
        section.update({key: value for key, value in values.items() if value is not None})
        section.trivia.indent = "\n" if isinstance(sections, AoT) else ""
        sections.append(section)


def _own_plan(folder: Path) -> tuple[str, list[list[str]]]:
    """Choose the plan file to write, and read the rows that it has."""
    files = table_files(folder)["plan"]
    if not files:
        return _PLAN_FILE, []
    for name in (_PLAN_FILE, _ADDED_PLAN_FILE):
        if name not in files:
            continue
        text = read_text(folder / name, name, _MOST_PLAN_BYTES)
        rows: Iterator[list[str]] = csv.reader(io.StringIO(text, newline=""))
        header = next(rows, None)
        if header == [*_COLUMNS, MARK]:
            header, rows = _COLUMNS, iter([list(map(unguarded, row[: len(_COLUMNS)])) for row in rows])
        if header == _COLUMNS:
            return name, [row + [""] * (len(_COLUMNS) - len(row)) for row in rows if row]
    if _ADDED_PLAN_FILE in files:
        raise ReviewerError(f"{_ADDED_PLAN_FILE} has columns of its own and would be overwritten. Rename it.")
    return _ADDED_PLAN_FILE, []


def _arms(
    workspace: Workspace, design: Design, pilot: Pilot, plan: list[Row], choices: ArmChoices
) -> list[PlannedArm]:
    """List one pairing's arms. All are as large as the neediest, so that the same people walk each.

    A defect is planned wherever the pilot reaches it. One that nobody reaches is planned in every pairing,
    because leaving out the likely misses would flatter the hit rate.
    """
    reached = {prospect.defect.defect_id for prospect in design.prospects if prospect.reached}
    prospects = [
        prospect
        for prospect in design.prospects
        if prospect.pairing == pilot.pairing
        and (prospect.reached or prospect.defect.defect_id not in reached)
    ]
    if not prospects:
        return []
    criterion = workspace.settings.criterion
    needs = [prospect.sessions_for_power for prospect in prospects if prospect.sessions_for_power]
    least = max(criterion.min_sessions, criterion.min_support, criterion.margin)
    sessions = choices.sessions or max(least, max(needs, default=pilot.largest_run))
    defect_ids = [None, *(prospect.defect.defect_id for prospect in prospects)]

    # Unless told otherwise, keep to the populations and replicates that the plan already has.
    planned: dict[str | None, dict[str | None, None]] = defaultdict(dict)
    for row in plan:
        if row["pairing"] == pilot.pairing and row["population"] is not None:
            planned[row["population"]][row["replicate"]] = None
    arms = []
    populations: Sequence[str | None] = choices.populations or [*(planned or pilot.populations)]
    has_sessions = {
        row["population"]: row["has_sessions"] for row in workspace.store.query("design_populations")
    }
    # One that hasn't run is like the pilot if it is another sample, but another detector may be anything.
    by_default = workspace.settings.analysis.populations == "samples" or choices.sessions is not None
    for population in populations:
        size = sessions if has_sessions.get(population, by_default) else None
        replicates: Sequence[str | None] = list(planned[population]) or [None]
        if choices.replicates:
            replicates = [str(number + 1) for number in range(choices.replicates)]
        for replicate, defect_id in product(replicates, defect_ids):
            arms.append(PlannedArm(defect_id, population, pilot.pairing, replicate, size))
    return arms


def _place(
    proposal: Proposal, arm: PlannedArm, plan: list[Row], own_rows: list[list[str]], exactly: bool
) -> None:
    """Add the arm, unless a row of the plan stands for it. That row gets its sessions, or keeps more."""
    rows = [row for row in plan if _stands_for(row, arm)]
    if not rows:
        proposal.added.append(arm)
    if arm.sessions is None:
        proposal.notes.append(f"{named(arm.population)} has shown no sessions, so its arms ask for none.")
        return
    for row in rows:
        planned = row["sessions"] or 0
        if planned == arm.sessions or (planned > arm.sessions and not exactly):
            continue
        cells = [row[column] or "" for column in _COLUMNS[:-1]]
        own = [own_row for own_row in own_rows if [cell.strip() for cell in own_row[:4]] == cells]
        if not own:
            name = " · ".join(filter(None, [cells[0] or "control", *cells[1:]]))
            needed = pluralise(arm.sessions, "session")
            proposal.notes.append(
                f"Give {one_line(name)} {needed} in your own plan file, which is left as it is."
            )
            continue
        for own_row in own:
            own_row[4] = str(arm.sessions)
        row["sessions"] = arm.sessions
        proposal.resized.append(PlannedArm(*(row[column] for column in _COLUMNS)))


def _stands_for(row: Row, arm: PlannedArm) -> bool:
    """An empty population, pairing or replicate in the plan stands for any."""
    plants_it = arm.defect_id in row["planted"] if arm.defect_id else not row["planted"]
    return (
        plants_it
        and row["population"] in (None, arm.population)
        and row["pairing"] in (None, arm.pairing)
        and row["replicate"] in (None, arm.replicate)
    )


def _note_underpowered(proposal: Proposal, design: Design, sessions: int) -> None:
    for prospect in design.prospects:
        if sessions < (prospect.sessions_for_power or 0):
            name = one_line(" in ".join(filter(None, (prospect.defect.defect_id, prospect.pairing))))
            proposal.notes.append(
                f"{name} gets {pluralise(sessions, 'session')}, {shortfall(prospect, sessions)}."
            )


def _note_small_pilot(proposal: Proposal, arm: PlannedArm, pilot: Pilot) -> None:
    if arm.defect_id is not None or arm.sessions is None:
        return
    same = [
        one for one in pilot.sessions if (one.population, one.replicate) == (arm.population, arm.replicate)
    ]
    if 0 < len(same) < arm.sessions:
        where = f" of {one_line(arm.pairing)}" if arm.pairing else ""
        proposal.notes.append(
            f"The pilot will count as the control{where}, but it has {len(same):,} of the {arm.sessions:,}"
            " sessions planned. Run it again with more, or plan fresh controls with --replicates."
        )

"""The arms that are left to run, in order. Which run fills which row of the plan is decided in SQL."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.fingerprints import digest
from reviewer.common.sequences import group_by
from reviewer.common.text import quoted
from reviewer.runs.files import Setting, defects_in, is_control, setting_of
from reviewer.store.store import Row

_LONGEST_LIST = 30


class Arm(NamedTuple):
    """One run to make. `earlier` is its row from an attempt that failed."""

    run_id: str
    defects: tuple[str, ...]
    population: str
    pairing: str
    replicate: str
    sessions: int | None
    target: str
    earlier: Row

    @property
    def setting(self) -> Setting:
        return (self.population, self.pairing)


def selected(plan: list[Row], only: Mapping[str, Sequence[str]]) -> list[Row]:
    """Keep the rows that have one of the wanted values in each column. No values means any."""
    if not plan:
        raise ReviewerError(
            "The plan table has no rows. List the runs to make in plan.csv, under "
            "defect_id,population,pairing; a control's defect_id is empty."
        )
    for column, wanted in only.items():
        known = dict.fromkeys(row[column] or "" for row in plan)
        if unknown := [name for name in wanted if name not in known]:
            raise ReviewerError(
                f"The plan has no {column} {quoted(unknown[0])}. {suggestion(unknown[0], known)}"
            )
        plan = [row for row in plan if not wanted or (row[column] or "") in wanted]
    return plan


def pending_arms(plan: Sequence[Row], runs: Sequence[Row], is_settled: Callable[[Row], bool]) -> list[Arm]:
    """List what is left to run, pairing by pairing and controls first.

    `plan` has rows of the query `frozen_plan_rows`. A failed attempt is tried again, unless it `is_settled`.
    """
    by_id = {run["run_id"]: run for run in runs}
    arms: list[Arm] = []
    taken = set(by_id)
    for setting, rows in group_by(plan, setting_of).items():
        due = [row for row in rows if not (row["run_id"] and is_settled(by_id[row["run_id"]]))]
        own_runs = [run for run in runs if setting_of(run) == setting]
        controls = [run for run in own_runs if is_control(run)]
        has_control = any(map(is_control, due)) or any(map(is_settled, controls))
        if (due or own_runs) and not has_control:
            due.append(_unplanned_control(rows[0], controls))
        for row in sorted(due, key=lambda row: not is_control(row)):
            arms.append(_arm(row, by_id.get(row["run_id"], {}), taken))
            taken.add(arms[-1].run_id)
    return arms


def _unplanned_control(like: Row, failed_controls: Sequence[Row]) -> Row:
    """Give a pairing that has no control the row for one."""
    ours = [run["run_id"] for run in failed_controls if run.get("attempts")]
    return like | {"defect_id": None, "replicate": None, "run_id": ours[0] if ours else None}


def _arm(row: Row, earlier: Row, taken: Collection[str]) -> Arm:
    defects, replicate = defects_in(row["defect_id"]), row["replicate"] or ""
    planted = "+".join(defects).replace("*", "all") or "control"
    if len(defects) > 1 and len(planted) > _LONGEST_LIST:
        planted = f"{len(defects)}-defects-{digest(sorted(defects))[:6]}"
    run_id = row["run_id"] or free_id([*setting_of(row), planted, replicate], taken)
    return Arm(run_id, defects, *setting_of(row), replicate, row["sessions"], row["target"] or "", earlier)


def free_id(parts: Sequence[str], taken: Collection[str]) -> str:
    name = ".".join(filter(None, parts))
    if name not in taken:
        return name
    return next(f"{name}-{number}" for number in count(2) if f"{name}-{number}" not in taken)

"""The arms that the plan promises, in the order they run, and which of them have been run."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import quoted
from reviewer.importers.run_files import Row, Setting, defects_in, is_control, setting_of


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


def _key(row: Row) -> tuple[object, ...]:
    return (frozenset(defects_in(row["defect_id"])), setting_of(row), row["replicate"] or "")


def selected(plan: list[Row], only: Mapping[str, Sequence[str]]) -> list[Row]:
    """The rows that have one of the wanted values in each column. No values means any."""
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
    """What is left to run. A failed attempt of ours is tried again, unless it `is_settled`."""
    made = defaultdict(list)
    for run in sorted(runs, key=lambda run: not is_settled(run)):
        if is_settled(run) or run.get("attempts"):
            made[_key(run)].append(run)
    taken = {run["run_id"] for run in runs}
    arms = []
    for row in _in_order(plan, {setting_of(run) for run in runs if is_control(run) and is_settled(run)}):
        earlier = made[_key(row)].pop(0) if made[_key(row)] else {}
        if earlier and is_settled(earlier):
            continue
        defects, replicate = defects_in(row["defect_id"]), row["replicate"] or ""
        planted = "+".join(defects).replace("*", "all") or "control"
        run_id = earlier.get("run_id") or _free_id([*setting_of(row), planted, replicate], taken)
        taken.add(run_id)
        target = row.get("target") or ""
        arms.append(Arm(run_id, defects, *setting_of(row), replicate, row["sessions"], target, earlier))
    return arms


def _in_order(plan: Sequence[Row], controlled: Collection[Setting]) -> list[Row]:
    """Pairing by pairing, controls first. A pairing with none planned or made is given one."""
    groups = defaultdict(list)
    for row in plan:
        groups[setting_of(row)].append(row)
    ordered = []
    for setting, rows in groups.items():
        if setting not in controlled and not any(map(is_control, rows)):
            ordered.append(rows[0] | {"defect_id": None, "replicate": None})
        ordered.extend(sorted(rows, key=lambda row: not is_control(row)))
    return ordered


def _free_id(parts: Sequence[str], taken: Collection[str]) -> str:
    name = ".".join(filter(None, parts))
    return next(id for n in count(1) if (id := name if n == 1 else f"{name}-{n}") not in taken)

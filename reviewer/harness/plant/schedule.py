"""Runs the arms, some side by side, and saves each as it ends."""

import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path

from duckdb import ColumnExpression, ConstantExpression

from reviewer.common.job import Cancelled, Job
from reviewer.common.processes import Tick
from reviewer.common.text import one_line
from reviewer.harness.halt import BrokenArm
from reviewer.harness.plan import Arm
from reviewer.harness.plant.arms import Made
from reviewer.harness.plant.pictures import Pictures
from reviewer.harness.runner import Harness
from reviewer.harness.scratch import folder_within, remove_folder


def run_arms(
    harness: Harness,
    arms: Sequence[Arm],
    make: Callable[[Arm, Path, Tick], Made],
    *,
    jobs: int,
    scratch: Path,
    drawing: Pictures,
    job: Job,
    tell: Callable[[str], None],
) -> None:
    """Only this thread touches the study. The next arm is already running while one is saved."""
    stop = threading.Event()
    started = time.monotonic()

    def tick(_: float) -> None:
        if stop.is_set():
            raise Cancelled

    def work(arm: Arm, folder: Path) -> Made:
        tick(0)
        try:
            return make(arm, folder, tick)
        except BaseException:
            # Nothing else may start after a broken arm.
            stop.set()
            raise

    with folder_within(scratch) as parent, ThreadPoolExecutor(jobs) as pool:
        folders = {arm.run_id: Path(tempfile.mkdtemp(dir=parent)) for arm in arms}
        waiting = {pool.submit(work, arm, folders[arm.run_id]): arm for arm in arms}
        done, finish = 0, None
        try:
            while waiting:
                label = f"Defect {done + 1} of {len(arms)}"
                job.step(
                    f"{label}, {_time_left(finish - time.monotonic())}" if finish else label, done / len(arms)
                )
                ended, _ = wait(waiting, 0.25, FIRST_COMPLETED)
                # An arm that was cancelled has nothing to say. The one that broke has.
                for future in [one for one in waiting if one in ended]:
                    arm = waiting.pop(future)
                    try:
                        made = future.result()
                    except Cancelled:
                        continue
                    except BrokenArm as broken:
                        raise harness.halt_for(arm, {}, broken) from broken
                    harness.record(arm, made.facts | {"screenshot": drawing.of(made.pictured)}, made.output)
                    remove_folder(folders[arm.run_id])
                    done += 1
                    seconds_left = (time.monotonic() - started) / done * (len(arms) - done)
                    finish = time.monotonic() + seconds_left
                    left = f" ({_time_left(seconds_left)})" if waiting else ""
                    tell(f"[{done}/{len(arms)}] {one_line(arm.defects[0])}: {_outcome(harness, arm)}{left}")
                    harness.check()
        finally:
            stop.set()


def _outcome(harness: Harness, arm: Arm) -> str:
    verdicts = harness.workspace.store.cursor.table("verdicts")
    own = verdicts.filter(ColumnExpression("run_id") == ConstantExpression(arm.run_id))
    (noticed, reason), *_ = own.select("noticed", "reason").fetchall()
    if noticed is None:
        return str(reason).replace("_", " ")
    return "noticed" if noticed else "not noticed"


def _time_left(seconds: float) -> str:
    if seconds >= 90:
        return f"about {seconds / 60:.0f} min left"
    return f"about {max(5, round(seconds / 5) * 5)} s left"

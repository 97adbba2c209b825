"""Runs the arms, some side by side, and saves each as it ends."""

import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

from duckdb import ColumnExpression, ConstantExpression

from reviewer.common.job import Cancelled, Job
from reviewer.common.text import one_line
from reviewer.harness.halt import BrokenArm
from reviewer.harness.plan import Arm
from reviewer.harness.plant.arms import ArmRun, Made
from reviewer.harness.plant.pictures import Pictures
from reviewer.harness.runner import Harness


def run_arms(
    harness: Harness, due: list[ArmRun], jobs: int, pictures: Pictures, job: Job, tell: Callable[[str], None]
) -> None:
    """Only this thread touches the study. The next arm is already running while one is saved."""
    stop = threading.Event()
    started, total, done, left = time.monotonic(), len(due), 0, ""

    def tick(_: float) -> None:
        if stop.is_set():
            raise Cancelled

    def work(run: ArmRun) -> Made:
        tick(0)
        try:
            return run.make(tick)
        except BaseException:
            # Nothing else may start after a broken arm.
            stop.set()
            raise

    with ThreadPoolExecutor(jobs) as pool:
        waiting = {pool.submit(work, run): run.arm for run in due}
        # An arm holds its pages' images until it is dropped.
        due.clear()
        try:
            while waiting:
                job.step(f"Defect {done + 1} of {total}{left}", done / total)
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
                    harness.record(arm, made.facts | {"screenshot": pictures.of(made.pictured)}, made.output)
                    shutil.rmtree(made.scratch, ignore_errors=True)
                    done += 1
                    left = _time_left((time.monotonic() - started) / done * len(waiting)) if waiting else ""
                    tell(f"[{done}/{total}] {one_line(arm.defects[0])}: {_outcome(harness, arm)}{left}")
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
        return f" (about {seconds / 60:.0f} min left)"
    return f" (about {max(5, round(seconds / 5) * 5)} s left)"

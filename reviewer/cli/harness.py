"""`reviewer run`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reviewer.cli.intake import reading_options
from reviewer.cli.options import example, json_option, open_workspace, shown_job, study_option, together
from reviewer.cli.output import print_json, say, warn
from reviewer.common.text import one_line, pluralise, printable
from reviewer.harness.halt import Halt

if TYPE_CHECKING:
    from reviewer.harness.runner import Finished

_INTERRUPTED = 130
# How to run a detector and read its output.
detector_options = together(
    click.option(
        "--timeout",
        default=3600.0,
        metavar="SECONDS",
        type=click.FloatRange(0, min_open=True),
        help="The time limit for each start of the detector. By default, an hour.",
    ),
    click.option(
        "--allow-exit",
        "allowed_exits",
        multiple=True,
        metavar="STATUS",
        type=int,
        help="An exit status that only means the detector found something. Repeatable.",
    ),
    reading_options,
    click.option("--override", metavar="ID", help="Go on past a halt, under this recorded deviation."),
)


@contextmanager
def halting(as_json: bool, **so_far: object) -> Iterator[None]:
    """End the command if the harness halts or is interrupted. Its JSON then has `so_far` too."""
    from reviewer.redaction import redact

    try:
        with _interruptible():
            yield
        return
    except Halt as error:
        halt, status = redact(str(error)), 1
    except KeyboardInterrupt:
        halt, status = "Interrupted. The same command resumes with the arm that was running.", _INTERRUPTED
    if as_json:
        print_json({"ok": False, "halt": halt, **so_far})
    click.echo(f"{click.style('HALTED', fg='red', bold=True)} {printable(halt)}", err=True)
    sys.exit(status)


@click.command(
    "run",
    context_settings={"allow_interspersed_args": False},
    epilog=example(
        "reviewer run -C my-study --target ../shop -- node /opt/scanner/scan.mjs",
        "reviewer run --target ../guide -- reviewer walk --serve 'python app.py --port $PORT'",
    ),
)
@click.argument("command", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--target",
    "repository",
    required=True,
    metavar="REPO",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The git repository to plant the defects in. It is only read.",
)
@click.option("--revision", metavar="REV", help="Its commit. By default, that of earlier runs, or else HEAD.")
@click.option("--population", multiple=True, help="Run only this population's arms. Repeatable.")
@click.option("--pairing", multiple=True, help="Run only this pairing's arms. Repeatable.")
@click.option(
    "--max-cost", metavar="COST", type=click.FloatRange(0), help="Stop before the study's runs cost more."
)
@click.option(
    "--serve",
    metavar="COMMAND",
    help="A shell command that starts each arm's app on $PORT. The detector gets $REVIEWER_URL.",
)
@click.option("--check", metavar="COMMAND", help="A shell command that must pass on each arm's output.")
@detector_options
@study_option
@json_option
def run_command(
    command: tuple[str, ...],
    repository: Path,
    revision: str | None,
    population: tuple[str, ...],
    pairing: tuple[str, ...],
    timeout: float,
    max_cost: float | None,
    check: str | None,
    serve: str | None,
    allowed_exits: tuple[int, ...],
    override: str | None,
    folder: Path,
    as_json: bool,
    **reading: Any,
) -> None:
    """Run a detector on the control and each defect of the plan.

    COMMAND runs in a fresh work tree of the target, and is never told which defect is in it. It writes
    a scanner's report, a findings table, events or traces into the folder $REVIEWER_OUTPUT. It also gets
    $REVIEWER_POPULATION, $REVIEWER_PAIRING, $REVIEWER_REPLICATE and $REVIEWER_SESSIONS.

    Each arm is sealed. A broken arm is recorded as failed, and halts the harness with exit status 1, as
    does a failed assertion. Running again resumes.
    """
    from reviewer.common.locks import harness_lock
    from reviewer.harness.attempt import Detector
    from reviewer.harness.guards import check_budget
    from reviewer.harness.patches.planter import PatchPlanter
    from reviewer.harness.patches.worktree import Target
    from reviewer.harness.runner import Harness
    from reviewer.importing.output import OutputOptions

    detector = Detector(command, timeout, check, allowed_exits, OutputOptions(**reading))
    runs: list[dict[str, Any]] = []
    with halting(as_json, runs=runs), harness_lock(folder):
        workspace = open_workspace(folder)
        planter = PatchPlanter(workspace, Target(repository), revision, command, serve, warn)
        harness = Harness(workspace, planter, detector, warn)
        arms = harness.prepare({"population": population, "pairing": pairing}, override)
        unpriced = None
        for number, arm in enumerate(arms):
            if max_cost is not None:
                check_budget(harness.runs, max_cost, unpriced)
            with shown_job() as job:
                finished = harness.run(arm, job, number / len(arms))
            unpriced = finished.run_id if finished.cost is None else None
            runs.append(finished._asdict())
            click.echo(f"[{number + 1}/{len(arms)}] {_described(finished)}", err=as_json)
            harness.check()
        harness.note_pending_assertions()
    if as_json:
        print_json({"ok": True, "halt": None, "runs": runs})
    else:
        made = f"Made {pluralise(len(runs), 'run')}." if runs else "Nothing in the plan is left to run."
        say(f"{made} Open the study with `reviewer`, or see `reviewer score`.")


def _described(arm: "Finished") -> str:
    parts = [pluralise(arm.findings, "finding"), f"{arm.seconds:.1f} s"]
    if arm.cost is not None:
        parts.append(f"cost {arm.cost:g}")
    return f"{one_line(arm.run_id)}: {', '.join(parts)}"


@contextmanager
def _interruptible() -> Iterator[None]:
    """The command has its own process group, so a closed terminal or a `kill` reaches it only through us."""
    received = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    signals = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under nohup, a hang-up stays ignored.
    earlier = {n: signal.signal(n, interrupt) for n in signals if signal.getsignal(n) != signal.SIG_IGN}
    try:
        yield
    except Exception:
        # DuckDB turns an interruption into an error of its own.
        if received:
            raise KeyboardInterrupt from None
        raise
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)

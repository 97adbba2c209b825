"""`reviewer run`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from reviewer.cli.intake import READING_OPTIONS
from reviewer.cli.options import Command, example, json_option, open_workspace, shown_job, study_option
from reviewer.cli.output import print_json, say, warn
from reviewer.common.text import one_line, pluralise, printable
from reviewer.harness.halt import Halt

if TYPE_CHECKING:
    from reviewer.harness.plan import Arm
    from reviewer.harness.runner import Finished, Harness

_INTERRUPTED = 130
_DETECTOR_OPTIONS = (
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
    *READING_OPTIONS,
    click.option("--override", metavar="ID", help="Go on past a halt, under this recorded deviation."),
)


def detector_options(command: Command) -> Command:
    """Add the options on how to run a detector and read its output."""
    for option in reversed(_DETECTOR_OPTIONS):
        command = option(command)
    return command


class Outcome:
    """Why the harness stopped, if it did."""

    halt: str | None = None
    status = 0

    def exit(self) -> NoReturn:
        click.echo(f"{click.style('HALTED', fg='red', bold=True)} {printable(self.halt or '')}", err=True)
        sys.exit(self.status)


@contextmanager
def halting(outcome: Outcome) -> Iterator[None]:
    from reviewer.redaction import redact

    try:
        with _interruptible():
            yield
    except Halt as error:
        outcome.halt, outcome.status = redact(str(error)), 1
    except KeyboardInterrupt:
        outcome.halt = "Interrupted. The same command resumes with the arm that was running."
        outcome.status = _INTERRUPTED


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
    from reviewer.harness.patches.planter import PatchPlanter
    from reviewer.harness.patches.worktree import Target
    from reviewer.harness.runner import Harness
    from reviewer.importing.output import OutputOptions

    detector = Detector(command, timeout, check, allowed_exits, OutputOptions(**reading))
    finished: list[Finished] = []
    outcome = Outcome()
    with halting(outcome), harness_lock(folder):
        workspace = open_workspace(folder)
        harness = Harness(
            workspace,
            PatchPlanter(workspace, Target(repository), revision, command, serve, warn),
            detector,
            warn,
        )
        arms = harness.prepare({"population": population, "pairing": pairing}, override)
        for arm in _run_each(harness, arms, max_cost):
            finished.append(arm)
            click.echo(f"[{len(finished)}/{len(arms)}] {_described(arm)}", err=as_json)
        harness.note_pending_assertions()
    halt = outcome.halt
    if as_json:
        print_json({"ok": not halt, "halt": halt, "runs": [arm._asdict() for arm in finished]})
    elif not halt:
        made = "Nothing in the plan is left to run."
        if finished:
            made = f"Made {pluralise(len(finished), 'run')}."
        say(f"{made} Open the study with `reviewer`, or see `reviewer score`.")
    if halt:
        outcome.exit()


def _described(arm: "Finished") -> str:
    parts = [pluralise(arm.findings, "finding"), f"{arm.seconds:.1f} s"]
    if arm.cost is not None:
        parts.append(f"cost {arm.cost:g}")
    return f"{one_line(arm.run_id)}: {', '.join(parts)}"


def _run_each(harness: "Harness", arms: list["Arm"], max_cost: float | None) -> Iterator["Finished"]:
    from reviewer.harness.guards import check_budget

    finished = None
    for number, arm in enumerate(arms):
        if max_cost is not None:
            unpriced = finished.run_id if finished and finished.cost is None else None
            check_budget(harness.runs, max_cost, unpriced)
        with shown_job() as job:
            finished = harness.run(arm, job, number / len(arms))
        yield finished
        harness.check()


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

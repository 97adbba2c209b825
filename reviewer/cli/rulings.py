"""Commands that add to the rulings, and list them."""

from pathlib import Path
from typing import Any

import click

from reviewer.cli.options import example, json_option, open_workspace, ruling_options, study_option
from reviewer.cli.output import print_json, print_table, say, warn
from reviewer.cli.recording import record_ruling
from reviewer.common.text import pluralise
from reviewer.rulings.listing import about, notes, ruling_json, state
from reviewer.rulings.ruling import DIRECTIONS, SEEN
from reviewer.rulings.subjects import Subject, parse_subject, spelled_call


def _parsed(subjects: tuple[str, ...]) -> list[Subject]:
    return list(dict.fromkeys(map(parse_subject, subjects)))


@click.command(
    "rule", epilog=example('reviewer rule verdict:002/dead_chip --as overturned --why "Fires in the control"')
)
@click.argument("subjects", nargs=-1, required=True)
@click.option(
    "--as",
    "call",
    required=True,
    metavar="CALL",
    help="Findings: confirmed, false_alarm, pre_existing, duplicate, unsure. "
    "Verdicts: upheld, qualified, overturned, unsure.",
)
@click.option("--why", default="", help="The reason. Needed to qualify or overturn.")
@click.option(
    "--to",
    type=click.Choice(["hit", "miss"]),
    help="What an overturned verdict becomes. A miss is then not noticed elsewhere either.",
)
@click.option("--settle", is_flag=True, help="Supersede everyone's calls, ending a dispute.")
@ruling_options
def rule_command(
    subjects: tuple[str, ...], call: str, why: str, to: str | None, settle: bool, **shared: Any
) -> None:
    """Make a call on findings or verdicts.

    A subject is finding:RUN/ID, verdict:RUN/DEFECT, change:ID or audit:EFFECT/CODE.
    """
    parsed = _parsed(subjects)
    record = record_ruling(
        lambda writer: writer.rule(parsed, spelled_call(call), why, to=to, settle=settle), [why], **shared
    )
    if disputed := sum(map(record.standing.is_disputed, parsed)):
        warn(f"Another call differs: {pluralise(disputed, 'subject')} now disputed. --settle ends that.")


@click.command("withdraw", epilog=example("reviewer withdraw 3fa9c1d27b60"))
@click.argument("ruling_id", metavar="ID")
@click.option("--why", default="", help="The reason.")
@ruling_options
def withdraw_command(ruling_id: str, why: str, **shared: Any) -> None:
    """Take a ruling back, restoring what it superseded."""
    record_ruling(lambda writer: writer.withdraw(ruling_id, why), [why], **shared)


@click.command(
    "deviation",
    epilog=example(
        'reviewer deviation --planned "No margin" --did "Margin of 1" \\',
        '    --why "Hits also fire in the control" --seen results item:study.toml',
    ),
)
@click.argument("subjects", nargs=-1)
@click.option("--planned", required=True, help="What the plan said.")
@click.option("--did", required=True, help="What was done instead.")
@click.option("--why", required=True, help="The reason.")
@click.option("--seen", required=True, type=click.Choice(SEEN), help="What had been seen by then.")
@click.option("--direction", default="unknown", type=click.Choice(DIRECTIONS), help="Which way it leans.")
@ruling_options
def deviation_command(
    subjects: tuple[str, ...], planned: str, did: str, why: str, seen: str, direction: str, **shared: Any
) -> None:
    """Record a departure from the plan.

    Subjects are the frozen items (item:PATH), verdicts and assertions (assertion:ID) that it touches.
    """
    record_ruling(
        lambda writer: writer.deviation(planned, did, why, seen, direction, _parsed(subjects)),
        [planned, did, why],
        **shared,
    )


@click.command("decision", epilog=example('reviewer decision --question "Trust page hits?" --answer "No"'))
@click.option("--question", required=True, help="What had to be decided.")
@click.option("--answer", required=True, help="What was decided.")
@click.option("--informed-by", multiple=True, help="What it rests on. Repeatable.")
@click.option("--why", default="", help="The reasoning, at any length.")
@ruling_options
def decision_command(
    question: str, answer: str, informed_by: tuple[str, ...], why: str, **shared: Any
) -> None:
    """Record a decision, to be followed by its outcome."""
    record_ruling(
        lambda writer: writer.decision(question, answer, "; ".join(informed_by), why),
        [question, answer, *informed_by, why],
        **shared,
    )


@click.command(
    "outcome", epilog=example('reviewer outcome 3fa9c1d27b60 "No false page hit in the next study"')
)
@click.argument("decision_id", metavar="ID")
@click.argument("text")
@ruling_options
def outcome_command(decision_id: str, text: str, **shared: Any) -> None:
    """Record what happened after a decision."""
    record_ruling(lambda writer: writer.outcome(decision_id, text), [text], **shared)


@click.command("rulings", epilog=example("reviewer rulings --json"))
@study_option
@json_option
def rulings_command(folder: Path, as_json: bool) -> None:
    """List every ruling, and whether it stands."""
    record = open_workspace(folder).record
    standing = record.standing
    if as_json:
        rulings = [ruling_json(ruling, standing) for ruling in record.rulings]
        print_json({"rulings": rulings, "unreadable": record.unreadable})
    elif not record.rulings:
        say("No rulings yet. Make one in the app, or with `reviewer rule`.")
    else:
        print_table(
            ["date", "id", "kind", "status", "author", "says", "about", "notes"],
            (
                [
                    ruling.date,
                    ruling.id,
                    ruling.kind,
                    state(ruling, standing),
                    ruling.author_name,
                    ruling.headline,
                    about(ruling, standing),
                    "; ".join(notes(ruling)),
                ]
                for ruling in record.rulings
            ),
        )

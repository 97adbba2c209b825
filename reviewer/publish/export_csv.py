"""The verdicts with their calls, as CSV that a spreadsheet won't run."""

from collections.abc import Iterator

from reviewer.freeze.state import is_unamended
from reviewer.render.spreadsheet import inert_csv
from reviewer.results.answer import Answer
from reviewer.rulings.listing import made
from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import Subject
from reviewer.workspace import Workspace

COLUMNS = (
    *("run_id", "defect_id", "population", "pairing", "replicate"),
    *("verdict", "basis", "support", "control_support", "caveats"),
    *("call", "as_ruled", "reason", "authors", "rulings", "notes"),
    *("noticed", "noticed_as_ruled", "copy_of"),
    *("population_planted", "population_noticed", "population_located"),
)


def export_csv(workspace: Workspace) -> str:
    """Write a row for each verdict, with the call that stands on it."""
    return inert_csv(COLUMNS, (map(_joined, row, row.values()) for row in verdict_rows(workspace)))


def verdict_rows(workspace: Workspace) -> Iterator[dict[str, object]]:
    """Give each verdict under the keys of COLUMNS. Caveats, authors, rulings and notes are lists."""
    record = workspace.record
    marks = {"synthetic": workspace.settings.synthetic, "unamended": is_unamended(workspace.folder)}
    study_notes = [mark for mark, applies in marks.items() if applies]
    answers = {one.population: one.ruled for one in Answer.of(record.ruled()).populations}
    for verdict in record.ruled().query("score_verdicts"):
        subject = Subject("verdict", verdict["run_id"], verdict["defect_id"])
        claims = record.standing.current(subject)
        notes = _notes(record.standing, subject, claims)
        answer = answers[verdict["population"]]
        as_ruled = verdict["as_ruled"], verdict["noticed_as_ruled"]
        if not claims and as_ruled != (verdict["verdict"], verdict["noticed"]):
            notes.append("each finding behind it was dismissed")
        row = verdict | {
            "reason": _reason(claims) or None,
            "authors": list(dict.fromkeys(claim.ruling.author_name for claim in claims)),
            "rulings": [claim.ruling.id for claim in claims],
            "notes": [*study_notes, *notes],
            "population_planted": answer.planted,
            "population_noticed": answer.noticed,
            "population_located": answer.located,
        }
        yield {column: row[column] for column in COLUMNS}


def _joined(column: str, value: object) -> object:
    if not isinstance(value, list):
        return value
    return ("; " if column in ("authors", "notes") else ";").join(value)


def _reason(claims: list[Claim]) -> str:
    if len(claims) == 1:
        return claims[0].ruling.why
    rulings = (claim.ruling for claim in claims)
    return "\n".join(f"{ruling.author_name} ({ruling.headline}): {ruling.why}".rstrip() for ruling in rulings)


def _notes(standing: Standing, subject: Subject, claims: list[Claim]) -> list[str]:
    stale = [
        f"stale: {claim.ruling.headline} in ruling {claim.ruling.id} ({claim.note})"
        for claim in standing.stale(subject)
    ]
    agreed = [
        f"agreed: {claim.ruling.headline} in ruling {claim.ruling.id}" for claim in standing.agreed(subject)
    ]
    return [*dict.fromkeys(mark for claim in claims for mark in made(claim.ruling)), *stale, *agreed]

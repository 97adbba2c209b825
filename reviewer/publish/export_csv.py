"""The verdicts with their calls, as CSV that a spreadsheet won't run."""

import csv
import io
import unicodedata
from typing import TYPE_CHECKING

from reviewer.common.text import printable
from reviewer.rulings.listing import made
from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import Subject

if TYPE_CHECKING:
    from reviewer.workspace import Workspace

COLUMNS = (
    *("run_id", "defect_id", "population", "pairing", "replicate"),
    *("verdict", "basis", "support", "control_support", "caveats"),
    *("call", "as_ruled", "reason", "authors", "rulings", "notes"),
)


def export_csv(workspace: "Workspace") -> str:
    from reviewer.freeze.state import is_unamended

    record = workspace.record
    marks = {"synthetic": workspace.settings.synthetic, "unamended": is_unamended(workspace.folder)}
    study_notes = [mark for mark, applies in marks.items() if applies]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for verdict in record.ruled().query("score_verdicts"):
        subject = Subject("verdict", verdict["run_id"], verdict["defect_id"])
        claims = record.standing.current(subject)
        notes = _notes(record.standing, subject, claims)
        if not claims and verdict["as_ruled"] != verdict["verdict"]:
            notes.append("each finding behind it was dismissed")
        row = verdict | {
            "caveats": ";".join(verdict["caveats"]),
            "reason": _reason(claims),
            "authors": "; ".join(dict.fromkeys(claim.ruling.author_name for claim in claims)),
            "rulings": ";".join(claim.ruling.id for claim in claims),
            "notes": "; ".join([*study_notes, *notes]),
        }
        writer.writerow(_inert(row[column]) for column in COLUMNS)
    return text.getvalue()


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
    return [*dict.fromkeys(mark for claim in claims for mark in made(claim.ruling)), *stale]


def _inert(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = printable("" if value is None else str(value))
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if first in ("=", "+", "-", "@") else text

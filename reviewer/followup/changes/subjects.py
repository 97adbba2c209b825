"""Whether a change or an audit item that someone wants to rule on exists."""

from pathlib import Path

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import quoted
from reviewer.rulings.subjects import Subject
from reviewer.study.follow_up_files import AUDIT_FOLDER, RESULTS_FILE


def check_subject(folder: Path, subject: Subject) -> None:
    """Raise unless the study has this change or audit item."""
    # Most rulings are about neither, and needn't wait for these to load.
    from reviewer.followup.audit.checks import audit_study
    from reviewer.followup.changes.ledger import Ledger

    if subject.kind == "change":
        ledger = Ledger(folder)
        if all(entry.id != subject.id for entry in ledger.entries):
            raise ledger.no_such(subject.id)
        return
    audits, unreadable = audit_study(folder)
    known = [str(Subject("audit", p.effect, p.code)) for audit in audits for p in audit.problems]
    if str(subject) not in known:
        raise ReviewerError(
            f"The audit of {RESULTS_FILE} and {AUDIT_FOLDER}/*.json has no item {quoted(subject)}."
            f" {suggestion(str(subject), known)}",
            *unreadable,
        )

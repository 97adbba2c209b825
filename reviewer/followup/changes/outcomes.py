"""Recording a reading as the outcome of its change, and of the decision that the change follows from."""

from reviewer.common.errors import ReviewerError
from reviewer.followup.changes.entry import Entry
from reviewer.followup.changes.resolve import Reading
from reviewer.rulings.record import Record
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.subjects import Subject
from reviewer.rulings.writer import RulingWriter


def outcomes_of(record: Record, entry: Entry) -> list[Ruling]:
    """List an entry's standing outcomes, oldest first. Two clones may each have applied a reading."""
    return [outcome for outcome in record.current("outcome") if str(entry.subject) in outcome.subjects]


def outcome_text(reading: Reading) -> str:
    return f"{reading.headline} {reading.basis}"


def find_decision(record: Record, decision_id: str) -> Ruling:
    decision = record.find(decision_id)
    if decision.kind != "decision":
        raise ReviewerError(f"A change follows from a decision, but {decision.id} is a {decision.kind}.")
    return decision


def record_outcome(writer: RulingWriter, reading: Reading) -> Ruling | None:
    """Record a reading as an outcome. Return None if this very reading already stands."""
    entry, text = reading.entry, outcome_text(reading)
    with writer.record.writing():
        subjects = [entry.subject]
        if decision_id := entry.text("decision"):
            subjects.append(Subject("ruling", "", find_decision(writer.record, decision_id).id))
        earlier = outcomes_of(writer.record, entry)
        if [(ruling.why, ruling.subjects) for ruling in earlier] == [(text, list(map(str, subjects)))]:
            return None
        details = {
            "result": reading.result,
            "rows": reading.rows,
            "log": entry.prediction.log,
            "design": reading.design,
        }
        if reading.held_uncontrolled:
            details["held_uncontrolled"] = True
        topic = f"{reading.result} {entry.what}"
        return writer.write("outcome", topic, text, subjects, [ruling.id for ruling in earlier], details)

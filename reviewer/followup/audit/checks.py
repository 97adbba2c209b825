"""The estimand audit of a file: an analysis's results, or the saved trace of one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError
from reviewer.common.formats import check_format
from reviewer.common.json_files import MAX_BYTES, parse_json
from reviewer.followup.audit.effects import (
    AuditProblem,
    find_effects,
    interval_of,
    number,
    problems_in_numbers,
    unreadable_numbers,
)
from reviewer.study.follow_up_files import audited_files

TRACE_FORMAT = 1
TRACE_KIND = "reviewer trace"
UNTRACED = "untraced"


class Code(NamedTuple):
    meaning: str
    remedy: str


CODES = {
    "interval_and_p_disagree": Code(
        "The interval and the p-value give opposite answers, so they may not measure the same thing.",
        "Compute both from the same units and the same quantity. A trace shows where they part.",
    ),
    "record_and_summary_disagree": Code(
        "The claim is recorded as supported, but its own test doesn't support it.",
        "Derive `supported` from the corrected p-value, in one place.",
    ),
    "mean_labelled_as_sum": Code(
        "A field named as a sum looks like a mean.",
        "Report the sum, or rename the field.",
    ),
    "unpaired_test_of_paired_differences": Code(
        "The interval uses the pairing, and the test throws it away.",
        "Test the differences themselves, by flipping their signs.",
    ),
    "one_sample_as_two": Code(
        "The zeros are not observations, but the test shuffles them as if they were.",
        "Use a one-sample test, by flipping the values' signs.",
    ),
    "different_units": Code(
        "The interval and the test disagree on what one observation is.",
        "Aggregate to the independent unit first, and give both the same units.",
    ),
    "different_arrays": Code(
        "The interval is about one quantity, and the p-value about another.",
        "Give both the same values, or report them as two claims.",
    ),
    "multiple_of_units": Code(
        "There are several values for each declared unit, so they may not be independent.",
        "Aggregate to one value for each unit before the interval and the test.",
    ),
    UNTRACED: Code(
        "It is unknown where the number came from, or what it measures. This is not a pass.",
        "Name the helper that computes it, and report the very object that it returns, beside a value.",
    ),
}


class ReportedNumbers(NamedTuple):
    """An effect's reported numbers, as far as they could be read."""

    value: float | None
    interval: list[float] | None
    p_value: float | None


@dataclass
class Audit:
    file: str
    reported: dict[str, ReportedNumbers] = field(default_factory=dict)
    problems: list[AuditProblem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_synthetic: bool = False


def audit_file(path: Path, name: str) -> Audit:
    """Audit a results file or a saved trace. `name` is what messages call it."""
    document = read_results(path, name)
    if is_trace(document):
        effects = traced_effects(document, name)
        problems = [
            AuditProblem(effect, str(traced["code"]), str(traced.get("detail") or ""))
            for effect, traced in effects.items()
            if traced.get("code")
        ]
        notes = []
    else:
        try:
            effects = find_effects(document, name=name)
        except ReviewerError as error:
            raise ReviewerError(f"{name}: {error}") from error
        problems = [problem for pair in effects.items() for problem in problems_in_numbers(*pair)]
        notes = [note for pair in effects.items() for note in unreadable_numbers(*pair)]
    if not effects:
        notes.append(f"{name} has no object with ci95 or p_value, so nothing was checked.")
    claims = {
        effect: ReportedNumbers(
            number(fields.get("value")), interval_of(fields), number(fields.get("p_value"))
        )
        for effect, fields in effects.items()
    }
    return Audit(
        name, claims, problems, notes, isinstance(document, dict) and document.get("synthetic") is True
    )


def audit_study(folder: Path) -> tuple[list[Audit], list[str]]:
    """The audit of each of a study's files, and a sentence for each that couldn't be read."""
    audits, unreadable = [], []
    for name in audited_files(folder):
        try:
            audits.append(audit_file(folder / name, name))
        except ReviewerError as error:
            unreadable.append(str(error))
    return audits, unreadable


def read_results(path: Path, name: str) -> Any:
    """Read a JSON file of results, with every number as a float."""
    return parse_json(read_bytes(path, name, MAX_BYTES), name, parse_int=float)


def is_trace(document: Any) -> bool:
    return isinstance(document, dict) and document.get("kind") == TRACE_KIND


def traced_effects(document: Any, name: str) -> dict[str, Any]:
    if not is_trace(document):
        raise ReviewerError(f"{name} is not a saved trace.")
    version, effects = document.get("format"), document.get("effects")
    is_whole = isinstance(version, float) and version.is_integer()
    check_format(name, int(version) if is_whole else version, TRACE_FORMAT)
    if not isinstance(effects, dict) or not all(isinstance(traced, dict) for traced in effects.values()):
        raise ReviewerError(f"{name} is not as the tracer wrote it. Trace the analysis again.")
    return effects

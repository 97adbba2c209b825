"""The report's opening: the result in a few sentences, with whatever a reader must know to trust it."""

from collections import Counter
from collections.abc import Iterator

from reviewer.common.markdown import escape
from reviewer.common.text import pluralise
from reviewer.freeze.state import first_registered, is_unamended
from reviewer.freeze.verifying import verify
from reviewer.publish.answer import answer_paragraph
from reviewer.publish.export_tallies import as_first_registered
from reviewer.publish.report.sources import Sources

_ASSERTION_WORDS = {
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "overridden": ("failed and was overridden", "failed and were overridden"),
    "pending": ("awaits its runs", "await their runs"),
}


def summary(sources: Sources) -> str:
    """Write two paragraphs: what was found, and how it was kept honest."""
    result = [answer_paragraph(sources.tallies.answer), *_gaps(sources)]
    return "\n\n".join(" ".join(sentences) for sentences in (result, _safeguards(sources)))


def _gaps(sources: Sources) -> Iterator[str]:
    """Say what the result leaves out, so that a half-run study can't pass for a whole one."""
    if not sources.verdicts:
        return
    defects = sources.sizes["defects"]
    if not_run := defects - len({verdict["defect_id"] for verdict in sources.verdicts}):
        yield f"**There is no run of {not_run:,} of the {pluralise(defects, 'defect')}.**"
    if missing := sum(row["gap"] == "missing" for row in sources.store.query("plan_gaps")):
        yield f"The result lacks {pluralise(missing, 'planned run')}."


def _broken_record(sources: Sources) -> bool:
    """Tell whether a sealed run or a held ruling has changed."""
    problems = verify(sources.workspace.folder, sources.workspace).problems
    return any(
        problem.code in ("baseline_changed", "results_changed", "ruling_changed") for problem in problems
    )


def _safeguards(sources: Sources) -> Iterator[str]:
    manifest, workspace = sources.manifest, sources.workspace
    if any((run["detector_version"] or "").startswith("reviewer walk") for run in sources.store.runs()):
        yield "The visitors that `reviewer walk` sent are simulated, and are not people."
    if not manifest:
        yield "The study has not been frozen, so nothing shows that its rules were set before its results."
    elif manifest.preregistered:
        yield f"The defects and the scoring rules were frozen on {manifest.frozen_on}, before any finding."
    else:
        yield f"The study was frozen on {manifest.frozen_on}, but that is not a pre-registration."
    if manifest and is_unamended(workspace.folder):
        yield "**A frozen file has changed since, and the change is unamended.**"
    if manifest and _broken_record(sources):
        yield "**A sealed run or a recorded ruling has been edited, and `reviewer verify` fails.**"
    if sources.tallies.whole.hits and not sources.tallies.controls:
        yield "It has no control run to show what a detector reports with nothing planted."
    counts = {
        "amendment": len(manifest.amendments) if manifest else 0,
        "deviation": len(sources.standing("deviation")),
    }
    if recorded := [pluralise(count, noun) for noun, count in counts.items() if count]:
        yield f"The record has {' and '.join(recorded)}."
    if manifest and any(one.altered_runs for one in manifest.amendments):
        yield "**Some results were edited or removed after they were first recorded.**"
    if first := first_registered(workspace):
        yield escape(as_first_registered(first))
    if results := Counter[str](assertion.result for assertion in sources.assertions):
        parts = [
            f"{results[result]:,} {one if results[result] == 1 else several}"
            for result, (one, several) in _ASSERTION_WORDS.items()
            if result in results
        ]
        yield f"Of {pluralise(results.total(), 'assertion')} about the results, {_listed(parts)}."
    if earlier := sum(a.result == "holds" and a.deviation is not None for a in sources.assertions):
        yield f"Of those that hold, {earlier:,} had to be overridden before all the results were in."


def _listed(parts: list[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)}, and {last}" if others else last


def criterion_in_words(sources: Sources) -> str:
    """Say what a finding needs to make a hit."""
    criterion = sources.workspace.settings.criterion
    if not criterion.page_signals:
        needs = ["name the defect's element"]
    elif sources.sizes["defects_with_element"]:
        needs = ["point at the defect's element or at its page as a whole"]
    else:
        needs = ["point at the defect's page"]
    if sources.sizes["sessions"] or criterion.min_support > 1:
        needs.append(f"be backed by at least {pluralise(criterion.min_support, 'session')}")
    if criterion.margin:
        needs.append(f"exceed the control by at least {pluralise(criterion.margin, 'session')}")
    sentences = [f"To make a hit, a finding of an expected type must {_listed(needs)}."]
    if criterion.arrival_required:
        sentences.append("A finding about a page counts only if some session came to it.")
    if criterion.min_sessions:
        sentences.append(f"A run needs {pluralise(criterion.min_sessions, 'usable session')} to count.")
    if criterion.count_possible:
        sentences.append("Findings that the detector marks as only possible count too.")
    return " ".join(sentences)

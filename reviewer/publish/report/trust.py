"""How far the answer can be trusted: a few plain points, and warnings that no reader may miss."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.common.markdown import escape
from reviewer.common.text import pluralise
from reviewer.freeze.state import first_registered, is_unamended
from reviewer.freeze.verifying import verify
from reviewer.publish.answer import answer_paragraph
from reviewer.publish.report.sources import Sources
from reviewer.render.answer_text import as_first_registered, few_named, listed, percent
from reviewer.results.survival import named

SOUND, WEAK = "✓", "⚠"
# An interval wider than this says little.
_WIDEST_USEFUL = 0.3
_ASSERTION_WORDS = {
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "overridden": ("failed and was overridden", "failed and were overridden"),
    "pending": ("awaits its runs", "await their runs"),
}


class _Point(NamedTuple):
    is_sound: bool
    lead: str
    detail: str


def warnings(sources: Sources) -> Iterator[str]:
    """Say what makes the answer incomplete or suspect, so that it can't pass for a whole and sound one."""
    workspace, manifest, defects = sources.workspace, sources.manifest, sources.sizes["defects"]
    if workspace.settings.synthetic:
        yield "This study is synthetic: its data is made up."
    if sources.verdicts and (not_run := defects - len(sources.defect_answers)):
        yield f"There is no run of {not_run:,} of the {pluralise(defects, 'defect')}."
    if sources.verdicts and (
        missing := sum(row["gap"] == "missing" for row in sources.store.query("plan_gaps"))
    ):
        yield f"The result lacks {pluralise(missing, 'planned run')}."
    if not manifest:
        return
    if is_unamended(workspace.folder):
        yield "A frozen file has changed since the freeze, and the change is unamended."
    codes = {problem.code for problem in verify(workspace.folder, workspace).problems}
    if codes & {"baseline_changed", "results_changed", "ruling_changed"}:
        yield "A sealed run or a recorded ruling has been edited, and the study fails verification."
    if any(one.altered_runs for one in manifest.amendments):
        yield "Some results were edited or removed after they were first recorded."
    if first := first_registered(workspace):
        yield as_first_registered(first.answer)


def trust(sources: Sources) -> str:
    """Write the points as a list, each marked as sound or weak."""
    return "\n".join(
        f"- {SOUND if point.is_sound else WEAK} **{escape(point.lead)}** {escape(point.detail)}".rstrip()
        for point in _points(sources)
    )


def summary(sources: Sources) -> str:
    """Write the answer with its warnings, and then the points, as two paragraphs."""
    answer = [answer_paragraph(sources.tallies.answer), *(f"**{escape(one)}**" for one in warnings(sources))]
    points = (escape(f"{point.lead} {point.detail}") for point in _points(sources))
    return f"{' '.join(answer)}\n\n{' '.join(points)}"


def _points(sources: Sources) -> Iterator[_Point]:
    if sources.leader.ruled.planted:
        for check in (_size, _lead, _controls, _repeats, _review):
            yield from check(sources)
    yield from _record(sources)
    if any((run["detector_version"] or "").startswith("reviewer walk") for run in sources.store.runs()):
        yield _Point(False, "Simulated users.", "The personas are not people.")


def _size(sources: Sources) -> Iterator[_Point]:
    figures = sources.leader.ruled
    assert figures.interval
    low, high = figures.interval
    who = sources.leader.name if sources.compares_detectors else "it"
    is_narrow = high - low <= _WIDEST_USEFUL
    lead = f"{'' if is_narrow else 'Only '}{pluralise(figures.planted, 'defect')}."
    yield _Point(is_narrow, lead, f"Of others like them, {who} may notice {percent(low)} to {percent(high)}.")
    if untried := figures.untried - figures.not_exposed:
        yield _Point(False, f"{pluralise(untried, 'defect')} left out.", f"There, {who} had no fair try.")


def _lead(sources: Sources) -> Iterator[_Point]:
    leader = sources.leader
    pairs = [pair for pair in sources.comparison.pairs if pair.a == leader.population]
    close = [named(pair.b) for pair in pairs if not (pair.told_apart and (pair.difference or 0) > 0)]
    if close:
        others = few_named(close)
        yield _Point(False, "No clear winner.", f"This study can't show that {leader.name} beats {others}.")
    elif pairs:
        yield _Point(True, "A clear winner.", f"{leader.name} is ahead by more than luck would give.")


def _controls(sources: Sources) -> Iterator[_Point]:
    whole = sources.tallies.answer.whole
    if not sources.tallies.controls:
        yield _Point(False, "No control.", "No run shows what is reported with nothing planted.")
        return
    noise = []
    if whole.unexplained:
        noise.append(f"{pluralise(whole.unexplained, 'alarm has', 'alarms have')} no known cause.")
    if whole.stray_controls:
        noise.append(
            f"{whole.stray_controls:,} of {whole.controls:,} clean runs raised an alarm of their own."
        )
    if unsettled := sources.leader.ruled.unsettled:
        noise.append(f"A second control would settle {pluralise(unsettled, 'defect')}.")
    if noise:
        yield _Point(False, "Some alarms may be noise.", " ".join(noise))
    else:
        yield _Point(True, "Checked against the clean app.", "An alarm that it raises too doesn't count.")


def _repeats(sources: Sources) -> Iterator[_Point]:
    moved, tests = sources.statistics.stability.moved, sources.statistics.survival.tests
    if moved.n:
        lead = "Reruns disagree." if moved.caught else "Reruns agree."
        yield _Point(not moved.caught, lead, f"The verdict moved in {moved} cases.")
    elif sources.tallies.answer.copies:
        yield _Point(False, "Reruns are copies.", "They count once, and don't show that a result repeats.")
    elif sources.compares_detectors or not tests.n:
        yield _Point(False, "One run for each defect.", "Another might come out differently.")
    if tests.n and not sources.compares_detectors:
        lead = "Hits came back." if tests.caught == tests.n else "Some hits didn't come back."
        yield _Point(tests.caught == tests.n, lead, f"Other populations repeated them in {tests} runs.")


def _review(sources: Sources) -> Iterator[_Point]:
    noticed = [verdict for verdict in sources.verdicts if verdict["noticed"]]
    if not noticed:
        return
    uncalled = [verdict for verdict in noticed if verdict["call"] is None]
    detections = pluralise(len(noticed), "detection")
    if len(uncalled) == len(noticed):
        lead, detail = "Not reviewed.", f"Nobody has ruled on the {detections}."
    else:
        lead = "Partly reviewed." if uncalled else "Reviewed."
        detail = f"A reviewer has ruled on {len(noticed) - len(uncalled):,} of {detections}."
    if doubted := sum(verdict["doubts"] > 0 for verdict in uncalled):
        detail += f" Under Limits are reasons to doubt {doubted:,}{' of the rest' * (uncalled != noticed)}."
    yield _Point(not uncalled, lead, detail)


def _record(sources: Sources) -> Iterator[_Point]:
    manifest = sources.manifest
    if not manifest:
        yield _Point(False, "Not frozen.", "Nothing shows that the rules were set before the results.")
    elif manifest.preregistered:
        yield _Point(
            True, "Rules set in advance.", f"They were frozen on {manifest.frozen_on}, before any finding."
        )
    else:
        yield _Point(
            False, "Not pre-registered.", f"The study was frozen on {manifest.frozen_on}, but not in advance."
        )
    counts = {
        "amendment": len(manifest.amendments) if manifest else 0,
        "deviation": len(sources.workspace.record.current("deviation")),
    }
    if recorded := [pluralise(count, noun) for noun, count in counts.items() if count]:
        yield _Point(False, "The plan changed.", f"The record has {listed(recorded)}.")
    if results := Counter[str](assertion.result for assertion in sources.assertions):
        parts = [
            pluralise(results[result], *words)
            for result, words in _ASSERTION_WORDS.items()
            if results[result]
        ]
        detail = f"Of {pluralise(results.total(), 'assertion')} about the results, {listed(parts)}."
        if earlier := sum(one.result == "holds" and one.deviation is not None for one in sources.assertions):
            detail += f" {earlier:,} had to be overridden on the way."
        if results["fails"] or results["overridden"]:
            yield _Point(False, "An assertion failed.", detail)
        elif earlier:
            yield _Point(False, "An assertion failed earlier.", detail)
        else:
            yield _Point(not results["pending"], "No assertion failed.", detail)

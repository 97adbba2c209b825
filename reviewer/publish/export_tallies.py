"""The parts of the export that rest on the freeze: the tallies, and the amendments."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from reviewer.common import markdown
from reviewer.common.text import pluralise
from reviewer.freeze.entries import Amendment
from reviewer.freeze.manifest import Manifest, read_manifest
from reviewer.freeze.state import first_registered, is_unamended
from reviewer.render.answer_text import as_first_registered
from reviewer.results.tally import Tallies, Tally
from reviewer.workspace import Workspace

_NEITHER = {
    "not_scoreable": "that can't be scored",
    "short": "where the run fell short",
    "no_effect": "where the defect had no effect",
}
_MOST_RUNS_NAMED = 8


def tally_blocks(workspace: Workspace) -> Iterator[str]:
    """Write the tallies, between sentences that say what they count."""
    manifest = read_manifest(workspace.folder)
    yield freeze_sentence(manifest)
    mark = ""
    if is_unamended(workspace.folder):
        mark = " (unamended)"
        yield "**A frozen file differs from the manifest, so these tallies are unamended.**"
    tallies, first = Tallies.of(workspace.record.ruled()), first_registered(workspace)
    lines = tallies.lines()
    columns = {"Verdicts": list(lines)}
    if first:
        registered = {label: tally.frozen_text for label, tally in first.lines().items()}
        columns["As first registered"] = [registered.get(label, "none") for label in lines]
    columns["As frozen" if manifest else "As scored"] = [one.frozen_text + mark for one in lines.values()]
    columns["As ruled"] = [one.ruled_text + mark for one in lines.values()]
    columns["Hits by basis"] = [
        f"{one.bases['element']:,} on an element, {one.bases['page']:,} on a page" for one in lines.values()
    ]
    columns["Hits by call"] = [one.calls_text for one in lines.values()]
    yield markdown.table(list(columns), zip(*columns.values(), strict=True))
    yield _explanation(tallies)
    if first:
        yield markdown.escape(as_first_registered(first.answer))


def _explanation(tallies: Tallies) -> str:
    said = [
        'A tally counts the hits among the verdicts that are a hit or a miss. "As ruled" is after the'
        " reviewers' calls."
    ]
    if neither := neither_hit_nor_miss(tallies.whole):
        said.append(f"Some verdicts are neither, and are left out: {neither}.")
    if tallies.controls:
        said.append(f"Controls with findings: {tallies.controls_with_findings:,} of {tallies.controls:,}.")
    return " ".join(said)


def neither_hit_nor_miss(tally: Tally) -> str:
    """Count the verdicts that a tally leaves out, such as "3 where the run fell short"."""
    counts = {words: tally.verdicts[verdict] for verdict, words in _NEITHER.items()}
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)


def freeze_sentence(manifest: Manifest | None) -> str:
    """Say whether and when the study was frozen."""
    if not manifest:
        return "The study has not been frozen, so it is scored under its present settings."
    timing = "before it had any finding" if manifest.preregistered else "which is not a pre-registration"
    amendments = pluralise(len(manifest.amendments), "amendment") if manifest.amendments else "no amendment"
    return (
        f"The study was frozen on {manifest.frozen_on} at commit {manifest.commit[:12]}, {timing}. "
        f"It has {amendments}."
    )


def amendment_blocks(folder: Path) -> list[str]:
    """Write the table of amendments, if there is any."""
    manifest = read_manifest(folder)
    if not manifest or not manifest.amendments:
        return []
    header = ["Number", "Date", "Why", "Items changed", "Rulings held"]
    any_results = any(map(results_changed, manifest.amendments))
    rows = []
    for amendment in manifest.amendments:
        items = ", ".join(change.path for change in amendment.changes) or "none"
        row = [amendment.number, amendment.date, amendment.why, items, f"{len(amendment.rulings):,}"]
        rows.append([*row, results_changed(amendment) or "none"] if any_results else row)
    return [markdown.table([*header, "Results changed"] if any_results else header, rows)]


def results_changed(amendment: Amendment) -> str:
    """Say which runs were edited, removed, added or unsealed since the entry before this one."""
    kinds = {
        "edited": amendment.runs.edited,
        "removed": amendment.runs.removed,
        "added": amendment.runs.added,
        "seal superseded": [seal.run_id for seal in amendment.superseded],
    }
    return "; ".join(f"{kind}: {_some_runs(runs)}" for kind, runs in kinds.items() if runs)


def _some_runs(run_ids: Sequence[str]) -> str:
    rest = len(run_ids) - _MOST_RUNS_NAMED
    named = ", ".join(run_ids[:_MOST_RUNS_NAMED])
    return f"{named} and {pluralise(rest, 'more run')}" if rest > 0 else named

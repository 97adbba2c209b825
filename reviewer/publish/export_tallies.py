"""The parts of the export that rest on the freeze: the tallies, and the amendments."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.common import markdown
from reviewer.common.text import pluralise
from reviewer.freeze.manifest import Manifest, read_manifest
from reviewer.freeze.state import first_registered, is_unamended
from reviewer.results.tally import Tallies

if TYPE_CHECKING:
    from reviewer.workspace import Workspace


def tally_blocks(workspace: "Workspace") -> Iterator[str]:
    manifest = read_manifest(workspace.folder)
    yield _freeze_sentence(manifest)
    mark = ""
    if is_unamended(workspace.folder):
        mark = " (unamended)"
        yield "**A frozen file differs from the manifest, so these tallies are unamended.**"
    tallies, first = Tallies.of(workspace.record.ruled()), first_registered(workspace)
    registered = {label: tally.frozen_text for label, tally in first.lines().items()} if first else {}
    rows = [
        [
            label,
            *([registered.get(label, "none")] if first else []),
            tally.frozen_text + mark,
            tally.ruled_text + mark,
            f"{tally.bases['element']:,} on an element, {tally.bases['page']:,} on a page",
            tally.calls_text,
        ]
        for label, tally in tallies.lines().items()
    ]
    columns = [*(["As first registered"] if first else []), "As frozen", "As ruled"]
    yield markdown.table(["Verdicts", *columns, "Hits by basis", "Hits by call"], rows)
    whole = tallies.whole
    unscoreable = ", ".join(
        f"{count:,} {verdict.replace('_', ' ')}"
        for verdict, count in sorted(whole.verdicts.items())
        if verdict not in ("hit", "miss")
    )
    yield (
        "Each tally is hits in scoreable verdicts, which are the hits and the misses. "
        + (f"Left out of it as frozen: {unscoreable}. " if unscoreable else "")
        + f"Controls with findings: {tallies.controls_with_findings:,} of {tallies.controls:,}."
    )


def _freeze_sentence(manifest: Manifest | None) -> str:
    if not manifest:
        return 'The study has not been frozen, so "as frozen" is under its present settings.'
    timing = "before it had any finding" if manifest.preregistered else "which is not a pre-registration"
    amendments = pluralise(len(manifest.amendments), "amendment") if manifest.amendments else "no amendment"
    return (
        f"The study was frozen on {manifest.frozen_on} at commit {manifest.commit[:12]}, {timing}. "
        f"It has {amendments}."
    )


def amendment_blocks(folder: Path) -> list[str]:
    manifest = read_manifest(folder)
    rows = [
        [
            amendment.number,
            amendment.date,
            amendment.why,
            ", ".join(change.path for change in amendment.changes) or "none",
            f"{len(amendment.rulings):,}",
        ]
        for amendment in (manifest.amendments if manifest else ())
    ]
    return [markdown.table(["Number", "Date", "Why", "Items changed", "Rulings held"], rows)] if rows else []

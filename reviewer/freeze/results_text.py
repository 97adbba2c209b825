"""What an amendment says about the results: the runs that changed, and the seals that it supersedes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reviewer.common.markdown import escape, table
from reviewer.common.text import pluralise
from reviewer.freeze.draft import Draft
from reviewer.results.diff import VerdictChange

_MOST_NEW_VERDICTS = 200


def runs_section(draft: Draft) -> Iterator[str]:
    runs = draft.runs
    yield f"## Results {draft.since}"
    kinds = {"edited": runs.edited, "removed": runs.removed, "added": runs.added}
    if runs.runs:
        yield "\n".join(
            f"- {pluralise(len(run_ids), 'run')} {what}: {escape(', '.join(run_ids))}"
            for what, run_ids in kinds.items()
            if run_ids
        )
    elif not runs.unknown:
        yield "No run was added, edited or removed."
    if runs.unknown:
        what = "which verdicts this moved" if runs.runs else "which runs were added, edited or removed"
        yield f"It can't be told {what}. {escape(runs.unknown)}"
    elif runs.moved:
        cause = "This" if runs.runs else "A correction in how reviewer scores"
        yield from verdict_table(f"{cause} moved {{}}, under the items as they were", runs.moved)
    elif runs.edited or runs.removed:
        yield "This moved no verdict."
    if new := [change for change in runs.verdicts if change.before is None]:
        yield from _new_verdicts(new)


def seals_section(draft: Draft) -> Iterator[str]:
    amendment, left_broken = draft.amendment, draft.additions.left_broken
    if not (amendment.seals or amendment.superseded or left_broken):
        return
    yield "## Seals"
    if amendment.seals:
        run_ids = escape(", ".join(dict.fromkeys(seal.run_id for seal in amendment.seals)))
        yield f"From now on it holds {pluralise(len(amendment.seals), 'seal')}, of: {run_ids}."
    if amendment.superseded:
        yield f"It supersedes {pluralise(len(amendment.superseded), 'seal')}."
        yield table(
            ["Run", "How it differs", "Old seal", "New seal"],
            ((one.run_id, one.difference, one.path, one.by or "none") for one in amendment.superseded),
        )
        if moved := draft.additions.supersession.verdicts:
            yield from verdict_table("Against the runs as they were sealed, {} moved", moved)
        elif not amendment.rejoined:
            yield "Against the runs as they were sealed, no verdict moved."
    if left_broken:
        yield "These runs differ from their seals, and this amendment doesn't supersede those."
        yield table(["Run", "How it differs"], ((one.seal.run_id, one.difference) for one in left_broken))


def verdict_table(sentence: str, changes: Sequence[VerdictChange]) -> Iterator[str]:
    """Sum up changed verdicts in a sentence, which has {} for their count, and then list them."""
    rows = [(change.run_id, change.defect_id, *change.described()) for change in changes]
    moves = Counter(f"from {before} to {after}" for _, _, before, after in rows)
    summary = ", ".join(f"{count:,} {move}" for move, count in moves.most_common())
    yield f"{sentence.format(pluralise(len(rows), 'verdict'))}: {summary}."
    yield table(["Run", "Defect", "Before", "After"], rows)


def _new_verdicts(changes: Sequence[VerdictChange]) -> Iterator[str]:
    rows = [(change.run_id, change.defect_id, change.described()[1]) for change in changes]
    counts = Counter(verdict for _, _, verdict in rows)
    summary = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common())
    yield f"This gave {pluralise(len(rows), 'new verdict')}: {summary}."
    if len(rows) <= _MOST_NEW_VERDICTS:
        yield table(["Run", "Defect", "Verdict"], rows)

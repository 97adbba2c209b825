"""The Markdown file of an amendment."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.markdown import document, escape, fenced, table
from reviewer.common.text import pluralise
from reviewer.freeze.chain import entry_line
from reviewer.freeze.draft import Draft
from reviewer.freeze.entries import HeldRuling, Item
from reviewer.freeze.items import WALK_FILE
from reviewer.freeze.settings_diff import changed_settings
from reviewer.freeze.text_diff import is_diff, unified
from reviewer.results.assertions import CheckedAssertion, check_assertions
from reviewer.results.diff import VerdictChange
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Standing
from reviewer.study.folder import SETTINGS_FILE, table_of
from reviewer.study.settings import parse_settings

_MOST_SUBJECTS = 25
_MOST_NEW_VERDICTS = 200
_RULING_DETAILS = ("planned", "did", "seen", "direction", "question", "answer", "informed_by")


def amendment_text(draft: Draft, table_hashes: Mapping[str, str]) -> str:
    sections = (_opening, _verdicts, _runs, _seals, _assertions, _items, _rulings)
    blocks = [block for section in sections for block in section(draft)]
    return document([*blocks, *_tables(table_hashes), *_closing(draft)])


def _opening(draft: Draft) -> Iterator[str]:
    yield f"# Amendment {draft.amendment.number}, {draft.amendment.date}"
    yield escape(draft.amendment.why) or "*No reason is given yet.*"
    when = "when this was written"
    if earlier := draft.amendment.rejoined:
        when = "when this was rejoined"
        yield (
            f"Rejoined on {escape(earlier[-1].on)}. In another clone it was amendment "
            f"{earlier[-1].number}, with the hash `{earlier[-1].hash}`. What follows compares it "
            "with the chain that it joined; its first text is at the end."
        )
    (counts,) = draft.workspace.store.query("frozen_results")
    if counts["runs"]:
        runs, findings = pluralise(counts["runs"], "run"), pluralise(counts["findings"], "finding")
        yield f"Results existed {when}: {runs}, {findings}."
    else:
        yield f"No results existed {when}."


def _verdicts(draft: Draft) -> Iterator[str]:
    changed, stale = draft.effects.verdicts, draft.effects.stale
    yield "## Verdicts"
    if draft.effects.unknown:
        yield f"It can't be told which verdicts changed. {escape(draft.effects.unknown)}"
    elif changed:
        yield from _verdict_table("{} changed", changed)
    elif not (draft.warnings or draft.runs.verdicts):
        yield "No verdict changed."
    else:
        yield "The frozen items moved no verdict. The next section says what happened to the results."
    if stale:
        calls = pluralise(len(stale), "call")
        yield f"### Stale calls\n\nThis makes {calls} stale, to be looked at again."
        yield table(
            ["Ruling", "Call", "On", "Because"],
            ((claim.ruling.id, claim.ruling.headline, claim.written, claim.note) for claim in stale),
        )
    if agreed := draft.effects.agreed:
        yield f"The verdicts now agree with {pluralise(len(agreed), 'call')} that had overturned them."


def _runs(draft: Draft) -> Iterator[str]:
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
        yield from _verdict_table(f"{cause} moved {{}}, under the items as they were", runs.moved)
    elif runs.edited or runs.removed:
        yield "This moved no verdict."
    if new := [change for change in runs.verdicts if change.before is None]:
        yield from _new_verdicts(new)


def _seals(draft: Draft) -> Iterator[str]:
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
            yield from _verdict_table("Against the runs as they were sealed, {} moved", moved)
        elif not amendment.rejoined:
            yield "Against the runs as they were sealed, no verdict moved."
    if left_broken:
        yield "These runs differ from their seals, and this amendment doesn't supersede those."
        yield table(["Run", "How it differs"], ((one.seal.run_id, one.difference) for one in left_broken))


def _verdict_table(sentence: str, changes: Sequence[VerdictChange]) -> Iterator[str]:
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


def _assertions(draft: Draft) -> Iterator[str]:
    header, former = ["Assertion", "Says", "Result"], _former_assertions(draft)
    if draft.assertions or former:
        yield "## Assertions"
    if draft.assertions:
        yield table(header, map(_assertion_row, draft.assertions))
    if former:
        yield "This amendment rewrites or removes the following. They are checked here as they were."
        yield table(header, map(_assertion_row, former))


def _former_assertions(draft: Draft) -> list[CheckedAssertion]:
    """Check, as they were, the assertions that the amendment rewrites or removes."""
    former = []
    for change in draft.amendment.changes:
        if change.path == SETTINGS_FILE and change.before:
            with suppress(ReviewerError):
                earlier = parse_settings(draft.contents.get(Item(SETTINGS_FILE, change.before), b""))
                former = [one for one in earlier.assertions if one not in draft.workspace.settings.assertions]
    return check_assertions(draft.workspace, assertions=former)


def _items(draft: Draft) -> Iterator[str]:
    yield "## Frozen items"
    if not draft.amendment.changes:
        yield "No frozen item changed."
    for change in draft.amendment.changes:
        path, before, after = change.path, change.before, change.after
        yield f"### {escape(path)}"
        yield (
            f"- Before: {f'`{before}`' if before else 'not frozen'}\n"
            f"- After: {f'`{after}`' if after else 'removed'}"
        )
        old, new = (draft.contents.get(Item(path, sha256 or "")) for sha256 in (before, after))
        if (before and old is None) or (after and new is None):
            which = "old" if before and old is None else "new"
            yield f"The {which} content is not in git's history, so no diff can be shown."
        else:
            if path == WALK_FILE and old and new:
                yield from _walk_changes(old, new)
            diff = unified(path, old, new)
            yield fenced(diff, "diff") if is_diff(diff) else diff


def _rulings(draft: Draft) -> Iterator[str]:
    yield "## Rulings"
    if not draft.amendment.rulings:
        yield "No ruling is new."
        return
    yield table(
        ["Date", "Id", "Kind", "Status", "Author", "Says", "About", "Why"],
        (_ruling_row(draft.workspace.record.standing, held) for held in draft.amendment.rulings),
    )


def _ruling_row(standing: Standing, held: HeldRuling) -> list[str]:
    ruling = standing.by_id.get(held.id)
    if ruling is None:
        return ["", held.id, "", "missing", "", "", "", ""]
    about = ruling.subjects[:_MOST_SUBJECTS]
    if left := len(ruling.subjects) - len(about):
        about.append(f"and {left:,} more")
    status = standing.status(ruling)
    who = ruling.author_name
    return [ruling.date, ruling.id, ruling.kind, status, who, _says(ruling), ", ".join(about), ruling.why]


def _tables(hashes: Mapping[str, str]) -> Iterator[str]:
    yield "## Tables"
    rows = ((table_of(path), path, sha256) for path, sha256 in hashes.items())
    yield table(["Table", "File", "SHA-256"], rows)


def _closing(draft: Draft) -> Iterator[str]:
    if draft.amendment.rejoined:
        yield "## As first written"
        if draft.additions.first_text is None:
            yield "Its first text is not in git's history."
        else:
            yield fenced(decode(draft.additions.first_text), "markdown")
    yield "## Chain"
    commit = draft.amendment.entry["commit"]
    yield f"- Commit before amending: `{commit}`\n- Previous: `{draft.amendment.previous}`"
    yield entry_line(draft.amendment.entry)


def _assertion_row(assertion: CheckedAssertion) -> list[str]:
    result: str = assertion.result
    if assertion.result == "overridden":
        result = f"overridden: it fails, and the deviation {assertion.deviation} names it"
    elif assertion.deviation:
        result = f"holds now, after the deviation {assertion.deviation} overrode it"
    if assertion.error:
        result += f"\n{assertion.error}"
    return [assertion.id, assertion.says, result]


def _walk_changes(old: bytes, new: bytes) -> Iterator[str]:
    changed = changed_settings(old, new)
    if changed:
        yield table(["Setting", "Before", "After"], changed)
        yield "This changes how personas walk from now on. The runs that were already made stay as they are."
    elif changed is not None:
        yield "Every setting keeps its value."


def _says(ruling: Ruling) -> str:
    details = [f"{key.replace('_', ' ')}: {ruling.text(key)}" for key in _RULING_DETAILS if ruling.text(key)]
    return "\n".join(details) or ruling.headline

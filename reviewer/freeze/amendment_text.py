"""The Markdown file of an amendment."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.markdown import document, escape, fenced, table
from reviewer.common.text import pluralise
from reviewer.freeze.chain import entry_line
from reviewer.freeze.draft import Draft
from reviewer.freeze.entries import HeldRuling, Item
from reviewer.freeze.items import WALK_FILE
from reviewer.freeze.results_text import runs_section, seals_section, verdict_table
from reviewer.freeze.settings_diff import changed_settings
from reviewer.freeze.text_diff import is_diff, unified
from reviewer.results.assertions import CheckedAssertion, check_assertions
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Standing
from reviewer.study.folder import SETTINGS_FILE, table_of
from reviewer.study.settings import parse_settings

_MOST_SUBJECTS = 25
_RULING_DETAILS = ("planned", "did", "seen", "direction", "question", "answer", "informed_by")


def amendment_text(draft: Draft, table_hashes: Mapping[str, str]) -> str:
    sections = (_opening, _verdicts, runs_section, seals_section, _assertions, _items, _rulings)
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
        yield from verdict_table("{} changed", changed)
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

"""The Markdown file of an amendment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from reviewer.common.decoding import decode
from reviewer.common.markdown import document, escape, fenced, table
from reviewer.common.text import pluralise
from reviewer.freeze.chain import entry_line
from reviewer.freeze.entries import Amendment, HeldRuling, Item
from reviewer.freeze.impact import Effects
from reviewer.freeze.items import WALK_FILE
from reviewer.freeze.results_text import ResultsText, verdict_table
from reviewer.freeze.settings_diff import changed_settings
from reviewer.freeze.text_diff import is_diff, unified
from reviewer.results.assertions import CheckedAssertion
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Standing
from reviewer.study.folder import table_of

_MOST_SUBJECTS = 25
_RULING_DETAILS = ("planned", "did", "seen", "direction", "question", "answer", "informed_by")


@dataclass(frozen=True)
class AmendmentText:
    amendment: Amendment
    contents: Mapping[Item, bytes]
    effects: Effects
    results: ResultsText
    assertions: Sequence[CheckedAssertion]
    # Those that it rewrites or removes, checked as they were.
    former_assertions: Sequence[CheckedAssertion]
    standing: Standing
    table_hashes: Mapping[str, str]
    runs: int
    findings: int
    # For a rejoined amendment: its file as it was first written, if git still has it.
    first_text: bytes | None

    def render(self) -> str:
        sections = (
            self._opening(),
            self._verdicts(),
            self.results.runs_section(),
            self.results.seals_section(),
            self._assertions(),
            self._items(),
            self._rulings(),
            self._tables(),
            self._closing(),
        )
        return document(part for section in sections for part in section)

    def _opening(self) -> Iterator[str]:
        yield f"# Amendment {self.amendment.number}, {self.amendment.date}"
        yield escape(self.amendment.why) or "*No reason is given yet.*"
        when = "when this was written"
        if earlier := self.amendment.rejoined:
            when = "when this was rejoined"
            yield (
                f"Rejoined on {escape(earlier[-1].on)}. In another clone it was amendment "
                f"{earlier[-1].number}, with the hash `{earlier[-1].hash}`. What follows compares it "
                "with the chain that it joined; its first text is at the end."
            )
        if self.runs or self.findings:
            runs, findings = pluralise(self.runs, "run"), pluralise(self.findings, "finding")
            yield f"Results existed {when}: {runs}, {findings}."
        else:
            yield f"No results existed {when}."

    def _verdicts(self) -> Iterator[str]:
        changed, stale = self.effects.verdicts, self.effects.stale
        yield "## Verdicts"
        if self.effects.unknown:
            yield f"It can't be told which verdicts changed. {escape(self.effects.unknown)}"
        elif changed:
            yield from verdict_table("{} changed", changed)
        elif self.results.is_harmless:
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
        if agreed := self.effects.agreed:
            yield f"The verdicts now agree with {pluralise(len(agreed), 'call')} that had overturned them."

    def _assertions(self) -> Iterator[str]:
        header = ["Assertion", "Says", "Result"]
        if self.assertions or self.former_assertions:
            yield "## Assertions"
        if self.assertions:
            yield table(header, map(_assertion_row, self.assertions))
        if self.former_assertions:
            yield "This amendment rewrites or removes the following. They are checked here as they were."
            yield table(header, map(_assertion_row, self.former_assertions))

    def _items(self) -> Iterator[str]:
        yield "## Frozen items"
        if not self.amendment.changes:
            yield "No frozen item changed."
        for change in self.amendment.changes:
            path, before, after = change.path, change.before, change.after
            yield f"### {escape(path)}"
            yield (
                f"- Before: {f'`{before}`' if before else 'not frozen'}\n"
                f"- After: {f'`{after}`' if after else 'removed'}"
            )
            old, new = (self.contents.get(Item(path, sha256 or "")) for sha256 in (before, after))
            if (before and old is None) or (after and new is None):
                which = "old" if before and old is None else "new"
                yield f"The {which} content is not in git's history, so no diff can be shown."
            else:
                if path == WALK_FILE and old and new:
                    yield from _walk_changes(old, new)
                diff = unified(path, old, new)
                yield fenced(diff, "diff") if is_diff(diff) else diff

    def _rulings(self) -> Iterator[str]:
        yield "## Rulings"
        if not self.amendment.rulings:
            yield "No ruling is new."
            return
        yield table(
            ["Date", "Id", "Kind", "Status", "Author", "Says", "About", "Why"],
            (self._ruling_row(held) for held in self.amendment.rulings),
        )

    def _ruling_row(self, held: HeldRuling) -> list[str]:
        ruling = self.standing.by_id.get(held.id)
        if ruling is None:
            return ["", held.id, "", "missing", "", "", "", ""]
        about = ruling.subjects[:_MOST_SUBJECTS]
        if left := len(ruling.subjects) - len(about):
            about.append(f"and {left:,} more")
        status = self.standing.status(ruling)
        who = ruling.author_name
        return [ruling.date, ruling.id, ruling.kind, status, who, _says(ruling), ", ".join(about), ruling.why]

    def _tables(self) -> Iterator[str]:
        yield "## Tables"
        rows = ((table_of(path), path, sha256) for path, sha256 in self.table_hashes.items())
        yield table(["Table", "File", "SHA-256"], rows)

    def _closing(self) -> Iterator[str]:
        if self.amendment.rejoined:
            yield "## As first written"
            if self.first_text is None:
                yield "Its first text is not in git's history."
            else:
                yield fenced(decode(self.first_text), "markdown")
        yield "## Chain"
        commit = self.amendment.entry["commit"]
        yield f"- Commit before amending: `{commit}`\n- Previous: `{self.amendment.previous}`"
        yield entry_line(self.amendment.entry)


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

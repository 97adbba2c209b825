"""The Markdown file of an amendment."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reviewer.common.markdown import escape, fenced, table
from reviewer.common.text import pluralise
from reviewer.freeze.chain import entry_line
from reviewer.freeze.impact import Effects
from reviewer.freeze.manifest import Change, HeldRuling, Item
from reviewer.freeze.text_diff import is_diff, unified
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Standing
from reviewer.study.folder import table_of

_MOST_SUBJECTS = 25
_RULING_DETAILS = ("planned", "did", "seen", "direction", "question", "answer", "informed_by")


@dataclass(frozen=True)
class AmendmentText:
    entry: dict[str, Any]
    changes: Sequence[Change]
    contents: Mapping[Item, bytes]
    effects: Effects
    rulings: Sequence[HeldRuling]
    standing: Standing
    table_hashes: Mapping[str, str]
    runs: int
    findings: int
    # For a rejoined amendment: its file as it was first written, if git still has it.
    first_text: bytes | None

    def render(self) -> str:
        sections = (self._opening, self._verdicts, self._items, self._rulings, self._tables, self._closing)
        return "\n\n".join(part for section in sections for part in section()) + "\n"

    def _opening(self) -> Iterator[str]:
        yield f"# Amendment {self.entry['number']}, {self.entry['date']}"
        yield escape(self.entry["why"]) or "*No reason is given yet.*"
        when = "when this was written"
        if earlier := self.entry.get("rejoined"):
            when = "when this was rejoined"
            yield (
                f"Rejoined on {escape(earlier[-1]['on'])}. In another clone it was amendment "
                f"{earlier[-1]['number']}, with the hash `{earlier[-1]['hash']}`. What follows compares it "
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
        elif not changed:
            yield "No verdict changed."
        else:
            rows = [(change.run_id, change.defect_id, *change.described()) for change in changed]
            moves = Counter(f"from {before} to {after}" for _, _, before, after in rows)
            summary = ", ".join(f"{count:,} {move}" for move, count in moves.most_common())
            yield f"{pluralise(len(changed), 'verdict')} changed: {summary}."
            yield table(["Run", "Defect", "Before", "After"], rows)
        if stale:
            calls = pluralise(len(stale), "call")
            yield f"### Stale calls\n\nThis makes {calls} stale, to be looked at again."
            yield table(
                ["Ruling", "Call", "On", "Because"],
                ((claim.ruling.id, claim.ruling.headline, claim.written, claim.note) for claim in stale),
            )

    def _items(self) -> Iterator[str]:
        yield "## Frozen items"
        if not self.changes:
            yield "No frozen item changed."
        for path, before, after in self.changes:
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
                diff = unified(path, old, new)
                yield fenced(diff, "diff") if is_diff(diff) else diff

    def _rulings(self) -> Iterator[str]:
        yield "## Rulings"
        if not self.rulings:
            yield "No ruling is new."
            return
        yield table(
            ["Date", "Id", "Kind", "Status", "Author", "Says", "About", "Why"],
            (self._ruling_row(held) for held in self.rulings),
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
        if "rejoined" in self.entry:
            yield "## As first written"
            if self.first_text is None:
                yield "Its first text is not in git's history."
            else:
                yield fenced(self.first_text.decode("utf-8", "replace"), "markdown")
        yield "## Chain"
        yield f"- Commit before amending: `{self.entry['commit']}`\n- Previous: `{self.entry['previous']}`"
        yield entry_line(self.entry)


def _says(ruling: Ruling) -> str:
    details = [f"{key.replace('_', ' ')}: {ruling.text(key)}" for key in _RULING_DETAILS if ruling.text(key)]
    return "\n".join(details) or ruling.headline

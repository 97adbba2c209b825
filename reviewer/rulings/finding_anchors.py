"""What a call stores of its finding, and how that leads to the finding again through the matcher."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from reviewer.common.fingerprints import FROM_TEXT, FROM_TOOL, wording
from reviewer.common.matching import NO_EVIDENCE, Peers, Traits, kept_query, may_be_reworded
from reviewer.common.sequences import group_by

Anchor = dict[str, Any]
GONE = "the finding is gone"
UNCLEAR = "it can't be told from findings like it"
# An anchor's keys, and the traits that they hold. One that is empty isn't written, except the first three.
_TRAITS = {
    "summary": "excerpt",
    "summary_digest": "summary",
    "evidence_digest": "evidence",
    "wording_digest": "wording",
    "snippet_digest": "snippet",
    "gist": "gist",
    "fingerprint": "fingerprint",
    "query": "query",
    "crowd_digest": "crowd",
    "lookalike_round": "lookalike_round",
}
_ALWAYS_WRITTEN = ("summary", "summary_digest", "evidence_digest")


class AnchoredPeers(Peers):
    """The present findings of one run, type and page, for making anchors and following them."""

    @cached_property
    def _by_element(self) -> dict[str, list[Traits]]:
        return group_by(self.findings, lambda finding: finding.element)

    def anchor(self, finding: Traits) -> Anchor:
        """Describe one of these findings: its traits, and which of them it shares with others."""
        traits = finding._asdict()
        twins = self._by_element[finding.element]
        optional = {
            **{key: traits[trait] for key, trait in _TRAITS.items()},
            "shares": " ".join(self.shared(finding)),
            "twins": len(twins) - 1,
            "identical_twins": sum(_same_content(finding, twin) for twin in twins) - 1,
        }
        written = {key: value for key, value in optional.items() if value or key in _ALWAYS_WRITTEN}
        return {"element": finding.element or None, **written}

    def follow(
        self, finding_id: str, anchor: Anchor, keep_query: Collection[str]
    ) -> tuple[Traits | None, str]:
        """Return the finding that an anchor leads to with a note of what changed, or None and why."""
        traits = {trait: str(anchor.get(key) or "") for key, trait in _TRAITS.items()}
        earlier = Traits(
            id=finding_id,
            element=(anchor.get("element") or "").replace("\r\n", "\n"),
            kept_query=kept_query(traits["query"], keep_query),
            **traits,
        )
        if earlier.gist:
            position = self.find(earlier, str(anchor.get("shares") or "").split())
            found = None if position is None else self.findings[position]
        else:
            found = self._by_place_alone(earlier, anchor)
        if (
            found
            and found.lookalike_round == earlier.lookalike_round
            and self._is_clear_of_twins(earlier, found, anchor)
        ):
            return found, _changes(earlier, found)
        is_gone = earlier.element not in self._by_element and all(
            f.gist != earlier.gist for f in self.findings
        )
        return None, GONE if is_gone else UNCLEAR

    def _is_clear_of_twins(self, earlier: Traits, found: Traits, anchor: Anchor) -> bool:
        """With only a summary to tell twins at one element apart, the slightest change is a doubt."""
        if not found.is_plain or earlier.is_placed or len(self._by_element[found.element]) == 1:
            return True
        return _same_content(earlier, found) and (found.id == earlier.id or bool(anchor.get("twins")))

    def _by_place_alone(self, earlier: Traits, anchor: Anchor) -> Traits | None:
        """Follow an anchor of the first release, which knows no snippet and none of the finding's peers."""
        twins = self._by_element.get(earlier.element, [])
        unchanged = [twin for twin in twins if _same_content(earlier, twin)]
        for twin in unchanged:
            if twin.id == earlier.id:
                return twin
        if anchor.get("identical_twins"):
            return None
        candidates = unchanged if anchor.get("twins") else twins
        if len(candidates) != 1:
            return None
        (found,) = candidates
        # An importer keeps a finding's id, so under another id this is another finding.
        if found.fingerprint.startswith((FROM_TEXT, FROM_TOOL)) and found.id != earlier.id:
            return None
        if earlier.is_placed:
            alike = [peer for peer in self.findings if wording(peer.excerpt) == wording(earlier.excerpt)]
            return found if alike == [found] else None
        as_it_was = earlier._replace(snippet=found.snippet, evidence=earlier.evidence or NO_EVIDENCE)
        return found if may_be_reworded(as_it_was, found) else None


def _same_content(one: Traits, other: Traits) -> bool:
    return (one.summary, one.evidence) == (other.summary, other.evidence)


def _changes(earlier: Traits, found: Traits) -> str:
    notes = []
    if found.id != earlier.id:
        notes.append(f"it was numbered {earlier.id}")
    if found.element != earlier.element:
        notes.append(f"it was at {earlier.element or 'no element'}")
    parts = {
        "summary": (earlier.summary, found.summary),
        "snippet": (earlier.snippet, found.snippet),
        "evidence": (earlier.evidence, found.evidence),
    }
    notes += [f"its {part} has changed since" for part, (then, now) in parts.items() if then not in ("", now)]
    return "; ".join(notes)

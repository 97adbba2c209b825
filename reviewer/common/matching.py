"""The one matcher: which finding of a later result is this earlier one?

Rulings, importing again and `diff` all ask here. A finding is compared only with its peers, the findings
of the same run, type and page. Two match under a likeness only if each is alone in having it, so where
twins could be mistaken for each other there is no match.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from reviewer.common.fingerprints import (
    FROM_TEXT,
    digest,
    steady,
    text_fingerprint,
    without_position,
    without_serials,
    wording,
)

EXCERPT = 160
NO_EVIDENCE = digest([])
_ORIGIN = re.compile(r"^(?:[A-Za-z][A-Za-z0-9+.-]*:)?//[^/?#]*")
_QUERY = re.compile(r"\?([^#]*)")
_ID = re.compile(r"#([\w-]+)")
_OWN_NAME = re.compile(r"#[\w-]+|\[data-[\w-]+=[^\]]+\]")
_DIGITS = re.compile(r"\d+")


class Traits(NamedTuple):
    """What a finding is known by. Its summary, snippet, wording, evidence and crowd are digests."""

    id: str
    element: str
    # The query of its page's address, and the part of it that the study keeps.
    query: str
    kept_query: str
    excerpt: str
    summary: str
    wording: str
    snippet: str
    evidence: str
    # Its own fingerprint, if it has one, and the one that its text gives.
    fingerprint: str
    gist: str
    # All the findings that could be mistaken for it, as they stand. Empty if there is none.
    crowd: str = ""
    line: str = ""
    # An import raises this where it met a look-alike, so that the doubt outlasts the look-alike.
    lookalike_round: str = ""
    # A failed test's fingerprint. It is that test and no other, however alike two failures are.
    test: str = ""

    @property
    def is_placed(self) -> bool:
        """Whether its element says where it stands, as a line does, and so may name another tomorrow."""
        return without_position(self.element) != self.element

    @property
    def is_pinned(self) -> bool:
        """Whether its element tells it from findings with the same text.

        Scanners make selectors as they go, so one without an id may pass from a finding to its twin.
        """
        return not self.is_placed and (not self.snippet or _OWN_NAME.search(self.element) is not None)

    @property
    def is_plain(self) -> bool:
        """Whether its table gives nothing to know it by but its place and its summary."""
        return not self.snippet and not self.fingerprint

    @property
    def given(self) -> str:
        """The fingerprint that a tool or the user gave it."""
        return "" if self.fingerprint.startswith(FROM_TEXT) else self.fingerprint


def split_address(address: str) -> tuple[str, str]:
    """Return an address's page, without its host and port, and its query."""
    return _QUERY.sub("", _ORIGIN.sub("", address)).rstrip("/"), "&".join(_QUERY.findall(address))


def kept_query(query: str, keys: Collection[str]) -> str:
    return "&".join(sorted(part for part in query.split("&") if part.partition("=")[0] in keys))


def traits_of(finding: Mapping[str, Any], keep_query: Collection[str], evidence: str = NO_EVIDENCE) -> Traits:
    """Describe a row of the findings table. `evidence` is a digest of its evidence."""
    element, summary, snippet, page = (
        str(finding.get(column) or "").replace("\r\n", "\n")
        for column in ("element", "summary", "snippet", "page")
    )
    query = split_address(page)[1] if "?" in page else ""
    return Traits(
        id=str(finding.get("finding_id") or ""),
        element=element,
        query=query,
        kept_query=kept_query(query, keep_query),
        excerpt=summary[:EXCERPT],
        summary=digest(summary),
        wording=digest(wording(summary)),
        snippet=digest(steady(snippet)) if snippet else "",
        evidence=evidence,
        fingerprint=str(finding.get("fingerprint") or ""),
        gist=text_fingerprint(summary, snippet, element),
        line=str(finding.get("line") or ""),
        lookalike_round=str(finding.get("lookalike_round") or ""),
        test=str(finding.get("fingerprint") or "") if finding.get("type") == "test_failed" else "",
    )


def _as_it_stands(finding: Traits) -> tuple[str, ...]:
    return (finding.element, finding.query, finding.summary, finding.snippet, finding.evidence)


def _at_its_element(finding: Traits, *more: str) -> Hashable:
    """A key that includes the element, or None where the element may pass to another finding."""
    return (finding.element, *more) if finding.is_pinned else None


def _place(finding: Traits) -> Hashable:
    if finding.is_placed:
        return None
    return _at_its_element(finding) or finding.snippet


def _fingerprints_agree(old: Traits, new: Traits) -> bool:
    return not old.given or not new.given or old.given == new.given


def _may_have_moved(old: Traits, new: Traits) -> bool:
    old_ids, new_ids = (set(_ID.findall(without_position(finding.element))) for finding in (old, new))
    under_other_ids = bool(old_ids and new_ids) and old_ids.isdisjoint(new_ids)
    return _fingerprints_agree(old, new) and not under_other_ids


def _only_numbers_changed(old: Traits, new: Traits) -> bool:
    """A finding that changed a number and also moved may well be another one."""
    stayed = without_serials(old.element) == without_serials(new.element)
    return stayed and (not old.is_placed or (old.snippet == new.snippet and _fingerprints_agree(old, new)))


def may_be_reworded(old: Traits, new: Traits) -> bool:
    """Tell whether two findings that are each alone at one element are the same, though their text isn't."""
    if old.element != new.element:
        return False
    if old.element:
        return old.snippet == new.snippet or _OWN_NAME.fullmatch(old.element) is not None
    # A page has room for many things to be said of it.
    before, after = wording(old.excerpt), wording(new.excerpt)
    return old.evidence == new.evidence != NO_EVIDENCE or before in after or after in before


class _Likeness(NamedTuple):
    """A finding whose `key` is None has no such likeness. Where `holds` is false, the match is in doubt."""

    key: Callable[[Traits], Hashable]
    holds: Callable[[Traits, Traits], bool] = lambda old, new: True


# From the closest to the loosest. Rulings store these names.
_LIKENESSES = {
    "own_id": _Likeness(lambda f: (f.id, _as_it_stands(f)) if f.is_plain and not f.is_placed else None),
    "id": _Likeness(lambda f: (f.id, _as_it_stands(f), f.crowd), _fingerprints_agree),
    "untouched": _Likeness(lambda f: (_as_it_stands(f), f.crowd), _fingerprints_agree),
    "fingerprint_and_text": _Likeness(lambda f: (f.given, f.wording, f.snippet) if f.given else None),
    "evidence": _Likeness(lambda f: _at_its_element(f, f.query, f.wording, f.snippet, f.evidence)),
    "element": _Likeness(lambda f: _at_its_element(f, f.query, f.wording, f.snippet)),
    "text": _Likeness(lambda f: (f.wording, f.snippet or without_position(f.element)), _may_have_moved),
    "fingerprint": _Likeness(lambda f: f.given or None),
    "gist": _Likeness(lambda f: (f.gist, f.is_pinned and without_serials(f.element)), _only_numbers_changed),
    "place": _Likeness(_place, may_be_reworded),
}


class Peers:
    """The findings of one run, type and page, in one state of the results."""

    def __init__(self, findings: Iterable[Traits]) -> None:
        self.findings = _with_crowds(list(findings))
        self._indexes: dict[str, dict[Hashable, list[int]]] = {}

    def _having(self, name: str, finding: Traits) -> list[int]:
        """Return the positions of those that share a likeness with a finding."""
        key_of = _LIKENESSES[name].key
        key = key_of(finding)
        if key is None:
            return []
        if name not in self._indexes:
            self._indexes[name] = defaultdict(list)
            for position, peer in enumerate(self.findings):
                self._indexes[name][peer.kept_query, key_of(peer)].append(position)
        return self._indexes[name].get((finding.kept_query, key), [])

    def shared(self, finding: Traits) -> list[str]:
        """Name the likenesses that one of these findings shares with another."""
        if len(self.findings) == 1:
            return []
        return [name for name in _LIKENESSES if len(self._having(name, finding)) > 1]

    def has_look_alike(self, finding: Traits) -> bool:
        """Tell whether any of these has the text of a finding, wherever it stands."""
        return bool(self._having("text", finding))

    def find(self, earlier: Traits, shared: Collection[str]) -> int | None:
        """Return the position of the finding that an earlier one has become, or None in any doubt.

        `shared` is what its own peers said of it then.
        """
        for name, likeness in _LIKENESSES.items():
            positions = [] if name in shared else self._having(name, earlier)
            if len(positions) != 1 or self.findings[positions[0]].test not in ("", earlier.fingerprint):
                continue
            if likeness.holds(earlier, self.findings[positions[0]]):
                return positions[0]
            if name == "text":
                # Its very text is on a finding that is not it, so no looser likeness can be trusted.
                return None
        return None


def _with_crowds(findings: list[Traits]) -> list[Traits]:
    if len(findings) == 1:
        return findings
    by_gist: dict[Hashable, list[Traits]] = defaultdict(list)
    for finding in findings:
        by_gist[finding.gist].append(finding)
        by_gist[finding.gist, finding.element].append(finding)
    digests = {
        key: digest(sorted((_as_it_stands(finding), finding.line) for finding in crowd))
        for key, crowd in by_gist.items()
        if len(crowd) > 1
    }
    return [
        finding._replace(
            crowd=digests.get((finding.gist, finding.element) if finding.is_pinned else finding.gist, "")
        )
        for finding in findings
    ]


class Pairing(NamedTuple):
    """Positions in two lists. `doubtful` has the later findings that could be taken for another."""

    later_of: dict[int, int]
    doubtful: set[int]


def pair(old: Sequence[Traits], new: Sequence[Traits]) -> Pairing:
    """Pair earlier peers with later ones, one to one.

    This is for counting what is new and gone. So twins that `Peers.find` can't tell apart are paired too,
    in the order in which they stand. A ruling never goes by such a pair.
    """
    before, after = Peers(old), Peers(new)
    old_of: dict[int, int] = {}
    for position, finding in enumerate(before.findings):
        found = after.find(finding, before.shared(finding))
        if found is not None:
            old_of.setdefault(found, position)
    sure = set(old_of)

    def alone_at_place(peers: Peers, finding: Traits) -> Hashable:
        if "place" in peers.shared(finding):
            return None
        return _at_its_element(finding, finding.snippet)

    twin_keys: list[Callable[[Peers, Traits], Hashable]] = [
        lambda _, f: None if f.is_placed else (f.id, f.element, f.wording, f.snippet),
        lambda _, f: (_as_it_stands(f), f.line, f.crowd) if f.crowd else None,
        lambda _, f: _at_its_element(f, f.query, f.summary, f.snippet),
        lambda _, f: (f.given, f.wording, f.snippet or without_position(f.element)),
        lambda _, f: (f.given, f.gist, without_position(f.element)),
        alone_at_place,
    ]
    for key_of in twin_keys:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for position in _in_standing_order(before, set(old_of.values())):
            finding = before.findings[position]
            if (key := key_of(before, finding)) is not None:
                waiting[finding.kept_query, finding.test, key].append(position)
        for position in _in_standing_order(after, old_of) if waiting else ():
            finding = after.findings[position]
            if twins := waiting.get((finding.kept_query, finding.test, key_of(after, finding))):
                old_of[position] = twins.popleft()

    def is_doubtful(position: int) -> bool:
        finding = after.findings[position]
        if position in old_of:
            return finding.crowd != before.findings[old_of[position]].crowd
        return before.has_look_alike(finding)

    doubtful = {position for position in range(len(new)) if position not in sure and is_doubtful(position)}
    return Pairing({earlier: later for later, earlier in old_of.items()}, doubtful)


def _in_standing_order(peers: Peers, paired: Collection[int]) -> list[int]:
    """Return the positions that aren't paired yet, with line 9 before line 10."""
    left = [position for position in range(len(peers.findings)) if position not in paired]
    return sorted(left, key=lambda at: _DIGITS.sub(lambda d: d[0].zfill(12), peers.findings[at].element))

"""How a call recognises its finding or verdict after the results were loaded again.

A call stores an anchor for each subject. It follows a finding that was renumbered or has moved, and
where there is any doubt it goes stale: it is never moved to a different finding.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from reviewer.common.fingerprints import digest
from reviewer.common.matching import Traits, traits_of
from reviewer.rulings.finding_anchors import GONE, Anchor, AnchoredPeers
from reviewer.rulings.subjects import Subject
from reviewer.store.store import Store

__all__ = ["Anchor", "Anchors", "Match", "describe_verdict"]

# A run's id, a type and a page.
_PeersKey = tuple[str, str, str | None]
# So many types and pages are read at a time, which bounds the memory that many calls need.
_BATCH = 1000


class Match(NamedTuple):
    """Where an anchor leads now. `note` says what changed, or why it leads nowhere."""

    target: Subject | None
    note: str = ""
    # For a call written by hand without an anchor: what its subject is now.
    assumed: Anchor | None = None
    # For a verdict that has changed: what it is now.
    verdict_now: str | None = None


def _is_bare(anchor: Anchor) -> bool:
    return "type" not in anchor and "verdict" not in anchor


class Anchors:
    """Makes and follows anchors against one state of the results."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._keep_query = store.settings.pages.keep_query

    def make(self, subjects: Collection[Subject]) -> dict[Subject, Anchor]:
        """Make an anchor for each finding and verdict that exists."""
        verdicts = self._verdicts(subjects)
        anchors = {subject: verdicts[subject] for subject in subjects if subject in verdicts}
        wanted = {subject for subject in subjects if subject.kind == "finding"}
        named = self._in_runs("findings_named", [(subject.scope, subject.id) for subject in wanted])
        keys = [(row["run_id"], row["type"], row["plain_page"]) for row in named]
        for (run_id, kind, page), peers in self._peers(keys):
            for finding in peers.findings:
                subject = Subject("finding", run_id, finding.id)
                if subject in wanted:
                    anchors[subject] = {"run": run_id, "type": kind, "page": page, **peers.anchor(finding)}
        return anchors

    def follow(self, anchored: Sequence[tuple[Subject, Anchor]]) -> list[Match]:
        """Say where each subject, with the anchor that was made for it, is now."""
        verdicts = self._verdicts(subject for subject, _ in anchored)
        by_id = self.make([subject for subject, anchor in anchored if _is_bare(anchor)])
        matches = [Match(None, GONE)] * len(anchored)
        waiting: dict[_PeersKey, list[int]] = defaultdict(list)
        for position, (subject, anchor) in enumerate(anchored):
            if subject.kind not in ("finding", "verdict"):
                matches[position] = Match(subject)
            elif _is_bare(anchor) and subject in by_id:
                note = "written by hand, so it goes by the id alone"
                matches[position] = Match(subject, note, by_id[subject])
            elif subject.kind == "verdict":
                matches[position] = _follow_verdict(subject, anchor, verdicts.get(subject))
            elif anchor.get("run") == subject.scope and anchor.get("type"):
                waiting[subject.scope, anchor["type"], anchor.get("page")].append(position)
        for key, peers in self._peers(waiting):
            for position in waiting[key]:
                subject, anchor = anchored[position]
                found, note = peers.follow(subject.id, anchor, self._keep_query)
                if found and found.id != subject.id:
                    subject = subject._replace(id=found.id)
                matches[position] = Match(subject if found else None, note)
        return matches

    def _verdicts(self, subjects: Iterable[Subject]) -> dict[Subject, Anchor]:
        run_ids = sorted({subject.scope for subject in subjects if subject.kind == "verdict"})
        rows = self._store.query("verdicts_in_runs", run_ids=json.dumps(run_ids)) if run_ids else []
        anchors = {}
        for row in rows:
            anchor = {"verdict": row["verdict"], "basis": row["basis"]}
            if row["outcome"] == "elsewhere":
                anchor["noticed"] = True
            anchors[Subject("verdict", row["run_id"], row["defect_id"])] = anchor
        return anchors

    def _in_runs(self, query: str, keys: Sequence[Sequence[str | None]]) -> list[dict[str, Any]]:
        """Run a lookup for some keys, each of which starts with a run id."""
        numbers = self._store.run_numbers if keys else {}
        runs = [numbers[key[0]] for key in keys if key[0] in numbers]
        if not runs:
            return []
        return self._store.query(query, keys=json.dumps(keys), first_run=min(runs), last_run=max(runs))

    def _peers(self, wanted: Collection[_PeersKey]) -> Iterator[tuple[_PeersKey, AnchoredPeers]]:
        keys = sorted(wanted, key=lambda key: self._store.run_numbers.get(key[0], -1))
        for start in range(0, len(keys), _BATCH):
            findings: dict[_PeersKey, list[Traits]] = defaultdict(list)
            for row in self._in_runs("findings_alike", keys[start : start + _BATCH]):
                traits = traits_of(row, self._keep_query, digest(sorted(row["evidence"] or [])))
                findings[row["run_id"], row["type"], row["plain_page"]].append(traits)
            for key, peers in findings.items():
                yield key, AnchoredPeers(peers)


def describe_verdict(verdict: Anchor) -> str:
    """Word a verdict with its basis, such as "hit (element)"."""
    basis = f" ({verdict['basis']})" if verdict.get("basis") else ""
    return str(verdict.get("verdict")).replace("_", " ") + basis


def _follow_verdict(subject: Subject, anchor: Anchor, now: Anchor | None) -> Match:
    if now is None:
        return Match(None, "the verdict is gone")
    if (anchor.get("verdict"), anchor.get("basis")) != (now["verdict"], now["basis"]):
        note = f"it was {describe_verdict(anchor)}, and is now {describe_verdict(now)}"
        return Match(None, note, verdict_now=now["verdict"])
    if anchor.get("noticed") and not now.get("noticed"):
        return Match(None, "it was noticed elsewhere, and no longer is", verdict_now=now["verdict"])
    return Match(subject)

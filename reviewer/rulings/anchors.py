"""How a call recognises its finding or verdict after the results were loaded again.

A call stores an anchor for each subject. It follows a renumbered finding, and where there is any
doubt it goes stale: it is never moved to a different finding.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from reviewer.rulings.subjects import Subject
from reviewer.store.store import Store

Anchor = dict[str, Any]
Place = tuple[str | None, ...]
_Content = tuple[str, str]
_COMPACT = json.JSONEncoder(separators=(",", ":"))
_PLACE_KEYS = ("run", "type", "page", "element")
_EXCERPT = 160


class Match(NamedTuple):
    """Where an anchor leads now. `note` says what changed, or why it leads nowhere."""

    target: Subject | None
    note: str = ""
    # For a call written by hand without an anchor: what its subject is now.
    assumed: Anchor | None = None


class _Finding(NamedTuple):
    id: str
    summary: str
    # Each row's session, page and element.
    evidence: list[list[str]]

    def content(self) -> _Content:
        return _digest(self.summary), _digest(sorted(self.evidence))


class _Twins(dict[str, _Finding]):
    """By id, the findings of a run with the same type, page and element. Mostly there is only one."""

    @cached_property
    def by_content(self) -> dict[_Content, list[_Finding]]:
        alike = defaultdict(list)
        for finding in self.values():
            alike[finding.content()].append(finding)
        return dict(alike)


def place_of(anchor: Anchor) -> Place:
    return tuple(anchor.get(key) for key in _PLACE_KEYS)


def _is_bare(anchor: Anchor) -> bool:
    return "type" not in anchor and "verdict" not in anchor


def _digest(value: Any) -> str:
    return hashlib.sha256(_COMPACT.encode(value).encode()).hexdigest()[:16]


class Anchors:
    """Makes and follows anchors against one state of the results."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def make(self, subjects: Collection[Subject]) -> dict[Subject, Anchor]:
        """An anchor for each finding and verdict that exists."""
        verdicts = self._verdicts(subjects)
        anchors = {subject: verdicts[subject] for subject in subjects if subject in verdicts}
        wanted = {subject for subject in subjects if subject.kind == "finding"}
        named = self._in_runs("findings_named", {(subject.scope, subject.id) for subject in wanted})
        for place, twins in self._findings({tuple(row.values()) for row in named}).items():
            for finding in twins.values():
                if (subject := Subject("finding", str(place[0]), finding.id)) in wanted:
                    anchors[subject] = _finding_anchor(place, finding, twins)
        return anchors

    def follow(self, anchored: Sequence[tuple[Subject, Anchor]]) -> list[Match]:
        verdicts = self._verdicts(subject for subject, _ in anchored)
        findings = self._findings({place_of(anchor) for _, anchor in anchored if anchor.get("type")})
        by_id = self.make([subject for subject, anchor in anchored if _is_bare(anchor)])
        matches = []
        for subject, anchor in anchored:
            if subject.kind not in ("finding", "verdict"):
                matches.append(Match(subject))
            elif _is_bare(anchor) and subject in by_id:
                matches.append(Match(subject, "written by hand, so it goes by the id alone", by_id[subject]))
            elif subject.kind == "verdict":
                matches.append(_follow_verdict(subject, anchor, verdicts.get(subject)))
            elif anchor.get("run") == subject.scope and (twins := findings.get(place_of(anchor))):
                matches.append(_follow_finding(subject, anchor, twins))
            else:
                matches.append(Match(None, "the finding is gone"))
        return matches

    def _verdicts(self, subjects: Iterable[Subject]) -> dict[Subject, Anchor]:
        run_ids = sorted({subject.scope for subject in subjects if subject.kind == "verdict"})
        rows = self._store.query("verdicts_in_runs", run_ids=json.dumps(run_ids)) if run_ids else []
        return {Subject("verdict", row.pop("run_id"), row.pop("defect_id")): row for row in rows}

    def _in_runs(self, query: str, keys: Collection[Place]) -> list[dict[str, Any]]:
        """Each key starts with a run id."""
        numbers = self._store.run_numbers if keys else {}
        runs = [numbers[key[0]] for key in keys if key[0] in numbers]
        if not runs:
            return []
        return self._store.query(query, keys=json.dumps(list(keys)), first_run=min(runs), last_run=max(runs))

    def _findings(self, wanted: Collection[Place]) -> dict[Place, _Twins]:
        places: dict[Place, _Twins] = defaultdict(_Twins)
        for row in self._in_runs("findings_alike", wanted):
            id, summary = row["finding_id"], (row["summary"] or "").replace("\r\n", "\n")
            twins = places[row["run_id"], row["type"], row["page"], row["element"]]
            twins[id] = _Finding(id, summary, row["evidence"] or [])
        return places


def _finding_anchor(place: Place, finding: _Finding, twins: _Twins) -> Anchor:
    content = finding.content()
    identical = len(twins.by_content[content]) if len(twins) > 1 else 1
    counts = {"twins": len(twins) - 1, "identical_twins": identical - 1}
    return {
        **dict(zip(_PLACE_KEYS, place, strict=True)),
        "summary": finding.summary[:_EXCERPT],
        "summary_digest": content[0],
        "evidence_digest": content[1],
        **{key: count for key, count in counts.items() if count},
    }


def describe_verdict(verdict: Anchor) -> str:
    basis = f" ({verdict['basis']})" if verdict.get("basis") else ""
    return str(verdict.get("verdict")).replace("_", " ") + basis


def _follow_verdict(subject: Subject, anchor: Anchor, now: Anchor | None) -> Match:
    if now is None:
        return Match(None, "the verdict is gone")
    if (anchor.get("verdict"), anchor.get("basis")) != (now["verdict"], now["basis"]):
        return Match(None, f"it was {describe_verdict(anchor)}, and is now {describe_verdict(now)}")
    return Match(subject)


def _follow_finding(subject: Subject, anchor: Anchor, twins: _Twins) -> Match:
    content = (str(anchor.get("summary_digest") or ""), str(anchor.get("evidence_digest") or ""))
    finding = twins.get(subject.id)
    if finding and finding.content() == content:
        return Match(subject)
    unchanged = twins.by_content.get(content, [])
    candidates: Collection[_Finding]
    if anchor.get("twins"):
        # Of identical twins, nothing says which one is left.
        candidates = [] if anchor.get("identical_twins") else unchanged
    elif finding and not unchanged:
        candidates = [finding]
    else:
        # Also where a new twin took its id, and the finding as it was ruled has another.
        candidates = twins.values()
    if len(candidates) != 1:
        return Match(None, "it can't be told from findings like it")
    (finding,) = candidates
    notes = [f"it was numbered {subject.id}"] if finding.id != subject.id else []
    for part, then, now in zip(("summary", "evidence"), content, finding.content(), strict=True):
        if then not in ("", now):
            notes.append(f"its {part} has changed since")
    return Match(subject._replace(id=finding.id), "; ".join(notes))

"""A hit and the findings behind it are one thing to rule on.

queries/lookups/join_calls.sql passes a call from one to the other. This module finds the earlier calls
that a new one replaces there, so that changing your mind is no dispute with yourself.
"""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import Subject
from reviewer.store.store import Store

# What a call says of a hit. A duplicate says nothing.
_STANCES: dict[str | None, str] = {
    **dict.fromkeys(("confirmed", "upheld", "qualified"), "accept"),
    **dict.fromkeys(("false_alarm", "pre_existing", "overturned"), "reject"),
    "unsure": "unsure",
}


@dataclass
class Hit:
    """A hit with the findings behind it. Those that are `shared` make other hits too."""

    verdict: Subject
    findings: list[Subject] = field(default_factory=list)
    shared: set[Subject] = field(default_factory=set)


def hits_of(store: Store, subjects: Collection[Subject]) -> list[Hit]:
    """List the hits that are among the subjects, or that one of them is behind."""
    wanted = {subject for subject in subjects if subject.kind in ("finding", "verdict")}
    run_ids = sorted({subject.scope for subject in wanted})
    hits: dict[Subject, Hit] = {}
    for row in store.query("hit_findings", run_ids=json.dumps(run_ids)) if wanted else ():
        verdict = Subject("verdict", row["run_id"], row["defect_id"])
        finding = Subject("finding", row["run_id"], row["finding_id"])
        hit = hits.setdefault(verdict, Hit(verdict))
        hit.findings.append(finding)
        if row["shared"]:
            hit.shared.add(finding)
    return [hit for hit in hits.values() if hit.verdict in wanted or not wanted.isdisjoint(hit.findings)]


def contrary_claims(
    store: Store, standing: Standing, subjects: Collection[Subject], call: str
) -> Iterator[tuple[Subject, Claim]]:
    """Give the standing calls on the other layer that a new call goes against, each with its subject."""
    stance, ruled = _STANCES.get(call), set(subjects)
    if stance is None or not standing.by_id:
        return
    for hit in hits_of(store, ruled):
        if hit.verdict in ruled:
            yield from ((hit.verdict, claim) for claim in _against_verdict(standing, hit, stance))
        elif claims := standing.current(hit.verdict):
            called = [finding for finding in hit.findings if finding in ruled]
            others = {_STANCES.get(standing.call(one)) for one in hit.findings if one not in ruled}
            for claim in claims:
                if _overrides(stance, others, claim, all_shared=hit.shared.issuperset(called)):
                    yield called[0], claim


def _against_verdict(standing: Standing, hit: Hit, stance: str) -> Iterator[Claim]:
    all_rejected = all(_STANCES.get(standing.call(finding)) == "reject" for finding in hit.findings)
    for finding in hit.findings:
        for claim in standing.current(finding):
            earlier = _STANCES.get(claim.ruling.call)
            # A hit needs only one real finding, and a finding may be real for another hit.
            is_compatible = (stance, earlier) == ("accept", "reject") and not all_rejected
            is_needed_elsewhere = earlier == "accept" and finding in hit.shared
            if earlier not in (None, stance) and not is_compatible and not is_needed_elsewhere:
                yield claim


def _overrides(stance: str, others: set[str | None], claim: Claim, all_shared: bool) -> bool:
    """Tell whether a call on findings goes against one on their hit. `others` are the stances on the rest."""
    earlier = _STANCES[claim.ruling.call]
    if earlier == stance:
        return False
    if (stance, earlier) == ("accept", "reject"):
        return not all_shared
    return None not in others if stance == "accept" else others <= {stance}

"""Which rulings stand, and on what.

Nothing here is stored: it is worked out from the rulings and the present results. Adding a ruling
costs the same however many there are.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import unquote

from reviewer.rulings.anchors import Anchor, Anchors, Match
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.subjects import DISPUTED, OPPOSITE, Subject, parse_subject

# A ruling's id with one of its subjects, or with None for the ruling as a whole.
_Link = tuple[str, Subject | None]
_BATCH = 1000


class Claim(NamedTuple):
    """One call on one subject. `target` is where it applies now, or None if it applies nowhere."""

    ruling: Ruling
    written: str
    subject: Subject
    # Stands in for the ruling's own anchor, where it has none.
    assumed: Anchor | None
    target: Subject | None
    note: str
    # For a verdict that has changed since the call: what it is now.
    verdict_now: str | None = None

    @property
    def anchor(self) -> Anchor:
        """What the subject was when the call was made."""
        return self.ruling.anchors.get(self.written, {}) | (self.assumed or {})

    @property
    def overturned_to(self) -> str | None:
        if self.ruling.call != "overturned":
            return None
        return self.ruling.text("to") or OPPOSITE.get(self.anchor.get("verdict", ""))


def agreed_call(claims: Sequence[Claim]) -> str | None:
    """Return the call of claims that stand side by side: theirs if they agree, or `disputed`."""
    calls = {(claim.ruling.call, claim.overturned_to) for claim in claims}
    if len(calls) > 1:
        return DISPUTED
    return claims[0].ruling.call if claims else None


class Standing:
    """The status of every ruling against one state of the results.

    `is_in_place` tells which rulings are known to need no following. `joint_disputes` gives the subjects
    on which a call contradicts one on the other layer.
    """

    def __init__(
        self,
        rulings: Sequence[Ruling],
        anchors: Anchors,
        is_in_place: Callable[[Ruling], bool] = lambda ruling: False,
        joint_disputes: Callable[[], Container[Subject]] = set,
    ) -> None:
        self._joint_disputes = joint_disputes
        self.by_id: dict[str, Ruling] = {}
        self._claims_of: dict[str, list[Claim]] = defaultdict(list)
        self._claims_on: dict[Subject, list[Claim]] = defaultdict(list)
        self._replaced_by: dict[_Link, list[_Link]] = defaultdict(list)
        self._about: dict[str, list[Ruling]] = defaultdict(list)
        # The calls that were followed, and found just as they were written.
        self.found_in_place: list[Ruling] = []
        moved = self._follow([r for r in rulings if r.kind == "triage" and not is_in_place(r)], anchors)
        for ruling in rulings:
            self.add(ruling, moved.get(ruling.id))

    def _follow(self, calls: list[Ruling], anchors: Anchors) -> dict[str, list[Match]]:
        """Return the matches of each call whose subjects aren't all just as they were written."""
        moved = {}
        # Calls on neighbouring runs are followed together, so that little of the store is read at a time.
        calls.sort(key=lambda ruling: ruling.subjects[0])
        for start in range(0, len(calls), _BATCH):
            batch = [(ruling, _anchored(ruling.fields)) for ruling in calls[start : start + _BATCH]]
            matches = iter(anchors.follow([pair for _, pairs in batch for pair in pairs]))
            for ruling, pairs in batch:
                own = list(islice(matches, len(pairs)))
                if own == [Match(subject) for subject, _ in pairs]:
                    self.found_in_place.append(ruling)
                else:
                    moved[ruling.id] = own
        return moved

    def add(self, ruling: Ruling, matches: list[Match] | None = None) -> None:
        """Take in a ruling. Without `matches`, each subject is where it was written."""
        self.by_id[ruling.id] = ruling
        if ruling.kind != "triage":
            for earlier in ruling.supersedes if ruling.kind != "withdrawal" else ():
                self._replaced_by[earlier, None].append((ruling.id, None))
            for earlier in ruling_subjects(ruling):
                self._about[earlier].append(ruling)
            return
        fields = ruling.fields
        pairs = _anchored(fields)
        matches = matches or [Match(subject) for subject, _ in pairs]
        # A call written by hand doesn't say which subjects it replaces: those of the same name, then.
        itemised = {earlier for _, anchor in pairs for earlier in anchor.get("replaces", ())}
        by_name = [earlier for earlier in fields["supersedes"] if earlier not in itemised]
        for written, (subject, anchor), match in zip(fields["subjects"], pairs, matches, strict=True):
            claim = Claim(ruling, written, subject, **match._asdict())
            self._claims_of[ruling.id].append(claim)
            self._claims_on[match.target or subject].append(claim)
            replaced = [(earlier, subject) for earlier in by_name]
            for earlier, names in anchor.get("replaces", {}).items():
                replaced.extend((earlier, parse_subject(name)) for name in names)
            for link in replaced:
                self._replaced_by[link].append((ruling.id, subject))

    def is_withdrawn(self, ruling_id: str) -> bool:
        """Tell whether a ruling is withdrawn. A withdrawal can itself be withdrawn, which puts it back."""
        return ruling_id in self._about and ruling_id in self._withdrawn(ruling_id, self.by_id)

    def withdrawn_within(self, ruling_ids: set[str]) -> set[str]:
        """Which of these rulings would be withdrawn, if there were no others."""
        return {id for id in ruling_ids if id in self._withdrawn(id, ruling_ids)}

    def _withdrawn(self, start: str, counted: Container[str]) -> set[str]:
        """Which of a ruling and the withdrawals that lead to it are withdrawn."""

        def withdrawals(ruling_id: str) -> list[str]:
            about = self._about.get(ruling_id, ())
            return [ruling.id for ruling in about if ruling.kind == "withdrawal" and ruling.id in counted]

        # Latest first and without recursion: undo and redo can alternate without limit.
        chain, seen = [start], {start}
        for current in chain:
            later = [id for id in withdrawals(current) if id not in seen]
            seen.update(later)
            chain.extend(later)
        withdrawn: set[str] = set()
        for current in reversed(chain):
            if not withdrawn.issuperset(withdrawals(current)):
                withdrawn.add(current)
        return withdrawn

    def _is_superseded(self, link: _Link) -> bool:
        """Withdrawing the middle of three calls leaves the first superseded by the third."""
        waiting, seen = [link], {link}
        while waiting:
            for later in self._replaced_by.get(waiting.pop(), ()):
                if later in seen:
                    continue
                if not self.is_withdrawn(later[0]):
                    return True
                seen.add(later)
                waiting.append(later)
        return False

    def claim_status(self, claim: Claim) -> str:
        """Say whether a call on one subject is current, agreed, stale, superseded or withdrawn."""
        if self.is_withdrawn(claim.ruling.id):
            return "withdrawn"
        if self._is_superseded((claim.ruling.id, claim.subject)):
            return "superseded"
        if claim.target:
            return "current"
        # It may have overturned a verdict to what the scoring has since come to say by itself.
        return "agreed" if claim.verdict_now and claim.verdict_now == claim.overturned_to else "stale"

    def status(self, ruling: Ruling) -> str:
        """Give a ruling's status. A call is current while it stands on any of its subjects."""
        if self.is_withdrawn(ruling.id):
            return "withdrawn"
        if ruling.kind != "triage":
            return "superseded" if self._is_superseded((ruling.id, None)) else "current"
        statuses = set(map(self.claim_status, self.claims_of(ruling)))
        return next(status for status in ("current", "stale", "agreed", "superseded") if status in statuses)

    def claims_of(self, ruling: Ruling) -> list[Claim]:
        return self._claims_of.get(ruling.id, [])

    def history(self, subject: Subject) -> list[Claim]:
        """List every call that applies to the subject, or was written with its id and is stale."""
        return self._claims_on.get(subject, [])

    def current(self, subject: Subject) -> list[Claim]:
        return [claim for claim in self.history(subject) if self.claim_status(claim) == "current"]

    def stale(self, subject: Subject) -> list[Claim]:
        """List the stale calls on a verdict. A finding has none, as its id may have passed to another."""
        claims = self.history(subject) if subject.kind == "verdict" else []
        return [claim for claim in claims if self.claim_status(claim) == "stale"]

    def agreed(self, subject: Subject) -> list[Claim]:
        """List the calls on a verdict that the scoring has since come to agree with."""
        return [claim for claim in self.history(subject) if self.claim_status(claim) == "agreed"]

    def current_subjects(self, ruling: Ruling) -> list[str]:
        """List a ruling's subjects as they are named now.

        A finding that can't be found is left out, since its id may have passed to another.
        """
        if ruling.kind != "triage":
            return ruling.subjects
        claims = self.claims_of(ruling)
        return [str(c.target or c.subject) for c in claims if c.target or c.subject.kind != "finding"]

    def call(self, subject: Subject) -> str | None:
        return agreed_call(self.current(subject))

    def is_disputed(self, subject: Subject) -> bool:
        return self.call(subject) == DISPUTED or subject in self._joint_disputes()

    def subjects(self) -> list[Subject]:
        return list(self._claims_on)

    def outcomes(self, decision: Ruling) -> list[Ruling]:
        """List the outcomes that stand for a decision."""
        later = self._about.get(decision.id, ())
        return [ruling for ruling in later if ruling.kind == "outcome" and self.status(ruling) == "current"]

    def touched_by(self, ruling: Ruling) -> set[Subject]:
        """Return the subjects whose call may have changed when the ruling was added."""
        related, seen, touched = [ruling], {ruling.id}, set[Subject]()
        replaced: dict[str, set[str]] = {}
        for anchor in ruling.anchors.values():
            for earlier, names in anchor.get("replaces", {}).items():
                replaced.setdefault(earlier, set()).update(names)
        for earlier, names in replaced.items():
            touched |= {c.target or c.subject for c in self._claims_of.get(earlier, ()) if c.written in names}
        for current in related:
            touched |= {claim.target or claim.subject for claim in self.claims_of(current)}
            if ruling.kind == "withdrawal":
                ids = {
                    id for id in (*ruling_subjects(current), *current.supersedes) if id in self.by_id
                } - seen
                seen |= ids
                related.extend(self.by_id[id] for id in ids)
        return touched


def ruling_subjects(ruling: Ruling) -> list[str]:
    """List the ids of the rulings that this one is about."""
    return [unquote(name.removeprefix("ruling:")) for name in ruling.subjects if name.startswith("ruling:")]


def _anchored(call: dict[str, Any]) -> list[tuple[Subject, Anchor]]:
    anchors = call.get("anchors") or {}
    return [(parse_subject(name), anchors.get(name, {})) for name in call["subjects"]]

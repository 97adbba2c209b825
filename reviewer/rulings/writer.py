"""Makes new rulings: checks them, fills in who and when, and works out what they supersede."""

import os
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.files import safe_path
from reviewer.common.git import Repository, identity
from reviewer.common.text import quoted
from reviewer.rulings.anchors import Anchor
from reviewer.rulings.calls import check_call, check_overturning, others_have_called
from reviewer.rulings.record import Record
from reviewer.rulings.ruling import FORMAT, UNBLINDING, Ruling
from reviewer.rulings.status import Claim
from reviewer.rulings.subjects import NEEDS_REASON, Subject, ruling_subject

_MISSING_NAMED = 20


class RulingWriter:
    """Writes one author's rulings.

    `day` backdates them. `now` fixes the clock, for replaying a sample's history. `check_follow_up`
    raises unless a change or an audit item exists; give it wherever a person names the subjects.
    """

    def __init__(
        self,
        record: Record,
        author: str | None = None,
        day: date | None = None,
        now: datetime | None = None,
        check_follow_up: Callable[[Path, Subject], None] | None = None,
    ) -> None:
        self.record = record
        name = (author or "").strip() or identity(record.folder)
        # As it will be read back, or the author's next call wouldn't recognise this one.
        self.author = name.encode("utf-8", "backslashreplace").decode()
        self._day = day
        self._now = now
        self._check_follow_up = check_follow_up

    @cached_property
    def _repository(self) -> Repository | None:
        return Repository.find(self.record.folder)

    def rule(
        self,
        subjects: Sequence[Subject],
        call: str,
        why: str = "",
        *,
        to: str | None = None,
        settle: bool = False,
        blind: bool = False,
    ) -> Ruling:
        """Record a call on some subjects. It supersedes the author's own, or with `settle` everyone's."""
        subjects = list(dict.fromkeys(subjects))
        check_call(subjects, call, to)
        if call in NEEDS_REASON:
            _require(why, f"a reason for a verdict that is {call}, with --why")
        with self.record.writing():
            anchors = self._anchors(subjects)
            if call == "overturned":
                check_overturning(anchors, to)
            for subject, claims in self.record.replaced(anchors, call, self.author, settle, blind).items():
                anchors[subject] |= self._relation_to_earlier_calls(subject, claims)
            supersedes = dict.fromkeys(id for anchor in anchors.values() for id in anchor.get("replaces", ()))
            marks = {"to": to, "settles": settle, "blind": blind}
            details = {
                "call": call,
                **{key: value for key, value in marks.items() if value},
                "anchors": {str(subject): anchors[subject] for subject in subjects},
            }
            first = subjects[0]
            about = f"{first.scope} {first.id}" if len(subjects) == 1 else f"{len(subjects)} subjects"
            topic = call if blind else f"{call} {about}"
            return self.write("triage", topic, why, subjects, supersedes, details)

    def _relation_to_earlier_calls(self, subject: Subject, replaced: Sequence[Claim]) -> Anchor:
        relation: Anchor = {}
        for claim in replaced:
            relation.setdefault("replaces", {}).setdefault(claim.ruling.id, []).append(claim.written)
        if others_have_called(self.record.standing, subject, self.author):
            relation["after_others"] = True
        return relation

    def _anchors(self, subjects: Sequence[Subject]) -> dict[Subject, Anchor]:
        """Raises unless every subject exists."""
        anchors = self.record.anchors.make(subjects)
        missing = []
        for subject in subjects:
            if subject.kind in ("change", "audit") and self._check_follow_up:
                self._check_follow_up(self.record.folder, subject)
            elif subject.kind in ("finding", "verdict") and subject not in anchors:
                missing.append(f"There is no {quoted(subject)}.")
            anchors.setdefault(subject, {})
        if missing:
            raise ReviewerError(*missing[:_MISSING_NAMED], "`reviewer score --json` lists what there is.")
        return anchors

    def _touched(self, subjects: Sequence[Subject]) -> list[Subject]:
        """The subjects of a deviation, checked, and spelled as every clone will read them."""
        spelled = []
        for subject in subjects:
            if subject.kind == "item":
                safe_path(self.record.folder, subject.id, self._repository.root if self._repository else None)
                subject = subject._replace(id=PurePath(subject.id).as_posix())
            elif subject.kind == "ruling":
                subject = ruling_subject(self.record.find(subject.id).id)
            elif subject.kind == "assertion":
                known = [assertion.id for assertion in self.record.settings.assertions]
                if subject.id not in known:
                    raise ReviewerError(
                        f"study.toml has no assertion {quoted(subject.id)}. {suggestion(subject.id, known)}"
                    )
            spelled.append(subject)
        self._anchors(spelled)
        return list(dict.fromkeys(spelled))

    def withdraw(self, ruling_id: str, why: str = "") -> Ruling:
        """Take a ruling back, which restores whatever it superseded."""
        with self.record.writing():
            ruling = self.record.find(ruling_id)
            if ruling.kind == UNBLINDING:
                raise ReviewerError("An unblinding can't be withdrawn: what was seen stays seen.")
            if self.record.standing.is_withdrawn(ruling.id):
                raise ReviewerError(
                    f"The ruling {ruling.id} is already withdrawn. To put it back, withdraw its withdrawal."
                )
            return self.write("withdrawal", f"withdraw {ruling.id}", why, [ruling_subject(ruling.id)])

    def deviation(
        self,
        planned: str,
        did: str,
        why: str,
        seen: str,
        direction: str = "unknown",
        subjects: Sequence[Subject] = (),
    ) -> Ruling:
        """Record a departure from the plan."""
        details = {
            "planned": _require(planned, "what was planned"),
            "did": _require(did, "what was done"),
            "seen": seen,
            "direction": direction,
        }
        with self.record.writing():
            return self.write(
                "deviation", did, _require(why, "the reason"), self._touched(subjects), details=details
            )

    def decision(self, question: str, answer: str, informed_by: str = "", why: str = "") -> Ruling:
        """Record a decision, whose outcome can be added later."""
        details = {
            "question": _require(question, "the question"),
            "answer": _require(answer, "the answer"),
            "informed_by": informed_by.strip() or None,
        }
        with self.record.writing():
            return self.write("decision", question, why, details=details)

    def outcome(self, decision_id: str, text: str) -> Ruling:
        """Record what happened after a decision."""
        with self.record.writing():
            decision = self.record.find(decision_id)
            if decision.kind != "decision":
                raise ReviewerError(
                    f"Only a decision has an outcome; {decision.id} is of the kind {quoted(decision.kind)}."
                )
            subjects = [ruling_subject(decision.id)]
            return self.write("outcome", f"outcome {text}", _require(text, "what happened"), subjects)

    def write(
        self,
        kind: str,
        topic: str,
        why: str,
        subjects: Iterable[Subject] = (),
        supersedes: Iterable[str] = (),
        details: dict[str, Any] | None = None,
    ) -> Ruling:
        """Write a ruling of any kind, within `record.writing()`. `topic` goes into the file's name."""
        now = self._now or datetime.now().astimezone()
        today = now.astimezone(UTC).date()
        if self._day and self._day > today:
            raise ReviewerError(f"A ruling can't be dated {self._day}: in UTC it is only {today}.")
        commit = self._repository.head() if self._repository else None
        fields = {
            "format": FORMAT,
            "id": os.urandom(6).hex(),
            "kind": kind,
            "date": (self._day or today).isoformat(),
            "recorded_at": now.isoformat(timespec="milliseconds"),
            "author": self.author,
            **({"commit": commit} if commit else {}),
            "subjects": [str(subject) for subject in subjects],
            "supersedes": list(supersedes),
        }
        return self.record.append(fields | (details or {}), why.strip(), topic)


def _require(text: str, what: str) -> str:
    if not text.strip():
        raise ReviewerError(f"Give {what}.")
    return text.strip()

"""The rules of making a call: which calls can be made, and which earlier ones a call replaces."""

from collections.abc import Collection, Mapping

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.rulings.anchors import Anchor, describe_verdict
from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import CALLS, OPPOSITE, Subject

MAX_SUBJECTS = 100_000
_PLACE_AND_TEXT = ("run", "type", "page", "element", "summary_digest", "snippet_digest")


def check_call(subjects: Collection[Subject], call: str, to: str | None) -> None:
    """Raise unless these kinds of subject take this call."""
    if not 0 < len(subjects) <= MAX_SUBJECTS:
        raise ReviewerError(f"A call needs from 1 to {MAX_SUBJECTS:,} subjects, not {len(subjects):,}.")
    kinds = sorted({subject.kind for subject in subjects})
    for kind in kinds:
        if kind not in CALLS:
            raise ReviewerError(f"Calls are for findings, verdicts, changes and audit items, not {kind}s.")
        if call not in CALLS[kind]:
            raise ReviewerError(
                f"{quoted(call)} is not a call on {kind} subjects. Use {', '.join(CALLS[kind])}."
            )
    if to and (call != "overturned" or kinds != ["verdict"]):
        raise ReviewerError("--to goes only with --as overturned, on verdicts.")
    if to and to not in OPPOSITE:
        raise ReviewerError(f"A verdict can be overturned to hit or to miss, not to {quoted(to)}.")


def check_overturning(anchors: Mapping[Subject, Anchor], to: str | None) -> None:
    """Raise unless each verdict has something else to become."""
    for subject, anchor in anchors.items():
        verdict = anchor.get("verdict")
        if to and verdict == to and not anchor.get("noticed"):
            raise ReviewerError(f"{quoted(subject)} is already a {to}.")
        if verdict and not to and verdict not in OPPOSITE:
            raise ReviewerError(
                f"{quoted(subject)} is {describe_verdict(anchor)}: "
                "say what it becomes, --to hit or --to miss."
            )


def replaced_claims(
    standing: Standing, subject: Subject, anchor: Anchor, author: str, settle: bool
) -> list[Claim]:
    """List the calls that a new one supersedes: its author's own, or everyone's if it settles."""

    def is_about_it(claim: Claim) -> bool:
        status = standing.claim_status(claim)
        if status != "stale":
            return status in ("current", "agreed")
        # A stale call under this id may be about another finding, and must outlive this call.
        then = claim.anchor
        return not then.get("twins") and all(then.get(key) == anchor.get(key) for key in _PLACE_AND_TEXT)

    return [
        claim
        for claim in standing.history(subject)
        if (settle or claim.ruling.author == author) and is_about_it(claim)
    ]


def others_have_called(standing: Standing, subject: Subject, author: str) -> bool:
    """Tell whether another author's call on the subject is in the record."""
    return any(
        claim.target and claim.ruling.author != author and not standing.is_withdrawn(claim.ruling.id)
        for claim in standing.history(subject)
    )

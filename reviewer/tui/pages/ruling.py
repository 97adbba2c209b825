"""One ruling, and what became of it."""

import json

from reviewer.common.text import one_line, pluralise
from reviewer.rulings.listing import COMMON_KEYS, NO_OUTCOME
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Claim
from reviewer.rulings.subjects import ruling_subject
from reviewer.tui import symbols
from reviewer.tui.pages import links
from reviewer.tui.pages.page import StudyPage

_SHOWN_APART = COMMON_KEYS | {"anchors", "call"}
_MOST_SUBJECTS = 200


def ruling_page(page: StudyPage, ruling_id: str) -> None:
    """Write a ruling with its subjects, and what became of each."""
    record = page.review.record
    ruling = record.find(ruling_id)
    status = record.standing.status(ruling)
    page.title = symbols.dotted(ruling.kind, ruling.id)
    page.subjects = [ruling_subject(ruling.id)]
    name = (one_line(ruling.kind).capitalize(), "")
    if ruling.kind == "triage":
        name = symbols.call_mark(ruling.call)
    later = ruling.recorded_later and f"recorded later, on {ruling.moment[:10]}"
    by = symbols.dotted(ruling.author_name, ruling.date, later)
    page.say(
        (name[0], f"bold {name[1]}"),
        (f"  {by}", "dim"),
        (f"  {status}" if status != "current" else "", "bold magenta"),
    )
    details = {symbols.words(key): value for key, value in ruling.fields.items() if key not in _SHOWN_APART}
    page.facts(
        [
            *(
                (key, value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False))
                for key, value in details.items()
            ),
            ("why", ruling.why),
        ]
    )
    if ruling.kind == "decision":
        outcomes = record.standing.outcomes(ruling)
        page.heading("Outcome", "" if outcomes else f"{NO_OUTCOME}; D records it")
        for outcome in outcomes:
            page.prose(outcome.why, lead=page.link(ruling_subject(outcome.id), (f"{outcome.date}  ", "blue")))
    if ruling.subjects:
        page.heading("About", pluralise(len(ruling.subjects), "subject") if len(ruling.subjects) > 1 else "")
        _subjects(page, ruling)
    if ruling.supersedes:
        page.heading("Supersedes")
        for earlier in ruling.supersedes[:_MOST_SUBJECTS]:
            page.say(page.link(ruling_subject(earlier), (one_line(earlier), "blue")))
        page.more(len(ruling.supersedes) - _MOST_SUBJECTS)
    page.gap()
    page.facts(
        [
            ("file", ruling.path),
            ("recorded", ruling.text("recorded_at")),
            ("commit", ruling.text("commit")[:12]),
        ]
    )


def _subjects(page: StudyPage, ruling: Ruling) -> None:
    standing = page.review.record.standing
    claims = sorted(standing.claims_of(ruling), key=lambda claim: claim.target is not None)
    for claim in claims[:_MOST_SUBJECTS]:
        _claim(page, claim, standing.claim_status(claim))
    other_subjects = [] if claims else ruling.subjects
    for name in other_subjects[:_MOST_SUBJECTS]:
        if name.startswith("ruling:") and (about := standing.by_id.get(name.removeprefix("ruling:"))):
            page.say(page.link(ruling_subject(about.id), symbols.dotted(about.kind, about.headline)))
        else:
            page.say(one_line(name))
    page.more(len(ruling.subjects) - _MOST_SUBJECTS)


def _claim(page: StudyPage, claim: Claim, status: str) -> None:
    remark = symbols.dotted(status != "current" and status, claim.note)
    name = one_line(claim.target or claim.written)
    if claim.subject.kind == "finding" and claim.target is None:
        page.say(name, (f"  {remark}", "magenta"))
        anchor = claim.anchor
        page.say(
            one_line(anchor.get("type")),
            symbols.place_in_words(anchor.get("page"), anchor.get("element")),
            (f"  {one_line(anchor.get('summary'))}", "dim"),
            lead="  ",
        )
        page.offer(links.ToRun(claim.subject.scope), "What that run has now", lead="  ")
    elif claim.subject.kind in ("finding", "verdict"):
        page.say(page.link(claim.target or claim.subject, name), (f"  {remark}", "magenta"))
    else:
        page.say(name, (f"  {remark}", "magenta"))

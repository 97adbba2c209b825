"""A finding, as a blind reviewer sees it."""

from reviewer.common.text import one_line
from reviewer.rulings.subjects import Subject
from reviewer.tui import symbols
from reviewer.tui.pages.page import Page
from reviewer.tui.state.blind_review import BlindReview


def blind_finding_page(page: Page[BlindReview], subject: Subject) -> None:
    """Write what the finding says, where it was seen, and the reviewer's own call on it."""
    (finding,) = page.store.query("app/blind_finding", place=int(subject.id))
    page.title, page.subjects = f"finding {finding['label']}", [subject]
    page.say((one_line(finding["type"]), "bold"), symbols.place_in_words(finding["page"], finding["element"]))
    if finding["summary"]:
        page.prose(finding["summary"])
    if own := page.review.own_call(subject):
        text, style = symbols.call_mark(own.call)
        page.say((text, f"bold {style}"), (f"  {symbols.dotted(own.date, 'blind')}", "dim"))
        if own.why:
            page.prose(own.why, lead="  ")
    page.gap()
    places = sorted(filter(None, finding["seen_at"] or ()))
    page.facts([("sessions", finding["sessions"]), *(("seen at", place) for place in places[:50])])

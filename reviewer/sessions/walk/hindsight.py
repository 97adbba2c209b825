"""What can be said of a step's moves once it is over: which were mistakes, and where it went wrong."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from reviewer.sessions.event import Event
from reviewer.sessions.walk.scent import STRONG_SCENT, own_words
from reviewer.sessions.walk.sight import Move
from reviewer.sessions.walk.vocabulary import CHANGING


class Done(NamedTuple):
    """A move that was made. It `wrote` to the server, or `revealed` controls that weren't there."""

    move: Move
    event: Event
    wrote: bool
    revealed: bool


def mistakes(done: Sequence[Done]) -> list[Event]:
    """List the presses of a finished step that changed something, and that it didn't need."""
    return [
        press.event
        for place, press in enumerate(done[:-1])
        if _changes_state(press)
        and (press.move.scent < STRONG_SCENT or _is_done_over(press, done[:place], done[place + 1 :]))
    ]


def _changes_state(press: Done) -> bool:
    control, event = press.move.control, press.event
    if control is None or event.action not in ("click", "press") or not event.changed or event.failed_request:
        return False
    if press.wrote or control.kind == "tick":
        return True
    # An app may keep its data in the page. Moving about in it, or unfolding something, changes none.
    stays = not event.to_page and not control.region and control.kind == "button"
    return (
        stays
        and not control.folded
        and bool(own_words(control) & CHANGING or (control.family and not press.revealed))
    )


def _is_done_over(press: Done, before: Sequence[Done], after: Sequence[Done]) -> bool:
    """Tell whether the persona later did the same to another row, or gave the same fact to another form."""
    control = press.move.control
    assert control
    sent = {(done.move.fact, done.move.key) for done in before if done.move.fact}
    for later in (done.move for done in after if done.move.control):
        assert later.control
        if control.family and later.control.family == control.family and later.scent > press.move.scent:
            return True
        is_retyped = any(later.fact == fact and later.key != key for fact, key in sent)
        if is_retyped and press.wrote and control.posts:
            return True
    return False


def where_scent_ran_out(done: Sequence[Done]) -> Event | None:
    """Return the last of the moves with which a step began well, if it did."""
    promising = list(takewhile(lambda made: made.move.scent >= STRONG_SCENT and made.event.changed, done))
    return promising[-1].event if promising else None

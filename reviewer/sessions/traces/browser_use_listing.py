"""Infers the effect of a browser-use action from the listing of the page that the agent saw next.

The listing leaves out styles, pictures and texts of one character. So an equal listing never makes
`changed` false: it gives an equal `state`, and not even that where the control's effect may be unlisted.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress, count, pairwise
from operator import ne
from typing import NamedTuple

from reviewer.sessions.controls import Way, opens_elsewhere
from reviewer.sessions.judging import judge
from reviewer.sessions.traces.effects import CLOCK_TEXT, digits_alike, is_pointer_feedback
from reviewer.sessions.traces.steps import Step, same_target

_BLIND_TO = Way.DEVICE | Way.DETAIL | Way.VALIDATION
_INDEX = re.compile(r"\[\d+\]\*?<")
_NOT_THE_PAGE = re.compile(r"\n(?:<page_stats>|Current tab:|Recent browser events:).*")


class AgentTurn(NamedTuple):
    """What the agent saw at one turn, and the steps that it then took."""

    page: str | None
    tabs: int
    listing: list[str]
    # Only those steps that reached the page.
    acting: list[Step]


def listing_of(message: object) -> list[str]:
    """Return the lines of a state message that describe the page, without indexes or marks."""
    if not isinstance(message, str):
        return []
    listing = _between(message, "browser_state")
    is_partial = "(truncated to" in listing or "<browser_state_error>" in listing
    if not listing or is_partial or "empty page" in listing[-20:]:
        return []
    # A download adds to the agent's files.
    text = _NOT_THE_PAGE.sub("", listing) + _between(message, "available_file_paths")
    return list(map(_unmarked, text.split("\n")))


# Most lines come again at the next turn, and equal objects are quicker to compare than equal texts.
@lru_cache(maxsize=8192)
def _unmarked(line: str) -> str:
    return _INDEX.sub("<", line).replace("*<", "<")


def _between(message: str, tag: str) -> str:
    start = message.rfind(f"<{tag}>")
    return message[start : message.find(f"</{tag}>", start)] if start >= 0 else ""


def _restless_lines(turns: Sequence[AgentTurn]) -> set[tuple[str | None, str, str]]:
    """Find the numbers that move at nearly every turn, whatever the agent did.

    Each is given as its page, the line above it and its own line, with all digits made alike.
    """
    compared: Counter[str | None] = Counter()
    causes: dict[tuple[str | None, str, str], list[Hashable]] = defaultdict(list)
    for turn, following in pairwise(turns):
        if turn.page != following.page or not turn.listing or len(turn.listing) != len(following.listing):
            continue
        compared[turn.page] += 1
        if turn.listing == following.listing:
            continue
        clicked = [step.target.identity for step in turn.acting if step.action == "click" and step.target]
        for number in compress(count(), map(ne, turn.listing, following.listing)):
            shape = digits_alike(turn.listing[number])
            if shape == digits_alike(following.listing[number]):
                above = digits_alike(turn.listing[number - 1]) if number else ""
                causes[turn.page, above, shape].append(clicked[0] if clicked else None)
    return {
        line
        for line, clicks in causes.items()
        if len(clicks) >= max(4, 0.7 * compared[line[0]])
        and (clicks.count(None) >= 2 or len(set(clicks)) >= 5)
    }


def _steady_listings(turns: Sequence[AgentTurn]) -> list[list[str]]:
    """Return each turn's listing without its restless numbers, and with every clock's time made alike."""
    restless = _restless_lines(turns)
    shapes = {shape for _, _, shape in restless}
    # Most lines are in many listings, so each is looked at once.
    lines = set().union(*(turn.listing for turn in turns))
    with_digits = {line: shape for line in lines if (shape := digits_alike(line)) != line or shape in shapes}
    clocks = {line: shape for line, shape in with_digits.items() if CLOCK_TEXT.search(line)}
    suspects = {line for line, shape in with_digits.items() if shape in shapes}
    listings = []
    for turn in turns:
        listing = turn.listing
        if not suspects.isdisjoint(listing):
            listing = [
                line
                for above, line in pairwise(["", *listing])
                if line not in suspects or (turn.page, digits_alike(above), with_digits[line]) not in restless
            ]
        listings.append(list(map(clocks.get, listing, listing)) if clocks else listing)
    return listings


def judge_turns(turns: Sequence[AgentTurn]) -> None:
    """Set each step's `to_page`, `changed` and `state` from the turns that follow it."""
    listings = _steady_listings(turns)
    # For each control, the lines that its last answer brought.
    results: dict[Hashable, set[str]] = {}
    for index, turn in enumerate(turns):
        acting = turn.acting
        if not acting:
            continue
        last, before = acting[-1], listings[index]
        # The page is seen again at each turn, up to and including the next one that acts.
        end = next((later for later in range(index + 1, len(turns)) if turns[later].acting), len(turns) - 1)
        seen = [later for later in range(index + 1, end + 1) if turns[later].page]
        following, after = (turns[seen[-1]], listings[seen[-1]]) if seen else (turn, [])
        moved = (following.page or "").rstrip("#") != (turn.page or "").rstrip("#")
        if moved:
            last.to_page = following.page
        alone = len(acting) == 1
        differs = bool(before and after) and any(listings[later] != before for later in seen)
        if last.action == "click" and (moved or (alone and (differs or following.tabs > turn.tabs))):
            last.changed = True
            if last.target and differs and not moved:
                results[turn.page, last.target.identity] = set(after).difference(before) or set(after)
        # An even number of clicks may have put a toggle back.
        one_control = alone or (len(acting) % 2 == 1 and all(same_target(step, last) for step in acting))
        state = (
            hashlib.sha256("\n".join(before).encode(errors="replace")).hexdigest()[:12] if before else None
        )
        for step in acting:
            if step.action == "type" and step.changed is None and step.typed and step.typed[0]:
                step.changed = any(f"value={step.typed[0][:30]}" in line for line in after) or None
            if step.action == "click":
                result = results.get((turn.page, step.target.identity if step.target else None))
                is_seen = one_control and bool(after) and not differs
                _judge_click(step, state if is_seen or alone else None, result, before, is_seen)
            elif step is acting[0]:
                step.state = state
    _credit_restyling([step for turn in turns for step in turn.acting])


def _judge_click(
    step: Step, state: str | None, result: set[str] | None, listing: list[str], seen: bool
) -> None:
    """A click is `seen` if the listing stayed equal, and no other action may have put it back."""
    if (click := step.click) is None:
        return
    click.page, click.blind_to = step.page or "", _BLIND_TO
    if opens_elsewhere(click.target):
        # Not every download reaches the agent's files.
        click.blind_to |= Way.WINDOW
    click.answered, click.watched = bool(step.changed), seen and state is not None
    click.result_shows = bool(result and result <= set(listing))
    changed, step.doubt = judge(click)
    step.changed = changed or None
    # The last click of a history is not seen, but its state still tells of the click before it.
    if step.changed or judge(replace(click, watched=True)).changed is False:
        step.state = state


def _credit_restyling(steps: Sequence[Step]) -> None:
    """A click was answered if its element had other attributes by the next click, as a toggle's class."""
    answered = False
    for step, following in pairwise(steps):
        if not same_target(step, following) or step.target is None or following.target is None:
            answered = False
            continue
        old, new = step.target.attributes, following.target.attributes
        differing = (name for name in old.keys() | new.keys() if old.get(name) != new.get(name))
        answered = answered or any(
            not is_pointer_feedback(name, old.get(name), new.get(name)) for name in differing
        )
        if answered:
            step.changed = following.changed = True
            step.doubt = following.doubt = None

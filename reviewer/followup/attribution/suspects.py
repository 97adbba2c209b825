"""What else could have made the move, the likeliest first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reviewer.followup.attribution.design import Design
from reviewer.followup.attribution.log import Log
from reviewer.followup.attribution.result import DRIFT, TIME_OF_DAY
from reviewer.followup.attribution.selection import Choice, Search, without
from reviewer.followup.attribution.terms import REPEATS_DAILY, SWITCH

# How much of the switch's pattern a term predicts: enough to be held equal, and too much to be.
_ENTANGLED = {TIME_OF_DAY: 0.5}
_ENTANGLED_COLUMN = 0.25
_INSEPARABLE = 0.97
# A story that scores this much worse than the best is no longer worth naming.
_OUT_OF_THE_RUNNING = 16.0


class Suspect(NamedTuple):
    """`share` is the part of on − off that it accounts for. `standing` is one of:

    shown        the log has evidence for it, and it differs between the states
    inseparable  it follows the switch so closely that the two can't be told apart
    rival        it would explain the move about as well
    background   it moves the measure, but differs between the states by little, or by chance
    open         nothing points to it, but the design can't rule it out
    """

    choice: Choice
    share: float
    standing: str

    @property
    def name(self) -> str:
        return self.choice.name


def evidenced(log: Log, design: Design, search: Search, smallest: float) -> list[Suspect]:
    """The terms of the best story that matter, the largest first. `smallest` is the threshold, as a log."""
    effects = search.effects(search.story)
    shares = {name: search.contrast(effect) for name, effect in effects.items()}
    floor = max(0.2 * abs(sum(shares.values())), 0.3 * smallest)
    found = []
    for choice in without(search.story, SWITCH):
        effect, size = effects[choice.name], abs(shares[choice.name])
        if design.name == "off_on_off" and choice.name == DRIFT:
            when = log.times[search.units.rows]
            first, last = design.blocks[0], design.blocks[2]
            later = (when >= last.start) & (when <= last.end)
            size = max(size, abs(effect[later].mean() - effect[when <= first.end].mean()))
        by_design = choice.term.column is None or search.alignment(choice)[1]
        if size >= floor and by_design:
            found.append((size, Suspect(choice, shares[choice.name], "shown")))
        elif size >= floor or (choice.term.shape != "slope" and by_design and np.ptp(effect) > smallest):
            found.append((size * by_design, Suspect(choice, shares[choice.name], "background")))
    return [suspect for _, suspect in sorted(found, key=lambda pair: -pair[0])]


def rivals(search: Search, shown: list[Suspect]) -> Iterator[Suspect]:
    """Terms that could stand in for the switch and for what was shown, the best fit first."""
    replaced = [SWITCH, *(suspect.name for suspect in shown)]
    shares = search.shares(search.story)
    move = sum(shares.get(name, 0.0) for name in replaced)
    if not move:
        return
    rest = without(search.story, *replaced)
    limit = search.score(search.story) + _OUT_OF_THE_RUNNING
    named = set(replaced)
    for score, choice in search.additions(rest, search.terms):
        if score < limit and choice.name not in named:
            share = search.shares((*without(rest, choice.name), choice))[choice.name]
            if share / move >= 0.5:
                named.add(choice.name)
                yield Suspect(choice, share, "rival")


def entangled(log: Log, search: Search) -> Iterator[tuple[Choice, bool]]:
    """Terms that follow the switch, and whether inseparably.

    The log may show too little of such a term's own effect for it to be chosen, yet leaving it out
    would hand that effect to the switch.
    """
    days_repeat = log.span >= REPEATS_DAILY
    for term in search.terms:
        if term.picks or not (term.column or (term.shape == "schedule" and days_repeat)):
            continue
        alignment, beats_chance = search.alignment(Choice(term))
        if beats_chance and alignment >= _ENTANGLED.get(term.name, _ENTANGLED_COLUMN):
            yield Choice(term), alignment >= _INSEPARABLE

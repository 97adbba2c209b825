"""Each suspect's figure, and the sentence that explains it."""

import numpy as np

from reviewer.common.text import quoted
from reviewer.followup.attribution.design import Design
from reviewer.followup.attribution.log import DAY, HOUR, Covariate, Log, bounded_ratio
from reviewer.followup.attribution.result import DRIFT, TIME_OF_DAY, Confounder, duration, times
from reviewer.followup.attribution.suspects import Suspect

_CONSEQUENCES = {
    "shown": "That accounts for {}.",
    "inseparable": "It can't be told from the switch.",
    "rival": "That could account for {}.",
    "background": "That accounts for {}.",
    "open": "It could account for {}.",
}
_DRIFTS = {
    "trend": "The measure has a steady trend.",
    "step": "The level shifts once, and stays there.",
    "curve": "The level wanders, whatever the state.",
}


def confounder(log: Log, design: Design, suspect: Suspect) -> Confounder:
    if suspect.name == DRIFT and design.name == "off_on_off":
        return _between_controls(design)
    figure = log.ratio_of(suspect.share)
    consequence = _CONSEQUENCES[suspect.standing].format(times(figure))
    return Confounder(suspect.name, figure, f"{_observation(log, suspect)} {consequence}")


def _observation(log: Log, suspect: Suspect) -> str:
    term = suspect.choice.term
    if term.column:
        return _labels_differ(log, term.column) if term.column.labels else _numbers_differ(log, term.column)
    if term.name == TIME_OF_DAY:
        return _hours_differ(log)
    if term.name != DRIFT:
        return "This change was made inside the window."
    if suspect.standing in ("rival", "open"):
        return "One switch can't be told from whatever else changed with time."
    return _DRIFTS[term.shape]


def _between_controls(design: Design) -> Confounder:
    first, middle, last = (block.centre for block in design.blocks[:3])
    state = "on" if design.blocks[0].on else "off"
    switched, gap = bounded_ratio(middle, first), bounded_ratio(last, first)
    if abs(np.log(gap)) < 0.2 * abs(np.log(switched)):
        ending = f"and {state} against {state} is {times(gap)}: it came back, but once may be chance"
    else:
        ending = f"but {state} against {state} is {times(gap)}"
    return Confounder(DRIFT, gap, f"Before against after reads {times(switched)}, {ending}.")


def _hours_differ(log: Log) -> str:
    turns = np.exp(2j * np.pi * log.times / DAY)
    on, off = turns[log.on].mean(), turns[~log.on].mean()
    if abs(on - off) < 0.2:
        return "The measure follows the clock, and both states cover much the same hours."
    hour = round(np.angle(on - off) / (2 * np.pi) * DAY / HOUR) % 24
    return f"On leans towards {hour:02}:00 UTC, and off towards other hours."


def _numbers_differ(log: Log, column: Covariate) -> str:
    on, off = (np.nanmedian(column.values[rows]) for rows in (log.on, ~log.on))
    return f"Its median is {on:,.4g} when on and {off:,.4g} when off."


def _labels_differ(log: Log, column: Covariate) -> str:
    labels, codes = column.labels or (), column.values.astype(np.intp)
    edges = np.flatnonzero(np.diff(codes)) + 1
    if len(edges) == 1:
        switches = log.times[np.flatnonzero(np.diff(log.on)) + 1]
        lag = min(log.times[edges[0]] - switches, key=abs)
        when = f"{duration(abs(lag))} {'after' if lag > 0 else 'before'}" if lag else "at"
        which = "the" if len(switches) == 1 else "a"
        return (
            f"It goes from {quoted(labels[codes[0]])} to {quoted(labels[codes[-1]])} {when} {which} switch."
        )
    on, off = (np.bincount(codes[rows], minlength=len(labels)) / rows.sum() for rows in (log.on, ~log.on))
    most = int((on - off).argmax())
    return f"It is {quoted(labels[most])} in {on[most]:.0%} of on rows and {off[most]:.0%} of off rows."
